/* What the loops of sampling at a grid are given, in float32 and in float64 alike. */
#pragma once

#include "cpu/driver/isa.h"
#include "ops/nn/resample/grid_sample.h"

#include <stdbool.h>
#include <stdint.h>

/* A sample is a sum over corners of a weight times an element of the image. Each step has two of
 * the three arrays as its inputs, or all of them, and writes `result`. */
typedef enum c10i_grid_step {
    C10I_GRID_GATHER,   /* gives the samples */
    C10I_GRID_SCATTER,  /* gives an image, in float64 since any number of points may meet */
    C10I_GRID_BACKWARD, /* gives a grid */
} c10i_grid_step;

/* The points that are located together, and then serve every channel. Their tables take 13 KB. */
enum { C10I_GRID_BLOCK = 64 };

/* All arrays are contiguous. Axis 0 is x, the innermost. */
typedef struct c10i_grid_job {
    c10i_grid_step step;
    int64_t interpolation_mode;
    int64_t padding_mode;
    bool align_corners;
    int axes;
    int32_t sizes[3];
    int64_t orders[3];
    int64_t channels;
    int64_t area;   /* elements in a channel of the image */
    int64_t points; /* for one image */

    /* An image has so many tasks: blocks of points, or for a scatter, groups of channels. */
    int64_t tasks_per_image;

    const void *grid;
    const void *image;
    const void *samples;
    void *result;
} c10i_grid_job;

#define c10i_run_float64_grid_task C10I_FOR_THIS_ISA(c10i_run_float64_grid_task)
void c10i_run_float64_grid_task(const void *job, int64_t task, void *scratch);
