"""What programs ask about the build. `cuda` is None, since that module is loaded at run time."""

from ._binding.native import ffi as _ffi
from ._binding.native import lib as _lib

cuda: str | None = None
hip: str | None  # HIP's version, if ROCm's module serves the device "cuda"
xpu: str | None = None
debug = False


def __getattr__(name: str) -> str | None:
    if name != "hip":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    text = _lib.c10l_python_hip_version()
    return str(_ffi.string(text), "ascii") if text else None


def __dir__() -> list[str]:
    return [*globals(), "hip"]
