/* The activations that a fused kernel can apply to its results, as its row's `int activation`. */
#pragma once

typedef enum c10i_activation {
    C10I_ACTIVATION_NONE,
    C10I_ACTIVATION_RELU,
    C10I_ACTIVATION_RELU6,
    C10I_ACTIVATION_GELU,
    C10I_ACTIVATION_GELU_TANH,
    C10I_ACTIVATION_SILU,
    C10I_ACTIVATION_HARDSWISH,
    C10I_ACTIVATION_COUNT,
} c10i_activation;
