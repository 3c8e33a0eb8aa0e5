"""Hooks on the graph's nodes, and on several tensors at once."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any
from weakref import ref

from .._binding.handles import wrap_optional
from .._binding.native import NONE, NULL, Handle, checked, ffi, lib, own
from .._tensor.gradients import RemovableHandle, add_hook, check_callable, new_reference
from .._tensor.graph import Node

if TYPE_CHECKING:
    from .._tensor.tensor import Tensor


def _wrapped(handles: Handle, count: int) -> tuple[Tensor | None, ...]:
    return tuple(wrap_optional(handles[i]) for i in range(count))


def add_to_node(node: Node, hook: Callable[..., Any], runs_first: bool) -> RemovableHandle:
    check_callable(hook)

    def run(pointer: int) -> None:
        args = ffi.cast("const c10l_node_hook_args *", pointer)
        groups = [_wrapped(args.output_grads, args.output_count)]
        if not runs_first:
            groups.insert(0, _wrapped(args.input_grads, args.input_count))
        if (results := hook(*groups)) is None:
            return
        if not isinstance(results, tuple):
            raise TypeError(f"a hook must give a tuple or None, not {type(results).__name__}")
        if len(results) != len(groups[0]):
            raise RuntimeError(f"a hook must give {len(groups[0])} gradients, not {len(results)}")
        for i, result in enumerate(results):
            args.replacements[i] = new_reference("a hook's result", result) or NONE

    register = lib.c10l_register_node_prehook if runs_first else lib.c10l_register_node_hook
    return add_hook(register, node._handle, lib.c10l_python_node_hook, run)


def add_after_accumulation(leaf: Tensor, hook: Callable[[Tensor], object]) -> RemovableHandle:
    check_callable(hook)
    if not leaf.is_leaf:
        raise RuntimeError("only a leaf accumulates a gradient, so only it can have such a hook")
    node = checked(own(lib.c10l_grad_node, leaf._handle, NULL))
    weak_leaf = ref(leaf)  # which owns the hook

    def run(pointer: int) -> None:
        if (tensor := weak_leaf()) is not None and hook(tensor) is not None:
            raise RuntimeError("a hook that runs after a gradient is accumulated must give None")

    return add_hook(lib.c10l_register_node_hook, node, lib.c10l_python_node_hook, run)


class _WeakEdge:
    """Where a tensor's gradient arrives. The node there owns the hook that owns this."""

    def __init__(self, tensor: Tensor) -> None:
        output = ffi.new("int64_t *")
        node = checked(own(lib.c10l_grad_node, tensor._handle, output))
        self.node, self.output = ffi.gc(lib.c10l_weak_new(node), lib.c10l_weak_release), output[0]
        # A leaf gets another node along with another dtype or device.
        self.leaf = ref(tensor) if tensor.is_leaf else type(None)

    def is_reached(self) -> bool:
        if (leaf := self.leaf()) is not None and leaf.requires_grad:
            node = own(lib.c10l_grad_node, leaf._handle, NULL)
        else:
            node = own(lib.c10l_weak_lock, self.node)
        return bool(lib.c10l_backward_reaches(node, self.output))


class _Gathering:
    """Collects the gradients of some tensors, apart for each backward."""

    def __init__(self, tensors: Sequence[Tensor], fn: Callable[[Any], None], mode: str) -> None:
        self.fn, self.waits_for_all = fn, mode == "all"
        self.edges = [_WeakEdge(tensor) for tensor in tensors]
        self.by_backward: dict[int, tuple[int, dict[int, Tensor | None]]] = {}

    def arrive(self, index: int, grad: Tensor) -> None:
        backward = lib.c10l_current_exec_group()
        if is_first := backward not in self.by_backward:
            self.by_backward[backward] = sum(edge.is_reached() for edge in self.edges), {}
        expected, arrived = self.by_backward[backward]
        arrived[index] = grad if self.waits_for_all else None
        if len(arrived) >= expected:
            self.finish()
        if is_first and not self.waits_for_all:
            self.fn(grad)

    def finish(self) -> None:
        """Also at the end of a backward, since a node may give no gradient for an input."""
        _, arrived = self.by_backward.pop(lib.c10l_current_exec_group(), (0, {}))
        if arrived and self.waits_for_all:
            self.fn([arrived.get(index) for index in range(len(self.edges))])


def add_to_several(
    tensors: Sequence[Tensor], fn: Callable[[Any], None], mode: str
) -> RemovableHandle:
    check_callable(fn)
    if mode not in ("all", "any"):
        raise ValueError(f"register_multi_grad_hook: mode must be 'all' or 'any', not {mode!r}")
    tensors = [tensor for tensor in tensors if mode == "all" or tensor.requires_grad]
    gathering, handles = _Gathering(tensors, fn, mode), []
    for index, tensor in enumerate(tensors):
        at_end = lib.c10l_register_final_hook, tensor._handle, lib.c10l_python_call
        handles.append(tensor.register_hook(partial(gathering.arrive, index)))
        handles.append(add_hook(*at_end, gathering.finish))

    def remove() -> None:
        for handle in handles:
            handle.remove()

    return RemovableHandle(remove)
