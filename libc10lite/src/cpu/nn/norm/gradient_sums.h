/* What the backward kernels of the normalizations sum. A deviation is an input less the saved mean.
 * That mean was rounded, and the sum of the deviations tells by how much, so a mean that is large
 * against the spread costs no accuracy here either. */
#pragma once

#include "cpu/driver/lanes.h"
#include "cpu/driver/staging.h"

typedef struct c10i_gradient_sums {
    double deviations;
    double grads;
    double products; /* of the two */
} c10i_gradient_sums;

static inline void c10i_add_sums(c10i_gradient_sums *total, c10i_gradient_sums more) {
    total->deviations += more.deviations;
    total->grads += more.grads;
    total->products += more.products;
}

C10I_INLINE c10i_gradient_sums c10i_gradient_sums_f32(const float *grad, const float *in,
                                                      const float *weight, int64_t count,
                                                      float mean) {
    const vec_f32 center = vec_splat(mean);
    vec_f32 deviations = vec_zero();
    vec_f32 grads = vec_zero();
    vec_f32 products = vec_zero();
    int64_t i = 0;
    for (; i + VEC_LANES <= count; i += VEC_LANES) {
        const vec_f32 deviation = vec_sub(vec_load(in + i), center);
        const vec_f32 g = vec_load(grad + i);
        const vec_f32 weighted = weight ? vec_mul(g, vec_load(weight + i)) : g;
        deviations = vec_add(deviations, deviation);
        grads = vec_add(grads, weighted);
        products = vec_fma(weighted, deviation, products);
    }
    c10i_gradient_sums sums = {0};
    if (i > 0)
        sums = (c10i_gradient_sums){vec_sum(deviations), vec_sum(grads), vec_sum(products)};
    for (; i < count; i++) {
        const double deviation = in[i] - mean;
        const double weighted = weight ? grad[i] * weight[i] : grad[i];
        c10i_add_sums(&sums, (c10i_gradient_sums){deviation, weighted, weighted * deviation});
    }
    return sums;
}

static inline c10i_gradient_sums c10i_gradient_sums_f64(const double *grad, const double *in,
                                                        const double *weight, int64_t count,
                                                        double mean) {
    c10i_gradient_sums sums = {0};
    for (int64_t i = 0; i < count; i++) {
        const double deviation = in[i] - mean;
        const double weighted = weight ? grad[i] * weight[i] : grad[i];
        c10i_add_sums(&sums, (c10i_gradient_sums){deviation, weighted, weighted * deviation});
    }
    return sums;
}

/* The sums over `length` adjacent elements. `weight` is NULL, or has a factor for each gradient, in
 * the dtype of the loops. */
C10I_INLINE c10i_gradient_sums c10i_gradient_sums_of_run(const c10l_tensor *grad,
                                                         const c10l_tensor *input, int64_t at,
                                                         int64_t length, const void *weight,
                                                         double mean) {
    float stages[2][C10I_STAGE_FLOATS];
    c10i_gradient_sums total = {0};
    for (int64_t done = 0; done < length; done += C10I_STAGE_FLOATS) {
        const int64_t count = c10i_min(C10I_STAGE_FLOATS, length - done);
        const int64_t from = at + done;
        c10i_add_sums(
            &total, input->dtype == C10L_FLOAT64
                        ? c10i_gradient_sums_f64(
                              (const double *)grad->data + from, (const double *)input->data + from,
                              weight ? (const double *)weight + done : NULL, count, mean)
                        : c10i_gradient_sums_f32(c10i_read_floats(grad, from, count, stages[0]),
                                                 c10i_read_floats(input, from, count, stages[1]),
                                                 weight ? (const float *)weight + done : NULL,
                                                 count, (float)mean));
    }
    return total;
}
