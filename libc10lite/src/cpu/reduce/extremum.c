/* The largest and smallest elements, and where they are. Floats take a fast path, by the
 * processor's own comparisons, and are done again exactly where a NaN or a zero may matter. */
#include "cpu/reduce/extremum.h"

#include "cpu/driver/block.h"
#include "cpu/driver/fold.h"
#include "cpu_kernels.h"
#include "tensor/iter.h"

/* Takes the bits of a double to an integer in the same order, with -0 below +0. */
static inline int64_t ordered_bits(double value) {
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits < 0 ? bits ^ INT64_MAX : bits;
}

/* NaN wins, and -0 is less than +0. They have no branches, so that their loops are vectorized. */
static inline double maximum_f64(double a, double b) {
    return isunordered(a, b) ? NAN : ordered_bits(a) > ordered_bits(b) ? a : b;
}

static inline double minimum_f64(double a, double b) {
    return isunordered(a, b) ? NAN : ordered_bits(a) < ordered_bits(b) ? a : b;
}

C10I_DEFINE_VECTOR_FOLD(exact_max, -INFINITY, vec_maximum, vec_maximum, c10i_largest_lane)
C10I_DEFINE_VECTOR_FOLD(exact_min, INFINITY, vec_minimum, vec_minimum, c10i_smallest_lane)

/* The elements that one step of the fast path takes: four vectors, whose comparisons overlap. */
enum { GROUP = 4 * VEC_LANES };

VEC_INLINE vec_f32 quick_extreme(vec_f32 a, vec_f32 b, bool smallest) {
    return smallest ? vec_less_or_second(a, b) : vec_greater_or_second(a, b);
}

/* The extreme of four vectors by the processor's own comparison, which is quick but loses NaNs and
 * the signs of zeros. So it also adds them to `nan_check`, which a NaN among them turns to NaN. */
VEC_INLINE vec_f32 extreme_of_four(const float *from, int64_t step, vec_f32 *nan_check,
                                   bool smallest) {
    const vec_f32 x[] = {vec_load(from), vec_load(from + step), vec_load(from + 2 * step),
                         vec_load(from + 3 * step)};
    *nan_check = vec_add(*nan_check, vec_add(vec_add(x[0], x[1]), vec_add(x[2], x[3])));
    return quick_extreme(quick_extreme(x[0], x[1], smallest), quick_extreme(x[2], x[3], smallest),
                         smallest);
}

VEC_INLINE bool has_nan(vec_f32 x) {
    return vec_mask_to_bits(vec_eq(x, x)) != C10I_ALL_LANES;
}

C10I_INLINE void extreme_along(float *states, c10i_reduce_block block, bool smallest) {
    void (*exact)(void *, const c10i_reduce_block *) = smallest ? exact_min_along : exact_max_along;
    if (block.depth < GROUP) {
        exact(states, &block);
        return;
    }
    const int64_t width = block.width;
    block.width = 1;
    for (int64_t i = 0; i < width; i++, block.data += i < width ? block.width_step : 0) {
        const float *from = (const float *)block.data;
        vec_f32 nan_check = vec_zero();
        vec_f32 best = extreme_of_four(from + block.depth - GROUP, VEC_LANES, &nan_check, smallest);
        for (int64_t k = 0; k + GROUP < block.depth; k += GROUP)
            best = quick_extreme(best, extreme_of_four(from + k, VEC_LANES, &nan_check, smallest),
                                 smallest);
        states[i] = c10i_quick_extreme_lane(best, smallest);
        if (states[i] == 0 || has_nan(nan_check))
            exact(states + i, &block);
    }
}

C10I_INLINE void extreme_across(float *states, c10i_reduce_block block, bool smallest) {
    const int64_t step = block.depth_step / (int64_t)sizeof(float);
    vec_f32 nan_check = vec_zero();
    uint32_t needs_care = block.width < VEC_LANES || block.depth < 4;
    /* The last rows and columns overlap those before them, which does an extreme no harm. */
    for (int64_t row = 0; row < block.depth && !needs_care; row += 4) {
        const float *from = (const float *)block.data + c10i_min(row, block.depth - 4) * step;
        for (int64_t column = 0; column < block.width; column += VEC_LANES) {
            const int64_t i = c10i_min(column, block.width - VEC_LANES);
            const vec_f32 best = extreme_of_four(from + i, step, &nan_check, smallest);
            vec_store(states + i,
                      row == 0 ? best : quick_extreme(vec_load(states + i), best, smallest));
        }
    }
    for (int64_t column = 0; column < block.width && !needs_care; column += VEC_LANES) {
        const vec_f32 best = vec_load(states + c10i_min(column, block.width - VEC_LANES));
        needs_care = vec_mask_to_bits(vec_eq(best, vec_zero()));
    }
    if (needs_care || has_nan(nan_check))
        (smallest ? exact_min_across : exact_max_across)(states, &block);
}

