"""A Python function as an op that autograd, modes and the meta device do not look into."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial, update_wrapper
from typing import Any

from .._binding.native import lib as _lib
from .._devices.device import device
from .._dispatch.keys import key_names, key_number
from .._dispatch.operators import OpOverload, is_defined, unloadable_libraries
from .._tensor.tensor import Tensor
from .._threads.grad_mode import no_grad
from .._types.dtype import dtype
from ..amp.autocast_mode import autocast, cast_tensors
from ._infer_schema import infer_schema
from ._registration import K, Kernel, Library, OpName, find_op, or_lasting, register_autograd

DeviceTypes = str | Sequence[str] | None
_AUTOCAST_KEYS = {"cpu": "AutocastCPU", "cuda": "AutocastCUDA"}


def tensors_among(values: Iterable[Any]) -> list[Tensor]:
    groups = (value if isinstance(value, list | tuple) else [value] for value in values)
    return [item for group in groups for item in group if isinstance(item, Tensor)]


def aliases_any(tensor: Tensor, others: Iterable[Tensor]) -> bool:
    return any(_lib.c10l_shares_storage(tensor._handle, other._handle) for other in others)


def _back_end_keys(device_types: DeviceTypes) -> list[str]:
    """A type that has no back end has no key, and no tensor that could reach its kernel."""
    if isinstance(device_types, str):
        device_types = [device_types]
    named = None if device_types is None else {device(name).type for name in device_types}
    keys = key_names((1 << key_number("ADInplaceOrView")) - 1)
    return [key for key in keys if (key != "Meta" if named is None else key.lower() in named)]


def _decorating(register: Callable[[Kernel], object], func: Kernel | None) -> Any:
    """Registers the function and gives it back, or with none gives a decorator that does."""
    if func is None:
        return partial(_decorating, register)
    register(func)
    return func


def register_kernel(
    op: OpName,
    device_types: DeviceTypes,
    func: Kernel | None = None,
    /,
    *,
    lib: Library | None = None,
) -> Any:
    """Sets an op's kernel for some types of device, or with None for all but meta."""
    if isinstance(op, CustomOpDef):
        return op.register_kernel(device_types, func)

    def register(kernel: Kernel) -> None:
        for key in _back_end_keys(device_types):
            or_lasting(lib).impl(op, kernel, key)

    return _decorating(register, func)


def register_fake(op: OpName, func: Kernel | None = None, /, *, lib: Library | None = None) -> Any:
    """Sets the kernel for the meta device, which makes empty results of the right shapes.

    Once a library has failed to load, an undefined op is taken for one of its own, and is passed
    over. So the Python part of a package such as torchvision can be imported without the rest.
    """
    if unloadable_libraries and isinstance(op, str) and "::" in op and not is_defined(op):
        return _decorating(lambda kernel: None, func)
    return _decorating(lambda kernel: or_lasting(lib).impl(op, kernel, "Meta"), func)


def register_vmap(op: OpName, func: Kernel | None = None, /, *, lib: Library | None = None) -> Any:
    """The rule is never called, since vmap is a loop and needs none."""
    return _decorating(lambda _: find_op(op, or_lasting(lib).ns), func)


def register_autocast(
    op: OpName, device_type: str, cast_inputs: dtype, /, *, lib: Library | None = None
) -> None:
    """Under autocast, the op gets its floating-point tensors in that dtype, with autocast off."""
    if device_type not in _AUTOCAST_KEYS:
        raise ValueError(f"register_autocast: expected 'cpu' or 'cuda', not {device_type!r}")
    overload = find_op(op, or_lasting(lib).ns)

    def kernel(*args: Any, **kwargs: Any) -> Any:
        with autocast(device_type, enabled=False):
            args, kwargs = cast_tensors((args, kwargs), device_type, cast_inputs)
            return overload(*args, **kwargs)

    or_lasting(lib).impl(overload, kernel, _AUTOCAST_KEYS[device_type])


def _opaque(name: str, fn: Kernel) -> Kernel:
    def kernel(*args: Any, **kwargs: Any) -> Any:
        with no_grad():
            returned = fn(*args, **kwargs)
        seen = tensors_among((*args, *kwargs.values()))
        for result in tensors_among(returned if isinstance(returned, tuple) else [returned]):
            if aliases_any(result, seen):
                raise RuntimeError(
                    f"{name}: a result shares memory with an argument or with another result; "
                    "return a clone()"
                )
            seen.append(result)
        return returned

    return kernel


# The library of each custom op, which a new definition of its name undoes.
_libraries: dict[str, Library] = {}


class CustomOpDef:
    """What `custom_op` gives. A call of it calls the op."""

    def __init__(self, name: str, schema: str, fn: Kernel) -> None:
        if name.count("::") != 1:
            raise ValueError(f"custom_op: expected a name such as 'mylib::scale', not {name!r}")
        update_wrapper(self, fn)
        self._qualname, self._lib = name, Library("_", "FRAGMENT")
        if (previous := _libraries.get(name)) is not None:
            previous._destroy()
        self._lib.define(name + schema)
        _libraries[name] = self._lib
        self._opoverload: OpOverload = find_op(name)
        if not self._opoverload._results:
            self.register_fake(lambda *args, **kwargs: None)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._opoverload(*args, **kwargs)

    def __repr__(self) -> str:
        return f"<CustomOpDef({self._qualname})>"

    def register_kernel(self, device_types: DeviceTypes, fn: Kernel | None = None, /) -> Any:
        def register(kernel: Kernel) -> None:
            opaque = _opaque(self._qualname, kernel)
            register_kernel(self._opoverload, device_types, opaque, lib=self._lib)

        return _decorating(register, fn)

    def register_fake(self, fn: K, /) -> K:
        register_fake(self, fn, lib=self._lib)
        return fn

    def register_autograd(
        self, backward: Kernel, /, *, setup_context: Kernel | None = None
    ) -> None:
        register_autograd(self, backward, setup_context=setup_context, lib=self._lib)

    def register_autocast(self, device_type: str, cast_inputs: dtype) -> None:
        register_autocast(self, device_type, cast_inputs, lib=self._lib)

    def register_vmap(self, func: Kernel | None = None) -> Any:
        return register_vmap(self, func)


def custom_op(
    name: str,
    fn: Kernel | None = None,
    /,
    *,
    mutates_args: str | Iterable[str],
    device_types: DeviceTypes = None,
    schema: str | None = None,
) -> Any:
    """Defines the op "namespace::name", with a function as its kernel. It also decorates.

    Without a `schema`, the annotations give one. No result may share memory with an argument.
    """

    def define(kernel: Kernel) -> CustomOpDef:
        op = CustomOpDef(name, schema or infer_schema(kernel, mutates_args=mutates_args), kernel)
        op.register_kernel(device_types, kernel)
        return op

    return define if fn is None else define(fn)
