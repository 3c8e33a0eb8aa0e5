/* Each shape function leaves the plan's `reduced_dims`, and in `dtype` what the elements are
 * converted to before they are reduced. */
#include "ops/reduce/reduce.h"

#include "base/error.h"
#include "ops/pointwise/elementwise.h"
#include "tensor/scalar.h"

#include <math.h>

enum { WIDE_UNSIGNED = 1 << C10L_UINT16 | 1 << C10L_UINT32 | 1 << C10L_UINT64 };

c10l_status c10i_choose_reduced_dims(c10i_planner *planner, const c10l_tensor *self,
                                     c10l_ints dims) {
    if (dims.count > 0)
        return c10i_dim_set(dims.items, dims.count, self->ndim, &planner->plan.reduced_dims);
    planner->plan.reduced_dims = self->ndim == 0 ? 0 : UINT64_MAX >> (64 - self->ndim);
    return C10L_OK;
}

c10l_status c10i_declare_reduced(c10i_planner *planner, const c10l_tensor *self, bool keepdim,
                                 c10l_dtype dtype) {
    int64_t sizes[C10L_MAX_DIMS];
    int32_t ndim = 0;
    for (int32_t d = 0; d < self->ndim; d++) {
        if (!(planner->plan.reduced_dims >> d & 1))
            sizes[ndim++] = self->sizes[d];
        else if (keepdim)
            sizes[ndim++] = 1;
    }
    return c10i_declare_uncast_output(planner, sizes, ndim, dtype);
}

/* For a reduction that has no value for no elements. */
static c10l_status require_elements(const c10i_planner *planner, const c10l_tensor *self,
                                    c10l_status kind) {
    for (int32_t d = 0; d < self->ndim; d++) {
        if (planner->plan.reduced_dims >> d & 1 && self->sizes[d] == 0)
            return c10l_fail(kind, "cannot reduce dimension %d of shape %s, which has no elements",
                             d, c10i_format_shape(self).chars);
    }
    return C10L_OK;
}

static c10l_status require_floating(const char *what, c10l_dtype dtype) {
    if (c10i_kind_of(dtype) < C10I_KIND_FLOAT)
        return c10l_fail(C10L_ERROR_RUNTIME, "%s must be floating point, but got %s", what,
                         c10l_dtype_name(dtype));
    return c10i_require_dtype(dtype, C10I_FLOATS);
}

/* With no `dtype`, that of `out` takes its place. */
static c10l_dtype dtype_of_total(const c10i_planner *planner, const c10l_tensor *self,
                                 c10l_dtype dtype) {
    if (dtype != C10L_DTYPE_AUTO)
        return dtype;
    if (planner->targets[0])
        return planner->targets[0]->dtype;
    return c10i_kind_of(self->dtype) < C10I_KIND_FLOAT ? C10L_INT64 : self->dtype;
}

static c10l_status declare_any_total(c10i_planner *planner, const c10l_tensor *self, c10l_ints dims,
                                     bool keepdim, c10l_dtype dtype) {
    C10I_TRY(c10i_choose_reduced_dims(planner, self, dims));
    planner->plan.dtype = dtype;
    return c10i_declare_reduced(planner, self, keepdim, dtype);
}

static c10l_status declare_total(c10i_planner *planner, const c10l_tensor *self, c10l_ints dims,
                                 bool keepdim, c10l_dtype dtype) {
    C10I_TRY(c10i_require_dtype(self->dtype, C10I_REALS | WIDE_UNSIGNED));
    C10I_TRY(c10i_require_dtype(dtype, C10I_REALS));
    return declare_any_total(planner, self, dims, keepdim, dtype);
}

c10l_status c10i_sum_shape(c10i_planner *planner, c10l_sum_args *args) {
    const c10l_dtype dtype = dtype_of_total(planner, args->self, args->dtype);
    C10I_TRY(c10i_require_dtype(dtype, C10I_REALS | C10I_COMPLEXES));
    return declare_any_total(planner, args->self, args->dim, args->keepdim, dtype);
}

