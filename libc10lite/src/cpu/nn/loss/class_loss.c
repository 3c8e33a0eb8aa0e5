/* Cross entropy and negative log-likelihood. Each loss comes from one line of the input, along the
 * classes. The cross entropy is fused with its softmax, so it only reads its lines: short ones side
 * by side in a vector, and long ones by themselves, unless their index is ignored. */
#include "cpu/nn/loss/class_loss.h"

#include "cpu/driver/exp_sum.h"
#include "cpu/driver/staging.h"
#include "cpu_kernels.h"
#include "ops/nn/loss/class_loss.h"

#include <c10lite/parallel.h>

enum {
    BATCH = VEC_LANES,                      /* lines, one in each lane */
    SHORT_LINE = C10I_STAGE_FLOATS / BATCH, /* the most classes for which a batch fits a buffer */
    GRAIN = 16384,                          /* logits that are worth a thread */
    LINE_COST = 8,                          /* what a line costs by itself, counted in logits */
};

typedef struct class_job {
    const c10l_tensor *input;
    const int64_t *targets;     /* NULL if there are factors */
    const c10l_tensor *factors; /* a soft target: one for each logit */
    const c10l_tensor *weight;  /* C10L_NONE, or contiguous in the dtype of the outputs */
    int64_t classes;
    int64_t class_step; /* 1 for the cross entropy, unless its lines are short */
    int64_t ignore_index;
    double smoothing;
    const c10l_tensor *loss;
    const c10l_tensor *target_weight;
    const c10l_tensor *logsumexp; /* NULL if the input holds log-probabilities */
    const c10l_tensor *residual;  /* what rounding has taken from `logsumexp` */
} class_job;

/* The log-sum-exp, as two parts, since the first might swallow the second. */
typedef struct normalizer {
    double largest;
    double log_sum;
} normalizer;

/* Sums over the classes of a line. */
typedef struct score {
    double loss;
    double weight;
} score;

static int64_t start_of_line(const c10l_tensor *input, int64_t line) {
    int64_t at = 0;
    for (int32_t d = input->ndim - 1; d >= 2; d--) {
        at += line % input->sizes[d] * input->strides[d];
        line /= input->sizes[d];
    }
    return at + line * input->strides[0];
}

/* Lines along the last dimension are evenly spaced, which spares most divisions. */
static void find_starts(const c10l_tensor *input, int64_t first, int64_t count, int64_t *starts) {
    const int32_t last = input->ndim > 2 ? input->ndim - 1 : 0;
    for (int64_t i = 0; i < count;) {
        const int64_t left =
            last == 0 ? count : input->sizes[last] - (first + i) % input->sizes[last];
        const int64_t end = c10i_min(i + left, count);
        for (int64_t at = start_of_line(input, first + i); i < end; i++, at += input->strides[last])
            starts[i] = at;
    }
}

static bool has_short_lines(const c10l_tensor *input) {
    return input->dtype != C10L_FLOAT64 && input->sizes[c10i_class_dim(input)] <= SHORT_LINE;
}

/* For each class, its element in each line of a batch. */
typedef struct short_lines {
    const float *of_class[SHORT_LINE];
    float stage[SHORT_LINE][BATCH];
} short_lines;

static void read_short_lines(const class_job *job, const c10l_tensor *tensor, const int64_t *starts,
                             int64_t count, short_lines *lines) {
    C10I_ASSERT(job->classes <= SHORT_LINE && count <= BATCH);
    const int64_t step = tensor->strides[c10i_class_dim(tensor)];
    bool are_adjacent = count == BATCH;
    for (int64_t i = 1; i < count; i++)
        are_adjacent &= starts[i] == starts[0] + i;
    for (int64_t k = 0, at = 0; k < job->classes; k++, at += step) {
        float *stage = lines->stage[k];
        lines->of_class[k] =
            are_adjacent ? c10i_read_floats(tensor, starts[0] + at, BATCH, stage) : stage;
        for (int64_t i = 0; !are_adjacent && i < BATCH; i++)
            stage[i] = i < count ? (float)c10i_read_real(tensor, starts[i] + at) : 0;
    }
}

