/* The writes through indices: index_put, index_add and the scatters. Threads split a dimension that
 * is not indexed, so each element gets its values from one thread, in row-major order, with no
 * atomics. */
#include "cpu/driver/staging.h"
#include "cpu/index/accumulate.h"
#include "cpu/index/nonzero.h"
#include "cpu/index/repeats.h"
#include "cpu_kernels.h"
#include "tensor/overlap.h"
#include "tensor/scalar.h"

#include <c10lite/parallel.h>

typedef struct write_request {
    c10l_tensor *self;
    c10l_tensor *values; /* they broadcast to the indexed shape, or are larger */
    c10i_update update;
    c10l_scalar factor;
} write_request;

/* A plain write only moves bytes. The others need the loops of accumulate.h. */
static c10l_status check_dtype(const c10l_tensor *target, c10i_update update) {
    enum { ORDERED = C10I_CPU_BOOL | C10I_CPU_NUMBERS };
    if (update == C10I_ADD || update == C10I_MULTIPLY)
        return c10i_check_among(target->dtype,
                                ORDERED | 1 << C10L_COMPLEX64 | 1 << C10L_COMPLEX128);
    return c10i_check_among(target->dtype, update == C10I_REPLACE ? C10I_CPU_STORABLE : ORDERED);
}

typedef struct write_job {
    c10i_indexed_move move;
    const write_request *request;
    int32_t split_dim;
    int64_t parts;

    /* If set, the arithmetic is done here, in a wider dtype. It is laid out as the target is. */
    const c10l_tensor *accumulator;
    bool converts_indexed; /* only the indexed places are converted, by the parts that write them */
} write_job;

/* Moves one side from the target to the accumulator, where every distance is longer. */
static void use_accumulator(c10i_indexed_move *move, int side, const write_job *job) {
    c10l_iter *iter = &move->iter;
    const int64_t ratio =
        c10i_item_size(job->accumulator->dtype) / c10i_item_size(iter->dtypes[side]);
    iter->data[side] =
        job->accumulator->data + ratio * (iter->data[side] - job->move.iter.data[C10I_TO]);
    iter->dtypes[side] = job->accumulator->dtype;
    for (int32_t d = 0; d < iter->ndim; d++)
        iter->strides[d][side] *= ratio;
    *(side == C10I_TO ? &move->to_scale : &move->from_scale) *= ratio;
}

static void convert_indexed(const c10i_indexed_move *part, int accumulator_side,
                            const write_job *job) {
    c10i_indexed_move move = *part;
    c10l_iter *iter = &move.iter;
    iter->data[C10I_FROM] = iter->data[C10I_TO];
    iter->dtypes[C10I_FROM] = iter->dtypes[C10I_TO];
    for (int32_t d = 0; d < iter->ndim; d++)
        iter->strides[d][C10I_FROM] = iter->strides[d][C10I_TO];
    move.from_scale = move.to_scale;
    use_accumulator(&move, accumulator_side, job);
    c10i_convert_indexed(&move);
}

static c10l_status write_parts(void *context, int64_t begin, int64_t end) {
    const write_job *job = context;
    c10i_indexed_move part = job->move;
    c10l_iter *iter = &part.iter;
    const int64_t size = iter->sizes[job->split_dim];
    const int64_t first = size * begin / job->parts;
    const int64_t length = size * end / job->parts - first;
    iter->sizes[job->split_dim] = length;
    iter->numel = iter->numel / size * length;
    for (int32_t k = 0; k < iter->operand_count; k++)
        iter->data[k] += first * iter->strides[job->split_dim][k];

    if (job->request->update == C10I_REPLACE)
        return c10i_copy_indexed(&part, 0, iter->numel);
    c10i_indexed_move sums = part;
    if (job->converts_indexed)
        convert_indexed(&part, C10I_TO, job);
    if (job->accumulator)
        use_accumulator(&sums, C10I_TO, job);
    if (c10l_dtype_is_complex(iter->dtypes[C10I_TO]))
        c10i_accumulate_complex(&sums, job->request->update, &job->request->factor);
    else
        c10i_accumulate_indexed(&sums, job->request->update, &job->request->factor);
    if (job->converts_indexed)
        convert_indexed(&part, C10I_FROM, job);
    return C10L_OK;
}

