"""What each back end was built with, and PyTorch's switches for the libraries that it calls."""

from typing import TYPE_CHECKING

from .._binding.late_import import import_late as _import_late
from . import cpu, mps

__all__ = ["cpu", "cuda", "cudnn", "mha", "mkl", "mkldnn", "mps", "openmp", "opt_einsum"]

fp32_precision = "none"

if TYPE_CHECKING:
    from . import cuda, cudnn, mha, mkl, mkldnn, openmp, opt_einsum
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return _import_late(f"{__name__}.{name}")
