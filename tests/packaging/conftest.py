"""These tests use dist/ and the last commit from outside the checkout, as a user does."""

import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).parents[2]


def pytest_addoption(parser):
    add = parser.addoption
    add("--python", action="append", default=[], help="an interpreter to install into; repeatable")
    add("--cc", default="cc", help="the C compiler")
    add("--meson-option", action="append", default=[], help="for a build by pip; repeatable")


def pytest_generate_tests(metafunc):
    if "installed" in metafunc.fixturenames:
        pythons = metafunc.config.getoption("python") or [sys.executable]
        ways = [*(("wheel", x) for x in pythons), ("sdist", pythons[-1]), ("git", pythons[-1])]
        names = [f"{way}-{Path(python).name}" for way, python in ways]
        metafunc.parametrize("installed", ways, ids=names, indirect=True, scope="module")


@pytest.fixture(autouse=True)
def outside_the_checkout(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CC", request.config.getoption("cc"))
    monkeypatch.delenv("PYTHONPATH", raising=False)


def only_file(pattern):
    (path,) = (ROOT / "dist").glob(pattern)
    return path


@pytest.fixture(scope="session")
def wheel():
    return only_file("*.whl")


@pytest.fixture(scope="session")
def sdist():
    return only_file("*.tar.gz")


def variables_of_a_user(compiler):
    """The meson and ninja beside this interpreter would hide a missing build requirement."""
    tools = Path(sys.executable).parent.resolve()
    others = [folder for folder in os.get_exec_path() if Path(folder).resolve() != tools]
    variables = os.environ | {"PATH": os.pathsep.join(others), "CC": compiler}
    variables.pop("PYTHONPATH", None)
    return variables


@pytest.fixture(scope="module")
def installed(request, tmp_path_factory, wheel, sdist):
    """A new environment with c10lite: its `python`, and the `standin` from the same source."""
    way, base_python = request.param
    if way == "wheel":
        package, standin = wheel, only_file("standin/*.whl")
    else:
        package = sdist.as_uri() if way == "sdist" else f"git+{ROOT.as_uri()}"
        standin = f"{package}#subdirectory=py/standin"

    folder = tmp_path_factory.mktemp(way) / "an environment"
    subprocess.check_call([base_python, "-m", "venv", folder])
    python = folder / "bin" / "python"
    options = request.config.getoption("meson_option")
    settings = [f"--config-settings=setup-args={option}" for option in options]
    subprocess.check_call(
        [python, "-m", "pip", "install", "--no-compile", *settings, package],
        cwd=folder,
        env=variables_of_a_user(request.config.getoption("cc")),
    )
    return SimpleNamespace(python=python, standin=standin)
