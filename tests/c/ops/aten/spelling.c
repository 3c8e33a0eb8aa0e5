/* Finding our ops by ATen's names. */
#include "ops/aten/spelling.h"

#include "ops/aten/lines.h"
#include "support/test.h"

#include <stdio.h>

static const c10i_spelling *found(const char *name) {
    const c10i_spelling *spelling = c10l_defer(c10i_spelling_find(name));
    if (!spelling)
        FAIL("%s is not found", name);
    return spelling;
}

TEST(a_line_orders_the_arguments_and_adds_constants) {
    const c10i_spelling *norm = found("aten::batch_norm");
    CHECK(norm->op == c10l_op_find("batch_norm"));
    CHECK_EQ(norm->schema->param_count, 9);
    CHECK(memcmp(norm->sources, (int8_t[]){0, 3, 4, 1, 2, 5, 6, 7}, 8) == 0);

    const c10i_spelling *range = found("aten::arange");
    CHECK(memcmp(range->sources, (int8_t[]){-1, 0, -1, 1, 3}, 5) == 0);
    CHECK(range->constants[0].tag == C10L_TAG_INT && range->constants[0].integer == 0);
    CHECK(range->constants[2].tag == C10L_TAG_INT && range->constants[2].integer == 1);
}

TEST(a_variant_calls_the_form_that_writes_as_it_does) {
    CHECK(found("aten::__iand__.Scalar")->op == c10l_op_find("bitwise_and_"));
    const c10i_spelling *max = found("aten::max.dim_max");
    CHECK(max->op == c10l_op_find("max.dim_out"));
    CHECK(strcmp(max->schema->params[4].name, "max_values") == 0);
    CHECK(max->schema->params[4].flags & C10L_PARAM_WRITTEN);
}

TEST(a_schema_that_is_atens_or_a_custom_ops_is_its_own_spelling) {
    allow_lasting_allocations(); /* the record of the op */
    CHECK(c10l_defer(c10l_op_define("spelled::head(int n, Tensor(a) x) -> Tensor(a)")));
    const c10i_spelling *head = found("spelled::head");
    CHECK(head->schema == c10l_op_schema(head->op));
    CHECK_EQ(head->sources[1], 1);
    CHECK_EQ(head->aliased, 2);
    CHECK(found("aten::relu")->schema == c10l_op_schema(c10l_op_find("relu")));
}

TEST(what_is_not_atens_is_not_found) {
    const char *const names[] = {"aten::add", "aten::add_", "aten::max.dim_out", "aten::lapack_lu",
                                 "relu",      "aten::",     "spelled::nothing",  ""};
    for (int i = 0; i < C10I_COUNT_OF(names); i++)
        CHECK_ERROR(!c10i_spelling_find(names[i]), C10L_ERROR_NOT_IMPLEMENTED, "no op named");
}

TEST(sharing_is_known_where_aten_has_no_mark) {
    CHECK_EQ(found("aten::dropout")->aliased, 1);
    CHECK_EQ(found("aten::type_as")->aliased, 1);
    CHECK_EQ(found("aten::einsum")->aliased, 2);
    CHECK_EQ(found("aten::broadcast_tensors")->aliased, 1);
    CHECK_EQ(found("aten::add.out")->aliased, 8);
    CHECK_EQ(found("aten::clone")->aliased, 0);
}

TEST(every_line_is_found_under_its_name) {
    CHECK(c10i_aten_line_count > 600);
    for (int i = 0; i < c10i_aten_line_count; i++) {
        char name[C10I_MAX_ATEN_SCHEMA_BYTES];
        snprintf(name, sizeof name, "aten::%s", c10i_aten_text + c10i_aten_lines[i].name);
        CHECK(strcmp(found(name)->schema->name, name) == 0);
    }
}
