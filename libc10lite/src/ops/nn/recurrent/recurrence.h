/* What the recurrent layers share with their kernels and derivatives. */
#pragma once

#include "op_table.h"
#include "tensor/tensor.h"

#include <string.h>

typedef enum c10i_cell_kind { C10I_LSTM, C10I_GRU, C10I_RNN_TANH, C10I_RNN_RELU } c10i_cell_kind;

static inline c10i_cell_kind c10i_cell_kind_of(const char *name) {
    if (strcmp(name, "lstm") == 0)
        return C10I_LSTM;
    if (strcmp(name, "gru") == 0)
        return C10I_GRU;
    return strcmp(name, "rnn_relu") == 0 ? C10I_RNN_RELU : C10I_RNN_TANH;
}

/* In the order of PyTorch's weights: input, forget, candidate, output; or reset, update, new. */
static inline int64_t c10i_gate_count(c10i_cell_kind kind) {
    return kind == C10I_LSTM ? 4 : kind == C10I_GRU ? 3 : 1;
}

/* What `recurrence` computes, made of ops that have derivatives of every order, for any dtype and
 * device. `projection` may be C10L_NONE. The output and the last cell state are deferred. */
c10l_status c10i_recur_by_steps(const c10l_recurrence_args *args, c10l_tensor *projection,
                                c10l_tensor *results[2]);
