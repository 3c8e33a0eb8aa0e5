#pragma once

#include "ops/window.h"

/* Checks the arguments of a convolution along 1 or 2 axes, and gives its window. */
c10l_status c10i_convolution_window(c10i_window *window, const c10l_conv2d_args *args, int axes);
