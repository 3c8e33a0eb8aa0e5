"""How a module keeps its parameters, buffers and children.

They are ordinary attributes, so that reading one runs no Python code. Three dicts hold just their
names, in order. Those dicts are in every pickle of a module, so their names and form are fixed.
The helpers here and beside it are functions, since a method could clash with a subclass's own.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, MutableMapping
from typing import TYPE_CHECKING, Any

from ..._tensor.tensor import Tensor
from ..parameter import Parameter

PARAMETERS, BUFFERS, MODULES = KINDS = ("_nn_parameters", "_nn_buffers", "_nn_modules")
CONSTANTS = "_nn_constants"
_NOUNS = {PARAMETERS: "parameter", BUFFERS: "buffer", MODULES: "child module"}


class Revision:
    """`current` is replaced after any module's members have changed, or moved to a device.

    Whoever keeps a copy of a tree's tensors compares it, instead of walking the tree at each call.
    """

    def __init__(self) -> None:
        self.advance()

    def advance(self) -> None:
        self.current = object()


revision = Revision()


def replace(module: Members, name: str, value: object) -> None:
    """No call comes between the two stores, so Ctrl-C cannot."""
    vars(module)[name], revision.current = value, object()


def members(module: Members, kind: str) -> list[tuple[str, Any]]:
    """The names and values of those that are not None."""
    attributes = vars(module)
    return [(n, value) for n in getattr(module, kind) if (value := attributes[n]) is not None]


def _kind_of(module: Members, name: str) -> str | None:
    attributes = vars(module)
    for kind in KINDS:
        if name in attributes.get(kind, ()):
            return kind
    return None


def check(module: Members, kind: str, name: str, value: object) -> None:
    noun = _NOUNS[kind]
    if kind not in vars(module):
        raise AttributeError(f"cannot assign the {noun} {name!r} before Module.__init__()")
    if not isinstance(name, str):
        raise TypeError(f"the name of a {noun} must be a str, not {type(name).__name__}")
    if not name or "." in name:
        raise KeyError(f"the name of a {noun} cannot be empty or have a dot: {name!r}")
    if hasattr(getattr(type(module), name, None), "__get__"):
        raise KeyError(f"the {noun} {name!r} would hide a method or property of that name")
    wanted = {PARAMETERS: Parameter, BUFFERS: Tensor, MODULES: Members}[kind]
    if value is not None and not isinstance(value, wanted):
        expected = "Module" if kind == MODULES else wanted.__name__
        raise TypeError(
            f"the {noun} {name!r} must be a {expected} or None, not {type(value).__name__}"
        )


def _store(module: Members, kind: str, name: str, value: object) -> None:
    attributes = vars(module)
    if (old_kind := _kind_of(module, name)) != kind:
        if old_kind is not None:
            del attributes[old_kind][name]
        attributes[kind][name] = True
    replace(module, name, value)


def check_free(module: Members, kind: str, name: str, value: object) -> None:
    check(module, kind, name, value)
    if name in vars(module) and _kind_of(module, name) != kind:
        raise KeyError(f"attribute {name!r} already exists, and is no {_NOUNS[kind]}")


def register(module: Members, kind: str, name: str, value: object) -> None:
    check_free(module, kind, name, value)
    _store(module, kind, name, value)


class _Table(MutableMapping[str, Any]):
    """A live view of the members of one kind. As in PyTorch, it takes any value."""

    def __init__(self, owner: Members, kind: str) -> None:
        self._owner, self._kind = owner, kind
        self._names: dict[str, bool] = getattr(owner, kind)

    def __getitem__(self, name: str) -> Any:
        if name not in self._names:
            raise KeyError(name)
        return vars(self._owner)[name]

    def __setitem__(self, name: str, value: Any) -> None:
        _store(self._owner, self._kind, name, value)

    def __delitem__(self, name: str) -> None:
        del self._names[name], vars(self._owner)[name]
        revision.advance()

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __repr__(self) -> str:
        return repr(dict(self))


class Members:
    """The part of Module that registers attributes."""

    # Each value says whether the member belongs in the state dict.
    _nn_parameters: dict[str, bool]
    _nn_buffers: dict[str, bool]
    _nn_modules: dict[str, bool]
    # The names of plain tensor attributes that `to` converts too, as an exported program needs.
    _nn_constants: Collection[str] = ()

    def __init__(self) -> None:
        vars(self).update({kind: {} for kind in KINDS})

    @property
    def _parameters(self) -> MutableMapping[str, Any]:
        return _Table(self, PARAMETERS)

    @property
    def _buffers(self) -> MutableMapping[str, Any]:
        return _Table(self, BUFFERS)

    @property
    def _modules(self) -> MutableMapping[str, Any]:
        return _Table(self, MODULES)

    def __setattr__(self, name: str, value: Any) -> None:
        kind = _kind_of(self, name)
        if isinstance(value, Parameter):
            kind = PARAMETERS
        elif isinstance(value, Members) and kind != PARAMETERS:
            kind = MODULES
        if kind is None:
            super().__setattr__(name, value)
        else:
            check(self, kind, name, value)
            _store(self, kind, name, value)

    def __delattr__(self, name: str) -> None:
        if (kind := _kind_of(self, name)) is not None:
            del vars(self)[kind][name]
        super().__delattr__(name)
        revision.advance()

    def __dir__(self) -> list[str]:
        return [name for name in super().__dir__() if not name[:1].isdigit()]

    if TYPE_CHECKING:  # for the members that are registered by name

        def __getattr__(self, name: str) -> Any: ...
