/* Resizing a few signals, for which a band would cost more to make than to apply. */
#pragma once

#include "cpu/nn/resample/band.h"

/* Whether c10i_resize_signals takes this call. */
bool c10i_has_few_signals(const c10i_resampling *how, const c10l_tensor *input,
                          const c10l_tensor *output);

/* Both tensors are contiguous. */
c10l_status c10i_resize_signals(const c10i_resampling *how, const c10l_tensor *input,
                                const c10l_tensor *output, double scale);
