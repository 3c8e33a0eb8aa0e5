/* Copies between contiguous planes and pixels. */
#include "cpu/driver/block.h"
#include "cpu/driver/tasks.h"
#include "cpu/nn/conv/channels_last.h"
#include "ops/nn/pixels.h"
#include "ops/shape/copy.h"

typedef struct transposition {
    char *to;
    char *from;
    int64_t channels;
    int64_t pixels; /* of one image */
    bool to_planes;
} transposition;

enum { PIXELS_AT_ONCE = 256 }; /* at most; each plane is then a stream of 1 KiB */

static void transpose_pixels(const void *context, int64_t task, void *scratch) {
    (void)scratch;
    const transposition *job = context;
    const int64_t size = sizeof(float);
    const int64_t parts = c10i_ceil_div(job->pixels, PIXELS_AT_ONCE);
    const int64_t length = c10i_round_up(c10i_ceil_div(job->pixels, parts), VEC_LANES);
    const int64_t first = task % parts * length;
    const int64_t count = c10i_min(length, job->pixels - first);
    const int64_t image = task / parts * job->channels * job->pixels;
    const int64_t in_planes = (image + first) * size;
    const int64_t in_pixels = (image + first * job->channels) * size;
    if (job->to_planes)
        c10i_copy_block((c10i_block){job->to + in_planes, size, job->pixels * size},
                        (c10i_block){job->from + in_pixels, job->channels * size, size}, count,
                        job->channels, size);
    else
        c10i_copy_block((c10i_block){job->to + in_pixels, size, job->channels * size},
                        (c10i_block){job->from + in_planes, job->pixels * size, size},
                        job->channels, count, size);
}

c10l_status c10i_copy_planes(c10l_tensor *to, c10l_tensor *from, int axes) {
    enum { MULTIPLY_ADDS_PER_MOVE = 16 };
    if (to->contiguous == from->contiguous || !c10i_has_pixels(to->contiguous ? from : to, axes))
        return c10i_copy(to, from);
    const transposition job = {to->data, from->data, c10i_channels_of(to, axes),
                               c10i_product(to->sizes + to->ndim - axes, axes), to->contiguous};
    const int64_t images = to->numel / job.channels / job.pixels;
    const c10i_tasks tasks = {transpose_pixels, &job,
                              images * c10i_ceil_div(job.pixels, PIXELS_AT_ONCE)};
    return c10i_run_tasks(&tasks, c10i_threads_for((double)to->numel * MULTIPLY_ADDS_PER_MOVE));
}
