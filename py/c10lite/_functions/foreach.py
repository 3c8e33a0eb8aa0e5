"""The `_foreach_*` functions that optimizers call: each is a loop over lists of tensors."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .._binding.publish import named
from .._tensor.tensor import Tensor
from ..linalg import vector_norm

# These are methods of the same name, with one that works in place too.
_METHODS = """
    abs acos add asin atan ceil clamp_max clamp_min cos cosh div erf erfc exp expm1 floor frac lerp
    lgamma log log10 log1p log2 mul neg reciprocal round rsqrt sigmoid sign sin sinh sqrt sub tan
    tanh trunc
"""


def _method(name: str) -> Callable[..., Any]:
    return lambda tensor, *args, **kwargs: getattr(tensor, name)(*args, **kwargs)


def _scaled_method(name: str) -> Callable[..., Any]:
    def call(tensor: Tensor, tensor1: Tensor, tensor2: Tensor, value: Any = 1) -> Any:
        return getattr(tensor, name)(tensor1, tensor2, value=value)

    return call


_FOR_ONE: dict[str, Callable[..., Any]] = {
    **{name + end: _method(name + end) for name in _METHODS.split() for end in ("", "_")},
    **{name: _method(name) for name in ("clone", "copy_", "max", "mm", "pow_", "zero_")},
    **{name: _scaled_method(name) for name in ("addcdiv", "addcdiv_", "addcmul", "addcmul_")},
    **{f"maximum{end}": _method(f"clamp_min{end}") for end in ("", "_")},
    **{f"minimum{end}": _method(f"clamp_max{end}") for end in ("", "_")},
    "norm": lambda tensor, ord=2, dtype=None: vector_norm(tensor, ord, dtype=dtype),
    "pow": lambda base, exponent: base**exponent,
    "powsum": lambda tensor, ord=2, dtype=None: (
        tensor.to(dtype or tensor.dtype).abs() ** ord
    ).sum(),
}


def _loop(name: str, for_one: Callable[..., Any]) -> Callable[..., Any]:
    takes_values = name.startswith("_foreach_addc")

    def loop(*args: Any, **kwargs: Any) -> Any:
        if takes_values and len(args) == 4 and isinstance(args[3], Tensor):
            args = (*args[:3], args[3].tolist())
        given = (*args, *kwargs.values())
        lengths = {len(value) for value in given if isinstance(value, (list, tuple))}
        if len(lengths) != 1 or 0 in lengths:
            raise RuntimeError(f"{name}: expected lists of one length above 0, not {[*lengths]}")
        results = []
        for index in range(lengths.pop()):
            items = [x[index] if isinstance(x, (list, tuple)) else x for x in given]
            keywords = dict(zip(kwargs, items[len(args) :], strict=True))
            results.append(for_one(*items[: len(args)], **keywords))
        return args[0] if name.endswith("_") else tuple(results)

    return named(
        name, "Takes the next item of each list in turn, and other arguments as they are.", loop
    )


__all__ = [f"_foreach_{name}" for name in _FOR_ONE]
globals().update({name: _loop(name, _FOR_ONE[name.removeprefix("_foreach_")]) for name in __all__})
