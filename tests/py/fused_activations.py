"""What each number of a fused kernel's `activation` stands for."""

import c10lite.nn.functional as F

ACTIVATIONS = [
    lambda x: x,
    F.relu,
    F.relu6,
    F.gelu,
    lambda x: F.gelu(x, approximate="tanh"),
    F.silu,
    F.hardswish,
]
