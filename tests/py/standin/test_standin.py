"""The stand-in changes its whole process, so only the processes started here have it."""

import os
import tomllib
from pathlib import Path

import pytest

from support import ROOT, run_python

STANDIN = ROOT / "py" / "standin"
HERE = Path(__file__).parent
# Some are hidden by a function of the same name. Only the stand-in has the last two.
MODULES = """nn.modules.linear nn.functional nn.utils.weight_norm optim.lr_scheduler utils.data
    distributions.transforms multiprocessing.spawn autograd.function cuda.amp linalg _C._nn
    distributed.fsdp.wrap"""


def run_with_standin(code, *args):
    path = os.pathsep.join([str(STANDIN), os.environ.get("PYTHONPATH", "")])
    return run_python(code, {"PYTHONPATH": path, "PYTHONDONTWRITEBYTECODE": "1"}, args).stdout


def test_its_names_and_the_files_of_earlier_releases():
    code = "import sys, torch, pytest; sys.exit(pytest.main(sys.argv[1:]))"
    run_with_standin(code, "-q", HERE / "cases.py", HERE.parent / "io" / "test_stored_files.py")


@pytest.mark.parametrize("order", ["torch", "c10lite", "threads"])
def test_a_module_is_one_object_in_any_order_of_import(order):
    code = """
        import sys
        from concurrent.futures import ThreadPoolExecutor
        from importlib import import_module

        order, *paths = sys.argv[1:]
        if order == "c10lite":
            early = [import_module(f"c10lite.{path}") for path in paths[:-2]]
        import c10lite, torch

        names = [f"torch.{path}" for path in paths for _ in range(2)]
        sys.setswitchinterval(1e-5)
        with ThreadPoolExecutor(3 if order == "threads" else 1) as pool:
            for name, module in zip(names, pool.map(import_module, names)):
                assert module is sys.modules[name] is import_module(f"c10lite{name[5:]}"), name
        for path in paths:
            assert sys.modules[f"torch.{path}"].__spec__.name == f"c10lite.{path}"
        assert torch.nn.Linear is c10lite.nn.Linear is torch.nn.modules.linear.Linear
        assert torch.nn.Linear.__module__ == "torch.nn.modules.linear"
        assert callable(torch.nn.utils.weight_norm) and callable(torch.multiprocessing.spawn)
    """
    run_with_standin(code, order, *MODULES.split())


def test_workers_and_spawned_processes_have_it_too():
    run_with_standin(
        f"import runpy; runpy.run_path({str(HERE / 'processes.py')!r}, {{}}, '__main__')"
    )


@pytest.mark.parametrize("path", ["run", "export"])
def test_a_module_or_a_package_runs_as_a_program(path):
    code = f"import runpy; runpy.run_module('torch.{path}', run_name='__main__', alter_sys=True)"
    assert run_with_standin(code, "--help").startswith("usage:")


def test_c10lite_alone_neither_imports_nor_claims_torch():
    code = """
        import sys
        import c10lite.optim, c10lite.utils.data
        from c10lite import *

        assert not [name for name in sys.modules if name.partition(".")[0] == "torch"]
        print(float32, nn.Linear.__module__)
    """
    assert run_with_standin(code) == "c10lite.float32 c10lite.nn.modules.linear\n"


def test_it_follows_the_pytorch_that_we_compare_with():
    version = tomllib.loads((STANDIN / "pyproject.toml").read_text())["project"]["version"]
    pins = (ROOT / "requirements-parity.txt").read_text().split()
    assert f"torch=={version.removesuffix('+c10lite')}" in pins
