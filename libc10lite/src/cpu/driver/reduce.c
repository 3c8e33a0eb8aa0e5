/* The driver behind reduce.h. A piece of the kept axes is a tile of outputs, and with a piece of
 * the reduced axes it makes a block:
 *
 *                    kept axes
 *                  tile 0    tile 1
 *               +---------+---------+
 *      reduced  | block 0 | block 0 |
 *      axes     +---------+---------+
 *               | block 1 | block 1 |
 *               +---------+---------+
 *
 * The blocks of a tile are merged in a tree, as in pairwise summation, so rounding errors grow with
 * the logarithm of their number. Where there are too few tiles to share among threads, each is
 * first cut into parts, whose number does not depend on the threads. */
#include "cpu/driver/reduce.h"

#include "cpu/driver/block.h"
#include "cpu/driver/cast.h"
#include "cpu/driver/reduce_axes.h"
#include "device/cpu_memory.h"

#include <c10lite/parallel.h>

/* All of these bear on the order of summation, so a change to one changes the bits of results. */
enum {
    TILE_BYTES = 4096,      /* the states of one tile, which stay in the first-level cache */
    STAGE_BYTES = 8192,     /* one staged block; two such buffers fit that cache as well */
    BLOCK_ELEMENTS = 16384, /* in a block that is not staged, to spread the cost of finding it */
    SHORT_AXIS = 16,        /* an axis below this cannot fill a vector */
    MIN_ROWS = 16,          /* of a wide block that is reduced across: few enough to prefetch */
    MAX_ROWS = 256,         /* of a narrow one: few enough to add one by one, with little error */
    BRANCHES = 8,           /* of each node in the tree: more mean less stack, but more error */
    GRAIN = 32768,          /* elements that are worth a thread */
    ENOUGH_TASKS = 128,     /* to keep the threads of a large machine evenly busy */
};

typedef struct job {
    const c10l_plan *plan;
    const c10l_tensor *input;
    const c10i_reduction *reduction;
    bool across; /* vectors run across the outputs, not along each one's elements */
    bool staged;
    int64_t parts;  /* of each tile */
    char *partials; /* with several parts, the states of each */
    int64_t part_bytes;
    axes kept;
    axes reduced;
} job;

static void run_reducer(const job *work, void *states, const c10i_reduce_block *block) {
    C10I_ASSERT(block->depth <= C10I_MAX_REDUCE_DEPTH);
    C10I_ASSERT(block->width * work->reduction->reducer->state_size <= TILE_BYTES);
    const c10i_reducer *reducer = work->reduction->reducer;
    (work->across ? reducer->across : reducer->along)(states, block);
}

/* Converts into whichever of the two buffers the elements are not in. */
static char *convert(char buffers[2][STAGE_BYTES], c10l_dtype to_dtype, char *elements,
                     c10l_dtype from_dtype, int64_t count) {
    if (to_dtype == from_dtype)
        return elements;
    char *to = buffers[elements == buffers[0]];
    c10i_cast(to, to_dtype, elements, from_dtype, count);
    return to;
}

/* Not inlined, to keep its buffers out of the recursion. */
static __attribute__((noinline)) void stage_and_run(const job *work, void *states,
                                                    c10i_reduce_block block) {
    _Alignas(C10I_CACHE_LINE) char buffers[2][STAGE_BYTES];
    const c10i_reduction *reduction = work->reduction;
    const c10l_dtype stored = work->input->dtype;
    const c10l_dtype wanted = reduction->reducer->dtype;
    int64_t *column_step = work->across ? &block.width_step : &block.depth_step;
    int64_t *row_step = work->across ? &block.depth_step : &block.width_step;
    const int64_t columns = work->across ? block.width : block.depth;
    const int64_t rows = work->across ? block.depth : block.width;
    const int64_t size = c10i_item_size(stored);

    char *elements = (char *)block.data;
    const bool is_dense = *column_step == size && (rows == 1 || *row_step == columns * size);
    if (!is_dense || reduction->prepare) {
        c10i_copy_block((c10i_block){buffers[0], size, columns * size},
                        (c10i_block){elements, *column_step, *row_step}, columns, rows, size);
        elements = buffers[0];
    }
    elements = convert(buffers, reduction->via_dtype, elements, stored, rows * columns);
    elements = convert(buffers, wanted, elements, reduction->via_dtype, rows * columns);
    if (reduction->prepare)
        reduction->prepare(elements, rows * columns, reduction->constants);

    block.data = elements;
    *column_step = c10i_item_size(wanted);
    *row_step = columns * *column_step;
    run_reducer(work, states, &block);
}

