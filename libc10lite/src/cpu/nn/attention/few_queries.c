/* Attention for a few queries, as in decoding. Keys are transposed into panels on the way, so that
 * each has a lane, and the values are read where they lie. */
#include "cpu/driver/lanes.h"
#include "cpu/driver/long_sums.h"
#include "cpu/nn/attention/attention_fused.h"
#include "cpu/nn/attention/attention_scores.h"

/* A decoder's weights sweep its keys and values out of the caches between one token and the next.
 */
static void prefetch_rows(c10i_float_rows rows, int64_t first, int64_t end, int64_t width) {
    for (int64_t row = first; row < end; row++) {
        C10I_KEEP_LOOP
        for (int64_t k = 0; k < width; k += VEC_LANES)
            __builtin_prefetch(rows.data + row * rows.stride + k);
    }
}

/* Leaves a row of C10I_BLOCK_KEYS for each query, of which `count` are its products with the keys
 * from `key` on. */
static void score_keys(const c10i_query_block *block, const float *queries, int64_t key,
                       int64_t count, float *scores, float *panels) {
    const int64_t width = block->width;
    const c10i_matrix keys = {(const char *)block->keys.data, C10L_FLOAT32, block->keys.stride, 1};
    for (int64_t first = 0; first < count; first += C10I_PANEL_GROUP) {
        const int64_t columns = c10i_min(C10I_PANEL_GROUP, count - first);
        for (int64_t j = 0; j < columns; j += VEC_LANES)
            c10i_rows_to_panel(panels + j * width, c10i_matrix_at(keys, key + first + j, 0),
                               c10i_min(VEC_LANES, columns - j), width);
        prefetch_rows(block->values, key + first, key + first + columns, block->value_width);
        c10i_multiply_panels(&(c10i_panel_product){
            .rows = block->count,
            .depth = width,
            .panels = c10i_ceil_div(columns, VEC_LANES),
            .a = queries,
            .a_row_stride = width,
            .a_depth_stride = 1,
            .b = {panels, VEC_LANES, width * VEC_LANES},
            .sums = {scores + first, C10I_BLOCK_KEYS, VEC_LANES},
        });
    }
}

static void mask_scores(const c10i_query_block *block, const c10i_query *query, int64_t key,
                        int64_t count, float *scores) {
    float addends[C10I_BLOCK_KEYS];
    const bool is_masked = query->clear < query->end;
    if (is_masked)
        c10i_load_mask(addends, block, query, key, count);
    C10I_KEEP_LOOP
    for (int64_t j = 0; j < count; j += VEC_LANES) {
        const vec_f32 addend = is_masked ? c10i_load_up_to(addends + j, count - j) : vec_zero();
        vec_store(scores + j, vec_fma(vec_load(scores + j), vec_splat(block->scale), addend));
    }
}

static void add_values(const c10i_query_block *block, const float *weights, int64_t key,
                       int64_t count, float *sums) {
    const int64_t width = block->value_width;
    const float *values = block->values.data + key * block->values.stride;
    for (int64_t column = 0; column < width; column += C10I_PANEL_GROUP) {
        const c10i_vector_grid part = {sums + column, width, VEC_LANES};
        c10i_multiply_panels(&(c10i_panel_product){
            .rows = block->count,
            .depth = count,
            .panels = c10i_min(C10I_PANEL_GROUP, width - column) / VEC_LANES,
            .a = weights,
            .a_row_stride = C10I_BLOCK_KEYS,
            .a_depth_stride = 1,
            .b = {(float *)values + column, block->values.stride, VEC_LANES},
            .start = part,
            .sums = part,
        });
    }
}

static void scale_row(float *to, const float *from, int64_t width, double factor) {
    for (int64_t k = 0; k < width; k += VEC_LANES)
        vec_store(to + k, vec_mul(vec_load(from + k), vec_splat((float)factor)));
}

void c10i_attend_few(const c10i_query_block *block, float *scratch) {
    const int64_t rows = block->count;
    const int64_t width = block->value_width;
    C10I_ASSERT(rows <= C10I_FEW_QUERIES && width % VEC_LANES == 0);
    float *scores = scratch;
    float *sums = scores + rows * C10I_BLOCK_KEYS;
    float *totals = sums + rows * width;
    float *panels = totals + rows * width;
    float *queries = panels + C10I_PANEL_GROUP * block->width;
    c10i_long_sums long_sums = {sums, C10L_FLOAT32, rows, width, width, totals, C10I_GEMM_SPAN};
    c10i_softmax_state states[C10I_FEW_QUERIES];
    memset(sums, 0, (size_t)(rows * width) * sizeof(float));
    C10I_KEEP_LOOP
    for (int64_t i = 0; i < rows; i++) {
        states[i] = (c10i_softmax_state){-INFINITY, 0};
        if (block->width > 0)
            memcpy(queries + i * block->width, block->queries[i].data,
                   (size_t)block->width * sizeof(float));
    }

    for (int64_t key = 0; key < block->end; key += C10I_BLOCK_KEYS) {
        const int64_t count = c10i_min(C10I_BLOCK_KEYS, block->end - key);
        prefetch_rows(block->keys, key, key + count, block->width);
        score_keys(block, queries, key, count, scores, panels);
        for (int64_t i = 0; i < rows; i++) {
            const c10i_query *query = &block->queries[i];
            float *row = scores + i * C10I_BLOCK_KEYS;
            mask_scores(block, query, key, count, row);
            const double factor =
                c10i_weigh_scores(row, C10L_FLOAT32, query->end - key, count, &states[i]);
            scale_row(sums + i * width, sums + i * width, width, factor);
            if (long_sums.has_totals)
                scale_row(totals + i * width, totals + i * width, width, factor);
        }
        c10i_admit_terms(&long_sums, count);
        add_values(block, scores, key, count, sums);
    }
    c10i_finish_sums(&long_sums);
    C10I_KEEP_LOOP
    for (int64_t i = 0; i < rows; i++) {
        const c10i_query *query = &block->queries[i];
        const double total = states[i].total;
        scale_row(query->output, sums + i * width, width, total == 0 ? 0 : 1 / total);
        if (query->logsumexp)
            c10i_store_logsumexp(query->logsumexp, C10L_FLOAT32, &states[i], 1);
    }
}