c10l_status c10i_mean_shape(c10i_planner *planner, c10l_mean_args *args) {
    if (args->dtype == C10L_DTYPE_AUTO && !c10l_dtype_is_complex(args->self->dtype))
        C10I_TRY(require_floating("with no dtype, the input", args->self->dtype));
    const c10l_dtype dtype = dtype_of_total(planner, args->self, args->dtype);
    if (!c10l_dtype_is_complex(dtype))
        C10I_TRY(require_floating("the result", dtype));
    return declare_any_total(planner, args->self, args->dim, args->keepdim, dtype);
}

/* Leaves `p` as a float. */
static c10l_status check_order(c10l_scalar *p) {
    if (p->kind == C10L_SCALAR_COMPLEX)
        return c10l_fail(C10L_ERROR_RUNTIME, "p cannot be the complex number %s",
                         c10i_format_scalar(p).chars);
    const double order = p->kind == C10L_SCALAR_NONE ? 2 : c10i_scalar_to_double(p);
    *p = *C10L_FLOAT(order);
    return C10L_OK;
}

c10l_status c10i_norm_shape(c10i_planner *planner, c10l_norm_args *args) {
    const c10l_tensor *self = args->self;
    const c10l_dtype dtype = args->dtype == C10L_DTYPE_AUTO ? self->dtype : args->dtype;
    C10I_TRY(require_floating("the input", self->dtype));
    C10I_TRY(require_floating("dtype", dtype));
    if (c10l_promote_types(self->dtype, dtype) != dtype)
        return c10l_fail(C10L_ERROR_RUNTIME, "dtype %s cannot hold every value of the input's %s",
                         c10l_dtype_name(dtype), c10l_dtype_name(self->dtype));
    C10I_TRY(check_order(&args->p));
    C10I_TRY(c10i_choose_reduced_dims(planner, self, args->dim));
    if (isinf(args->p.real) || args->p.real < 0)
        C10I_TRY(require_elements(planner, self, C10L_ERROR_RUNTIME));
    planner->plan.dtype = dtype;
    return c10i_declare_reduced(planner, self, args->keepdim, dtype);
}

static c10l_status declare_extreme(c10i_planner *planner, const c10l_tensor *self, c10l_ints dims,
                                   bool keepdim) {
    C10I_TRY(c10i_require_dtype(self->dtype, C10I_REALS));
    C10I_TRY(c10i_choose_reduced_dims(planner, self, dims));
    C10I_TRY(require_elements(planner, self, dims.count ? C10L_ERROR_INDEX : C10L_ERROR_RUNTIME));
    planner->plan.dtype = self->dtype;
    return c10i_declare_reduced(planner, self, keepdim, self->dtype);
}

c10l_status c10i_amax_shape(c10i_planner *planner, c10l_amax_args *args) {
    return declare_extreme(planner, args->self, args->dim, args->keepdim);
}

c10l_status c10i_amin_shape(c10i_planner *planner, c10l_amin_args *args) {
    return declare_extreme(planner, args->self, args->dim, args->keepdim);
}

static c10l_status declare_index(c10i_planner *planner, const c10l_tensor *self,
                                 c10l_optional_int dim, bool keepdim) {
    if (self->dtype == C10L_BOOL)
        return c10l_fail(C10L_ERROR_RUNTIME, "the input cannot be bool");
    C10I_TRY(c10i_require_dtype(self->dtype, C10I_NUMBERS));
    C10I_TRY(c10i_choose_reduced_dims(planner, self, (c10l_ints){&dim.value, dim.present}));
    C10I_TRY(require_elements(planner, self, C10L_ERROR_INDEX));
    planner->plan.dtype = self->dtype;
    return c10i_declare_reduced(planner, self, keepdim, C10L_INT64);
}

c10l_status c10i_argmax_shape(c10i_planner *planner, c10l_argmax_args *args) {
    return declare_index(planner, args->self, args->dim, args->keepdim);
}

c10l_status c10i_argmin_shape(c10i_planner *planner, c10l_argmin_args *args) {
    return declare_index(planner, args->self, args->dim, args->keepdim);
}

static c10l_status declare_extreme_and_index(c10i_planner *planner, const c10l_tensor *self,
                                             int64_t *dim, bool keepdim) {
    C10I_TRY(c10i_wrap_dim(dim, self->ndim));
    C10I_TRY(declare_extreme(planner, self, (c10l_ints){dim, 1}, keepdim));
    if (planner->targets[0] && planner->targets[0] == planner->targets[1])
        return c10l_fail(C10L_ERROR_RUNTIME, "values and indices cannot be the same tensor");
    return c10i_declare_reduced(planner, self, keepdim, C10L_INT64);
}

