/* Hooks on what the graph saves for backward: to compress it, move it, or compute it again. */
#ifndef C10LITE_SAVED_TENSORS_H
#define C10LITE_SAVED_TENSORS_H

#include <c10lite/tensor.h>

/* Stores a new reference to any object, such as a tensor or a capsule, which the graph keeps in
 * place of the tensor. It runs with grad mode off, and must not write to the tensor. */
typedef c10l_status (*c10l_pack_fn)(void *context, c10l_tensor *tensor, void **packed);

/* Stores a new reference to a tensor with the shape, dtype and device of the one that was packed.
 * It runs in each backward that needs the tensor. */
typedef c10l_status (*c10l_unpack_fn)(void *context, void *packed, c10l_tensor **tensor);

/* The hooks of the newest guard get what this thread saves. Backward does not notice a later write
 * to such a tensor. `deleter`, if not NULL, frees `context` when the guard and all that it packed
 * are gone, or at once if this call fails. */
C10L_API c10l_guard c10l_saved_tensor_hooks_begin(c10l_pack_fn pack, c10l_unpack_fn unpack,
                                                  void *context, c10l_deleter deleter);

/* A graph execution group is a number for the backward passes that share recomputed tensors, as the
 * two halves of a split backward do. A backward that starts in no group is a group by itself. */
typedef uint64_t c10l_exec_group;

C10L_API c10l_exec_group c10l_exec_group_new(void);

/* Takes a result of c10l_exec_group_new. Groups do not nest. */
C10L_API c10l_guard c10l_exec_group_begin(c10l_exec_group group);

/* 0 outside any group and any backward. */
C10L_API c10l_exec_group c10l_current_exec_group(void);

#endif