static void normalize_short_lines(const class_job *job, const short_lines *logits, int64_t count,
                                  normalizer *normalizers) {
    vec_f32 largest = vec_splat(-INFINITY);
    for (int64_t k = 0; k < job->classes; k++)
        largest = c10i_larger_number(largest, vec_load(logits->of_class[k]));
    vec_f32 sum = vec_zero();
    for (int64_t k = 0; k < job->classes; k++)
        sum = vec_add(sum, vec_exp(vec_sub(vec_load(logits->of_class[k]), largest)));
    float parts[2][BATCH];
    vec_store(parts[0], largest);
    vec_store(parts[1], vec_log(sum));
    for (int64_t i = 0; i < count; i++)
        normalizers[i] = (normalizer){parts[0][i], parts[1][i]};
}

static void score_short_lines(const class_job *job, const short_lines *logits,
                              const short_lines *factors, int64_t count,
                              const normalizer *normalizers, score *scores) {
    double losses[BATCH] = {0};
    double weights[BATCH] = {0};
    for (int64_t k = 0; k < job->classes; k++) {
        for (int64_t i = 0; i < count; i++) {
            const double factor = factors->of_class[k][i];
            const normalizer by = normalizers[i];
            losses[i] += (by.largest - logits->of_class[k][i] + by.log_sum) * factor;
            weights[i] += factor;
        }
    }
    for (int64_t i = 0; i < count; i++)
        scores[i] = (score){losses[i], weights[i]};
}

static normalizer normalizer_f32(const class_job *job, int64_t start) {
    const int64_t end = start + job->classes;
    float stage[C10I_STAGE_FLOATS];
    float largest = -INFINITY;
    for (int64_t at = start; at < end; at += C10I_STAGE_FLOATS) {
        const int64_t count = c10i_min(C10I_STAGE_FLOATS, end - at);
        const float peak =
            c10i_largest_number_f32(c10i_read_floats(job->input, at, count, stage), count);
        largest = peak > largest ? peak : largest;
    }
    double sum = 0;
    for (int64_t at = start; at < end; at += C10I_STAGE_FLOATS) {
        const int64_t count = c10i_min(C10I_STAGE_FLOATS, end - at);
        const float *logits = c10i_read_floats(job->input, at, count, stage);
        sum += c10i_sum_exp_f32(NULL, logits, count, largest);
    }
    float log_sum;
    vec_store_first(&log_sum, vec_log(vec_splat((float)sum)), 1);
    return (normalizer){largest, log_sum};
}

static normalizer normalizer_f64(const class_job *job, int64_t start) {
    const double *logits = (const double *)job->input->data + start;
    const double largest = c10i_largest_number_f64(logits, job->classes, 1);
    return (normalizer){largest, log(c10i_sum_exp_f64(NULL, logits, job->classes, 1, largest))};
}

/* Adjacent factors, one for each class of a line. With C10L_NONE they are all 1. */
typedef struct factor_line {
    const c10l_tensor *tensor;
    int64_t start;
} factor_line;

/* Sums the losses and the factors of a line's classes, which are adjacent. */
static score score_classes_f32(const class_job *job, int64_t start, normalizer by,
                               factor_line line) {
    const vec_f32 largest = vec_splat((float)by.largest);
    const vec_f32 log_sum = vec_splat((float)by.log_sum);
    const bool has_factors = line.tensor != C10L_NONE;
    float stages[2][C10I_STAGE_FLOATS];
    score total = {0};
    for (int64_t done = 0; done < job->classes; done += C10I_STAGE_FLOATS) {
        const int64_t count = c10i_min(C10I_STAGE_FLOATS, job->classes - done);
        const float *logits = c10i_read_floats(job->input, start + done, count, stages[0]);
        const float *factors =
            has_factors ? c10i_read_floats(line.tensor, line.start + done, count, stages[1]) : NULL;
        vec_f32 losses = vec_zero();
        vec_f32 weights = vec_zero();
        for (int64_t i = 0; i < count; i += VEC_LANES) {
            const int64_t left = count - i;
            vec_f32 loss = vec_add(vec_sub(largest, c10i_load_up_to(logits + i, left)), log_sum);
            if (has_factors) {
                const vec_f32 factor = c10i_load_up_to(factors + i, left);
                loss = vec_mul(loss, factor);
                weights = vec_add(weights, factor);
            }
            if (left < VEC_LANES)
                loss = vec_select(vec_first_lanes(left), loss, vec_zero());
            losses = vec_add(losses, loss);
        }
        total.loss += vec_sum(losses);
        total.weight += has_factors ? vec_sum(weights) : (float)count;
    }
    return total;
}

