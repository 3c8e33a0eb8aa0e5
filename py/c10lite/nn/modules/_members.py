"""How a module keeps its parameters, buffers and children.

They are in three dicts, as in PyTorch. Each is also an ordinary attribute, so that reading one runs
no Python code; a Table keeps those shortcuts true. Where there is no shortcut, as after a plain
dict was assigned, `__getattr__` finds the member.

The helpers here and beside it are functions, since a method could clash with a subclass's own.
"""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Collection, MutableMapping
from types import FunctionType
from typing import Any, Self
from weakref import ref

from ..._tensor.tensor import Tensor
from ..parameter import Buffer, Parameter
from ._first_release import upgrade
from ._hook_tables import note_detour

PARAMETERS, BUFFERS, MODULES = KINDS = ("_parameters", "_buffers", "_modules")
_NOUNS = {PARAMETERS: "parameter", BUFFERS: "buffer", MODULES: "child module"}
REGISTRATION_HOOKS: dict[str, dict[int, Callable[..., Any]]] = {x: OrderedDict() for x in KINDS}


class Revision:
    """`current` is replaced after any Table has changed, or a module has moved to a device.

    Whoever keeps a copy of a tree's tensors compares it, instead of walking the tree at each call.
    """

    def __init__(self) -> None:
        self.advance()

    def advance(self) -> None:
        self.current = object()


revision = Revision()


class Table(dict[str, Any], MutableMapping[str, Any]):
    """The members of one kind. Modules may share it, and it keeps none of them alive.

    A shortcut goes before its member changes and comes after, so Ctrl-C leaves no stale one.
    """

    owners: tuple[ref[Members], ...] = ()

    def attach(self, module: Members) -> None:
        self.owners = (*[owner for owner in self.owners if owner() is not None], ref(module))
        for name, value in self.items():
            _add_shortcut(module, name, value)

    def _change(self, name: str, store: Callable[..., None], *value: Any) -> None:
        modules = [module for owner in self.owners if (module := owner()) is not None]
        for module in modules:
            vars(module).pop(name, None)
        next_revision = object()
        try:
            store(self, name, *value)
        finally:
            revision.current = next_revision
        for module in modules if value else ():
            _add_shortcut(module, name, *value)

    def __setitem__(self, name: str, value: Any) -> None:
        self._change(name, dict.__setitem__, value)

    def __delitem__(self, name: str) -> None:
        if name not in self:
            raise KeyError(name)
        self._change(name, dict.__delitem__)

    # Those of dict would go round the two methods above.
    pop = MutableMapping.pop
    setdefault = MutableMapping.setdefault
    update = MutableMapping.update
    clear = MutableMapping.clear

    def popitem(self) -> tuple[str, Any]:
        if not self:
            raise KeyError("popitem: there are no members")
        name = next(reversed(self))
        return name, self.pop(name)

    def __ior__(self, other: Any) -> Self:  # type: ignore[override, misc]
        self.update(other)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Table, (), None, None, iter(self.items())


def _stands_before_members(lookup: object) -> bool:
    """Whether a subclass's __getattr__ calls the base's. One that does not could find no member."""
    names = lookup.__code__.co_names if isinstance(lookup, FunctionType) else ["__getattr__"]
    return lookup is not _find_member and "__getattr__" in names


def _add_shortcut(module: Members, name: object, value: object) -> None:
    """Not where it would hide a method, or keep a subclass's __getattr__ from being asked."""
    cls = type(module)
    if _stands_before_members(cls.__getattr__) or not isinstance(name, str):
        return
    if not hasattr(getattr(cls, name, None), "__get__"):
        vars(module)[name] = value


def _table_property(kind: str) -> Any:
    def get(module: Members) -> dict[str, Any]:
        table: dict[str, Any] | None = module.__dict__.get(kind)
        if table is None:
            raise AttributeError(kind)
        if type(table) is Table:
            for owner in table.owners:
                if owner() is module:
                    return table
            table.attach(module)  # it came with a copy of another module's __dict__
        return table

    def assign(module: Members, table: dict[str, Any]) -> None:
        attributes = vars(module)
        old = attributes.get(kind, {})
        if type(old) is Table:
            old.owners = tuple(owner for owner in old.owners if owner() is not module)
        for name in old:
            attributes.pop(name, None)
        attributes[kind], revision.current = table, object()
        get(module)

    return property(get, assign)


def members(module: Members, kind: str) -> list[tuple[str, Any]]:
    """The names and values of those that are not None."""
    return [item for item in getattr(module, kind).items() if item[1] is not None]


def _kind_of(module: Members, name: str) -> str | None:
    attributes = module.__dict__
    for kind in KINDS:
        if name in attributes.get(kind, ()):
            return kind
    return None


def check_value(module: Members, kind: str, name: object, value: object) -> None:
    if kind not in vars(module) and not upgrade(vars(module)):
        raise AttributeError(f"cannot assign the {_NOUNS[kind]} {name!r} before Module.__init__()")
    wanted = Parameter if kind == PARAMETERS else Tensor if kind == BUFFERS else Members
    if value is not None and not isinstance(value, wanted):
        expected = "Module" if kind == MODULES else wanted.__name__
        raise TypeError(
            f"the {_NOUNS[kind]} {name!r} must be a {expected} or None, not {type(value).__name__}"
        )


