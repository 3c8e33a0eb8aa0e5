"""The shape of a tensor."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Self, SupportsIndex, overload

from .._binding.publish import package

_item_of_tuple = tuple.__getitem__


class Size(tuple[int, ...]):
    """A tuple of sizes that stays a Size when it is sliced or added to."""

    __module__ = "c10lite"
    __slots__ = ()

    def __new__(cls, sizes: Iterable[SupportsIndex] = (), /) -> Self:
        # list() refuses at once a range that no memory holds, which map() would go through.
        return tuple.__new__(cls, map(operator.index, list(sizes)))

    def numel(self) -> int:
        return math.prod(self)

    @overload
    def __getitem__(self, index: SupportsIndex) -> int: ...
    @overload
    def __getitem__(self, index: slice) -> Size: ...
    def __getitem__(self, index: Any) -> Any:
        item = _item_of_tuple(self, index)
        return size_of_ints(item) if type(index) is slice else item

    def __add__(self, other: tuple[Any, ...]) -> Size:
        return Size(tuple.__add__(self, other))

    def __repr__(self) -> str:
        return f"{package.name}.Size({list(self)})"


# Skips the conversion of each item, which would slow Tensor.shape.
size_of_ints: Callable[[Iterable[int]], Size] = partial(tuple.__new__, Size)
