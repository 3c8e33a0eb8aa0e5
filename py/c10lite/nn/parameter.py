"""The tensors that a module registers when they are assigned to it."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, Self, SupportsIndex

from .. import _ops
from .._binding.arguments import DeviceLike
from .._binding.handles import (
    call_without_override,
    new_instance,
    plain_alias,
    register,
    sparse_error,
)
from .._tensor.tensor import Tensor
from .._types.dtype import dtype as DType

__all__ = ["Buffer", "Parameter", "UninitializedBuffer", "UninitializedParameter"]


class _ParameterMeta(type):
    def __instancecheck__(cls, instance: object) -> bool:
        is_marked = isinstance(instance, Tensor) and getattr(instance, "_is_param", False)
        return (cls is Parameter and is_marked) or super().__instancecheck__(instance)


def _marked_as_parameter(data: Any, requires_grad: bool) -> Any:
    marked = data.detach().requires_grad_(requires_grad)
    if type(marked) is not type(data):
        raise RuntimeError(
            f"Parameter: detach() of a {type(data).__name__} must keep that class, but it gave a "
            f"{type(marked).__name__}"
        )
    marked._is_param = True
    return marked


class Parameter(Tensor, metaclass=_ParameterMeta):
    """A leaf over the memory of `data`, which a module lists once it is one of its attributes.

    It takes attributes of its own. Ops on it give plain tensors. Its pickles and copies have its
    attributes but not its gradient. One that is made from a subclass of Tensor has that class, and
    only counts as a Parameter.
    """

    __torch_function__ = staticmethod(call_without_override)

    def __new__(cls, data: Tensor | None = None, requires_grad: bool = True) -> Self:
        if data is None:
            data = _ops.empty(0)
        elif not isinstance(data, Tensor):
            raise TypeError(f"Parameter: data must be a Tensor, not {type(data).__name__}")
        elif data.is_sparse:
            raise sparse_error("Parameter")
        elif cls is Parameter and type(data) is not Tensor and not issubclass(type(data), cls):
            return _marked_as_parameter(data, requires_grad)  # type: ignore[no-any-return]
        leaf = plain_alias(data)
        leaf.requires_grad = requires_grad
        self = new_instance(cls, leaf)
        register(self)
        return self

    if not TYPE_CHECKING:
        __init__ = object.__init__  # unlike Tensor's, it suits any subclass's __new__

    def __repr__(self) -> str:  # type: ignore[override]
        return f"Parameter containing:\n{super().__repr__()}"

    def __reduce_ex__(self, protocol: SupportsIndex, /) -> tuple[Any, ...]:
        arguments, attributes = (plain_alias(self), self.requires_grad), vars(self) or None
        if type(self) is Parameter:
            return Parameter, arguments, attributes
        # A subclass's own constructor may take other arguments.
        return Parameter.__new__, (type(self), *arguments), attributes

    def __copy__(self) -> Self:
        result = Parameter.__new__(type(self), self, self.requires_grad)
        vars(result).update(vars(self))
        return result

    def __deepcopy__(self, memo: dict[Any, Any]) -> Self:
        result = Parameter.__new__(type(self), plain_alias(self).clone(), self.requires_grad)
        memo[id(self)] = result
        vars(result).update(copy.deepcopy(vars(self), memo))
        return result


class _BufferMeta(type):
    def __instancecheck__(cls, instance: object) -> bool:
        is_marked = isinstance(instance, Tensor) and getattr(instance, "_is_buffer", False)
        return (cls is Buffer and is_marked) or super().__instancecheck__(instance)


class Buffer(Tensor, metaclass=_BufferMeta):
    """Gives a plain tensor over the memory of `data`, marked so that a module takes it as a buffer.

    It is in the state dict if it is persistent.
    """

    persistent: bool

    def __new__(cls, data: Tensor | None = None, *, persistent: bool = True) -> Any:
        if data is None:
            data = _ops.empty(0)
        elif not isinstance(data, Tensor):
            raise TypeError(f"Buffer: data must be a Tensor, not {type(data).__name__}")
        buffer = data.detach()
        if data.requires_grad:
            buffer.requires_grad = True
        vars(buffer).update(persistent=persistent, _is_buffer=True)
        return buffer


# What needs no values or shape: properties, conversions, and questions about the dtype.
_FOR_UNINITIALIZED = {
    *("__get__", "__set__", "__hash__", "copy_", "dim", "get_device", "requires_grad_", "size"),
    *("bfloat16", "cpu", "cuda", "double", "float", "half", "to", "type"),
    *("is_complex", "is_floating_point"),
}


class UninitializedTensorMixin:
    """A tensor with a dtype and a device, whose shape a lazy module sets at its first call."""

    __slots__ = ()
    cls_to_become: ClassVar[type[Tensor]]

    @classmethod
    def __torch_function__(
        cls, func: Any, types: object, args: tuple[Any, ...] = (), kwargs: Any = None
    ) -> Any:
        if (name := getattr(func, "__name__", func)) not in _FOR_UNINITIALIZED:
            raise ValueError(
                f"{name}: an {cls.__name__} has no values yet; call its module once, to set them"
            )
        return call_without_override(func, types, args, kwargs)

    def materialize(
        self: Any,
        shape: Sequence[int],
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        """Makes this very object an ordinary parameter or tensor, with no values set."""
        device = self.device if device is None else device
        self.data = _ops.empty(shape, device=device, dtype=dtype or self.dtype)
        self.__class__ = self.cls_to_become

    @property
    def shape(self) -> Any:
        raise RuntimeError(f"an {type(self).__name__} has no shape until its module is called")

    def size(self: Any, dim: int | None = None) -> Any:
        return self.data.size(dim)

    def share_memory_(self) -> NoReturn:
        raise RuntimeError(f"an {type(self).__name__} has no memory until its module is called")

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"

    def __reduce_ex__(self: Any, protocol: SupportsIndex, /) -> tuple[Any, ...]:
        return type(self), (self.requires_grad, self.device, self.dtype), vars(self) or None

    def __copy__(self: Any) -> Any:
        result = type(self)(self.requires_grad, self.device, self.dtype)
        vars(result).update(vars(self))
        return result

    def __deepcopy__(self, memo: dict[Any, Any]) -> Any:
        return self.__copy__()


def is_lazy(param: object) -> bool:
    """Whether it is a parameter or a buffer that has no shape yet."""
    return isinstance(param, UninitializedTensorMixin)


class UninitializedParameter(UninitializedTensorMixin, Parameter):  # type: ignore[misc]
    """A parameter of a lazy module."""

    cls_to_become = Parameter

    def __new__(
        cls,
        requires_grad: bool = True,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> Self:
        return Parameter.__new__(cls, _ops.empty(0, device=device, dtype=dtype), requires_grad)


class UninitializedBuffer(UninitializedTensorMixin, Tensor):  # type: ignore[misc]
    """A buffer of a lazy module."""

    cls_to_become = Tensor

    def __new__(
        cls,
        requires_grad: bool = False,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
        persistent: bool = True,
    ) -> Self:
        empty = _ops.empty(0, device=device, dtype=dtype)
        self = new_instance(cls, empty.requires_grad_(requires_grad))
        vars(self).update(persistent=persistent, _is_buffer=True)
        return self
