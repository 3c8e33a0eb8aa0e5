"""Definitions, kernels and derivatives in the operator table, and undoing them."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias, TypeVar, overload

from .._binding.arguments import text
from .._binding.handles import TensorBase
from .._binding.native import Handle, checked, context_for, ffi, lib, own
from .._dispatch.keys import key_names, key_number
from .._dispatch.operators import OpOverload, OpOverloadPacket, find_overload, overload_at
from .._dispatch.sym_int import without_symbols
from .._threads.blocks import Block
from ..autograd.function import Function

if TYPE_CHECKING:
    from ._custom_op import CustomOpDef

Kernel = Callable[..., Any]
K = TypeVar("K", bound=Kernel)
OpName: TypeAlias = "str | OpOverload | OpOverloadPacket | CustomOpDef"

_COMPOSITE_KEYS = ("", "default", "CompositeImplicitAutograd", "CompositeExplicitAutograd")


class Registration(Block):
    """Undoes a definition or a kernel with remove(), or at the end of a `with` block."""

    def __init__(self, handle: Handle, kept: dict[object, Handle]) -> None:
        # `kept` is the handle's one owner, so only whoever takes it out can release it.
        self._key = object()
        self._after_exit = partial(kept.pop, self._key, None)

    def remove(self) -> None:
        if handle := self._after_exit():
            ffi.release(handle)


def fallthrough_kernel() -> NoReturn:
    """Registered as an op's kernel, this makes the op skip the key."""
    raise NotImplementedError("fallthrough_kernel is a marker, and is never called")


def _boxed(fn: Kernel, with_keyset: bool, with_op: bool) -> tuple[Handle, Handle, Handle]:
    """A kernel, its context and its deleter, as the C functions take them."""
    if not callable(fn):
        raise TypeError(f"a kernel must be callable, not {type(fn).__name__}")

    def run(op_address: int, keys: int, values: int, results: int) -> None:
        op = overload_at(op_address)
        args, kwargs = op._unbox_arguments(values)
        leading = [key_names(keys)] if with_keyset else []
        op._box_results(fn(*leading, *[op] * with_op, *args, **kwargs), results)

    return lib.c10l_python_kernel, *context_for(run)


def find_op(op: OpName, namespace: str = "_") -> OpOverload:
    if isinstance(op, str):
        return find_overload(op if "::" in op or namespace == "_" else f"{namespace}::{op}")
    if isinstance(op, (OpOverload, OpOverloadPacket)):
        return op if isinstance(op, OpOverload) else op.default
    if isinstance(defined := getattr(op, "_opoverload", None), OpOverload):
        return defined
    raise TypeError(f"expected an op or its name, not {type(op).__name__}")


def _without_numbered_aliases(schema: str) -> str:
    """An inferred schema has `Tensor(a0!)`. With no result of that name, it means `Tensor!`."""
    return re.sub(r"\(a\d+!\)", lambda mark: "!" if schema.count(mark[0]) == 1 else mark[0], schema)


class Library(Block):
    """Registrations in one namespace, which are undone together when it is destroyed or freed.

    `kind` is "DEF" or "FRAGMENT" to define ops and register kernels, or "IMPL" for kernels only.
    """

    def __init__(self, ns: str, kind: str, dispatch_key: str = "") -> None:
        if kind not in ("DEF", "FRAGMENT", "IMPL"):
            raise ValueError(f"Library: kind must be 'DEF', 'FRAGMENT' or 'IMPL', not {kind!r}")
        self.ns, self.kind, self.dispatch_key = ns, kind, dispatch_key
        self._handles: dict[object, Handle] = {}
        self._after_exit = self._handles.clear

    def _keep(self, handle: Handle) -> Registration:
        registration = Registration(checked(handle), self._handles)
        self._handles[registration._key] = handle  # last: Ctrl-C before this drops the handle
        return registration

    def _register(self, kind: str, keep_symbols: bool, *args: Any) -> Registration:
        suffix = "_symint" if keep_symbols else ""
        return self._keep(own(getattr(lib, f"c10l_register_{kind}{suffix}"), *args))

    def define(self, schema: str) -> Registration:
        """Defines an op from a schema such as "scale(Tensor x, float by=2) -> Tensor"."""
        if self.kind == "IMPL":
            raise RuntimeError("an 'IMPL' library cannot define ops")
        namespace, has_namespace, _ = schema.partition("(")[0].partition("::")
        if has_namespace and self.ns not in (namespace.strip(), "_"):
            raise ValueError(f"a library for {self.ns!r} cannot define {schema!r}")
        qualified = schema if has_namespace or self.ns == "_" else f"{self.ns}::{schema}"
        return self._keep(own(lib.c10l_op_define, text(_without_numbered_aliases(qualified))))

    def impl(
        self,
        op_name: OpName,
        fn: Kernel,
        dispatch_key: str = "",
        *,
        with_keyset: bool = False,
        keep_symbols: bool = False,
    ) -> Registration:
        """Sets an op's kernel for a key, or with no key a composite one for every back end.

        `fn` gets every argument, those that are keyword-only by name. With `with_keyset` it first
        gets the keys below its own, for `op.redispatch`. With `keep_symbols` it gets each SymInt
        that the caller gave, in place of its number.
        """
        op, key = find_op(op_name, self.ns)._handle, dispatch_key or self.dispatch_key
        if fn is fallthrough_kernel:
            return self._keep(own(lib.c10l_register_fallthrough, op, key_number(key)))
        if key in _COMPOSITE_KEYS:
            return self._register("composite", keep_symbols, op, *_boxed(fn, with_keyset, False))
        number = key_number(key)
        return self._register("kernel", keep_symbols, op, number, *_boxed(fn, with_keyset, False))

    def fallback(
        self,
        fn: Kernel,
        dispatch_key: str = "",
        *,
        with_keyset: bool = False,
        keep_symbols: bool = False,
    ) -> Registration:
        """Sets a key's kernel for each op that has none for it. `fn` gets the op first."""
        key = key_number(dispatch_key or self.dispatch_key)
        if fn is fallthrough_kernel:
            return self._keep(own(lib.c10l_register_fallback_fallthrough, key))
        return self._register("fallback", keep_symbols, key, *_boxed(fn, with_keyset, True))

    def _destroy(self) -> None:
        with suppress(KeyError):  # asking first would race with other threads
            while True:
                ffi.release(self._handles.popitem()[1])


