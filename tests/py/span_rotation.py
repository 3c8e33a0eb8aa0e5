"""The basis in which quantized weights store a span, as docs/quantization.md gives it."""

import numpy as np

_HADAMARD = np.array([[(-1.0) ** (i & j).bit_count() for j in range(32)] for i in range(32)])
_SIGNS = np.array([(-1.0) ** (0x9E3779B9 >> i & 1) for i in range(32)])

# The values of a span are its coordinates @ BASIS.
BASIS = _HADAMARD * _SIGNS
