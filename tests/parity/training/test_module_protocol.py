"""Module's protocol and nn.utils, against PyTorch itself."""

import importlib
import inspect
import io
import re
import sys
import types
from pathlib import Path

import pytest
import torch

import c10lite

pytestmark = pytest.mark.filterwarnings("ignore")


def on_pytorch(name):
    """The tests of a file in tests/py/nn, with only its imports changed."""
    path = Path(__file__).parents[2] / "py" / "nn" / f"{name}.py"
    module = sys.modules[f"pytorch_{name}"] = types.ModuleType(f"pytorch_{name}")
    source = re.sub(r"(?m)^(import|from) c10lite", r"\1 torch", path.read_text(encoding="utf-8"))
    exec(compile(source, path, "exec"), vars(module))
    return {key: value for key, value in vars(module).items() if key.startswith("test_")}


globals().update(on_pytorch("test_protocol") | on_pytorch("test_reparametrizing"))

UTILS = """clip_grad convert_parameters fusion init memory_format parametrizations parametrize prune
    spectral_norm weight_norm"""


def parameters_of(function):
    return [(p.name, p.default, p.kind) for p in inspect.signature(function).parameters.values()]


@pytest.mark.parametrize(
    "path", ["init", "modules.module", *(f"utils.{name}" for name in UTILS.split())]
)
def test_every_function_is_there_with_its_parameters(path):
    ours, theirs = (importlib.import_module(f"{x}.nn.{path}") for x in ("c10lite", "torch"))
    for name, function in inspect.getmembers(theirs, inspect.isfunction):
        if name[0] != "_" and function.__module__ == theirs.__name__:
            function = getattr(theirs, f"{name}_", function)
            assert parameters_of(getattr(ours, name)) == parameters_of(function), name


def test_a_module_has_pytorchs_methods_and_pickled_attributes():
    public = {name for name in dir(torch.nn.Module) if name[0] != "_"}
    public.discard("smart_apply")  # transformers adds it, if another test has made a model
    assert public - set(dir(c10lite.nn.Module)) == {"T_destination", "ipu", "mtia", "xpu"}
    state = c10lite.nn.Module().__getstate__()
    assert state == torch.nn.Module().__getstate__() | {"_nn_detours": []}


def test_classes_are_in_pytorchs_modules():
    for name in dir(c10lite.nn):
        if isinstance(ours := getattr(c10lite.nn, name), type):
            assert ours.__module__.replace("c10lite", "torch") == getattr(torch.nn, name).__module__


def carried_over(value, **options):
    torch.save(value, file := io.BytesIO())
    return c10lite.load(io.BytesIO(file.getvalue()), **options)


def assert_close(ours, theirs):
    torch.testing.assert_close(torch.from_dlpack(ours.detach()), theirs.detach())


LAYERS = ["Linear(3, 3)", "Linear(3, 5)", "Linear(3, 2)", "ConvTranspose1d(2, 3, 2)"]
WRAPPERS = [
    *(
        f"{old}weight_norm(m, dim={dim})"
        for old in ("", "parametrizations.")
        for dim in (0, 1, None)
    ),
    "weight_norm(m, 'bias')",
    *(f"{old}spectral_norm(m, 'weight', 2)" for old in ("", "parametrizations.")),
    "parametrizations.spectral_norm(m, 'bias', dim=0)",
    *(
        f"parametrizations.orthogonal(m, 'weight', {kind!r}, use_trivialization={has_base})"
        for kind in (None, "matrix_exp", "cayley", "householder")
        for has_base in (True, False)
    ),
    "prune.ln_structured(prune.l1_unstructured(m, 'weight', 0.2), 'weight', 1, 2, 1)",
]


@pytest.mark.parametrize("wrapper", WRAPPERS)
@pytest.mark.parametrize("layer", LAYERS)
def test_a_wrapped_layer_trains_alike_from_pytorchs_state(layer, wrapper):
    def make(nn):
        tools = {name: getattr(nn.utils, name) for name in re.findall(r"^\w+", wrapper)}
        return eval(wrapper, {"m": eval(f"nn.{layer}").double(), **tools})

    ours, theirs, x = make(c10lite.nn), make(torch.nn), torch.randn(2, 3).double()
    assert (repr(ours), list(ours.state_dict())) == (repr(theirs), list(theirs.state_dict()))
    assert ours.state_dict()._metadata == theirs.state_dict()._metadata
    ours.load_state_dict(carried_over(theirs.state_dict()))
    for library, model in ((c10lite, ours), (torch, theirs)):
        optimizer = library.optim.SGD(model.parameters(), lr=0.05)
        for _ in range(3):
            model(library.from_dlpack(x)).sin().sum().backward()
            optimizer.step()
    for key, expected in theirs.state_dict().items():
        assert_close(ours.state_dict()[key], expected)
    assert_close(ours.eval()(c10lite.from_dlpack(x)), theirs.eval()(x))


def test_a_whole_model_keeps_its_hooks():
    nn, x = torch.nn, torch.ones(2)
    layers = [nn.utils.weight_norm(nn.Linear(2, 2)), nn.utils.spectral_norm(nn.Linear(2, 2))]
    layers += [nn.utils.prune.l1_unstructured(nn.Linear(2, 2), "weight", 1)]
    theirs = nn.DataParallel(nn.Sequential(*layers))
    theirs.handle = theirs.register_forward_hook(slice)
    ours = carried_over(theirs, weights_only=False)
    assert_close(ours(c10lite.ones(2)).step, theirs(x).step)
    ours.handle.remove()
    assert isinstance(ours(c10lite.ones(2)), c10lite.Tensor)
