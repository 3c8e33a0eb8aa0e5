#include "device/suite/fixture.h"

static int warnings;

static void count_warning(const char *message) {
    (void)message;
    warnings++;
}

/* Has the op fall back, whatever kernel the back end has for it. */
static const c10l_op *falling_back(const char *name, c10l_fallback_options *options) {
    const c10l_op *op = c10l_op_find(name);
    MADE(c10l_register_kernel(op, tested_type(), c10l_cpu_fallback, options, NULL));
    c10l_reset_fallback_counts();
    return op;
}

DEVICE_TEST(lists_and_optional_tensors_go_to_the_cpu_and_results_come_back) {
    falling_back("linspace", NULL);
    falling_back("clamp.tensors", NULL);
    const c10l_op *cat = falling_back("cat", NULL);
    c10l_tensor *x = MADE(
        c10l_linspace_with(C10L_INT(1), C10L_INT(3), 3, C10L_FLOAT32, device_at(other_index())));
    c10l_tensor *low = MADE(c10l_clamp_tensors(x, C10L_NONE, floats_on(other_index(), REALS(2))));
    c10l_tensor *joined = MADE(c10l_cat(TENSORS(x, low), 0));
    CHECK_EQ(c10l_tensor_device(joined), device_at(other_index()));
    CHECK_VALUES(on_host(joined), 1, 2, 3, 1, 2, 2);
    CHECK_EQ(c10l_fallback_count(cat), 1);
}

DEVICE_TEST(what_is_written_is_copied_back_and_nothing_beside_it) {
    const c10l_op *neg = falling_back("neg_", NULL);
    falling_back("sort.out", NULL);
    c10l_tensor *x = floats_on(0, REALS(1, 2, 3, 4, 5));
    c10l_tensor *odd = MADE(c10l_slice(x, 0, 0, 5, 2));
    c10l_value result;
    CHECK_OK(c10l_op_call(neg, &(c10l_value){.tag = C10L_TAG_TENSOR, .tensor = odd}, 1, &result));
    CHECK(MADE(result.tensor) == odd);
    CHECK_VALUES(on_host(x), -1, 2, -3, 4, -5);
    CHECK_EQ(c10l_tensor_version(x), 1);

    c10l_tensor *values = MADE(c10l_empty_with(INTS(0), C10L_FLOAT32, device_at(0)));
    c10l_tensor *indices = MADE(c10l_empty_with(INTS(5), C10L_INT64, device_at(0)));
    CHECK_OK(c10l_sort_out(values, indices, x));
    CHECK_EQ(c10l_tensor_device(values), device_at(0));
    CHECK_VALUES(on_host(values), -5, -3, -1, 2, 4);
    CHECK_VALUES(on_host(indices), 4, 2, 0, 1, 3);
    CHECK_ERROR(c10l_neg_(MADE(c10l_expand(x, INTS(2, 5)))), C10L_ERROR_RUNTIME, "");
}

static c10l_status double_each(void *context, const c10l_op *op, c10l_keyset keys,
                               const c10l_value *args, c10l_value *results) {
    (void)context, (void)op, (void)keys, (void)results;
    for (int32_t i = 0; i < args[0].count; i++) {
        CHECK_EQ(c10l_tensor_device(args[0].tensors[i]), C10L_CPU);
        CHECK_OK(c10l_mul_scalar_(args[0].tensors[i], C10L_INT(2)));
    }
    return C10L_OK;
}

DEVICE_TEST(a_written_list_and_a_key_of_the_users_choice) {
    const c10l_op *op =
        c10l_registration_op(MADE(c10l_op_define("suite::double_(Tensor(a!)[] all) -> ()")));
    MADE(c10l_register_kernel(op, C10L_KEY_USER2, double_each, NULL, NULL));
    static c10l_fallback_options options = {sizeof options, .cpu_key = C10L_KEY_USER2};
    falling_back("suite::double_", &options);
    c10l_tensor *all[] = {floats_on(other_index(), REALS(1)),
                          floats_on(other_index(), REALS(2, 3))};
    CHECK_OK(c10l_op_call(
        op, &(c10l_value){.tag = C10L_TAG_TENSOR_LIST, .count = 2, .tensors = all}, 1, NULL));
    CHECK_VALUES(on_host(MADE(c10l_cat(all, 2, 0))), 2, 4, 6);
}

DEVICE_TEST(a_view_warns_once_or_fails) {
    static c10l_fallback_options strict = {sizeof strict, .error_on_views = true};
    c10l_tensor *x = floats_on(0, REALS(1, 2));
    falling_back("unsqueeze", NULL);
    warnings = 0;
    c10l_set_warning_handler(count_warning);
    for (int i = 0; i < 2; i++)
        CHECK(!c10l_shares_storage(MADE(c10l_unsqueeze(x, 0)), x));
    c10l_set_warning_handler(NULL);
    CHECK_EQ(warnings, 1);
    falling_back("unsqueeze", &strict);
    CHECK_ERROR(!c10l_unsqueeze(x, 0), C10L_ERROR_RUNTIME, "aten::unsqueeze gives a view");
}

DEVICE_TEST(the_policy_warns_once_or_refuses) {
    const c10l_fallback_policy before = c10l_get_fallback_policy();
    c10l_tensor *x = floats_on(0, REALS(1));
    const c10l_op *op = falling_back("neg_", NULL);
    warnings = 0;
    c10l_set_warning_handler(count_warning);
    CHECK_OK(c10l_set_fallback_policy(C10L_FALLBACK_WARN));
    for (int i = 0; i < 3; i++)
        CHECK_OK(c10l_neg_(x));
    c10l_set_warning_handler(NULL);
    CHECK_OK(c10l_set_fallback_policy(C10L_FALLBACK_ERROR));
    CHECK_ERROR(c10l_neg_(x), C10L_ERROR_NOT_IMPLEMENTED, "no kernel for this call of aten::neg_");
    CHECK_VALUES(on_host(MADE(c10l_add(x, x))), -2);
    CHECK(warnings == 1 && c10l_fallback_count(op) == 4);
    CHECK_ERROR(c10l_set_fallback_policy(7), C10L_ERROR_VALUE, "not a policy");
    CHECK_OK(c10l_set_fallback_policy(before));
}
