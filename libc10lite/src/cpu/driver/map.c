/* The driver behind map.h. It cuts the two innermost dimensions into tiles, and for each tile
 * stages the operands that need it, runs the loop, and stores the result. */
#include "cpu/driver/map.h"

#include "cpu/driver/block.h"
#include "cpu/driver/cast.h"
#include "cpu/driver/dtypes.h"
#include "tensor/iter.h"

#include <c10lite/parallel.h>
#include <c10lite/vec.h>
#include <stdalign.h>

enum {
    BUFFER_BYTES = 4096,  /* the six of a workspace fit a first-level cache of 32 KiB */
    UNSTAGED_TILE = 8192, /* elements, where no buffer sets the limit; a fraction of the grain */
    WIDE_ROW = 32,        /* from this length a row is worth a call of its own */
    SPLAT_LENGTH = 256,   /* copies of a row's constant: it trades stores for calls */
    GRAIN = 32768,        /* additions that are worth a thread */
};

/* The two innermost dimensions are cut into tiles, which are numbered row by row. */
typedef struct tiling {
    const c10i_map_job *job;
    int64_t rows;
    int64_t tile_width;
    int64_t tile_height;
    int64_t tiles_across;
    int64_t tiles_down;
    bool is_unstaged; /* each operand's rows are either direct or one value */
} tiling;

typedef struct buffer {
    alignas(C10I_CACHE_LINE) char bytes[BUFFER_BYTES];
} buffer;

typedef struct tile {
    int64_t width;
    int64_t height;
    bool row_by_row; /* or else the loop takes all its rows as one */
} tile;

/* One thread's buffers, with what each input's holds, so that a broadcast one is staged once. */
typedef struct workspace {
    buffer staged[C10L_MAX_OPERANDS];
    buffer scratch[2];
    struct {
        const char *source;
        tile shape;
    } held[C10L_MAX_OPERANDS];
} workspace;

static bool needs_conversion(const c10i_map_job *job, int k) {
    const c10l_dtype dtype = job->iter->dtypes[k];
    return dtype != job->loop_dtypes[k] || dtype != job->via_dtypes[k];
}

static bool is_contiguous(c10i_block block, tile shape, int64_t size) {
    return (shape.width == 1 || block.column_step == size) &&
           (shape.height == 1 || block.row_step == shape.width * size);
}

/* Whether the loop can take operand k's part of a tile where it lies. */
static bool is_direct(const c10i_map_job *job, int k, c10i_block block, tile shape) {
    const tile per_call = {.width = shape.width, .height = shape.row_by_row ? 1 : shape.height};
    return !needs_conversion(job, k) &&
           is_contiguous(block, per_call, c10i_item_size(job->iter->dtypes[k]));
}

static c10i_block packed(buffer *memory, tile shape, c10l_dtype dtype) {
    return (c10i_block){memory->bytes, c10i_item_size(dtype), shape.width * c10i_item_size(dtype)};
}

static void convert(void *to, c10l_dtype to_dtype, c10l_dtype via, const void *from,
                    c10l_dtype from_dtype, tile shape, buffer *scratch) {
    const int64_t count = shape.width * shape.height;
    if (via != from_dtype && via != to_dtype) {
        c10i_cast(scratch->bytes, via, from, from_dtype, count);
        from = scratch->bytes;
        from_dtype = via;
    }
    c10i_cast(to, to_dtype, from, from_dtype, count);
}

static c10i_block stage_input(const c10i_map_job *job, int k, c10i_block source, tile shape,
                              workspace *space) {
    const c10l_dtype dtype = job->iter->dtypes[k];
    c10i_block staged = packed(&space->staged[k], shape, job->loop_dtypes[k]);
    if (shape.row_by_row && source.row_step == 0) {
        shape.height = 1;
        staged.row_step = 0;
    }
    if (space->held[k].source == source.data && space->held[k].shape.width == shape.width &&
        space->held[k].shape.height >= shape.height)
        return staged;
    space->held[k].source = source.data;
    space->held[k].shape = shape;

    const bool converts = needs_conversion(job, k);
    if (!converts || !is_contiguous(source, shape, c10i_item_size(dtype))) {
        const c10i_block gathered =
            packed(converts ? &space->scratch[0] : &space->staged[k], shape, dtype);
        c10i_copy_block(gathered, source, shape.width, shape.height, c10i_item_size(dtype));
        source = gathered;
    }
    if (converts)
        convert(staged.data, job->loop_dtypes[k], job->via_dtypes[k], source.data, dtype, shape,
                &space->scratch[1]);
    return staged;
}

