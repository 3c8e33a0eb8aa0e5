/* scatter_reduce and masked_scatter. */
#include "support/test.h"

typedef struct problem {
    c10l_tensor *self;
    c10l_tensor *index;
    c10l_tensor *values;
    const char *reduce;
} problem;

static c10l_tensor *reduce_and_scatter(void *context) {
    const problem *p = context;
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *reduced =
        c10l_defer(c10l_scatter_reduce_two_with(p->self, 1, p->index, p->values, p->reduce, false));
    return c10l_masked_scatter(p->self, c10l_defer(c10l_to(p->index, C10L_BOOL)), reduced);
}

TEST(reducing_and_masked_scatters_have_the_same_bits_everywhere) {
    const char *const reductions[] = {"amax", "amin", "prod"};
    const c10l_dtype dtypes[] = {C10L_FLOAT32, C10L_INT16, C10L_BFLOAT16};
    c10l_tensor *index = MADE(c10l_abs(random_tensor(C10L_INT64, INTS(211, 523))));
    for (int i = 0; i < COUNT_OF(dtypes); i++) {
        problem p = {random_tensor(dtypes[i], INTS(211, 523)), index,
                     random_tensor(dtypes[i], INTS(211, 523)), reductions[i]};
        CHECK_SAME_BITS_EVERYWHERE(reduce_and_scatter, &p);
    }
}

TEST(reducing_and_masked_scatters_survive_allocation_failures) {
    c10l_tensor *values = counting(C10L_FLOAT16, INTS(1, 3));
    problem p = {values, MADE(c10l_view(vector_of(C10L_INT32, REALS(1, 1, 0)), INTS(1, 3))), values,
                 "amax"};
    CHECK_VALUES(MADE(reduce_and_scatter(&p)), 2, 1, 2);
    CHECK_SURVIVES_ALLOCATION_FAILURES(reduce_and_scatter, &p);
}
