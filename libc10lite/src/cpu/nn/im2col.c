/* Plans the blocks and phases of im2col.h, and packs planes into them. */
#include "cpu/nn/im2col.h"

#include "cpu/gemm/paths.h"

/* Cuts an axis into blocks of about equal size, in whole multiples if `most` allows. */
static c10i_im2col_axis plan_axis(const c10i_axis *axis, int64_t most, int64_t multiple,
                                  bool may_share) {
    const int64_t even_share = c10i_ceil_div(axis->outputs, c10i_ceil_div(axis->outputs, most));
    const int64_t outputs =
        c10i_min(c10i_round_up(even_share, multiple), c10i_min(most, axis->outputs));
    c10i_im2col_axis plan = {outputs, c10i_ceil_div(axis->outputs, outputs), axis->kernel, 0,
                             outputs};
    const int64_t common = c10i_common_divisor(axis->stride, axis->dilation);
    if (may_share && axis->stride / common < axis->kernel && axis->dilation / common < outputs) {
        plan.phases = axis->stride / common;
        plan.shift = axis->dilation / common;
        plan.length += (axis->kernel - 1) / plan.phases * plan.shift;
    }
    return plan;
}

/* Sharing along the rows lengthens them, which would leave gaps in a block that has several. */
static void plan_blocks(c10i_im2col *im2col, int64_t most_outputs) {
    const c10i_window *window = &im2col->window;
    const int64_t most_rows = c10i_max(most_outputs / window->across.outputs, 1);
    im2col->down = plan_axis(&window->down, most_rows, 1, !im2col->as_patches);
    im2col->across = plan_axis(&window->across, most_outputs, C10I_GEMM_COLUMN_MULTIPLE,
                               !im2col->as_patches && im2col->down.outputs == 1);
    im2col->phase_size = im2col->down.length * im2col->across.length;
    if (im2col->phase_size > VEC_LANES)
        im2col->phase_size = c10i_round_up(im2col->phase_size, VEC_LANES);
    im2col->size =
        window->deep.kernel * im2col->down.phases * im2col->across.phases * im2col->phase_size;
}

void c10i_plan_im2col(c10i_im2col *im2col, int64_t most_outputs, int64_t budget) {
    C10I_ASSERT(most_outputs > 0 && im2col->window.down.outputs > 0 &&
                im2col->window.across.outputs > 0);
    /* The budget of last resort, 1 MiB of floats and two outputs, for a window so large that even a
     * short block exceeds the given one. */
    const int64_t limit = (1 << 18) + 2 * c10i_tap_count(&im2col->window);
    im2col->dtype = c10i_gemm_sum_dtype(im2col->input_dtype);
    for (int64_t most = most_outputs; most > 0; most /= 2) {
        plan_blocks(im2col, most);
        if (im2col->size <= (most > C10I_GEMM_COLUMN_MULTIPLE ? budget : limit))
            return;
    }
}

int64_t c10i_packed_bytes(const c10i_im2col *im2col, int64_t count) {
    const int64_t bytes = (count * im2col->size + VEC_LANES) * c10i_item_size(im2col->dtype);
    return c10i_round_up(bytes, C10I_CACHE_LINE);
}

void c10i_tap_offsets(int64_t *offsets, const c10i_im2col *im2col, int64_t count) {
    const c10i_im2col_axis *down = &im2col->down;
    const c10i_im2col_axis *across = &im2col->across;
    int64_t taps = 0;
    for (int64_t i = 0; i < im2col->window.down.kernel; i++) {
        for (int64_t j = 0; j < im2col->window.across.kernel; j++) {
            const int64_t phase = i % down->phases * across->phases + j % across->phases;
            const int64_t row = i / down->phases * down->shift;
            const int64_t column = j / across->phases * across->shift;
            offsets[taps++] = phase * im2col->phase_size + row * across->length + column;
        }
    }
    const int64_t slice_size = down->phases * across->phases * im2col->phase_size;
    for (int64_t k = taps; k < count * im2col->window.deep.kernel * taps; k++)
        offsets[k] = offsets[k - taps] + slice_size;
}

c10i_output_block c10i_output_block_at(const c10i_im2col *im2col, int64_t index) {
    const c10i_window *window = &im2col->window;
    const int64_t band = index / im2col->across.blocks;
    const int64_t slice = window->axes == 3 ? band / im2col->down.blocks : 0;
    const int64_t row = (band - slice * im2col->down.blocks) * im2col->down.outputs;
    const int64_t column = index % im2col->across.blocks * im2col->across.outputs;
    const int64_t rows = c10i_min(im2col->down.outputs, window->down.outputs - row);
    const int64_t columns = c10i_min(im2col->across.outputs, window->across.outputs - column);
    const int64_t first = (slice * window->down.outputs + row) * window->across.outputs + column;
    return (c10i_output_block){slice, row, column, first, rows * columns};
}

/* Floats are stored in whole registers. What spills over lands where a later store will go, since a
 * packed plane is written from its start to its end. */

C10I_INLINE void fill(float *to, float value, int64_t count) {
    for (int64_t i = 0; i < count; i += REG_LANES)
        reg_store(to + i, reg_splat(value));
}

C10I_INLINE void copy_row(float *to, const char *from, c10l_dtype dtype, int64_t count) {
    int64_t i = 0;
    for (; i + REG_LANES <= count; i += REG_LANES)
        reg_store(to + i, c10i_load_widened(from, dtype, i, REG_LANES));
    if (i < count)
        reg_store(to + i, c10i_load_widened(from, dtype, i, count - i));
}

