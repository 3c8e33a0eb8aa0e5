/* Ops that draw from a generator. A factory's kernel gets its dtype in the plan. */
#include "ops/create/random.h"

#include "dispatch/dispatch.h"
#include "ops/pointwise/elementwise.h"
#include "ops/shape/copy.h"
#include "tensor/scalar.h"

#include <inttypes.h>
#include <math.h>

enum {
    COMPLEXES = 1 << C10L_COMPLEX32 | 1 << C10L_COMPLEX64 | 1 << C10L_COMPLEX128,
    CONTINUOUS = C10I_FLOATS | COMPLEXES,
    DISCRETE = C10I_ALL_DTYPES & ~(COMPLEXES | C10I_FLOAT8S),
    MOST_CATEGORIES = 1 << 24, /* as in PyTorch */
};

c10l_status c10i_check_probability(const char *name, double probability) {
    if (probability >= 0 && probability <= 1)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "%s must be a probability from 0 to 1, but is %g", name,
                     probability);
}

static c10l_status check_std(double std) {
    if (std >= 0)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "std must be at least 0, but is %g", std);
}

/* Values are made for the dtype that will hold them, since a cast could round one to its bound. */
static c10l_status choose_dtype(c10i_planner *planner, c10l_dtype asked, c10l_dtype natural,
                                uint32_t allowed) {
    const c10l_tensor *out = planner->targets[0];
    if (out && asked != C10L_DTYPE_AUTO && asked != out->dtype)
        return c10l_fail(C10L_ERROR_RUNTIME, "dtype is %s, but `out` has %s",
                         c10l_dtype_name(asked), c10l_dtype_name(out->dtype));
    planner->plan.dtype = out ? out->dtype : asked == C10L_DTYPE_AUTO ? natural : asked;
    return c10i_require_dtype(planner->plan.dtype, allowed);
}

static c10l_status declare_continuous(c10i_planner *planner, c10l_ints size, c10l_dtype asked) {
    C10I_TRY(choose_dtype(planner, asked, c10l_get_default_dtype(), CONTINUOUS));
    return c10i_declare_output(planner, size.items, size.count, planner->plan.dtype);
}

/* For a result with the inputs' broadcast shape. */
static c10l_status declare_for_each(c10i_planner *planner, c10l_tensor *const *inputs, int count,
                                    c10l_dtype natural, uint32_t allowed) {
    C10I_TRY(choose_dtype(planner, C10L_DTYPE_AUTO, natural, allowed));
    const c10l_dtype dtype = planner->plan.dtype;
    planner->row_major = true;
    return c10i_declare_elementwise(planner, inputs, count, dtype, dtype);
}

c10l_status c10i_rand_shape(c10i_planner *planner, c10l_rand_args *args) {
    return declare_continuous(planner, args->size, args->dtype);
}

c10l_status c10i_uniform_shape(c10i_planner *planner, c10l_uniform_args *args) {
    const c10l_dtype dtype = args->self->dtype;
    C10I_TRY(c10i_require_dtype(dtype, CONTINUOUS));
    const double width = args->to - args->from_;
    if (!isfinite(width) || width < 0)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "the bounds must be in order and a finite way apart, but are %g and %g",
                         args->from_, args->to);
    C10I_TRY(c10i_check_fits(C10L_FLOAT(args->from_), dtype));
    C10I_TRY(c10i_check_fits(C10L_FLOAT(args->to), dtype));
    C10I_TRY(c10i_check_fits(C10L_FLOAT(width), dtype));
    return c10i_declare_overwrite(planner, NULL, 0);
}

c10l_status c10i_randn_shape(c10i_planner *planner, c10l_randn_args *args) {
    return declare_continuous(planner, args->size, args->dtype);
}

c10l_status c10i_normal_sized_shape(c10i_planner *planner, c10l_normal_sized_args *args) {
    C10I_TRY(check_std(args->std));
    return declare_continuous(planner, args->size, args->dtype);
}

c10l_status c10i_normal_shape(c10i_planner *planner, c10l_normal_args *args) {
    C10I_TRY(check_std(args->std));
    C10I_TRY(c10i_require_dtype(args->self->dtype, CONTINUOUS));
    return c10i_declare_overwrite(planner, NULL, 0);
}

c10l_status c10i_normal_each_shape(c10i_planner *planner, c10l_normal_each_args *args) {
    c10l_tensor *const inputs[] = {args->mean, args->std};
    C10I_TRY(c10i_require_dtype(args->mean->dtype, C10I_REALS));
    C10I_TRY(c10i_require_dtype(args->std->dtype, C10I_REALS));
    if (args->std->is_number) {
        const c10l_scalar std = c10i_scalar_load(args->std->data, args->std->dtype);
        C10I_TRY(check_std(c10i_scalar_to_double(&std)));
    }
    const c10l_tensor *first = args->mean->is_number ? args->std : args->mean;
    const c10l_dtype natural = first->is_number ? c10l_get_default_dtype() : first->dtype;
    return declare_for_each(planner, inputs, 2, natural, C10I_FLOATS);
}

