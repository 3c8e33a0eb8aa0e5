/* Sums, and what is made of them: means and norms. */
#include "cpu/extremum.h"
#include "cpu/fold.h"
#include "cpu_kernels.h"

static inline double add_f64(double a, double b) {
    return a + b;
}

static inline int64_t add_i64(int64_t a, int64_t b) {
    return a + b;
}

C10I_DEFINE_VECTOR_FOLD(sum_f32, 0, vec_add, vec_add, vec_sum)
C10I_DEFINE_SCALAR_FOLD(sum_f64, double, 0, add_f64, add_f64)
C10I_DEFINE_SCALAR_FOLD(sum_i64, int64_t, 0, add_i64, add_i64)

static const c10i_reducer sums[] = {
    C10I_FOLD(sum_f32, C10L_FLOAT32, float),
    C10I_FOLD(sum_f64, C10L_FLOAT64, double),
    C10I_FOLD(sum_i64, C10L_INT64, int64_t),
};

c10l_status c10i_cpu_sum(const c10l_plan *plan, const c10l_sum_args *args) {
    const c10i_reduction reduction = c10i_plain_reduction(plan, sums);
    return c10i_reduce(plan, args->self, &reduction);
}

/* In double, since a float32 cannot hold every count. */
static void divide_f32(void *results, const void *states, int64_t count, const void *constants) {
    const double divisor = *(const double *)constants;
    C10I_INDEPENDENT
    for (int64_t i = 0; i < count; i++)
        ((float *)results)[i] = (float)(((const float *)states)[i] / divisor);
}

static void divide_f64(void *results, const void *states, int64_t count, const void *constants) {
    const double divisor = *(const double *)constants;
    C10I_INDEPENDENT
    for (int64_t i = 0; i < count; i++)
        ((double *)results)[i] = ((const double *)states)[i] / divisor;
}

c10l_status c10i_cpu_mean(const c10l_plan *plan, const c10l_mean_args *args) {
    const int64_t count = args->self->numel / plan->outputs[0]->numel;
    const double divisor = (double)count;
    c10i_reduction reduction = c10i_plain_reduction(plan, sums);
    reduction.results[0].finish = plan->dtype == C10L_FLOAT64 ? divide_f64 : divide_f32;
    reduction.constants = &divisor;
    return c10i_reduce(plan, args->self, &reduction);
}

VEC_INLINE vec_f32 add_square_f32(vec_f32 sum, vec_f32 x) {
    return vec_fma(x, x, sum);
}

static inline double add_square_f64(double sum, double x) {
    return sum + x * x;
}

C10I_DEFINE_VECTOR_FOLD(squares_f32, 0, add_square_f32, vec_add, vec_sum)
C10I_DEFINE_SCALAR_FOLD(squares_f64, double, 0, add_square_f64, add_f64)

static const c10i_reducer sums_of_squares[] = {
    C10I_FOLD(squares_f32, C10L_FLOAT32, float),
    C10I_FOLD(squares_f64, C10L_FLOAT64, double),
};

static void root_f32(void *results, const void *states, int64_t count, const void *constants) {
    (void)constants;
    C10I_INDEPENDENT
    for (int64_t i = 0; i < count; i++)
        ((float *)results)[i] = sqrtf(((const float *)states)[i]);
}

static void root_f64(void *results, const void *states, int64_t count, const void *constants) {
    (void)constants;
    C10I_INDEPENDENT
    for (int64_t i = 0; i < count; i++)
        ((double *)results)[i] = sqrt(((const double *)states)[i]);
}

static void magnitudes_f32(void *elements, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        ((float *)elements)[i] = fabsf(((float *)elements)[i]);
}

static void magnitudes_f64(void *elements, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        ((double *)elements)[i] = fabs(((double *)elements)[i]);
}

static c10i_reduction norm_of_order(const c10l_plan *plan, double p) {
    if (p == 0)
        return (c10i_reduction){&sums[C10I_WIDE_I64], C10L_BOOL, .results = {{C10L_INT64}}};
    const bool is_f64 = plan->dtype == C10L_FLOAT64;
    if (p == 2) {
        c10i_reduction reduction = c10i_plain_reduction(plan, sums_of_squares);
        reduction.results[0].finish = is_f64 ? root_f64 : root_f32;
        return reduction;
    }
    const c10i_reducer *extremes = p > 0 ? c10i_largest : c10i_smallest;
    c10i_reduction reduction = c10i_plain_reduction(plan, p == 1 ? sums : extremes);
    reduction.prepare = is_f64 ? magnitudes_f64 : magnitudes_f32;
    return reduction;
}

c10l_status c10i_cpu_norm(const c10l_plan *plan, const c10l_norm_args *args) {
    const c10i_reduction reduction = norm_of_order(plan, args->p.real);
    return c10i_reduce(plan, args->self, &reduction);
}
