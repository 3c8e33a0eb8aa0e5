/* Part of reduce.c: the kept and the reduced dimensions of a tensor, each as a short list. */
#pragma once

#include "tensor/tensor.h"

/* One dimension, or several that have been merged. */
typedef struct axis {
    int64_t size;
    int64_t step;       /* through the input, in bytes */
    int64_t index_step; /* through the row-major order of the list's dimensions */
} axis;

/* There is always one axis. The first is cut into pieces; the others are taken a step at a time. */
typedef struct axes {
    int32_t count;
    int64_t numel;
    int64_t piece_size;
    int64_t pieces_per_line;
    int64_t piece_count;
    axis items[C10L_MAX_DIMS];
} axes;

typedef struct piece {
    int64_t size;
    int64_t offset; /* in bytes */
    int64_t index;
} piece;

/* A step of 0 counts as the longest, since nothing along it is adjacent. */
static inline bool is_inside(axis a, axis b) {
    return a.step != 0 && (b.step == 0 || a.step < b.step);
}

static inline void merge_axes(axes *list) {
    int32_t last = 0;
    for (int32_t d = 1; d < list->count; d++) {
        axis *inner = &list->items[last];
        const axis outer = list->items[d];
        if (inner->step * inner->size == outer.step &&
            inner->index_step * inner->size == outer.index_step)
            inner->size *= outer.size;
        else
            list->items[++last] = outer;
    }
    list->count = last + 1;
}

/* Lists a set of dimensions, innermost in memory first. Without an index, more of them merge. */
static inline void collect_axes(axes *list, const c10l_tensor *tensor, uint64_t dims,
                                bool indexed) {
    const int64_t item_size = tensor->numel > 0 ? c10i_item_size(tensor->dtype) : 0;
    list->count = 0;
    list->numel = 1;
    list->items[0] = (axis){.size = 1};
    for (int32_t d = tensor->ndim - 1; d >= 0; d--) {
        if (!(dims >> d & 1) || tensor->sizes[d] == 1)
            continue;
        const axis next = {tensor->sizes[d], tensor->strides[d] * item_size,
                           indexed ? list->numel : 0};
        int32_t place = list->count++;
        for (; place > 0 && is_inside(next, list->items[place - 1]); place--)
            list->items[place] = list->items[place - 1];
        list->items[place] = next;
        list->numel *= next.size;
    }
    if (list->numel == 0) {
        list->count = 1;
        list->items[0] = (axis){.size = 0};
    }
    merge_axes(list);
}

static inline void put_longest_first(axes *list) {
    for (int32_t d = 1; d < list->count; d++) {
        const axis first = list->items[0];
        if (list->items[d].size > first.size) {
            list->items[0] = list->items[d];
            list->items[d] = first;
        }
    }
}

/* An empty list gets one empty piece. */
static inline void cut_axes(axes *list, int64_t largest_piece) {
    const int64_t size = list->items[0].size;
    list->piece_size = c10i_max(c10i_min(size, largest_piece), 1);
    list->pieces_per_line = size <= largest_piece ? 1 : c10i_ceil_div(size, list->piece_size);
    list->piece_count = list->pieces_per_line;
    for (int32_t d = 1; d < list->count; d++)
        list->piece_count *= list->items[d].size;
}

static inline piece piece_at(const axes *list, int64_t number) {
    const axis first = list->items[0];
    int64_t line = list->count > 1 ? number / list->pieces_per_line : 0;
    const int64_t start = (number - line * list->pieces_per_line) * list->piece_size;
    piece found = {c10i_min(list->piece_size, first.size - start), start * first.step,
                   start * first.index_step};
    for (int32_t d = 1; line > 0; d++) {
        const axis outer = list->items[d];
        found.offset += line % outer.size * outer.step;
        found.index += line % outer.size * outer.index_step;
        line /= outer.size;
    }
    return found;
}
