/* The gradient of the cross entropy, in one pass over the logits. Memory is seen as
 * [samples, classes, inner]. If `inner` is 1, vectors go along the classes of a line. Else they go
 * across a tile of adjacent lines. Lines shorter than a vector are laid end to end. */
#include "cpu/driver/lanes.h"
#include "cpu/driver/staging.h"
#include "cpu/nn/loss/class_loss.h"
#include "cpu_kernels.h"
#include "ops/nn/loss/class_loss.h"
#include "tensor/shape.h"

#include <c10lite/parallel.h>

enum {
    GRAIN = 16384,     /* logits that are worth a thread */
    LINE_COST = 16,    /* what a line costs by itself, counted in logits */
    TILE_LENGTH = 256, /* logits whose terms are laid out at once, in the first-level cache */
};
enum { NO_INDEX = -1, IGNORED = -2 };

/* The operands. Those that an op lacks are C10L_NONE. */
enum { GRAD, INPUT, LOGSUMEXP, RESIDUAL, INDICES, WEIGHT, FACTORS, TARGET_WEIGHT, OPERAND_COUNT };

typedef struct class_job {
    c10l_tensor *operands[OPERAND_COUNT];
    const c10l_tensor *output;
    int64_t ignore_index;
    double smoothing;
    double mean_weight;
    int64_t classes;
    int64_t inner;
} class_job;

/* A logit's gradient is exp(x - logsumexp - residual) * scale - factor * spread, less `target_term`
 * for the class `index`. The factor is from a soft target, or else the class's weight. */
typedef struct line_terms {
    double logsumexp;
    double residual;
    double scale;
    double spread;
    double target_term;
    int64_t index; /* or NO_INDEX or IGNORED */
} line_terms;

C10I_INLINE line_terms terms_of_line(const class_job *job, int64_t line) {
    c10l_tensor *const *operands = job->operands;
    const double grad = c10i_read_real(operands[GRAD], line);
    line_terms terms = {.logsumexp = c10i_read_real(operands[LOGSUMEXP], line),
                        .residual = c10i_read_real(operands[RESIDUAL], line),
                        .index = NO_INDEX};
    if (operands[INDICES] == C10L_NONE) {
        terms.spread = grad;
        terms.scale = grad * c10i_read_real(operands[TARGET_WEIGHT], line);
        return terms;
    }
    terms.index = ((const int64_t *)operands[INDICES]->data)[line];
    if (terms.index == job->ignore_index)
        return (line_terms){.index = IGNORED};
    const double weight = c10i_read_item_or(operands[WEIGHT], terms.index, 1);
    terms.target_term = grad * (1 - job->smoothing) * weight;
    terms.scale = terms.target_term;
    if (job->smoothing > 0) {
        terms.spread = grad * job->smoothing / (double)job->classes;
        terms.scale += grad * job->smoothing * job->mean_weight;
    }
    return terms;
}

/* A weight matters only through the smoothing. */
static double factor_of_class(const class_job *job, int64_t index) {
    return job->smoothing > 0 ? c10i_read_item_or(job->operands[WEIGHT], index, 1) : 1;
}

VEC_INLINE vec_f32 gradient_f32(vec_f32 x, vec_f32 factor, vec_f32 logsumexp, vec_f32 residual,
                                vec_f32 scale, vec_f32 spread) {
    const vec_f32 probability = vec_exp(vec_sub(vec_sub(x, logsumexp), residual));
    return vec_sub(vec_mul(probability, scale), vec_mul(factor, spread));
}

/* The factors of adjacent classes, or NULL if they do not matter or are all 1. */
static const float *read_factors(const class_job *job, int64_t at, int64_t first, int64_t count,
                                 float *stage) {
    if (job->operands[FACTORS] != C10L_NONE)
        return c10i_read_floats(job->operands[FACTORS], at, count, stage);
    const bool has_weight = job->smoothing > 0 && job->operands[WEIGHT] != C10L_NONE;
    return has_weight ? (const float *)job->operands[WEIGHT]->data + first : NULL;
}

