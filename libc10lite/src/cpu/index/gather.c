#include "cpu/index/picks.h"
#include "cpu_kernels.h"

#include <c10lite/parallel.h>

static c10l_status read_picks(const c10l_plan *plan, const c10i_gather *gather) {
    const c10l_tensor *result = plan->outputs[0];
    const c10l_tensor *source = gather->source;
    c10i_offsets offsets;
    C10I_TRY(c10i_find_offsets(&offsets, gather, result));

    c10i_transfer transfer;
    transfer.to_scale = 0;
    transfer.from_scale = offsets.scale;
    transfer.last_offset = offsets.last;
    c10l_iter *iter = &transfer.iter;
    c10i_iter_start(iter, result->sizes, result->ndim);
    c10i_iter_add(iter, result);
    c10i_iter_add_strided(iter, source->data, source->dtype, gather->source_strides, result->ndim);
    c10i_iter_add_strided(iter, offsets.data, C10L_INT64, offsets.strides, result->ndim);
    c10i_iter_merge(iter);
    const int64_t grain = iter->strides[0][C10I_OFFSETS] == 0
                              ? C10I_COPY_GRAIN / c10i_item_size(result->dtype)
                              : C10I_PICK_GRAIN;
    const c10l_status status = c10l_parallel_for(0, iter->numel, grain, c10i_copy_picks, &transfer);
    c10i_free_offsets(&offsets);
    return status;
}

c10l_status c10i_cpu_index(const c10l_plan *plan, const c10l_index_args *args) {
    c10i_gather gather;
    C10I_TRY(c10i_describe_index(&gather, args->self, args->indices));
    return read_picks(plan, &gather);
}

c10l_status c10i_cpu_index_select(const c10l_plan *plan, const c10l_index_select_args *args) {
    c10i_gather gather;
    C10I_TRY(c10i_describe_index_select(&gather, args->self, args->dim, args->index));
    return read_picks(plan, &gather);
}

c10l_status c10i_cpu_gather(const c10l_plan *plan, const c10l_gather_args *args) {
    c10i_gather gather;
    C10I_TRY(c10i_describe_gather(&gather, args->self, args->dim, args->index));
    return read_picks(plan, &gather);
}

c10l_status c10i_cpu_embedding_lookup(const c10l_plan *plan,
                                      const c10l_embedding_lookup_args *args) {
    c10i_gather gather;
    C10I_TRY(c10i_describe_embedding(&gather, args->weight, args->input));
    return read_picks(plan, &gather);
}
