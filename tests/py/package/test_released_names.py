"""Every Python name of a release is still there, and takes each call that it took then."""

import importlib.util
import inspect
import pkgutil
from pathlib import Path

import pytest

from public_interface import OPTIONAL
from support import run_python

RELEASES = sorted((Path(__file__).parent / "released").glob("*.txt"))
Param = inspect.Parameter


def signature_of(text):
    return inspect.signature(eval(f"lambda {text}: None"))


def sample_calls(released):
    """The shortest call, and then every parameter given, with ever more of them by position."""
    params = released.parameters.values()
    named = [p for p in params if p.kind not in (Param.VAR_POSITIONAL, Param.VAR_KEYWORD)]
    for given in ([p for p in named if p.default is Param.empty], named):
        positional = [p.name for p in given if p.kind != Param.KEYWORD_ONLY]
        least = sum(p.kind == Param.POSITIONAL_ONLY or p.name == "self" for p in given)
        for count in range(least, len(positional) + 1):
            yield positional[:count], {p.name: p.name for p in given[count:]}


def value_of(name):
    """An attribute comes before a module of its name, as `multiprocessing.spawn` does."""
    value = pkgutil.resolve_name(name)
    parent, _, last = name.rpartition(".")
    return getattr(pkgutil.resolve_name(parent), last) if inspect.ismodule(value) else value


def broken_call(released, current):
    """A call that the current signature refuses, or in which it gives an argument a new meaning."""
    takes_any = [p.kind == Param.VAR_POSITIONAL for p in current.parameters.values()]
    for args, kwargs in sample_calls(released):
        try:
            bound = current.bind(*args, **kwargs).arguments
        except TypeError:
            return args, kwargs
        moved = [name for name in args if name != "self" and bound.get(name, name) != name]
        if moved and not any(takes_any):
            return args, kwargs
    return None


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_a_release_keeps_its_names_and_parameters(release):
    lines = release.read_text(encoding="utf-8").splitlines()
    assert len(lines) > 1000
    broken = {}
    for line in lines:
        name, _, params = line.removesuffix(")").partition("(")
        if name in OPTIONAL and importlib.util.find_spec(name):
            continue  # it is there, though it needs another package
        try:
            value = value_of(name)
        except (AttributeError, ImportError):
            broken[name] = "is gone"
            continue
        if params and (call := broken_call(signature_of(params), inspect.signature(value))):
            broken[name] = call
    assert broken == {}


@pytest.mark.parametrize(
    ("current", "is_kept"),
    [
        ("a, b=0, *, c=0", True),
        ("a, b=0, c=0, d=0", True),
        ("a, b, *, c=0", False),
        ("a, *, b=0, c=0", False),
        ("a, c=0, b=0", False),
        ("x, b=0, *, c=0", False),
        ("a, b=0", False),
    ],
)
def test_the_check_tells_a_break_from_an_addition(current, is_kept):
    assert (broken_call(signature_of("a, b=0, *, c=0"), signature_of(current)) is None) == is_kept


def test_a_star_import_keeps_its_modules_and_leaves_pythons_range():
    run_python("""
        import c10lite

        c10lite.range(0, 1)
        from c10lite import *

        assert [*range(2)] == [0, 1]
        assert (linalg.__name__, profiler.__name__) == ("c10lite.linalg", "c10lite.profiler")
    """)