static void differentiate_line_f32(const class_job *job, int64_t start, line_terms terms) {
    const vec_f32 logsumexp = vec_splat((float)terms.logsumexp);
    const vec_f32 residual = vec_splat((float)terms.residual);
    const vec_f32 scale = vec_splat((float)terms.scale);
    const vec_f32 spread = vec_splat((float)terms.spread);
    float stages[2][C10I_STAGE_FLOATS];
    for (int64_t first = 0; first < job->classes; first += C10I_STAGE_FLOATS) {
        const int64_t count = c10i_min(C10I_STAGE_FLOATS, job->classes - first);
        const int64_t at = start + first;
        const float *in = c10i_read_floats(job->operands[INPUT], at, count, stages[0]);
        const float *factors = read_factors(job, at, first, count, stages[1]);
        float *out = c10i_room_for_floats(job->output, at, stages[0]);
        for (int64_t i = 0; i < count; i += VEC_LANES) {
            const int64_t left = count - i;
            const vec_f32 x = c10i_load_up_to(in + i, left);
            const vec_f32 factor = factors ? c10i_load_up_to(factors + i, left) : vec_splat(1);
            c10i_store_up_to(out + i, gradient_f32(x, factor, logsumexp, residual, scale, spread),
                             left);
        }
        if (terms.index >= first && terms.index < first + count)
            out[terms.index - first] -= (float)terms.target_term;
        c10i_write_floats(job->output, at, count, out);
    }
}

static void differentiate_element_f64(const class_job *job, int64_t at, int64_t index,
                                      const line_terms *terms) {
    const c10l_tensor *factors = job->operands[FACTORS];
    const double x = ((const double *)job->operands[INPUT]->data)[at];
    const double factor =
        factors == C10L_NONE ? factor_of_class(job, index) : ((const double *)factors->data)[at];
    const double gradient = exp(x - terms->logsumexp - terms->residual) * terms->scale -
                            factor * terms->spread -
                            (index == terms->index ? terms->target_term : 0);
    ((double *)job->output->data)[at] = terms->index == IGNORED ? 0 : gradient;
}

static c10l_status differentiate_lines(void *context, int64_t begin, int64_t end) {
    const class_job *job = context;
    const int64_t item_size = c10i_item_size(job->output->dtype);
    for (int64_t line = begin; line < end; line++) {
        const line_terms terms = terms_of_line(job, line);
        const int64_t start = line * job->classes;
        if (terms.index == IGNORED) {
            memset(job->output->data + start * item_size, 0, (size_t)(job->classes * item_size));
        } else if (job->output->dtype == C10L_FLOAT64) {
            for (int64_t index = 0; index < job->classes; index++)
                differentiate_element_f64(job, start + index, index, &terms);
        } else {
            differentiate_line_f32(job, start, terms);
        }
    }
    return C10L_OK;
}

/* The terms of adjacent logits. */
typedef struct tile_terms {
    _Alignas(C10I_CACHE_LINE) float logsumexp[TILE_LENGTH];
    float residual[TILE_LENGTH];
    float scale[TILE_LENGTH];
    float spread[TILE_LENGTH];
    float target_term[TILE_LENGTH];
    int64_t index[TILE_LENGTH];
} tile_terms;

/* The gradients of adjacent logits, but for their target terms. With no `factors`, each is
 * `factor`. */
static void apply_terms(float *out, const float *in, const float *factors, float factor,
                        int64_t count, const tile_terms *terms) {
    for (int64_t i = 0; i < count; i += VEC_LANES) {
        const int64_t left = count - i;
        const vec_f32 gradient = gradient_f32(
            c10i_load_up_to(in + i, left),
            factors ? c10i_load_up_to(factors + i, left) : vec_splat(factor),
            c10i_load_up_to(terms->logsumexp + i, left), c10i_load_up_to(terms->residual + i, left),
            c10i_load_up_to(terms->scale + i, left), c10i_load_up_to(terms->spread + i, left));
        c10i_store_up_to(out + i, gradient, left);
    }
}

static const float *read_soft_target(const class_job *job, int64_t at, int64_t count,
                                     float *stage) {
    const c10l_tensor *soft = job->operands[FACTORS];
    return soft == C10L_NONE ? NULL : c10i_read_floats(soft, at, count, stage);
}

