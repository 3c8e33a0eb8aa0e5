/* Extending the operator table. All of this is safe while other threads call ops. */
#ifndef C10LITE_LIBRARY_H
#define C10LITE_LIBRARY_H

#include <c10lite/dispatch.h>
#include <c10lite/object.h>

/* `args` holds one checked value per parameter, and `keys` those below the kernel's own. `results`
 * arrives as all None and is filled with owning values, which the caller frees also on failure. */
typedef c10l_status (*c10l_boxed_kernel)(void *context, const c10l_op *op, c10l_keyset keys,
                                         const c10l_value *args, c10l_value *results);

/* A registration holds until its last reference is released; then the one that it covered, if any,
 * holds again. In each function below a `deleter` that is not NULL frees `context` once the
 * registration is undone and its last call has returned, or at once if registering fails. */
typedef struct c10l_registration c10l_registration;

/* Sets an op's kernel for a key. */
C10L_API c10l_registration *c10l_register_kernel(const c10l_op *op, c10l_key key,
                                                 c10l_boxed_kernel kernel, void *context,
                                                 c10l_deleter deleter);

/* Sets a kernel made of other ops, for each back end that has no kernel of its own. */
C10L_API c10l_registration *c10l_register_composite(const c10l_op *op, c10l_boxed_kernel kernel,
                                                    void *context, c10l_deleter deleter);

/* Sets a key's kernel for each op that has none for it. */
C10L_API c10l_registration *c10l_register_fallback(c10l_key key, c10l_boxed_kernel kernel,
                                                   void *context, c10l_deleter deleter);

/* Makes an op skip a key, and so that key's fallback. A back end's key cannot be skipped. */
C10L_API c10l_registration *c10l_register_fallthrough(const c10l_op *op, c10l_key key);

#endif