#define DEFINE_SEARCH(name, along, across, ...)                                                    \
    static void name##_along(void *states, const c10i_reduce_block *block) {                       \
        along(states, *block, __VA_ARGS__);                                                        \
    }                                                                                              \
    static void name##_across(void *states, const c10i_reduce_block *block) {                      \
        across(states, *block, __VA_ARGS__);                                                       \
    }

DEFINE_SEARCH(max_f32, extreme_along, extreme_across, false)
DEFINE_SEARCH(min_f32, extreme_along, extreme_across, true)
C10I_DEFINE_SCALAR_FOLD(max_f64, double, -INFINITY, maximum_f64, maximum_f64)
C10I_DEFINE_SCALAR_FOLD(min_f64, double, INFINITY, minimum_f64, minimum_f64)
C10I_DEFINE_SCALAR_FOLD(max_i64, int64_t, INT64_MIN, c10i_max, c10i_max)
C10I_DEFINE_SCALAR_FOLD(min_i64, int64_t, INT64_MAX, c10i_min, c10i_min)

/* Narrow integers need no widening, and the compiler may take them in any order. No block is empty,
 * since nothing has no extreme. */
#define DEFINE_NARROW_FOLD(name, type, identity, beats)                                            \
    static void name##_merge(void *states, const void *others, int64_t count) {                    \
        const type *best = states;                                                                 \
        const type *x = others;                                                                    \
        C10I_INDEPENDENT                                                                           \
        for (int64_t i = 0; i < count; i++)                                                        \
            ((type *)states)[i] = x[i] beats best[i] ? x[i] : best[i];                             \
    }                                                                                              \
    static void name##_across(void *states, const c10i_reduce_block *block) {                      \
        memcpy(states, block->data, (size_t)block->width * sizeof(type));                          \
        for (int64_t k = 1; k < block->depth; k++)                                                 \
            name##_merge(states, block->data + k * block->depth_step, block->width);               \
    }                                                                                              \
    static void name##_along(void *states, const c10i_reduce_block *block) {                       \
        for (int64_t i = 0; i < block->width; i++) {                                               \
            const type *x = (const type *)(block->data + i * block->width_step);                   \
            type best = (identity);                                                                \
            for (int64_t k = 0; k < block->depth; k++)                                             \
                best = x[k] beats best ? x[k] : best;                                              \
            ((type *)states)[i] = best;                                                            \
        }                                                                                          \
    }

DEFINE_NARROW_FOLD(max_u8, uint8_t, 0, >)
DEFINE_NARROW_FOLD(min_u8, uint8_t, UINT8_MAX, <)
DEFINE_NARROW_FOLD(max_i32, int32_t, INT32_MIN, >)
DEFINE_NARROW_FOLD(min_i32, int32_t, INT32_MAX, <)

/* As extreme_along, for float64. The last group overlaps the one before it. */
C10I_INLINE void extreme_along_f64(double *states, c10i_reduce_block block, bool smallest) {
    enum { CHAINS = C10I_FOLD_CHAINS };
    void (*exact)(void *, const c10i_reduce_block *) = smallest ? min_f64_along : max_f64_along;
    if (block.depth < 4 * CHAINS) {
        exact(states, &block);
        return;
    }
    const int64_t width = block.width;
    block.width = 1;
    for (int64_t i = 0; i < width; i++, block.data += i < width ? block.width_step : 0) {
        double best[CHAINS];
        double nan_check[CHAINS] = {0};
        memcpy(best, block.data, sizeof best);
        for (int64_t k = 0; k < block.depth; k += CHAINS) {
            const double *x = (const double *)block.data + c10i_min(k, block.depth - CHAINS);
            C10I_KEEP_LOOP
            for (int c = 0; c < CHAINS; c++) {
                best[c] = (smallest ? x[c] < best[c] : x[c] > best[c]) ? x[c] : best[c];
                nan_check[c] += x[c];
            }
        }
        for (int c = 1; c < CHAINS; c++) {
            best[0] = (smallest ? best[c] < best[0] : best[c] > best[0]) ? best[c] : best[0];
            nan_check[0] += nan_check[c];
        }
        states[i] = best[0];
        if (best[0] == 0 || isnan(nan_check[0]))
            exact(states + i, &block);
    }
}

