"""The loader's side of its worker processes."""

from __future__ import annotations

import multiprocessing
import os
import pickle
import select
import signal
import socket
import time
import weakref
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from multiprocessing.process import BaseProcess
from typing import Any

from ....multiprocessing._lifetime import describe_exit, end_all
from ..dataloader import DataLoader
from . import channel
from .serve import Job, Reply, serve

_PATIENCE_SECONDS = 5  # for a worker to finish the batch that it is making
_NOTICE_SECONDS = 1  # from SIGTERM to SIGKILL
_POLL_SECONDS = 1.0  # a worker's own child can keep its descriptors open, and so hide its death
_NO_INDEX = object()


class _Worker:
    def __init__(self, context: Any, job: Job, worker_id: int) -> None:
        self.id = worker_id
        self.receiver = channel.Receiver()
        self.begins_epoch = True
        self.link, theirs = socket.socketpair()
        with theirs:
            self.link.setblocking(True)  # whatever the default timeout is
            self.process: BaseProcess = context.Process(
                target=serve, args=(job, worker_id, theirs), daemon=True
            )
            self.process.start()

    def death(self) -> RuntimeError:
        self.process.join(_NOTICE_SECONDS)
        code = self.process.exitcode
        how = "closed its connection" if code is None else describe_exit(code)
        hint = ", perhaps for lack of memory" if code == -signal.SIGKILL else ""
        return RuntimeError(
            f"DataLoader worker (pid {self.process.pid}) exited unexpectedly: it {how}{hint}"
        )

    def request(self, pickled_index: bytes) -> None:
        message = (self.receiver.collect_returns(), self.begins_epoch, pickled_index)
        self.begins_epoch = False
        with suppress(ConnectionError):  # waiting for the reply will tell of its death
            channel.send(self.link, message)

    def read(self) -> Any:
        """The next reply, or None if the message only brought a new slot."""
        try:
            pickled, descriptors = channel.receive(self.link)
        except (EOFError, ConnectionError):
            raise self.death() from None
        message = pickle.loads(pickled)
        if not descriptors:
            return message
        self.receiver.add_slot(message, descriptors[0])
        return None


def _dismiss(workers: list[_Worker], owner: int, patience: float) -> None:
    if os.getpid() != owner:
        return  # a forked child has a copy of the pool
    try:
        for worker in workers:
            worker.link.shutdown(socket.SHUT_RDWR)  # unlike closing, it reaches all duplicates
    finally:
        dismissed = workers[:]
        workers.clear()
        end_all([worker.process for worker in dismissed], patience, _NOTICE_SECONDS)
        for worker in dismissed:
            worker.link.close()


class Pool:
    """Workers that make the batches of one epoch after another. They end when it is freed.

    A worker gets its next index when one of its batches is taken. So they take turns, and to wait
    for the worker of the oldest request is to keep the order.
    """

    def __init__(self, job: Job, loader: DataLoader[Any]) -> None:
        self.workers: list[_Worker] = []
        self._timeout, self._in_order = loader.timeout, loader.in_order
        self._is_persistent, self._is_epoch_over = loader.persistent_workers, False
        self._owner = os.getpid()
        self._asked: deque[_Worker] = deque()  # for each request with no reply yet, oldest first
        self._indices: Iterator[Any] = iter(())
        weakref.finalize(self, _dismiss, self.workers, self._owner, _PATIENCE_SECONDS)
        context = loader.multiprocessing_context or multiprocessing
        try:
            for worker_id in range(job.num_workers):
                self.workers.append(_Worker(context, job, worker_id))
        except BaseException:
            self.stop(patience=0)
            raise

    def stop(self, patience: float = _PATIENCE_SECONDS) -> None:
        self._asked.clear()
        _dismiss(self.workers, self._owner, patience)

    def _ask(self, worker: _Worker) -> None:
        if (index := next(self._indices, _NO_INDEX)) is not _NO_INDEX:
            worker.request(pickle.dumps(index))
            self._asked.append(worker)

    def _await_message(self, deadline: float) -> _Worker:
        """One that has something to read. The death of any worker is an error."""
        wanted = (self._asked[0],) if self._in_order else dict.fromkeys(self._asked)
        poller = select.poll()
        for worker in wanted:
            poller.register(worker.link, select.POLLIN)
        while True:
            seconds = max(min(deadline - time.monotonic(), _POLL_SECONDS), 0)
            ready = dict(poller.poll(seconds * 1000))
            for worker in wanted:
                if worker.link.fileno() in ready:
                    return worker
            for worker in self.workers:
                if not worker.process.is_alive():
                    raise worker.death()
            if time.monotonic() >= deadline:
                raise RuntimeError(f"DataLoader timed out after {self._timeout} seconds")

    def _next_reply(self) -> tuple[_Worker, Any]:
        deadline = time.monotonic() + (self._timeout or float("inf"))
        while True:
            worker = self._await_message(deadline)
            if (message := worker.read()) is not None:
                self._asked.remove(worker)
                return worker, message

    def begin_epoch(self, indices: Iterator[Any], prefetch_factor: int) -> None:
        """First it drops what is left of an epoch that was abandoned."""
        try:
            while self._asked:
                worker, (_, parts, _) = self._next_reply()
                worker.receiver.discard(parts)
            self._indices, self._is_epoch_over = indices, False
            for worker in self.workers:
                worker.begins_epoch = True
            for _ in range(prefetch_factor):
                for worker in self.workers:
                    self._ask(worker)
        except BaseException:
            self.stop(patience=0)
            raise

    def _next_answer(self) -> tuple[int, Any]:
        """An interruption may leave a message half read, so the workers cannot go on after one."""
        try:
            while self._asked:
                worker, (reply, *packed) = self._next_reply()
                if reply != Reply.END:
                    self._ask(worker)
                    return reply, worker.receiver.unpack(*packed)
        except BaseException:
            self.stop(patience=0)
            raise
        return Reply.END, None

    def next_batch(self) -> Any:
        if os.getpid() != self._owner:
            raise RuntimeError("DataLoader: this iterator's workers belong to another process")
        if not (self.workers or self._is_epoch_over):
            raise RuntimeError("DataLoader: the workers were stopped; begin a new epoch")
        reply, value = self._next_answer()
        if reply == Reply.FAILURE:
            raise value.exception()
        if reply == Reply.END:
            self._is_epoch_over = True
            if not self._is_persistent:
                self.stop()
            raise StopIteration
        return value

    @property
    def is_usable(self) -> bool:
        return bool(self.workers) and os.getpid() == self._owner
