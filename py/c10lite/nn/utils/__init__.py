"""Tools that work on modules and their parameters. Each is imported at its first use."""

from typing import TYPE_CHECKING

from ..._binding.late_import import import_late as _import_late
from .clip_grad import *  # noqa: F403

_LATE_MODULES = ("rnn", "stateless")

if TYPE_CHECKING:
    from . import rnn as rnn
    from . import stateless as stateless
else:

    def __getattr__(name: str) -> object:
        if name not in _LATE_MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return _import_late(f"{__name__}.{name}")


del TYPE_CHECKING
