/* masked_scatter. A first pass counts the true elements in each part of the mask, which tells every
 * part where its values begin. */
#include "cpu/driver/staging.h"
#include "cpu/driver/tasks.h"
#include "cpu_kernels.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_PARTS = 64 /* for their starts to fit on the stack */, WORD = sizeof(uint64_t) };

typedef struct fill_job {
    const c10l_tensor *result;
    const c10l_tensor *source; /* contiguous */
    const uint8_t *mask;       /* a private copy, so that both passes see the same */
    int64_t *starts;           /* for each part, the values that those before it take */
} fill_job;

static void count_part(const void *context, int64_t part, int64_t begin, int64_t end) {
    enum { RUN = 240 /* whole vectors, whose count fits a byte */ };
    const fill_job *job = context;
    int64_t total = 0;
    for (int64_t start = begin; start < end; start += RUN) {
        uint8_t count = 0;
        for (int64_t i = start; i < c10i_min(start + RUN, end); i++)
            count += job->mask[i] != 0;
        total += count;
    }
    job->starts[part + 1] = total;
}

/* A word of the mask that is all true or all false, as most are in long runs, takes one step. In
 * any other, a place that is not picked is copied to itself, which needs no branch. */
C10I_INLINE void fill_places(char *to, const char *from, const uint8_t *mask, int64_t count,
                             size_t size) {
    for (; count > 0; count -= WORD, mask += WORD) {
        uint64_t word = 2; /* neither kind */
        if (count >= WORD)
            memcpy(&word, mask, WORD);
        if (word == 0) {
            to += WORD * size;
        } else if (word == UINT64_MAX / UINT8_MAX) {
            memcpy(to, from, WORD * size);
            to += WORD * size;
            from += WORD * size;
        } else {
            for (int64_t i = 0; i < c10i_min(count, WORD); i++, to += size) {
                const char *const choices[] = {to, from};
                const size_t is_picked = mask[i] != 0;
                memmove(to, choices[is_picked], size);
                from += is_picked * size;
            }
        }
    }
}

static void fill_part(const void *context, int64_t part, int64_t begin, int64_t end) {
    const fill_job *job = context;
    char *to = c10i_element_at(job->result, begin);
    const char *from = c10i_element_at(job->source, job->starts[part]);
    const uint8_t *mask = job->mask + begin;
    switch (c10i_item_size(job->result->dtype)) {
    case 1:
        fill_places(to, from, mask, end - begin, 1);
        break;
    case 2:
        fill_places(to, from, mask, end - begin, 2);
        break;
    case 4:
        fill_places(to, from, mask, end - begin, 4);
        break;
    case 8:
        fill_places(to, from, mask, end - begin, 8);
        break;
    default:
        fill_places(to, from, mask, end - begin, 16);
    }
}

c10l_status c10i_cpu_masked_scatter(const c10l_plan *plan, const c10l_masked_scatter_args *args) {
    enum { COST_OF_A_PLACE = 8 /* in multiply-adds */ };
    c10l_tensor *result = plan->outputs[0];
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_STORABLE, result));
    C10I_STAGING(staging);
    c10l_tensor *mask = c10i_stage_scratch(&staging, result->sizes, result->ndim, C10L_BOOL);
    const c10l_tensor *source = c10i_stage_contiguous(&staging, args->source);
    C10I_TRY(staging.status);
    C10I_TRY(c10i_copy(mask, args->mask));

    int64_t starts[MOST_PARTS + 1] = {0};
    const fill_job job = {result, source, (const uint8_t *)mask->data, starts};
    const int64_t parts =
        c10i_min(c10i_threads_for(COST_OF_A_PLACE * (double)result->numel), MOST_PARTS);
    c10i_run_parts(count_part, &job, result->numel, parts);
    for (int64_t part = 0; part < parts; part++)
        starts[part + 1] += starts[part];
    if (starts[parts] > source->numel)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "the mask picks %" PRId64 " places, but source has only %" PRId64
                         " elements",
                         starts[parts], source->numel);
    C10I_TRY(c10i_copy(result, args->self));
    if (starts[parts] > 0)
        c10i_run_parts(fill_part, &job, result->numel, parts);
    return C10L_OK;
}
