"""The options with which tensors are printed. The text is made in C."""

from __future__ import annotations

import operator
from functools import partial
from typing import TYPE_CHECKING, Any

from .._binding.arguments import operand
from .._binding.native import Handle, checked, ffi, lib, own, take_string
from .._binding.publish import package, real_module
from .._threads.blocks import Change, Step

if TYPE_CHECKING:
    from .tensor import Tensor

_OPENING = "tensor("
_UNLIMITED = 2**63 - 1
_PROFILES: dict[str, dict[str, int]] = {
    "default": {},
    "short": {"precision": 2, "edge_items": 2},
    "full": {"threshold": _UNLIMITED},
}
# Replaced and never changed, since another thread may be printing.
_options: Handle = lib.c10l_default_print_options()


def set_printoptions(
    precision: int | None = None,
    threshold: float | None = None,
    edgeitems: int | None = None,
    linewidth: float | None = None,
    profile: str | None = None,
    sci_mode: bool | None = None,
) -> None:
    """Sets how tensors are printed, for the whole process.

    A profile ("default", "short" or "full") sets the first four at once. Those left out stay as
    they are, but as in PyTorch, sci_mode goes back to automatic.
    """
    global _options
    if profile is not None and profile not in _PROFILES:
        raise ValueError(f"set_printoptions: {profile!r} is not one of {', '.join(_PROFILES)}")
    start = _options if profile is None else lib.c10l_default_print_options()
    options = ffi.new("c10l_print_options *", start[0])
    for field, value in _PROFILES[profile or "default"].items():
        setattr(options, field, value)
    if precision is not None:
        options.precision = operator.index(precision)
    if threshold is not None:
        options.threshold = int(min(threshold, _UNLIMITED))
    if edgeitems is not None:
        options.edge_items = operator.index(edgeitems)
    if linewidth is not None:
        options.line_width = int(min(linewidth, _UNLIMITED))
    forced = lib.C10L_NOTATION_SCIENTIFIC if sci_mode else lib.C10L_NOTATION_FIXED
    options.notation = lib.C10L_NOTATION_AUTO if sci_mode is None else forced
    # A trial, so that a bad option fails here and not in every later repr().
    checked(own(lib.c10l_tensor_to_string_with, operand(0), options, ffi.NULL, 0))
    _options = options


def printoptions(**options: Any) -> Change[None]:
    """Sets the options of `set_printoptions` for a block."""

    def prepare() -> tuple[Step, Step]:
        return partial(set_printoptions, **options), partial(globals().update, _options=_options)

    return Change(prepare, None)


def opening(tensor: Tensor) -> str:
    """That of a subclass has its name."""
    cls = type(tensor)
    return _OPENING if real_module(cls).partition(".")[0] == "c10lite" else f"{cls.__name__}("


def to_string(tensor: Tensor, *suffixes: str) -> str:
    texts = [ffi.new("char[]", suffix.encode()) for suffix in suffixes]
    start, options = opening(tensor), ffi.new("c10l_print_options *", _options[0])
    if start != _OPENING:
        options.line_width = min(
            max(options.line_width + len(_OPENING) - len(start), 1), _UNLIMITED
        )
    text = take_string(
        own(lib.c10l_tensor_to_string_with, tensor._handle, options, texts, len(texts))
    )
    body = text.removeprefix(_OPENING).replace("dtype=c10lite.", f"dtype={package.name}.")
    return start + body.replace("\n" + " " * len(_OPENING), "\n" + " " * len(start))
