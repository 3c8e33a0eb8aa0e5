"""Counting the floating-point operations of products, convolutions, attention and recurrences."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from math import prod
from typing import Any, Self

from .._dispatch.modes import DispatchMode
from .._dispatch.operators import OpOverload
from .._tensor.tensor import Tensor
from ..nn.modules import _global_hooks
from ..nn.modules.module import Module
from ._pytree import tree_leaves

__all__ = ["FlopCounterMode"]

_EVERYTHING = "Global"


def _product(result: Tensor, left: Tensor, *_: Any) -> int:
    return result.numel() * left.shape[-1]


def _added_product(result: Tensor, added: Tensor, left: Tensor, *_: Any) -> int:
    return _product(result, left)


def _filtering(narrow: Tensor, weight: Tensor) -> int:
    """`narrow` is the output of a convolution, or the input of a transposed one."""
    return narrow.numel() * prod(weight.shape[1:])


def _convolution(result: Tensor, input: Tensor, weight: Tensor, *rest: Any) -> int:
    is_transposed = rest[4]
    return _filtering(input if is_transposed else result, weight)


def _attention(result: Any, query: Tensor, key: Tensor, value: Tensor, *_: Any) -> int:
    return prod(query.shape[:-1]) * key.shape[-2] * (query.shape[-1] + value.shape[-1])


def _attention_backward(result: Any, grad: Tensor, query: Tensor, key: Tensor, *rest: Any) -> int:
    """Two products for each of the forward pass, and the scores again."""
    return 2 * _attention(result, query, key, *rest) + query.numel() * key.shape[-2]


def _recurrence(result: Any, kind: str, gates: Tensor, hidden: Tensor, *_: Any) -> int:
    return gates.numel() * hidden.shape[-1]


# By the names of ops: the multiplications of a call, from its result and its arguments.
_FORMULAS: dict[str, Callable[..., int]] = {
    "bmm linear matmul mm": _product,
    "addmm baddbmm": _added_product,
    "conv1d conv2d conv3d": lambda result, input, weight, *_: _filtering(result, weight),
    "conv_transpose1d conv_transpose2d conv_transpose3d": lambda _, *args: _filtering(*args[:2]),
    "conv2d_backward_input convolution_backward_input": lambda _, *args: _filtering(*args[:2]),
    "conv2d_backward_weight convolution_backward_weight": lambda w, grad, *_: _filtering(grad, w),
    "convolution": _convolution,
    "native_attention_backward": _attention_backward,
    "recurrence": _recurrence,
    "recurrence_backward": lambda grads, *_: _recurrence(None, "", *grads[:2]),
    "scaled_dot_product_attention": _attention,
}
_BY_NAME = {f"aten.{name}": count for names, count in _FORMULAS.items() for name in names.split()}


class _CountingMode(DispatchMode):
    def __init__(self, add: Callable[[Any, int], None]) -> None:
        self._add = add

    def __torch_dispatch__(
        self, func: OpOverload, types: Any, args: tuple[Any, ...] = (), kwargs: Any = None
    ) -> Any:
        count = _BY_NAME.get(str(func.overloadpacket))
        if not count:
            with self:  # to see the steps of a composite op
                if (result := func.decompose(*args, **kwargs or {})) is not NotImplemented:
                    return result
        result = func(*args, **kwargs or {})
        if count:
            self._add(func.overloadpacket, 2 * count(result, *args))
        return result


class FlopCounterMode:
    """Counts in a block, for each module and op. A multiplication with its addition is two.

    `display` prints the table at the end, for modules down to `depth`. It finds the modules as
    they are called, so `mods` is not needed.
    """

    def __init__(self, mods: object = None, depth: int = 2, display: bool = True) -> None:
        self.depth, self.display = depth, display
        self.flop_counts: dict[str, Counter[Any]] = defaultdict(Counter)
        self._names: dict[Module, str] = {}
        self._running = [_EVERYTHING]
        self._nodes: set[Any] = set()
        self._undo = ExitStack()

    def __enter__(self) -> Self:
        self.flop_counts.clear()
        self._running = [_EVERYTHING]
        with ExitStack() as undo:
            undo.callback(self._names.clear)
            undo.callback(self._nodes.clear)
            undo.enter_context(_global_hooks.register_module_forward_pre_hook(self._enter))
            hook = _global_hooks.register_module_forward_hook(self._leave, always_call=True)
            undo.enter_context(hook)
            undo.enter_context(_CountingMode(self._add))
            self._undo = undo.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._undo.close()
        if self.display:
            print(self.get_table())

    def _add(self, op: Any, count: int) -> None:
        for name in dict.fromkeys(self._running):
            self.flop_counts[name][op] += count

    def _enter(self, module: Module, args: Any) -> None:
        if module not in self._names:
            for name, member in module.named_modules(prefix=type(module).__name__):
                self._names.setdefault(member, name)
        self._claim_nodes(args)
        self._running = [*self._running, self._names[module]]

    def _leave(self, module: Module, args: Any, output: Any) -> None:
        self._claim_nodes(output)
        self._running = self._running[:-1]

    def _claim_nodes(self, values: Any) -> None:
        """The new nodes behind these values will count for the modules that run now."""
        nodes = [x.grad_fn for x in tree_leaves(values) if isinstance(x, Tensor)]
        while nodes:
            if (node := nodes.pop()) is not None and node not in self._nodes:
                self._nodes.add(node)
                nodes += [earlier for earlier, _ in node.next_functions]
                self._undo.enter_context(node.register_prehook(partial(self._run, self._running)))
                self._undo.enter_context(node.register_hook(partial(self._run, [_EVERYTHING])))

    def _run(self, names: list[str], *grads: Any) -> None:
        self._running = names

    def get_flop_counts(self) -> dict[str, dict[Any, int]]:
        """By the module's path, which begins with the outermost class, or "Global" for all."""
        return {name: dict(counts) for name, counts in self.flop_counts.items()}

    def get_total_flops(self) -> int:
        return sum(self.flop_counts.get(_EVERYTHING, Counter()).values())

    def get_table(self, depth: int | None = None) -> str:
        depth = self.depth if depth is None else depth
        names = [name for name in self.flop_counts if name.count(".") < depth]
        width = max(map(len, ["Module", *names]))
        rows = [f"{name:{width}}  {self.flop_counts[name].total():>20,}" for name in names]
        return "\n".join([f"{'Module':{width}}  {'FLOP':>20}", *rows])