static void reduce_block(const job *work, void *states, const piece *tile, int64_t number) {
    const piece run = piece_at(&work->reduced, number);
    const c10i_reduce_block block = {
        .data = run.size > 0 ? work->input->data + tile->offset + run.offset : states,
        .width = tile->size,
        .depth = run.size,
        .width_step = work->kept.items[0].step,
        .depth_step = work->reduced.items[0].step,
        .position = run.index,
        .position_step = work->reduced.items[0].index_step,
    };
    if (work->staged && run.size > 0)
        stage_and_run(work, states, block);
    else
        run_reducer(work, states, &block);
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is the logarithm of the count. */
static void reduce_blocks(const job *work, void *states, const piece *tile, int64_t first,
                          int64_t count) {
    if (count == 1) {
        reduce_block(work, states, tile, first);
        return;
    }
    int64_t branch = 1;
    while (branch * BRANCHES < count)
        branch *= BRANCHES;
    reduce_blocks(work, states, tile, first, branch);
    for (int64_t done = branch; done < count; done += branch) {
        _Alignas(C10I_CACHE_LINE) char others[TILE_BYTES];
        reduce_blocks(work, others, tile, first + done, c10i_min(branch, count - done));
        work->reduction->reducer->merge(states, others, tile->size);
    }
}

static __attribute__((noinline)) void write_results(const job *work, char *states,
                                                    const piece *tile) {
    _Alignas(C10I_CACHE_LINE) char buffers[2][STAGE_BYTES];
    const int64_t spacing = work->kept.items[0].index_step;
    for (int32_t i = 0; i < work->plan->output_count; i++) {
        const c10i_result *result = &work->reduction->results[i];
        if (result->dtype == C10L_DTYPE_AUTO)
            continue;
        const c10l_tensor *output = work->plan->outputs[i];
        const int64_t size = c10i_item_size(output->dtype);
        char *to = output->data + tile->index * size;
        char *results = result->finish ? buffers[0] : states;
        if (result->finish)
            result->finish(results, states, tile->size, work->reduction->constants);
        if (spacing <= 1) {
            c10i_cast(to, output->dtype, results, result->dtype, tile->size);
        } else {
            results = convert(buffers, output->dtype, results, result->dtype, tile->size);
            c10i_copy_block((c10i_block){to, spacing * size, 0}, (c10i_block){results, size, 0},
                            tile->size, 1, size);
        }
    }
}

static c10l_status reduce_tiles(void *context, int64_t begin, int64_t end) {
    const job *work = context;
    _Alignas(C10I_CACHE_LINE) char states[TILE_BYTES];
    for (int64_t number = begin; number < end; number++) {
        const piece tile = piece_at(&work->kept, number);
        reduce_blocks(work, states, &tile, 0, work->reduced.piece_count);
        write_results(work, states, &tile);
    }
    return C10L_OK;
}

static c10l_status reduce_parts(void *context, int64_t begin, int64_t end) {
    const job *work = context;
    const int64_t share = work->reduced.piece_count / work->parts;
    const int64_t left_over = work->reduced.piece_count % work->parts;
    for (int64_t task = begin; task < end; task++) {
        const piece tile = piece_at(&work->kept, task / work->parts);
        const int64_t part = task % work->parts;
        reduce_blocks(work, work->partials + task * work->part_bytes, &tile,
                      part * share + c10i_min(part, left_over), share + (part < left_over));
    }
    return C10L_OK;
}

static void merge_parts(const job *work, int64_t number) {
    const piece tile = piece_at(&work->kept, number);
    char *states = work->partials + number * work->parts * work->part_bytes;
    for (int64_t gap = 1; gap < work->parts; gap *= 2) {
        for (int64_t part = 0; part + gap < work->parts; part += 2 * gap)
            work->reduction->reducer->merge(states + part * work->part_bytes,
                                            states + (part + gap) * work->part_bytes, tile.size);
    }
    write_results(work, states, &tile);
}

static c10l_status reduce_in_parts(job *work) {
    const int64_t tasks = work->kept.piece_count * work->parts;
    work->part_bytes = c10i_round_up(work->kept.piece_size * work->reduction->reducer->state_size,
                                     C10I_CACHE_LINE);
    const size_t bytes = (size_t)(tasks * work->part_bytes);
    work->partials = c10i_buffer_allocate(bytes);
    C10I_TRY(c10i_status_of(work->partials));
    const c10l_status status = c10l_parallel_for(0, tasks, 1, reduce_parts, work);
    for (int64_t tile = 0; status == C10L_OK && tile < work->kept.piece_count; tile++)
        merge_parts(work, tile);
    c10i_buffer_free(work->partials, bytes);
    return status;
}

/* Vectors run in the direction that is inner in memory, unless that is too short to fill one. */
static void choose_direction(job *work) {
    if (work->reduced.items[0].size < SHORT_AXIS)
        put_longest_first(&work->reduced);
    if (work->kept.items[0].size < SHORT_AXIS && work->reduced.numel < SHORT_AXIS)
        put_longest_first(&work->kept);
    const axis kept = work->kept.items[0];
    const axis reduced = work->reduced.items[0];
    work->across =
        is_inside(kept, reduced) || (reduced.size < SHORT_AXIS && kept.size > reduced.size);

    const c10i_reduction *reduction = work->reduction;
    const c10l_dtype dtype = work->input->dtype;
    work->staged = (work->across ? kept : reduced).step != c10i_item_size(dtype) ||
                   dtype != reduction->via_dtype || dtype != reduction->reducer->dtype ||
                   reduction->prepare;
}

static void cut_into_blocks(job *work) {
    const c10i_reducer *reducer = work->reduction->reducer;
    const int64_t item_size =
        c10i_max(c10i_item_size(work->input->dtype), c10i_item_size(reducer->dtype));
    const int64_t elements = work->staged ? STAGE_BYTES / item_size : BLOCK_ELEMENTS;
    const int64_t widest = TILE_BYTES / c10i_max(reducer->state_size, sizeof(float));
    /* The float64 loops have a quarter as many chains, and rounding errors grow along each. */
    const int64_t shorter = reducer->dtype == C10L_FLOAT64 ? 4 : 1;
    if (work->across) {
        const int64_t rows = c10i_max(c10i_min(work->reduced.items[0].size, MIN_ROWS), 1);
        const int64_t width = c10i_min(widest, elements / rows);
        cut_axes(&work->kept, width - width % SHORT_AXIS);
        cut_axes(&work->reduced, c10i_min(MAX_ROWS / shorter, elements / work->kept.piece_size));
    } else {
        cut_axes(&work->reduced, c10i_min(C10I_MAX_REDUCE_DEPTH / shorter, elements));
        cut_axes(&work->kept, c10i_min(widest, elements / work->reduced.piece_size));
    }
}

c10l_status c10i_reduce(const c10l_plan *plan, const c10l_tensor *input,
                        const c10i_reduction *reduction) {
    if (!reduction->reducer->along)
        return c10i_fail_dtype(reduction->via_dtype);
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_STORABLE, input, plan->outputs[0]));
    job work; /* not zeroed, since the axes are large */
    work.plan = plan;
    work.input = input;
    work.reduction = reduction;
    collect_axes(&work.kept, input, ~plan->reduced_dims, true);
    collect_axes(&work.reduced, input, plan->reduced_dims, reduction->reducer->wants_positions);
    choose_direction(&work);
    cut_into_blocks(&work);

    const int64_t tiles = work.kept.piece_count;
    if (input->numel <= GRAIN)
        return reduce_tiles(&work, 0, tiles);
    const int64_t tile_elements = input->numel / tiles;
    work.parts = c10i_min(c10i_min(ENOUGH_TASKS / tiles, work.reduced.piece_count),
                          tile_elements / (GRAIN / 2));
    if (work.parts > 1)
        return reduce_in_parts(&work);
    return c10l_parallel_for(0, tiles, GRAIN / tile_elements, reduce_tiles, &work);
}
