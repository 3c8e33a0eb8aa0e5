/* Means and variances for the normalizations. Each block takes the corrected two-pass algorithm
 * while it is in the cache, so memory is read once, and blocks merge pairwise. The mean is never
 * formed as one number: it is a center near it and the mean deviation from that, so a mean that is
 * large against the spread costs no accuracy. */
#pragma once

#include "cpu/driver/fold.h"
#include "cpu/driver/staging.h"

typedef struct c10i_moments {
    double count;
    double center;
    double sum; /* of the deviations from the center */
    double squares;
} c10i_moments;

/* An element is standardized as (x - center - shift) * rstd. */
typedef struct c10i_statistics {
    double center; /* exact in the type of the loops */
    double shift;
    double variance;
    double rstd;
} c10i_statistics;

/* The moments of two sets of elements together, about their common mean. */
static inline c10i_moments c10i_join_moments(c10i_moments a, c10i_moments b) {
    if (a.count == 0)
        return b;
    const double count = a.count + b.count;
    const double center = a.center + (a.sum + b.sum + b.count * (b.center - a.center)) / count;
    const double from_a = a.center - center;
    const double from_b = b.center - center;
    return (c10i_moments){
        .count = count,
        .center = center,
        .sum = (a.sum + a.count * from_a) + (b.sum + b.count * from_b),
        .squares = (a.squares + from_a * (2 * a.sum + a.count * from_a)) +
                   (b.squares + from_b * (2 * b.sum + b.count * from_b)),
    };
}

C10I_INLINE c10i_moments c10i_moments_f32(const float *in, int64_t count, bool is_centered) {
    const c10i_vector_fold total = {0, vec_add, vec_add, vec_sum};
    const float per_element = 1 / (float)count;
    const float rough_mean = is_centered ? c10i_fold_floats(total, in, count) * per_element : 0;
    const vec_f32 center = vec_splat(rough_mean);
    vec_f32 sum = vec_zero();
    vec_f32 squares = vec_zero();
    int64_t i = 0;
    /* Two vectors at a time halve the chain of additions that wait for each other. */
    for (; i + VEC_LANES + VEC_LANES <= count; i += VEC_LANES + VEC_LANES) {
        const vec_f32 a = vec_sub(vec_load(in + i), center);
        const vec_f32 b = vec_sub(vec_load(in + i + VEC_LANES), center);
        sum = vec_add(sum, vec_add(a, b));
        squares = vec_add(squares, vec_fma(a, a, vec_mul(b, b)));
    }
    for (; i < count; i += VEC_LANES) {
        const int64_t lanes = c10i_min(count - i, VEC_LANES);
        const vec_f32 x = vec_sub(vec_load_first(in + i, lanes), center);
        const vec_f32 a = vec_select(vec_first_lanes(lanes), x, vec_zero());
        sum = vec_add(sum, a);
        squares = vec_fma(a, a, squares);
    }
    return (c10i_moments){(double)count, rough_mean, is_centered ? vec_sum(sum) : 0,
                          vec_sum(squares)};
}

static inline c10i_moments c10i_moments_f64(const double *in, int64_t count, bool is_centered) {
    c10i_moments block = {.count = (double)count};
    for (int64_t i = 0; is_centered && i < count; i++)
        block.center += in[i];
    block.center /= block.count;
    for (int64_t i = 0; i < count; i++) {
        const double deviation = in[i] - block.center;
        block.sum += is_centered ? deviation : 0;
        block.squares += deviation * deviation;
    }
    return block;
}

/* The moments of `length` adjacent elements. If they are not centered, their mean is taken to be
 * 0. */
C10I_INLINE c10i_moments c10i_moments_of_run(const c10l_tensor *input, int64_t at, int64_t length,
                                             bool is_centered) {
    float stage[C10I_STAGE_FLOATS];
    c10i_moments total = {0};
    for (const int64_t end = at + length; at < end; at += C10I_STAGE_FLOATS) {
        const int64_t count = c10i_min(C10I_STAGE_FLOATS, end - at);
        const c10i_moments block =
            input->dtype == C10L_FLOAT64
                ? c10i_moments_f64((const double *)input->data + at, count, is_centered)
                : c10i_moments_f32(c10i_read_floats(input, at, count, stage), count, is_centered);
        total = c10i_join_moments(total, block);
    }
    return total;
}

static inline c10i_statistics c10i_statistics_of(c10i_moments moments, double eps,
                                                 c10l_dtype dtype) {
    const double per_element = 1 / moments.count;
    const double offset = moments.sum * per_element;
    const double spread = moments.squares * per_element - offset * offset;
    const double variance = spread < 0 ? 0 : spread;
    const double mean = moments.center + offset;
    const double center = dtype == C10L_FLOAT64 ? mean : (float)mean;
    /* A true division, so that equal elements give exactly 0. */
    const double shift = (moments.center - center) + moments.sum / moments.count;
    return (c10i_statistics){center, shift, variance, 1 / sqrt(variance + eps)};
}
