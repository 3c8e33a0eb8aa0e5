"""Activation checkpointing: backward computes a function's steps again, instead of saving them."""

from __future__ import annotations

import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import partial
from typing import Any
from weakref import ref

import c10lite

from .._binding.native import lib
from .._threads.guards import Guard
from ..amp.autocast_mode import present_autocast
from ..autograd.graph import saved_tensors_hooks

__all__ = [
    "CheckpointError",
    "CheckpointFunction",
    "GraphExecGroup",
    "check_backward_validity",
    "checkpoint",
    "checkpoint_sequential",
    "detach_variable",
    "get_device_states",
    "noop_context_fn",
    "set_checkpoint_early_stop",
    "set_device_states",
]

_Contexts = tuple[AbstractContextManager[Any], AbstractContextManager[Any]]
_Traits = tuple[object, ...]  # a tensor's shape, dtype and device

_overrides = threading.local()


class CheckpointError(RuntimeError):
    """A function did not do the same when it was computed again."""


class GraphExecGroup(Guard):
    """The backward passes in its blocks compute a checkpointed function at most once between them.

    No two of them may need the same saved tensor. The reentrant form takes no notice of it.
    """

    def __init__(self) -> None:
        super().__init__()
        self._group = lib.c10l_exec_group_new()

    @property
    def _begin(self) -> Callable[[], int]:
        return partial(lib.c10l_exec_group_begin, self._group)


@contextmanager
def set_checkpoint_early_stop(enable: bool) -> Iterator[None]:
    """Overrides `early_stop` for the checkpoints that this thread makes in the block."""
    before = getattr(_overrides, "early_stop", None)
    try:
        _overrides.early_stop = enable
        yield
    finally:
        _overrides.early_stop = before


def noop_context_fn() -> _Contexts:
    return nullcontext(), nullcontext()


def detach_variable(inputs: tuple[Any, ...]) -> tuple[Any, ...]:
    """Each tensor as a new leaf, which requires grad if the tensor does."""
    return tuple(
        x.detach().requires_grad_(x.requires_grad) if c10lite.is_tensor(x) else x for x in inputs
    )


def check_backward_validity(inputs: Sequence[Any]) -> None:
    if not any(c10lite.is_tensor(x) and x.requires_grad for x in inputs):
        warnings.warn(
            "no input of the checkpoint requires grad, so it gets no gradient", stacklevel=2
        )


def get_device_states(*args: Any) -> tuple[list[int], list[Any]]:
    """No devices and no states: all devices draw from the one default generator."""
    return [], []


def set_device_states(
    devices: Sequence[int], states: Sequence[Any], *, device_type: str | None = None
) -> None:
    if devices or states:
        raise RuntimeError("set_device_states: devices have no generators of their own")


class _Circumstances:
    """What a function's results depend on, besides its arguments."""

    def __init__(self, args: Sequence[Any], preserves_rng: bool) -> None:
        types = {"cpu", "cuda", *(x.device.type for x in args if c10lite.is_tensor(x))} - {"meta"}
        self.guards = [*map(present_autocast, types), c10lite.get_default_device()]
        self.rng_state = c10lite.get_rng_state() if preserves_rng else None

    @contextmanager
    def again(self) -> Iterator[None]:
        with ExitStack() as stack:
            for guard in self.guards:
                stack.enter_context(guard)
            stack.enter_context(c10lite.enable_grad())
            if self.rng_state is not None:
                stack.enter_context(c10lite.random.fork_rng())
                c10lite.set_rng_state(self.rng_state)
            yield


class CheckpointFunction(c10lite.autograd.Function):
    """The reentrant form: one node, whose backward runs the function and a backward of its own."""

    @staticmethod
    def forward(
        ctx: Any, function: Callable[..., Any], preserve_rng_state: bool, *args: Any
    ) -> Any:
        ctx.function, ctx.circumstances = function, _Circumstances(args, preserve_rng_state)
        ctx.others = [None if c10lite.is_tensor(x) else x for x in args]
        ctx.save_for_backward(*[x if c10lite.is_tensor(x) else None for x in args])
        return function(*args)

    @staticmethod
    def backward(ctx: Any, *grads: Any) -> Any:
        if not lib.c10l_backward_stores_all():
            raise RuntimeError(
                "a checkpoint with use_reentrant=True works with neither grad() nor "
                "backward(inputs=...); pass use_reentrant=False"
            )
        pairs = zip(ctx.saved_tensors, ctx.others, strict=True)
        inputs = detach_variable(tuple(other if x is None else x for x, other in pairs))
        with ctx.circumstances.again():
            returned = ctx.function(*inputs)
        outputs = returned if isinstance(returned, tuple) else (returned,)
        roots = [i for i, x in enumerate(outputs) if c10lite.is_tensor(x) and x.requires_grad]
        if not roots:
            raise RuntimeError("no output of the checkpointed function requires grad")
        c10lite.autograd.backward([outputs[i] for i in roots], [grads[i] for i in roots])
        return None, None, *[x.grad if c10lite.is_tensor(x) else None for x in inputs]


class _Complete(Exception):
    """Ends a recomputation once it has all that backward needs."""


class _Ticket:
    """What the graph keeps in place of a tensor."""

    __slots__ = ("__weakref__", "tensors", "traits")

    def __init__(self, traits: _Traits) -> None:
        self.traits = traits
        self.tensors: dict[int, Any] = {}  # by execution group, until it is taken


