/* The shape functions of the ops that read through indices. */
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
