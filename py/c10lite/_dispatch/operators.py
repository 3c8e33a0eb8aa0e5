"""The entries of the operator table as Python objects."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from .._binding.arguments import by_name, text, value_error
from .._binding.boxing import box, unbox
from .._binding.native import (
    NULL,
    Handle,
    address,
    check,
    checked,
    decode,
    ffi,
    lib,
    own,
    take_string,
)
from .keys import key_bits

Arguments = tuple[tuple[Any, ...], dict[str, Any]]


class OpOverload:
    """One operator, with one schema. Calling it takes the boxed path."""

    def __init__(self, handle: Handle) -> None:
        self._handle = handle
        self._describe(lib.c10l_op_schema(handle))

    def _describe(self, schema: Handle) -> None:
        self.schema = decode(schema.text)
        self._name = decode(schema.name)
        self.namespace, _, rest = self._name.partition("::")
        self._packet_name, _, overload = rest.partition(".")
        self.overload_name = overload or "default"
        self.__name__ = f"{self._packet_name}.{self.overload_name}"
        self._is_builtin = self.namespace == "aten"
        self._label = self._packet_name if self._is_builtin else self._name
        self._results = [schema.results[i] for i in range(schema.result_count)]
        params = [schema.params[i] for i in range(schema.param_count)]
        self._params = {decode(param.name): param for param in params}
        self._writes = any(param.flags & lib.C10L_PARAM_WRITTEN for param in params)
        self._positional_count = sum(not p.flags & lib.C10L_PARAM_KEYWORD_ONLY for p in params)

    def name(self) -> str:
        """The name in the table: "namespace::name", then ".overload" if it has one."""
        return self._name

    @property
    def overloadpacket(self) -> OpOverloadPacket:
        return packet(self.namespace, self._packet_name)

    def __repr__(self) -> str:
        return f"{self.namespace}.{self.__name__}"

    def _bind(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Handle, list[object]]:
        """The boxed arguments, and what they borrow from. Raises TypeError if they do not fit."""
        given = by_name(self._label, [*self._params], self._positional_count, args, kwargs)
        values, owners = ffi.new("c10l_value[]", len(self._params)), []
        for i, (name, param) in enumerate(self._params.items()):
            if name in given:
                takes_number = self._is_builtin and param.type == lib.C10L_TYPE_TENSOR
                if error := value_error(
                    f"{self._label}: argument {name!r}", param, given[name], takes_number
                ):
                    raise error
                owners.append(box(values[i], param, given[name]))
            elif param.flags & lib.C10L_PARAM_HAS_DEFAULT:
                values[i] = param.default_value
            else:
                raise TypeError(f"{self._label}: argument {name!r} is missing")
        return values, owners

    def _call(self, bound: tuple[Handle, list[object]], keys: int | None = None) -> Any:
        given = bound[0], len(self._params)
        if keys is None:
            return self._results_of(partial(lib.c10l_op_call, self._handle, *given))
        return self._results_of(partial(lib.c10l_op_redispatch, self._handle, keys, *given))

    def _results_of(self, call: Callable[[Handle], int]) -> Any:
        results = ffi.new("c10l_value[]", len(self._results))
        try:
            check(call(results))
            values = tuple([unbox(result) for result in results])
        finally:
            for i in range(len(results)):
                lib.c10l_value_clear(results + i)
        return values if len(values) > 1 else next(iter(values), None)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._call(self._bind(args, kwargs))

    def redispatch(self, keyset: Iterable[str], /, *args: Any, **kwargs: Any) -> Any:
        """Calls the op with these keys. A kernel passes a call on with those that it was given."""
        return self._call(self._bind(args, kwargs), key_bits(keyset))

    def decompose(self, /, *args: Any, **kwargs: Any) -> Any:
        """Runs a composite op as its steps, which modes then see. For any other, NotImplemented."""
        if not lib.c10l_op_is_composite(self._handle):
            return NotImplemented
        bound = self._bind(args, kwargs)
        keys = lib.c10l_op_keys(self._handle, bound[0], len(self._params))
        return self._call(bound, keys & ~key_bits(["Mode"]))

    def _explain(self, bound: tuple[Handle, list[object]]) -> str:
        return take_string(own(lib.c10l_op_explain, self._handle, bound[0], len(self._params)))

    def _unbox_arguments(self, values: int, drop_defaults: bool = False) -> Arguments:
        """A kernel's arguments: those that are keyword-only by name, and the others in order."""
        boxed = ffi.cast("const c10l_value *", values)
        args: list[Any] = []
        kwargs: dict[str, Any] = {}
        for i, (name, param) in reversed(list(enumerate(self._params.items()))):
            value = unbox(boxed[i], numbers_as_such=self._is_builtin)
            may_drop = drop_defaults and not args and boxed[i].tag != lib.C10L_TAG_SYM_INT_LIST
            if may_drop and _is_default(param, value):
                continue
            if i < self._positional_count:
                args.insert(0, value)
            else:
                kwargs = {name: value, **kwargs}
        return tuple(args), kwargs

    def _box_results(self, returned: Any, results: int) -> None:
        count = len(self._results)
        values = [returned] if count == 1 else [] if returned is None else returned
        if not isinstance(values, (list, tuple)) or len(values) != count:
            found = len(values) if isinstance(values, (list, tuple)) else type(values).__name__
            raise TypeError(f"{self._label}: the kernel must give {count} results, not {found}")
        for i, (param, value) in enumerate(zip(self._results, values, strict=True)):
            if value is None and param.flags & lib.C10L_PARAM_WRITTEN:
                continue
            if error := value_error(f"{self._label}: the kernel's result {i}", param, value, False):
                raise error
            borrowed = ffi.new("c10l_value *")
            owner = box(borrowed, param, value)
            check(lib.c10l_value_copy(ffi.cast("c10l_value *", results) + i, borrowed))
            del owner


