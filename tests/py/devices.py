"""The back end that the tests under device/ run on: C10LITE_TEST_DEVICE, or else sim."""

import os
from contextlib import contextmanager

import c10lite as torch

TYPE = os.environ.get("C10LITE_TEST_DEVICE", "sim")
backend = torch.get_device_module(TYPE)
FIRST, LAST = (torch.device(TYPE, index) for index in (0, backend.device_count() - 1))


def warm_caches(stream):
    """Leaves room for small tensors on a stream, and for a few pinned ones."""
    with stream:
        torch.empty(1, device=stream.device)
    pinned = [torch.empty(1).pin_memory(TYPE) for _ in range(8)]
    del pinned


@contextmanager
def held(stream):
    """Stalls a stream for a block, so that a missing wait shows every time.

    A driver may wait for it in any call that allocates or frees, so the caches are warmed first.
    """
    flag = torch.zeros((), dtype=torch.int32).pin_memory(TYPE)
    warm_caches(stream)
    warm_caches(backend.current_stream(stream.device))
    with stream:
        getattr(torch.ops, TYPE).hold(flag, stream.device)
    try:
        yield
    finally:
        flag.fill_(1)
