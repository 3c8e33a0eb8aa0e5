"""Averages gradients over the ranks, a bucket at a time, while backward goes on."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import ClassVar

from ... import _ops
from ... import distributed as dist
from ..._binding.native import checked, hold, lib, own
from ..._tensor.tensor import Tensor
from ..._threads.grad_mode import no_grad

# The first bucket is small, so that the exchange starts early in any model.
_FIRST_BUCKET_BYTES = 2**20


def in_buckets(
    tensors: Iterable[Tensor], capacity: float, first_capacity: float | None = None
) -> Iterator[list[Tensor]]:
    """Tensors of one dtype and device, as they fill: at most `capacity` bytes, or one tensor."""
    filling: dict[object, tuple[list[Tensor], int]] = {}
    room = capacity if first_capacity is None else min(capacity, first_capacity)
    for x in tensors:
        bucket, size = filling.get((x.dtype, x.device), ([], 0))
        if bucket and size + x.nbytes > room:
            yield bucket
            bucket, size, room = [], 0, capacity
        bucket.append(x)
        filling[x.dtype, x.device] = bucket, size + x.nbytes
    yield from (bucket for bucket, _ in filling.values())


def _state_of(grad: Tensor | None) -> tuple[int, int] | None:
    return None if grad is None else (grad.data_ptr(), grad._version)


class _Exchange:
    """The average of a bucket's gradients, as they were when it began."""

    def __init__(self, parameters: list[Tensor], group: dist.ProcessGroup | None) -> None:
        self._parameters, self._group = parameters, group
        self._grads = [p.grad for p in parameters]
        self._states = [*map(_state_of, self._grads)]
        parts = [
            p.new_zeros(p.numel()) if grad is None else grad.reshape(-1)
            for p, grad in zip(parameters, self._grads, strict=True)
        ]
        # A 1 for each gradient that this rank has. A copy from the host would wait for a device.
        uses = parameters[0].new_ones(len(parameters))
        for index, grad in enumerate(self._grads):
            if grad is None:
                uses[index].zero_()
        self._flat = _ops.cat([*parts, uses])
        self._work = dist.all_reduce(self._flat, dist.ReduceOp.AVG, group, async_op=True)

    def is_stale(self) -> bool:
        """A hook, or a backward inside this one, may have changed a gradient since."""
        return [_state_of(p.grad) for p in self._parameters] != self._states

    def begin_again(self) -> _Exchange:
        return _Exchange(self._parameters, self._group)

    def deliver(self) -> None:
        if self._work:
            self._work.wait()
        counts = [p.numel() for p in self._parameters]
        *means, uses = self._flat.split([*counts, len(counts)])
        # Reading them waits for the device, so only a rank that lacks a gradient does.
        lacks_some = any(grad is None for grad in self._grads)
        used = uses.tolist() if lacks_some else [True] * len(counts)
        for p, grad, mean, is_used in zip(self._parameters, self._grads, means, used, strict=True):
            if grad is not None:
                grad.copy_(mean.view(p.shape))
            elif is_used:
                p.grad = _ops.empty_like(p).copy_(mean.view(p.shape))


class Reducer:
    """Every rank starts the buckets in one order, so a full bucket may wait for an earlier one.

    Those with a parameter that this rank has not used start when backward ends.
    """

    _living: ClassVar[weakref.WeakSet[Reducer]] = weakref.WeakSet()

    def __init__(
        self,
        parameters: Sequence[Tensor],
        group: dist.ProcessGroup | None,
        capacity: float,
        is_static: bool,
        may_race_own_collectives: bool,
    ) -> None:
        self.is_active = self._awaits_backward = False
        self.is_static, self._may_race_own_collectives = is_static, may_race_own_collectives
        self._group = group
        # Backward tends to reach the last parameters first.
        self._buckets = list(in_buckets(reversed(parameters), capacity, _FIRST_BUCKET_BYTES))
        self._begin_round()
        self._living.add(self)
        # The parameters own the hooks, which must not keep this alive.
        at_end = hold(partial(_call_if_alive, weakref.WeakMethod(self._finish)))
        note = weakref.WeakMethod(self._note_gradient)
        for index, bucket in enumerate(self._buckets):
            for p in filter(lambda p: p.requires_grad, bucket):
                p.register_post_accumulate_grad_hook(partial(_call_if_alive, note, index))
                arguments = lib.c10l_python_call, lib.c10l_retain(at_end), lib.c10l_release
                checked(own(lib.c10l_register_final_hook, p._handle, *arguments))

    def _begin_round(self) -> None:
        self._reached: list[set[int]] = [set() for _ in self._buckets]  # the ids of parameters
        self._exchanges: list[_Exchange] = []

    def prepare(self, is_active: bool) -> None:
        """For a forward pass. It forgets what a backward that failed has left."""
        self.is_active = self._awaits_backward = is_active
        self._begin_round()

    def _may_start_early(self) -> bool:
        """Ranks that use different parameters could interleave other collectives differently."""
        has_company = any(x._awaits_backward for x in self._living if x is not self)
        return self.is_static or not (has_company or self._may_race_own_collectives)

    def _is_next_full(self) -> bool:
        index = len(self._exchanges)
        return index < len(self._buckets) and len(self._reached[index]) == len(self._buckets[index])

    @no_grad()
    def _start_next(self) -> None:
        self._exchanges.append(_Exchange(self._buckets[len(self._exchanges)], self._group))

    def _note_gradient(self, index: int, parameter: Tensor) -> None:
        if not self.is_active:
            return
        self._reached[index].add(id(parameter))
        while self._is_next_full() and self._may_start_early():
            self._start_next()

    @no_grad()
    def _finish(self) -> None:
        if not self.is_active:
            return
        early, self._awaits_backward = self._exchanges, False
        self._begin_round()
        # The buckets that have not begun come first, since other ranks may have begun them.
        late = [_Exchange(bucket, self._group) for bucket in self._buckets[len(early) :]]
        early = [x.begin_again() if x.is_stale() else x for x in early]
        for exchange in early + late:
            exchange.deliver()


def _call_if_alive(method: weakref.WeakMethod[Callable[..., None]], *arguments: object) -> None:
    if alive := method():
        alive(*arguments)
