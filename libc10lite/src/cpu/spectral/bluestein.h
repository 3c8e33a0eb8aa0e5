/* Transforms of complex lines of any length. One with a large prime factor goes by Bluestein's
 * algorithm: since 2jk = j^2 + k^2 - (k - j)^2, a transform is a convolution with a chirp, between
 * two products with its conjugate. The convolution is done by transforms of a smooth length. */
#pragma once

#include "cpu/spectral/sweep.h"

typedef struct complex_plan {
    int64_t length;
    bool is_inverse;
    smooth_plan smooth; /* of that length, or of the convolution's */
    number *chirp;      /* exp(-+ pi i j^2 / length), or NULL if there is no convolution */
    number *response;   /* the transform of the conjugate chirp */
} complex_plan;

/* Multiplies the first elements of each line by those of `factors`. */
typedef struct product {
    lines from, to;
    int64_t count, length;
    const number *factors;
    real scale;
} product;

OUT_OF_LINE void multiply_blocks(const void *context, int64_t part, int64_t begin, int64_t end) {
    (void)part;
    const product job = *(const product *)context;
    for (int64_t line = 0; line < job.count; line++) {
        const number *from = job.from.data + line * job.from.pitch;
        number *to = job.to.data + line * job.to.pitch;
        for (int64_t j = begin * LANES; j < end * LANES; j += LANES) {
            const int64_t count = c10i_min(LANES, job.length - j);
            const point element = load_point(from + j * job.from.step, job.from.step, count);
            const point result = times(element, load_point(job.factors + j, 1, count));
            store_point(to + j * job.to.step, job.to.step, scaled(result, job.scale), count);
        }
    }
}

static void multiply(product job, const workspace *work) {
    c10i_run_parts(multiply_blocks, &job, c10i_ceil_div(job.length, LANES), work->parts);
}

static c10l_status plan_complex(c10i_fft_tables *tables, int64_t length, bool is_inverse,
                                int64_t line_count, bool is_strided, complex_plan *plan) {
    *plan = (complex_plan){.length = length, .is_inverse = is_inverse};
    c10i_fft_factors factors;
    if (c10i_fft_factorize(length, &factors)) {
        const bool is_split = is_worth_splitting(length, line_count, is_strided);
        return plan_smooth(tables, length, is_split, &plan->smooth);
    }
    const int64_t padded = c10i_fft_quick_length(2 * length - 1);
    const bool is_split = is_worth_splitting(padded, line_count, false);
    C10I_TRY(plan_smooth(tables, padded, is_split, &plan->smooth));
    c10i_roots roots;
    C10I_TRY(c10i_make_roots(tables, 2 * length, &roots));
    number *chirp = plan->chirp = c10i_fft_new_table(tables, length, sizeof *chirp);
    C10I_TRY(c10i_status_of(chirp));
    /* The chirp's second half mirrors its first, with the sign of (-1)^length. */
    const real direction = is_inverse ? -1 : 1, mirror = length % 2 ? -1 : 1;
    for (int64_t j = 0, square = 0; j <= length / 2; j++) {
        const number root = rounded(c10i_root_at(&roots, square));
        chirp[j] = (number){root.re, direction * root.im};
        if (j > 0)
            chirp[length - j] = (number){mirror * chirp[j].re, mirror * chirp[j].im};
        square += 2 * j + 1;
        square -= square >= 2 * length ? 2 * length : 0;
    }
    plan->response = c10i_fft_new_table(tables, padded, sizeof *plan->response);
    return c10i_status_of(plan->response);
}

/* The last step of planning a convolution, which needs a workspace. */
static void find_response(const complex_plan *plan, const workspace *work) {
    const int64_t length = plan->length, padded = plan->smooth.length;
    number *taps = work->padded;
    memset(taps + length, 0, (size_t)(padded - 2 * length + 1) * sizeof *taps);
    taps[0] = plan->chirp[0];
    for (int64_t j = 1; j < length; j++)
        taps[j] = taps[padded - j] = (number){plan->chirp[j].re, -plan->chirp[j].im};
    const batch job = {
        {taps, 1, 0}, {plan->response, 1, 0}, 1, false, (real)(1.0 / (double)padded)};
    transform_smooth(&plan->smooth, job, work);
}

OUT_OF_LINE void transform(const complex_plan *plan, lines from, lines to, int64_t count,
                           real scale, const workspace *work) {
    if (!plan->chirp) {
        transform_smooth(&plan->smooth, (batch){from, to, count, plan->is_inverse, scale}, work);
        return;
    }
    const int64_t length = plan->length, padded = plan->smooth.length;
    const lines rows = {work->padded, 1, padded};
    multiply((product){from, rows, count, length, plan->chirp, 1}, work);
    for (int64_t line = 0; line < count; line++)
        memset(rows.data + line * padded + length, 0, (size_t)(padded - length) * sizeof(number));
    transform_smooth(&plan->smooth, (batch){rows, rows, count, false, 1}, work);
    multiply((product){rows, rows, count, padded, plan->response, 1}, work);
    transform_smooth(&plan->smooth, (batch){rows, rows, count, true, 1}, work);
    multiply((product){rows, to, count, length, plan->chirp, scale}, work);
}
