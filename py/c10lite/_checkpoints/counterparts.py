"""What stands for each of PyTorch's names in a checkpoint, but for those that make tensors."""

import re
from typing import Any

from .. import nn
from .._binding.late_import import import_late
from .._binding.native import FormatError
from .._devices.device import device
from .._tensor import legacy
from .._tensor.tensor import Tensor
from .._types.dtype import BY_NAME
from .._types.options import layout
from .._types.size import Size
from .allowance import Refusal


class AbsentDevice(str):
    """The name of a device whose type is not known here. It is saved as a device again."""

    __slots__ = ()

    @property
    def type(self) -> str:
        return self.partition(":")[0]

    @property
    def index(self) -> int | None:  # type: ignore[override]
        return int(self.partition(":")[2]) if ":" in self else None


def make_device(kind: object, index: object = None) -> device | AbsentDevice:
    if not (isinstance(kind, str) and isinstance(index, int | None)):
        raise FormatError("load: a device in the file is damaged")
    name = kind if index is None else f"{kind}:{index}"
    if not re.fullmatch(r"[A-Za-z_]\w{0,63}(:\d{1,9})?", name, re.ASCII):
        raise FormatError(f"load: the device {name[:80]!r} in the file is damaged")
    try:
        return device(name)
    except RuntimeError:
        return AbsentDevice(name)


def make_layout(name: object) -> layout | str:
    """A layout that we lack is loaded as its name."""
    if not isinstance(name, str):
        raise FormatError("load: a layout in the file is damaged")
    return next((each for each in layout if name == f"torch.{each.name}"), name)


STORAGE_DTYPES = {
    "torch.storage.UntypedStorage": BY_NAME["uint8"],
    **{f"torch.{name}": kind for kind, name in legacy.STORAGE_CLASSES.items()},
    **{f"torch.cuda.{name}": kind for kind, name in legacy.STORAGE_CLASSES.items()},
}

_QUANTIZATION_SCHEMES = [
    *(f"torch.per_{x}_{y}" for x in ("tensor", "channel") for y in ("affine", "symmetric")),
    "torch.per_channel_affine_float_qparams",
]

# Tensor.type takes the name of one of these classes in its place.
_TENSOR_TYPES = [
    name.replace("Storage", "Tensor")
    for name in STORAGE_DTYPES
    if not re.search("Complex|Untyped", name)
]

# PyTorch allows all of these with weights_only=True.
PLAIN_NAMES: dict[str, Any] = {
    "torch.Size": Size,
    "torch.Tensor": Tensor,
    "torch.device": make_device,
    "torch.nn.parameter.Parameter": nn.Parameter,
    "torch.serialization._get_layout": make_layout,
    **STORAGE_DTYPES,
    **{name: name for name in _QUANTIZATION_SCHEMES + _TENSOR_TYPES},
    **{f"torch.{name}": kind for name, kind in BY_NAME.items()},
    **{f"torch.{x}": cls for x, cls in vars(legacy).items() if isinstance(cls, legacy.TensorType)},
}

# For each of PyTorch's modules, ours that has its classes and functions. The first match counts.
_HOMES = {
    r"torch\.nn\.modules\.\w+": "c10lite.nn",
    r"torch\.nn\.functional|torch\._C\._nn": "c10lite.nn.functional",
    r"torch\.nn\.init": "c10lite.nn.init",
    r"torch\.optim\.lr_scheduler": "c10lite.optim.lr_scheduler",
    r"torch\.optim\.swa_utils": "c10lite.optim.swa_utils",
    r"torch\.optim(\.\w+)?": "c10lite.optim",
    r"torch\.return_types": "c10lite.return_types",
    r"torch\.torch_version": "c10lite.torch_version",
    r"torch|torch\.functional": "c10lite",
}


def find_counterpart(module: str, name: str) -> Any:
    """Our class or function for one of PyTorch's that is no plain data, or None."""
    match module, name:
        case "torch._C", "_VariableFunctionsClass" | "_VariableFunctions":
            return import_late("c10lite")  # a function of torch is pickled as an attribute of this
        case "torch._C", "TensorBase" | "_TensorBase":
            return Tensor
        case (
            ("torch.nn.modules.module", "_IncompatibleKeys" | "_WrappedHook")
            | ("torch.nn.modules.linear", "NonDynamicallyQuantizableLinear")
            | ("torch.nn.utils.rnn", "PackedSequence")
            | ("torch.utils.data.dataset", "ConcatDataset" | "Subset" | "TensorDataset")
            | ("torch.utils.hooks", "RemovableHandle")
            | ("torch.amp.grad_scaler", "GradScaler" | "_refresh_per_optimizer_state")
            | ("torch.cuda.amp.grad_scaler" | "torch.cpu.amp.grad_scaler", "GradScaler")
        ):
            return getattr(import_late(module.replace("torch", "c10lite", 1)), name)
        case "torch.nn.parallel.data_parallel", "DataParallel":
            return nn.DataParallel
        case "torch.nn.parameter", _ if name in nn.parameter.__all__:
            return getattr(nn.parameter, name)
    if re.fullmatch(r"torch\.nn\.utils\.(weight_norm|spectral_norm|prune)", module):
        ours = import_late(module.replace("torch", "c10lite", 1))
        return getattr(ours, name) if name in ours.__all__ else None
    for pattern, home in _HOMES.items():
        if re.fullmatch(pattern, module) and not name.startswith("_"):
            found = getattr(import_late(home), name, None)
            if found is not None and home == "c10lite.return_types":
                return _ResultMaker(found)
            return found if callable(found) else None
    return None


class _ResultMaker:
    """PyTorch makes a named result, such as that of `max`, from a tuple and a dict."""

    def __init__(self, cls: Any) -> None:
        self.__wrapped__ = cls

    def __call__(self, values: tuple[Any, ...], attributes: object = None) -> Any:
        return self.__wrapped__(*tuple.__iter__(values))


def lacking(full_name: str) -> Refusal:
    return Refusal(
        f"load: the file needs PyTorch's {full_name}, which c10lite cannot stand in for; "
        "save dense tensors of common dtypes, and of a model only its state_dict()"
    )
