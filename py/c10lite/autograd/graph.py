"""The recorded graph, and hooks on the tensors that it saves."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from .._binding.handles import wrap_borrowed
from .._binding.native import ffi, held, hold, lib
from .._tensor.gradients import new_reference
from .._tensor.graph import Node
from .._threads.guards import Guard

if TYPE_CHECKING:
    from .._tensor.tensor import Tensor

__all__ = ["Node", "save_on_cpu", "saved_tensors_hooks"]


def _run_hook(
    pack: Callable[[Tensor], Any],
    unpack: Callable[[Any], Tensor],
    packs: int,
    given: int,
    place: int,
) -> None:
    result = ffi.cast("void **", place)
    if packs:
        result[0] = lib.c10l_retain(hold(pack(wrap_borrowed(ffi.cast("c10l_tensor *", given)))))
    else:
        result[0] = new_reference("the result of an unpack hook", unpack(held(given)))


class saved_tensors_hooks(Guard):
    """In a block, the graph keeps `pack_hook(tensor)` in place of each tensor that it saves.

    Backward calls `unpack_hook` on that to get the tensor back. Only the innermost hooks apply.
    """

    def __init__(
        self, pack_hook: Callable[[Tensor], Any], unpack_hook: Callable[[Any], Tensor]
    ) -> None:
        super().__init__()
        if not callable(pack_hook) or not callable(unpack_hook):
            raise TypeError("saved_tensors_hooks: both hooks must be callable")
        self.pack_hook, self.unpack_hook = pack_hook, unpack_hook

    @property
    def _begin(self) -> Callable[[], int]:
        hooks = hold(partial(_run_hook, self.pack_hook, self.unpack_hook))
        return partial(lib.c10l_python_saved_tensor_hooks_begin, hooks)


class save_on_cpu(saved_tensors_hooks):
    """Keeps what is saved for backward on the CPU, and brings it back to its device when needed."""

    def __init__(self, pin_memory: bool = False, device_type: str = "cuda") -> None:
        def pack(tensor: Any) -> tuple[Any, Any]:
            kept = tensor.detach().cpu()
            pins = pin_memory and tensor.device.type == device_type
            return tensor.device, kept.pin_memory(tensor.device) if pins else kept

        super().__init__(pack, lambda packed: packed[1].to(packed[0], non_blocking=pin_memory))
