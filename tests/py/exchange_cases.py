"""What the tests of data exchange share."""

import ctypes

import c10lite as torch

NUMPY_DTYPES = [
    *("bool", "uint8", "uint16", "uint32", "uint64", "int8", "int16", "int32", "int64"),
    *("float16", "float32", "float64", "complex64", "complex128"),
]
FLOAT8_DTYPES = [f"float8_{each}" for each in ("e4m3fn", "e5m2", "e4m3fnuz", "e5m2fnuz", "e8m0fnu")]
ALL_DTYPES = [*NUMPY_DTYPES, *FLOAT8_DTYPES, "bfloat16", "complex32"]

# Each takes an array or a tensor of shape (3, 4).
LAYOUTS = {
    "contiguous": lambda x: x,
    "transposed": lambda x: x.T,
    "sliced": lambda x: x[1:, 1::2],
    "column": lambda x: x[:, 2:3],
    "scalar": lambda x: x[1, 2, ...],
    "empty": lambda x: x[:0],
}


def sample(dtype):
    """A tensor of shape (3, 4)."""
    kind = getattr(torch, dtype)
    values = [n % 11 + (0.5j * n if kind.is_complex else 0) for n in range(12)]
    return torch.tensor(values).to(kind).view(3, 4)


def bytes_of(tensor):
    dense = tensor.contiguous()
    return ctypes.string_at(dense.data_ptr(), dense.numel() * dense.element_size())


def assert_same(actual, expected):
    assert type(actual) is torch.Tensor
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    assert bytes_of(actual) == bytes_of(expected)


class ForbidOps(torch.DispatchMode):
    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        raise AssertionError(f"a mode saw {func}")
