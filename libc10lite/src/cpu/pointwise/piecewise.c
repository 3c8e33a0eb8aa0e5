/* The piecewise activations, and their fused gradients. */
#include "cpu/driver/unary_kernel.h"
#include "cpu/pointwise/activation.h"
#include "tensor/iter.h"
#include "tensor/scalar.h"

#include <c10lite/parallel.h>

/* The bounds are never NaN, so float32 needs two instructions, where clamp's own loop has more. */
VEC_INLINE vec_f32 bounded_f32(const vec_f32 *x) {
    return vec_less_or_second(x[2], vec_greater_or_second(x[1], x[0]));
}

static inline double bounded_f64(const double *x) {
    return x[0] < x[1] ? x[1] : x[0] > x[2] ? x[2] : x[0];
}

C10I_DEFINE_FLOAT_LOOPS(bounded, 1, 2)

c10l_status c10i_cpu_hardtanh(const c10l_plan *plan, const c10l_hardtanh_args *args) {
    static const c10i_loops loops = {C10I_FLOAT_LOOPS(bounded)};
    if (c10i_is_among(plan->dtype, C10I_CPU_INTEGERS))
        return c10i_cpu_clamp(plan, &(c10l_clamp_args){args->self, args->min_val, args->max_val});
    return c10i_elementwise(plan, &loops, (c10l_scalar[]){args->min_val, args->max_val}, 2);
}

c10l_status c10i_cpu_relu6(const c10l_plan *plan, const c10l_relu6_args *args) {
    return c10i_cpu_hardtanh(plan, &(c10l_hardtanh_args){args->self, *C10L_INT(0), *C10L_INT(6)});
}

static inline double ramp_f64(double x) {
    return (x < -3 ? 0 : x > 3 ? 6 : x + 3) / 6;
}

C10I_DEFINE_FLOAT_FUNCTION(hardsigmoid, c10i_vec_hardsigmoid(x), ramp_f64(x), 1)
C10I_DEFINE_FLOAT_FUNCTION(hardswish, vec_mul(x, c10i_vec_hardsigmoid(x)), (x * ramp_f64(x)), 1)

VEC_INLINE vec_f32 sloped_f32(const vec_f32 *x) {
    return vec_select(vec_lt(vec_zero(), x[0]), x[0], vec_mul(x[0], x[1]));
}

static inline double sloped_f64(const double *x) {
    return x[0] > 0 ? x[0] : x[0] * x[1];
}

C10I_DEFINE_FLOAT_LOOPS(sloped, 2, 0)

/* The result is new memory, so a plane's last vector may overlap the one before it. */
C10I_INLINE void slope_plane(float *out, const float *in, float slope, int64_t size) {
    const vec_f32 slopes = vec_splat(slope);
    const int64_t last = size - VEC_LANES;
    for (int64_t i = 0; i < last; i += VEC_LANES)
        vec_store(out + i, sloped_f32((vec_f32[]){vec_load(in + i), slopes}));
    vec_store(out + last, sloped_f32((vec_f32[]){vec_load(in + last), slopes}));
}

static c10l_status slope_planes(void *context, int64_t begin, int64_t end) {
    const c10l_iter *iter = context;
    const int64_t size = iter->sizes[0];
    const int64_t steps[] = {iter->strides[1][0], iter->strides[1][1], iter->strides[1][2]};
    while (begin < end) {
        c10i_cursor first;
        c10i_cursor_seek(&first, iter, 1, begin);
        const int64_t count = c10i_min(end - begin, iter->sizes[1] - first.index[1]);
        for (int64_t i = 0; i < count; i++)
            slope_plane((float *)(first.data[0] + i * steps[0]),
                        (const float *)(first.data[1] + i * steps[1]),
                        *(const float *)(first.data[2] + i * steps[2]), size);
        begin += count;
    }
    return C10L_OK;
}

/* Dense float32 planes with one slope each keep it in a register. The driver would stage it for
 * each, which takes longer than a small plane does. */
c10l_status c10i_cpu_sloped(const c10l_plan *plan, const c10l_sloped_args *args) {
    enum { GRAIN = 32768 /* elements that are worth a thread */ };
    static const c10i_loops loops = {C10I_FLOAT_LOOPS(sloped)};
    (void)args;
    const c10l_iter *iter = &plan->iter;
    bool has_planes = iter->ndim > 1 && iter->sizes[0] >= VEC_LANES && iter->sizes[0] <= GRAIN;
    for (int k = 0; k < 3 && has_planes; k++)
        has_planes = iter->dtypes[k] == C10L_FLOAT32 && iter->strides[0][k] == (k < 2 ? 4 : 0);
    if (!has_planes)
        return c10i_elementwise(plan, &loops, NULL, 0);
    return c10l_parallel_for(0, iter->numel / iter->sizes[0], GRAIN / iter->sizes[0], slope_planes,
                             (void *)iter);
}

