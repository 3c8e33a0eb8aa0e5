/* What the shape functions of im2col and col2im share with their kernels. */
#pragma once

#include "ops/nn/window.h"

/* Each checks the arguments of its op, and gives the window over the images. */
c10l_status c10i_im2col_window(c10i_window *window, const c10l_im2col_args *args);
c10l_status c10i_col2im_window(c10i_window *window, const c10l_col2im_args *args);