static c10l_status declare_scaled_fill(c10i_planner *planner, const c10l_tensor *self,
                                       const char *name, double scale) {
    if (!(scale > 0))
        return c10l_fail(C10L_ERROR_RUNTIME, "%s must be positive, but is %g", name, scale);
    C10I_TRY(c10i_require_dtype(self->dtype, C10I_FLOATS));
    return c10i_declare_overwrite(planner, NULL, 0);
}

c10l_status c10i_log_normal_shape(c10i_planner *planner, c10l_log_normal_args *args) {
    return declare_scaled_fill(planner, args->self, "std", args->std);
}

c10l_status c10i_cauchy_shape(c10i_planner *planner, c10l_cauchy_args *args) {
    return declare_scaled_fill(planner, args->self, "sigma", args->sigma);
}

c10l_status c10i_exponential_shape(c10i_planner *planner, c10l_exponential_args *args) {
    return declare_scaled_fill(planner, args->self, "lambd", args->lambd);
}

c10l_status c10i_geometric_shape(c10i_planner *planner, c10l_geometric_args *args) {
    if (!(args->p > 0 && args->p < 1))
        return c10l_fail(C10L_ERROR_RUNTIME, "p must be above 0 and below 1, but is %g", args->p);
    C10I_TRY(c10i_require_dtype(args->self->dtype, C10I_NUMBERS));
    return c10i_declare_overwrite(planner, NULL, 0);
}

/* The bits of a floating-point dtype's significand, or of an integer's magnitude, up to 63. */
static int digits_of(c10l_dtype dtype) {
    static const int digits[C10L_KNOWN_DTYPE_COUNT] = {
        [C10L_BOOL] = 1,     [C10L_FLOAT16] = 11, [C10L_BFLOAT16] = 8,
        [C10L_FLOAT32] = 24, [C10L_FLOAT64] = 53, [C10L_UINT64] = 63,
    };
    return digits[dtype] ? digits[dtype]
                         : (int)c10i_item_size(dtype) * 8 - c10i_dtypes[dtype].is_signed;
}

/* The dtype holds every integer from 0 to this one. */
static int64_t counts_up_to(c10l_dtype dtype) {
    return (int64_t)((UINT64_C(1) << digits_of(dtype)) - (c10i_kind_of(dtype) != C10I_KIND_FLOAT));
}

/* The low bits of an integer that a floating-point dtype has no room for. */
static int64_t lost_bits(int64_t value, c10l_dtype dtype) {
    const uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    return (int64_t)(UINT64_MAX >> __builtin_clzll(magnitude | 1) >> digits_of(dtype));
}

/* Checks the integers from `*low` to `last`. The bounds move inwards to ones that the dtype holds,
 * so that no value is rounded past them. `*high` gets the end, which may wrap around. */
static c10l_status fit_range(int64_t *low, int64_t last, int64_t *high, c10l_dtype dtype) {
    int64_t first = *low;
    const int64_t asked_last = last;
    bool fits = first <= last;
    if (c10i_kind_of(dtype) == C10I_KIND_FLOAT) {
        C10I_TRY(c10i_check_fits(C10L_INT(first), dtype));
        C10I_TRY(c10i_check_fits(C10L_INT(last), dtype));
        last &= ~lost_bits(last, dtype);
        fits = first <= last;
        first += -first & lost_bits(first, dtype);
    } else {
        const int64_t largest = counts_up_to(dtype);
        fits &= last <= largest && first >= (c10i_dtypes[dtype].is_signed ? -largest - 1 : 0);
    }
    if (!fits)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "the integers from %" PRId64 " to %" PRId64 " are out of bounds for %s",
                         *low, asked_last, c10l_dtype_name(dtype));
    *low = first;
    *high = last + 1;
    return C10L_OK;
}

static c10l_status fit_bounds(int64_t *low, int64_t *high, c10l_dtype dtype) {
    if (*low >= *high)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "the lower bound must be less than the upper, but they are %" PRId64
                         " and %" PRId64,
                         *low, *high);
    return fit_range(low, *high - 1, high, dtype);
}

c10l_status c10i_randint_shape(c10i_planner *planner, c10l_randint_args *args) {
    C10I_TRY(choose_dtype(planner, args->dtype, C10L_INT64, DISCRETE));
    C10I_TRY(fit_bounds(&args->low, &args->high, planner->plan.dtype));
    return c10i_declare_output(planner, args->size.items, args->size.count, planner->plan.dtype);
}

