"""From the handles that C returns to Tensor objects.

A Tensor has one slot, which holds an owning handle. It has no __del__, which would swallow Ctrl-C.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import ref

from .late_import import import_late
from .locks import fork_safe_lock
from .native import (
    NONE,
    Handle,
    address,
    check,
    checked,
    ffi,
    lib,
    own,
    prepare_new_tensor,
    take_error,
)

if TYPE_CHECKING:
    from .._tensor.tensor import Tensor

_Tensor = TypeVar("_Tensor", bound="Tensor")


class TensorBase:
    __slots__ = ("__weakref__", "_handle")
    _handle: Handle


class SparseError(NotImplementedError):
    """A sparse tensor has no handle. Asking for one raises this, so no op can mistake its data."""


def sparse_error(op: str) -> SparseError:
    return SparseError(f"{op}: not implemented for a sparse tensor; call to_dense() first")


_new = object.__new__
_tensor_class: type[Tensor]
# No WeakValueDictionary, whose callbacks are Python code and would swallow Ctrl-C.
_registered: dict[int, ref[Tensor]] = {}

# An item for each dispatch mode that C holds. Only a mode makes a typed call return a tensor
# that Python has seen, so only then is a result looked up.
_live_modes: dict[int, object] = {}
# An item for each reason to look for __torch_function__; see _dispatch/checking.py.
watched: dict[int, object] = {}
_slot = vars(TensorBase)["_handle"]
_slot_lock = fork_safe_lock()  # for replacing that attribute of the class


def set_tensor_class(cls: type[Tensor]) -> None:
    global _tensor_class
    _tensor_class = cls
    memory = ffi.cast("c10l_tensor **", 8)  # cffi would refuse to index NULL
    prepare_new_tensor(cls, wrap, _live_modes, type(own(lib.c10l_none)), memory)


def wrap(handle: Handle) -> Tensor:
    """For a result of own() that no Python object stands for yet."""
    if not handle:
        raise take_error()
    if _live_modes and (known := _find(handle)) is not None:
        return known
    tensor = _new(_tensor_class)
    tensor._handle = handle
    return tensor


def wrap_or_self(handle: Handle, source: Tensor) -> Tensor:
    return source if handle == source._handle else wrap(handle)


def wrap_list(handle: Handle) -> tuple[Tensor, ...]:
    count = lib.c10l_tensor_list_size(checked(handle))
    return tuple([wrap(own(lib.c10l_tensor_list_get, handle, i)) for i in range(count)])


def wrap_results(count: int, function: Callable[..., int], *args: Any) -> list[Tensor]:
    """Calls a function that stores its results through pointers."""
    results = ffi.new("c10l_tensor *[]", count)
    check(function(*args, *[results + i for i in range(count)]))
    return [wrap(own(results.__getitem__, i)) for i in range(count)]


def register(tensor: Tensor) -> Handle:
    """The tensor's handle, which wrap_borrowed will turn back into this very object."""
    handle = _slot.__get__(tensor)
    key = address(handle)
    _registered[key] = ref(tensor, partial(_registered.pop, key))
    lib.c10l_mark_wrapped(handle)
    return handle


def call_without_dispatch(*args: Any, **kwargs: Any) -> Any:
    """The __torch_dispatch__ of a class that has none."""
    return NotImplemented


def call_without_override(
    func: Callable[..., Any],
    types: object,
    args: tuple[Any, ...] = (),
    kwargs: dict[str, Any] | None = None,
) -> Any:
    """The __torch_function__ of a class that has no override, and whose ops give plain tensors."""
    with import_late("c10lite._dispatch.overriding").DisableTorchFunctionSubclass():
        return func(*args, **(kwargs or {}))


def plain_alias(tensor: TensorBase) -> Tensor:
    """detach(), which no override sees."""
    return wrap(own(lib.c10l_detach, tensor._handle))


def new_instance(cls: type[_Tensor], source: Tensor) -> _Tensor:
    """An object of any class of tensors, which takes the place of a new tensor."""
    if cls is _tensor_class:
        return source  # type: ignore[return-value]
    tensor = _new(cls)
    tensor._handle = source._handle
    admit(tensor, cls)
    return tensor


def result_class(value: object) -> type[Tensor]:
    """The class of a tensor that takes this one's place. Only one that overrides is kept."""
    cls: Any = type(value)
    override = getattr(cls, "__torch_function__", call_without_override) if watched else None
    return _tensor_class if override in (None, call_without_override) else cls


@cache
def _checking() -> Any:
    return import_late("c10lite._dispatch.checking")


def admit(tensor: Tensor, cls: Any) -> None:
    """Sees to it that the overrides of the tensor's new class will be called, or else raises."""
    if cls.__torch_dispatch__ is not call_without_dispatch:
        raise NotImplementedError(
            f"{cls.__name__} defines __torch_dispatch__, which c10lite cannot call for a Tensor "
            "subclass; use __torch_function__ or a DispatchMode"
        )
    if cls is not _tensor_class and cls.__torch_function__ is not call_without_override:
        _checking().watch(tensor)


def _register_for_modes(tensor: Tensor) -> Handle:
    if _live_modes:
        return register(tensor)
    with _slot_lock:
        if not _live_modes:
            TensorBase._handle = _slot  # type: ignore[misc]
    return _slot.__get__(tensor)


_registering_slot = property(_register_for_modes, _slot.__set__, _slot.__delete__)


def add_live_mode(handler: object) -> None:
    """While the handler lives, a tensor is registered whenever its handle is read.

    A typed call gives C only handles, yet a mode must see the very objects that were passed. The
    first read after the last mode has gone puts the plain slot back, so other ops pay nothing.
    But from 3.13 on, Python stops caching the attributes of a class after 1000 such changes.
    """
    key = id(handler)
    with _slot_lock:
        _live_modes[key] = ref(handler, partial(_live_modes.pop, key))
        if vars(TensorBase)["_handle"] is _slot:
            TensorBase._handle = _registering_slot  # type: ignore[misc]


def _find(handle: Handle) -> Tensor | None:
    reference = _registered.get(address(handle)) if lib.c10l_is_wrapped(handle) else None
    known = None if reference is None else reference()
    # It may have been given another handle since.
    return known if known is not None and _slot.__get__(known) == handle else None


def wrap_borrowed(handle: Handle) -> Tensor:
    """For a borrowed handle that Python may have seen before."""
    tensor = _find(handle)
    if tensor is None:
        tensor = wrap(own(lib.c10l_retain, handle))
        register(tensor)
    return tensor


def wrap_optional(handle: Handle) -> Tensor | None:
    """Like wrap_borrowed, for a handle that may be C10L_NONE, or NULL after a failure."""
    return None if checked(handle) == NONE else wrap_borrowed(handle)