static void quick_max_f64_along(void *states, const c10i_reduce_block *block) {
    extreme_along_f64(states, *block, false);
}

static void quick_min_f64_along(void *states, const c10i_reduce_block *block) {
    extreme_along_f64(states, *block, true);
}

const c10i_reducer c10i_largest[C10I_WIDE_COUNT] = {
    {C10L_FLOAT32, sizeof(float), false, max_f32_along, max_f32_across, exact_max_merge},
    {C10L_FLOAT64, sizeof(double), false, quick_max_f64_along, max_f64_across, max_f64_merge},
    C10I_FOLD(max_i64, C10L_INT64, int64_t),
};

const c10i_reducer c10i_smallest[C10I_WIDE_COUNT] = {
    {C10L_FLOAT32, sizeof(float), false, min_f32_along, min_f32_across, exact_min_merge},
    {C10L_FLOAT64, sizeof(double), false, quick_min_f64_along, min_f64_across, min_f64_merge},
    C10I_FOLD(min_i64, C10L_INT64, int64_t),
};

static c10l_status find_extremes(const c10l_plan *plan, const c10l_tensor *input, bool smallest) {
    enum { WITHIN_INT32 = 1 << C10L_INT8 | 1 << C10L_INT16 | 1 << C10L_UINT16 | 1 << C10L_INT32 };
    static const c10i_reducer of_bytes[] = {C10I_FOLD(max_u8, C10L_UINT8, uint8_t),
                                            C10I_FOLD(min_u8, C10L_UINT8, uint8_t)};
    static const c10i_reducer of_int32[] = {C10I_FOLD(max_i32, C10L_INT32, int32_t),
                                            C10I_FOLD(min_i32, C10L_INT32, int32_t)};
    c10i_reduction reduction = c10i_plain_reduction(plan, smallest ? c10i_smallest : c10i_largest);
    if (plan->dtype == C10L_UINT8)
        reduction.reducer = &of_bytes[smallest];
    else if (c10i_is_among(plan->dtype, WITHIN_INT32))
        reduction.reducer = &of_int32[smallest];
    reduction.results[0].dtype = reduction.reducer->dtype;
    return c10i_reduce(plan, input, &reduction);
}

c10l_status c10i_cpu_amax(const c10l_plan *plan, const c10l_amax_args *args) {
    return find_extremes(plan, args->self, false);
}

c10l_status c10i_cpu_amin(const c10l_plan *plan, const c10l_amin_args *args) {
    return find_extremes(plan, args->self, true);
}

/* The state of a search. The higher rank wins, and of two equal ones the earlier position, so one
 * merge serves every dtype and both ends. */
typedef struct candidate {
    int64_t rank;
    int64_t position;
} candidate;

/* Both zeros have one rank, and NaN has the highest. */
static inline int64_t rank_of_real(double value, bool smallest) {
    const int64_t ordered = ordered_bits((smallest ? -value : value) + 0.0);
    return isnan(value) ? INT64_MAX : ordered;
}

static void merge_candidates(void *states, const void *others, int64_t count) {
    candidate *best = states;
    const candidate *other = others;
    C10I_INDEPENDENT
    for (int64_t i = 0; i < count; i++) {
        const bool wins = (other[i].rank > best[i].rank) | ((other[i].rank == best[i].rank) &
                                                            (other[i].position < best[i].position));
        best[i].position = wins ? other[i].position : best[i].position;
        best[i].rank = c10i_max(other[i].rank, best[i].rank);
    }
}

/* The position of `wanted`, which is among the values. The result is in range even if another
 * thread has changed them. */
static int64_t first_equal(const float *values, int64_t count, float wanted) {
    for (int64_t i = 0; i < count; i += VEC_LANES) {
        const vec_f32 x = c10i_load_up_to(values + i, count - i);
        const uint32_t found = isnan(wanted) ? vec_mask_to_bits(vec_eq(x, x)) ^ C10I_ALL_LANES
                                             : vec_mask_to_bits(vec_eq(x, vec_splat(wanted)));
        if (found)
            return c10i_min(i + __builtin_ctz(found), count - 1);
    }
    return 0;
}

/* The position of the first extreme, or -1 where there may be a NaN. Each lane notes the first
 * group that has its extreme, so only one group is read again. */
