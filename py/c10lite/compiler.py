"""PyTorch's compiler, for programs that ask for it. Nothing is compiled: all code runs eagerly."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ContextDecorator
from functools import partial
from typing import Any, Self, TypeVar

from .nn.modules.module import Module

__all__ = [
    "allow_in_graph",
    "assume_constant_result",
    "compile",
    "cudagraph_mark_step_begin",
    "disable",
    "is_compiling",
    "is_dynamo_compiling",
    "is_exporting",
    "list_backends",
    "nested_compile_region",
    "reset",
    "set_stance",
]

_Function = TypeVar("_Function")
_MODES = (None, "default", "lite", "reduce-overhead", "max-autotune", "max-autotune-no-cudagraphs")


class OptimizedModule(Module):
    """What `compile` makes of a module. It calls `_orig_mod`, and shares its attributes."""

    _orig_mod: Module

    def __init__(self, module: Module) -> None:
        super().__init__()
        self._orig_mod = module

    def forward(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._orig_mod(*args, **kwargs)

    @property
    def training(self) -> bool:
        return self._orig_mod.training

    @training.setter
    def training(self, mode: bool) -> None:
        if hasattr(self, "_orig_mod"):
            self._orig_mod.training = mode

    def __getattr__(self, name: str) -> Any:
        try:
            return super().__getattr__(name)
        except AttributeError:
            if name in ("_orig_mod", "_modules") or name.startswith("__"):
                raise
        return getattr(self._orig_mod, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if self._is_own(name):
            super().__setattr__(name, value)
        else:
            setattr(self._orig_mod, name, value)

    def __delattr__(self, name: str) -> None:
        if self._is_own(name):
            super().__delattr__(name)
        else:
            delattr(self._orig_mod, name)

    def _is_own(self, name: str) -> bool:
        is_complete = hasattr(self, "_orig_mod")
        return not is_complete or name == "_orig_mod" or name in vars(self) or hasattr(Module, name)


def compile(
    model: Callable[..., Any] | None = None,
    *,
    fullgraph: bool = False,
    dynamic: bool | None = None,
    backend: str | Callable[..., Any] | None = None,
    mode: str | None = None,
    options: dict[str, Any] | None = None,
    name: str | None = None,
    disable: bool = False,
    recompile_limit: int | None = None,
) -> Any:
    """A function as it is, or a module in PyTorch's wrapper. With no model, a decorator."""
    if callable(backend):
        raise NotImplementedError("compile: c10lite makes no graph to hand to a back end")
    if mode not in _MODES:
        raise RuntimeError(f"compile: the mode must be one of {_MODES}, not {mode!r}")
    if mode is not None and options is not None:
        raise RuntimeError("compile: give a mode or options, but not both")
    if model is None:
        return partial(compile, disable=disable)
    if not callable(model):
        raise TypeError(f"compile: expected a function or a module, not {type(model).__name__}")
    return OptimizedModule(model) if isinstance(model, Module) and not disable else model


def allow_in_graph(fn: _Function) -> _Function:
    """Like the other marks for the compiler, it gives the function as it is."""
    return fn


assume_constant_result = allow_in_graph


def disable(fn: Any = None, recursive: bool = True, *, reason: str | None = None) -> Any:
    return allow_in_graph if fn is None else fn


def nested_compile_region(fn: Any = None, *, options: object = None) -> Any:
    return disable(fn)


def is_compiling() -> bool:
    return False


is_dynamo_compiling = is_exporting = is_compiling


def list_backends(exclude_tags: object = ("debug", "experimental")) -> list[str]:
    return []


def reset() -> None:
    """There is no cache to clear."""


def cudagraph_mark_step_begin() -> None:
    """There are no graphs to tell."""


class set_stance(ContextDecorator):
    """As a call, a block or a decorator. Under any stance, code runs eagerly."""

    def __init__(
        self,
        stance: str = "default",
        *,
        skip_guard_eval_unsafe: bool = False,
        force_backend: object = None,
    ) -> None:
        self.stance = stance

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        pass
