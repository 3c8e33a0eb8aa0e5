"""Sharing memory with NumPy, which is imported only when it is needed."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from .._binding.handles import TensorBase, wrap
from .._binding.native import array_priority, ffi, hold, lib, non_negative, own
from .._dispatch.keys import exclude_keys
from .._types.dtype import BY_CODE, BY_NAME, dtype

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from .._tensor.tensor import Tensor

_WITHOUT_MODES = exclude_keys("Mode")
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


def _has_tensor_dtype(array: NDArray[Any]) -> bool:
    return array.dtype.name in BY_NAME and array.dtype.kind in "biufc"


def from_numpy(ndarray: NDArray[Any]) -> Tensor:
    """A tensor that shares the array's memory. If the array is read-only, so is the tensor."""
    import numpy

    if not isinstance(ndarray, numpy.ndarray):
        raise TypeError(f"from_numpy: expected a NumPy array, not {type(ndarray).__name__}")
    array = numpy.asarray(ndarray)
    if not _has_tensor_dtype(array):
        raise TypeError(f"from_numpy: there is no tensor dtype for {array.dtype}")
    if not array.dtype.isnative:
        raise ValueError(f"from_numpy: {array.dtype} is not in this machine's byte order")
    strides = [stride // array.itemsize for stride in array.strides]
    for dim, size in enumerate(array.shape):
        if strides[dim] >= 0 and array.strides[dim] % array.itemsize == 0:
            continue
        if size > 1 and array.size > 0:
            raise ValueError(
                f"from_numpy: the strides {array.strides} are not all non-negative multiples of "
                f"{array.itemsize} bytes; pass array.copy()"
            )
        strides[dim] = 1
    address, read_only = array.__array_interface__["data"]
    layout = (array.shape, strides, array.ndim, BY_NAME[array.dtype.name]._dtype_code)
    data = ffi.cast("void *", address)
    return wrap(own(lib.c10l_tensor_from_blob, data, *layout, read_only, hold(array)))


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
    """Calls an operator's method with a tensor for an array. Anything else is NotImplemented."""
    if not is_numpy_array(other):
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
    return from_numpy(array) if _has_tensor_dtype(array) else array


class _Exported:
    """The base of an exported array, which keeps the tensor's memory alive."""

    def __init__(self, tensor: Tensor, typestr: str) -> None:
        self.tensor = tensor
        self.__array_interface__ = {
            "version": 3,
            "typestr": typestr,
            "shape": tuple(self.tensor.shape),
            "strides": tuple(stride * tensor.dtype.itemsize for stride in self.tensor.stride()),
            "data": (self.tensor.data_ptr(), lib.c10l_is_read_only(self.tensor._handle)),
        }


def to_numpy(tensor: Tensor) -> NDArray[Any]:
    import numpy

    if tensor.requires_grad and lib.c10l_is_grad_enabled():
        raise RuntimeError("numpy: the tensor requires grad; use tensor.detach().numpy()")
    # A view of its own, since an `out=` call may give the original other memory.
    with _WITHOUT_MODES:
        tensor = tensor.detach()
    if tensor.device.type != "cpu":
        raise TypeError(f"numpy: the tensor is on {tensor.device}; call .cpu() first")
    if tensor.dtype._dtype_code not in _NUMPY_CODES:
        raise TypeError(f"numpy: NumPy has no {tensor.dtype._name}; convert the tensor first")
    kind = numpy.dtype(tensor.dtype._name)
    if tensor.numel() == 0:
        return numpy.empty(tensor.shape, kind)
    return numpy.asarray(_Exported(tensor, kind.str))
