"""Making a module without the work of initializing it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeVar

from ... import nn

if TYPE_CHECKING:
    from ..modules.module import Module

__all__ = ["skip_init"]

_Module = TypeVar("_Module", bound="Module")


def skip_init(module_cls: type[_Module], *args: Any, **kwargs: Any) -> _Module:
    """module_cls(*args, **kwargs), with no values set. The class must take a `device`."""
    from inspect import signature  # slow to import

    if not (isinstance(module_cls, type) and issubclass(module_cls, nn.Module)):
        raise RuntimeError(f"skip_init: expected a subclass of Module, not {module_cls!r}")
    if "device" not in signature(module_cls).parameters:
        raise RuntimeError(f"skip_init: {module_cls.__name__} must take an argument 'device'")
    device = kwargs.pop("device", None) or "cpu"
    return module_cls(*args, **kwargs, device="meta").to_empty(device=device)
