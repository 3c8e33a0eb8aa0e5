/* Arithmetic on two or three operands: add, sub, mul, maximum, minimum, lerp, addcmul and addcdiv.
 * c10i_combine_arrays runs the same loops on plain arrays. */
#include "cpu/pointwise/bytes.h"
#include "cpu/pointwise/complex_math.h"
#include "cpu/pointwise/division.h"

/* The terms are self, other and alpha. */
VEC_INLINE vec_f32 add_f32(const vec_f32 *x) {
    return vec_fma(x[2], x[1], x[0]);
}

static inline double add_f64(const double *x) {
    return x[0] + x[2] * x[1];
}

static inline int64_t add_int(const int64_t *x) {
    return x[0] + x[2] * x[1];
}

C10I_DEFINE_FLOAT_LOOPS(add, 2, 1)
C10I_DEFINE_INT_LOOPS(add, 2, 1)
C10I_DEFINE_BOOL_LOOP(add, 2, 1)
C10I_DEFINE_BYTE_LOOP(add, 2, 1)
static const c10i_loops add_loops = {C10I_FLOAT_LOOPS(add), C10I_INT_LOOPS(add),
                                     C10I_BOOL_LOOP(add), .for_complex = &c10i_complex_add};

c10l_status c10i_cpu_add(const c10l_plan *plan, const c10l_add_args *args) {
    return c10i_elementwise_or_bytes(plan, &add_loops, &args->alpha, 1, add_byte_loop,
                                     C10I_ALL_BYTES);
}

c10l_status c10i_cpu_sub(const c10l_plan *plan, const c10l_sub_args *args) {
    c10l_scalar negated = args->alpha;
    negated.kind = negated.kind == C10L_SCALAR_UINT ? C10L_SCALAR_INT : negated.kind;
    negated.integer = -negated.integer;
    negated.real = -negated.real;
    negated.imag = -negated.imag;
    return c10i_elementwise_or_bytes(plan, &add_loops, &negated, 1, add_byte_loop, C10I_ALL_BYTES);
}

VEC_INLINE vec_f32 mul_f32(const vec_f32 *x) {
    return vec_mul(x[0], x[1]);
}

static inline double mul_f64(const double *x) {
    return x[0] * x[1];
}

static inline int64_t mul_int(const int64_t *x) {
    return x[0] * x[1];
}

C10I_DEFINE_FLOAT_LOOPS(mul, 2, 0)
C10I_DEFINE_INT_LOOPS(mul, 2, 0)
C10I_DEFINE_BOOL_LOOP(mul, 2, 0)
C10I_DEFINE_BYTE_LOOP(mul, 2, 0)
static const c10i_loops mul_loops = {C10I_FLOAT_LOOPS(mul), C10I_INT_LOOPS(mul),
                                     C10I_BOOL_LOOP(mul), .for_complex = &c10i_complex_mul};

c10l_status c10i_cpu_mul(const c10l_plan *plan, const c10l_mul_args *args) {
    (void)args;
    return c10i_elementwise_or_bytes(plan, &mul_loops, NULL, 0, mul_byte_loop, C10I_ALL_BYTES);
}

VEC_INLINE vec_f32 maximum_f32(const vec_f32 *x) {
    return vec_maximum(x[0], x[1]);
}

static inline double maximum_f64(const double *x) {
    return c10i_maximum_f64(x[0], x[1]);
}

static inline int64_t maximum_int(const int64_t *x) {
    return c10i_max(x[0], x[1]);
}

C10I_DEFINE_FLOAT_LOOPS(maximum, 2, 0)
C10I_DEFINE_INT_LOOPS(maximum, 2, 0)
C10I_DEFINE_BOOL_LOOP(maximum, 2, 0)
C10I_DEFINE_BYTE_LOOP(maximum, 2, 0)
static const c10i_loops maximum_loops = {C10I_FLOAT_LOOPS(maximum), C10I_INT_LOOPS(maximum),
                                         C10I_BOOL_LOOP(maximum)};

c10l_status c10i_cpu_maximum(const c10l_plan *plan, const c10l_maximum_args *args) {
    (void)args;
    return c10i_elementwise_or_bytes(plan, &maximum_loops, NULL, 0, maximum_byte_loop,
                                     C10I_UNSIGNED_BYTES);
}

VEC_INLINE vec_f32 minimum_f32(const vec_f32 *x) {
    return vec_minimum(x[0], x[1]);
}

static inline double minimum_f64(const double *x) {
    return c10i_minimum_f64(x[0], x[1]);
}

static inline int64_t minimum_int(const int64_t *x) {
    return c10i_min(x[0], x[1]);
}

C10I_DEFINE_FLOAT_LOOPS(minimum, 2, 0)
C10I_DEFINE_INT_LOOPS(minimum, 2, 0)
C10I_DEFINE_BOOL_LOOP(minimum, 2, 0)
C10I_DEFINE_BYTE_LOOP(minimum, 2, 0)
static const c10i_loops minimum_loops = {C10I_FLOAT_LOOPS(minimum), C10I_INT_LOOPS(minimum),
                                         C10I_BOOL_LOOP(minimum)};

