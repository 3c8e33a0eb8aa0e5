"""Building blocks of neural networks.

All but `functional` is imported on first use, which keeps `import c10lite` fast.
"""

from typing import TYPE_CHECKING

from .._binding.late_import import adopt_names as _adopt_names
from .._binding.late_import import find_late as _find_late
from .._binding.late_import import import_late as _import_late
from . import functional as functional

if TYPE_CHECKING:
    from . import attention as attention
    from . import common_types as common_types
    from . import init as init
    from . import modules as modules
    from . import parallel as parallel
    from . import parameter as parameter
    from . import utils as utils
    from .modules import *  # noqa: F403
    from .parallel import DataParallel as DataParallel
    from .parameter import *  # noqa: F403
else:
    _SUBMODULES = ("functional", "init", "modules", "parallel", "parameter", "utils")
    _SUBMODULES += ("_reduction", "attention", "common_types")
    _LATE = (f"{__name__}.parameter",)

    def __getattr__(name: str) -> object:
        if name in _SUBMODULES:
            return _import_late(f"{__name__}.{name}")
        if name == "DataParallel":
            return __getattr__("parallel").DataParallel
        if name[:1].isupper() and name in (layers := __getattr__("modules")).__all__:
            return globals().setdefault(name, getattr(layers, name))
        return __dir__() if name == "__all__" else _find_late(globals(), _LATE, name)

    def __dir__() -> list[str]:
        _adopt_names(globals(), _LATE)
        names = {*globals(), *_SUBMODULES, "DataParallel", *__getattr__("modules").__all__}
        return [name for name in sorted(names) if name[0] != "_"]


del TYPE_CHECKING