def _is_default(param: Handle, value: Any) -> bool:
    if not param.flags & lib.C10L_PARAM_HAS_DEFAULT:
        return False
    default = unbox(param.default_value)
    return type(value) is type(default) and bool(value == default)


_overloads: dict[int, OpOverload] = {}


def overload_at(op: int) -> OpOverload:
    """The one object for the c10l_op at an address."""
    return _overloads.get(op) or _overloads.setdefault(op, OpOverload(ffi.cast("c10l_op *", op)))


# Such as those that were built for libtorch. Their ops stay undefined.
unloadable_libraries: set[str] = set()


def find_overload(name: str) -> OpOverload:
    return overload_at(address(checked(lib.c10l_op_find(text(name.removesuffix(".default"))))))


def is_defined(name: str) -> bool:
    found = lib.c10l_op_find(text(name.removesuffix(".default")))
    lib.c10l_clear_error()
    return bool(found)


def all_overloads() -> Iterator[OpOverload]:
    op = NULL
    while op := lib.c10l_op_next(op):
        yield overload_at(address(op))


class OpOverloadPacket:
    """The ops that share a name. Calling it calls the first of them that takes the arguments."""

    def __init__(self, namespace: str, name: str) -> None:
        self.namespace, self.__name__ = namespace, name
        self._full_name = f"{namespace}::{name}".encode(errors="backslashreplace")

    def _defined(self) -> Iterator[OpOverload]:
        op = NULL
        while op := lib.c10l_op_next_overload(self._full_name, op):
            yield overload_at(address(op))

    def overloads(self) -> list[str]:
        return [op.overload_name for op in self._defined()]

    def __getattr__(self, overload: str) -> OpOverload:
        if not overload.startswith("__"):
            for op in self._defined():
                if op.overload_name == overload:
                    return op
        raise AttributeError(f"{self} has no overload {overload!r}")

    def __repr__(self) -> str:
        return f"{self.namespace}.{self.__name__}"

    def _resolve(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[OpOverload, Any]:
        errors: dict[OpOverload, str] = {}
        for op in self._defined():
            try:
                return op, op._bind(args, kwargs)
            except TypeError as error:
                errors[op] = str(error)
        if not errors:
            raise RuntimeError(f"{self} is no longer defined")
        if len(errors) == 1:
            raise TypeError(*errors.values())
        reasons = "".join(f"\n  {op.schema}\n    {reason}" for op, reason in errors.items())
        raise TypeError(f"no overload of {self} takes these arguments:{reasons}")

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        op, bound = self._resolve(args, kwargs)
        return op._call(bound)


_packets: dict[tuple[str, str], OpOverloadPacket] = {}


def packet(namespace: str, name: str) -> OpOverloadPacket:
    found = _packets.get((namespace, name)) or OpOverloadPacket(namespace, name)
    if not any(op._packet_name == name for op in found._defined()):
        raise AttributeError(f"there is no op named '{namespace}::{name}'")
    return _packets.setdefault((namespace, name), found)


def explain(op: OpOverload | OpOverloadPacket | str, /, *args: Any, **kwargs: Any) -> str:
    """The key set of a call, and the kernels that it would run, in order. It makes no call.

    `op` is from c10lite.ops, or a name such as "add" or "my::op.overload".
    """
    if not isinstance(op, (OpOverload, OpOverloadPacket)):
        name = op if isinstance(op, str) else getattr(op, "__name__", repr(op))
        op = find_overload(name) if "." in name else find_packet(name)
    if isinstance(op, OpOverload):
        return op._explain(op._bind(args, kwargs))
    overload, bound = op._resolve(args, kwargs)
    return overload._explain(bound)


def find_packet(name: str) -> OpOverloadPacket:
    namespace, _, rest = name.rpartition("::")
    return packet(namespace or "aten", rest)