/* The terms of the gradients. */
enum { GRAD, SAVED, SLOPE, LOW = SLOPE, HIGH };

VEC_INLINE vec_f32 by_input_f32(const vec_f32 *x) {
    return vec_select(vec_lt(vec_zero(), x[SAVED]), x[GRAD], vec_mul(x[GRAD], x[SLOPE]));
}

static inline double by_input_f64(const double *x) {
    return x[SAVED] > 0 ? x[GRAD] : x[GRAD] * x[SLOPE];
}

C10I_DEFINE_FLOAT_LOOPS(by_input, 3, 0)
C10I_DEFINE_KERNEL(sloped_backward, C10I_FLOAT_LOOPS(by_input))

VEC_INLINE vec_f32 by_slope_f32(const vec_f32 *x) {
    return vec_select(vec_lt(vec_zero(), x[SAVED]), vec_zero(), vec_mul(x[GRAD], x[SAVED]));
}

static inline double by_slope_f64(const double *x) {
    return x[SAVED] > 0 ? 0 : x[GRAD] * x[SAVED];
}

C10I_DEFINE_FLOAT_LOOPS(by_slope, 2, 0)
C10I_DEFINE_KERNEL(slope_backward, C10I_FLOAT_LOOPS(by_slope))

/* The gradient times a factor strictly between two bounds, and 0 elsewhere. */
enum { FACTOR = HIGH + 1 };

VEC_INLINE vec_f32 inside_f32(const vec_f32 *x) {
    const vec_f32 passed = vec_mul(x[GRAD], x[FACTOR]);
    const vec_f32 above_low = vec_select(vec_le(x[SAVED], x[LOW]), vec_zero(), passed);
    return vec_select(vec_le(x[HIGH], x[SAVED]), vec_zero(), above_low);
}

static inline double inside_f64(const double *x) {
    return x[SAVED] <= x[LOW] || x[SAVED] >= x[HIGH] ? 0 : x[GRAD] * x[FACTOR];
}

C10I_DEFINE_FLOAT_LOOPS(inside, 2, 3)
static const c10i_loops inside_loops = {C10I_FLOAT_LOOPS(inside)};

/* A bound as the result holds it, so that an element which was clamped is not inside. */
static c10l_scalar as_stored(const c10l_scalar *bound, c10l_dtype dtype) {
    double element;
    c10i_scalar_store(&element, dtype, bound);
    return c10i_scalar_load(&element, dtype);
}

c10l_status c10i_cpu_hardtanh_backward(const c10l_plan *plan,
                                       const c10l_hardtanh_backward_args *args) {
    const c10l_dtype dtype = args->self->dtype;
    C10I_TRY(c10i_check_among(dtype, C10I_CPU_FLOATS));
    const c10l_scalar constants[] = {as_stored(&args->min_val, dtype),
                                     as_stored(&args->max_val, dtype), *C10L_INT(1)};
    return c10i_elementwise(plan, &inside_loops, constants, 3);
}

c10l_status c10i_cpu_hardsigmoid_backward(const c10l_plan *plan,
                                          const c10l_hardsigmoid_backward_args *args) {
    (void)args;
    const c10l_scalar constants[] = {*C10L_INT(-3), *C10L_INT(3), *C10L_FLOAT(1.0 / 6)};
    return c10i_elementwise(plan, &inside_loops, constants, 3);
}

VEC_INLINE vec_f32 through_swish_f32(const vec_f32 *x) {
    const vec_f32 slope = vec_fma(x[SAVED], vec_splat(1.0F / 3), vec_splat(0.5F));
    const vec_f32 passed =
        vec_select(vec_lt(x[SAVED], vec_splat(3)), vec_mul(x[GRAD], slope), x[GRAD]);
    return vec_select(vec_le(x[SAVED], vec_splat(-3)), vec_zero(), passed);
}

static inline double through_swish_f64(const double *x) {
    return x[SAVED] <= -3 ? 0 : x[SAVED] < 3 ? x[GRAD] * (x[SAVED] / 3 + 0.5) : x[GRAD];
}

C10I_DEFINE_FLOAT_LOOPS(through_swish, 2, 0)
C10I_DEFINE_KERNEL(hardswish_backward, C10I_FLOAT_LOOPS(through_swish))
