"""The recorded graph, hooks on its gradients, and hooks on the tensors that it saves."""

from __future__ import annotations

from _thread import _local
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from .._binding.handles import TensorBase, wrap_borrowed
from .._binding.native import ffi, held, hold, lib
from .._tensor.gradients import RemovableHandle, new_reference
from .._tensor.graph import Node, late_hooks
from .._threads.blocks import Change, Step
from .._threads.guards import Guard

if TYPE_CHECKING:
    from .._tensor.tensor import Tensor

__all__ = [
    "Node",
    "disable_saved_tensors_hooks",
    "increment_version",
    "register_multi_grad_hook",
    "save_on_cpu",
    "saved_tensors_hooks",
]

_thread_state = _local()


def register_multi_grad_hook(
    tensors: Sequence[Tensor], fn: Callable[[Any], None], *, mode: str = "all"
) -> RemovableHandle:
    """`fn` runs once in a backward, with the tensors' gradients, or None for those that get none.

    In the mode "any" it gets only the first of them, as soon as that is there.
    """
    return late_hooks().add_to_several(tensors, fn, mode)  # type: ignore[no-any-return]


def increment_version(tensor: Tensor | Iterable[Tensor]) -> None:
    """Tells autograd of a write that it could not see, as one through NumPy."""
    tensors: Any = [tensor] if isinstance(tensor, TensorBase) else tensor
    for written in tensors:
        if not written.is_inference():
            written.detach().as_strided((0,), (1,)).zero_()


def disable_saved_tensors_hooks(error_message: str) -> Change[None]:
    """In a block, entering `saved_tensors_hooks` on this thread raises this message."""

    def prepare() -> tuple[Step, Step]:
        refuse = partial(setattr, _thread_state, "refusal")
        return partial(refuse, error_message), partial(refuse, vars(_thread_state).get("refusal"))

    return Change(prepare, None)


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
        if (refusal := vars(_thread_state).get("refusal")) is not None:
            raise RuntimeError(refusal)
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
