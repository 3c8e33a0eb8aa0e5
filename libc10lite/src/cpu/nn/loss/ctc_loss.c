/* Connectionist temporal classification (Graves, Fernandez, Gomez and Schmidhuber, 2006), by the
 * forward-backward algorithm, with a task for each sequence.
 *
 * A target of n labels has 2n + 1 states: its labels, with blanks between and around them. In each
 * time step a path stays, takes the next state, or skips a blank between unequal labels. The pass
 * backwards in time is the same walk over the reversed target.
 *
 * Log-probabilities of paths grow with the length, so they are kept in float64. Only exp and log,
 * whose arguments are differences, run in the tensor's precision. The gradient repeats the forward
 * pass, so the table of all steps and states is only ever held for one sequence per thread. */
#include "cpu/driver/lanes.h"
#include "cpu/driver/staging.h"
#include "cpu/driver/tasks.h"
#include "cpu_kernels.h"

#include <float.h>
#include <inttypes.h>

enum {
    MOVES = 3,       /* a state is reached from itself, or from one of the two before it */
    CELL_COST = 100, /* of one state in one step, in multiply-adds */
};

typedef struct ctc_job {
    c10l_tensor *log_probs;
    c10l_tensor *targets;
    c10l_tensor *input_lengths;
    c10l_tensor *target_lengths;
    int64_t blank;
    bool zero_infinity;
    c10l_tensor *scale;     /* C10L_NONE for the loss itself */
    c10l_tensor *direction; /* C10L_NONE but for the curvature */

    const c10l_tensor *output;
    int64_t *starts; /* of each sequence's labels in targets */
    int64_t most_steps;
    int64_t most_states;
} ctc_job;

VEC_INLINE vec_f32 load_narrowed(const double *from) {
    float lanes[VEC_LANES];
    C10I_KEEP_LOOP
    for (int i = 0; i < VEC_LANES; i++)
        lanes[i] = (float)from[i];
    return vec_load(lanes);
}

VEC_INLINE void store_widened(double *to, vec_f32 values) {
    float lanes[VEC_LANES];
    vec_store(lanes, values);
    C10I_KEEP_LOOP
    for (int i = 0; i < VEC_LANES; i++)
        to[i] = lanes[i];
}

/* Both take a row that is padded to whole vectors. */
static void exp_each(double *row, int64_t count, c10l_dtype precision) {
    for (int64_t i = 0; i < count && precision == C10L_FLOAT64; i++)
        row[i] = exp(row[i]);
    for (int64_t i = 0; i < count && precision == C10L_FLOAT32; i += VEC_LANES)
        store_widened(row + i, vec_exp(load_narrowed(row + i)));
}

static void log_each(double *row, int64_t count, c10l_dtype precision) {
    for (int64_t i = 0; i < count && precision == C10L_FLOAT64; i++)
        row[i] = log(row[i]);
    for (int64_t i = 0; i < count && precision == C10L_FLOAT32; i += VEC_LANES)
        store_widened(row + i, vec_log(load_narrowed(row + i)));
}

/* A walk over the states of one sequence. Each array has a row of `width`, unless it says more. */
typedef struct walk {
    const ctc_job *job;
    int64_t sequence;
    int64_t states;
    int64_t width;
    int64_t *classes;
    double *skips;    /* 0 where a state can be reached by a skip, and else -inf */
    double *paths;    /* the log-probability of all paths to each state; valid from index -2 */
    double *tangents; /* of `paths`, along the job's direction; valid from index -2 */
    double *shares;   /* a row for each move */
    double *totals;
} walk;

/* Those arrays, and a row for the indices below 0 of two of them. */
enum { WALK_ROWS = 5 + MOVES + 2 };

static int64_t item_of(const c10l_tensor *vector, int64_t index) {
    return ((const int64_t *)vector->data)[index];
}

