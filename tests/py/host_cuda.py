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
