/* randperm and multinomial, where each choice can depend on those before it. */
#include "cpu/create/sample.h"
#include "cpu/driver/cast.h"
#include "cpu/driver/staging.h"
#include "cpu/driver/tasks.h"
#include "cpu/gemm/gemm.h"
#include "cpu_kernels.h"

#include <float.h>
#include <inttypes.h>

enum { CHUNK = C10I_CHUNK_VALUES, CHUNK_WORDS = 2 * CHUNK + C10I_SPARE_WORDS };

/* The inside-out Fisher-Yates shuffle: each number takes a random place so far, whose holder moves
 * to the end. */
static void shuffle(int64_t *numbers, int64_t count, c10l_generator_state state) {
    uint32_t buffer[CHUNK_WORDS];
    for (int64_t first = 0; first < count; first += CHUNK) {
        const int64_t end = c10i_min(first + CHUNK, count);
        const uint32_t *words =
            c10i_random_words(buffer, state, 2 * (uint64_t)first, 2 * (end - first));
        for (int64_t i = first; i < end; i++, words += 2) {
            const uint64_t place = c10l_integer_below((uint64_t)i + 1, words, state, (uint64_t)i);
            numbers[i] = i;
            numbers[i] = numbers[place];
            numbers[place] = i;
        }
    }
}

c10l_status c10i_cpu_randperm(const c10l_plan *plan, const c10l_randperm_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_STORABLE, plan->outputs[0]));
    C10I_STAGING(staging);
    c10l_tensor *numbers = c10i_stage_output(&staging, plan->outputs[0], C10L_INT64);
    C10I_TRY(staging.status);
    c10l_generator_state state;
    C10I_TRY(c10l_generator_draw(args->generator, &state));
    shuffle((int64_t *)numbers->data, args->n, state);
    return c10i_undo_draw_if_failed(args->generator, state, c10i_write_back(&staging));
}

/* A row's n weights are the leaves, n to 2n - 1, of a sum tree, in which node i is the sum of nodes
 * 2i and 2i + 1. Choosing a category or taking one out then takes log n steps. */
typedef struct multinomial_job {
    c10i_matrix weights;
    int64_t categories;
    int64_t samples;
    bool replacement;
    int64_t *chosen;
    c10l_generator_state state;
} multinomial_job;

static void load_weights(double *to, const multinomial_job *job, int64_t row, int64_t first,
                         int64_t count) {
    c10i_load_matrix(to, C10L_FLOAT64, count, c10i_matrix_at(job->weights, row, first), 1, count);
}

static void sum_tree(double *tree, int64_t leaves) {
    for (int64_t end = leaves; end > 1; end = (end + 1) / 2) {
        C10I_INDEPENDENT
        for (int64_t node = (end + 1) / 2; node < end; node++)
            tree[node] = tree[2 * node] + tree[2 * node + 1];
    }
}

static void build_tree(double *tree, const multinomial_job *job, int64_t row) {
    const int64_t leaves = job->categories;
    load_weights(tree + leaves, job, row, 0, leaves);
    sum_tree(tree, leaves);
    if (tree[1] <= DBL_MAX)
        return;
    /* The total overflowed. No weight may vanish, so the tiniest stay as they are. */
    for (int64_t node = leaves; node < 2 * leaves; node++)
        tree[node] *= tree[node] > 0x1p-900 ? 0x1p-32 : 1;
    sum_tree(tree, leaves);
}

static void choose_in_row(const void *context, int64_t row, void *scratch) {
    const multinomial_job *job = context;
    int64_t *chosen = job->chosen + row * job->samples;
    double *tree = scratch;
    build_tree(tree, job, row);

    uint32_t buffer[CHUNK_WORDS];
    const uint32_t *words = NULL;
    int64_t i = 0;
    for (; i < job->samples && tree[1] > 0; i++) {
        if (i % CHUNK == 0)
            words = c10i_random_words(buffer, job->state, 2 * (uint64_t)(row * job->samples + i),
                                      2 * c10i_min(CHUNK, job->samples - i));
        const double fraction = c10l_fraction_f64(words + 2 * (i % CHUNK));
        const int64_t leaf = c10l_find_leaf(tree, job->categories, fraction);
        chosen[i] = leaf - job->categories;
        if (!job->replacement)
            c10l_remove_leaf(tree, leaf);
    }
    /* As in PyTorch, categories of no weight follow once the others have run out. */
    if (i < job->samples)
        load_weights(tree, job, row, 0, job->categories);
    for (int64_t category = 0; i < job->samples && category < job->categories; category++) {
        if (tree[category] == 0)
            chosen[i++] = category;
    }
}

static bool has_weight(const multinomial_job *job, int64_t row) {
    double weights[CHUNK];
    for (int64_t first = 0; first < job->categories; first += CHUNK) {
        const int64_t count = c10i_min(CHUNK, job->categories - first);
        load_weights(weights, job, row, first, count);
        int64_t positive = 0;
        for (int64_t i = 0; i < count; i++)
            positive += weights[i] > 0;
        if (positive > 0)
            return true;
    }
    return false;
}

c10l_status c10i_cpu_multinomial(const c10l_plan *plan, const c10l_multinomial_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, args->self));
    enum { PER_CATEGORY = 32, PER_SAMPLE = 2048 }; /* their costs, in multiply-adds */
    const c10l_tensor *self = args->self;
    multinomial_job job = {
        .weights = c10i_matrix_of(self),
        .categories = self->sizes[self->ndim - 1],
        .samples = args->num_samples,
        .replacement = args->replacement,
        .chosen = (int64_t *)plan->outputs[0]->data,
    };
    const int64_t rows = self->numel / job.categories;
    C10I_TRY(c10i_check_elements(self, DBL_MAX, "each weight must be finite and at least 0"));
    for (int64_t row = 0; row < rows; row++) {
        if (!has_weight(&job, row))
            return c10l_fail(C10L_ERROR_RUNTIME, "the weights of row %" PRId64 " are all 0", row);
    }

    const c10i_tasks tasks = {choose_in_row, &job, rows,
                              2 * job.categories * (int64_t)sizeof(double)};
    const double per_row = PER_CATEGORY * (double)job.categories + PER_SAMPLE * (double)job.samples;
    C10I_TRY(c10l_generator_draw(args->generator, &job.state));
    return c10i_undo_draw_if_failed(
        args->generator, job.state,
        c10i_run_tasks(&tasks, c10i_threads_for((double)rows * per_row)));
}