/* Before the first step, all paths are at the first state. */
static walk start_walk(const ctc_job *job, int64_t sequence, bool backwards, double *rows) {
    const int64_t count = item_of(job->target_lengths, sequence);
    const int64_t states = 2 * count + 1;
    const int64_t width = c10i_round_up(states, VEC_LANES);
    const walk self = {job,
                       sequence,
                       states,
                       width,
                       .classes = (int64_t *)rows,
                       .skips = rows + width,
                       .paths = rows + 3 * width,
                       .tangents = rows + 5 * width,
                       .totals = rows + 6 * width,
                       .shares = rows + 7 * width};
    for (int64_t s = 1 - MOVES; s < width; s++) {
        self.paths[s] = s == 0 ? 0 : -INFINITY;
        self.tangents[s] = 0;
    }
    for (int64_t s = 0; s < width; s++) {
        const bool is_label = s % 2 && s < states;
        const int64_t place = job->starts[sequence] + (backwards ? count - 1 - s / 2 : s / 2);
        self.classes[s] = is_label ? item_of(job->targets, place) : job->blank;
        self.skips[s] = is_label && s > 1 && self.classes[s] != self.classes[s - 2] ? 0 : -INFINITY;
    }
    return self;
}

/* Makes one move along all paths. */
static void advance(const walk *self) {
    const c10l_dtype precision = self->job->log_probs->dtype;
    const int64_t width = self->width;
    double *restrict paths = self->paths;
    double *restrict totals = self->totals;
    double *stay = self->shares;
    double *next = stay + width;
    double *skip = next + width;
    C10I_INDEPENDENT
    for (int64_t s = 0; s < width; s++) {
        /* Starting from a finite number keeps inf - inf out of a state that has no path. */
        double largest = paths[s] > -DBL_MAX ? paths[s] : -DBL_MAX;
        const double skipping = paths[s - 2] + self->skips[s];
        largest = paths[s - 1] > largest ? paths[s - 1] : largest;
        largest = skipping > largest ? skipping : largest;
        stay[s] = paths[s] - largest;
        next[s] = paths[s - 1] - largest;
        skip[s] = skipping - largest;
        totals[s] = largest;
    }
    exp_each(self->shares, MOVES * width, precision);
    for (int64_t s = 0; s < width; s++) {
        paths[s] = totals[s];
        totals[s] = stay[s] + next[s] + skip[s];
    }
    double *tangents = self->tangents;
    for (int64_t s = self->states - 1; s >= 0 && self->job->direction != C10L_NONE; s--) {
        const double sum =
            stay[s] * tangents[s] + next[s] * tangents[s - 1] + skip[s] * tangents[s - 2];
        tangents[s] = totals[s] == 0 ? 0 : sum / totals[s];
    }
    log_each(totals, width, precision);
    for (int64_t s = 0; s < width; s++)
        paths[s] += totals[s];
}

static int64_t row_at(const c10l_tensor *tensor, int64_t step, int64_t sequence) {
    return step * tensor->strides[0] + sequence * tensor->strides[1];
}

/* Adds to each state what the tensor has for its class. */
static void add_by_class(const walk *self, double *row, const c10l_tensor *tensor, int64_t step) {
    const char *values = c10i_element_at(tensor, row_at(tensor, step, self->sequence));
    const bool is_wide = tensor->dtype == C10L_FLOAT64;
    for (int64_t s = 0; s < self->states; s++)
        row[s] += is_wide ? ((const double *)values)[self->classes[s]]
                          : ((const float *)values)[self->classes[s]];
}

static void emit(const walk *self, int64_t step) {
    add_by_class(self, self->paths, self->job->log_probs, step);
    if (self->job->direction != C10L_NONE)
        add_by_class(self, self->tangents, self->job->direction, step);
}

/* Rows that the table holds for each step: none for the loss, else the paths, and their tangents.
 */
static int64_t kept_rows(const ctc_job *job) {
    return (job->scale != C10L_NONE) + (job->direction != C10L_NONE);
}

/* A path ends in the last label or the last blank. One more move gathers both in that blank. */
static void walk_forwards(const walk *self, double *table) {
    const int64_t kept = kept_rows(self->job);
    const size_t row_bytes = (size_t)self->width * sizeof *table;
    for (int64_t step = 0; step < item_of(self->job->input_lengths, self->sequence); step++) {
        advance(self);
        emit(self, step);
        for (int64_t k = 0; k < kept; k++)
            memcpy(table + (step * kept + k) * self->width, k ? self->tangents : self->paths,
                   row_bytes);
    }
    advance(self);
}

