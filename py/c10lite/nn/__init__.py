"""Building blocks of neural networks.

All but `functional` is imported on first use, which keeps `import c10lite` fast.
"""

from typing import TYPE_CHECKING

from .._binding.late_import import import_late as _import_late
from . import functional as functional

if TYPE_CHECKING:
    from . import init as init
    from . import modules as modules
    from . import parallel as parallel
    from . import parameter as parameter
    from . import utils as utils
    from .modules import *  # noqa: F403
    from .parameter import Parameter as Parameter
else:
    _SUBMODULES = ("functional", "init", "modules", "parallel", "parameter", "utils")

    def __getattr__(name: str) -> object:
        if name in _SUBMODULES:
            return _import_late(f"{__name__}.{name}")
        layers = _import_late(f"{__name__}.modules")
        classes = {each: getattr(layers, each) for each in layers.__all__}
        classes["Parameter"] = _import_late(f"{__name__}.parameter").Parameter
        for each, value in {**classes, "__all__": [*classes, *_SUBMODULES]}.items():
            globals().setdefault(each, value)  # a class that the user has replaced stays so
        if name not in globals():
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__getattr__("__all__")]
