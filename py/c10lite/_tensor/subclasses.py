"""The members of Tensor that make, convert and store the instances of its subclasses."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from .._binding.handles import TensorBase, new_instance, plain_alias
from .._binding.native import basic_subscript
from .._dispatch.overriding import DisableTorchFunctionSubclass
from .._types.size import Size
from . import tensor as _tensor

if TYPE_CHECKING:
    from .tensor import Tensor

_Tensor = TypeVar("_Tensor", bound="Tensor")
_WITHOUT_SUBCLASSES = DisableTorchFunctionSubclass()
# Their results are tensors that exist already, and so keep their own class.
NOT_CONVERTED = frozenset(
    getattr(_tensor.Tensor, name).__get__ for name in ("_base", "_grad", "grad")
)


def _require_class(name: str, cls: object) -> None:
    if not (isinstance(cls, type) and issubclass(cls, _tensor.Tensor)) or cls.is_sparse is True:
        raise TypeError(f"{name}: expected a subclass of Tensor, not {cls!r}")


def _view_as(tensor: TensorBase, cls: type[_Tensor]) -> _Tensor:
    alias: Any = basic_subscript(tensor, ...)
    return new_instance(cls, alias)


def _converted(result: Any, cls: type[Tensor]) -> Any:
    if isinstance(result, _tensor.Tensor):
        is_kept = isinstance(result, cls) or result.is_sparse
        return result if is_kept else _view_as(result, cls)
    if not isinstance(result, (tuple, list)) or type(result) is Size:
        return result
    return getattr(result, "_make", type(result))([_converted(item, cls) for item in result])


class Subclassing(TensorBase):
    __slots__ = ()

    @classmethod
    def __torch_function__(
        cls: Any,
        func: Callable[..., Any],
        types: tuple[type, ...],
        args: tuple[Any, ...] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> Any:
        """Calls the function, and gives this class to the tensors in its result.

        It declines if one of `types` is neither this class nor a base of it.
        """
        for each in types:
            if not issubclass(cls, each):
                return NotImplemented
        with _WITHOUT_SUBCLASSES:
            result = func(*args, **(kwargs or {}))
            return result if func in NOT_CONVERTED else _converted(result, cls)

    def as_subclass(self, cls: type[_Tensor]) -> _Tensor:
        """A view of the whole tensor, with its history, that is an instance of cls."""
        _require_class("as_subclass", cls)
        return _view_as(self, cls)

    @staticmethod
    def _make_subclass(cls: type[_Tensor], data: Tensor, require_grad: bool = False) -> _Tensor:
        """A new leaf over the memory of `data` that is an instance of cls."""
        _require_class("_make_subclass", cls)
        if not isinstance(data, TensorBase):
            raise TypeError(f"_make_subclass: data must be a Tensor, not {type(data).__name__}")
        leaf = plain_alias(data)
        return new_instance(cls, leaf.requires_grad_() if require_grad else leaf)

    @staticmethod
    def _make_wrapper_subclass(cls: type, *args: Any, **kwargs: Any) -> NoReturn:
        raise NotImplementedError(
            f"_make_wrapper_subclass: {cls.__name__} would need __torch_dispatch__, which c10lite "
            "cannot call for a Tensor subclass; use _make_subclass and __torch_function__"
        )

    def __getstate__(self) -> Any:
        """Its attributes, as Python gives them for any object."""
        state = object.__getstate__(self)
        attributes, slots = state if isinstance(state, tuple) else (state, {})
        slots.pop("_handle", None)
        return (attributes, slots) if slots else attributes