/* Kernels always get the value of `to`. If that equals `from_`, the range is all of int64. */
c10l_status c10i_random_shape(c10i_planner *planner, c10l_random_args *args) {
    const c10l_dtype dtype = args->self->dtype;
    C10I_TRY(c10i_require_dtype(dtype, DISCRETE));
    C10I_TRY(args->to.present
                 ? fit_bounds(&args->from_, &args->to.value, dtype)
                 : fit_range(&args->from_, counts_up_to(dtype), &args->to.value, dtype));
    return c10i_declare_overwrite(planner, NULL, 0);
}

c10l_status c10i_randperm_shape(c10i_planner *planner, c10l_randperm_args *args) {
    C10I_TRY(choose_dtype(planner, args->dtype, C10L_INT64, C10I_NUMBERS));
    const c10l_dtype dtype = planner->plan.dtype;
    if (args->n > 0 && args->n - 1 > counts_up_to(dtype))
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "n is %" PRId64 ", but %s holds every integer only up to %" PRId64,
                         args->n, c10l_dtype_name(dtype), counts_up_to(dtype));
    return c10i_declare_output(planner, &args->n, 1, dtype);
}

/* As a step of a factory, an op that fills its tensor is seen by no mode and counts as no write. */
static c10l_tensor *filled_by(int op, void *args, c10l_tensor *fresh) {
    return fresh ? c10i_keep_if_ok(fresh, c10i_call_backend(&c10i_ops[op], args)) : NULL;
}

c10l_tensor *c10i_rand_like_composite(c10l_rand_like_args *args) {
    c10l_tensor *fresh = c10l_empty_like_with(args->self, args->dtype, args->device);
    return filled_by(C10I_OP_uniform_, &(c10l_uniform_args){fresh, 0, 1, args->generator}, fresh);
}

c10l_tensor *c10i_randn_like_composite(c10l_randn_like_args *args) {
    c10l_tensor *fresh = c10l_empty_like_with(args->self, args->dtype, args->device);
    return filled_by(C10I_OP_normal_, &(c10l_normal_args){fresh, 0, 1, args->generator}, fresh);
}

c10l_tensor *c10i_randint_like_composite(c10l_randint_like_args *args) {
    c10l_tensor *fresh = c10l_empty_like_with(args->self, args->dtype, args->device);
    c10l_random_args fill = {fresh, args->low, {true, args->high}, args->generator};
    return filled_by(C10I_OP_random_, &fill, fresh);
}

c10l_status c10i_bernoulli_shape(c10i_planner *planner, c10l_bernoulli_args *args) {
    C10I_TRY(c10i_require_dtype(args->self->dtype, C10I_FLOATS));
    return declare_for_each(planner, &args->self, 1, args->self->dtype, C10I_REALS);
}

c10l_status c10i_bernoulli_p_shape(c10i_planner *planner, c10l_bernoulli_p_args *args) {
    C10I_TRY(c10i_check_probability("p", args->p));
    return declare_for_each(planner, &args->self, 1, args->self->dtype, C10I_REALS);
}

c10l_status c10i_bernoulli_each_shape(c10i_planner *planner, c10l_bernoulli_each_args *args) {
    c10l_tensor *const inputs[] = {args->self, args->p};
    C10I_TRY(c10i_require_dtype(args->p->dtype, C10I_FLOATS));
    if (!c10i_expands_to(args->p, args->self->sizes, args->self->ndim))
        return c10l_fail(C10L_ERROR_RUNTIME, "p of shape %s cannot be expanded to %s",
                         c10i_format_shape(args->p).chars, c10i_format_shape(args->self).chars);
    return declare_for_each(planner, inputs, 2, args->self->dtype, C10I_REALS);
}

c10l_status c10i_multinomial_shape(c10i_planner *planner, c10l_multinomial_args *args) {
    const c10l_tensor *self = args->self;
    if (self->ndim < 1 || self->ndim > 2 || c10i_kind_of(self->dtype) != C10I_KIND_FLOAT)
        return c10l_fail(
            C10L_ERROR_RUNTIME,
            "the weights must be a floating-point vector or matrix, but are %s of shape %s",
            c10l_dtype_name(self->dtype), c10i_format_shape(self).chars);
    const int64_t categories = self->sizes[self->ndim - 1];
    if (categories < 1 || categories > MOST_CATEGORIES)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "there must be from 1 to 2^24 categories, but there are %" PRId64,
                         categories);
    if (args->num_samples < 1)
        return c10l_fail(C10L_ERROR_RUNTIME, "num_samples must be positive, but is %" PRId64,
                         args->num_samples);
    if (!args->replacement && args->num_samples > categories)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "cannot take %" PRId64 " of %" PRId64 " categories without replacement",
                         args->num_samples, categories);
    int64_t sizes[2] = {self->sizes[0]};
    sizes[self->ndim - 1] = args->num_samples;
    planner->plan.dtype = self->dtype;
    return c10i_declare_uncast_output(planner, sizes, self->ndim, C10L_INT64);
}
