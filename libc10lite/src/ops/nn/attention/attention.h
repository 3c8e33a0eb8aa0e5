/* What the shape functions of attention share with its kernels. */
#pragma once

#include "op_table.h"
#include "tensor/tensor.h"

static inline c10l_native_attention_args
c10i_attention_forward_args(const c10l_native_attention_backward_args *args) {
    return (c10l_native_attention_args){
        .query = args->query,
        .key = args->key,
        .value = args->value,
        .attn_mask = args->attn_mask,
        .dropout_p = args->dropout_p,
        .is_causal = args->is_causal,
        .scale = args->scale,
        .enable_gqa = args->enable_gqa,
    };
}

static inline c10l_native_attention_args
c10i_general_attention_args(const c10l_fused_attention_args *args) {
    return (c10l_native_attention_args){
        .query = args->query,
        .key = args->key,
        .value = args->value,
        .attn_mask = args->attn_mask,
        .is_causal = args->is_causal,
        .scale = args->scale,
        .enable_gqa = true,
    };
}

/* How many neighbouring heads of the query share both their keys and their values. */
static inline int64_t c10i_heads_in_group(const c10l_native_attention_args *args) {
    const int64_t heads = args->enable_gqa ? args->query->sizes[args->query->ndim - 3] : 0;
    if (heads == 0)
        return 1;
    int64_t divisor = heads / args->key->sizes[args->key->ndim - 3];
    int64_t other = heads / args->value->sizes[args->value->ndim - 3];
    while (other != 0) {
        const int64_t remainder = divisor % other;
        divisor = other;
        other = remainder;
    }
    return divisor;
}