static void loss_task(const void *context, int64_t sequence, void *scratch) {
    const ctc_job *job = context;
    const walk self = start_walk(job, sequence, false, scratch);
    walk_forwards(&self, scratch);
    const double loss = 0 - self.paths[self.states - 1];
    c10i_write_real(job->output, sequence, job->zero_infinity && loss == INFINITY ? 0 : loss);
}

/* Writes exp(log_probs) less what each state takes from its class, times the scale. The first term
 * is PyTorch's: it makes this the gradient of the logits too, and log_softmax passes none of it. */
static void write_gradient(const walk *self, int64_t step, const double *taken, double *row) {
    const ctc_job *job = self->job;
    const int64_t classes = job->log_probs->sizes[2];
    const double scale = c10i_read_item_or(job->scale, self->sequence, 1);
    c10i_load_run(row, C10L_FLOAT64, job->log_probs, row_at(job->log_probs, step, self->sequence),
                  classes);
    exp_each(row, classes, job->log_probs->dtype);
    for (int64_t c = 0; c < classes && job->direction != C10L_NONE; c++)
        row[c] *= c10i_read_real(job->direction, row_at(job->direction, step, self->sequence) + c);
    for (int64_t s = 0; s < self->states; s++)
        row[self->classes[s]] -= taken[s];
    for (int64_t c = 0; c < classes; c++)
        row[c] *= scale;
    c10i_store_run(job->output, row_at(job->output, step, self->sequence), classes, row,
                   C10L_FLOAT64);
}

static void fill_steps(const ctc_job *job, int64_t sequence, int64_t begin, int64_t end,
                       double value, double *row) {
    const int64_t classes = job->output->sizes[2];
    for (int64_t c = 0; c < c10i_round_up(classes, VEC_LANES); c++)
        row[c] = value;
    for (int64_t step = begin; step < end; step++)
        c10i_store_run(job->output, row_at(job->output, step, sequence), classes, row,
                       C10L_FLOAT64);
}

/* Posteriors sum to 1, so this removes the error that their long walks have in common. */
static void normalize(double *row, int64_t count) {
    double total = 0;
    for (int64_t i = 0; i < count; i++)
        total += row[i];
    const double factor = 1 / total;
    for (int64_t i = 0; i < count; i++)
        row[i] *= factor;
}

/* The posterior of a state at a step is the share of all paths that pass through it. */
static void gradient_task(const void *context, int64_t sequence, void *scratch) {
    const ctc_job *job = context;
    const int64_t steps = item_of(job->input_lengths, sequence);
    double *row = scratch;
    double *rows = row + c10i_round_up(job->output->sizes[2], VEC_LANES);
    walk self = start_walk(job, sequence, false, rows);
    double *table = rows + WALK_ROWS * self.width;
    walk_forwards(&self, table);
    const int64_t last = self.states - 1;
    const double log_likelihood = self.paths[last];
    const double its_tangent = self.tangents[last];

    fill_steps(job, sequence, steps, job->output->sizes[0], 0, row);
    if (log_likelihood == -INFINITY) {
        fill_steps(job, sequence, 0, steps, job->zero_infinity ? 0 : NAN, row);
        return;
    }
    self = start_walk(job, sequence, true, rows);
    double *posterior = self.totals;
    for (int64_t step = steps - 1; step >= 0; step--) {
        const double *earlier = table + step * kept_rows(job) * self.width;
        advance(&self);
        for (int64_t s = 0; s <= last; s++)
            posterior[s] = earlier[last - s] + self.paths[s] - log_likelihood;
        exp_each(posterior, self.states, job->log_probs->dtype);
        normalize(posterior, self.states);
        for (int64_t s = 0; s <= last && job->direction != C10L_NONE; s++)
            posterior[s] *= earlier[self.width + last - s] + self.tangents[s] - its_tangent;
        write_gradient(&self, step, posterior, row);
        emit(&self, step);
    }
}

static c10l_status check_within(const char *name, int64_t value, int64_t most, int64_t sequence) {
    if (value >= 0 && value <= most)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME,
                     "%s of sequence %" PRId64 " is %" PRId64 ", but must be from 0 to %" PRId64,
                     name, sequence, value, most);
}

