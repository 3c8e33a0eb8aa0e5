"""The methods that give a module's tensors another dtype, device or memory format."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Self, TypeVar

from ... import _ops
from ..._binding.arguments import DeviceLike
from ..._devices import device as _device
from ..._tensor.conversions import arguments_of_to
from ..._tensor.tensor import Tensor
from ..._threads.grad_mode import no_grad
from ..._types import dtype as _dtype
from ..._types import options as _options
from ..._types.dtype import BY_NAME
from ..parameter import Parameter
from ._members import BUFFERS, CONSTANTS, PARAMETERS, Members, members, replace

_Module = TypeVar("_Module", bound="Converting")


def _assign_all_or_none(changes: list[tuple[Parameter, Tensor, Tensor | None]]) -> None:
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


def _convert(module: _Module, convert: Callable[[Tensor], Tensor], recurse: bool = True) -> _Module:
    places = [
        (owner, name, tensor)
        for owner in (module.modules() if recurse else [module])
        for kind in (PARAMETERS, BUFFERS, CONSTANTS)
        for name, tensor in members(owner, kind)
    ]
    tensors = {id(tensor): tensor for _, _, tensor in places}
    buffers = {key: convert(t) for key, t in tensors.items() if not isinstance(t, Parameter)}
    with no_grad():
        parameters = [
            (p, convert(p), None if p.grad is None else convert(p.grad))
            for p in tensors.values()
            if isinstance(p, Parameter)
        ]
    _assign_all_or_none([change for change in parameters if change[1] is not change[0]])
    for owner, name, tensor in places:
        replace(owner, name, buffers.get(id(tensor), tensor))
    return module


def _cast_floats(module: _Module, name: str) -> _Module:
    return _convert(module, lambda t: t.to(BY_NAME[name]) if t.is_floating_point() else t)


class Converting(Members):
    """Each method changes the module in place, and changes nothing if a tensor fails to convert.

    A Parameter stays the same object, with its ties and its gradient, so an optimizer that holds it
    goes on working. A buffer is replaced, since its tensor may be the caller's.
    """

    def modules(self) -> Iterator[Members]:
        raise NotImplementedError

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
                memory_format=memory_format if tensor.ndim in (4, 5) else None,
            )

        return _convert(self, convert)

    def to_empty(self, *, device: DeviceLike | None, recurse: bool = True) -> Self:
        """Gives the tensors memory on the device, with no values set."""
        return _convert(self, lambda tensor: _ops.empty_like(tensor, device=device), recurse)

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
