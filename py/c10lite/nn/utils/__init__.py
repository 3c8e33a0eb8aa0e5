"""Tools that work on modules and their parameters. Some are imported at their first use."""

from typing import TYPE_CHECKING

from ..._binding.late_import import import_late as _import_late
from .clip_grad import clip_grad_norm as clip_grad_norm
from .clip_grad import clip_grad_norm_ as clip_grad_norm_
from .clip_grad import clip_grad_value_ as clip_grad_value_
from .clip_grad import clip_grads_with_norm_ as clip_grads_with_norm_
from .clip_grad import get_total_norm as get_total_norm
from .convert_parameters import *  # noqa: F403
from .fusion import *  # noqa: F403
from .init import *  # noqa: F403
from .memory_format import *  # noqa: F403

# These two functions hide their modules, which a later import would undo.
from .spectral_norm import remove_spectral_norm as remove_spectral_norm
from .spectral_norm import spectral_norm as spectral_norm
from .weight_norm import remove_weight_norm as remove_weight_norm
from .weight_norm import weight_norm as weight_norm

_LATE_MODULES = ("parametrizations", "parametrize", "prune", "rnn", "stateless")

if TYPE_CHECKING:
    from . import parametrizations as parametrizations
    from . import parametrize as parametrize
    from . import prune as prune
    from . import rnn as rnn
    from . import stateless as stateless
else:

    def __getattr__(name: str) -> object:
        if name not in _LATE_MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return _import_late(f"{__name__}.{name}")

    # The functions, and the modules that are used by name.
    __all__ = [name for name, value in globals().items() if name[0] != "_" and callable(value)]
    __all__ += _LATE_MODULES


del TYPE_CHECKING
