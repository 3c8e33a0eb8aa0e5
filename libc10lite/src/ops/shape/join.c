/* The shape functions of cat and stack. */
#include "ops/core/planner.h"

#include <inttypes.h>
#include <string.h>

static c10l_status declare_joined(c10i_planner *planner, c10l_tensors tensors, const int64_t *sizes,
                                  int64_t ndim) {
    const c10l_dtype dtype = c10l_result_type(tensors.items, tensors.count);
    if (dtype == C10L_DTYPE_INVALID)
        return c10i_pending_failure();
    const c10l_tensor *out = planner->targets[0];
    if (out && !c10l_can_cast(dtype, out->dtype))
        return c10l_fail(C10L_ERROR_TYPE, "inputs of type %s can't be cast to the output type %s",
                         c10l_dtype_name(dtype), c10l_dtype_name(out->dtype));
    return c10i_declare_output(planner, sizes, ndim, dtype);
}

/* PyTorch once had no other empty tensor, so cat lets this one go with any shape. */
static bool is_legacy_empty(const c10l_tensor *tensor) {
    return tensor->ndim == 1 && tensor->numel == 0;
}

static bool matches_but_for(const c10l_tensor *a, const c10l_tensor *b, int64_t dim) {
    bool matches = a->ndim == b->ndim;
    for (int32_t d = 0; matches && d < a->ndim; d++)
        matches = d == dim || a->sizes[d] == b->sizes[d];
    return matches;
}

static c10l_status fail_mismatch(const char *rule, c10l_tensors tensors, int64_t a, int64_t b) {
    return c10l_fail(C10L_ERROR_RUNTIME,
                     "%s, but tensor %" PRId64 " has shape %s and tensor %" PRId64 " has shape %s",
                     rule, a, c10i_format_shape(tensors.items[a]).chars, b,
                     c10i_format_shape(tensors.items[b]).chars);
}

/* Adds up the sizes along `dim`, checking each tensor against the one at `model`. */
static c10l_status joined_size(c10l_tensors tensors, int64_t model, int64_t dim, int64_t *size) {
    *size = 0;
    for (int64_t i = model; i < tensors.count; i++) {
        const c10l_tensor *tensor = tensors.items[i];
        if (is_legacy_empty(tensor))
            continue;
        if (!matches_but_for(tensors.items[model], tensor, dim)) {
            c10i_text rule = {""};
            c10i_text_append(&rule, "sizes must match except in dimension %" PRId64, dim);
            return fail_mismatch(rule.chars, tensors, model, i);
        }
        if (__builtin_add_overflow(*size, tensor->sizes[dim], size))
            return c10l_fail(C10L_ERROR_RUNTIME, "the size of dimension %" PRId64 " overflows",
                             dim);
    }
    return C10L_OK;
}

c10l_status c10i_cat_shape(c10i_planner *planner, c10l_cat_args *args) {
    const c10l_tensors tensors = args->tensors;
    if (tensors.count == 0)
        return c10l_fail(C10L_ERROR_VALUE, "expected a non-empty list of tensors");
    int64_t model = -1;
    for (int64_t i = 0; i < tensors.count; i++) {
        if (tensors.items[i]->ndim == 0)
            return c10l_fail(C10L_ERROR_RUNTIME,
                             "tensor %" PRId64 " has no dimension to be joined along", i);
        if (model < 0 && !is_legacy_empty(tensors.items[i]))
            model = i;
    }
    if (model < 0)
        return declare_joined(planner, tensors, (int64_t[]){0}, 1);

    const c10l_tensor *first = tensors.items[model];
    C10I_TRY(c10i_wrap_dim(&args->dim, first->ndim));
    int64_t sizes[C10L_MAX_DIMS];
    memcpy(sizes, first->sizes, (size_t)first->ndim * sizeof *sizes);
    C10I_TRY(joined_size(tensors, model, args->dim, &sizes[args->dim]));
    return declare_joined(planner, tensors, sizes, first->ndim);
}

c10l_status c10i_stack_shape(c10i_planner *planner, c10l_stack_args *args) {
    const c10l_tensors tensors = args->tensors;
    if (tensors.count == 0)
        return c10l_fail(C10L_ERROR_RUNTIME, "expected a non-empty list of tensors");
    const c10l_tensor *first = tensors.items[0];
    const int64_t ndim = first->ndim + 1;
    C10I_TRY(c10i_check_ndim(ndim));
    C10I_TRY(c10i_wrap_dim(&args->dim, ndim));
    for (int64_t i = 1; i < tensors.count; i++) {
        if (!c10i_same_shape(first, tensors.items[i]))
            return fail_mismatch("all shapes must be equal", tensors, 0, i);
    }
    int64_t sizes[C10L_MAX_DIMS];
    for (int32_t d = 0; d < first->ndim; d++)
        sizes[d + (d >= args->dim)] = first->sizes[d];
    sizes[args->dim] = tensors.count;
    return declare_joined(planner, tensors, sizes, ndim);
}
