"""PyTorch's older spellings: Tensor(...), the tensor types such as FloatTensor, and Variable."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from .. import _ops
from .._binding.arguments import DeviceLike
from .._binding.handles import TensorBase
from .._binding.native import basic_subscript
from .._devices.device import set_default_device
from .._types.dtype import BY_NAME, dtype, get_default_dtype, set_default_dtype
from .._types.options import layout
from .._types.size import Size
from . import lists

if TYPE_CHECKING:
    from .tensor import Tensor

_WITH_STORAGE_CLASS = {
    "bool": "Bool",
    "uint8": "Byte",
    "int8": "Char",
    "int16": "Short",
    "int32": "Int",
    "int64": "Long",
    "float16": "Half",
    "bfloat16": "BFloat16",
    "float32": "Float",
    "float64": "Double",
    "complex64": "ComplexFloat",
    "complex128": "ComplexDouble",
}
_STEMS = _WITH_STORAGE_CLASS | {
    "uint16": "UInt16",
    "uint32": "UInt32",
    "uint64": "UInt64",
    "complex32": "ComplexHalf",
    **{name: name.capitalize() for name in BY_NAME if name.startswith("float8")},
}
STORAGE_CLASSES = {BY_NAME[name]: f"{stem}Storage" for name, stem in _WITH_STORAGE_CLASS.items()}


def _is_size(value: Any) -> bool:
    is_scalar = hasattr(value, "__index__") and not hasattr(value, "__len__")
    return is_scalar and not isinstance(value, bool)


def construct(
    name: str,
    args: tuple[Any, ...],
    kind: dtype | None,
    device: DeviceLike | None,
    size: Sequence[int] | None = None,
) -> Tensor:
    """An empty tensor from sizes, a copy of a sequence, or a view of a tensor."""
    if size is not None:
        if args:
            raise TypeError(f"{name}: expected positional arguments or a size, not both")
        args = (Size(size),)
    data = args[0] if len(args) == 1 else Size(args or [0])
    new_device = "cpu" if device is None else device  # the default device is not for these
    if isinstance(data, Size) or _is_size(data):
        return _ops.empty(data, dtype=kind, device=new_device)
    if not hasattr(data, "__len__"):
        raise TypeError(f"{name}: expected sizes or a sequence, not {type(data).__name__}")
    if not isinstance(data, TensorBase):
        return lists.tensor(data, dtype=kind or get_default_dtype(), device=new_device)
    source: Tensor = args[0]
    if kind not in (None, source.dtype):
        raise TypeError(f"{name}: expected a tensor of {kind}, not of {source.dtype}")
    alias: Any = basic_subscript(source, ...)  # which no override sees
    return _ops.to(alias, None, device)


class TensorType(type):
    """The class of FloatTensor and its like, which stand for a dtype on a type of device."""

    dtype: dtype
    _device_type: str
    is_sparse = False
    layout = layout.strided

    @property
    def is_cuda(cls) -> bool:
        return cls._device_type == "cuda"

    def __call__(
        cls, *args: Any, device: DeviceLike | None = None, size: Sequence[int] | None = None
    ) -> Tensor:
        place = cls._device_type if device is None else device
        return construct(cls.__name__, args, cls.dtype, place, size)

    def __instancecheck__(cls, value: Any) -> bool:
        is_tensor: bool = isinstance(value, TensorBase)
        return is_tensor and value.dtype is cls.dtype and value.device.type == cls._device_type


def _tensor_type(name: str, device_type: str = "cpu") -> Any:
    module = "c10lite" if device_type == "cpu" else f"c10lite.{device_type}"
    members = {"dtype": BY_NAME[name], "_device_type": device_type, "__module__": module}
    return TensorType(f"{_STEMS[name]}Tensor", (), members)


BFloat16Tensor = _tensor_type("bfloat16")
BoolTensor = _tensor_type("bool")
ByteTensor = _tensor_type("uint8")
CharTensor = _tensor_type("int8")
DoubleTensor = _tensor_type("float64")
FloatTensor = _tensor_type("float32")
HalfTensor = _tensor_type("float16")
IntTensor = _tensor_type("int32")
LongTensor = _tensor_type("int64")
ShortTensor = _tensor_type("int16")


def find_cuda_type(names: dict[str, Any], name: str) -> Any:
    """The __getattr__ of `cuda`, with its globals. To make all its types would slow the import."""
    for kind, stem in _WITH_STORAGE_CLASS.items():
        if name == f"{stem}Tensor" and not kind.startswith("complex"):
            return names.setdefault(name, _tensor_type(kind, "cuda"))
    raise AttributeError(f"module {names['__name__']!r} has no attribute {name!r}")


def type_name(tensor: Tensor) -> str:
    """It begins with "torch", since programs compare it with such text."""
    place = "" if tensor.is_cpu else f"{tensor.device.type}."
    return f"torch.{place}{_STEMS[tensor.dtype._name]}Tensor"


def read_type(wanted: Any) -> tuple[dtype, str | None]:
    """The dtype and the device that the argument of Tensor.type stands for."""
    if isinstance(wanted, TensorType):
        return wanted.dtype, wanted._device_type
    if isinstance(wanted, type) and issubclass(wanted, TensorBase):
        return get_default_dtype(), "cpu"
    if not isinstance(wanted, str):
        return wanted, None
    match wanted.split("."):
        case ["torch", *place, last] if len(place) <= 1:
            for name, stem in _STEMS.items():
                if last == f"{stem}Tensor":
                    return BY_NAME[name], place[0] if place else "cpu"
    raise ValueError(f"type: {wanted!r} is not a tensor type such as 'torch.FloatTensor'")


def set_default_tensor_type(t: Any, /) -> None:
    """Sets the default dtype and device from a type such as FloatTensor, or from its name."""
    kind, place = read_type(t)
    if place is None or not kind.is_floating_point:
        raise TypeError(
            f"set_default_tensor_type: expected a floating-point tensor type, not {t!r}"
        )
    _ops.empty(0, device=place)  # so that a missing device changes nothing
    set_default_dtype(kind)
    set_default_device(place)


def typename(obj: Any, /) -> str:
    """A tensor's type, or the full name of a class or a function, or else that of obj's class."""
    if isinstance(obj, TensorBase):
        return type_name(obj)  # type: ignore[arg-type]
    module = getattr(obj, "__module__", None)
    name: str = getattr(obj, "__qualname__", getattr(obj, "__name__", type(obj).__qualname__))
    return name if module in (None, "builtins") else f"{module}.{name}"


class _AnyTensor(type):
    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, TensorBase)


class Variable(metaclass=_AnyTensor):
    """Variable(x) gives a new leaf over the memory of x. Every tensor counts as a Variable."""

    def __new__(cls, data: Tensor, requires_grad: bool = False, volatile: bool = False) -> Any:
        if not isinstance(data, TensorBase):
            raise TypeError(f"Variable: expected a Tensor, not {type(data).__name__}")
        if volatile:
            warnings.warn("Variable: volatile has no effect; use no_grad", stacklevel=2)
        return data.detach().requires_grad_(requires_grad)
