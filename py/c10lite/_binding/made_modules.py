"""Lets a thread import a module that has no file, while another is still running its package.

Python does not wait for a package that is in `sys.modules`, and would look for the file at once.
"""

import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

_PACKAGES = ("c10lite.distributions",)  # those that put such modules in sys.modules


class _Importer:
    """A finder and a loader. Only the loader may wait, since a finder holds up every import."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        package = name.rpartition(".")[0]
        if package not in _PACKAGES or package not in sys.modules:
            return None
        is_running = getattr(sys.modules[package].__spec__, "_initializing", False)
        return spec_of(name) if is_running or name in sys.modules else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        __import__(spec.name.rpartition(".")[0])
        if spec.name not in sys.modules:
            raise ModuleNotFoundError(f"No module named {spec.name!r}", name=spec.name)
        return sys.modules[spec.name]

    def exec_module(self, module: ModuleType) -> None:
        pass


_importer = _Importer()


def spec_of(name: str) -> ModuleSpec:
    return ModuleSpec(name, _importer)  # type: ignore[arg-type]


def install() -> None:
    sys.meta_path.append(_importer)
