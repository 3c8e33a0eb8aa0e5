/* The shape functions of the ops that read through indices. */
#include "bodies.h"
#include "ops/core/planner.h"
#include "ops/index/indexing.h"
#include "tensor/overlap.h"

static c10l_status declare_result(c10i_planner *planner, const c10i_gather *gather) {
    return c10i_declare_uncast_output(planner, gather->shape.sizes, gather->shape.ndim,
                                      gather->source->dtype);
}

c10l_status c10i_index_shape(c10i_planner *planner, c10l_index_args *args) {
    c10i_gather gather;
    C10I_TRY(c10i_describe_index(&gather, args->self, args->indices));
    return declare_result(planner, &gather);
}

c10l_tensor *c10i_index_tensor_composite(c10l_index_tensor_args *args) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *indices[C10L_MAX_DIMS];
    int32_t count = 0;
    for (int64_t i = 0; i < args->indices.count; i++) {
        c10l_tensor *index = args->indices.items[i];
        const bool is_mask = index != C10L_NONE && c10i_is_mask_dtype(index->dtype);
        if (c10i_check_index_count(count + (is_mask ? index->ndim : 1), args->self) ||
            (is_mask && c10i_check_mask_shape(index, args->self, count)))
            return NULL;
        if (!is_mask) {
            indices[count++] = index;
            continue;
        }
        c10l_tensor *coordinates = c10l_defer(c10l_nonzero(index));
        for (int32_t d = 0; d < index->ndim; d++)
            indices[count++] = c10l_defer(c10l_select(coordinates, 1, d));
    }
    return c10l_index(args->self, indices, count);
}

c10l_status c10i_index_select_shape(c10i_planner *planner, c10l_index_select_args *args) {
    c10i_gather gather;
    C10I_TRY(c10i_describe_index_select(&gather, args->self, args->dim, args->index));
    return declare_result(planner, &gather);
}

c10l_status c10i_gather_shape(c10i_planner *planner, c10l_gather_args *args) {
    if (args->sparse_grad)
        return c10l_fail(C10L_ERROR_NOT_IMPLEMENTED, "sparse gradients are not implemented");
    c10i_gather gather;
    C10I_TRY(c10i_describe_gather(&gather, args->self, args->dim, args->index));
    const c10l_tensor *out = planner->targets[0];
    if (out) {
        C10I_TRY(c10i_check_out_is_apart(out, args->index->numel, args->self));
        if (!c10i_same_elements(out, args->index))
            C10I_TRY(c10i_check_out_is_apart(out, args->index->numel, args->index));
    }
    return declare_result(planner, &gather);
}

/* n choose k, for k from 0 to n. */
static c10l_status count_choices(int64_t n, int64_t k, int64_t *count) {
    *count = 1;
    for (int64_t i = 1; i <= c10i_min(k, n - k); i++) {
        if (__builtin_mul_overflow(*count, n - i + 1, count))
            return c10l_fail(C10L_ERROR_RUNTIME, "there are too many combinations");
        *count /= i;
    }
    return C10L_OK;
}

/* Counts up as an odometer does. A position is `gap` or more above the one before it. */
static void list_combinations(const c10l_tensor *table, int64_t size, int64_t gap) {
    const int64_t r = table->sizes[1];
    int64_t *row = (int64_t *)table->data;
    for (int64_t k = 0; k < r; k++)
        row[k] = k * gap;
    for (int64_t i = 1; i < table->sizes[0]; i++) {
        const int64_t *previous = row;
        row += r;
        int64_t moved = r - 1;
        while (previous[moved] == size - 1 - (r - 1 - moved) * gap)
            moved--;
        for (int64_t k = 0; k < r; k++)
            row[k] = k < moved ? previous[k] : previous[moved] + 1 + (k - moved) * gap;
    }
}

c10l_tensor *c10i_combination_positions(c10l_tensor *vector, int64_t r, bool with_replacement) {
    int64_t sizes[] = {0, r};
    if (c10i_check_sizes(sizes, 2, C10L_INT64) ||
        c10i_check_sizes(vector->sizes, 1, C10L_INT64)) /* so that their sum cannot overflow */
        return NULL;
    const int64_t choices = vector->numel + (with_replacement ? r - 1 : 0);
    if (r <= choices && count_choices(choices, r, &sizes[0]) != C10L_OK)
        return NULL;
    if (c10i_device_type(vector->device) == C10L_DEVICE_TYPE_META)
        return c10l_defer(c10i_tensor_new(sizes, 2, C10L_INT64, vector->device));
    c10l_tensor *table = c10l_defer(c10i_tensor_new(sizes, 2, C10L_INT64, C10L_CPU));
    if (table && table->numel > 0)
        list_combinations(table, vector->numel, with_replacement ? 0 : 1);
    return c10l_defer(c10l_to_device(table, C10L_INT64, vector->device, false));
}
