/* Clipping gradients. It is made of public ops, and so works on every device. */
#include "base/memory.h"
#include "device/registry.h"
#include "ops/core/widening.h"
#include "tensor/reassign.h"

#include <c10lite/autograd.h>
#include <c10lite/clip.h>
#include <c10lite/grad_mode.h>
#include <c10lite/guard.h>
#include <c10lite/ops.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* The array is owned. Its tensors are deferred to the caller's scope. */
typedef struct tensor_array {
    c10l_tensor **items;
    int64_t count;
} tensor_array;

static void free_array(tensor_array *array) {
    free((void *)array->items);
}

#define TENSOR_ARRAY(name) tensor_array name __attribute__((cleanup(free_array))) = {0}

/* Checks a caller's list, and makes room for a tensor for each of its items. */
static c10l_status reserve_for(tensor_array *array, c10l_tensor *const *tensors, int64_t count) {
    if (count < 0 || count > INT32_MAX)
        return c10l_fail(C10L_ERROR_VALUE, "the list has %" PRId64 " items", count);
    for (int64_t i = 0; i < count; i++) {
        if (!tensors || !c10i_is_object(tensors[i]))
            return c10l_fail(C10L_ERROR_VALUE, "item %" PRId64 " of the list is NULL or C10L_NONE",
                             i);
    }
    array->items = (c10l_tensor **)c10i_calloc((size_t)count + 1, sizeof(c10l_tensor *));
    return c10i_status_of((void *)array->items);
}

static c10l_status find_gradients(tensor_array *grads, c10l_tensor *const *parameters,
                                  int64_t count) {
    C10I_TRY(reserve_for(grads, parameters, count));
    for (int64_t i = 0; i < count; i++) {
        c10l_tensor *grad = c10l_grad(parameters[i]);
        if (grad == C10L_NONE)
            continue;
        C10I_TRY(c10i_status_of(c10l_defer(grad)));
        grads->items[grads->count++] = grad;
    }
    return C10L_OK;
}

static c10l_status check_limit(double limit) {
    if (limit >= 0)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_VALUE, "the limit must be 0 or more, but is %g", limit);
}

static bool has_values(const c10l_tensor *tensor) {
    return c10i_device_type(c10l_tensor_device(tensor)) != C10L_DEVICE_TYPE_META;
}

static c10l_tensor *norm_of(c10l_tensor *tensor, double order, c10l_device device) {
    C10L_SCOPED(c10l_scope_begin());
    if (tensor && c10l_dtype_is_complex(c10l_tensor_dtype(tensor))) {
        const c10l_dtype wide = c10l_promote_types(c10l_tensor_dtype(tensor), C10L_COMPLEX64);
        tensor = c10l_defer(c10l_abs(c10l_defer(c10l_to(tensor, wide))));
    }
    if (!tensor)
        return NULL;
    const c10l_dtype dtype = c10i_widened_dtype(c10l_tensor_dtype(tensor));
    c10l_tensor *norm = c10l_norm_dims(tensor, C10L_FLOAT(order), NULL, 0, false, dtype);
    return c10l_to_device(c10l_defer(norm), dtype, device, false);
}

static c10l_status check_finite(const c10l_tensor *norm, double order) {
    double value = 0;
    C10I_TRY(c10l_item_double(norm, &value));
    if (isfinite(value))
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "the total norm of order %g is non-finite (%g)", order,
                     value);
}

static c10l_tensor *total_norm_of(c10l_tensor *const *tensors, int64_t count, double order,
                                  bool must_be_finite) {
    TENSOR_ARRAY(norms);
    if (reserve_for(&norms, tensors, count) != C10L_OK)
        return NULL;
    if (count == 0)
        return c10l_zeros_with(&count, 0, C10L_DTYPE_AUTO, C10L_CPU);
    const c10l_device device = c10l_tensor_device(tensors[0]);
    for (int64_t i = 0; i < count; i++) {
        norms.items[i] = c10l_defer(norm_of(tensors[i], order, device));
        if (!norms.items[i])
            return NULL;
    }
    c10l_tensor *total =
        c10l_defer(norm_of(c10l_defer(c10l_stack(norms.items, count, 0)), order, device));
    if (total && must_be_finite && check_finite(total, order) != C10L_OK)
        return NULL;
    return c10l_retain(total);
}

