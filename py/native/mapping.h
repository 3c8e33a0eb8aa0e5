/* The mapped files of base/os_file.h, for checkpoints. cffi reads this file too. */
#pragma once

#include <c10lite/tensor.h>

/* A new uint8 tensor over the whole file, copy-on-write; or NULL with an error pending. */
C10L_API c10l_tensor *c10l_python_map_file(const char *path);
