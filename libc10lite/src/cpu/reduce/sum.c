/* Sums, what is made of them (means, norms and counts), and products. */
#include "cpu/driver/fold.h"
#include "cpu/driver/staging.h"
#include "cpu/pointwise/complex.h"
#include "cpu/pointwise/power.h"
#include "cpu/reduce/extremum.h"
#include "cpu_kernels.h"

#include <string.h>

static inline double add_f64(double a, double b) {
    return a + b;
}

static inline int64_t add_i64(int64_t a, int64_t b) {
    return a + b;
}

C10I_DEFINE_VECTOR_FOLD(sum_f32, 0, vec_add, vec_add, vec_sum)
C10I_DEFINE_SCALAR_FOLD(sum_f64, double, 0, add_f64, add_f64)
C10I_DEFINE_SCALAR_FOLD(sum_i64, int64_t, 0, add_i64, add_i64)

static inline double _Complex add_c128(double _Complex a, double _Complex b) {
    return a + b;
}

C10I_DEFINE_SCALAR_FOLD(sum_c128, double _Complex, 0, add_c128, add_c128)

static const c10i_reducer sums[C10I_WIDE_COUNT] = {
    C10I_FOLD(sum_f32, C10L_FLOAT32, float),
    C10I_FOLD(sum_f64, C10L_FLOAT64, double),
    C10I_FOLD(sum_i64, C10L_INT64, int64_t),
    C10I_FOLD(sum_c128, C10L_COMPLEX128, double _Complex),
};

c10l_status c10i_cpu_sum(const c10l_plan *plan, const c10l_sum_args *args) {
    const c10i_reduction reduction = c10i_plain_reduction(plan, sums);
    return c10i_reduce(plan, args->self, &reduction);
}

VEC_INLINE vec_f32 add_number_f32(vec_f32 sum, vec_f32 x) {
    return vec_add(sum, vec_select(vec_eq(x, x), x, vec_zero()));
}

static inline double add_number_f64(double sum, double x) {
    return sum + (x == x ? x : 0);
}

C10I_DEFINE_VECTOR_FOLD(numbers_f32, 0, add_number_f32, vec_add, vec_sum)
C10I_DEFINE_SCALAR_FOLD(numbers_f64, double, 0, add_number_f64, add_f64)

c10l_status c10i_cpu_sum_of_numbers(const c10l_plan *plan, const c10l_sum_of_numbers_args *args) {
    static const c10i_reducer sums_of_numbers[C10I_WIDE_COUNT] = {
        C10I_FOLD(numbers_f32, C10L_FLOAT32, float),
        C10I_FOLD(numbers_f64, C10L_FLOAT64, double),
    };
    const c10i_reduction reduction = c10i_plain_reduction(plan, sums_of_numbers);
    return c10i_reduce(plan, args->self, &reduction);
}

/* Divides in double, since a float32 cannot hold every count. */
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

static void divide_c128(void *results, const void *states, int64_t count, const void *constants) {
    divide_f64(results, states, 2 * count, constants);
}

c10l_status c10i_cpu_mean(const c10l_plan *plan, const c10l_mean_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS | C10I_CPU_COMPLEX, plan->outputs[0]));
    const int64_t count = args->self->numel / plan->outputs[0]->numel;
    const double divisor = (double)count;
    c10i_reduction reduction = c10i_plain_reduction(plan, sums);
    if (c10i_is_among(plan->dtype, C10I_CPU_COMPLEX))
        reduction.results[0].finish = divide_c128;
    else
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

