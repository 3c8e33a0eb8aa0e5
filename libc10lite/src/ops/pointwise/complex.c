/* Between complex numbers and their parts. */
#include "ops/pointwise/elementwise.h"

#include <inttypes.h>

static bool is_complex(const c10l_tensor *tensor) {
    return c10i_kind_of(tensor->dtype) == C10I_KIND_COMPLEX;
}

static c10l_status require_complex(const c10l_tensor *tensor) {
    if (is_complex(tensor))
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "expected a complex tensor, but got %s",
                     c10l_dtype_name(tensor->dtype));
}

static c10l_status require_parts(const c10l_tensor *tensor) {
    if (c10i_real_dtype(c10i_complex_dtype(tensor->dtype)) == tensor->dtype)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME,
                     "the parts of a complex number are float16, float32 or float64, not %s",
                     c10l_dtype_name(tensor->dtype));
}

c10l_status c10i_complex_shape(c10i_planner *planner, c10l_complex_args *args) {
    C10I_TRY(require_parts(args->real));
    const c10l_dtype part = args->real->dtype;
    const c10l_dtype whole = c10i_complex_dtype(part);
    if (args->imag->dtype != part)
        return c10l_fail(C10L_ERROR_RUNTIME, "real is %s, but imag is %s", c10l_dtype_name(part),
                         c10l_dtype_name(args->imag->dtype));
    const c10l_tensor *out = planner->targets[0];
    if (out && out->dtype != whole)
        return c10l_fail(C10L_ERROR_RUNTIME, "expected `out` to have dtype %s, but it has %s",
                         c10l_dtype_name(whole), c10l_dtype_name(out->dtype));
    return c10i_declare_elementwise(planner, (c10l_tensor *[]){args->real, args->imag}, 2, part,
                                    whole);
}

c10l_status c10i_conj_physical_shape(c10i_planner *planner, c10l_conj_physical_args *args) {
    return c10i_declare_promoted(planner, &args->self, 1, C10I_ALL_DTYPES);
}

/* A stride or offset that leads to no element may be of any size, and then stays as it is. */
static int64_t in_parts(int64_t elements) {
    return elements > INT64_MAX / 2 ? elements : 2 * elements;
}

c10l_tensor *c10i_view_as_real_composite(c10l_view_as_real_args *args) {
    const c10l_tensor *self = args->self;
    if (require_complex(self) || c10i_check_ndim(self->ndim + 1))
        return NULL;
    c10i_layout layout;
    c10i_layout_of(self, &layout);
    layout.offset = in_parts(layout.offset);
    for (int32_t d = 0; d < layout.ndim; d++)
        layout.strides[d] = in_parts(layout.strides[d]);
    layout.sizes[layout.ndim] = 2;
    layout.strides[layout.ndim++] = 1;
    return c10i_tensor_view_as(self, &layout, c10i_real_dtype(self->dtype));
}

static c10l_status require_pairs(const c10l_tensor *self) {
    const int32_t last = self->ndim - 1;
    if (last < 0 || self->sizes[last] != 2)
        return c10l_fail(C10L_ERROR_RUNTIME, "the last dimension of shape %s must have size 2",
                         c10i_format_shape(self).chars);
    bool is_paired = self->strides[last] == 1 && self->offset % 2 == 0;
    for (int32_t d = 0; d < last; d++)
        is_paired &= self->strides[d] % 2 == 0 || self->sizes[d] == 1;
    if (is_paired)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME,
                     "the last stride must be 1, and the others and the offset even, but they are "
                     "%s and %" PRId64 "; pass a contiguous copy",
                     c10i_format_ints(self->strides, self->ndim).chars, self->offset);
}

c10l_tensor *c10i_view_as_complex_composite(c10l_view_as_complex_args *args) {
    const c10l_tensor *self = args->self;
    if (require_parts(self) || require_pairs(self))
        return NULL;
    c10i_layout layout;
    c10i_layout_of(self, &layout);
    layout.ndim--;
    layout.offset /= 2;
    for (int32_t d = 0; d < layout.ndim; d++)
        layout.strides[d] /= 2;
    return c10i_tensor_view_as(self, &layout, c10i_complex_dtype(self->dtype));
}
