/* Tells modules where Python's packages are, since some open a wheel. cffi reads this file too. */
#pragma once

#include <c10lite/api.h>

/* Once, before any op. The folders are separated by colons, and are copied. */
C10L_API bool c10l_python_set_package_folders(const char *folders);
