"""A weak dictionary for tensors, whose `==` does not say whether two are the same."""

from __future__ import annotations

from collections.abc import Iterator, MutableMapping
from copy import deepcopy
from typing import Any
from weakref import ref

__all__ = ["WeakIdKeyDictionary", "WeakTensorKeyDictionary"]


class WeakIdKeyDictionary(MutableMapping[Any, Any]):
    """Compares its keys by identity, and drops an item when the key dies."""

    def __init__(self, dict: Any = None) -> None:
        self._items: Any = {}  # by the key's id: a weak reference to the key, and the value
        self.update(() if dict is None else dict)

    def __setitem__(self, key: Any, value: Any) -> None:
        owner, place = ref(self), id(key)

        def drop(_: object) -> None:
            if (alive := owner()) is not None:
                alive._items.pop(place, None)

        self._items[place] = ref(key, drop), value

    def __getitem__(self, key: Any) -> Any:
        if id(key) not in self._items:
            raise KeyError(key)
        return self._items[id(key)][1]

    def __delitem__(self, key: Any) -> None:
        if self._items.pop(id(key), None) is None:
            raise KeyError(key)

    def __iter__(self) -> Iterator[Any]:
        return (key for weak, _ in self._items.copy().values() if (key := weak()) is not None)

    def __len__(self) -> int:
        return len(self._items)

    def copy(self) -> WeakIdKeyDictionary:
        return WeakIdKeyDictionary(self)

    __copy__ = copy

    def __deepcopy__(self, memo: dict[int, Any]) -> WeakIdKeyDictionary:
        """Copies only the values, since nothing would keep copies of the keys alive."""
        other = memo[id(self)] = WeakIdKeyDictionary()
        other.update((key, deepcopy(value, memo)) for key, value in self.items())
        return other


WeakTensorKeyDictionary = WeakIdKeyDictionary
