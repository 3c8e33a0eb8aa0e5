/* One function for each kind of callback that the library takes. The context is a capsule from
 * hold() with a Python callable, which gets the other arguments as ints. An exception that it
 * raises becomes the cause of a C10L_ERROR_FOREIGN. cffi reads this file too. */
#pragma once

#include <c10lite/custom_function.h>
#include <c10lite/node_hooks.h>
#include <stddef.h>

C10L_API c10l_status c10l_python_kernel(void *context, const c10l_op *op, c10l_keyset keys,
                                        const c10l_value *args, c10l_value *results);
C10L_API c10l_status c10l_python_range(void *context, int64_t begin, int64_t end);

/* A value is the int64_t at which its block begins. These share one callable, which gets
 * (True, begin, end) for a map and (False, left, right) for a combine. */
C10L_API c10l_status c10l_python_map(void *context, int64_t begin, int64_t end, void *value);
C10L_API c10l_status c10l_python_combine(void *context, void *left, const void *right);

C10L_API c10l_status c10l_python_task(void *context, void **result);
C10L_API c10l_status c10l_python_indexed_task(void *context, int32_t worker, void **result);
C10L_API c10l_status c10l_python_worker_init(void *context, int32_t worker);

C10L_API c10l_status c10l_python_call(void *context);
C10L_API c10l_status c10l_python_hook(void *context, c10l_tensor *grad, c10l_tensor **replacement);
C10L_API c10l_status c10l_python_node_hook(void *context, const c10l_node_hook_args *args);

/* These share one callable, which gets (False, args) for backward and (True, args) for forward. */
C10L_API c10l_status c10l_python_backward(void *context, const c10l_derivative_args *args);
C10L_API c10l_status c10l_python_forward(void *context, const c10l_derivative_args *args);

C10L_API c10l_status c10l_python_tracer(void *context, char *place, size_t size);

/* Pushes hooks on saved tensors, which take a reference of their own to the capsule. The callable
 * gets (True, tensor, packed) to pack, and (False, packed, tensor) to unpack. */
C10L_API c10l_guard c10l_python_saved_tensor_hooks_begin(c10l_capsule *callable);

/* Pushes a dispatch mode, which takes a reference of its own to the capsule. */
C10L_API c10l_guard c10l_python_mode_begin(c10l_capsule *callable, bool keeps_symbols);

/* Called once, at import, with the address of a Python list that no other thread can see. It holds
 * ffi.gc, the destructor of handles or None for a builtin one, a cast from an address to a capsule,
 * the function that warns, and a cast from a pointer to an integer. It then holds the builtins.
 * Gives false if this is not CPython. */
C10L_API bool c10l_python_start(void *list);
