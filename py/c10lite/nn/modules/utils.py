"""Turning a size into one for each axis, and renaming the keys of a state dict."""

from collections.abc import Callable, Iterable, MutableMapping, Sequence
from typing import Any

from ..._binding.publish import named

__all__ = ["consume_prefix_in_state_dict_if_present"]


def _each(value: Any, count: int) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, Iterable) else (value,) * count


def _ntuple(n: int, name: str = "parse") -> Callable[[Any], tuple[Any, ...]]:
    doc = f"A tuple of the items given, or of one value {n} times."
    return named(name, doc, lambda x: _each(x, n))


_single = _ntuple(1, "_single")
_pair = _ntuple(2, "_pair")
_triple = _ntuple(3, "_triple")
_quadruple = _ntuple(4, "_quadruple")


def _reverse_repeat_tuple(t: Sequence[int], n: int) -> tuple[int, ...]:
    """With an n of 2, this turns the padding of a convolution into that of `pad`."""
    return tuple(item for item in t[::-1] for _ in range(n))


def _list_with_default(out_size: Any, defaults: Sequence[int]) -> Any:
    """Each None becomes the size that `defaults` has there, counting from the end."""
    if not isinstance(out_size, Sequence):
        return out_size
    if len(defaults) <= len(out_size):
        raise ValueError(f"{out_size} needs more dimensions than the shape {list(defaults)} has")
    return [defaults[i] if n is None else n for i, n in enumerate(out_size, -len(out_size))]


def consume_prefix_in_state_dict_if_present(
    state_dict: MutableMapping[str, Any], prefix: str
) -> None:
    """Takes a prefix such as "module." off the keys that have it, in place."""
    metadata = getattr(state_dict, "_metadata", {})  # its keys are the paths of modules
    for table in (state_dict, metadata):
        for key in [key for key in table if key.startswith(prefix)]:
            table[key.removeprefix(prefix)] = table.pop(key)
    if (root := prefix.removesuffix(".")) in metadata:
        metadata[""] = metadata.pop(root)
