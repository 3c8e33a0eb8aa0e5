"""What each number of a fused kernel's `activation` stands for."""

import c10lite.nn.functional as F


def without_tail(result, x, tail):
    """A fused activation is zero where it would come near the denormals."""
    return result.masked_fill(x < tail, 0)


ACTIVATIONS = [
    lambda x: x,
    F.relu,
    F.relu6,
    lambda x: without_tail(F.gelu(x), x, -10),
    lambda x: without_tail(F.gelu(x, approximate="tanh"), x, -8.5),
    lambda x: without_tail(F.silu(x), x, -55),
    F.hardswish,
]