static void flush_output(const c10i_map_job *job, c10i_block destination, c10i_block staged,
                         tile shape, workspace *space) {
    const c10l_dtype dtype = job->iter->dtypes[0];
    if (needs_conversion(job, 0)) {
        const bool in_place = is_contiguous(destination, shape, c10i_item_size(dtype));
        const c10i_block converted =
            in_place ? destination : packed(&space->scratch[0], shape, dtype);
        convert(converted.data, dtype, job->via_dtypes[0], staged.data, job->loop_dtypes[0], shape,
                &space->scratch[1]);
        if (in_place)
            return;
        staged = converted;
    }
    c10i_copy_block(destination, staged, shape.width, shape.height, c10i_item_size(dtype));
}

static void run_tile(const c10i_map_job *job, const c10i_block *memory, tile shape,
                     workspace *space) {
    C10I_ASSERT(shape.width * shape.height <= BUFFER_BYTES / (int64_t)sizeof(float));
    const int operand_count = job->iter->operand_count;
    c10i_block seen[C10L_MAX_OPERANDS];
    const bool direct_output = is_direct(job, 0, memory[0], shape);
    seen[0] = direct_output ? memory[0] : packed(&space->staged[0], shape, job->loop_dtypes[0]);
    for (int k = 1; k < operand_count; k++) {
        const bool direct = is_direct(job, k, memory[k], shape);
        seen[k] = direct ? memory[k] : stage_input(job, k, memory[k], shape, space);
    }

    const int64_t calls = shape.row_by_row ? shape.height : 1;
    const int64_t count = shape.row_by_row ? shape.width : shape.width * shape.height;
    for (int64_t row = 0; row < calls; row++) {
        const void *in[C10L_MAX_OPERANDS];
        for (int k = 1; k < operand_count; k++)
            in[k - 1] = seen[k].data + row * seen[k].row_step;
        job->loop(seen[0].data + row * seen[0].row_step, in, job->constants, count);
    }
    if (!direct_output)
        flush_output(job, memory[0], seen[0], shape, space);
}

/* How many elements fit a buffer, in the widest dtype that any operand passes through. */
static int64_t buffer_capacity(const c10i_map_job *job) {
    int64_t widest = sizeof(float);
    for (int k = 0; k < job->iter->operand_count; k++) {
        widest = c10i_max(widest, c10i_item_size(job->iter->dtypes[k]));
        widest = c10i_max(widest, c10i_item_size(job->loop_dtypes[k]));
        widest = c10i_max(widest, c10i_item_size(job->via_dtypes[k]));
    }
    return BUFFER_BYTES / widest;
}

static char *stage_value(const c10i_map_job *job, int k, char *value, int64_t length,
                         workspace *space) {
    if (job->iter->dtypes[k] != C10L_FLOAT32 || needs_conversion(job, k))
        return stage_input(job, k, (c10i_block){value, 0, 0}, (tile){length, 1}, space).data;
    const vec_f32 lanes = vec_splat(*(const float *)value);
    for (int64_t i = 0; i < length; i += VEC_LANES)
        vec_store((float *)space->staged[k].bytes + i, lanes);
    return space->staged[k].bytes;
}

/* A row that is one value is staged in a short piece, which each call of the loop reads again. */
static void run_unstaged_tile(const c10i_map_job *job, const c10i_block *memory, tile shape,
                              workspace *space) {
    const int operand_count = job->iter->operand_count;
    const int64_t splat_length = shape.width < UNSTAGED_TILE ? SPLAT_LENGTH : buffer_capacity(job);
    int64_t length = shape.width;
    for (int k = 1; k < operand_count; k++)
        length = memory[k].column_step == 0 ? c10i_min(length, splat_length) : length;
    for (int64_t row = 0; row < shape.height; row++) {
        char *at[C10L_MAX_OPERANDS] = {0};
        for (int k = 0; k < operand_count; k++) {
            c10i_block source = memory[k];
            source.data += row * source.row_step;
            at[k] = k > 0 && source.column_step == 0
                        ? stage_value(job, k, source.data, length, space)
                        : source.data;
        }
        for (int64_t done = 0; done < shape.width; done += length) {
            job->loop(at[0], (const void *const *)at + 1, job->constants,
                      c10i_min(length, shape.width - done));
            for (int k = 0; k < operand_count; k++)
                at[k] += length * memory[k].column_step;
        }
    }
}