C10I_INLINE int64_t quick_search(const float *values, int64_t count, float *best, bool smallest) {
    vec_f32 nan_check = vec_zero();
    vec_f32 extremes = extreme_of_four(values, VEC_LANES, &nan_check, smallest);
    vec_f32 starts = vec_zero();
    for (int32_t next = GROUP; next < count; next += GROUP) {
        const int32_t start = (int32_t)c10i_min(next, count - GROUP);
        const vec_f32 x = extreme_of_four(values + start, VEC_LANES, &nan_check, smallest);
        starts = vec_select(smallest ? vec_lt(x, extremes) : vec_lt(extremes, x),
                            vec_splat((float)start), starts);
        extremes = quick_extreme(extremes, x, smallest);
    }
    if (has_nan(nan_check))
        return -1;
    *best = c10i_quick_extreme_lane(extremes, smallest);
    const vec_f32 wanted = vec_splat(*best);
    const vec_f32 last = vec_splat((float)(count - GROUP));
    const int64_t start =
        (int64_t)c10i_quick_extreme_lane(vec_select(vec_eq(extremes, wanted), starts, last), true);
    uint64_t found = (uint64_t)1 << (GROUP - 1);
    VEC_UNROLL
    for (int k = 0; k < GROUP; k += VEC_LANES)
        found |= (uint64_t)vec_mask_to_bits(vec_eq(vec_load(values + start + k), wanted)) << k;
    return start + __builtin_ctzll(found);
}

C10I_INLINE void search_along_f32(candidate *states, c10i_reduce_block block, bool smallest) {
    c10i_reduce_block row = block;
    row.width = 1;
    for (int64_t i = 0; i < block.width; i++) {
        float best;
        row.data = block.data + i * block.width_step;
        const float *values = (const float *)row.data;
        int64_t k = row.depth >= GROUP ? quick_search(values, row.depth, &best, smallest) : -1;
        if (k < 0) {
            (smallest ? exact_min_along : exact_max_along)(&best, &row);
            k = first_equal(values, row.depth, best);
        }
        states[i] = (candidate){rank_of_real(best, smallest), row.position + k * row.position_step};
    }
}

static void search_across_f32(candidate *states, c10i_reduce_block block, bool smallest) {
    const vec_f32 sign = vec_splat(smallest ? -1 : 1);
    for (int64_t i = 0; i < block.width; i += VEC_LANES) {
        const int64_t lanes = c10i_min(block.width - i, VEC_LANES);
        vec_f32 best = vec_splat(-INFINITY);
        vec_f32 best_row = vec_zero();
        /* From the last row back, so that a tie or a NaN always replaces what there is. */
        for (int32_t k = (int32_t)block.depth - 1; k >= 0; k--) {
            const float *from = (const float *)(block.data + k * block.depth_step) + i;
            const vec_f32 x = vec_mul(c10i_load_up_to(from, lanes), sign);
            const vec_f32 row = vec_splat((float)k);
            const vec_mask is_number = vec_eq(x, x);
            best_row = vec_select(is_number, vec_select(vec_le(best, x), row, best_row), row);
            best = vec_select(is_number, vec_greater_or_second(x, best), x);
        }
        float values[VEC_LANES];
        float rows[VEC_LANES];
        vec_store(values, best);
        vec_store(rows, best_row);
        for (int64_t lane = 0; lane < lanes; lane++)
            states[i + lane] =
                (candidate){rank_of_real(values[lane], false),
                            block.position + (int32_t)rows[lane] * block.position_step};
    }
}

/* The rank of element `i` among float64 or int64 elements. */
C10I_INLINE int64_t rank_at(const char *elements, int64_t i, bool is_real, bool smallest) {
    return is_real ? rank_of_real(((const double *)elements)[i], smallest)
                   : ((const int64_t *)elements)[i] ^ -(int64_t)smallest;
}

C10I_INLINE void search_along(candidate *states, c10i_reduce_block block, bool is_real,
                              bool smallest) {
    for (int64_t i = 0; i < block.width; i++) {
        const char *row = block.data + i * block.width_step;
        int64_t best = INT64_MIN;
        for (int64_t k = 0; k < block.depth; k++)
            best = c10i_max(best, rank_at(row, k, is_real, smallest));
        int64_t first = 0;
        while (first + 1 < block.depth && rank_at(row, first, is_real, smallest) != best)
            first++;
        states[i] = (candidate){best, block.position + first * block.position_step};
    }
}

C10I_INLINE void search_across(candidate *states, c10i_reduce_block block, bool is_real,
                               bool smallest) {
    for (int64_t i = 0; i < block.width; i++) {
        int64_t best = INT64_MIN;
        int64_t first = 0;
        for (int64_t k = 0; k < block.depth; k++) {
            const int64_t rank = rank_at(block.data + k * block.depth_step, i, is_real, smallest);
            first = rank > best ? k : first;
            best = c10i_max(best, rank);
        }
        states[i] = (candidate){best, block.position + first * block.position_step};
    }
}

