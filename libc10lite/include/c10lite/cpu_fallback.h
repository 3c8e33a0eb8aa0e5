/* Running an op on the CPU for a back end that has no kernel for it. */
#ifndef C10LITE_CPU_FALLBACK_H
#define C10LITE_CPU_FALLBACK_H

#include <c10lite/library.h>

typedef int32_t c10l_fallback_policy;
enum {
    C10L_FALLBACK_DEFAULT = 0,
    C10L_FALLBACK_ALLOW = 1,
    C10L_FALLBACK_WARN = 2, /* once for each op */
    C10L_FALLBACK_ERROR = 3,
};

/* What is left zero has its default. */
typedef struct c10l_fallback_options {
    size_t struct_size;          /* sizeof(c10l_fallback_options) */
    bool error_on_views;         /* a copy cannot alias: fail, in place of one warning */
    c10l_key cpu_key;            /* where the call on the CPU starts, such as a key of the user's */
    c10l_fallback_policy policy; /* while the process has set none; by default, allow */
} c10l_fallback_options;

/* A c10l_boxed_kernel, whose context is NULL or points to options. Register it as the fallback of a
 * back end's key or as one op's kernel, or call it from a kernel of your own.
 *
 * It copies the device's tensors to the CPU, runs the op there, copies back those that the op
 * writes, and moves the results to the device. It waits for the current stream. */
C10L_API c10l_status c10l_cpu_fallback(void *options, const c10l_op *op, c10l_keyset keys,
                                       const c10l_value *args, c10l_value *results);

/* c10l_cpu_fallback makes its call on the CPU with numbers, whatever it is given. This form passes
 * symbols on, and gives back symbolic results. Register it with a function that keeps them. */
C10L_API c10l_status c10l_cpu_fallback_symint(void *options, const c10l_op *op, c10l_keyset keys,
                                              const c10l_value *args, c10l_value *results);

/* For the process. It starts as the variable C10LITE_FALLBACK says: allow, warn or error. */
C10L_API c10l_status c10l_set_fallback_policy(c10l_fallback_policy policy);
C10L_API c10l_fallback_policy c10l_get_fallback_policy(void);

/* How often the op has fallen back, or been refused that. A reset also lets it warn again. */
C10L_API int64_t c10l_fallback_count(const c10l_op *op);
C10L_API void c10l_reset_fallback_counts(void);

#endif