/* Takes the outermost dimension that gives the most parts, each some cache lines wide. */
static void choose_split(write_job *job, const c10l_tensor *target) {
    enum { NARROWEST_PART = 256 /* bytes, so that threads seldom share a cache line */ };
    const c10l_iter *iter = &job->move.iter;
    job->split_dim = 0;
    job->parts = 1;
    if (iter->numel <= C10I_INDEX_GRAIN || c10i_may_overlap_itself(target))
        return;
    const int64_t wanted =
        c10i_min(c10l_get_num_threads(), c10i_ceil_div(iter->numel, C10I_INDEX_GRAIN));
    for (int32_t d = iter->ndim - 1; d >= 0; d--) {
        const int64_t bytes = iter->sizes[d] * iter->strides[d][C10I_TO];
        const int64_t parts = c10i_min(c10i_min(wanted, iter->sizes[d]), bytes / NARROWEST_PART);
        if (parts > job->parts) {
            job->split_dim = d;
            job->parts = parts;
        }
    }
}

static c10l_status copy_self(c10l_tensor *target, c10l_tensor *self) {
    return target == self ? C10L_OK : c10i_copy(target, self);
}

/* Half types are computed in float32, and long sums of those or of float32 in float64. */
static c10l_status choose_accumulator(write_job *job, const c10l_tensor *target,
                                      c10i_staging *staging) {
    job->accumulator = NULL;
    if (job->request->update == C10I_REPLACE || job->move.iter.dtypes[C10I_FROM] != C10L_FLOAT32)
        return C10L_OK;
    bool has_long_sums = false;
    if (job->request->update == C10I_ADD)
        C10I_TRY(c10i_find_long_repeats(&job->move, &has_long_sums));
    const c10l_dtype dtype = has_long_sums ? C10L_FLOAT64 : C10L_FLOAT32;
    if (dtype != target->dtype)
        job->accumulator = c10i_stage_scratch(staging, &(int64_t){c10i_span_of(target)}, 1, dtype);
    return staging->status;
}

static c10l_status run_job(write_job *job, const c10l_tensor *target) {
    const c10l_tensor *wide = job->accumulator;
    const bool converts_all = wide && target->contiguous && target->numel <= job->move.iter.numel;
    job->converts_indexed = wide && !converts_all;
    choose_split(job, target);
    if (converts_all)
        c10i_load_run(wide->data, wide->dtype, target, 0, target->numel);
    C10I_TRY(c10l_parallel_for(0, job->parts, 1, write_parts, job));
    if (converts_all)
        c10i_store_run(target, 0, target->numel, wide->data, wide->dtype);
    return C10L_OK;
}

static c10l_status write_at(c10l_tensor *target, const c10i_gather *gather,
                            const c10i_offsets *offsets, const write_request *request) {
    C10I_STAGING(staging);
    write_job job;
    job.request = request;
    c10l_tensor *values = request->values;
    if (request->update != C10I_REPLACE && c10i_is_half(target->dtype))
        values = c10i_stage_copy(&staging, values, C10L_FLOAT32);
    else if (c10i_may_overlap(values, target))
        values = c10i_stage_copy(&staging, values, values->dtype);
    C10I_TRY(staging.status);

    const int32_t ndim = gather->shape.ndim;
    c10l_iter *iter = &job.move.iter;
    c10i_iter_start(iter, gather->shape.sizes, ndim);
    c10i_iter_add_strided(iter, target->data, target->dtype, gather->source_strides, ndim);
    c10i_iter_add(iter, values);
    c10i_iter_add_strided(iter, offsets->data, C10L_INT64, offsets->strides, ndim);
    c10i_iter_merge(iter);
    job.move.to_scale = offsets->scale;
    job.move.from_scale = 0;
    job.move.last_offset = offsets->last;
    C10I_TRY(choose_accumulator(&job, target, &staging));
    C10I_TRY(copy_self(target, request->self));
    return run_job(&job, target);
}

/* `gather` describes the elements of `target` that are written. */
static c10l_status write_indexed(c10l_tensor *target, const c10i_gather *gather,
                                 const write_request *request) {
    C10I_ASSERT(request->values->dtype == target->dtype);
    if (c10i_product(gather->shape.sizes, gather->shape.ndim) == 0)
        return copy_self(target, request->self);
    c10i_offsets offsets;
    C10I_TRY(c10i_find_offsets(&offsets, gather, target));
    const c10l_status status = write_at(target, gather, &offsets, request);
    c10i_free_offsets(&offsets);
    return status;
}

/* Adds a deferred vector of coordinates for each dimension of the mask. */
static c10l_status append_coordinates(c10l_tensor **indices, int64_t *count, c10l_tensor *mask) {
    const c10l_tensor *all = c10l_defer(c10i_coordinates_of(mask));
    if (!all)
        return c10i_pending_failure();
    c10i_layout row;
    c10i_row_major_layout(&all->sizes[1], 1, &row);
    for (int32_t d = 0; d < mask->ndim; d++) {
        row.offset = d * all->sizes[1];
        indices[*count] = c10l_defer(c10i_tensor_view(all, &row));
        C10I_TRY(c10i_status_of(indices[(*count)++]));
    }
    return C10L_OK;
}

