"""One level of differentiation, on the same graph as the code around it.

A level gives each input a leaf of its own, so nested levels cannot mistake each other's. A result
keeps its history only if that reaches some other leaf, for which an outer level or the user may
want a gradient.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from .. import _ops
from .._binding.native import NULL, Handle, checked, lib, own
from .._tensor.graph import grad
from .._tensor.tensor import Tensor
from .._threads.grad_mode import enable_grad, inference_mode, is_grad_enabled
from ..autograd.forward_ad import make_dual, unpack_dual
from ..utils._pytree import tree_map_only

_innermost = threading.local()


def _node_of(tensor: Tensor) -> Handle:
    return checked(own(lib.c10l_grad_node, tensor._handle, NULL))


def _inputs_of(node: Handle) -> Iterator[Handle]:
    count = lib.c10l_node_input_count(node)
    return filter(None, [own(lib.c10l_node_input, node, i, NULL) for i in range(count)])


def is_differentiable(tensor: Tensor) -> bool:
    return tensor.is_floating_point() or tensor.is_complex()


class _Search:
    """Finds whether tensors depend on leaves besides some. It visits each node once at most."""

    def __init__(self, leaves: set[Handle]) -> None:
        self.answers = dict.fromkeys(leaves, False)

    def finds_others(self, tensor: Tensor) -> bool:
        if not tensor.requires_grad:
            return False
        path: list[Handle] = []
        pending = [iter([_node_of(tensor)])]
        while pending:
            if (node := next(pending[-1], None)) is None:
                pending.pop()
                if path:
                    self.answers[path.pop()] = False
            elif self.answers.get(node, lib.c10l_node_input_count(node) == 0):
                self.answers.update(dict.fromkeys(path, True))
                return True
            elif node not in self.answers:
                path.append(node)
                pending.append(_inputs_of(node))
        return False


def _settled(tensor: Tensor, search: _Search | None) -> Tensor:
    """Cuts the history unless the search finds other leaves in it. A tangent stays."""
    if lib.c10l_has_tangent(tensor._handle):
        primal, tangent = unpack_dual(tensor)
        return make_dual(_settled(primal, search), _settled(tangent, search))  # type: ignore[arg-type]
    keeps = not tensor.requires_grad or (search is not None and search.finds_others(tensor))
    return tensor if keeps else tensor.detach()


class Level:
    """Runs a function on tracked inputs, and then takes gradients for them."""

    def __init__(self) -> None:
        self._leaves: set[Handle] = set()  # with those of the levels that have run inside it
        self._targets: list[Tensor] = []

    def track(self, value: object) -> Tensor:
        """The input that the function gets in place of a tensor."""
        if not isinstance(value, Tensor):
            raise ValueError(f"only Tensors can be differentiated for, not {type(value).__name__}")
        if not is_differentiable(value):
            raise RuntimeError(f"a tensor of {value.dtype} cannot be differentiated for")
        if not is_grad_enabled():
            value = _settled(value, None)
        with inference_mode(False), enable_grad():
            if value.requires_grad or value.is_inference() or lib.c10l_has_tangent(value._handle):
                # The sum has the value's history and tangent. Adding -0 keeps the sign of a zero.
                leaf = value.new_full((), -0.0).expand(value.shape).requires_grad_()
                tracked = value + leaf
            else:
                tracked = leaf = value.detach().requires_grad_()
        self._leaves.add(_node_of(leaf))
        self._targets.append(leaf)
        return tracked

    def run(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        outer = getattr(_innermost, "level", None)
        try:
            _innermost.level = self
            with inference_mode(False), enable_grad():
                return function(*args, **kwargs)
        finally:
            _innermost.level = outer

    def adopt(self, inner: Level) -> None:
        """Nobody will want a gradient for the leaves of a level that has run inside this one."""
        self._leaves |= inner._leaves

    def needs_history(self, tensors: Sequence[Tensor]) -> bool:
        """Whether a derivative of these may be differentiated in turn."""
        if not is_grad_enabled():
            return False
        # A tangent has a history too, which the tensor's own does not show.
        return lib.c10l_in_dual_level() or any(map(_Search(self._leaves).finds_others, tensors))

    def pull(
        self,
        outputs: Sequence[Tensor],
        cotangents: Sequence[Tensor],
        create_graph: bool,
        retain_graph: bool = True,
    ) -> list[Tensor]:
        """The cotangents times the Jacobian, for each tracked input."""
        used = [i for i, output in enumerate(outputs) if output.requires_grad]
        found: Sequence[Any] = [None] * len(self._targets)
        if used and self._targets:
            roots, seeds = [outputs[i] for i in used], [cotangents[i] for i in used]
            retains = retain_graph or create_graph
            with inference_mode(False):
                found = grad(roots, self._targets, seeds, retains, create_graph, allow_unused=True)
        pairs = zip(found, self._targets, strict=True)
        return [_ops.zeros_like(target) if result is None else result for result, target in pairs]

    def settle(self, tree: Any) -> Any:
        """Results as the caller gets them: with no history that only this level has a use for."""
        if (outer := getattr(_innermost, "level", None)) is not None:
            outer.adopt(self)
        search = _Search(self._leaves) if is_grad_enabled() else None
        return tree_map_only(Tensor, lambda tensor: _settled(tensor, search), tree)