/* Checks the lengths and the labels, and finds where each target starts and which are longest. */
static c10l_status survey(ctc_job *job) {
    const c10l_tensor *targets = job->targets;
    const int64_t *sizes = job->log_probs->sizes;
    const bool is_padded = targets->ndim == 2;
    int64_t start = 0;
    for (int64_t i = 0; i < sizes[1]; i++) {
        const int64_t steps = item_of(job->input_lengths, i);
        const int64_t count = item_of(job->target_lengths, i);
        const int64_t room = is_padded ? targets->sizes[1] : targets->numel - start;
        C10I_TRY(check_within("the input length", steps, sizes[0], i));
        C10I_TRY(check_within("the target length", count, room, i));
        for (int64_t k = start; k < start + count; k++)
            C10I_TRY(check_within("a label", item_of(targets, k), sizes[2] - 1, i));
        job->starts[i] = start;
        job->most_steps = c10i_max(job->most_steps, steps);
        job->most_states = c10i_max(job->most_states, 2 * count + 1);
        start += is_padded ? room : count;
    }
    if (start != targets->numel)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "the target lengths add up to %" PRId64 ", but there are %" PRId64
                         " labels",
                         start, targets->numel);
    return C10L_OK;
}

/* Steps and sequences may have any strides, so a transposed batch is read where it lies. */
static c10l_tensor *stage_rows(c10i_staging *staging, c10l_tensor *tensor) {
    return tensor == C10L_NONE || tensor->strides[2] == 1 ? tensor
                                                          : c10i_stage_contiguous(staging, tensor);
}

static c10l_status run(const c10l_plan *plan, ctc_job *job) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS & ~C10I_CPU_HALVES, job->log_probs, job->scale,
                               job->direction));
    const int64_t *sizes = job->log_probs->sizes;
    const int64_t batch = sizes[1];
    C10I_STAGING(staging);
    job->log_probs = stage_rows(&staging, job->log_probs);
    job->direction = stage_rows(&staging, job->direction);
    job->targets = c10i_stage_copy(&staging, job->targets, C10L_INT64);
    job->input_lengths = c10i_stage_copy(&staging, job->input_lengths, C10L_INT64);
    job->target_lengths = c10i_stage_copy(&staging, job->target_lengths, C10L_INT64);
    const c10l_tensor *starts = c10i_stage_scratch(&staging, &batch, 1, C10L_INT64);
    C10I_TRY(staging.status);
    job->starts = (int64_t *)starts->data;
    job->output = plan->outputs[0];
    C10I_TRY(survey(job));
    if (job->output->numel == 0)
        return C10L_OK;

    const bool is_gradient = job->scale != C10L_NONE;
    const double width = (double)c10i_round_up(job->most_states, VEC_LANES);
    const double row = is_gradient ? (double)c10i_round_up(sizes[2], VEC_LANES) : 0;
    const double steps = (double)job->most_steps;
    const double bytes =
        (row + (WALK_ROWS + (double)kept_rows(job) * steps) * width) * sizeof(double);
    if (bytes > 0x1p52)
        return c10l_fail(C10L_ERROR_OUT_OF_MEMORY, "a sequence would need %g bytes", bytes);
    const c10i_tasks tasks = {is_gradient ? gradient_task : loss_task, job, batch, (int64_t)bytes};
    return c10i_run_tasks(&tasks,
                          c10i_threads_for((double)batch * steps * (width + row) * CELL_COST));
}

c10l_status c10i_cpu_native_ctc_loss(const c10l_plan *plan, const c10l_native_ctc_loss_args *args) {
    return run(plan,
               &(ctc_job){args->log_probs, args->targets, args->input_lengths, args->target_lengths,
                          args->blank, args->zero_infinity, C10L_NONE, C10L_NONE});
}

c10l_status c10i_cpu_native_ctc_loss_backward(const c10l_plan *plan,
                                              const c10l_native_ctc_loss_backward_args *args) {
    return run(plan,
               &(ctc_job){args->log_probs, args->targets, args->input_lengths, args->target_lengths,
                          args->blank, args->zero_infinity, args->scale, C10L_NONE});
}

c10l_status c10i_cpu_native_ctc_loss_curvature(const c10l_plan *plan,
                                               const c10l_native_ctc_loss_curvature_args *args) {
    return run(plan,
               &(ctc_job){args->log_probs, args->targets, args->input_lengths, args->target_lengths,
                          args->blank, args->zero_infinity, args->scale, args->direction});
}
