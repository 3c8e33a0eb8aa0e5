"""The Tensor class. Its ops are generated from the op table; the rest is here."""

from __future__ import annotations

import builtins
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, Self, overload

from .. import _ops, functional, serialization
from .._binding.arguments import DeviceLike, Number, operand, spread
from .._binding.handles import (
    SparseError,
    TensorBase,
    admit,
    call_without_dispatch,
    new_instance,
    set_tensor_class,
    sparse_error,
    watched,
    wrap_borrowed,
)
from .._binding.late_import import add_methods
from .._binding.native import (
    NULL,
    address,
    base_of,
    call_with_ints,
    device_of,
    dtype_of,
    ffi,
    lib,
    lists_of,
    non_negative,
    number_of,
    prepare_getters,
    quick_methods,
    shape_of,
)
from .._binding.publish import as_method
from .._devices.device import device, device_from_code
from .._exchange import dlpack
from .._exchange import numpy as _numpy
from .._functions import reduce as _reduce
from .._types import dtype as _dtype
from .._types import options
from .._types.dtype import BY_CODE
from .._types.size import Size, size_of_ints
from . import indexing, legacy, lists, printing
from .conversions import Conversions
from .gradients import Gradients

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from .._functions.copies import CopyMethods
    from .per_element import PerElement
    from .subclasses import Subclassing

    class _LateMethods(Subclassing, PerElement, CopyMethods):
        __slots__ = ()

else:
    _LateMethods = TensorBase

_Device = device

_view, _permute = lib.c10l_view, lib.c10l_permute
_copy_layout, _new, _unpack = lib.c10l_copy_layout, ffi.new, ffi.unpack
_DIMS = ffi.typeof(f"int64_t[{lib.C10L_MAX_DIMS}]")
_DESCENDING = tuple(reversed(range(lib.C10L_MAX_DIMS)))


def _is_on(device_type: str) -> Any:
    return property(lambda tensor: tensor.device.type == device_type)


def _set_class(tensor: Tensor, cls: type) -> None:
    if isinstance(cls, type) and issubclass(cls, Tensor):
        admit(tensor, cls)
    vars(object)["__class__"].__set__(tensor, cls)


