"""Parameter: the tensor that a module trains."""

from __future__ import annotations

import copy
from typing import TYPE_CHECKING, Any, Self, SupportsIndex

from .. import _ops
from .._binding.handles import register, sparse_error
from .._tensor.tensor import Tensor

__all__ = ["Parameter"]


class Parameter(Tensor):
    """A leaf over the memory of `data`, which a module lists once it is one of its attributes.

    It takes attributes of its own. Ops on it give plain tensors. Its pickles and copies have its
    attributes but not its gradient.
    """

    __module__ = "c10lite.nn"

    def __new__(cls, data: Tensor | None = None, requires_grad: bool = True) -> Self:
        if data is None:
            data = _ops.empty(0)
        elif not isinstance(data, Tensor):
            raise TypeError(f"Parameter: data must be a Tensor, not {type(data).__name__}")
        elif data.is_sparse:
            raise sparse_error("Parameter")
        self = object.__new__(cls)
        self._handle = _ops.detach(data)._handle
        self.requires_grad = requires_grad
        register(self)
        return self

    if not TYPE_CHECKING:
        __init__ = object.__init__  # unlike Tensor's, it suits any subclass's __new__

    def __repr__(self) -> str:
        return f"Parameter containing:\n{super().__repr__()}"

    def __reduce_ex__(self, protocol: SupportsIndex, /) -> tuple[Any, ...]:
        arguments, attributes = (self.detach(), self.requires_grad), vars(self) or None
        if type(self) is Parameter:
            return Parameter, arguments, attributes
        # A subclass's own constructor may take other arguments.
        return Parameter.__new__, (type(self), *arguments), attributes

    def __copy__(self) -> Self:
        result = Parameter.__new__(type(self), self, self.requires_grad)
        vars(result).update(vars(self))
        return result

    def __deepcopy__(self, memo: dict[Any, Any]) -> Self:
        result = Parameter.__new__(type(self), self.detach().clone(), self.requires_grad)
        memo[id(self)] = result
        vars(result).update(copy.deepcopy(vars(self), memo))
        return result
