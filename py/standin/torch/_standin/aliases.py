"""Makes each module `c10lite.X` also `torch.X`, and gives it the names of the tables.

A module that is only in the tables is made here, under both names.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import partial
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from types import ModuleType
from typing import Any

from c10lite._binding import publish
from c10lite._binding.late_import import import_late

from . import ops, pickles, private, unavailable

# The paths below the package, such as "_C._nn". The package itself is "".
_LISTED = {*pickles.NAMES, *private.NAMES, *private.ELSEWHERE, *unavailable.NAMES}
_PATHS = {".".join(x.split(".")[:n]) for x in _LISTED for n in range(1, x.count(".") + 2)} - {""}


def _full_name(package: str, path: str) -> str:
    return f"{package}.{path}" if path else package


def _find_listed(path: str, fallback: Callable[[str], Any] | None, name: str) -> Any:
    """The __getattr__ of a module that the tables add to, or that has a submodule in them."""
    below = f"{path}.{name}".lstrip(".")
    if name in private.NAMES.get(path, ()):
        value = private.NAMES[path][name]
    elif name in pickles.NAMES.get(path, ()):
        value = pickles.NAMES[path][name]
    elif name in private.ELSEWHERE.get(path, ()):
        value = getattr(import_late(f"c10lite.{private.ELSEWHERE[path][name]}"), name)
    elif name in unavailable.NAMES.get(path, ()):
        value = unavailable.NAMES[path][name]()
    elif below in _PATHS:
        value = import_late(f"c10lite.{below}")
    elif fallback:
        return fallback(name)
    else:
        raise AttributeError(f"module 'torch.{path}' has no attribute {name!r} in c10lite")
    return vars(sys.modules[_full_name("c10lite", path)]).setdefault(name, value)


def _allow_submodules(module: ModuleType, path: str) -> None:
    if path in _PATHS:
        vars(module).setdefault("__path__", [])


def _adopt(module: ModuleType, path: str) -> None:
    names = vars(module)
    if path in _PATHS or not path:
        names["__getattr__"] = partial(_find_listed, path, getattr(module, "__getattr__", None))
        _allow_submodules(module, path)
    publish.rename_members(names)
    pickles.adapt_new_result_types()
    if path:  # last, since other threads take it from there
        sys.modules[f"torch.{path}"] = module


def _adopt_new_modules() -> None:
    """A module may put others in sys.modules without importing them, as `distributions` does."""
    for name in [*filter(_is_new, [*sys.modules])]:
        module = sys.modules[name]
        if not getattr(module.__spec__, "_initializing", False):
            _adopt(module, name.removeprefix("c10lite."))


def _is_new(name: str) -> bool:
    return name.startswith("c10lite.") and f"torch{name[len('c10lite') :]}" not in sys.modules


class _AdoptingLoader:
    """Runs one of c10lite's modules with its own loader, if it has one, and then adopts it."""

    def __init__(self, loader: Any) -> None:
        self._loader = loader
        self._module: ModuleType | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        """Python loads a spec again if another thread adopts its module during the search."""
        module = self._module or (self._loader and self._loader.create_module(spec))
        module = module or ModuleType(spec.name)
        if spec.submodule_search_locations is None:  # other threads look before it has run
            _allow_submodules(module, spec.name.removeprefix("c10lite."))
        return module

    def exec_module(self, module: ModuleType) -> None:
        if module is self._module:
            return
        if self._loader:
            self._loader.exec_module(module)
        self._module = module
        _adopt(module, module.__name__.removeprefix("c10lite."))
        if hasattr(module, "__path__"):
            _adopt_new_modules()


class _AliasLoader:
    """Gives c10lite's own module at once, since another thread could get hold of a placeholder."""

    def __init__(self, own_spec: Any) -> None:
        self._own_spec = own_spec

    def get_code(self, name: str) -> Any:
        """For `python -m torch.X`."""
        return self._own_spec.loader.get_code(self._own_spec.name)

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        module = import_late(spec.name.replace("torch", "c10lite", 1))
        self._own_spec = module.__spec__  # which the import system is about to replace
        return module

    def exec_module(self, module: ModuleType) -> None:
        module.__spec__ = self._own_spec


class _Finder:
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        package, _, below = name.partition(".")
        if package == "torch" and below and not below.startswith("_standin"):
            return self._find_alias(name, f"c10lite.{below}")
        if package != "c10lite":
            return None
        others = (x for x in sys.meta_path if x is not self and hasattr(x, "find_spec"))
        spec = next(filter(None, (finder.find_spec(name, path) for finder in others)), None)
        if spec is None and below in _PATHS:
            spec = ModuleSpec(name, None, is_package=True)
        if spec is not None:
            spec.loader = _AdoptingLoader(spec.loader)  # type: ignore[assignment]
        return spec

    def _find_alias(self, name: str, own_name: str) -> ModuleSpec | None:
        if own_name in sys.modules:
            own = sys.modules[own_name].__spec__
        else:
            parent = sys.modules.get(own_name.rpartition(".")[0])
            if not (own := self.find_spec(own_name, getattr(parent, "__path__", []))):
                return None
        spec = ModuleSpec(name, _AliasLoader(own), origin=getattr(own, "origin", None))  # type: ignore[arg-type]
        spec.submodule_search_locations = getattr(own, "submodule_search_locations", None)
        return spec


def _find_in_functorch(name: str) -> Any:
    if name in unavailable.NAMES["_functorch.make_functional"]:
        return getattr(import_late("c10lite._functorch.make_functional"), name)
    if name.startswith("_") or not hasattr(func := import_late("c10lite.func"), name):
        raise AttributeError(f"module 'functorch' has no attribute {name!r} in c10lite")
    return getattr(func, name)


def _functorch() -> ModuleType:
    """The old name of `torch.func`, which PyTorch installs as a second package."""
    module = module_from_spec(ModuleSpec("functorch", None))
    vars(module)["__getattr__"] = _find_in_functorch
    return module


def install() -> None:
    publish.package.name = "torch"
    sys.meta_path.insert(0, _Finder())
    _adopt(sys.modules["c10lite"], "")
    _adopt_new_modules()
    sys.modules["functorch"] = _functorch()
    sys.modules["torch.ops"] = ops.module  # the one module that is not c10lite's
