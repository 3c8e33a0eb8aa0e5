"""Tests that test_standin.py runs in a process with the stand-in."""

import copy
import importlib
import importlib.util
import io
import pickle
import pkgutil
import tomllib

import pytest
import torch
from torch._standin import pickles, private, unavailable

import c10lite
from support import ROOT


def module_at(path):
    return importlib.import_module(f"torch.{path}".rstrip("."))


def entries(table):
    return [(path, name) for path, names in table.items() for name in names]


def test_the_version_is_the_distributions():
    project = tomllib.loads((ROOT / "py" / "standin" / "pyproject.toml").read_text())["project"]
    assert str(torch.__version__) == torch.version.__version__ == project["version"]
    assert "2.9" < torch.__version__ < "3"


def test_every_public_name_but_ops_is_c10lites():
    names = {}
    exec("from torch import *", names)
    assert {"Tensor", "add", "nn", "float32"} < names.keys()
    own = [x for x in names if x[0] != "_" and names[x] is not getattr(c10lite, x)]
    assert own == ["ops"]


@pytest.mark.parametrize("namespace", ["lib", "text", "cache"])
def test_a_library_may_have_any_namespace(namespace):
    library = torch.library.Library(namespace, "DEF")
    library.define("twice(Tensor x) -> Tensor")
    library.impl("twice", lambda x: 2 * x, "CPU")
    assert getattr(torch.ops, namespace).twice(torch.ones(())).item() == 2


def test_the_compilers_settings_can_be_assigned(monkeypatch):
    for path in ("_dynamo.config", "_functorch.config", "_inductor.config"):
        monkeypatch.setattr(module_at(path), "verbose", True, raising=False)
        assert pkgutil.resolve_name(f"torch:{path}.verbose") is True


def test_a_size_is_checked_against_both_bounds():
    torch._check_is_size(3, max=3)
    for size in (-1, 4):
        with pytest.raises(RuntimeError, match="no size"):
            torch._check_is_size(size, lambda: "no size", max=3)


def test_tensors_are_flattened_into_one_and_viewed_again():
    tensors = [torch.arange(6.0).view(2, 3).T, torch.zeros(0, 2), torch.tensor(7.0)]
    flat = torch._utils._flatten_dense_tensors(tensors)
    assert flat.tolist() == [0, 3, 1, 4, 2, 5, 7]
    views = torch._utils._unflatten_dense_tensors(flat, tensors)
    flat += 1
    assert all(view.equal(tensor + 1) for view, tensor in zip(views, tensors, strict=True))


def test_what_libraries_touch_as_they_are_imported():
    """In order: spaCy, speechbrain, lightly and trl."""
    assert torch.cuda.amp.common.amp_definitely_not_available() != torch.cuda.is_available()
    assert not torch._C._jit_set_profiling_mode(False)
    assert not isinstance(torch.nn.LocalResponseNorm(2), torch.nn.modules.CrossMapLRN2d)
    assert callable(torch.utils.checkpoint.create_selective_checkpoint_contexts)


def test_a_function_may_have_the_older_base_class():
    class Double(torch.autograd.function.InplaceFunction):
        @classmethod
        def forward(cls, ctx, x):
            ctx.mark_dirty(x)
            return x.mul_(2)

        @staticmethod
        def backward(ctx, grad):
            return grad * 2

    x = torch.ones(1, requires_grad=True)
    Double.apply(x + 1).backward()
    assert x.grad.item() == 2


def test_names_read_as_pytorchs():
    assert repr(torch.ones(1, dtype=torch.half)) == "tensor([1.], dtype=torch.float16)"
    assert repr((torch.ones(2).shape, torch.strided)) == "(torch.Size([2]), torch.strided)"
    assert torch.ones(1).type() == "torch.FloatTensor"
    for name in [
        "Tensor",
        "Size",
        "device",
        "dtype",
        "nn.parameter.Parameter",
        "nn.modules.module.Module",
        "distributions.normal.Normal",
        "optim.adamw.AdamW",
        "utils.data.dataloader.DataLoader",
    ]:
        assert repr(pkgutil.resolve_name(f"torch.{name}")) == f"<class 'torch.{name}'>"


