/* Reading the tensors of a file that torch.save wrote. Nothing in the file is ever run.
 *
 * A tensor's name is the way to it through dicts, lists and tuples, joined by dots, such as
 * "model.fc.weight" or "optimizer.state.0.exp_avg". A file that is one tensor has the name "". All
 * else is passed over: numbers, strings, other objects with all that they hold, and what is under a
 * key that is neither a string nor an integer.
 *
 * The file is mapped as safetensors.h describes. Any number of threads may use an open file at
 * once. */
#ifndef C10LITE_STATE_DICT_H
#define C10LITE_STATE_DICT_H

#include <c10lite/tensor.h>

typedef struct c10l_state_dict c10l_state_dict;

/* Opens a file and checks every tensor's layout, but no checksum. Close it with c10l_release.
 *
 * C10L_ERROR_FORMAT is for a damaged, foreign, compressed or big-endian file, a whole module,
 * TorchScript, and the format of PyTorch before 1.6. The pickle may have 2^25 instructions, which
 * is about a million tensors. Containers may be 64 deep, and a key 64 KiB long. The names may take
 * 4 MiB and 32 times the size of the pickle, counting 256 bytes more for each tensor. */
C10L_API c10l_state_dict *c10l_state_dict_open(const char *path);

/* The number of tensors, and their names in strcmp's order. Tied ones are listed under each name. A
 * name is in UTF-8, and is valid while `file` lives. */
C10L_API int64_t c10l_state_dict_count(const c10l_state_dict *file);
C10L_API const char *c10l_state_dict_name(const c10l_state_dict *file, int64_t index);

C10L_API bool c10l_state_dict_contains(const c10l_state_dict *file, const char *name);

/* A new CPU tensor with the saved strides, whatever device it was saved from. It does not require
 * grad, and may outlive `file`. Tensors that shared a storage still do, as do two results for one
 * name. The storage lies in the mapping, unless the file was zipped again and misaligned it. A view
 * that was saved conjugated or negated is a copy.
 *
 * A sparse, quantized or meta tensor, or a dtype that we lack, gives C10L_ERROR_NOT_IMPLEMENTED,
 * and leaves the other tensors readable. */
C10L_API c10l_tensor *c10l_state_dict_tensor(const c10l_state_dict *file, const char *name);

#endif
