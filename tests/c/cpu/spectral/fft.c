/* Fourier transforms, by each of their methods. */
#include "support/test.h"

#include <math.h>

static c10l_tensor *run_fft(void *input) {
    return c10l_fft_fft_with(input, NULL, 1, NULL);
}

static c10l_tensor *run_ifft(void *input) {
    return c10l_fft_ifft_with(input, NULL, 1, "forward");
}

static c10l_tensor *run_real_round_trip(void *input) {
    const int64_t length = c10l_size(input, 1);
    c10l_tensor *spectrum = c10l_fft_rfft_with(input, NULL, 1, NULL);
    c10l_tensor *signal = spectrum ? c10l_fft_irfft_with(spectrum, &length, 1, NULL) : NULL;
    c10l_release(spectrum);
    return signal;
}

static c10l_tensor *run_irfft2(void *input) {
    return c10l_fft_irfft2(input);
}

/* Holds some bins, along the middle of three dimensions, against the sum that defines them. */
static void check_bins(c10l_tensor *input, c10l_tensor *spectrum, double sign, double epsilon) {
    const int64_t length = c10l_size(input, 1), inner = c10l_size(input, 2);
    const double *x = values_of(MADE(c10l_view_as_real(MADE(c10l_to(input, C10L_COMPLEX128)))));
    const double *bins = values_of(MADE(c10l_view_as_real(spectrum)));
    for (int trial = 0; trial < 6; trial++) {
        const int64_t at = (int64_t)random_below((uint64_t)c10l_numel(input));
        const int64_t k = at / inner % length, first = at - k * inner;
        double re = 0, im = 0;
        for (int64_t j = 0; j < length; j++) {
            const double angle = sign * 2 * M_PI * (double)(j * k % length) / (double)length;
            const double *term = &x[2 * (first + j * inner)];
            re += term[0] * cos(angle) - term[1] * sin(angle);
            im += term[0] * sin(angle) + term[1] * cos(angle);
        }
        CHECK(hypot(bins[2 * at] - re, bins[2 * at + 1] - im) < epsilon * sqrt((double)length));
    }
}

static void check_shape(const int64_t *sizes, c10l_dtype dtype, double epsilon) {
    const int64_t pairs[] = {sizes[0], sizes[1], sizes[2], 2};
    c10l_tensor *z = MADE(c10l_view_as_complex(random_tensor(dtype, pairs, 4)));
    check_bins(z, CHECK_SAME_BITS_EVERYWHERE(run_fft, z), -1, epsilon);
    check_bins(z, CHECK_SAME_BITS_EVERYWHERE(run_ifft, z), 1, epsilon);

    c10l_tensor *x = random_tensor(dtype, sizes, 3);
    check_bins(x, CHECK_SAME_BITS_EVERYWHERE(run_fft, x), -1, epsilon);
    const double *before = values_of(x);
    const double *after = values_of(CHECK_SAME_BITS_EVERYWHERE(run_real_round_trip, x));
    for (int64_t i = 0; i < c10l_numel(x); i++)
        CHECK(fabs(after[i] - before[i]) < epsilon);
}

TEST(transforms_have_the_same_bits_by_every_method) {
    const int64_t shapes[][3] = {
        {1, 1, 1},    {3, 2, 1},    {37, 6, 1},    {67, 400, 1}, /* rows in lanes */
        {19, 231, 1}, {9, 254, 1},                               /* odd radices */
        {2, 120, 35}, {21, 14, 3},                               /* columns in lanes */
        {3, 1210, 1}, {1, 700, 2},  {1, 49152, 1},               /* split, the last among threads */
        {19, 131, 1}, {1, 262, 17}, {2, 2018, 1},  {1, 8191, 1}, /* Bluestein's algorithm */
    };
    for (int i = 0; i < COUNT_OF(shapes); i++) {
        check_shape(shapes[i], C10L_FLOAT32, 5e-6);
        check_shape(shapes[i], C10L_FLOAT64, 2e-13);
    }
}

TEST(transforms_survive_allocation_failures) {
    c10l_tensor *split_convolution = random_tensor(C10L_FLOAT32, INTS(2, 2018, 2));
    CHECK_SURVIVES_ALLOCATION_FAILURES(run_real_round_trip, split_convolution);
    c10l_tensor *spectrum = MADE(c10l_view_as_complex(random_tensor(C10L_FLOAT64, INTS(5, 9, 2))));
    CHECK_SURVIVES_ALLOCATION_FAILURES(run_irfft2, spectrum);
}
