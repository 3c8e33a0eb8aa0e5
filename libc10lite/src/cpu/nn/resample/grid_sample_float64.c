/* The loops of sampling at a grid in float64. */
#include <c10lite/vec.h>
#include <stdint.h>

typedef double real;

/* Not fused, which in portable code would be a call. */
static inline double multiply_add(double a, double b, double c) {
    return a * b + c;
}

/* Reads 16 values. A negative offset reads nothing, and gives 0. */
VEC_INLINE void gather_doubles(double *values, const double *plane, const int32_t *offsets) {
#if defined(C10L_VEC_PORTABLE) || defined(__aarch64__)
    for (int i = 0; i < VEC_LANES; i++)
        values[i] = offsets[i] < 0 ? 0 : plane[offsets[i]];
#elif defined(__AVX512F__)
    for (int i = 0; i < VEC_LANES; i += 8) {
        const __m256i at = _mm256_loadu_si256((const __m256i_u *)(offsets + i));
        const __mmask8 inside = _mm256_cmpgt_epi32_mask(at, _mm256_set1_epi32(-1));
        _mm512_storeu_pd(values + i, _mm512_mask_i32gather_pd(_mm512_setzero_pd(), inside, at,
                                                              plane, sizeof(double)));
    }
#else
    for (int i = 0; i < VEC_LANES; i += 4) {
        const __m128i at = _mm_loadu_si128((const __m128i_u *)(offsets + i));
        const __m256d inside = (__m256d)_mm256_cvtepi32_epi64(~at);
        _mm256_storeu_pd(values + i, _mm256_mask_i32gather_pd(_mm256_setzero_pd(), plane, at,
                                                              inside, sizeof(double)));
    }
#endif
}

VEC_INLINE void add_gathered(double *restrict sums, const double *factors, const double *plane,
                             const int32_t *offsets) {
    double values[VEC_LANES];
    gather_doubles(values, plane, offsets);
    for (int i = 0; i < VEC_LANES; i++)
        sums[i] += factors[i] * values[i];
}

#include "cpu/nn/resample/grid_sample_loops.h"

void c10i_run_float64_grid_task(const void *job, int64_t task, void *scratch) {
    run_grid_task(job, task, scratch);
}
