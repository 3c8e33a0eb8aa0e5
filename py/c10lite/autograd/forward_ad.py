"""Forward-mode differentiation: tensors that carry a tangent."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from .._binding.handles import TensorBase, wrap, wrap_optional, wrap_or_self
from .._binding.native import Handle, check, lib, own
from .._threads.blocks import Change

if TYPE_CHECKING:
    from .._tensor.tensor import Tensor

__all__ = [
    "UnpackedDualTensor",
    "dual_level",
    "enter_dual_level",
    "exit_dual_level",
    "make_dual",
    "unpack_dual",
]


class UnpackedDualTensor(NamedTuple):
    primal: Tensor
    tangent: Tensor | None


def _handle_of(function: str, value: object, level: int | None) -> Handle:
    if level not in (None, 0):
        raise RuntimeError(f"{function}: there is no dual level {level}")
    if not isinstance(value, TensorBase):
        raise TypeError(f"{function}: expected a Tensor, not {type(value).__name__}")
    return value._handle


def __getattr__(name: str) -> int:
    if name != "_current_level":  # which libraries read
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return 0 if lib.c10l_in_dual_level() else -1


def enter_dual_level() -> int:
    """The process has one level at a time, whose number is 0."""
    check(lib.c10l_enter_dual_level())
    return 0


def exit_dual_level(*, level: int | None = None) -> None:
    """Drops every tangent."""
    if level not in (None, 0):
        raise RuntimeError(f"exit_dual_level: there is no dual level {level}")
    check(lib.c10l_exit_dual_level())


def dual_level() -> Change[int]:
    """The block in which tensors can have tangents."""
    return Change(lambda: (lib.c10l_enter_dual_level, lib.c10l_exit_dual_level), 0)


def make_dual(tensor: Tensor, tangent: Tensor, *, level: int | None = None) -> Tensor:
    """A view of the tensor that has this tangent."""
    handles = [_handle_of("make_dual", value, level) for value in (tensor, tangent)]
    return wrap(own(lib.c10l_make_dual, *handles))


def unpack_dual(tensor: Tensor, *, level: int | None = None) -> UnpackedDualTensor:
    """A view of the tensor that has no tangent, and the tangent or None."""
    handle = _handle_of("unpack_dual", tensor, level)
    primal = wrap_or_self(own(lib.c10l_primal, handle), tensor)
    return UnpackedDualTensor(primal, wrap_optional(own(lib.c10l_tangent, handle)))