/* Sums the losses and the factors of a line's classes one by one, for any dtype and step. */
static score score_classes_scalar(const class_job *job, int64_t start, normalizer by,
                                  factor_line line) {
    score total = {0};
    for (int64_t done = 0; done < job->classes; done += C10I_STAGE_FLOATS) {
        score block = {0};
        for (int64_t i = done; i < c10i_min(done + C10I_STAGE_FLOATS, job->classes); i++) {
            const double logit = c10i_read_real(job->input, start + i * job->class_step);
            const double factor =
                line.tensor == C10L_NONE ? 1 : c10i_read_real(line.tensor, line.start + i);
            block.loss += (by.largest - logit + by.log_sum) * factor;
            block.weight += factor;
        }
        total.loss += block.loss;
        total.weight += block.weight;
    }
    return total;
}

static score score_classes(const class_job *job, int64_t start, normalizer by, factor_line line) {
    const bool takes_vectors = job->input->dtype != C10L_FLOAT64 && job->class_step == 1;
    return takes_vectors ? score_classes_f32(job, start, by, line)
                         : score_classes_scalar(job, start, by, line);
}

static bool is_ignored(const class_job *job, int64_t line) {
    return job->targets && job->targets[line] == job->ignore_index;
}

static void find_normalizers(const class_job *job, int64_t first, const int64_t *starts,
                             int64_t count, normalizer *normalizers) {
    if (has_short_lines(job->input)) {
        short_lines logits;
        read_short_lines(job, job->input, starts, count, &logits);
        normalize_short_lines(job, &logits, count, normalizers);
        return;
    }
    for (int64_t i = 0; i < count; i++) {
        if (!is_ignored(job, first + i))
            normalizers[i] = job->input->dtype == C10L_FLOAT64 ? normalizer_f64(job, starts[i])
                                                               : normalizer_f32(job, starts[i]);
    }
}

/* Log-probabilities have a normalizer of 0. */
static score score_index(const class_job *job, int64_t target, int64_t start, normalizer by) {
    const double target_logit = c10i_read_real(job->input, start + target * job->class_step);
    const double weight = c10i_read_item_or(job->weight, target, 1);
    const double loss = (by.largest - target_logit + by.log_sum) * weight;
    if (job->smoothing == 0)
        return (score){loss, weight};
    const double all = score_classes(job, start, by, (factor_line){job->weight, 0}).loss;
    return (score){(1 - job->smoothing) * loss + job->smoothing / (double)job->classes * all,
                   weight};
}

static void score_indices(const class_job *job, int64_t first, const int64_t *starts, int64_t count,
                          normalizer *normalizers, score *scores) {
    if (job->logsumexp)
        find_normalizers(job, first, starts, count, normalizers);
    for (int64_t i = 0; i < count; i++) {
        if (is_ignored(job, first + i)) {
            normalizers[i] = (normalizer){0};
            scores[i] = (score){0};
        } else {
            scores[i] = score_index(job, job->targets[first + i], starts[i], normalizers[i]);
        }
    }
}

static void score_factors(const class_job *job, int64_t first, const int64_t *starts, int64_t count,
                          normalizer *normalizers, score *scores) {
    int64_t factor_starts[BATCH];
    find_starts(job->factors, first, count, factor_starts);
    if (has_short_lines(job->input)) {
        short_lines logits;
        short_lines factors;
        read_short_lines(job, job->input, starts, count, &logits);
        read_short_lines(job, job->factors, factor_starts, count, &factors);
        normalize_short_lines(job, &logits, count, normalizers);
        score_short_lines(job, &logits, &factors, count, normalizers, scores);
        return;
    }
    find_normalizers(job, first, starts, count, normalizers);
    for (int64_t i = 0; i < count; i++)
        scores[i] = score_classes(job, starts[i], normalizers[i],
                                  (factor_line){job->factors, factor_starts[i]});
}

