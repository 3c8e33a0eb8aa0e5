"""The old names of functions that work in place, which lack the underscore."""

import functools
import warnings
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from .._binding.publish import named

_Params = ParamSpec("_Params")
_Result = TypeVar("_Result")


def deprecated_alias(function: Callable[_Params, _Result]) -> Callable[_Params, _Result]:
    name = function.__name__.removesuffix("_")

    @functools.wraps(function)
    def alias(*args: _Params.args, **kwargs: _Params.kwargs) -> _Result:
        warnings.warn(f"{name} is deprecated; use {name}_", FutureWarning, stacklevel=2)
        return function(*args, **kwargs)

    return named(name, f"The deprecated name of {name}_.", alias)
