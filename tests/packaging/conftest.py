"""These tests use dist/ and the last commit from outside the checkout, as a user does."""

import os
import sys
from pathlib import Path

import pytest


def pytest_addoption(parser):
    add = parser.addoption
    add("--python", action="append", default=[], help="an interpreter to install into; repeatable")
    add("--cc", default="cc", help="the C compiler")
    add("--meson-option", action="append", default=[], help="for a build by pip; repeatable")


def pytest_generate_tests(metafunc):
    pythons = metafunc.config.getoption("python") or [sys.executable]
    if "each_python" in metafunc.fixturenames:
        metafunc.parametrize("each_python", pythons)
    if "last_python" in metafunc.fixturenames:
        metafunc.parametrize("last_python", pythons[-1:])


@pytest.fixture(autouse=True)
def outside_the_checkout(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CC", request.config.getoption("cc"))
    monkeypatch.delenv("PYTHONPATH", raising=False)


@pytest.fixture
def wheel():
    """`make wheel` builds it from the sdist, so it proves both."""
    (path,) = (Path(__file__).parents[2] / "dist").glob("*.whl")
    return path


@pytest.fixture
def without_development_tools(monkeypatch):
    """The meson and ninja beside this interpreter would hide a missing build requirement."""
    tools = Path(sys.executable).parent.resolve()
    others = [folder for folder in os.get_exec_path() if Path(folder).resolve() != tools]
    monkeypatch.setenv("PATH", os.pathsep.join(others))