static void write_line(const class_job *job, int64_t line, score result, normalizer by) {
    c10i_write_real(job->loss, line, result.loss);
    c10i_write_real(job->target_weight, line, result.weight);
    if (!job->logsumexp)
        return;
    c10i_write_real(job->logsumexp, line, by.largest + by.log_sum);
    c10i_write_real(job->residual, line,
                    by.largest - c10i_read_real(job->logsumexp, line) + by.log_sum);
}

static c10l_status score_lines(void *context, int64_t begin, int64_t end) {
    const class_job *job = context;
    /* A long line is scored while it is still in the cache. */
    const int64_t batch = job->logsumexp && job->classes > SHORT_LINE ? 1 : BATCH;
    int64_t starts[BATCH];
    normalizer normalizers[BATCH] = {0};
    score scores[BATCH];
    for (int64_t first = begin; first < end; first += batch) {
        const int64_t count = c10i_min(batch, end - first);
        find_starts(job->input, first, count, starts);
        if (job->factors)
            score_factors(job, first, starts, count, normalizers, scores);
        else
            score_indices(job, first, starts, count, normalizers, scores);
        for (int64_t i = 0; i < count; i++)
            write_line(job, first + i, scores[i], normalizers[i]);
    }
    return C10L_OK;
}

static c10l_status score_all(class_job *job) {
    job->classes = job->input->sizes[c10i_class_dim(job->input)];
    job->class_step = job->input->strides[c10i_class_dim(job->input)];
    const int64_t cost = LINE_COST + (job->logsumexp ? job->classes : 0);
    return c10l_parallel_for(0, job->loss->numel, GRAIN / cost, score_lines, job);
}

static c10l_status check_and_score(class_job *job, c10i_staging *staging,
                                   c10l_tensor *given_targets, c10l_tensor *given_weight) {
    /* A copy, which no other thread can change once it has been checked. */
    const c10l_tensor *targets = c10i_stage_copy(staging, given_targets, C10L_INT64);
    job->weight = c10i_stage_input(staging, given_weight, job->loss->dtype);
    C10I_TRY(staging->status);
    const int64_t classes = job->input->sizes[c10i_class_dim(job->input)];
    C10I_TRY(c10i_check_class_indices(targets, classes, job->ignore_index));
    job->targets = (const int64_t *)targets->data;
    return score_all(job);
}

c10l_status c10i_cpu_native_nll_loss(const c10l_plan *plan, const c10l_native_nll_loss_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, args->input));
    C10I_STAGING(staging);
    class_job job = {
        .input = args->input,
        .ignore_index = args->ignore_index,
        .loss = plan->outputs[0],
        .target_weight = plan->outputs[1],
    };
    return check_and_score(&job, &staging, args->target, args->weight);
}

/* The input itself, or a copy in which the classes of each long line are adjacent. */
static c10l_tensor *with_adjacent_classes(c10i_staging *staging, c10l_tensor *input) {
    const int32_t class_dim = c10i_class_dim(input);
    if (input->strides[class_dim] == 1 || has_short_lines(input))
        return input;
    int8_t order[C10L_MAX_DIMS];
    c10i_order_classes_last(input, order);
    return c10i_stage_in_order(staging, input, order);
}

c10l_status c10i_cpu_native_cross_entropy(const c10l_plan *plan,
                                          const c10l_native_cross_entropy_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, args->input));
    C10I_STAGING(staging);
    c10l_tensor *logits = with_adjacent_classes(&staging, args->input);
    class_job job = {
        .input = logits,
        .ignore_index = args->ignore_index,
        .smoothing = args->label_smoothing,
        .loss = plan->outputs[0],
        .target_weight = plan->outputs[1],
        .logsumexp = plan->outputs[2],
        .residual = plan->outputs[3],
    };
    return check_and_score(&job, &staging, args->target, args->weight);
}

c10l_status c10i_cpu_native_soft_cross_entropy(const c10l_plan *plan,
                                               const c10l_native_soft_cross_entropy_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, args->input, args->target));
    C10I_STAGING(staging);
    c10l_tensor *logits = with_adjacent_classes(&staging, args->input);
    c10l_tensor *factors = with_adjacent_classes(&staging, args->target);
    class_job job = {
        .input = logits,
        .factors = factors,
        .loss = plan->outputs[0],
        .target_weight = plan->outputs[1],
        .logsumexp = plan->outputs[2],
        .residual = plan->outputs[3],
    };
    C10I_TRY(staging.status);
    return score_all(&job);
}
