/* The loops behind long_sums.h. */
#include "cpu/driver/long_sums.h"

#include <math.h>
#include <string.h>

/* A total that is not finite leaves no remainder, which would turn an infinity into NaN. */
static void carry_f32(float *restrict totals, float *restrict running, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        const float total = totals[i] + running[i];
        const float remainder = running[i] - (total - totals[i]);
        running[i] = fabsf(remainder) < INFINITY ? remainder : 0;
        totals[i] = total;
    }
}

static void carry_f64(double *restrict totals, double *restrict running, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        const double total = totals[i] + running[i];
        const double remainder = running[i] - (total - totals[i]);
        running[i] = fabs(remainder) < INFINITY ? remainder : 0;
        totals[i] = total;
    }
}

static void *running_row(const c10i_long_sums *sums, int64_t row) {
    return (char *)sums->running + row * sums->stride * c10i_item_size(sums->dtype);
}

static void *totals_row(const c10i_long_sums *sums, int64_t row) {
    return (char *)sums->totals + row * sums->columns * c10i_item_size(sums->dtype);
}

void c10i_carry_sums(c10i_long_sums *sums) {
    C10I_ASSERT(sums->dtype == C10L_FLOAT32 || sums->dtype == C10L_FLOAT64);
    const size_t row_bytes = (size_t)(sums->columns * c10i_item_size(sums->dtype));
    for (int64_t row = 0; row < sums->rows && row_bytes > 0; row++) {
        if (!sums->has_totals) {
            memcpy(totals_row(sums, row), running_row(sums, row), row_bytes);
            memset(running_row(sums, row), 0, row_bytes);
        } else if (sums->dtype == C10L_FLOAT32) {
            carry_f32(totals_row(sums, row), running_row(sums, row), sums->columns);
        } else {
            carry_f64(totals_row(sums, row), running_row(sums, row), sums->columns);
        }
    }
    sums->has_totals = true;
    sums->terms = 0;
}

void c10i_join_totals(const c10i_long_sums *sums) {
    const int64_t columns = sums->columns;
    for (int64_t row = 0; row < sums->rows; row++) {
        void *running = running_row(sums, row);
        const void *totals = totals_row(sums, row);
        if (sums->dtype == C10L_FLOAT32) {
            for (int64_t i = 0; i < columns; i++)
                ((float *)running)[i] += ((const float *)totals)[i];
        } else {
            for (int64_t i = 0; i < columns; i++)
                ((double *)running)[i] += ((const double *)totals)[i];
        }
    }
}
