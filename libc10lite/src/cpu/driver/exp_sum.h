/* The sum of exp(x - largest) over a line, for softmax and its relatives. A NaN may get lost in the
 * search for the largest element, but then spreads through the sum. */
#pragma once

#include "cpu/driver/fold.h"

VEC_INLINE vec_f32 c10i_larger_number(vec_f32 largest, vec_f32 x) {
    return vec_greater_or_second(x, largest);
}

static const c10i_vector_fold c10i_find_largest = {-INFINITY, c10i_larger_number,
                                                   c10i_larger_number, c10i_largest_lane};

static inline float c10i_largest_number_f32(const float *in, int64_t length) {
    return c10i_fold_floats(c10i_find_largest, in, length);
}

/* The sum of exp(x - peak). It stores the terms too, unless `out` is NULL. */
static inline double c10i_sum_exp_f32(float *out, const float *in, int64_t length, float peak) {
    enum {
        BLOCK = 512 /* elements summed in float32 before a double takes over, to bound the error */
    };
    const vec_f32 largest = vec_splat(peak);
    const int64_t tail = length % VEC_LANES;
    const int64_t whole = length - tail;
    double total = 0;
    vec_f32 sum = vec_zero();
    for (int64_t i = 0; i < whole; i += VEC_LANES) {
        const vec_f32 power = vec_exp(vec_sub(vec_load(in + i), largest));
        if (out)
            vec_store(out + i, power);
        sum = vec_add(sum, power);
        if ((i + VEC_LANES) % BLOCK == 0) {
            total += vec_sum(sum);
            sum = vec_zero();
        }
    }
    if (tail > 0) {
        const vec_f32 shifted = vec_sub(vec_load_first(in + whole, tail), largest);
        const vec_f32 power =
            vec_exp(vec_select(vec_first_lanes(tail), shifted, vec_splat(-INFINITY)));
        if (out)
            vec_store_first(out + whole, power, tail);
        sum = vec_add(sum, power);
    }
    return total + vec_sum(sum);
}

static inline double c10i_largest_number_f64(const double *in, int64_t length, int64_t step) {
    double largest = -INFINITY;
    for (int64_t k = 0; k < length; k++)
        largest = in[k * step] > largest ? in[k * step] : largest;
    return largest;
}

/* The sum of exp(x - largest) by Kahan summation. It stores the terms too, unless `out` is NULL. */
static inline double c10i_sum_exp_f64(double *out, const double *in, int64_t length, int64_t step,
                                      double largest) {
    double sum = 0;
    double compensation = 0; /* what rounding has added to the sum, to be taken off the next term */
    for (int64_t k = 0; k < length; k++) {
        const double power = exp(in[k * step] - largest);
        if (out)
            out[k * step] = power;
        const double term = power - compensation;
        compensation = ((sum + term) - sum) - term;
        sum += term;
    }
    return sum;
}
