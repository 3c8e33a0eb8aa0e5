"""Files that a release wrote still open, and training goes on from them as if never stopped."""

import inspect
import pickle
import pkgutil
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

import c10lite as torch
from c10lite._tensor.tensor import GENERAL_METHODS
from support import BUILD
from toolchain import output

STORED = Path(__file__).parent / "stored"
writer = SimpleNamespace(**runpy.run_path(str(STORED / "write.py")))


@pytest.fixture(params=["0.1.0"])
def folder(request):
    return STORED / request.param


def test_the_demos_trainer_resumes(folder):
    unbroken = writer.new_trainer()
    losses = [unbroken.step() for _ in range(writer.STEPS_DONE + 4)]
    resumed = type(unbroken).resume(folder / "char_model.safetensors", writer.TEXT)
    assert resumed.steps_done == writer.STEPS_DONE
    assert [resumed.step() for _ in range(4)] == pytest.approx(losses[-4:], rel=1e-4)


def test_the_demos_c_program_has_the_models_logits(folder):
    trainer = writer.new_trainer()
    for _ in range(writer.STEPS_DONE):
        trainer.step()
    ids = torch.tensor([[trainer.vocabulary.index(character) for character in "sää"]])
    checkpoint = folder / "char_model.safetensors"
    printed = output(BUILD / "examples" / "generate", checkpoint, "--prompt", "sää", "--logits")
    expected = trainer.model(ids)[0, -1].tolist()
    assert [float(logit) for logit in printed.split()] == pytest.approx(expected, abs=1e-4)


def test_a_module_and_its_optimizer_resume(folder):
    unbroken, optimizer = writer.new_model_and_optimizer()
    writer.fit(unbroken, optimizer, writer.STEPS_DONE + 2)

    resumed, optimizer = writer.new_model_and_optimizer()
    state = torch.load(folder / "checkpoint.pt")
    resumed.load_state_dict(state["model"])
    optimizer.load_state_dict(state["optimizer"])
    writer.fit(resumed, optimizer, 2)
    torch.testing.assert_close(resumed.state_dict(), unbroken.state_dict(), rtol=1e-4, atol=1e-5)


def test_a_pickled_tensor_loads(folder):
    tensor = pickle.loads((folder / "tensor.pickle").read_bytes())
    assert tensor.tolist() == [[1.5, 4], [-2, 0.25], [0, 6]]
    assert (tensor.dtype, tensor.stride(), tensor.requires_grad) == (torch.bfloat16, (1, 3), True)


@pytest.fixture(params=["trainings.pickle", "trainings.pt"])
def trainings(request, folder):
    path = folder / request.param
    if path.suffix == ".pt":
        return torch.load(path, weights_only=False)
    return pickle.loads(path.read_bytes())


def test_a_whole_model_resumes_with_its_optimizer_and_schedule(trainings):
    for stored, unbroken in zip(trainings, writer.new_trainings(), strict=True):
        losses = writer.train(*unbroken, writer.STEPS_DONE + 3)
        assert writer.train(*stored, 3) == pytest.approx(losses[-3:], rel=1e-3)
        assert stored[2].get_last_lr() == pytest.approx(unbroken[2].get_last_lr())


def test_a_whole_model_has_all_its_parts(trainings):
    network, optimizer, schedule = trainings[0]
    fresh = writer.new_network()
    assert repr(network) == repr(fresh)
    assert list(network.state_dict()) == list(fresh.state_dict())
    assert list(dict(network.named_buffers())) == list(dict(fresh.named_buffers()))
    assert network[-2].weight is network[0].weight is optimizer.param_groups[0]["params"][0]
    assert schedule.optimizer is optimizer

    hooked = network[-3]
    assert hooked.activation is torch.nn.functional.relu
    assert hooked(torch.ones(1)).item() == 0.5
    hooked.handle.remove()
    assert hooked(torch.ones(1)).item() == 1


def identity(value):
    """A method of Tensor may be a copy of the function that was stored, or a quick way to it."""
    if inspect.ismethoddescriptor(value):
        value = GENERAL_METHODS.get(value.__name__, value)
    return inspect.unwrap(value).__code__ if inspect.isfunction(value) else value


def test_a_pickled_function_or_class_is_the_same_one(folder):
    pickles = pickle.loads((folder / "names.pickle").read_bytes())
    assert len(pickles) > 100
    loaded = {name: pickle.loads(data) for name, data in pickles.items()}
    changed = [x for x in loaded if identity(loaded[x]) != identity(pkgutil.resolve_name(x))]
    assert changed == []
