"""Files that a release wrote still open, and training goes on from them as if never stopped."""

import inspect
import json
import pickle
import pkgutil
import re
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

import c10lite as torch
from c10lite._binding.native import check, encode_path, lib
from c10lite._tensor.tensor import GENERAL_METHODS
from program_cases import linear
from support import BUILD
from toolchain import output

STORED = Path(__file__).parent / "stored"
writer = SimpleNamespace(**runpy.run_path(str(STORED / "write.py")))
samples = writer.samples
VERSIONS = ["0.1.0", "0.2.0"]


@pytest.fixture(params=VERSIONS)
def folder(request):
    return STORED / request.param


@pytest.fixture(params=VERSIONS[1:])
def later_folder(request):
    """The first release had none of the samples, and no programs."""
    return STORED / request.param


def test_this_version_has_stored_its_files():
    assert torch.__version__ in VERSIONS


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


def stored_uses(folder):
    lines = (folder / "samples.jsonl").read_text().splitlines()
    return {make: (use, numbers) for make, use, numbers in map(json.loads, lines)}


def assert_gives(sample, make, use, numbers):
    given = samples.numbers_in(samples.evaluate(use, sample))
    assert given == pytest.approx(numbers, rel=1e-3, abs=1e-5), make


def test_each_pickled_sample_gives_what_it_gave(later_folder):
    pickles = pickle.loads((later_folder / "samples.pickle").read_bytes())
    assert len(pickles) > 250
    for make, (use, numbers) in stored_uses(later_folder).items():
        sample = pickle.loads(pickles[make])
        assert type(sample).__name__ == type(samples.evaluate(make)).__name__
        assert_gives(sample, make, use, numbers)


def test_a_new_object_takes_each_samples_state_dict(later_folder):
    states, uses = torch.load(later_folder / "sample_states.pt"), stored_uses(later_folder)
    assert len(states) > 150
    torch.manual_seed(1)  # other weights than the stored ones
    for make, state in states.items():
        sample = samples.evaluate(make)
        sample.load_state_dict(state)
        assert_gives(sample, make, *uses[make])


def test_every_layer_optimizer_schedule_and_distribution_has_a_sample():
    bases = torch.nn.Module, torch.optim.Optimizer, torch.optim.lr_scheduler.LRScheduler
    bases += torch.distributions.Distribution, torch.distributions.Transform
    classes = {
        name
        for name, value in samples.NAMESPACE.items()
        if isinstance(value, type) and issubclass(value, bases) and value not in bases
    }
    abstract = {"RNNBase", "RNNCellBase", "ExponentialFamily"}
    assert classes - set(re.findall(r"\w+", " ".join(samples.all_samples()))) == abstract


@pytest.mark.parametrize("loader", ["C", "Python"])
@pytest.mark.parametrize(("name", "tolerance"), [("float32", 1e-4), ("int8", 0.3), ("int4", 3)])
def test_a_program_takes_a_sessions_saved_weights(later_folder, tmp_path, loader, name, tolerance):
    weight, bias = writer.program_weights()
    linear(weight.numpy() * 0, bias.numpy() * 0).save(tmp_path / "blank.pt2")
    program = torch.export.load(tmp_path / "blank.pt2", weights=writer.PROGRAM_WEIGHTS[name])
    module, path = program.module(), later_folder / f"linear_{name}.safetensors"
    if loader == "C":
        check(lib.c10l_program_load_weights(program._handle, encode_path(path)))
    else:
        module.load_state_dict(torch.safetensors.load_file(path))
    x = samples.x(2, 70)
    stored = torch.safetensors.load_file(later_folder / "linear_results.safetensors")[name]
    torch.testing.assert_close(module(x), stored)
    torch.testing.assert_close(stored, x @ weight.T + bias, rtol=0, atol=tolerance)


def test_a_stored_program_runs(later_folder):
    (weight, bias), x = writer.program_weights(), samples.x(2, 70)
    module = torch.export.load(later_folder / "linear.pt2").module()
    torch.testing.assert_close(module(x), x @ weight.T + bias, rtol=0, atol=1e-4)
