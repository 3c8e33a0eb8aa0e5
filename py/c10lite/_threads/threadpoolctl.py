"""Makes the intra-op pool known to threadpoolctl, if the program uses it, without importing it."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

from .._binding.native import decode, lib
from . import parallel

if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec


def _register(threadpoolctl: Any) -> None:
    if not hasattr(threadpoolctl, "register"):  # before version 3.2
        return

    class Controller(threadpoolctl.LibController):  # type: ignore[misc]
        user_api = internal_api = "c10lite"
        filename_prefixes = ("libc10lite.so",)
        check_symbols = ("c10l_python_start",)

        def get_num_threads(self) -> int:
            return parallel.get_num_threads()

        def set_num_threads(self, num_threads: int) -> None:
            parallel.set_num_threads(max(1, min(num_threads, lib.C10L_MAX_THREADS)))

        def get_version(self) -> str:
            return decode(lib.c10l_version())

    threadpoolctl.register(Controller)


class _Watcher:
    """A finder that finds nothing itself, but registers once threadpoolctl has been executed."""

    def find_spec(self, name: str, *args: Any) -> ModuleSpec | None:
        if name != "threadpoolctl":
            return None
        finders = (f for f in sys.meta_path if f is not self and hasattr(f, "find_spec"))
        spec = next(filter(None, (finder.find_spec(name, *args) for finder in finders)), None)
        if spec is not None and spec.loader is not None:
            spec.loader = _RegisteringLoader(spec.loader)  # type: ignore[assignment]
        return spec


class _RegisteringLoader:
    def __init__(self, loader: Any) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        _register(module)


def register_when_imported() -> None:
    if module := sys.modules.get("threadpoolctl"):
        _register(module)
    else:
        sys.meta_path.insert(0, _Watcher())
