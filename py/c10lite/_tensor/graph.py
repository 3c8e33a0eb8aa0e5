"""Walking the graph that ops record: its nodes, and the two ways into backward."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from .. import _ops
from .._binding.handles import SparseError, TensorBase, sparse_error, wrap_optional
from .._binding.late_import import import_late
from .._binding.native import NONE, NULL, Handle, address, check, checked, decode, ffi, lib, own

if TYPE_CHECKING:
    from .gradients import RemovableHandle
    from .tensor import Tensor

    Tensors = Tensor | Iterable[Tensor]
    Gradients = Tensor | Sequence[Tensor | None] | None


def late_hooks() -> Any:
    return import_late("c10lite.autograd._hooks")


class Node:
    """A step of the graph, as `grad_fn` gives it. Its class has the step's name."""

    __slots__ = ("_handle",)
    _handle: Handle

    def name(self) -> str:
        return type(self).__name__

    @property
    def next_functions(self) -> tuple[tuple[Node | None, int], ...]:
        """For each input: the node that its gradient goes to, and which output of that it is."""
        edges, output = [], ffi.new("int64_t *")
        for i in range(lib.c10l_node_input_count(self._handle)):
            handle = own(lib.c10l_node_input, self._handle, i, output)
            edges.append((wrap_node(handle) if handle else None, output[0]))
        return tuple(edges)

    def register_prehook(self, fn: Callable[..., Any]) -> RemovableHandle:
        """`fn(grad_outputs)` runs before the node, and may return another tuple for it."""
        return late_hooks().add_to_node(self, fn, True)  # type: ignore[no-any-return]

    def register_hook(self, fn: Callable[..., Any]) -> RemovableHandle:
        """`fn(grad_inputs, grad_outputs)` runs after it, and may return other `grad_inputs`."""
        return late_hooks().add_to_node(self, fn, False)  # type: ignore[no-any-return]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and bool(self._handle == other._handle)

    def __hash__(self) -> int:
        return address(self._handle)

    def __repr__(self) -> str:
        return f"<{self.name()} object at {address(self._handle):#x}>"


_node_classes: dict[str, type[Node]] = {}


def wrap_node(handle: Handle) -> Node:
    name = decode(lib.c10l_node_name(checked(handle)))
    if name not in _node_classes:
        _node_classes.setdefault(name, type(name, (Node,), {"__slots__": ()}))
    node = _node_classes[name]()
    node._handle = handle
    return node


def _listed(function: str, name: str, given: Any, may_lack: bool = False) -> list[Any]:
    if isinstance(given, TensorBase):
        return [given]
    is_several = isinstance(given, Iterable) and not isinstance(given, str)
    items = list(given) if is_several else [given]
    for item in items:
        if not isinstance(item, TensorBase) and not (may_lack and item is None):
            raise TypeError(f"{function}: '{name}' must be tensors, not {type(item).__name__}")
    return items


def _handles(function: str, tensors: list[Any]) -> Any:
    try:
        return [NONE if tensor is None else tensor._handle for tensor in tensors] or NULL
    except SparseError:
        raise sparse_error(function) from None


def _roots(function: str, outputs: Any, gradients: Any) -> tuple[Any, Any, int]:
    outputs = _listed(function, "outputs", outputs)
    gradients = [] if gradients is None else _listed(function, "gradients", gradients, True)
    if gradients and len(gradients) != len(outputs):
        raise RuntimeError(f"{function}: got {len(outputs)} outputs but {len(gradients)} gradients")
    return _handles(function, outputs), _handles(function, gradients), len(outputs)


def _flags(retain_graph: bool | None, create_graph: bool) -> int:
    retains = create_graph if retain_graph is None else retain_graph
    return int(lib.C10L_RETAIN_GRAPH * bool(retains) | lib.C10L_CREATE_GRAPH * bool(create_graph))


def backward(
    tensors: Tensors,
    grad_tensors: Gradients = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    *,
    inputs: Tensors | None = None,
) -> None:
    """Adds the gradients of the tensors to `.grad` of each leaf, or of each of `inputs`."""
    targets = [] if inputs is None else _listed("backward", "inputs", inputs)
    if inputs is not None and not targets:
        raise RuntimeError("backward: 'inputs' cannot be empty")
    roots, flags = _roots("backward", tensors, grad_tensors), _flags(retain_graph, create_graph)
    check(lib.c10l_backward_with(*roots, _handles("backward", targets), len(targets), flags))


def grad(
    outputs: Tensors,
    inputs: Tensors,
    grad_outputs: Gradients = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    only_inputs: bool = True,
    allow_unused: bool | None = None,
    is_grads_batched: bool = False,
    materialize_grads: bool = False,
) -> tuple[Any, ...]:
    """The gradients of the outputs with respect to the inputs. It changes no `.grad`.

    With `allow_unused`, an input that the outputs do not depend on gets None, and with
    `materialize_grads` zeros. With `is_grads_batched`, it runs once for each row of `grad_outputs`,
    and stacks the results.
    """
    if materialize_grads and allow_unused is False:
        raise ValueError("grad: materialize_grads=True needs allow_unused to be True or None")
    targets = _listed("grad", "inputs", inputs)
    if is_grads_batched:
        options = retain_graph, create_graph, allow_unused, materialize_grads
        return _batched_grad(_listed("grad", "outputs", outputs), targets, grad_outputs, *options)
    flags = _flags(retain_graph, create_graph)
    flags |= lib.C10L_ALLOW_UNUSED * bool(allow_unused or materialize_grads)
    roots = _roots("grad", outputs, grad_outputs)
    handles = _handles("grad", targets)
    found = checked(own(lib.c10l_gradients, *roots, handles, len(targets), flags))
    results = [wrap_optional(own(lib.c10l_tensor_list_get, found, i)) for i in range(len(targets))]
    return tuple(
        _ops.zeros_like(target, requires_grad=create_graph)
        if result is None and materialize_grads
        else result
        for result, target in zip(results, targets, strict=True)
    )


def _batched_grad(
    outputs: list[Any],
    inputs: list[Any],
    batches: Any,
    retain_graph: bool | None,
    create_graph: bool,
    allow_unused: bool | None,
    materialize_grads: bool,
) -> tuple[Any, ...]:
    batches = _listed("grad", "grad_outputs", batches)
    if len({batch.shape[:1] for batch in batches}) != 1 or batches[0].ndim == 0:
        shapes = [list(batch.shape) for batch in batches]
        raise RuntimeError(f"grad: batched gradients must share a first dimension: {shapes}")
    count = len(batches[0])
    # An empty batch takes one row of zeros, to find which inputs are used.
    rows = list(
        zip(*[batch.unbind() if count else [batch.sum(0)] for batch in batches], strict=True)
    )
    results = []
    for i, row in enumerate(rows, 1):
        retains = i < len(rows) or retain_graph
        options = retains, create_graph, True, allow_unused, False, materialize_grads
        results.append(grad(outputs, inputs, row, *options))
    return tuple(
        None if column[0] is None else _ops.stack(column)[:count]
        for column in zip(*results, strict=True)
    )