/* Each line's terms fill a whole vector, of which the next line overwrites what is too much. */
static void differentiate_end_to_end(const class_job *job, int64_t first, int64_t lines,
                                     vec_f32 weights) {
    C10I_ASSERT(job->classes < VEC_LANES && lines * job->classes + VEC_LANES <= TILE_LENGTH);
    const int64_t classes = job->classes;
    const int64_t at = first * classes;
    tile_terms tile;
    for (int64_t i = 0; i < lines; i++) {
        const line_terms terms = terms_of_line(job, first + i);
        vec_store(tile.logsumexp + i * classes, vec_splat((float)terms.logsumexp));
        vec_store(tile.residual + i * classes, vec_splat((float)terms.residual));
        vec_store(tile.scale + i * classes, vec_splat((float)terms.scale));
        vec_store(tile.spread + i * classes, vec_mul(vec_splat((float)terms.spread), weights));
        tile.target_term[i] = (float)terms.target_term;
        tile.index[i] = terms.index;
    }
    const int64_t count = lines * classes;
    float stages[2][TILE_LENGTH];
    float *out = c10i_room_for_floats(job->output, at, stages[0]);
    apply_terms(out, c10i_read_floats(job->operands[INPUT], at, count, stages[0]),
                read_soft_target(job, at, count, stages[1]), 1, count, &tile);
    for (int64_t i = 0; i < lines; i++) {
        if (tile.index[i] >= 0)
            out[i * classes + tile.index[i]] -= tile.target_term[i];
        else if (tile.index[i] == IGNORED)
            memset(out + i * classes, 0, (size_t)classes * sizeof *out);
    }
    c10i_write_floats(job->output, at, count, out);
}

static c10l_status differentiate_short_lines(void *context, int64_t begin, int64_t end) {
    const class_job *job = context;
    float weights[VEC_LANES] = {0};
    for (int64_t index = 0; index < job->classes; index++)
        weights[index] = (float)factor_of_class(job, index);
    const int64_t lines = (TILE_LENGTH - VEC_LANES) / job->classes;
    for (int64_t first = begin; first < end; first += lines)
        differentiate_end_to_end(job, first, c10i_min(lines, end - first), vec_load(weights));
    return C10L_OK;
}

static void differentiate_class_f32(const class_job *job, int64_t at, int64_t count, int64_t index,
                                    const tile_terms *terms) {
    float stages[2][TILE_LENGTH];
    const float *in = c10i_read_floats(job->operands[INPUT], at, count, stages[0]);
    const float *factors = read_soft_target(job, at, count, stages[1]);
    float *out = c10i_room_for_floats(job->output, at, stages[0]);
    apply_terms(out, in, factors, (float)factor_of_class(job, index), count, terms);
    for (int64_t i = 0; !factors && i < count; i++) {
        const float target_term = terms->target_term[i];
        const float gradient = out[i] - (terms->index[i] == index ? target_term : 0);
        out[i] = terms->index[i] == IGNORED ? 0 : gradient;
    }
    c10i_write_floats(job->output, at, count, out);
}

static void differentiate_tile_f32(const class_job *job, int64_t first, int64_t count,
                                   int64_t start) {
    tile_terms tile;
    for (int64_t i = 0; i < count; i++) {
        const line_terms terms = terms_of_line(job, first + i);
        tile.logsumexp[i] = (float)terms.logsumexp;
        tile.residual[i] = (float)terms.residual;
        tile.scale[i] = (float)terms.scale;
        tile.spread[i] = (float)terms.spread;
        tile.target_term[i] = (float)terms.target_term;
        tile.index[i] = terms.index;
    }
    for (int64_t index = 0; index < job->classes; index++)
        differentiate_class_f32(job, start + index * job->inner, count, index, &tile);
}

static void differentiate_tile_f64(const class_job *job, int64_t first, int64_t count,
                                   int64_t start) {
    line_terms tile[TILE_LENGTH];
    for (int64_t i = 0; i < count; i++)
        tile[i] = terms_of_line(job, first + i);
    for (int64_t index = 0; index < job->classes; index++) {
        for (int64_t i = 0; i < count; i++)
            differentiate_element_f64(job, start + index * job->inner + i, index, &tile[i]);
    }
}