static c10l_status run_tiles(void *context, int64_t begin, int64_t end) {
    const tiling *tiles = context;
    const c10l_iter *iter = tiles->job->iter;
    workspace space;
    for (int k = 0; k < C10L_MAX_OPERANDS; k++)
        space.held[k].source = NULL;

    c10i_cursor plane;
    c10i_cursor_seek(&plane, iter, 2, begin / tiles->tiles_across / tiles->tiles_down);
    int64_t column = begin % tiles->tiles_across * tiles->tile_width;
    int64_t row = begin / tiles->tiles_across % tiles->tiles_down * tiles->tile_height;
    for (int64_t index = begin; index < end; index++) {
        const tile shape = {
            .width = c10i_min(tiles->tile_width, iter->sizes[0] - column),
            .height = c10i_min(tiles->tile_height, tiles->rows - row),
            .row_by_row = tiles->tile_width >= WIDE_ROW,
        };
        c10i_block memory[C10L_MAX_OPERANDS] = {0};
        for (int k = 0; k < iter->operand_count; k++) {
            const int64_t column_step = iter->strides[0][k];
            const int64_t row_step = iter->ndim > 1 ? iter->strides[1][k] : 0;
            memory[k] = (c10i_block){plane.data[k] + row * row_step + column * column_step,
                                     column_step, row_step};
        }
        (tiles->is_unstaged ? run_unstaged_tile : run_tile)(tiles->job, memory, shape, &space);

        column += shape.width;
        if (column == iter->sizes[0]) {
            column = 0;
            row += shape.height;
        }
        if (row == tiles->rows) {
            row = 0;
            c10i_cursor_next(&plane);
        }
    }
    return C10L_OK;
}

static bool has_direct_rows(const c10i_map_job *job, bool or_constant) {
    for (int k = 0; k < job->iter->operand_count; k++) {
        if (or_constant && k > 0 && job->iter->strides[0][k] == 0)
            continue;
        if (needs_conversion(job, k) ||
            job->iter->strides[0][k] != c10i_item_size(job->iter->dtypes[k]))
            return false;
    }
    return true;
}

/* An operand that lies across the others is read in squares, to use all of each cache line. */
static bool has_transposed_operand(const c10l_iter *iter) {
    for (int k = 0; k < iter->operand_count && iter->ndim > 1; k++) {
        if (iter->strides[1][k] != 0 && iter->strides[1][k] < iter->strides[0][k])
            return true;
    }
    return false;
}

c10l_status c10i_map(const c10i_map_job *job) {
    const c10l_iter *iter = job->iter;
    const int64_t grain = GRAIN / c10i_max(job->cost, 1);
    if (iter->ndim == 1 && iter->numel <= grain && has_direct_rows(job, false)) {
        job->loop(iter->data[0], (const void *const *)iter->data + 1, job->constants, iter->numel);
        return C10L_OK;
    }

    for (int k = 0; k < iter->operand_count; k++) {
        C10I_TRY(c10i_check_among(iter->dtypes[k], C10I_CPU_STORABLE));
        C10I_TRY(c10i_check_among(job->via_dtypes[k], C10I_CPU_STORABLE));
    }
    tiling tiles = {.job = job, .rows = iter->ndim > 1 ? iter->sizes[1] : 1};
    tiles.is_unstaged = iter->sizes[0] >= WIDE_ROW && has_direct_rows(job, true);
    const int64_t capacity = tiles.is_unstaged ? UNSTAGED_TILE : buffer_capacity(job);
    const int64_t width = !tiles.is_unstaged && has_transposed_operand(iter)
                              ? capacity / c10i_min(tiles.rows, capacity / WIDE_ROW)
                              : capacity;
    tiles.tile_width = c10i_min(iter->sizes[0], width);
    tiles.tile_height = c10i_min(tiles.rows, capacity / tiles.tile_width);
    tiles.tiles_across = c10i_ceil_div(iter->sizes[0], tiles.tile_width);
    tiles.tiles_down = c10i_ceil_div(tiles.rows, tiles.tile_height);

    const int64_t planes = iter->numel / iter->sizes[0] / tiles.rows;
    const int64_t tile_grain = c10i_ceil_div(grain, tiles.tile_width * tiles.tile_height);
    return c10l_parallel_for(0, planes * tiles.tiles_down * tiles.tiles_across, tile_grain,
                             run_tiles, &tiles);
}
