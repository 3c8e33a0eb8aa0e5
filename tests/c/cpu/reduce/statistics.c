/* The reductions that count, multiply and spread: count_nonzero, any, all, prod, var and std. */
#include "cpu/drawn_from.h"
#include "support/test.h"

#include <math.h>

typedef enum statistic { VAR, STD, PROD, COUNT, ANY, ALL } statistic;

typedef struct reduction {
    statistic which;
    c10l_tensor *input;
    int64_t dim;
} reduction;

static c10l_tensor *reduce(void *context) {
    const reduction *call = context;
    switch (call->which) {
    case VAR:
        return c10l_var_dims(call->input, &call->dim, 1, false, false, NULL);
    case STD:
        return c10l_std_dims(call->input, &call->dim, 1, true, false, C10L_INT(0));
    case PROD:
        return c10l_prod_dim(call->input, &call->dim, false, C10L_DTYPE_AUTO);
    case COUNT:
        return c10l_count_nonzero_dims(call->input, &call->dim, 1);
    case ANY:
        return c10l_any_dims(call->input, &call->dim, 1, false);
    default:
        return c10l_all_dims(call->input, &call->dim, 1, false);
    }
}

static double ref_statistic(statistic which, const double *from, int64_t step, int64_t count) {
    double sum = 0;
    double product = 1;
    int64_t nonzeros = 0;
    for (int64_t i = 0; i < count; i++) {
        sum += from[i * step];
        product *= from[i * step];
        nonzeros += from[i * step] != 0;
    }
    double variance = 0;
    for (int64_t i = 0; i < count; i++)
        variance += pow(from[i * step] - sum / (double)count, 2) / (double)count;
    return (double[]){variance,         sqrt(variance), product,
                      (double)nonzeros, nonzeros > 0,   nonzeros == count}[which];
}

static void check_statistic(statistic which, c10l_tensor *flat, const int64_t *sizes) {
    const double *values = values_of(flat);
    for (int64_t dim = 0; dim < 2; dim++) {
        reduction call = {which, MADE(c10l_view(flat, sizes, 2)), dim};
        const double *actual = values_of(CHECK_SAME_BITS_EVERYWHERE(reduce, &call));
        for (int64_t i = 0; i < sizes[1 - dim]; i++) {
            const double expected = ref_statistic(which, values + i * (dim ? sizes[1] : 1),
                                                  dim ? 1 : sizes[1], sizes[dim]);
            CHECK(fabs(actual[i] - expected) <= 0x1p-23 * fabs(expected));
        }
    }
}

TEST(statistics_are_right_around_each_block) {
    const int64_t shapes[][2] = {{1, 1},    {3, 15},   {16, 17},  {65, 129},
                                 {2, 1024}, {3, 1025}, {2, 40001}};
    for (int s = 0; s < COUNT_OF(shapes); s++) {
        C10L_SCOPED(c10l_scope_begin());
        const int64_t count = shapes[s][0] * shapes[s][1];
        c10l_tensor *far =
            MADE(c10l_add_scalar(random_tensor(C10L_FLOAT32, &count, 1), C10L_INT(100000)));
        check_statistic(VAR, far, shapes[s]);
        check_statistic(STD, far, shapes[s]);
        c10l_tensor *factors = count < 1000 ? drawn_from(C10L_FLOAT32, count, REALS(-1, 0.5, 3))
                                            : drawn_from(C10L_FLOAT32, count, REALS(-1, 1));
        check_statistic(PROD, factors, shapes[s]);
        c10l_tensor *sparse = drawn_from(C10L_FLOAT32, count, REALS(0, 0.25));
        for (statistic which = COUNT; which <= ALL; which++)
            check_statistic(which, sparse, shapes[s]);
    }
}

TEST(statistics_survive_allocation_failures) {
    c10l_tensor *input = random_tensor(C10L_FLOAT32, INTS(70001));
    for (statistic which = VAR; which <= ALL; which++)
        CHECK_SURVIVES_ALLOCATION_FAILURES(reduce, (&(reduction){which, input, 0}));
}