static c10l_status differentiate_tiles(void *context, int64_t begin, int64_t end) {
    const class_job *job = context;
    for (int64_t line = begin; line < end;) {
        const int64_t place = line % job->inner;
        const int64_t count = c10i_min(TILE_LENGTH, c10i_min(job->inner - place, end - line));
        const int64_t start = (line - place) * job->classes + place;
        if (job->output->dtype == C10L_FLOAT64)
            differentiate_tile_f64(job, line, count, start);
        else
            differentiate_tile_f32(job, line, count, start);
        line += count;
    }
    return C10L_OK;
}

static c10l_status differentiate(class_job *job) {
    const c10l_tensor *output = job->output;
    const int32_t class_dim = c10i_class_dim(output);
    job->classes = output->sizes[class_dim];
    job->inner = output->contiguous
                     ? c10i_product(output->sizes + class_dim + 1, output->ndim - class_dim - 1)
                     : 1;
    if (job->operands[INDICES] != C10L_NONE)
        C10I_TRY(c10i_check_class_indices(job->operands[INDICES], job->classes, job->ignore_index));
    for (int64_t index = 0; job->smoothing > 0 && index < job->classes; index++)
        job->mean_weight += factor_of_class(job, index);
    job->mean_weight /= (double)job->classes;
    const int64_t grain = GRAIN / (job->classes + LINE_COST);
    const int64_t lines = output->numel / job->classes;
    if (job->inner > 1)
        return c10l_parallel_for(0, lines, c10i_max(grain, TILE_LENGTH), differentiate_tiles, job);
    const bool is_short = job->classes < VEC_LANES && output->dtype != C10L_FLOAT64;
    return c10l_parallel_for(0, lines, grain,
                             is_short ? differentiate_short_lines : differentiate_lines, job);
}

static c10l_tensor *laid_out_as(c10i_staging *staging, c10l_tensor *tensor,
                                const c10l_tensor *output) {
    int8_t order[C10L_MAX_DIMS] = {0};
    c10i_order_classes_last(output, order);
    return c10i_stage_in_order(staging, tensor, output->contiguous ? NULL : order);
}

c10l_status
c10i_cpu_native_cross_entropy_backward(const c10l_plan *plan,
                                       const c10l_native_cross_entropy_backward_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, args->grad, args->input));
    C10I_STAGING(staging);
    class_job job = {
        .operands =
            {
                [GRAD] = c10i_stage_contiguous(&staging, args->grad),
                [INPUT] = laid_out_as(&staging, args->input, plan->outputs[0]),
                [LOGSUMEXP] = c10i_stage_contiguous(&staging, args->logsumexp),
                [RESIDUAL] = c10i_stage_contiguous(&staging, args->residual),
                /* A copy, which no other thread can change once it has been checked. */
                [INDICES] = c10i_stage_copy(&staging, args->target, C10L_INT64),
                [WEIGHT] = c10i_stage_input(&staging, args->weight, args->grad->dtype),
                [FACTORS] = C10L_NONE,
                [TARGET_WEIGHT] = C10L_NONE,
            },
        .output = plan->outputs[0],
        .ignore_index = args->ignore_index,
        .smoothing = args->label_smoothing,
    };
    C10I_TRY(staging.status);
    return differentiate(&job);
}

c10l_status c10i_cpu_native_soft_cross_entropy_backward(
    const c10l_plan *plan, const c10l_native_soft_cross_entropy_backward_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, args->grad, args->input, args->target));
    C10I_STAGING(staging);
    class_job job = {
        .operands =
            {
                [GRAD] = c10i_stage_contiguous(&staging, args->grad),
                [INPUT] = laid_out_as(&staging, args->input, plan->outputs[0]),
                [LOGSUMEXP] = c10i_stage_contiguous(&staging, args->logsumexp),
                [RESIDUAL] = c10i_stage_contiguous(&staging, args->residual),
                [INDICES] = C10L_NONE,
                [WEIGHT] = C10L_NONE,
                [FACTORS] = laid_out_as(&staging, args->target, plan->outputs[0]),
                [TARGET_WEIGHT] = c10i_stage_contiguous(&staging, args->target_weight),
            },
        .output = plan->outputs[0],
    };
    C10I_TRY(staging.status);
    return differentiate(&job);
}
