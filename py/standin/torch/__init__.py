"""Not PyTorch: a stand-in under its name, whose every name is c10lite's. See docs/libraries.md."""

from typing import Any as _Any

import c10lite as _c10lite
import torch as torch  # PyTorch has itself as an attribute, and kornia writes torch.torch.Tensor
from c10lite.torch_version import TorchVersion as _TorchVersion

from ._standin import VERSION as _VERSION
from ._standin import aliases as _aliases
from ._standin import ops as _ops
from ._standin import pickles as _pickles

__version__ = _TorchVersion(_VERSION)
ops = _ops.module


def __getattr__(name: str) -> _Any:
    """Each name is looked up once, and is then an ordinary attribute."""
    if name == "__all__":
        return [name for name in __dir__() if not name.startswith("_") and name != "torch"]
    if not hasattr(_c10lite, name):
        raise AttributeError(f"module 'torch' has no attribute {name!r}; this torch is c10lite")
    return globals().setdefault(name, getattr(_c10lite, name))


def __dir__() -> list[str]:
    return [*{*globals(), *dir(_c10lite)}]


_aliases.install()
_pickles.install()