c10l_status c10i_max_dim_shape(c10i_planner *planner, c10l_max_dim_args *args) {
    return declare_extreme_and_index(planner, args->self, &args->dim, args->keepdim);
}

c10l_status c10i_min_dim_shape(c10i_planner *planner, c10l_min_dim_args *args) {
    return declare_extreme_and_index(planner, args->self, &args->dim, args->keepdim);
}

c10l_status c10i_prod_shape(c10i_planner *planner, c10l_prod_args *args) {
    const c10l_dtype dtype = dtype_of_total(planner, args->self, args->dtype);
    const c10l_ints dims = {&args->dim.value, args->dim.present};
    return declare_total(planner, args->self, dims, args->keepdim, dtype);
}

c10l_status c10i_count_nonzero_shape(c10i_planner *planner, c10l_count_nonzero_args *args) {
    return declare_total(planner, args->self, args->dim, false, C10L_INT64);
}

/* As in PyTorch, an empty list means no dimension here, though it means all of them to a sum. */
static c10l_status declare_truth(c10i_planner *planner, const c10l_tensor *self, c10l_ints dims,
                                 bool keepdim) {
    C10I_TRY(c10i_require_dtype(self->dtype, C10I_REALS));
    C10I_TRY(c10i_choose_reduced_dims(planner, self, dims));
    if (dims.items && dims.count == 0)
        planner->plan.reduced_dims = 0;
    const c10l_tensor *model = planner->targets[0] ? planner->targets[0] : self;
    planner->plan.dtype = C10L_BOOL;
    return c10i_declare_reduced(planner, self, keepdim,
                                model->dtype == C10L_UINT8 ? C10L_UINT8 : C10L_BOOL);
}

c10l_status c10i_any_shape(c10i_planner *planner, c10l_any_args *args) {
    return declare_truth(planner, args->self, args->dim, args->keepdim);
}

c10l_status c10i_all_shape(c10i_planner *planner, c10l_all_args *args) {
    return declare_truth(planner, args->self, args->dim, args->keepdim);
}

/* Leaves the whole choice in `correction`, as a float. */
static c10l_status settle_correction(c10l_scalar *correction, bool *unbiased) {
    const bool is_given = correction->kind != C10L_SCALAR_NONE;
    if (is_given && !*unbiased)
        return c10l_fail(C10L_ERROR_TYPE, "give either unbiased or correction, not both");
    if (is_given)
        C10I_TRY(c10i_check_fits(correction, C10L_FLOAT64));
    *correction = *C10L_FLOAT(is_given ? c10i_scalar_to_double(correction) : *unbiased);
    *unbiased = true;
    return C10L_OK;
}

static c10l_status declare_spread(c10i_planner *planner, const c10l_tensor *self, c10l_ints dims,
                                  bool keepdim, double correction) {
    const c10l_dtype dtype = dtype_of_total(planner, self, C10L_DTYPE_AUTO);
    C10I_TRY(require_floating("the input", self->dtype));
    C10I_TRY(require_floating("the result", dtype));
    C10I_TRY(declare_total(planner, self, dims, keepdim, dtype));
    const int64_t results = planner->plan.outputs[0]->numel;
    const int64_t count = self->numel / c10i_max(results, 1);
    if (results > 0 && (double)count <= correction)
        c10i_warn("a variance of %lld elements with a correction of %g has no degrees of freedom",
                  (long long)count, correction);
    return C10L_OK;
}

c10l_status c10i_var_shape(c10i_planner *planner, c10l_var_args *args) {
    C10I_TRY(settle_correction(&args->correction, &args->unbiased));
    return declare_spread(planner, args->self, args->dim, args->keepdim, args->correction.real);
}

c10l_status c10i_std_shape(c10i_planner *planner, c10l_std_args *args) {
    C10I_TRY(settle_correction(&args->correction, &args->unbiased));
    return declare_spread(planner, args->self, args->dim, args->keepdim, args->correction.real);
}