def _traits_of(tensor: Any) -> _Traits:
    return tuple(tensor.shape), tensor.dtype, tensor.device


class _Region:
    """One call in the form that is not reentrant. The graph is recorded, with hooks on it."""

    def __init__(
        self, run: Callable[[], object], inputs: Sequence[Any], stops_early: bool, compares: bool
    ) -> None:
        self.run, self.stops_early, self.compares = run, stops_early, compares
        self.versions = [(x, x._version) for x in inputs if not x.is_inference()]
        self.tickets: list[ref[_Ticket]] = []
        self.served: set[int] = set()  # the execution groups that have computed it
        self.is_recording = True

    def pack(self, tensor: Any) -> _Ticket:
        ticket = _Ticket(_traits_of(tensor))
        self.tickets.append(ref(ticket))
        return ticket

    def unpack(self, ticket: _Ticket) -> Any:
        group = lib.c10l_current_exec_group()
        if group not in self.served:
            self.recompute(group)
            self.served.add(group)
        if group not in ticket.tensors:
            raise CheckpointError(
                "a tensor of a checkpoint is needed twice in one GraphExecGroup, whose backward "
                "passes must cover separate parts of the graph"
            )
        return ticket.tensors.pop(group)

    def recompute(self, group: int) -> None:
        if any(tensor._version != version for tensor, version in self.versions):
            raise CheckpointError(
                "an input of a checkpoint has been modified by an inplace operation"
            )
        expected, count = len(self.tickets), 0

        def collect(tensor: Any) -> Any:
            nonlocal count
            count += 1
            if count <= expected and (ticket := self.tickets[count - 1]()):
                if self.compares and _traits_of(tensor) != ticket.traits:
                    raise CheckpointError(
                        f"a checkpointed function saved {ticket.traits} at first, but "
                        f"{_traits_of(tensor)} when it was computed again"
                    )
                ticket.tensors[group] = tensor.detach()
            # A backward inside the function itself needs only what has been saved so far.
            if count == expected and (self.stops_early or self.is_recording):
                raise _Complete
            return tensor

        try:
            with saved_tensors_hooks(collect, lambda tensor: tensor):
                self.run()
        except _Complete:
            pass
        if count != expected:
            raise CheckpointError(
                f"a checkpointed function saved {expected} tensors at first, but {count} when it "
                "was computed again"
            )


def checkpoint(
    function: Callable[..., Any],
    *args: Any,
    use_reentrant: bool | None = None,
    context_fn: Callable[[], _Contexts] = noop_context_fn,
    determinism_check: str = "default",
    debug: bool = False,
    early_stop: bool = True,
    preserve_rng_state: bool = True,
    **kwargs: Any,
) -> Any:
    """Returns `function(*args, **kwargs)`, and keeps only its arguments for backward.

    Pass `use_reentrant=False`, which works with all of autograd. `context_fn` gives two context
    managers, for the first run and for the later ones.
    """
    if use_reentrant is None:
        warnings.warn("checkpoint: pass use_reentrant, which is taken as True", stacklevel=2)
    if use_reentrant is None or use_reentrant:
        if kwargs or context_fn is not noop_context_fn or debug:
            raise ValueError("checkpoint: keywords, context_fn and debug need use_reentrant=False")
        if c10lite.is_grad_enabled():
            check_backward_validity(args)
        return CheckpointFunction.apply(function, preserve_rng_state, *args)
    if debug:
        raise NotImplementedError("checkpoint: debug=True, which lists the ops of both runs")
    if determinism_check not in ("default", "none"):
        raise ValueError("checkpoint: determinism_check must be 'default' or 'none'")
    first_context, later_context = context_fn()
    if not c10lite.is_grad_enabled():
        with first_context:
            return function(*args, **kwargs)
    circumstances = _Circumstances((*args, *kwargs.values()), preserve_rng_state)
    # As in PyTorch, the function may write to a keyword argument, such as a cache.
    tensors = [x for x in args if c10lite.is_tensor(x) and not x.is_sparse]

    def run_again() -> None:
        with circumstances.again(), later_context:
            function(*args, **kwargs)

    override = getattr(_overrides, "early_stop", None)
    stops_early = early_stop if override is None else override
    region = _Region(run_again, tensors, stops_early, determinism_check == "default")
    with saved_tensors_hooks(region.pack, region.unpack), first_context:
        result = function(*args, **kwargs)
    region.is_recording = False
    return result


def checkpoint_sequential(
    functions: Any, segments: int, input: Any, use_reentrant: bool | None = None, **kwargs: Any
) -> Any:
    """Runs functions or a Sequential in turn, with a checkpoint for each segment but the last."""
    if set(kwargs) - {"preserve_rng_state"}:
        raise ValueError(f"checkpoint_sequential: unexpected keywords {', '.join(kwargs)}")
    steps = list(functions)
    if not 1 <= segments <= len(steps):
        raise ValueError(
            f"checkpoint_sequential: {len(steps)} functions make no {segments} segments"
        )

    def run(part: list[Callable[[Any], Any]], value: Any) -> Any:
        for step in part:
            value = step(value)
        return value

    length = len(steps) // segments
    last = length * (segments - 1)
    for start in range(0, last, length):
        segment = partial(run, steps[start : start + length])
        input = checkpoint(segment, input, use_reentrant=use_reentrant, **kwargs)
    return run(steps[last:], input)
