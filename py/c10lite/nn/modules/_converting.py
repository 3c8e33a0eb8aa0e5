"""The methods that give a module's tensors another dtype, device or memory format."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from operator import methodcaller
from typing import Any, Self, TypeVar

from ... import _ops
from ..._binding.arguments import DeviceLike
from ..._devices import device as _device
from ..._tensor.conversions import arguments_of_to
from ..._tensor.tensor import Tensor
from ..._threads.grad_mode import no_grad
from ..._types import dtype as _dtype
from ..._types import options as _options
from ..._types.dtype import BY_NAME
from ..parameter import Parameter, is_lazy
from ._members import BUFFERS, PARAMETERS, Members, members, revision

_Module = TypeVar("_Module", bound="Converting")


def _assign_all_or_none(changes: list[tuple[Tensor, Tensor, Tensor | None]]) -> None:
    """A parameter refuses new data while another thread is using it."""
    undo = []
    try:
        for parameter, data, grad in changes:
            before = parameter, parameter.data, parameter.grad
            parameter.data = data
            undo.append(before)
            parameter.grad = grad
    except BaseException:
        for parameter, data, grad in undo:
            parameter.data = data
            parameter.grad = grad
        raise


def _split_tree(root: Converting) -> tuple[list[Any], list[Any]]:
    """The modules that can be converted together, and those with an `_apply` of their own."""
    together, seen = [root], {id(root)}
    apart: list[Any] = []
    for module in together:
        for child in module.children():
            if id(child) not in seen:
                seen.add(id(child))
                is_plain = getattr(child._apply, "__func__", None) is _own_apply
                (together if is_plain else apart).append(child)
    return together, apart


def _keeps_identity(buffer: Tensor) -> bool:
    return isinstance(buffer, Parameter) or is_lazy(buffer)


def _convert(modules: list[Any], apart: list[Any], convert: Callable[[Tensor], Tensor]) -> None:
    trained = {id(p): p for module in modules for _, p in members(module, PARAMETERS)}
    places = [(x._buffers, *item) for x in modules for item in members(x, BUFFERS)]
    places += [(vars(x), name, vars(x)[name]) for x in modules for name in x._nn_constants]
    places = [place for place in places if place[2] is not None]
    tensors = {id(tensor): tensor for _, _, tensor in places}
    trained |= {key: tensor for key, tensor in tensors.items() if _keeps_identity(tensor)}
    replacements = {key: convert(tensor) for key, tensor in tensors.items() if key not in trained}
    with no_grad():
        changes = [
            (p, convert(p), None if p.grad is None else convert(p.grad)) for p in trained.values()
        ]
    for module in apart:
        module._apply(convert)
    try:
        _assign_all_or_none([change for change in changes if change[1] is not change[0]])
        for table, name, tensor in places:
            table[name] = replacements.get(id(tensor), tensor)
    finally:
        revision.advance()


def _cast_floats(module: _Module, name: str) -> _Module:
    return module._apply(lambda t: t.to(BY_NAME[name]) if t.is_floating_point() else t)


class Converting(Members):
    """Each method changes the module in place, and changes nothing if a tensor fails to convert.

    A Parameter stays the same object, with its ties and its gradient, so an optimizer that holds it
    goes on working. A buffer is replaced, since its tensor may be the caller's.
    """

    def children(self) -> Iterator[Any]:
        raise NotImplementedError

    def _apply(self, fn: Callable[[Tensor], Tensor], recurse: bool = True) -> Self:
        """Every conversion comes through here, so a subclass can take part in all of them."""
        _convert(*(_split_tree(self) if recurse else ([self], [])), fn)
        return self

    def to(
        self,
        *targets: _dtype.dtype | DeviceLike | Tensor | None,
        dtype: _dtype.dtype | None = None,
        device: DeviceLike | None = None,
        non_blocking: bool = False,
        memory_format: _options.memory_format | None = None,
    ) -> Self:
        """to(dtype), to(device), to(device, dtype) or to(tensor).

        Integer and bool tensors keep their dtype. The format is for tensors of 4 or 5 dimensions.
        """
        given = arguments_of_to(targets, dtype, device) if targets else {}
        if "copy" in given:
            raise TypeError("to: a module is changed in place, so it takes no argument 'copy'")
        dtype, device = given.get("dtype", dtype), given.get("device", device)
        non_blocking = given.get("non_blocking", non_blocking)
        if device is not None:
            device = _device.device(device)
        if dtype is not None:
            dtype = _dtype.as_dtype(dtype)
            if not (dtype.is_floating_point or dtype.is_complex):
                raise TypeError(f"to: a module takes a floating or complex dtype, not {dtype}")

        def convert(tensor: Tensor) -> Tensor:
            return tensor.to(
                dtype=dtype if tensor.is_floating_point() or tensor.is_complex() else None,
                device=device,
                non_blocking=non_blocking,
                memory_format=memory_format if memory_format and tensor.ndim in (4, 5) else None,
            )

        return self._apply(convert)

    def to_empty(self, *, device: DeviceLike | None, recurse: bool = True) -> Self:
        """Gives the tensors memory on the device, with no values set."""
        return self._apply(lambda tensor: _ops.empty_like(tensor, device=device), recurse=recurse)

    def share_memory(self) -> Self:
        """Moves the tensors to memory that other processes can map."""
        return self._apply(methodcaller("share_memory_"))

    def type(self, dst_type: _dtype.dtype | str) -> Self:
        """Unlike `to`, it converts integer tensors too."""
        return self._apply(methodcaller("type", dst_type))

    def cuda(self, device: DeviceLike | None = None) -> Self:
        return self.to(_device.device_from_code(_device.code_of_type("cuda", device)))

    def cpu(self) -> Self:
        return self.to("cpu")

    def half(self) -> Self:
        return _cast_floats(self, "float16")

    def bfloat16(self) -> Self:
        return _cast_floats(self, "bfloat16")

    def float(self) -> Self:
        return _cast_floats(self, "float32")

    def double(self) -> Self:
        return _cast_floats(self, "float64")


_own_apply = Converting._apply