C10I_INLINE void copy_every_other(float *to, const char *from, c10l_dtype dtype, int64_t count) {
    int64_t i = 0;
    for (; i + REG_LANES < count; i += REG_LANES)
        reg_store(to + i,
                  reg_even_lanes(c10i_load_widened(from, dtype, 2 * i, REG_LANES),
                                 c10i_load_widened(from, dtype, 2 * i + REG_LANES, REG_LANES)));
    const int64_t left = 2 * (count - i) - 1;
    const reg_f32 low = c10i_load_widened(from, dtype, 2 * i, c10i_min(left, REG_LANES));
    const reg_f32 high = left > REG_LANES
                             ? c10i_load_widened(from, dtype, 2 * i + REG_LANES, left - REG_LANES)
                             : low;
    reg_store(to + i, reg_even_lanes(low, high));
}

/* Copies rows whose column stride is 1 or 2 to rows that are `width` apart. */
C10I_INLINE void copy_rows(float *to, int64_t width, c10i_matrix from, c10l_dtype dtype,
                           int64_t rows, int64_t columns) {
    /* If the rows are equally far apart on both sides, they go as one, and the padding is put right
     * later. */
    if (from.column_stride == 1 && from.row_stride == width) {
        columns += (rows - 1) * width;
        rows = 1;
    }
    for (int64_t i = 0; i < rows; i++) {
        const char *row = c10i_matrix_at(from, i, 0).data;
        if (from.column_stride == 1)
            copy_row(to + i * width, row, dtype, columns);
        else
            copy_every_other(to + i * width, row, dtype, columns);
    }
}

/* `from` is the part of the phase that is not padding. */
static void load_floats(float *to, const c10i_im2col *im2col, c10i_matrix from, c10i_span rows,
                        c10i_span columns) {
    const int64_t width = im2col->across.length;
    const int64_t row_count = rows.end - rows.begin;
    const int64_t column_count = columns.end - columns.begin;
    const float padding = im2col->padding;
    float *inside = to + rows.begin * width + columns.begin;
    fill(to, padding, rows.begin * width);
    if (from.column_stride > 2)
        c10i_load_matrix(inside, C10L_FLOAT32, width, from, row_count, column_count);
    else if (from.dtype == C10L_FLOAT32)
        copy_rows(inside, width, from, C10L_FLOAT32, row_count, column_count);
    else
        copy_rows(inside, width, from, from.dtype, row_count, column_count);
    fill(to + rows.end * width, padding, (im2col->down.length - rows.end) * width);
    for (int64_t k = 0; k < width - column_count; k++) {
        const int64_t column = k < columns.begin ? k : k + column_count;
        for (int64_t row = rows.begin; row < rows.end; row++)
            to[row * width + column] = padding;
    }
}

/* `top` and `left` are the position in the slice of the phase's first element. A slice of padding
 * is NULL. */
static void load_phase(char *to, const c10i_im2col *im2col, const char *slice, int64_t top,
                       int64_t left) {
    const c10i_axis *down = &im2col->window.down;
    const c10i_axis *across = &im2col->window.across;
    const int64_t width = im2col->across.length;
    const int64_t size = c10i_item_size(im2col->dtype);
    const c10i_span rows = c10i_steps_inside(down, top, down->stride, im2col->down.length);
    const c10i_span columns = c10i_steps_inside(across, left, across->stride, width);
    const bool has_inputs = slice && rows.begin < rows.end && columns.begin < columns.end;
    if (im2col->dtype != C10L_FLOAT32)
        memset(to, 0, (size_t)(im2col->phase_size * size));
    else if (!has_inputs)
        fill((float *)to, im2col->padding, im2col->phase_size);
    if (!has_inputs)
        return;

    c10i_matrix from = {slice, im2col->input_dtype, across->size, 1};
    from = c10i_matrix_at(from, top + rows.begin * down->stride,
                          left + columns.begin * across->stride);
    from.row_stride *= down->stride;
    from.column_stride = across->stride;
    if (im2col->dtype == C10L_FLOAT32)
        load_floats((float *)to, im2col, from, rows, columns);
    else
        c10i_load_matrix(to + (rows.begin * width + columns.begin) * size, im2col->dtype, width,
                         from, rows.end - rows.begin, columns.end - columns.begin);
}

void c10i_pack_planes(void *to, const c10i_im2col *im2col, const c10i_output_block *block,
                      const char *planes, int64_t count) {
    const c10i_window *window = &im2col->window;
    const int64_t slice_bytes =
        window->down.size * window->across.size * c10i_item_size(im2col->input_dtype);
    const int64_t phase_bytes = im2col->phase_size * c10i_item_size(im2col->dtype);
    const int64_t top = c10i_tap_position(&window->down, block->row, 0);
    const int64_t left = c10i_tap_position(&window->across, block->column, 0);
    char *phase = to;
    for (int64_t plane = 0; plane < count; plane++) {
        for (int64_t k = 0; k < window->deep.kernel; k++) {
            const int64_t depth = c10i_tap_position(&window->deep, block->slice, k);
            const char *slice = depth >= 0 && depth < window->deep.size
                                    ? planes + (plane * window->deep.size + depth) * slice_bytes
                                    : NULL;
            for (int64_t i = 0; i < im2col->down.phases; i++) {
                for (int64_t j = 0; j < im2col->across.phases; j++, phase += phase_bytes)
                    load_phase(phase, im2col, slice, top + i * window->down.dilation,
                               left + j * window->across.dilation);
            }
        }
    }
}
