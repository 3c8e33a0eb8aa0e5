"""The life of a worker process: it answers each request with one reply, in order."""

from __future__ import annotations

import enum
import pickle
import random
import signal
import socket
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, NamedTuple

import numpy.random

from .... import manual_seed, set_num_threads
from ....multiprocessing._lifetime import end_with_parent
from ..dataloader import _DatasetKind
from . import channel, worker


class Reply(enum.IntEnum):
    BATCH = 0
    FAILURE = 1
    END = 2  # of this worker's stream


class Job(NamedTuple):
    fetcher_arguments: tuple[Any, ...]  # which begin with the kind of dataset, and the dataset
    worker_init_fn: Callable[[int], None] | None
    num_workers: int
    base_seed: int


class _Unquoted(str):
    """KeyError shows the repr of its message, which would put a traceback on one line."""

    def __repr__(self) -> str:
        return str(self)


def _pickled(value: object) -> bytes | None:
    with suppress(Exception):
        return pickle.dumps(value)
    return None


class Failure:
    """An exception in a form that is sure to arrive, though its class may not."""

    def __init__(self, error: BaseException, worker_id: int) -> None:
        trace = "".join(traceback.format_exception(error))
        kind = type(error).__name__
        self.message = f"Caught {kind} in DataLoader worker process {worker_id}.\nOriginal {trace}"
        self.original = _pickled(error)
        self.classes = [_pickled(x) for x in type(error).__mro__ if issubclass(x, Exception)]

    def exception(self) -> BaseException:
        """Of the original's class if that can be made here, or else of the nearest base class."""
        for position, pickled in enumerate(self.classes):
            with suppress(Exception):
                kind = pickle.loads(pickled or b"")
                kind = RuntimeError if kind is Exception and position > 0 else kind
                made: Exception = kind(
                    _Unquoted(self.message) if kind is KeyError else self.message
                )
                return made
            with suppress(Exception):  # its constructor wants more than a message
                original: Exception = pickle.loads(self.original or b"")
                original.add_note(self.message)
                return original
        return RuntimeError(self.message)


def _seed(job: Job, worker_id: int) -> None:
    seed = job.base_seed + worker_id
    random.seed(seed)
    manual_seed(seed)
    numpy.random.seed(worker._generate_state(job.base_seed, worker_id))
    worker._worker_info = worker.WorkerInfo(
        worker_id, job.num_workers, seed, job.fetcher_arguments[1]
    )


class _Server:
    def __init__(self, job: Job, worker_id: int, link: socket.socket) -> None:
        self.job, self.id, self.link = job, worker_id, link
        self.sender = channel.Sender(link)
        self.requests: SimpleQueue[bytes] = SimpleQueue()
        self.is_dismissed = self.has_ended = False
        self.fetcher: Any = None
        self.init_failure: Failure | None = None

    def listen(self) -> None:
        """On a thread of its own, so that the loader never waits to send while this side does."""
        with suppress(EOFError, OSError):
            while True:
                self.requests.put(channel.receive(self.link)[0])
        self.is_dismissed = True
        self.requests.put(b"")

    def fetch(self, pickled_index: bytes) -> tuple[Reply, Any]:
        if self.init_failure:
            return Reply.FAILURE, self.init_failure
        if self.fetcher is None:
            self.fetcher = _DatasetKind.create_fetcher(*self.job.fetcher_arguments)
        try:
            if not self.has_ended:
                return Reply.BATCH, self.fetcher.fetch(pickle.loads(pickled_index))
        except StopIteration:
            if self.job.fetcher_arguments[0] == _DatasetKind.Map:
                raise
            self.has_ended = True
        return Reply.END, None

    def answer(self, request: bytes) -> None:
        returns, begins_epoch, pickled_index = pickle.loads(request)
        self.sender.take_back(returns)
        if begins_epoch:
            self.fetcher, self.has_ended = None, False
        try:
            reply, value = self.fetch(pickled_index)
            packed = self.sender.pack(value)
        except Exception as error:
            # In the message whatever its size, since shared memory may be what has failed.
            reply, packed = Reply.FAILURE, ([], pickle.dumps(Failure(error, self.id)))
        with suppress(ConnectionError):  # the loader has gone, which `listen` finds too
            channel.send(self.link, (int(reply), *packed))

    def run(self) -> None:
        threading.Thread(target=self.listen, name="c10lite requests", daemon=True).start()
        try:
            if self.job.worker_init_fn is not None:
                self.job.worker_init_fn(self.id)
        except Exception as error:
            self.init_failure = Failure(error, self.id)
        while (request := self.requests.get()) and not self.is_dismissed:
            self.answer(request)


def serve(job: Job, worker_id: int, link: socket.socket) -> None:
    # Ctrl-C reaches all processes of a terminal, and what comes of it is for the loader to decide.
    # Unlike SIG_IGN, a handler is not passed on to the programs that a dataset runs.
    signal.signal(signal.SIGINT, lambda *_: None)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    end_with_parent()
    link.setblocking(True)
    set_num_threads(1)
    _seed(job, worker_id)
    _Server(job, worker_id, link).run()
