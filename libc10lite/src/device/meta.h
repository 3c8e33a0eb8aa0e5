/* The meta device, whose tensors have shapes and dtypes but no data. */
#pragma once

#include <c10lite/backend.h>

extern const c10l_backend c10i_meta_backend;

/* The error for reading a meta tensor. */
c10l_status c10i_fail_no_data(void);