#define SEARCH(name, dtype)                                                                        \
    {dtype, sizeof(candidate), true, name##_along, name##_across, merge_candidates}

DEFINE_SEARCH(argmax_f32, search_along_f32, search_across_f32, false)
DEFINE_SEARCH(argmin_f32, search_along_f32, search_across_f32, true)
DEFINE_SEARCH(argmax_f64, search_along, search_across, true, false)
DEFINE_SEARCH(argmin_f64, search_along, search_across, true, true)
DEFINE_SEARCH(argmax_i64, search_along, search_across, false, false)
DEFINE_SEARCH(argmin_i64, search_along, search_across, false, true)

static const c10i_reducer first_largest[C10I_WIDE_COUNT] = {
    SEARCH(argmax_f32, C10L_FLOAT32),
    SEARCH(argmax_f64, C10L_FLOAT64),
    SEARCH(argmax_i64, C10L_INT64),
};

static const c10i_reducer first_smallest[C10I_WIDE_COUNT] = {
    SEARCH(argmin_f32, C10L_FLOAT32),
    SEARCH(argmin_f64, C10L_FLOAT64),
    SEARCH(argmin_i64, C10L_INT64),
};

static void positions_of(void *results, const void *states, int64_t count, const void *constants) {
    (void)constants;
    C10I_INDEPENDENT
    for (int64_t i = 0; i < count; i++)
        ((int64_t *)results)[i] = ((const candidate *)states)[i].position;
}

static c10l_status find_positions(const c10l_plan *plan, const c10l_tensor *input,
                                  const c10i_reducer *searches) {
    c10i_reduction reduction = c10i_plain_reduction(plan, searches);
    reduction.results[0].dtype = C10L_DTYPE_AUTO;
    reduction.results[plan->output_count - 1] = (c10i_result){C10L_INT64, positions_of};
    return c10i_reduce(plan, input, &reduction);
}

c10l_status c10i_cpu_argmax(const c10l_plan *plan, const c10l_argmax_args *args) {
    return find_positions(plan, args->self, first_largest);
}

c10l_status c10i_cpu_argmin(const c10l_plan *plan, const c10l_argmin_args *args) {
    return find_positions(plan, args->self, first_smallest);
}

/* The values are read from the input, since a rank does not keep the sign of a zero. */
static c10l_status find_values_and_positions(const c10l_plan *plan, const c10l_tensor *input,
                                             int64_t dim, const c10i_reducer *searches) {
    C10I_TRY(find_positions(plan, input, searches));
    const int64_t size = c10i_item_size(input->dtype);
    const int64_t step = input->ndim > 0 ? input->strides[dim] * size : 0;
    int64_t sizes[C10L_MAX_DIMS];
    for (int32_t d = 0; d < input->ndim; d++)
        sizes[d] = d == dim ? 1 : input->sizes[d];
    c10l_iter starts;
    c10i_iter_start(&starts, sizes, input->ndim);
    c10i_iter_add_strided(&starts, input->data, input->dtype, input->strides, input->ndim);
    c10i_iter_merge(&starts);

    /* The positions may be in an `out` tensor that another thread writes to, so each is read once
     * and clamped. */
    const volatile uint64_t *positions = (const uint64_t *)plan->outputs[1]->data;
    const uint64_t last = input->ndim > 0 ? (uint64_t)input->sizes[dim] - 1 : 0;
    char *values = plan->outputs[0]->data;
    c10i_cursor cursor;
    c10i_cursor_seek(&cursor, &starts, 1, 0);
    for (int64_t done = 0; done < starts.numel; c10i_cursor_next(&cursor)) {
        for (int64_t i = 0; i < starts.sizes[0]; i++, done++) {
            const uint64_t found = positions[done];
            const int64_t position = (int64_t)(found < last ? found : last);
            c10i_copy_element(values + done * size,
                              cursor.data[0] + i * starts.strides[0][0] + position * step, size);
        }
    }
    return C10L_OK;
}

c10l_status c10i_cpu_max_dim(const c10l_plan *plan, const c10l_max_dim_args *args) {
    return find_values_and_positions(plan, args->self, args->dim, first_largest);
}

c10l_status c10i_cpu_min_dim(const c10l_plan *plan, const c10l_min_dim_args *args) {
    return find_values_and_positions(plan, args->self, args->dim, first_smallest);
}
