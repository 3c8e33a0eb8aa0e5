"""`torch.ops`. It differs from `c10lite.ops` in `aten`, where each overload has ATen's schema."""

from __future__ import annotations

from functools import cache, partial
from itertools import count, takewhile
from types import ModuleType
from typing import Any

import c10lite
from c10lite._binding.arguments import by_name, text
from c10lite._binding.boxing import unbox
from c10lite._binding.native import Handle, address, decode, ffi, lib, own
from c10lite._dispatch.operators import OpOverload, OpOverloadPacket, overload_at

from . import unavailable


class _Respelled(OpOverload):
    """Takes ATen's arguments, and calls an op of ours that has another schema."""

    def __init__(self, fields: Handle, owner: Handle) -> None:
        self._describe(fields.schema)
        self._fields, self._owner, self._ours = fields, owner, overload_at(address(fields.op))

    @property
    def _handle(self) -> Handle:
        raise NotImplementedError(f"{self} can only be called; c10lite's own op is {self._ours}")

    @property
    def overloadpacket(self) -> OpOverloadPacket:
        return _packet(self._packet_name)

    def _bind(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        super()._bind(args, kwargs)
        given = by_name(self._label, [*self._params], self._positional_count, args, kwargs)
        params = self._params.items()
        return [given[name] if name in given else unbox(x.default_value) for name, x in params]

    def _call(self, bound: Any, keys: int | None = None) -> Any:
        fields, arguments = self._fields, {}
        for i, (name, param) in enumerate(self._ours._params.items()):
            source = fields.sources[i]
            value = bound[source] if source >= 0 else unbox(fields.constants[i])
            if value is not None or not param.flags & lib.C10L_PARAM_HAS_DEFAULT:
                arguments[name] = (
                    value.clone() if fields.copied >> i & 1 and value is not None else value
                )
        returned = self._ours(**arguments)
        results = list(returned) if len(self._results) > 1 else [returned]
        for i, result in enumerate(results):
            if (target := fields.targets[i]) >= 0:
                results[i] = self._written(bound[target], result, is_out=target > 0)
        return tuple(results) if len(results) > 1 else results[0]

    @staticmethod
    def _written(target: Any, result: Any, is_out: bool) -> Any:
        if is_out and target.shape != result.shape:
            target.resize_(result.shape)
        return target.copy_(result)


@cache
def _overload(name: str) -> OpOverload | None:
    fields = ffi.new("c10l_python_spelling *")
    owner = own(lib.c10l_python_find_spelling, text(name), fields)
    if not owner:
        lib.c10l_clear_error()
        return None
    is_ours = fields.schema == lib.c10l_op_schema(fields.op)
    return overload_at(address(fields.op)) if is_ours else _Respelled(fields, owner)


@cache
def _respelled_names() -> list[str]:
    return [decode(name) for name in takewhile(bool, map(lib.c10l_python_respelled_name, count()))]


class _Packet(OpOverloadPacket):
    def __init__(self, name: str) -> None:
        super().__init__("aten", name)
        names = [op.name() for op in super()._defined()]
        names += [f"aten::{x}" for x in _respelled_names() if x.partition(".")[0] == name]
        self._overloads = [*filter(None, map(_overload, dict.fromkeys(names)))]

    def _defined(self) -> Any:
        return iter(self._overloads)


_packet = cache(_Packet)


class _Aten:
    def __getattr__(self, name: str) -> OpOverloadPacket:
        if name in unavailable.OPS:
            return unavailable.op(name)  # type: ignore[no-any-return]
        if not (found := _packet(name)).overloads():
            raise AttributeError(f"torch.ops.aten has no {name!r}; this torch is c10lite")
        return found


# Not this module, whose globals would hide the namespaces of the same names.
module = ModuleType("torch.ops", __doc__)
vars(module).update(
    aten=_Aten(), __getattr__=partial(getattr, c10lite.ops), __spec__=c10lite.ops.__spec__
)
