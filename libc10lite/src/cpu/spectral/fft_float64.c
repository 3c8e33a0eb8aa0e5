/* The Fourier transforms of fft.h, in float64. */
typedef double real;
#define REAL_BYTES 8

#include "cpu/spectral/jobs.h"

c10l_status c10i_fft_float64(const c10i_fft_job *job) {
    return run_job(job);
}
