"""There is no ONNX export. This lets a program that only offers it import `onnx` and run."""

from typing import Any, NoReturn

__all__ = ["export", "is_in_onnx_export"]


def export(model: Any, *args: Any, **kwargs: Any) -> NoReturn:
    raise NotImplementedError(
        "onnx.export: c10lite writes no ONNX; load the model's state_dict() in PyTorch to export it"
    )


def is_in_onnx_export() -> bool:
    return False
