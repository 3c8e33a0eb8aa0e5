"""Running the .pt2 files that torch.export.save writes. `python -m c10lite.export` examines one."""

from typing import Any, NoReturn

from .._binding.publish import publish as _publish
from ._module import ProgramModule
from ._nesting import Record
from ._ports import Port, PortSize
from ._program import ExportedProgram, load

__all__ = [
    "ExportedProgram",
    "Port",
    "PortSize",
    "ProgramModule",
    "Record",
    "export",
    "load",
    "save",
]

_WAY_OUT = (
    "PyTorch makes the file, with torch.export.save(torch.export.export(model, args), path), "
    "and c10lite.export.load(path) runs it"
)


def export(*args: Any, **kwargs: Any) -> NoReturn:
    """Raises, since tracing a model takes PyTorch."""
    raise NotImplementedError(f"export: c10lite traces no models. {_WAY_OUT}")


def save(*args: Any, **kwargs: Any) -> NoReturn:
    """Raises. To keep trained weights, save the module's state dict."""
    raise NotImplementedError(f"save: c10lite writes no programs. {_WAY_OUT}")


_publish(globals())