class Tensor(Gradients, Conversions, _LateMethods):
    """A strided array of numbers on a device."""

    __module__ = "c10lite"
    __slots__ = ("__dict__",)
    __array_priority__ = property(_numpy.priority)
    __array_wrap__ = _numpy.array_wrap
    __copy__ = serialization._copy
    __deepcopy__ = serialization._deep_copy
    __reduce_ex__ = serialization._reduce
    __dlpack__ = dlpack.dlpack
    __dlpack_device__ = dlpack.dlpack_device
    __hash__ = object.__hash__
    __getitem__ = indexing.get_item
    __setitem__ = indexing.set_item
    __torch_dispatch__ = staticmethod(call_without_dispatch)
    if not TYPE_CHECKING:
        __class__ = property(type, _set_class)
    is_sparse = is_sparse_csr = is_mkldnn = is_nested = is_quantized = False
    is_ipu, is_maia, is_mps, is_mtia = map(_is_on, ("ipu", "maia", "mps", "mtia"))
    is_vulkan, is_xla, is_xpu = map(_is_on, ("vulkan", "xla", "xpu"))
    layout = options.layout.strided
    lu = functional.lu
    nonzero = functional.nonzero
    norm = functional.norm
    unique = _reduce.unique
    unique_consecutive = _reduce.unique_consecutive

    def __new__(cls, *args: Any, device: DeviceLike | None = None, **others: Any) -> Self:
        """Tensor(*size) is uninitialised, and Tensor(data) a copy. Both have the default dtype."""
        try:
            return new_instance(cls, legacy.construct(cls.__name__, args, None, device, **others))
        except TypeError:
            if cls.__init__ is Tensor.__init__ or cls.__new__ is not Tensor.__new__:
                raise
        return new_instance(cls, _ops.empty(0, device="cpu"))  # for __init__ to fill

    def __init__(self, *args: Any, device: DeviceLike | None = None, **others: Any) -> None:
        """A subclass's __init__ may pass the data on to this one, as release 0.1.0 allowed."""
        if args and type(self).__init__ is not Tensor.__init__:
            self._handle = legacy.construct("Tensor", args, None, device, **others)._handle

    def new(self, *args: Any, device: DeviceLike | None = None) -> Tensor:
        """Like Tensor(...), with the dtype of self and by default its device."""
        return legacy.construct("new", args, self.dtype, self.device if device is None else device)

    def __rtruediv__(self, other: Tensor | Number) -> Tensor:
        # PyTorch saves the reciprocal, so programs may change the divisor before backward.
        is_saved = lib.c10l_requires_grad(self._handle) and lib.c10l_is_grad_enabled()
        return super(Tensor, self.clone() if is_saved else self).__rtruediv__(other)

    if TYPE_CHECKING:

        @property
        def shape(self) -> Size: ...
        @property
        def dtype(self) -> _dtype.dtype: ...
        @property
        def device(self) -> _Device: ...

    else:
        shape, dtype, device = property(shape_of), property(dtype_of), property(device_of)

    @overload
    def size(self, dim: None = None) -> Size: ...
    @overload
    def size(self, dim: builtins.int) -> builtins.int: ...
    def size(self, dim: builtins.int | None = None) -> Size | builtins.int:
        return self.shape if dim is None else non_negative(lib.c10l_size(self._handle, dim))

    @overload
    def stride(self, dim: None = None) -> tuple[builtins.int, ...]: ...
    @overload
    def stride(self, dim: builtins.int) -> builtins.int: ...
    def stride(self, dim: builtins.int | None = None) -> tuple[builtins.int, ...] | builtins.int:
        if dim is None:
            strides = _new(_DIMS)
            return tuple(_unpack(strides, _copy_layout(self._handle, NULL, strides)))
        return non_negative(lib.c10l_stride(self._handle, dim))

    def dim(self) -> builtins.int:
        return len(shape_of(self))

    @property
    def ndim(self) -> builtins.int:
        return len(self.shape)

    def numel(self) -> builtins.int:
        return non_negative(lib.c10l_numel(self._handle))

    ndimension = dim
    nelement = numel

    def sparse_dim(self) -> builtins.int:
        return 0

    def dense_dim(self) -> builtins.int:
        return self.dim() - self.sparse_dim()

    def storage_offset(self) -> builtins.int:
        return int(lib.c10l_storage_offset(self._handle))

    def element_size(self) -> builtins.int:
        return self.dtype.itemsize

    @property
    def itemsize(self) -> builtins.int:
        return self.dtype.itemsize

    @property
    def nbytes(self) -> builtins.int:
        return self.numel() * self.dtype.itemsize

    def data_ptr(self) -> builtins.int:
        return address(lib.c10l_data(self._handle))

    @property
    def is_cpu(self) -> builtins.bool:
        return self.device.type == "cpu"

    @property
    def is_cuda(self) -> builtins.bool:
        return self.device.type == "cuda"

    @property
    def is_meta(self) -> builtins.bool:
        return self.device.type == "meta"

    @property
    def _version(self) -> builtins.int:
        return non_negative(lib.c10l_tensor_version(self._handle))

    @property
    def _base(self) -> Tensor | None:
        """The tensor that this is a view of, though not always as the same Python object."""
        base = base_of(self)
        return None if base is None else wrap_borrowed(base._handle)

    def _is_view(self) -> builtins.bool:
        return base_of(self) is not None

    def _use_count(self) -> builtins.int:
        return int(lib.c10l_use_count(self._handle))

    def is_inference(self) -> builtins.bool:
        return bool(lib.c10l_is_inference(self._handle))

    def is_floating_point(self) -> builtins.bool:
        return self.dtype.is_floating_point

    def is_complex(self) -> builtins.bool:
        return self.dtype.is_complex

    def is_signed(self) -> builtins.bool:
        return self.dtype.is_signed

    @property
    def T(self) -> Tensor:
        """A view with the dimensions reversed."""
        dims = _DESCENDING[len(_DESCENDING) - len(self.shape) :]
        view = call_with_ints(_permute, self, dims)
        return _ops.permute(self, dims) if view is None else view

    @property
    def mT(self) -> Tensor:
        """A view with the last two dimensions swapped."""
        return _ops.transpose(self, -2, -1)

    @property
    def H(self) -> Tensor:
        """The conjugate transpose of a matrix."""
        return _ops.matrix_H(self)

    @property
    def mH(self) -> Tensor:
        """The conjugate transpose of each matrix in the last two dimensions."""
        return _ops.mH(self)

    def view(
        self,
        *items: Any,
        size: Sequence[builtins.int] | None = None,
        dtype: _dtype.dtype | None = None,
    ) -> Tensor:
        """view(*size): a view with another shape. view(dtype): one of the same bytes."""
        if size is None is dtype and (view := call_with_ints(_view, self, items)) is not None:
            return view
        if len(items) == 1 and dtype is None and isinstance(items[0], _dtype.dtype):
            dtype = items[0]
            items = ()
        if dtype is None:
            return _ops.view(self, spread("view", items, size))
        if items or size is not None:
            raise TypeError("view: expected a size or a dtype, not both")
        return _ops.view_dtype(self, dtype)

    def squeeze(self, *dims: Any, **by_name: Any) -> Tensor:
        """A view without the dimensions of size 1, or without those of them that are given."""
        return _ops.squeeze(self, *((dims,) if len(dims) > 1 else dims), **by_name)

    def reshape_as(self, other: Tensor) -> Tensor:
        return _ops.reshape(self, other.shape)

    def resize(self, *sizes: builtins.int) -> Tensor:
        """An older name for a view of a contiguous form. Unlike resize_, it keeps the count."""
        return self.contiguous().view(*sizes)

    def resize_as(self, tensor: Tensor) -> Tensor:
        return self.contiguous().view(tensor.shape)

    @property
    def real(self) -> Tensor:
        """A view of the real parts, or self if it is not complex."""
        return _ops.real(self)

    @real.setter
    def real(self, value: Tensor | Number) -> None:
        self.real[...] = value

    @property
    def imag(self) -> Tensor:
        """A view of the imaginary parts of a complex tensor."""
        return _ops.imag(self)

    @imag.setter
    def imag(self, value: Tensor | Number) -> None:
        self.imag[...] = value

    def item(self) -> Any:
        """The value of a tensor with one element: a bool, int, float or complex, by the dtype."""
        number = number_of(self)
        return lists.item(self) if number is None else number

    def tolist(self) -> Any:
        """The values as nested lists, or as a number for a 0-d tensor."""
        values = lists_of(self)
        return lists.tolist(self) if values is None else values

    def numpy(self, *, force: builtins.bool = False) -> NDArray[Any]:
        """An array that shares this tensor's memory. With force, it may be a copy on the CPU."""
        return _numpy.to_numpy(self.detach().cpu() if force else self)

    def __array__(self, dtype: Any = None, copy: builtins.bool | None = None) -> NDArray[Any]:
        array = self.numpy()
        converted: NDArray[Any] = array if dtype is None else array.astype(dtype, copy=False)
        if copy is False and converted is not array:
            raise ValueError(f"a {self.dtype} tensor cannot be an array of {dtype} without a copy")
        return converted.copy() if copy else converted

    def __bool__(self) -> builtins.bool:
        if (number := number_of(self)) is not None:
            return bool(number)
        if self.numel() != 1:
            raise RuntimeError(f"the truth of a tensor with {self.numel()} elements is ambiguous")
        return bool(self.item())

    def __int__(self) -> builtins.int:
        return int(self.item())

    def __float__(self) -> builtins.float:
        return float(self.item())

    def __complex__(self) -> complex:
        return complex(self.item())

    def __index__(self) -> builtins.int:
        if self.numel() != 1 or self.is_floating_point() or self.is_complex():
            raise TypeError("only an integer tensor with one element can be an index")
        return int(self)

    def __len__(self) -> builtins.int:
        if not (shape := self.shape):
            raise TypeError("len() of a 0-d tensor")
        return tuple.__getitem__(shape, 0)

    def __iter__(self) -> Iterator[Tensor]:
        if self.ndim == 0:
            raise TypeError("iteration over a 0-d tensor")
        return iter(_ops.unbind(self))

    def __reversed__(self) -> Tensor:
        return self if self.ndim == 0 else _ops.flip(self, 0)

    def __contains__(self, element: Tensor | Number) -> builtins.bool:
        return bool(_ops.sum(_ops.eq(self, element)))

    def __rmatmul__(self, other: Tensor) -> Tensor:
        if isinstance(other, Tensor):
            return _ops.matmul(other, self)
        return _numpy.operate(Tensor.__rmatmul__, self, other)

    def __pos__(self) -> Tensor:
        return self

    def __format__(self, spec: str) -> str:
        return format(self.item(), spec) if self.ndim == 0 else object.__format__(self, spec)

    def __delitem__(self, key: Any) -> None:
        raise TypeError("the elements of a tensor cannot be deleted")

    def __repr__(self, *, tensor_contents: str | None = None) -> str:
        if tensor_contents is not None:
            return f"{printing.opening(self)}{tensor_contents})"
        if (node := self.grad_fn) is not None:
            return printing.to_string(self, f"grad_fn=<{node.name()}>")
        text = printing.to_string(self, *["requires_grad=True"] * self.requires_grad)
        return f"Parameter({text})" if getattr(self, "_is_param", False) else text


