"""Records this version's public Python names, with their parameters, in a new file here."""

import ast
import inspect
import sys
from pathlib import Path

import c10lite as torch

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[1]))

from public_interface import is_ours, members, public_modules  # noqa: E402


def exported_names(module):
    """As type checkers have it: without __all__, an import is public only as `name as name`."""
    if hasattr(module, "__all__"):
        return module.__all__
    imported = {
        alias.asname or alias.name
        for node in ast.walk(ast.parse(inspect.getsource(module)))
        if isinstance(node, (ast.Import, ast.ImportFrom))
        for alias in node.names
        if alias.asname != alias.name
    }
    return [name for name in dir(module) if name[0] != "_" and name not in imported]


def public_values():
    """Every module's names, and every class's members under the first name of that class."""
    values = {
        f"{module.__name__}.{name}": getattr(module, name)
        for module in public_modules()
        for name in exported_names(module)
    }
    for device in ("cuda", "sim"):
        module = getattr(torch, device)
        values |= {f"c10lite.{device}.{x}": getattr(module, x) for x in dir(module) if x[0] != "_"}
    classes = {}
    for name, value in values.items():
        if isinstance(value, type) and is_ours(value):
            classes.setdefault(value, name)
    for cls, name in classes.items():
        inherited = [
            x for base in cls.__mro__[1:] if base in classes for x in members(base).items()
        ]
        own = [member for member, code in members(cls).items() if (member, code) not in inherited]
        values |= {f"{name}.{member}": getattr(cls, member) for member in own}
    return values


def parameters(value):
    """In Python's notation, with `=...` for any default. It is empty for what takes none."""
    if not is_ours(value) or not (inspect.isroutine(value) or isinstance(value, type)):
        return ""
    try:
        signature = inspect.signature(value)
    except (TypeError, ValueError):  # a descriptor or a builtin has none
        return ""
    bare = [
        param.replace(annotation=param.empty, default=param.empty if is_required(param) else ...)
        for param in signature.parameters.values()
    ]
    return str(inspect.Signature(bare)).replace("Ellipsis", "...")


def is_required(param):
    return param.default is param.empty


if __name__ == "__main__":
    lines = sorted(f"{name}{parameters(value)}\n" for name, value in public_values().items())
    with open(HERE / f"{torch.__version__}.txt", "x", encoding="utf-8") as file:
        file.writelines(lines)
