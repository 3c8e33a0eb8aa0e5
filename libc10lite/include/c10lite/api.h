/* Linkage macros and the library's version. */
#ifndef C10LITE_API_H
#define C10LITE_API_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define C10L_API extern "C" __attribute__((visibility("default")))
#else
#define C10L_API __attribute__((visibility("default")))
#endif

/* Binding generators define C10L_DECLARATIONS_ONLY to see no inline code and no attributes. */
#ifndef C10L_DECLARATIONS_ONLY
#define C10L_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#endif

/* The version of the loaded library, as "major.minor.patch". The string lives forever. */
C10L_API const char *c10l_version(void);

#endif
