"""Unpickles a checkpoint that is trusted to run any code, with our objects for PyTorch's."""

from __future__ import annotations

import io
import pickle
from contextlib import suppress
from types import MethodType
from typing import Any

from .._binding.native import FormatError
from .._binding.publish import package
from .allowance import Refusal
from .counterparts import PLAIN_NAMES, find_counterpart, lacking
from .tensors import MAKERS, TensorMaker

_OLD_NAMES = {
    "torch._tensor._rebuild_from_type": "torch._tensor._rebuild_from_type_v2",
    "torch.tensor._rebuild_from_type": "torch._tensor._rebuild_from_type_v2",
}


def is_pytorchs(module: str) -> bool:
    return module.partition(".")[0] == "torch"


def has_standin() -> bool:
    """If so, `save` writes each class of ours under PyTorch's name, and that name imports."""
    return package.name == "torch"


def find_plain(full_name: str, maker: TensorMaker) -> Any:
    """What stands for a name of PyTorch's that any file may use, or None."""
    if full_name in MAKERS:
        return MethodType(MAKERS[full_name], maker)
    return PLAIN_NAMES.get(full_name)


class _Translating:
    """Goes in front of any class of unpickler."""

    maker: TensorMaker

    def find_class(self, module: str, name: str) -> Any:
        if not is_pytorchs(module):
            return super().find_class(module, name)  # type: ignore[misc]
        full_name = f"{module}.{name}"
        found = find_plain(_OLD_NAMES.get(full_name, full_name), self.maker)
        if found is not None or (found := find_counterpart(module, name)) is not None:
            return found
        if has_standin():
            with suppress(ImportError, AttributeError):
                return super().find_class(module, name)  # type: ignore[misc]
        raise lacking(full_name)

    def persistent_load(self, persistent_id: Any) -> Any:
        match persistent_id:
            case tuple(("module" | b"module", cls, _, _)):  # the legacy format adds its source
                return cls
        return self.maker.storages.load(persistent_id)


def run(unpickler: Any, maker: TensorMaker, damage: tuple[type[Exception], ...]) -> Any:
    """`damage` has the errors that only the file can be the cause of."""
    try:
        return unpickler.load()
    except (FormatError, Refusal):
        raise
    except damage as error:
        if error is maker.storages.placement.function_error:
            raise
        if isinstance(error, UnicodeDecodeError):
            raise FormatError(
                f"load: text in the file is damaged, or needs encoding='latin1' since Python 2 "
                f"wrote it: {error}"
            ) from None
        cause = f"{type(error).__name__}: {error}"
        raise FormatError(f"load: the pickle in the file is damaged: {cause}") from error


def unpickle_trusted(maker: TensorMaker, module: Any, options: dict[str, Any]) -> Any:
    # The unpickler in C allocates whatever sizes a damaged file gives.
    base = pickle._Unpickler if module in (None, pickle) else module.Unpickler
    cls = type("Unpickler", (_Translating, base), {})
    unpickler = cls(io.BytesIO(maker.storages.container.pickled), **options)
    unpickler.maker = maker
    return run(unpickler, maker, (pickle.UnpicklingError, EOFError))