def check_free(module: Members, kind: str, name: str, value: object) -> None:
    check_value(module, kind, name, value)
    noun = _NOUNS[kind]
    if not isinstance(name, str):
        raise TypeError(f"the name of a {noun} must be a str, not {type(name).__name__}")
    if not name or "." in name:
        raise KeyError(f"the name of a {noun} cannot be empty or have a dot: {name!r}")
    if name not in vars(module)[kind]:
        # A property that fails for want of this member is meant to stand in front of it.
        if hasattr(getattr(type(module), name, None), "__get__") and hasattr(module, name):
            raise KeyError(f"the {noun} {name!r} would hide a method or property of that name")
        if name in vars(module) or _kind_of(module, name):
            raise KeyError(f"attribute {name!r} already exists, and is no {noun}")


def _is_modules_own_method(module: Members, name: str) -> bool:
    """A subclass's may share its name with a child, as PyTorch lets it."""
    found = getattr(type(module), name, None)
    return isinstance(found, FunctionType) and found.__module__.startswith(__package__)


def _store(module: Members, kind: str, name: str, value: object) -> None:
    for hook in list(REGISTRATION_HOOKS[kind].values()):
        if (replacement := hook(module, name, value)) is not None:
            value = replacement
    getattr(module, kind)[name] = value


def _kind_to_assign(old_kind: str | None, value: object) -> str | None:
    is_tensor = isinstance(value, Tensor)  # a quicker test than the two that it guards
    if old_kind == PARAMETERS or (is_tensor and isinstance(value, Parameter)):
        return PARAMETERS
    if old_kind == MODULES or isinstance(value, Members):
        return MODULES
    return BUFFERS if is_tensor and isinstance(value, Buffer) else old_kind


class Members:
    """The part of Module that registers attributes."""

    _parameters: dict[str, Any] = _table_property(PARAMETERS)
    _buffers: dict[str, Any] = _table_property(BUFFERS)
    _modules: dict[str, Any] = _table_property(MODULES)
    _non_persistent_buffers_set: set[str]
    # The names of plain tensor attributes that `to` converts too, as an exported program needs.
    _nn_constants: Collection[str] = ()

    def register_parameter(self, name: str, param: Parameter | None) -> None:
        check_free(self, PARAMETERS, name, param)
        if param is None:
            self._parameters[name] = None
        elif not param.is_leaf:
            raise ValueError(f"the parameter {name!r} must be a leaf; compute it in forward")
        else:
            _store(self, PARAMETERS, name, param)

    def register_buffer(self, name: str, tensor: Tensor | None, persistent: bool = True) -> None:
        """Adds a tensor that is not trained. It is in the state dict if it is persistent."""
        check_free(self, BUFFERS, name, tensor)
        _store(self, BUFFERS, name, tensor)
        if persistent:
            self._non_persistent_buffers_set.discard(name)
        else:
            self._non_persistent_buffers_set.add(name)

    def add_module(self, name: str, module: Any) -> None:
        check_free(self, MODULES, name, module)
        _store(self, MODULES, name, module)

    def register_module(self, name: str, module: Any) -> None:
        self.add_module(name, module)

    def __getattr__(self, name: str) -> Any:
        attributes = self.__dict__
        for kind in KINDS:
            if name in (table := attributes.get(kind, ())):
                return table[name]
        if upgrade(attributes):  # a subclass's own __setstate__ has not called ours
            return getattr(self, name)
        raise AttributeError(
            f"{type(self).__name__!r} object has no attribute {name!r}", name=name, obj=self
        )

    def __setattr__(self, name: str, value: Any) -> None:
        if PARAMETERS not in self.__dict__:
            upgrade(self.__dict__)
        old_kind = _kind_of(self, name)
        kind = _kind_to_assign(old_kind, value)
        if kind is None:
            if name == "_call_impl":
                note_detour(self, name)
            super().__setattr__(name, value)
            return
        check_value(self, kind, name, value)
        if kind != old_kind:
            if _is_modules_own_method(self, name):
                raise KeyError(f"the {_NOUNS[kind]} {name!r} would hide a method of that name")
            if old_kind or name in vars(self):
                _forget(self, old_kind, name)
        if kind == PARAMETERS:
            self.register_parameter(name, value)
        elif kind == MODULES:
            _store(self, MODULES, name, value)
        elif (
            value.persistent
            if isinstance(value, Buffer)
            else name not in self._non_persistent_buffers_set
        ):
            self.register_buffer(name, value)  # an override may lack the third parameter
        else:
            self.register_buffer(name, value, False)

    def __delattr__(self, name: str) -> None:
        if kind := _kind_of(self, name):
            _forget(self, kind, name)
        else:
            super().__delattr__(name)
            revision.advance()

    def __dir__(self) -> list[str]:
        names = {*super().__dir__(), *self._parameters, *self._buffers, *self._modules}
        return sorted(name for name in names if not name[:1].isdigit())


_find_member = Members.__getattr__


def _forget(module: Members, kind: str | None, name: str) -> None:
    if kind:
        del getattr(module, kind)[name]
    vars(module).pop(name, None)
    module._non_persistent_buffers_set.discard(name)


def without_shortcuts(attributes: dict[str, Any]) -> dict[str, Any]:
    """A copy of a module's __dict__, as PyTorch would have it."""
    result = dict(attributes)
    for kind in KINDS:
        for name, value in attributes.get(kind, {}).items():
            if result.get(name) is value:
                result.pop(name, None)
    return result