_lasting = Library("_", "FRAGMENT")


def or_lasting(library: Library | None) -> Library:
    """What is registered with no library lasts as long as the process."""
    return library or _lasting


def define(qualname: str, schema: str = "", *, lib: Library | None = None) -> Registration:
    """Defines an op: define("my::op", "(Tensor x) -> Tensor"), or with both in one string."""
    return or_lasting(lib).define(qualname + schema)


@overload
def impl(
    qualname: OpName,
    types: str,
    func: Kernel,
    *,
    lib: Library | None = None,
    with_keyset: bool = False,
    keep_symbols: bool = False,
) -> Registration: ...
@overload
def impl(
    qualname: OpName,
    types: str,
    *,
    lib: Library | None = None,
    with_keyset: bool = False,
    keep_symbols: bool = False,
) -> Callable[[K], K]: ...
def impl(
    qualname: OpName,
    types: str,
    func: Kernel | None = None,
    *,
    lib: Library | None = None,
    with_keyset: bool = False,
    keep_symbols: bool = False,
) -> Any:
    """Sets an op's kernel for a key or a device type, or for "default". It also decorates."""
    if func is not None:
        return or_lasting(lib).impl(
            qualname, func, types, with_keyset=with_keyset, keep_symbols=keep_symbols
        )

    def decorate(kernel: K) -> K:
        impl(qualname, types, kernel, lib=lib, with_keyset=with_keyset, keep_symbols=keep_symbols)
        return kernel

    return decorate


def fallback(
    dispatch_key: str, func: Kernel, *, with_keyset: bool = False, keep_symbols: bool = False
) -> Registration:
    """Sets a key's kernel for each op that has none for it. `func` gets the op first."""
    return _lasting.fallback(func, dispatch_key, with_keyset=with_keyset, keep_symbols=keep_symbols)


def register_autograd(
    op: OpName,
    backward: Kernel,
    /,
    *,
    setup_context: Kernel | None = None,
    lib: Library | None = None,
) -> Registration:
    """Gives an op that writes to no argument a derivative, as if it were an autograd.Function.

    `setup_context(ctx, inputs, output)` saves what `backward(ctx, *grads)` needs. If the op has
    keyword-only parameters, it gets those as `keyword_only_inputs`.
    """
    library = or_lasting(lib)
    overload = find_op(op, library.ns)
    if overload._writes:
        raise RuntimeError(f"register_autograd: {overload.name()} writes to an argument")

    def forward(ctx: Any, keys: Any, layout: Any, keywords: Any, *flat: Any) -> Any:
        inputs, ctx._layout = _regrouped(layout, flat), layout
        ctx.needs_input_grad = _regrouped(layout, ctx.needs_input_grad[3:])
        output = overload.redispatch(keys, *inputs, **keywords)
        if setup_context is not None:
            numbers = {name: without_symbols(value) for name, value in keywords.items()}
            extra = {"keyword_only_inputs": numbers} if numbers else {}
            setup_context(
                ctx=ctx, inputs=without_symbols(inputs), output=without_symbols(output), **extra
            )
        ctx._gives_list = isinstance(output, list)
        return tuple(output) if ctx._gives_list else output

    def flat_backward(ctx: Any, *grads: Any) -> tuple[Any, ...]:
        returned = backward(ctx, list(grads)) if ctx._gives_list else backward(ctx, *grads)
        results = returned if isinstance(returned, tuple) else (returned,)
        if len(results) != len(ctx._layout):
            raise RuntimeError(
                f"the backward of {overload.name()} must return {len(ctx._layout)} results, "
                f"not {len(results)}"
            )
        return None, None, None, *_flattened(ctx._layout, results)

    methods = {"forward": staticmethod(forward), "backward": staticmethod(flat_backward)}
    function: Any = type(overload.name(), (Function,), methods)

    def kernel(keys: Any, *args: Any, **keywords: Any) -> Any:
        for name, value in keywords.items():
            if isinstance(value, TensorBase) and value.requires_grad:  # type: ignore[attr-defined]
                raise NotImplementedError(f"{overload.name()}: keyword-only {name!r} requires grad")
        layout = [len(arg) if _holds_tensors(arg) else None for arg in args]
        return function.apply(keys, layout, keywords, *_flattened(layout, args))

    return library.impl(overload, kernel, "Autograd", with_keyset=True, keep_symbols=True)


def _holds_tensors(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(item, TensorBase) for item in value)


def _flattened(layout: list[int | None], values: tuple[Any, ...]) -> list[Any]:
    """`layout` has the length of each value that is a list of tensors, and None for the others."""
    flat: list[Any] = []
    for length, value in zip(layout, values, strict=True):
        flat += [value] if length is None else [None] * length if value is None else value
    return flat


def _regrouped(layout: list[int | None], flat: tuple[Any, ...]) -> tuple[Any, ...]:
    items = iter(flat)
    return tuple(next(items) if n is None else [next(items) for _ in range(n)] for n in layout)
