"""The back end that the tests under device/ run on: C10LITE_TEST_DEVICE, or else sim."""

import os
from contextlib import contextmanager

import c10lite as torch

TYPE = os.environ.get("C10LITE_TEST_DEVICE", "sim")
backend = torch.get_device_module(TYPE)
FIRST, LAST = (torch.device(TYPE, index) for index in (0, backend.device_count() - 1))


@contextmanager
def held(stream):
    """Stalls a stream for a block, so that a missing wait shows every time.

    A driver may wait for it in any call that allocates or frees, so a test warms the caches first.
    """
    flag = torch.zeros((), dtype=torch.int32).pin_memory(TYPE)
    with stream:
        getattr(torch.ops, TYPE).hold(flag, stream.device)
    try:
        yield
    finally:
        flag.fill_(1)
