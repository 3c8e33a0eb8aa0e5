#include "cpu/elementwise.h"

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
static const c10i_loops add_loops = {C10I_FLOAT_LOOPS(add), C10I_INT_LOOPS(add),
                                     C10I_BOOL_LOOP(add)};

c10l_status c10i_cpu_add(const c10l_plan *plan, const c10l_add_args *args) {
    return c10i_elementwise(plan, &add_loops, &args->alpha, 1);
}

c10l_status c10i_cpu_sub(const c10l_plan *plan, const c10l_sub_args *args) {
    c10l_scalar negated = args->alpha;
    negated.kind = negated.kind == C10L_SCALAR_UINT ? C10L_SCALAR_INT : negated.kind;
    negated.integer = -negated.integer;
    negated.real = -negated.real;
    return c10i_elementwise(plan, &add_loops, &negated, 1);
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
static const c10i_loops mul_loops = {C10I_FLOAT_LOOPS(mul), C10I_INT_LOOPS(mul),
                                     C10I_BOOL_LOOP(mul), .exact_scalars = true};

c10l_status c10i_cpu_mul(const c10l_plan *plan, const c10l_mul_args *args) {
    (void)args;
    return c10i_elementwise(plan, &mul_loops, NULL, 0);
}

VEC_INLINE vec_f32 div_f32(const vec_f32 *x) {
    return vec_div(x[0], x[1]);
}

static inline double div_f64(const double *x) {
    return x[0] / x[1];
}

C10I_DEFINE_FLOAT_LOOPS(div, 2, 0)
static const c10i_loops div_loops = {C10I_FLOAT_LOOPS(div), .cost = 2, .exact_scalars = true};

c10l_status c10i_cpu_div(const c10l_plan *plan, const c10l_div_args *args) {
    (void)args;
    return c10i_elementwise(plan, &div_loops, NULL, 0);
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
static const c10i_loops maximum_loops = {C10I_FLOAT_LOOPS(maximum), C10I_INT_LOOPS(maximum),
                                         C10I_BOOL_LOOP(maximum)};

c10l_status c10i_cpu_maximum(const c10l_plan *plan, const c10l_maximum_args *args) {
    (void)args;
    return c10i_elementwise(plan, &maximum_loops, NULL, 0);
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
static const c10i_loops minimum_loops = {C10I_FLOAT_LOOPS(minimum), C10I_INT_LOOPS(minimum),
                                         C10I_BOOL_LOOP(minimum)};

c10l_status c10i_cpu_minimum(const c10l_plan *plan, const c10l_minimum_args *args) {
    (void)args;
    return c10i_elementwise(plan, &minimum_loops, NULL, 0);
}

static inline int64_t bitwise_and_int(const int64_t *x) {
    return x[0] & x[1];
}

C10I_DEFINE_INT_LOOPS(bitwise_and, 2, 0)
C10I_DEFINE_BOOL_LOOP(bitwise_and, 2, 0)
static const c10i_loops bitwise_and_loops = {C10I_INT_LOOPS(bitwise_and),
                                             C10I_BOOL_LOOP(bitwise_and)};

c10l_status c10i_cpu_bitwise_and(const c10l_plan *plan, const c10l_bitwise_and_args *args) {
    (void)args;
    return c10i_elementwise(plan, &bitwise_and_loops, NULL, 0);
}

static inline int64_t bitwise_or_int(const int64_t *x) {
    return x[0] | x[1];
}

C10I_DEFINE_INT_LOOPS(bitwise_or, 2, 0)
C10I_DEFINE_BOOL_LOOP(bitwise_or, 2, 0)
static const c10i_loops bitwise_or_loops = {C10I_INT_LOOPS(bitwise_or), C10I_BOOL_LOOP(bitwise_or)};

c10l_status c10i_cpu_bitwise_or(const c10l_plan *plan, const c10l_bitwise_or_args *args) {
    (void)args;
    return c10i_elementwise(plan, &bitwise_or_loops, NULL, 0);
}

static inline int64_t bitwise_xor_int(const int64_t *x) {
    return x[0] ^ x[1];
}

C10I_DEFINE_INT_LOOPS(bitwise_xor, 2, 0)
C10I_DEFINE_BOOL_LOOP(bitwise_xor, 2, 0)
static const c10i_loops bitwise_xor_loops = {C10I_INT_LOOPS(bitwise_xor),
                                             C10I_BOOL_LOOP(bitwise_xor)};

c10l_status c10i_cpu_bitwise_xor(const c10l_plan *plan, const c10l_bitwise_xor_args *args) {
    (void)args;
    return c10i_elementwise(plan, &bitwise_xor_loops, NULL, 0);
}
