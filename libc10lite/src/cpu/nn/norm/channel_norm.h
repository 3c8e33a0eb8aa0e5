/* What the two ways of running group_norm and batch_norm share.
 *
 * Memory is seen as [samples, rows, channels, inner], which covers the contiguous layout and
 * channels-last. Each group of channels in each sample has its own statistics. To batch_norm the
 * whole batch is one sample, and each channel is a group. */
#pragma once

#include "cpu/nn/norm/moments.h"
#include "tensor/shape.h"

#include <c10lite/parallel.h>

/* Elements that are worth a thread. */
enum { C10I_NORM_GRAIN = 32768 };

typedef struct c10i_channel_norm {
    c10l_tensor *input;
    c10l_tensor *output;
    int64_t samples;
    int64_t rows;
    int64_t channels;
    int64_t inner;
    int64_t groups;
    int64_t group_channels;
    double eps;
    const c10l_tensor *weight; /* C10L_NONE if absent, and so is the bias */
    const c10l_tensor *bias;
    bool measures; /* or else the statistics have been written already */
    const c10l_tensor *mean;
    const c10l_tensor *rstd;
    const c10l_tensor *variance; /* unbiased; may be NULL */
} c10i_channel_norm;

/* Given `samples` and `groups`, fills in the other sizes from a dense tensor that is not empty. */
static inline void c10i_find_geometry(c10i_channel_norm *norm, const c10l_tensor *dense) {
    C10I_ASSERT(dense->numel > 0 && dense->sizes[1] % norm->groups == 0);
    norm->channels = dense->sizes[1];
    norm->group_channels = norm->channels / norm->groups;
    norm->inner = dense->contiguous ? c10i_product(dense->sizes + 2, dense->ndim - 2) : 1;
    norm->rows = dense->numel / (norm->samples * norm->channels * norm->inner);
}

/* Whether a channel's runs are too short to be vectors of their own. */
static inline bool c10i_goes_by_columns(const c10i_channel_norm *norm) {
    enum { LONG_RUN = 64 /* four vectors, to repay the sum across lanes at the end of a run */ };
    return norm->inner < LONG_RUN && norm->inner < norm->rows;
}

static inline int64_t c10i_start_of_run(const c10i_channel_norm *norm, int64_t sample, int64_t row,
                                        int64_t channel) {
    return ((sample * norm->rows + row) * norm->channels + channel) * norm->inner;
}

/* An element's result is (x - center) * scale + offset. */
typedef struct c10i_channel_affine {
    double center;
    double scale;
    double offset;
} c10i_channel_affine;

static inline c10i_channel_affine c10i_affine_of(const c10i_channel_norm *norm, int64_t channel,
                                                 c10i_statistics statistics) {
    const double scale = statistics.rstd * c10i_read_item_or(norm->weight, channel, 1);
    const double bias = c10i_read_item_or(norm->bias, channel, 0);
    const double offset = statistics.shift == 0 ? bias : bias - statistics.shift * scale;
    return (c10i_channel_affine){statistics.center, scale, offset};
}

static inline c10i_statistics c10i_given_statistics(const c10i_channel_norm *norm, int64_t index) {
    return (c10i_statistics){.center = c10i_read_real(norm->mean, index),
                             .rstd = c10i_read_real(norm->rstd, index)};
}

/* The statistics of a group, which it also writes to the outputs. `index` counts the groups of all
 * samples. */
static inline c10i_statistics c10i_measured_statistics(const c10i_channel_norm *norm, int64_t index,
                                                       c10i_moments moments) {
    const c10i_statistics statistics = c10i_statistics_of(moments, norm->eps, norm->input->dtype);
    c10i_write_real(norm->mean, index, statistics.center);
    c10i_write_real(norm->rstd, index, statistics.rstd);
    if (norm->variance)
        c10i_write_real(norm->variance, index,
                        statistics.variance * moments.count / (moments.count - 1));
    return statistics;
}

/* Normalizes with vectors that go across the channels, for a short `inner`. */
#define c10i_normalize_columns C10I_FOR_THIS_ISA(c10i_normalize_columns)
c10l_status c10i_normalize_columns(const c10i_channel_norm *norm);