def _complete_class() -> None:
    for base in (Tensor, _ops.TensorOps):
        for name, member in list(vars(base).items()):
            if (method := as_method(name, member)) is not member:
                setattr(base, name, method)
    subclassing = (
        "__getstate__ __torch_function__ _make_subclass _make_wrapper_subclass as_subclass"
    )
    add_methods(Tensor, f"{__package__}.subclasses", "Subclassing", subclassing)
    add_methods(Tensor, f"{__package__}.per_element", "PerElement", "apply_ map2_ map_")
    add_methods(Tensor, "c10lite._functions.copies", "CopyMethods", "narrow_copy nonzero_static")
    quick = quick_methods(Tensor, watched, *GENERAL_METHODS.values())
    for name, method in zip(GENERAL_METHODS, quick, strict=True):
        setattr(Tensor, name, method)


# Each has a method of native/methods.c in front of it.
GENERAL_METHODS = {"size": Tensor.size, "contiguous": Tensor.contiguous}
_complete_class()
OWN_NAMES = dir(Tensor)  # before any library adds its methods
set_tensor_class(Tensor)
prepare_getters(BY_CODE, size_of_ints, device_from_code)


def is_tensor(obj: object) -> bool:
    return isinstance(obj, Tensor)


def numel(input: Tensor) -> int:
    return input.numel()


def get_device(input: Tensor) -> int:
    return input.get_device()


def is_inference(input: Tensor) -> bool:
    return input.is_inference()


def is_signed(input: Tensor) -> bool:
    return input.is_signed()


def is_floating_point(input: Tensor) -> bool:
    return input.is_floating_point()


def is_complex(input: Tensor) -> bool:
    return input.is_complex()


def result_type(tensor1: Tensor | Number, tensor2: Tensor | Number) -> _dtype.dtype:
    """The dtype that an elementwise op on the two works in."""
    try:
        operands = [operand(tensor1), operand(tensor2)]
    except SparseError:
        raise sparse_error("result_type") from None
    return BY_CODE[non_negative(lib.c10l_result_type(operands, 2))]
