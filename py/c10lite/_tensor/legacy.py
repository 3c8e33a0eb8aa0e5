"""PyTorch's older spellings: Tensor(...), the tensor types such as FloatTensor, and Variable."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .. import _ops
from .._binding.arguments import DeviceLike
from .._binding.handles import TensorBase
from .._types.dtype import BY_NAME, dtype, get_default_dtype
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
    name: str, args: tuple[Any, ...], kind: dtype | None, device: DeviceLike | None
) -> Tensor:
    """An empty tensor from sizes, a copy of a sequence, or a view of a tensor."""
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
    return _ops.to(source[...], None, device)


class TensorType(type):
    """The class of FloatTensor and its like, which stand for a dtype on the CPU."""

    dtype: dtype

    def __call__(cls, *args: Any, device: DeviceLike = "cpu") -> Tensor:
        return construct(cls.__name__, args, cls.dtype, device)

    def __instancecheck__(cls, value: Any) -> bool:
        is_tensor: bool = isinstance(value, TensorBase)
        return is_tensor and value.dtype is cls.dtype and value.is_cpu


def _tensor_type(name: str) -> Any:
    members = {"dtype": BY_NAME[name], "__module__": "c10lite"}
    return TensorType(f"{_STEMS[name]}Tensor", (), members)


BoolTensor = _tensor_type("bool")
ByteTensor = _tensor_type("uint8")
DoubleTensor = _tensor_type("float64")
FloatTensor = _tensor_type("float32")
IntTensor = _tensor_type("int32")
LongTensor = _tensor_type("int64")


def type_name(tensor: Tensor) -> str:
    """It begins with "torch", since programs compare it with such text."""
    place = "" if tensor.is_cpu else f"{tensor.device.type}."
    return f"torch.{place}{_STEMS[tensor.dtype._name]}Tensor"


def read_type(wanted: Any) -> tuple[dtype, str | None]:
    """The dtype and the device that the argument of Tensor.type stands for."""
    if isinstance(wanted, TensorType):
        return wanted.dtype, "cpu"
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


class _AnyTensor(type):
    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, TensorBase)


class Variable(metaclass=_AnyTensor):
    """Variable(x) gives a new leaf over the memory of x. Every tensor counts as a Variable."""

    def __new__(cls, data: Tensor, requires_grad: bool = False) -> Any:
        if not isinstance(data, TensorBase):
            raise TypeError(f"Variable: expected a Tensor, not {type(data).__name__}")
        return data.detach().requires_grad_(requires_grad)
