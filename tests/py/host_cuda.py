"""For running Python on the host's CUDA runtime, which is in tests/c/gpu/host."""

import pytest

from support import BUILD

HOST_MODULE = BUILD / "tests" / "c" / "gpu" / "host" / "libc10lite_cuda.so"
ON_HOST = {
    "C10LITE_MODULE_PATH": str(HOST_MODULE.parent),
    "C10LITE_CUBLAS": str(HOST_MODULE.with_name("libhost_cublas.so")),
}
needs_toolkit = pytest.mark.skipif(not HOST_MODULE.exists(), reason="there is no CUDA toolkit")

PREAMBLE = f"""
    import ctypes, os, pytest, c10lite as torch
    assert torch.cuda.is_available()
    host = ctypes.CDLL({str(HOST_MODULE)!r})
    """

# Its argument is a pattern for the reason.
UNAVAILABLE = """
    import sys, pytest, c10lite as torch
    assert not torch.cuda.is_available() and torch.cuda.device_count() == 0
    torch.cuda.empty_cache()
    torch.cuda.manual_seed_all(0)
    x = torch.ones(1)
    for use in (x.cuda, x.pin_memory, torch.cuda.Stream, lambda: torch.rand(1, device="cuda")):
        with pytest.raises(RuntimeError, match=sys.argv[1]):
            use()
    """

# Follows a preamble. Its argument is the way in which item() must read: "pinned" or "waiting".
READ_ITEMS = """
    import sys
    names = ("device_waits", "copies_to_pageable", "copies_to_pinned")
    counts = [ctypes.c_int.in_dll(host, "host_cuda_" + name) for name in names]
    expected = {"waiting": [1, 1, 0], "pinned": [0, 0, 1]}[sys.argv[1]]
    # The variable has been read by now.
    os.environ["HIP_DOUBLE_SYNC_ON_LOCAL_SCALE_DENSE"] = str(int(sys.argv[1] == "pinned"))

    dtypes = {x for x in vars(torch).values() if isinstance(x, torch.dtype)}
    assert len(dtypes) >= 16
    for dtype in dtypes:
        # No two bytes are alike, so that a wrong size or offset shows.
        data = torch.arange(1, 2 * dtype.itemsize + 1, dtype=torch.uint8)
        pair = data == 2 if dtype == torch.bool else data.view(dtype)
        with torch.cuda.Stream(1):
            element = pair.to("cuda:1")[1]
            before = [count.value for count in counts]
            value = element.item()
        assert [count.value - old for count, old in zip(counts, before)] == expected, dtype
        assert value and repr(value) == repr(pair[1].item()), dtype
    """
