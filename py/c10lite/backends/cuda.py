"""The CUDA back end. The flags for products and attention keep their values, and have no effect."""

from .._devices import precision
from .._devices.accelerator import module_of_type
from .._threads.blocks import Change
from ._flags import changed, switch

__all__ = [
    "allow_fp16_bf16_reduction_math_sdp",
    "cudnn_sdp_enabled",
    "enable_cudnn_sdp",
    "enable_flash_sdp",
    "enable_math_sdp",
    "enable_mem_efficient_sdp",
    "flash_sdp_enabled",
    "fp16_bf16_reduction_math_sdp_allowed",
    "is_built",
    "is_flash_attention_available",
    "math_sdp_enabled",
    "matmul",
    "mem_efficient_sdp_enabled",
    "sdp_kernel",
]


class _MatmulFlags:
    """`allow_tf32` is another spelling of set_float32_matmul_precision."""

    __slots__ = (
        "allow_bf16_reduced_precision_reduction",
        "allow_fp16_accumulation",
        "allow_fp16_reduced_precision_reduction",
        "fp32_precision",
    )

    def __init__(self) -> None:
        self.allow_bf16_reduced_precision_reduction = True
        self.allow_fp16_reduced_precision_reduction = True
        self.allow_fp16_accumulation = False
        self.fp32_precision = "none"

    @property
    def allow_tf32(self) -> bool:
        return precision.get_float32_matmul_precision() != "highest"

    @allow_tf32.setter
    def allow_tf32(self, allowed: bool) -> None:
        precision.set_float32_matmul_precision("high" if allowed else "highest")


matmul = _MatmulFlags()

_sdp = {"flash": True, "math": True, "efficient": True, "cudnn": True, "reduction": False}
enable_flash_sdp, flash_sdp_enabled = switch(_sdp, "flash")
enable_math_sdp, math_sdp_enabled = switch(_sdp, "math")
enable_mem_efficient_sdp, mem_efficient_sdp_enabled = switch(_sdp, "efficient")
enable_cudnn_sdp, cudnn_sdp_enabled = switch(_sdp, "cudnn")
allow_fp16_bf16_reduction_math_sdp, fp16_bf16_reduction_math_sdp_allowed = switch(_sdp, "reduction")


def sdp_kernel(
    enable_flash: bool = True,
    enable_math: bool = True,
    enable_mem_efficient: bool = True,
    enable_cudnn: bool = True,
) -> Change[None]:
    """Sets the flags for attention for a block."""
    return changed(
        _sdp,
        flash=enable_flash,
        math=enable_math,
        efficient=enable_mem_efficient,
        cudnn=enable_cudnn,
    )


def is_built() -> bool:
    """Whether the CUDA module is there, and finds a GPU."""
    return module_of_type("cuda").is_available()


def is_flash_attention_available() -> bool:
    return False