c10l_status c10i_cpu_minimum(const c10l_plan *plan, const c10l_minimum_args *args) {
    (void)args;
    return c10i_elementwise_or_bytes(plan, &minimum_loops, NULL, 0, minimum_byte_loop,
                                     C10I_UNSIGNED_BYTES);
}

VEC_INLINE vec_f32 fmax_f32(const vec_f32 *x) {
    return vec_select(vec_eq(x[0], x[0]), vec_greater_or_second(x[1], x[0]), x[1]);
}

static inline double fmax_f64(const double *x) {
    return __builtin_isnan(x[0]) || x[1] > x[0] ? x[1] : x[0];
}

C10I_DEFINE_FLOAT_LOOPS(fmax, 2, 0)
C10I_DEFINE_KERNEL(fmax, C10I_FLOAT_LOOPS(fmax), C10I_INT_LOOPS(maximum), C10I_BOOL_LOOP(maximum))

VEC_INLINE vec_f32 fmin_f32(const vec_f32 *x) {
    return vec_select(vec_eq(x[0], x[0]), vec_less_or_second(x[1], x[0]), x[1]);
}

static inline double fmin_f64(const double *x) {
    return __builtin_isnan(x[0]) || x[1] < x[0] ? x[1] : x[0];
}

C10I_DEFINE_FLOAT_LOOPS(fmin, 2, 0)
C10I_DEFINE_KERNEL(fmin, C10I_FLOAT_LOOPS(fmin), C10I_INT_LOOPS(minimum), C10I_BOOL_LOOP(minimum))

/* The terms are start, end and weight. It measures from the nearer end, so that both ends are
 * exact. */
VEC_INLINE vec_f32 lerp_f32(const vec_f32 *x) {
    const vec_mask near_start = vec_lt(vec_abs(x[2]), vec_splat(0.5F));
    const vec_f32 weight = vec_select(near_start, x[2], vec_sub(x[2], vec_splat(1)));
    return vec_fma(weight, vec_sub(x[1], x[0]), vec_select(near_start, x[0], x[1]));
}

static inline double lerp_f64(const double *x) {
    const bool near_start = __builtin_fabs(x[2]) < 0.5;
    return (near_start ? x[0] : x[1]) + (near_start ? x[2] : x[2] - 1) * (x[1] - x[0]);
}

C10I_DEFINE_FLOAT_LOOPS(lerp, 3, 0)
C10I_DEFINE_KERNEL(lerp, C10I_FLOAT_LOOPS(lerp), .for_complex = &c10i_complex_lerp, .cost = 2)

/* The terms of addcmul and addcdiv are self, tensor1, tensor2 and value. */
VEC_INLINE vec_f32 addcmul_f32(const vec_f32 *x) {
    return vec_fma(vec_mul(x[3], x[1]), x[2], x[0]);
}

static inline double addcmul_f64(const double *x) {
    return x[0] + x[3] * x[1] * x[2];
}

static inline int64_t addcmul_int(const int64_t *x) {
    return x[0] + x[3] * x[1] * x[2];
}

C10I_DEFINE_FLOAT_LOOPS(addcmul, 3, 1)
C10I_DEFINE_INT_LOOPS(addcmul, 3, 1)
static const c10i_loops addcmul_loops = {C10I_FLOAT_LOOPS(addcmul), C10I_INT_LOOPS(addcmul),
                                         .for_complex = &c10i_complex_addcmul};

c10l_status c10i_cpu_addcmul(const c10l_plan *plan, const c10l_addcmul_args *args) {
    return c10i_elementwise(plan, &addcmul_loops, &args->value, 1);
}

VEC_INLINE vec_f32 addcdiv_f32(const vec_f32 *x) {
    return vec_add(x[0], vec_div(vec_mul(x[3], x[1]), x[2]));
}

static inline double addcdiv_f64(const double *x) {
    return x[0] + x[3] * x[1] / x[2];
}

C10I_DEFINE_FLOAT_LOOPS(addcdiv, 3, 1)
static const c10i_loops addcdiv_loops = {C10I_FLOAT_LOOPS(addcdiv),
                                         .for_complex = &c10i_complex_addcdiv, .cost = 2};

c10l_status c10i_cpu_addcdiv(const c10l_plan *plan, const c10l_addcdiv_args *args) {
    return c10i_elementwise(plan, &addcdiv_loops, &args->value, 1);
}

c10l_status C10I_FOR_THIS_ISA(c10i_combine_arrays)(c10i_array_op op, const c10i_array arrays[3],
                                                   int64_t length) {
    static const c10i_loops *const loops[] = {
        [C10I_ARRAY_ADD] = &add_loops,          [C10I_ARRAY_MUL] = &mul_loops,
        [C10I_ARRAY_DIV] = &c10i_true_division, [C10I_ARRAY_MINIMUM] = &minimum_loops,
        [C10I_ARRAY_MAXIMUM] = &maximum_loops,
    };
    /* Only the addition has a constant: its alpha. */
    return c10i_elementwise_arrays(arrays, 3, length, loops[op], C10L_INT(1), op == C10I_ARRAY_ADD);
}
