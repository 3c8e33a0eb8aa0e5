"""The private modules of release 0.1.0, whose names stand in what it pickled.

A model that keeps a hook's handle, or a method such as Tensor.float, names one. Each is imported as
an empty module that looks its attributes up where they are now.
"""

import sys
from functools import partial
from importlib.machinery import ModuleSpec
from types import ModuleType

# The package that each went to. None stands for one whose functions the build now generates.
_HOMES = {
    "_binding": "handles native",
    "_types": "dtype dtype_limits size options generator",
    "_tensor": "conversions gradients graph indexing legacy",
    "_dispatch": "operators keys modes fallback",
    "_threads": "guards grad_mode state tasks",
    "_devices": "device accelerator streams",
    "_exchange": "dlpack numpy",
    None: "filling index_ops restride sampling",
}
_PACKAGE_OF = {f"c10lite._{x}": home for home, names in _HOMES.items() for x in names.split()}


def _attribute(old_module: str, name: str) -> object:
    if name.startswith("__"):
        raise AttributeError(name)
    if (package := _PACKAGE_OF[old_module]) is None:
        tensor = sys.modules["c10lite"].Tensor
        return tensor if name == "Restriding" else getattr(tensor, name.removesuffix("_method"))
    new_module = old_module.replace("._", f".{package}.")
    __import__(new_module)
    return getattr(sys.modules[new_module], name)


class _Importer:
    """A finder and a loader, without the base classes, whose import is slow."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in _PACKAGE_OF else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(_attribute, module.__name__)


def install() -> None:
    sys.meta_path.append(_Importer())
