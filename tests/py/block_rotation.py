"""The basis in which quantized weights store a block, as docs/quantization.md gives it."""

import numpy as np

_HADAMARD = np.array([[(-1.0) ** (i & j).bit_count() for j in range(64)] for i in range(64)])
_SIGNS = np.array([(-1.0) ** (0x9E3779B97F4A7C15 >> i & 1) for i in range(64)])

# The values of a block are its coordinates @ BASIS.
BASIS = _HADAMARD * _SIGNS