def test_every_listed_name_resolves():
    for table in (pickles.NAMES, private.NAMES):
        for path, name in entries(table):
            assert getattr(module_at(path), name) is table[path][name], (path, name)
    for path, name in entries(private.ELSEWHERE):
        assert getattr(module_at(path), name) is getattr(
            module_at(private.ELSEWHERE[path][name]), name
        )


def test_what_cannot_work_says_so():
    for path, name in entries(unavailable.NAMES):
        value = getattr(module_at(path), name)
        assert value is unavailable.NAMES[path][name](), f"c10lite has {path}.{name}"
        subclasses = [type("Derived", (value,), {})] if isinstance(value, type) else []
        for each in (value, *subclasses):
            with pytest.raises(NotImplementedError, match=rf"\.{name} cannot work.*c10lite"):
                each()
        assert not any(isinstance(torch.ones(1), cls) for cls in subclasses)


def test_accelerate_finds_what_it_imports_but_does_not_use():
    """It does so for every streamed data set, and whenever `Trainer` has several processes."""
    from torch.distributed.algorithms.ddp_comm_hooks import default_hooks, powerSGD_hook
    from torch.utils.data.datapipes.iter.combinatorics import ShufflerIterDataPipe

    assert not isinstance(torch.utils.data.ChainDataset([]), ShufflerIterDataPipe)
    assert default_hooks.fp16_compress_hook is not powerSGD_hook.powerSGD_hook


@pytest.mark.parametrize("path", ["", "_C", "_dynamo", "distributed.fsdp", "fx", "nn", "cuda"])
def test_no_name_is_invented(path):
    module = module_at(path)
    assert not hasattr(module, "no_such_name")
    assert importlib.util.find_spec(f"torch.{path}.no_such_name".replace("..", ".")) is None
    with pytest.raises(ModuleNotFoundError, match="no_such_name"):
        module_at(f"{path}.no_such_name".lstrip("."))


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_tensor_survives_a_copy(duplicate):
    tensor = torch.arange(6.0).view(2, 3).T.requires_grad_()
    tensor.note = "kept"
    result = duplicate(tensor)
    assert result.equal(tensor)
    assert (result.stride(), result.requires_grad, result.note) == ((1, 3), True, "kept")


def test_load_finds_whatever_save_has_named():
    data = torch.utils.data.TensorDataset(torch.arange(2))
    values = torch.distributions.Normal(1.0, 2.0), torch.utils.data.DataLoader(data, 2)
    torch.save([*values, torch.compile(torch.nn.ReLU()), torch.linalg.norm], file := io.BytesIO())
    normal, loader, model, norm = torch.load(io.BytesIO(file.getvalue()), weights_only=False)
    assert (normal.variance, model(next(iter(loader))[0] - 1).tolist()) == (4, [0, 0])
    assert norm is torch.linalg.norm
    with pytest.raises(pickle.UnpicklingError, match=r"Normal.*declare that safe"):
        torch.load(io.BytesIO(file.getvalue()))


def test_a_named_result_is_made_from_a_sequence():
    values, indices = torch.ones(1), torch.tensor([0])
    result = torch.return_types.topk([values, indices])
    assert result.values is values
    assert result.indices is indices


def test_functorch_is_the_old_name_of_func():
    import functorch

    assert functorch.grad is torch.func.grad
    assert not isinstance(torch.nn.ReLU(), functorch.FunctionalModule)
    assert not hasattr(functorch, "dim")


def test_the_helpers_for_tensors_and_modules():
    from torch.nn.utils._named_member_accessor import swap_tensor

    layer, weight = torch.nn.Linear(2, 2), torch.ones(2, 2)
    assert layer.weight is swap_tensor(layer, "weight", weight)
    assert layer.weight is layer._parameters["weight"] is weight
    assert torch._C._is_alias_of(weight, weight[1])
    assert not torch._C._is_alias_of(weight, weight.clone())
    assert torch._dynamo.config.patch(trace_autograd_ops=True)(abs)(-1) == 1


def test_the_stack_of_dispatch_modes():
    from torch.utils import _python_dispatch as modes

    with modes.TorchDispatchMode() as outer, modes.TorchDispatchMode() as inner:
        assert modes._get_current_dispatch_mode_stack() == [outer, inner]
        assert modes._get_current_dispatch_mode() is inner
    assert modes._get_current_dispatch_mode() is None
