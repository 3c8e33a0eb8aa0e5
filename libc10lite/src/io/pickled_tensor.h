/* The tensors in the pickle of a file from torch.save, each a call of one of PyTorch's makers. */
#pragma once

#include "base/os_file.h"
#include "base/text.h"
#include "io/pickle.h"
#include "io/zip.h"

#include <c10lite/tensor.h>

typedef struct c10i_checkpoint {
    c10i_mapping *mapping;
    c10i_zip zip;
    c10i_pickle pickle;
    c10l_tensor **storages; /* for each member: its bytes, once a tensor has needed them */
} c10i_checkpoint;

/* PyTorch saves a conjugated or negated view as it lies in memory, with a note. */
typedef struct c10i_stored_tensor {
    c10l_tensor *tensor;
    bool is_conjugated, is_negated;
} c10i_stored_tensor;

/* The full name of a class or a function, or "" if the value is neither. */
c10i_text c10i_global_name(const c10i_pickle *pickle, const c10i_pickled *value);

/* Whether it is a tensor of any kind, even one that we lack. */
bool c10i_is_pickled_tensor(const c10i_pickle *pickle, const c10i_pickled *value);

/* `stored` starts as zeros. A kind that we lack gives C10L_ERROR_NOT_IMPLEMENTED. */
c10l_status c10i_unpickle_tensor(c10i_checkpoint *checkpoint, const c10i_pickled *value,
                                 c10i_stored_tensor *stored);
