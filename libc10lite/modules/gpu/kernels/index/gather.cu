/* Reading or writing what one index tensor picks. A bad index reads zeros, and writes nothing. */
#include "device/moves.cuh"

using namespace moves;

namespace {

struct Picks {
    char *to;
    const char *from;
    const char *indices; /* the walk's guide */
    Axis axis;
    int unit;
    bool is_int64;
    bool wraps_negative;
    bool picks_target;
};

__global__ void copy_picks(const Picks picks, const Walk walk, const IndexCheck check) {
    const Axis axis = picks.axis;
    for (int64_t i = first_task(); i < walk.count; i += task_stride()) {
        const Offsets at = walk.at(i);
        const void *given = picks.indices + at.guide;
        int64_t index = picks.is_int64 ? *static_cast<const int64_t *>(given)
                                       : *static_cast<const int32_t *>(given);
        if (picks.wraps_negative && index < 0 && index >= -axis.size)
            index += axis.size;
        const bool is_good = check.accepts(index, axis.size);
        char *to = picks.to + at.to;
        const char *from = picks.from + at.from;
        if (!picks.picks_target)
            move_unit(to, is_good ? from + index * axis.stride : nullptr, picks.unit);
        else if (is_good)
            move_unit(to + index * axis.stride, from, picks.unit);
    }
}

struct Request {
    const char *op;
    const c10l_tensor *source;
    int64_t dim;
    const c10l_tensor *index;
    bool wraps_negative;
    bool picks_target = false;
};

c10l_status pick_along(const c10l_plan *plan, const Request &request, Walk walk) {
    if (walk.is_too_deep)
        return C10L_DECLINED;
    IndexCheck check;
    CUDA_TRY(make_index_check(plan, request.op, &check));
    char *to = data_of<char>(plan->outputs[0]);
    const char *from = data_of<char>(request.source);
    const Axis axis =
        axis_of(request.picks_target ? plan->outputs[0] : request.source, request.dim);
    const Picks picks = {to,
                         from,
                         data_of<char>(request.index),
                         axis,
                         walk.widen(to, from, axis.stride),
                         c10l_tensor_dtype(request.index) == C10L_INT64,
                         request.wraps_negative,
                         request.picks_target};
    return launch(plan, copy_picks, blocks_for(plan, walk.count, THREADS), THREADS, picks, walk,
                  check);
}

/* The result has the index's dimensions in place of the one that it picks from. */
c10l_status pick_slices(const c10l_plan *plan, const Request &request) {
    const c10l_tensor *result = plan->outputs[0];
    const int64_t dim = request.dim;
    const int64_t added = c10l_dim(result) - c10l_dim(request.source);
    Walk walk = Walk::over_bytes(result);
    for (int64_t d = c10l_dim(result) - 1; d >= 0; d--) {
        Offsets strides = {byte_stride(result, d), 0, 0};
        if (d < dim || d > dim + added)
            strides.from = byte_stride(request.source, d < dim ? d : d - added);
        else
            strides.guide = axis_of(request.index, d - dim).stride;
        walk.add(c10l_size(result, d), strides);
    }
    return pick_along(plan, request, walk);
}

c10l_status index_select(const c10l_plan *plan, const c10l_index_select_args *args) {
    const int64_t dim = wrapped(args->dim, args->self);
    return pick_slices(plan, {"index_select", args->self, dim, args->index, false});
}

c10l_status embedding_lookup(const c10l_plan *plan, const c10l_embedding_lookup_args *args) {
    return pick_slices(plan, {"embedding", args->weight, 0, args->input, false});
}

c10l_status index_by_one(const c10l_plan *plan, const c10l_index_args *args) {
    Request request = {"index", args->self, 0, nullptr, true};
    for (int64_t d = 0; d < args->indices.count; d++) {
        if (args->indices.items[d] == C10L_NONE)
            continue;
        if (request.index)
            return C10L_DECLINED;
        request.dim = d;
        request.index = args->indices.items[d];
    }
    return request.index ? pick_slices(plan, request)
                         : c10l_plan_copy(plan->outputs[0], args->self);
}

c10l_status gather(const c10l_plan *plan, const c10l_gather_args *args) {
    const c10l_tensor *result = plan->outputs[0];
    const int64_t dim = wrapped(args->dim, args->self);
    Walk walk = Walk::over_bytes(result);
    for (int64_t d = c10l_dim(result) - 1; d >= 0; d--) {
        const int64_t from = d == dim ? 0 : byte_stride(args->self, d);
        walk.add(c10l_size(result, d), {byte_stride(result, d), from, byte_stride(args->index, d)});
    }
    return pick_along(plan, {"gather", args->self, dim, args->index, false}, walk);
}

/* Only with one index for each line, as in the gradient of an extreme, so that no two threads write
 * one place; and only into a new tensor, which overlaps nothing. */
c10l_status scatter(const c10l_plan *plan, const c10l_scatter_args *args) {
    c10l_tensor *result = plan->outputs[0];
    const c10l_tensor *index = args->index;
    const int64_t dim = wrapped(args->dim, result);
    if (args->reduce || args->out || result == args->self || c10l_numel(index) == 0 ||
        axis_of(index, dim).size != 1)
        return C10L_DECLINED;
    Walk walk = Walk::over_bytes(result);
    for (int64_t d = c10l_dim(index) - 1; d >= 0; d--) {
        if (d != dim)
            walk.add(c10l_size(index, d),
                     {byte_stride(result, d), byte_stride(args->src, d), byte_stride(index, d)});
    }
    CUDA_TRY(c10l_plan_copy(result, args->self));
    return pick_along(plan, {"scatter", args->src, dim, index, false, true}, walk);
}

} // namespace

c10l_status cuda_register_index(void) {
    return register_kernels({{"index", untyped<index_by_one>},
                             {"index_select", untyped<index_select>},
                             {"gather", untyped<gather>},
                             {"scatter", untyped<scatter>},
                             {"embedding_lookup", untyped<embedding_lookup>}});
}
