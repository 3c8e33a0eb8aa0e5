/* Gradients of a program's parameters, and saving and loading its weights. */
#include "program/files.h"
#include "support/folder.h"

TEST(only_a_trainable_program_is_recorded_and_only_under_grad_mode) {
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(2, 2));
    c10l_session *frozen = MADE(c10l_session_new(MADE(load_copy(linear_file, false))));
    CHECK(!c10l_requires_grad(MADE(run_on(frozen, x))));

    c10l_program *program = MADE(load_copy(linear_file, true));
    c10l_session *session = MADE(c10l_session_new(program));
    CHECK_OK(c10l_backward(MADE(c10l_sum(MADE(run_on(session, x))))));
    CHECK_VALUES(MADE(c10l_grad(MADE(c10l_program_weight(program, "fc.weight")))), 2, 4, 2, 4);
    C10L_SCOPED(c10l_no_grad_begin());
    CHECK(!c10l_requires_grad(MADE(run_on(session, x))));
}

TEST(a_tied_parameter_is_listed_once_and_a_step_reaches_every_session) {
    c10l_program *program = MADE(load_copy(medley_file, true));
    const c10l_tensor_list *parameters =
        MADE(c10l_session_parameters(MADE(c10l_session_new(program))));
    CHECK_EQ(c10l_tensor_list_size(parameters), 1);
    c10l_session *other = MADE(c10l_session_new(program));
    C10L_SCOPED(c10l_no_grad_begin());
    c10l_tensor *weight = c10l_tensor_list_items(parameters)[0];
    CHECK_OK(c10l_sgd_step_(weight, MADE(c10l_clone(weight)), 1));
    CHECK_VALUES(MADE(run_on(other, counting(C10L_FLOAT32, INTS(1, 2)))), 2, 0);
}

TEST(weights_are_saved_and_loaded_back) {
    const folder *files = new_empty_folder();
    c10l_session *session = MADE(c10l_session_new(MADE(load_copy(medley_file, false))));
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(3, 2));
    CHECK_OK(c10l_neg_(MADE(c10l_session_weight(session, "first.weight"))));
    MADE(run_on(session, x));
    CHECK_OK(c10l_session_save_weights(session, files->first));

    c10l_program *program = MADE(load_copy(medley_file, true));
    c10l_session *earlier = MADE(c10l_session_new(program));
    CHECK_OK(c10l_program_load_weights(program, files->first));
    CHECK_VALUES(MADE(c10l_session_weight(earlier, "second.weight")), -1, -3, -2, -4);
    CHECK_VALUES(MADE(c10l_session_weight(earlier, "calls")), 0);
    CHECK_OK(c10l_session_reset(earlier));
    CHECK(same_bits(MADE(run_on(earlier, x)), MADE(run_on(session, x))));
}

static c10l_status load_from(c10l_program *program, const char *const *names,
                             c10l_tensor *const *tensors, int64_t count) {
    const folder *files = new_empty_folder();
    CHECK_OK(c10l_safetensors_save(files->first, names, tensors, count, NULL, NULL, 0));
    return c10l_program_load_weights(program, files->first);
}

TEST(weights_that_do_not_fit_change_nothing) {
    c10l_program *program = MADE(load_copy(medley_file, false));
    const char *const names[] = {"second.weight", "calls", "surplus"};
    c10l_tensor *square = counting(C10L_FLOAT32, INTS(2, 2));
    c10l_tensor *one = counting(C10L_FLOAT32, INTS(1)), *two = counting(C10L_FLOAT32, INTS(2));
    CHECK_ERROR(load_from(program, names, TENSORS(square)), C10L_ERROR_VALUE, "calls");
    CHECK_ERROR(load_from(program, names, TENSORS(square, two)), C10L_ERROR_VALUE, "calls");
    CHECK_ERROR(load_from(program, names, TENSORS(square, one, two)), C10L_ERROR_VALUE, "surplus");
    c10l_tensor *weight = MADE(c10l_program_weight(program, "first.weight"));
    CHECK_VALUES(weight, 1, 3, 2, 4);
    CHECK_OK(load_from(program, names, TENSORS(square, one)));
    CHECK_VALUES(weight, 0, 1, 2, 3);
}
