#include "ulp_oracle.h"

#include <float.h>
#include <stdbool.h>

enum { SAMPLES = 5, SHORTEST_PARABOLA = 16 };

static bool is_periodic(reference_fn reference) {
    return reference == sin || reference == cos || reference == tan;
}

void oracle_start(oracle *self, reference_fn reference, double step) {
    self->reference = reference;
    self->step = step;
    for (int i = 0; i < RUN_LENGTH && is_periodic(reference); i++) {
        self->sines[i] = sin(i * step);
        self->cosines[i] = cos(i * step);
    }
}

/* Large angles are too far apart to interpolate. A sum of two angles has an absolute error of some
 * 1e-16, which is too much only near a zero. */
static void add_angles(const oracle *self, double first, int count, double *restrict values) {
    const double sine = sin(first);
    const double cosine = cos(first);
    const bool is_sin = self->reference == sin;
    const bool is_cos = self->reference == cos;
    for (int i = 0; i < count; i++) {
        const double s = sine * self->cosines[i] + cosine * self->sines[i];
        const double c = cosine * self->cosines[i] - sine * self->sines[i];
        values[i] = is_sin ? s : is_cos ? c : s / c;
    }
    for (int i = 0; i < count; i++) {
        if (fabs(values[i]) < 1e-5 || fabs(values[i]) > 1e5)
            values[i] = self->reference(first + i * self->step);
    }
}

/* Fills the run from the parabola through its ends and its middle, if that also meets the function
 * at the two quarter points. */
static bool interpolate(const oracle *self, double first, int count, double *values) {
    double y[SAMPLES];
    double smallest = INFINITY;
    int nans = 0;
    int negatives = 0;
    for (int k = 0; k < SAMPLES; k++) {
        y[k] = within_range(self->reference(first + (count - 1) * 0.25 * k * self->step));
        smallest = fmin(smallest, fabs(y[k]));
        nans += isnan(y[k]) != 0;
        negatives += signbit(y[k]) != 0;
    }
    const double bend = 2 * ((y[4] - y[2]) - (y[2] - y[0]));
    const double slope = y[4] - y[0] - bend;
    const double misfit = fabs(y[0] + (slope + bend / 4) / 4 - y[1]) +
                          fabs(y[0] + (slope + bend * 0.75) * 0.75 - y[3]);
    const bool fits = negatives % SAMPLES == 0 && misfit <= fmax(smallest, FLT_MIN) * 0x1p-35;
    if (!fits && nans < SAMPLES)
        return false;

    const double spacing = 1.0 / (count - 1);
    for (int i = 0; i < count; i++) {
        const double t = i * spacing;
        values[i] = copysign(y[0] + (slope + bend * t) * t, y[0]);
    }
    return true;
}

void oracle_estimate(const oracle *self, double first, int count, double *values) {
    if (is_periodic(self->reference) && fabs(first) >= 1) {
        add_angles(self, first, count, values);
    } else if (count < SHORTEST_PARABOLA) {
        for (int i = 0; i < count; i++)
            values[i] = self->reference(first + i * self->step);
    } else if (!interpolate(self, first, count, values)) {
        const int half = count / 2;
        oracle_estimate(self, first, half, values);
        oracle_estimate(self, first + half * self->step, count - half, values + half);
    }
}
