/* The Fourier transforms of fft.h, in float32. */
typedef float real;
#define REAL_BYTES 4

#include "cpu/spectral/jobs.h"

c10l_status c10i_fft_float32(const c10i_fft_job *job) {
    return run_job(job);
}