static const c10i_reducer sums_of_squares[C10I_WIDE_COUNT] = {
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

static void magnitudes_f32(void *elements, int64_t count, const void *constants) {
    (void)constants;
    for (int64_t i = 0; i < count; i++)
        ((float *)elements)[i] = fabsf(((float *)elements)[i]);
}

static void magnitudes_f64(void *elements, int64_t count, const void *constants) {
    (void)constants;
    for (int64_t i = 0; i < count; i++)
        ((double *)elements)[i] = fabs(((double *)elements)[i]);
}

/* For a general p-norm, whose constant is p: the powers of the elements, and the root of their
 * sum. */
static void powers_f32(void *elements, int64_t count, const void *constants) {
    magnitudes_f32(elements, count, NULL);
    c10i_pow_floats(elements, count, (float)*(const double *)constants);
}

static void powers_f64(void *elements, int64_t count, const void *constants) {
    for (int64_t i = 0; i < count; i++)
        ((double *)elements)[i] = pow(fabs(((double *)elements)[i]), *(const double *)constants);
}

static void pth_root_f32(void *results, const void *states, int64_t count, const void *constants) {
    memmove(results, states, (size_t)count * sizeof(float));
    c10i_pow_floats(results, count, (float)(1 / *(const double *)constants));
}

static void pth_root_f64(void *results, const void *states, int64_t count, const void *constants) {
    for (int64_t i = 0; i < count; i++)
        ((double *)results)[i] = pow(((const double *)states)[i], 1 / *(const double *)constants);
}

/* The reduction for a p-norm. The caller sets p as its constant. */
static c10i_reduction norm_of_order(const c10l_plan *plan, double p) {
    if (p == 0)
        return (c10i_reduction){&sums[C10I_WIDE_I64], C10L_BOOL, .results = {{C10L_INT64}}};
    const bool is_f64 = plan->dtype == C10L_FLOAT64;
    if (p == 2) {
        const c10i_reducer *squares = &sums_of_squares[is_f64];
        const c10i_result root = {squares->dtype, is_f64 ? root_f64 : root_f32};
        return (c10i_reduction){squares, plan->dtype, .results = {root}};
    }
    if (p != 1 && !isinf(p)) {
        c10i_reduction reduction = c10i_plain_reduction(plan, sums);
        reduction.prepare = is_f64 ? powers_f64 : powers_f32;
        reduction.results[0].finish = is_f64 ? pth_root_f64 : pth_root_f32;
        return reduction;
    }
    const c10i_reducer *extremes = p > 0 ? c10i_largest : c10i_smallest;
    c10i_reduction reduction = c10i_plain_reduction(plan, p == 1 ? sums : extremes);
    reduction.prepare = is_f64 ? magnitudes_f64 : magnitudes_f32;
    return reduction;
}

/* A real tensor with the same norms, of the plan's precision at least. */
static c10l_tensor *stage_real(c10i_staging *staging, c10l_tensor *input, c10l_dtype dtype) {
    if (!c10i_is_among(input->dtype, C10I_CPU_COMPLEX))
        return input;
    const c10l_dtype part = c10i_loop_dtype(dtype);
    const c10l_tensor *dense = c10i_stage_input(staging, input, c10i_complex_dtype(part));
    c10l_tensor *lengths = c10i_stage_scratch(staging, input->sizes, input->ndim, part);
    const c10i_loop loop = part == C10L_FLOAT64 ? c10i_complex_abs.c128 : c10i_complex_abs.c64;
    if (staging->status == C10L_OK)
        loop(lengths->data, (const void *[]){dense->data}, NULL, input->numel);
    return lengths;
}

c10l_status c10i_cpu_norm(const c10l_plan *plan, const c10l_norm_args *args) {
    C10I_TRY(c10i_check_among(plan->dtype, C10I_CPU_FLOATS));
    /* Every norm of one element is its magnitude, whose power could overflow. */
    const bool is_magnitude = args->p.real != 0 && args->self->numel == plan->outputs[0]->numel;
    c10i_reduction reduction = norm_of_order(plan, is_magnitude ? 1 : args->p.real);
    reduction.constants = &args->p.real;
    C10I_STAGING(staging);
    const c10l_tensor *input = stage_real(&staging, args->self, plan->dtype);
    C10I_TRY(staging.status);
    return c10i_reduce(plan, input, &reduction);
}

c10l_status c10i_cpu_count_nonzero(const c10l_plan *plan, const c10l_count_nonzero_args *args) {
    const c10i_reduction reduction = norm_of_order(plan, 0);
    return c10i_reduce(plan, args->self, &reduction);
}

/* Whether each count of nonzero elements is at least the constant. */
static void reaches(void *results, const void *states, int64_t count, const void *constants) {
    const int64_t least = *(const int64_t *)constants;
    C10I_INDEPENDENT
    for (int64_t i = 0; i < count; i++)
        ((uint8_t *)results)[i] = ((const int64_t *)states)[i] >= least;
}

static c10l_status has_nonzeros(const c10l_plan *plan, const c10l_tensor *input, int64_t least) {
    c10i_reduction reduction = norm_of_order(plan, 0);
    reduction.results[0] = (c10i_result){C10L_BOOL, reaches};
    reduction.constants = &least;
    return c10i_reduce(plan, input, &reduction);
}

c10l_status c10i_cpu_any(const c10l_plan *plan, const c10l_any_args *args) {
    return has_nonzeros(plan, args->self, 1);
}

c10l_status c10i_cpu_all(const c10l_plan *plan, const c10l_all_args *args) {
    return has_nonzeros(plan, args->self, args->self->numel / plan->outputs[0]->numel);
}

static inline double multiply_f64(double a, double b) {
    return a * b;
}

static inline int64_t multiply_i64(int64_t a, int64_t b) {
    return a * b;
}

/* The fma is a plain subtraction, which GCC 12 would otherwise fuse with a product. */
static inline double _Complex multiply_c128(double _Complex a, double _Complex b) {
    return __builtin_complex(fma(-1, __imag__ a * __imag__ b, __real__ a * __real__ b),
                             __real__ a * __imag__ b + __imag__ a * __real__ b);
}

static inline float multiply_f32(float a, float b) {
    return a * b;
}

VEC_INLINE float multiply_lanes(vec_f32 states) {
    float lanes[VEC_LANES];
    vec_store(lanes, states);
    return c10i_fold_halves(lanes, VEC_LANES, multiply_f32);
}

C10I_DEFINE_VECTOR_FOLD(product_f32, 1, vec_mul, vec_mul, multiply_lanes)
C10I_DEFINE_SCALAR_FOLD(product_f64, double, 1, multiply_f64, multiply_f64)
C10I_DEFINE_SCALAR_FOLD(product_i64, int64_t, 1, multiply_i64, multiply_i64)
C10I_DEFINE_SCALAR_FOLD(product_c128, double _Complex, 1, multiply_c128, multiply_c128)

c10l_status c10i_cpu_prod(const c10l_plan *plan, const c10l_prod_args *args) {
    static const c10i_reducer products[C10I_WIDE_COUNT] = {
        C10I_FOLD(product_f32, C10L_FLOAT32, float),
        C10I_FOLD(product_f64, C10L_FLOAT64, double),
        C10I_FOLD(product_i64, C10L_INT64, int64_t),
        C10I_FOLD(product_c128, C10L_COMPLEX128, double _Complex),
    };
    const c10i_reduction reduction = c10i_plain_reduction(plan, products);
    return c10i_reduce(plan, args->self, &reduction);
}
