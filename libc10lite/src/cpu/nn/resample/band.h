/* The banded matrix that resizes one axis: each output is a weighted sum of adjacent inputs. */
#pragma once

#include "ops/nn/resample/interpolate.h"

/* A row of the matrix. From one row to the next, neither end of the taps moves back. */
typedef struct c10i_taps {
    int64_t first; /* input */
    int64_t count;
    int64_t weights_at;
} c10i_taps;

typedef struct c10i_band {
    int64_t inputs;
    int64_t outputs;
    const c10i_taps *taps; /* for each output; NULL if the matrix is the identity */
    int64_t most_taps;
    const void *weights; /* of c10i_weight_dtype */
    int fraction_bits;   /* of integer weights */
    c10l_tensor *memory[2];
} c10i_band;

/* What the weights and the sums of a dtype are. Bytes are resized in fixed point, as in Pillow. */
static inline c10l_dtype c10i_weight_dtype(c10l_dtype dtype) {
    return dtype == C10L_UINT8 ? C10L_INT32 : dtype == C10L_FLOAT64 ? dtype : C10L_FLOAT32;
}

static inline c10i_band c10i_identity_band(int64_t size) {
    return (c10i_band){size, size};
}

/* An axis in the forward direction. */
typedef struct c10i_resized_axis {
    const c10i_resampling *how;
    int64_t inputs;
    int64_t outputs;
    double step;    /* in the input, from one output to the next */
    double center;  /* of an output, from its start */
    double origin;  /* of the positions, from the start of the first input */
    bool rounds;    /* positions to float32 */
    double stretch; /* of the filter, which antialiasing widens to the step */
    int64_t room;   /* the most taps of an output */
} c10i_resized_axis;

/* For an op that resizes `from` elements `to` another count. A transposed one goes backward. */
c10i_resized_axis c10i_describe_resized_axis(const c10i_resampling *how, int64_t from, int64_t to,
                                             double scale);

/* Where in the input an output is taken from, without antialiasing. */
static inline double c10i_position_of(const c10i_resized_axis *axis, double output) {
    const double position = axis->step * (output + axis->center) - axis->origin;
    return axis->rounds ? (float)position : position;
}

/* `scale` is the caller's factor, if it is positive. Free the band even after a failure. */
c10l_status c10i_make_band(c10i_band *band, const c10i_resampling *resampling, int64_t inputs,
                           int64_t outputs, double scale);
void c10i_free_band(c10i_band *band);