c10l_status c10i_cpu_index_put(const c10l_plan *plan, const c10l_index_put_args *args) {
    const c10i_update update = args->accumulate ? C10I_ADD : C10I_REPLACE;
    C10I_TRY(check_dtype(plan->outputs[0], update));
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *target = plan->outputs[0];
    c10l_tensor *indices[C10L_MAX_DIMS];
    int64_t count = 0;
    bool selects_nothing = false;
    for (int64_t i = 0; i < args->indices.count; i++) {
        c10l_tensor *index = args->indices.items[i];
        if (index == C10L_NONE || !c10i_is_mask_dtype(index->dtype))
            indices[count++] = index;
        else if (index->ndim == 0)
            selects_nothing |= *index->data == 0;
        else
            C10I_TRY(append_coordinates(indices, &count, index));
    }
    c10i_gather gather;
    C10I_TRY(
        c10i_describe_index_put(&gather, target, (c10l_tensors){indices, count}, args->values));
    if (selects_nothing)
        return copy_self(target, args->self);

    return write_indexed(target, &gather,
                         &(write_request){args->self, args->values, update, *C10L_INT(1)});
}

c10l_status c10i_cpu_index_add(const c10l_plan *plan, const c10l_index_add_args *args) {
    C10I_TRY(check_dtype(plan->outputs[0], C10I_ADD));
    c10l_tensor *target = plan->outputs[0];
    c10i_gather gather;
    C10I_TRY(c10i_describe_index_select(&gather, target, args->dim, args->index));
    return write_indexed(target, &gather,
                         &(write_request){args->self, args->source, C10I_ADD, args->alpha});
}

static c10l_status scatter(const c10l_plan *plan, c10l_tensor *self, int64_t dim,
                           const c10l_tensor *index, c10l_tensor *src, const char *reduce) {
    c10l_tensor *target = plan->outputs[0];
    c10i_gather gather;
    write_request request = {.self = self, .values = src, .factor = *C10L_INT(1)};
    C10I_TRY(c10i_parse_reduce(reduce, &request.update));
    C10I_TRY(check_dtype(target, request.update));
    C10I_TRY(c10i_describe_gather(&gather, target, dim, index));
    return write_indexed(target, &gather, &request);
}

c10l_status c10i_cpu_scatter(const c10l_plan *plan, const c10l_scatter_args *args) {
    return scatter(plan, args->self, args->dim, args->index, args->src, args->reduce);
}

c10l_status c10i_cpu_scatter_add(const c10l_plan *plan, const c10l_scatter_add_args *args) {
    return scatter(plan, args->self, args->dim, args->index, args->src, "add");
}

c10l_status c10i_cpu_scatter_value(const c10l_plan *plan, const c10l_scatter_value_args *args) {
    C10I_TRY(check_dtype(args->self, C10I_REPLACE));
    C10I_STAGING(staging);
    c10l_tensor *value = c10i_stage_scratch(&staging, args->self->sizes, 0, args->self->dtype);
    C10I_TRY(staging.status);
    c10i_scalar_store(value->data, value->dtype, &args->value);
    return scatter(plan, args->self, args->dim, args->index, value, args->reduce);
}

c10l_status c10i_cpu_scatter_combine(const c10l_plan *plan, const c10l_scatter_combine_args *args) {
    c10l_tensor *target = plan->outputs[0];
    write_request request = {.self = args->self, .values = args->src, .factor = *C10L_INT(1)};
    C10I_TRY(check_dtype(target, C10I_MULTIPLY));
    C10I_TRY(c10i_parse_combination(args->reduce, &request.update));
    C10I_TRY(check_dtype(target, request.update)); /* an extreme takes fewer dtypes */
    c10i_gather gather;
    C10I_TRY(c10i_describe_gather(&gather, target, args->dim, args->index));
    if (!args->include_self) {
        /* A product starts from 1, and an extreme from any of its values. */
        const c10l_scatter_value_args ones = {
            .self = args->self, .dim = args->dim, .index = args->index, .value = *C10L_INT(1)};
        C10I_TRY(request.update == C10I_MULTIPLY
                     ? c10i_cpu_scatter_value(plan, &ones)
                     : scatter(plan, args->self, args->dim, args->index, args->src, NULL));
        request.self = target;
    }
    return write_indexed(target, &gather, &request);
}
