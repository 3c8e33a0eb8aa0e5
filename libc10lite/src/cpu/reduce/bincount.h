/* The counting that bincount and the histograms share. */
#pragma once

#include "tensor/tensor.h"

enum { C10I_COUNTING_CHUNK = 512 /* elements that are converted at a time, on the stack */ };

typedef struct c10i_counting {
    c10l_tensor *input;
    c10l_tensor *weights; /* one for each element, or C10L_NONE */
    int64_t size;         /* the number of bins */

    /* Gives the bins of up to a chunk of the input, which is contiguous by then, and -1 for an
     * element that has none. If this is NULL, each element is the number of its bin. */
    void (*find_bins)(const struct c10i_counting *job, int64_t first, int64_t count, int64_t *bins);
    const void *context;
} c10i_counting;

/* Sets each of the output's `job.size` elements to the count, or the weight, of its bin. */
c10l_status c10i_count_into(c10l_tensor *output, c10i_counting job);
