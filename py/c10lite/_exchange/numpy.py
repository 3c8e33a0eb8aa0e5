"""Sharing memory with NumPy, which is imported only when it is needed."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from .._binding.handles import TensorBase
from .._binding.late_import import import_late
from .._binding.native import array_priority, export_array, ffi, import_array, lib, non_negative
from .._types.dtype import BY_CODE, BY_NAME, dtype

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from .._tensor.tensor import Tensor

_NUMPY_CODES = {
    kind._dtype_code
    for kind in BY_NAME.values()
    if not kind._name.startswith(("bfloat16", "complex32", "float8"))
}


def is_numpy_value(value: object) -> bool:
    numpy = sys.modules.get("numpy")
    return numpy is not None and isinstance(value, (numpy.ndarray, numpy.generic))


def is_numpy_array(value: object) -> bool:
    numpy = sys.modules.get("numpy")
    return numpy is not None and isinstance(value, numpy.ndarray)


def _is_tensor_dtype(kind: Any) -> bool:
    return kind.name in BY_NAME and kind.kind in "biufc"


_array_type: Any = None  # numpy.ndarray, once one has been seen


def from_numpy(ndarray: NDArray[Any]) -> Tensor:
    """A tensor that shares the array's memory. If the array is read-only, so is the tensor."""
    array = ndarray if type(ndarray) is _array_type else _plain_array(ndarray)
    tensor = import_array(array, array.__array_struct__)
    if tensor is not None:
        return tensor
    if not _is_tensor_dtype(array.dtype):
        raise TypeError(f"from_numpy: there is no tensor dtype for {array.dtype}")
    if not array.dtype.isnative:
        raise ValueError(f"from_numpy: {array.dtype} is not in this machine's byte order")
    raise ValueError(
        f"from_numpy: the strides {array.strides} are not all non-negative multiples of "
        f"{array.itemsize} bytes; pass array.copy()"
    )


def _plain_array(value: object) -> Any:
    global _array_type
    if not is_numpy_array(value):
        raise TypeError(f"from_numpy: expected a NumPy array, not {type(value).__name__}")
    numpy = sys.modules["numpy"]
    _array_type = numpy.ndarray
    return numpy.asarray(value)


def copy_of_array(value: Any) -> Tensor:
    import numpy

    return from_numpy(numpy.array(value, dtype=value.dtype.newbyteorder("="), order="K"))


def _operator_dtype(tensor: Tensor, operand: Tensor, is_division: bool) -> dtype:
    """NumPy's choice, as in PyTorch, which leaves these operators to it."""
    import numpy

    if tensor.dtype._dtype_code not in _NUMPY_CODES:
        codes = tensor.dtype._dtype_code, operand.dtype._dtype_code
        return BY_CODE[non_negative(lib.c10l_promote_types(*codes))]
    common = numpy.promote_types(tensor.dtype._name, operand.dtype._name)
    return BY_NAME["float64" if is_division and common.kind in "biu" else common.name]


def operate(
    method: Callable[[Any, Tensor], Any], tensor: Any, other: object, in_place: bool = False
) -> Any:
    """Calls an operator's method with a tensor for an array. Anything else may have an override."""
    if not is_numpy_array(other):
        if hasattr(other, "__torch_function__"):
            tensor_likes = import_late("c10lite._dispatch.tensor_likes")
            return tensor_likes.try_method(method.__name__, tensor, other)
        return NotImplemented
    operand = copy_of_array(other)
    common = _operator_dtype(tensor, operand, method.__name__.endswith("truediv__"))
    operand = operand.to(tensor.device, common)
    if not in_place:
        return method(tensor.to(common), operand)
    # A 0-d tensor would have no say in the dtype that the op works in.
    return method(tensor, operand.unsqueeze(0) if operand.ndim == 0 < tensor.ndim else operand)


# For Tensor.__array_priority__; see native/numpy.c.
priority = partial(
    array_priority,
    sum(1 << code for code in _NUMPY_CODES),
    partial(ffi.cast, ffi.typeof("uintptr_t")),
    vars(TensorBase)["_handle"].__get__,
)


def array_wrap(
    self: Tensor, array: NDArray[Any], context: object = None, return_scalar: bool = False
) -> Tensor | NDArray[Any]:
    """Makes a tensor of what NumPy computed from one, as in numpy.exp(tensor)."""
    return from_numpy(array) if _is_tensor_dtype(array.dtype) else array


class _Exported:
    """The base of an exported array, which keeps the tensor's memory alive."""

    __slots__ = ("__array_struct__",)
    __array_struct__: object


@cache
def _numpy_and_its_dtypes() -> tuple[Any, tuple[Any, ...]]:
    import numpy

    names = [kind._name if kind._dtype_code in _NUMPY_CODES else None for kind in BY_CODE]
    return numpy, tuple(name and numpy.dtype(name) for name in names)


def to_numpy(tensor: Tensor) -> NDArray[Any]:
    numpy, dtypes = _numpy_and_its_dtypes()
    if (capsule := export_array(tensor, dtypes)) is not None:
        base = _Exported()
        base.__array_struct__ = capsule
        shared: NDArray[Any] = numpy.asarray(base)
        return shared
    if tensor.requires_grad and lib.c10l_is_grad_enabled():
        raise RuntimeError("numpy: the tensor requires grad; use tensor.detach().numpy()")
    if tensor.device.type != "cpu":
        raise TypeError(f"numpy: the tensor is on {tensor.device}; call .cpu() first")
    if tensor.dtype._dtype_code not in _NUMPY_CODES:
        raise TypeError(f"numpy: NumPy has no {tensor.dtype._name}; convert the tensor first")
    # Only an empty tensor is left, unless another thread has just changed it.
    shape = tensor.shape
    return numpy.empty(shape, tensor.dtype._name) if 0 in shape else to_numpy(tensor)
