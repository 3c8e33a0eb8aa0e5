/* Cuts a range into numbered parts and runs them on the pool, for work in several passes whose
 * parts each keep something from one pass to the next. */
#pragma once

#include "base/common.h"

#include <c10lite/parallel.h>

typedef void (*c10i_part_fn)(const void *context, int64_t part, int64_t begin, int64_t end);

typedef struct c10i_parts {
    c10i_part_fn run;
    const void *context;
    int64_t length;
    int64_t part_length;
} c10i_parts;

static inline c10l_status c10i_run_some_parts(void *context, int64_t first, int64_t last) {
    const c10i_parts *parts = context;
    for (int64_t part = first; part < last; part++) {
        const int64_t begin = c10i_min(part * parts->part_length, parts->length);
        parts->run(parts->context, part, begin,
                   c10i_min(begin + parts->part_length, parts->length));
    }
    return C10L_OK;
}

/* It cannot fail: if the pool has no memory to start the loop, this thread does the work. */
static inline void c10i_run_parts(c10i_part_fn run, const void *context, int64_t length,
                                  int64_t count) {
    if (count == 1) {
        run(context, 0, 0, length);
        return;
    }
    c10i_parts parts = {run, context, length, c10i_ceil_div(length, count)};
    if (c10l_parallel_for(0, count, 1, c10i_run_some_parts, &parts) != C10L_OK) {
        c10l_clear_error();
        c10i_run_some_parts(&parts, 0, count);
    }
}
