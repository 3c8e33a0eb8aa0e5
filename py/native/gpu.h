/* What Python asks about the GPU module. */
#pragma once

#include <c10lite/api.h>

/* The version of HIP if the module for "cuda" is ROCm's, and else NULL. It lives for good. */
C10L_API const char *c10l_python_hip_version(void);
