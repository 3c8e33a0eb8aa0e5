"""Lists and dicts of parameters. A tensor put into one becomes a Parameter; other values stay."""

from __future__ import annotations

import operator
from collections import OrderedDict
from collections.abc import Iterable, Iterator, KeysView, Mapping
from typing import Any, Self

from ..._tensor.tensor import Tensor
from ..parameter import Parameter
from ._members import PARAMETERS, check_free
from .module import Module


def position(container: Any, index: int) -> int:
    """The index, counted from the front."""
    index, count = operator.index(index), len(container)
    if not -count <= index < count:
        raise IndexError(f"index {index} is out of range for a length of {count}")
    return index % count


def _as_member(value: Any) -> Any:
    is_plain_tensor = isinstance(value, Tensor) and not isinstance(value, Parameter)
    return Parameter(value) if is_plain_tensor else value


def _summary(named: Iterable[tuple[object, Any]]) -> str:
    def describe(value: Any) -> str:
        if not isinstance(value, Tensor):
            return f"Object of type: {type(value).__name__}"
        return f"Parameter containing: [{value.dtype} of size {'x'.join(map(str, value.shape))}]"

    return "\n".join(f"  ({name}): {describe(value)}" for name, value in named)


class ParameterList(Module):
    """A list whose parameters are registered."""

    def __init__(self, values: Iterable[Any] | None = None) -> None:
        super().__init__()
        self._size = 0
        if values is not None:
            self.extend(values)

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[Any]:
        return (getattr(self, str(index)) for index in range(self._size))

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return type(self)(list(self)[index])
        return getattr(self, str(position(self, index)))

    def __setitem__(self, index: int, value: Any) -> None:
        setattr(self, str(position(self, index)), _as_member(value))

    def append(self, value: Any) -> Self:
        return self.extend([value])

    def extend(self, values: Iterable[Any]) -> Self:
        if isinstance(values, Tensor):
            raise TypeError("ParameterList: expected an iterable of tensors, not one tensor")
        for member in [_as_member(value) for value in list(values)]:
            setattr(self, str(self._size), member)
            self._size += 1
        return self

    def __iadd__(self, values: Iterable[Any]) -> Self:
        return self.extend(values)

    def extra_repr(self) -> str:
        return _summary(enumerate(self))


class ParameterDict(Module):
    """A dict whose parameters are registered.

    As in PyTorch, the keys of a plain dict are taken in sorted order; those of an OrderedDict or a
    list of pairs keep theirs.
    """

    def __init__(
        self, parameters: Mapping[str, Any] | Iterable[tuple[str, Any]] | None = None
    ) -> None:
        super().__init__()
        self._keys: dict[str, None] = {}
        if parameters is not None:
            self.update(parameters)

    def __getitem__(self, key: str) -> Any:
        if key not in self._keys:
            raise KeyError(key)
        return getattr(self, key)

    def __setitem__(self, key: str, value: Any) -> None:
        self.update([(key, value)])

    def __delitem__(self, key: str) -> None:
        del self._keys[key]
        delattr(self, key)

    def __len__(self) -> int:
        return len(self._keys)

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __contains__(self, key: object) -> bool:
        return key in self._keys

    def keys(self) -> KeysView[str]:
        return self._keys.keys()

    def values(self) -> list[Any]:
        return [self[key] for key in self]

    def items(self) -> list[tuple[str, Any]]:
        return [(key, self[key]) for key in self]

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self._keys else default

    def setdefault(self, key: str, default: Any = None) -> Any:
        if key not in self._keys:
            self[key] = default
        return self[key]

    def pop(self, key: str) -> Any:
        removed = self[key]
        del self[key]
        return removed

    def popitem(self) -> tuple[str, Any]:
        if not self._keys:
            raise KeyError("popitem: the ParameterDict is empty")
        key = next(reversed(self))
        return key, self.pop(key)

    def fromkeys(self, keys: Iterable[str], default: Any = None) -> ParameterDict:
        return ParameterDict((key, default) for key in keys)

    def __reversed__(self) -> Iterator[str]:
        return reversed(self._keys)

    def __or__(self, other: ParameterDict) -> ParameterDict:
        return self.copy().__ior__(other)

    def __ior__(self, other: ParameterDict) -> Self:
        self.update(other)
        return self

    def clear(self) -> None:
        for key in list(self):
            del self[key]

    def copy(self) -> ParameterDict:
        return ParameterDict(self.items())

    def __copy__(self) -> Self:
        result = super().__copy__()
        result._keys = self._keys.copy()
        return result

    def update(
        self, parameters: Mapping[str, Any] | ParameterDict | Iterable[tuple[str, Any]]
    ) -> None:
        named = {key: _as_member(value) for key, value in dict(parameters).items()}
        for key in named:
            if key not in self._keys:
                check_free(self, PARAMETERS, key, None)
        is_sorted = isinstance(parameters, Mapping) and not isinstance(parameters, OrderedDict)
        for key in sorted(named) if is_sorted else named:
            setattr(self, key, named[key])
            self._keys[key] = None

    def extra_repr(self) -> str:
        return _summary(self.items())