/* The factor stays a double, since a half type would keep few bits of a small one. */
static c10l_status scale_down(const tensor_array *grads, double max_norm, const c10l_tensor *norm) {
    if (!has_values(norm))
        return C10L_OK;
    double total = 0;
    C10I_TRY(c10l_item_double(norm, &total));
    const double factor = max_norm / (total + 1e-6);
    if (factor >= 1) /* a NaN spreads, as in PyTorch */
        return C10L_OK;
    for (int64_t i = 0; i < grads->count; i++)
        C10I_TRY(c10l_mul_scalar_(grads->items[i], C10L_FLOAT(factor)));
    return C10L_OK;
}

static c10l_status clip_with_norm(c10l_tensor *const *parameters, int64_t count, double max_norm,
                                  const c10l_tensor *norm) {
    TENSOR_ARRAY(grads);
    C10I_TRY(check_limit(max_norm));
    C10I_TRY(find_gradients(&grads, parameters, count));
    return scale_down(&grads, max_norm, norm);
}

static c10l_tensor *clip_by_norm(c10l_tensor *const *parameters, int64_t count, double max_norm,
                                 double order, bool must_be_finite) {
    TENSOR_ARRAY(grads);
    if (check_limit(max_norm) != C10L_OK || find_gradients(&grads, parameters, count) != C10L_OK)
        return NULL;
    c10l_tensor *norm = c10l_defer(total_norm_of(grads.items, grads.count, order, must_be_finite));
    return norm && scale_down(&grads, max_norm, norm) == C10L_OK ? c10l_retain(norm) : NULL;
}

static c10l_status clip_by_value(c10l_tensor *const *parameters, int64_t count, double limit) {
    TENSOR_ARRAY(grads);
    C10I_TRY(check_limit(limit));
    C10I_TRY(find_gradients(&grads, parameters, count));
    for (int64_t i = 0; i < grads.count; i++)
        C10I_TRY(c10l_clamp_(grads.items[i], C10L_FLOAT(-limit), C10L_FLOAT(limit)));
    return C10L_OK;
}

c10l_tensor *c10l_total_norm(c10l_tensor *const *tensors, int64_t count, double norm_type,
                             bool error_if_nonfinite) {
    C10L_SCOPED(c10l_scope_begin());
    C10L_SCOPED(c10l_no_grad_begin());
    c10l_tensor *norm = total_norm_of(tensors, count, norm_type, error_if_nonfinite);
    if (!norm)
        c10i_error_add_context("total_norm");
    return norm;
}

c10l_status c10l_clip_grads_with_norm_(c10l_tensor *const *parameters, int64_t count,
                                       double max_norm, c10l_tensor *total_norm) {
    if (!c10i_is_object(total_norm))
        return c10i_null_argument("clip_grads_with_norm_", "total_norm");
    C10L_SCOPED(c10l_scope_begin());
    C10L_SCOPED(c10l_no_grad_begin());
    const c10l_status status = clip_with_norm(parameters, count, max_norm, total_norm);
    if (status != C10L_OK)
        c10i_error_add_context("clip_grads_with_norm_");
    return status;
}

c10l_tensor *c10l_clip_grad_norm_(c10l_tensor *const *parameters, int64_t count, double max_norm,
                                  double norm_type, bool error_if_nonfinite) {
    C10L_SCOPED(c10l_scope_begin());
    C10L_SCOPED(c10l_no_grad_begin());
    c10l_tensor *norm = clip_by_norm(parameters, count, max_norm, norm_type, error_if_nonfinite);
    if (!norm)
        c10i_error_add_context("clip_grad_norm_");
    return norm;
}

c10l_status c10l_clip_grad_value_(c10l_tensor *const *parameters, int64_t count,
                                  double clip_value) {
    C10L_SCOPED(c10l_scope_begin());
    C10L_SCOPED(c10l_no_grad_begin());
    const c10l_status status = clip_by_value(parameters, count, clip_value);
    if (status != C10L_OK)
        c10i_error_add_context("clip_grad_value_");
    return status;
}
