/* Extending the operator table. All of this is safe while other threads call ops. */
#ifndef C10LITE_LIBRARY_H
#define C10LITE_LIBRARY_H

#include <c10lite/dispatch.h>

/* `args` holds one checked value per parameter, and `keys` those below the kernel's own. `results`
 * arrives as all None and is filled with owning values, which the caller frees also on failure. */
typedef c10l_status (*c10l_boxed_kernel)(void *context, const c10l_op *op, c10l_keyset keys,
                                         const c10l_value *args, c10l_value *results);

/* A registration holds until its last reference is released; then the one that it covered, if any,
 * holds again. In each function below a `deleter` that is not NULL frees `context` once the
 * registration is undone and its last call has returned, or at once if registering fails. */
typedef struct c10l_registration c10l_registration;

/* Defines an op from a schema such as "my::scale(Tensor self, *, float by=2) -> Tensor". A
 * malformed one is an error that gives the column. docs/extending.md has the notation. */
C10L_API c10l_registration *c10l_op_define(const char *schema);

/* The op that a registration defines or is for. NULL (which is no error) for a fallback. */
C10L_API const c10l_op *c10l_registration_op(const c10l_registration *registration);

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

/* Makes every op that has no kernel of its own for a key skip it, as they do with no fallback. */
C10L_API c10l_registration *c10l_register_fallback_fallthrough(c10l_key key);

/* Pushes a dispatch mode: a kernel that gets every op that this thread calls, before any other.
 * While it runs it is off the stack, so the ops that it calls go to the modes below it. It lets an
 * op go on by calling it again with c10l_op_call. Snapshots carry modes, so it may run on several
 * threads at once; `deleter` runs when the guard has ended and no snapshot is left. */
C10L_API c10l_guard c10l_dispatch_mode_begin(c10l_boxed_kernel kernel, void *context,
                                             c10l_deleter deleter);

/* The functions above give a kernel numbers for each SymInt. These keep the symbols: it gets each
 * SymInt in the form that the caller gave, a number or an expression, and may give either. */
C10L_API c10l_registration *c10l_register_kernel_symint(const c10l_op *op, c10l_key key,
                                                        c10l_boxed_kernel kernel, void *context,
                                                        c10l_deleter deleter);
C10L_API c10l_registration *c10l_register_composite_symint(const c10l_op *op,
                                                           c10l_boxed_kernel kernel, void *context,
                                                           c10l_deleter deleter);
C10L_API c10l_registration *c10l_register_fallback_symint(c10l_key key, c10l_boxed_kernel kernel,
                                                          void *context, c10l_deleter deleter);
C10L_API c10l_guard c10l_dispatch_mode_begin_symint(c10l_boxed_kernel kernel, void *context,
                                                    c10l_deleter deleter);

/* Loads a shared library for good and calls its c10l_library_init, until that has once succeeded.
 * The library is bound to this copy of c10lite, which must not be linked statically. */
C10L_API c10l_status c10l_load_library(const char *path);

#ifndef C10L_DECLARATIONS_ONLY
/* Such a library defines this, and registers its ops in it. */
C10L_API c10l_status c10l_library_init(void);
#endif

#endif
