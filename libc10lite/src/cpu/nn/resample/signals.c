/* The loops of signals.h. They find each output's taps as they come to it, and sum in double. */
#include "cpu/nn/resample/signals.h"

#include "cpu/driver/tasks.h"
#include "tensor/tensor.h"

enum {
    MOST_SIGNALS = 4, /* more repay a band, which they share */
    STRETCH = 4096,   /* the outputs of a task, unless it is transposed and has a whole signal */
};

typedef struct signals {
    c10i_resized_axis axis;
    const c10l_tensor *input;
    const c10l_tensor *output;
} signals;

/* An output is made of the input `below`, and if it blends, by `fraction` of the next one. */
typedef struct place {
    int64_t below;
    bool blends;
    double fraction;
} place;

C10I_INLINE place place_of(const c10i_resized_axis *axis, int64_t output, bool is_linear) {
    const double position = c10i_position_of(axis, (double)output);
    if (position >= (double)(axis->inputs - 1))
        return (place){axis->inputs - 1};
    if (!(position >= 0))
        return (place){0};
    const int64_t below = (int64_t)position;
    return (place){below, is_linear, position - (double)below};
}

C10I_INLINE double load(const char *data, int64_t at, bool is_double) {
    return is_double ? ((const double *)data)[at] : ((const float *)data)[at];
}

C10I_INLINE void store(char *data, int64_t at, double value, bool is_double) {
    if (is_double)
        ((double *)data)[at] = value;
    else
        ((float *)data)[at] = (float)value;
}

C10I_INLINE void resize_stretch(const signals *job, int64_t task, bool is_linear, bool is_double) {
    const c10i_resized_axis axis = job->axis;
    const int64_t size = c10i_item_size(job->input->dtype);
    const int64_t stretches = c10i_ceil_div(axis.outputs, STRETCH);
    const char *from = job->input->data + task / stretches * axis.inputs * size;
    char *to = job->output->data + task / stretches * axis.outputs * size;
    const int64_t first = task % stretches * STRETCH;
    const int64_t end = c10i_min(first + STRETCH, axis.outputs);
    for (int64_t i = first; i < end; i++) {
        const place at = place_of(&axis, i, is_linear);
        double value = load(from, at.below, is_double);
        if (at.blends)
            value = (1 - at.fraction) * value + at.fraction * load(from, at.below + 1, is_double);
        store(to, i, value, is_double);
    }
}

/* Since places never move back, only the sums of two inputs are open at a time. */
C10I_INLINE void resize_back(const signals *job, int64_t signal, bool is_linear, bool is_double) {
    const c10i_resized_axis axis = job->axis;
    const int64_t size = c10i_item_size(job->input->dtype);
    const char *from = job->input->data + signal * axis.outputs * size;
    char *to = job->output->data + signal * axis.inputs * size;
    int64_t done = 0;
    double sum = 0, next_sum = 0;
    for (int64_t i = 0; i <= axis.outputs; i++) {
        const place at = i < axis.outputs ? place_of(&axis, i, is_linear) : (place){axis.inputs};
        for (; done < at.below; sum = next_sum, next_sum = 0)
            store(to, done++, sum, is_double);
        const double value = i < axis.outputs ? load(from, i, is_double) : 0;
        sum += at.blends ? (1 - at.fraction) * value : value;
        if (at.blends)
            next_sum += at.fraction * value;
    }
}

C10I_INLINE void resize(const signals *job, int64_t task, bool is_linear, bool is_double) {
    if (job->axis.how->transposed)
        resize_back(job, task, is_linear, is_double);
    else
        resize_stretch(job, task, is_linear, is_double);
}

/* Each call with constants compiles to loops of its own. */
static void run_task(const void *context, int64_t task, void *scratch) {
    (void)scratch;
    const signals *job = context;
    const bool is_linear = job->axis.how->filter == C10I_FILTER_LINEAR;
    if (job->input->dtype == C10L_FLOAT64)
        resize(job, task, is_linear, true);
    else if (is_linear)
        resize(job, task, true, false);
    else
        resize(job, task, false, false);
}

bool c10i_has_few_signals(const c10i_resampling *how, const c10l_tensor *input,
                          const c10l_tensor *output) {
    return input->ndim == 3 && input->sizes[0] * input->sizes[1] <= MOST_SIGNALS &&
           input->sizes[2] != output->sizes[2] &&
           (input->dtype == C10L_FLOAT32 || input->dtype == C10L_FLOAT64) &&
           (c10i_only_copies(how) || (how->filter == C10I_FILTER_LINEAR && !how->antialias));
}

c10l_status c10i_resize_signals(const c10i_resampling *how, const c10l_tensor *input,
                                const c10l_tensor *output, double scale) {
    enum { MULTIPLY_ADDS_PER_PLACE = 64 }; /* the cost of finding one, which is not vectorized */
    const signals job = {c10i_describe_resized_axis(how, input->sizes[2], output->sizes[2], scale),
                         input, output};
    const int64_t count = input->sizes[0] * input->sizes[1];
    const int64_t stretches = how->transposed ? 1 : c10i_ceil_div(job.axis.outputs, STRETCH);
    const double work = MULTIPLY_ADDS_PER_PLACE * (double)(count * job.axis.outputs);
    return c10i_run_tasks(&(c10i_tasks){run_task, &job, count * stretches}, c10i_threads_for(work));
}
