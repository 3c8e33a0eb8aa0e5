"""Writes this version's sample files into a new folder here. Every later version must open them.

Run it as `write.py [VERSION]`, with the package and tests/py on PYTHONPATH.
"""

import contextlib
import copy
import importlib
import json
import pickle
import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

import c10lite as torch
from c10lite import nn
from c10lite._binding.native import check, encode_path, lib
from program_cases import linear
from stored_callbacks import decay, halve

HERE = Path(__file__).resolve().parent
TEXT = "sää tänään\n" * 3
STEPS_DONE = 3
PROGRAM_WEIGHTS = {"float32": None, "int8": "int8", "int4": "int4"}
samples = SimpleNamespace(**runpy.run_path(str(HERE / "samples.py")))


def new_trainer():
    sys.path.insert(0, str(HERE.parents[3] / "examples" / "char_model"))
    train = importlib.import_module("train")
    del sys.path[0]
    sizes = train.Sizes(width=4, heads=2, layers=1, context=4)
    return train.Trainer(TEXT, sizes, train.Recipe(steps=8, batch=2, lr=0.05))


def new_model_and_optimizer():
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(3, 2, bias=False), torch.nn.BatchNorm1d(2))
    return model, torch.optim.AdamW(model.parameters(), lr=0.1)


def fit(model, optimizer, steps):
    inputs = torch.arange(12.0).view(4, 3).sin()
    for _ in range(steps):
        optimizer.zero_grad()
        torch.nn.functional.mse_loss(model(inputs), inputs[:, :2]).backward()
        optimizer.step()


def new_network():
    """One of every layer and container, with a tied weight, a hook and its handle."""
    torch.manual_seed(0)
    images = nn.Sequential(
        *(nn.Unflatten(1, (2, 4, 4)), nn.Conv2d(2, 4, 3, padding="same"), nn.BatchNorm2d(4)),
        *(nn.GroupNorm(2, 4), nn.GELU(), nn.MaxPool2d(2, 1), nn.AvgPool2d(2, 1), nn.ELU()),
        *(nn.AdaptiveAvgPool2d(2), nn.Flatten(2), nn.Conv1d(4, 2, 1), nn.LeakyReLU(0.2)),
    )
    network = nn.Sequential(
        *(nn.Embedding(5, 8, padding_idx=0), nn.LayerNorm(8), nn.Flatten(), images, nn.Flatten()),
        *(nn.BatchNorm1d(8), nn.SiLU(), nn.Dropout(0.25), nn.RMSNorm(8), nn.Tanh(), nn.Softplus()),
        *(nn.Identity(), nn.Linear(8, 5), nn.LogSoftmax(1)),
    )
    network[-2].weight = network[0].weight
    spare = network[-3]
    spare.layers = nn.ModuleList([nn.ReLU(), nn.Sigmoid(), nn.Softmax(0)])
    losses = (nn.MSELoss(), nn.L1Loss(), nn.CrossEntropyLoss(), nn.BCEWithLogitsLoss())
    spare.losses = nn.ModuleDict({"nll": nn.NLLLoss()} | dict(zip("abcd", losses, strict=True)))
    spare.listed = nn.ParameterList([torch.ones(2)])
    spare.named = nn.ParameterDict({"scale": torch.ones(1)})
    spare.register_buffer("passing", torch.arange(3), persistent=False)
    spare.activation = nn.functional.relu
    spare.handle = spare.register_forward_hook(halve)
    return network


def new_trainings():
    """For each optimizer and each schedule: a network, and the two."""
    schedules = torch.optim.lr_scheduler
    for optimizer_class, options, schedule_class, argument in (
        (torch.optim.SGD, {"momentum": 0.9, "nesterov": True}, schedules.StepLR, 2),
        (torch.optim.Adam, {"amsgrad": True}, schedules.LambdaLR, decay),
        (torch.optim.AdamW, {}, schedules.CosineAnnealingLR, 8),
    ):
        network = new_network()
        optimizer = optimizer_class(network.parameters(), lr=0.01, **options)
        yield network, optimizer, schedule_class(optimizer, argument)


def train(network, optimizer, schedule, steps):
    """Gives the losses."""
    tokens = torch.arange(24).view(6, 4) * 7 % 5
    losses = []
    for _ in range(steps):
        torch.manual_seed(schedule.last_epoch)
        optimizer.zero_grad()
        loss = network[-3].losses["nll"](network(tokens), tokens[:, 0])
        loss.backward()
        optimizer.step()
        schedule.step()
        losses.append(loss.item())
    return losses


def pickled_names():
    """A model may keep any function or class, which a pickle then names by its module."""
    record = runpy.run_path(str(HERE.parents[1] / "package" / "released" / "record.py"))
    pickles = {}
    for name, value in sorted(record["public_values"]().items()):
        if callable(value) and getattr(value, "__module__", "").startswith("c10lite._"):
            with contextlib.suppress(pickle.PicklingError, TypeError, AttributeError):
                pickles[name] = pickle.dumps(value)
    return pickles


def write_whole_models(folder):
    trainings = list(new_trainings())
    for training in trainings:
        train(*training, STEPS_DONE)
    (folder / "trainings.pickle").write_bytes(pickle.dumps(trainings))
    torch.save(trainings, folder / "trainings.pt")
    (folder / "names.pickle").write_bytes(pickle.dumps(pickled_names()))


def write_samples(folder):
    """Each one's pickle and state dict, and a line that says how to use it and what that gives."""
    pickles, states, lines = {}, {}, []
    for make, use in samples.all_samples().items():
        torch.manual_seed(0)
        sample = samples.evaluate(make)
        if make.startswith("Training"):
            samples.evaluate(use, sample)  # so that it has a state to lose
        pickles[make] = pickle.dumps(sample)
        if hasattr(sample, "state_dict") and not make.startswith("Lazy"):
            states[make] = copy.deepcopy(sample.state_dict())
        numbers = samples.numbers_in(samples.evaluate(use, sample))
        lines.append(json.dumps([make, use, [float(f"{x:.7g}") for x in numbers]], allow_nan=False))
    (folder / "samples.pickle").write_bytes(pickle.dumps(pickles))
    torch.save(states, folder / "sample_states.pt")
    (folder / "samples.jsonl").write_text("\n".join(lines) + "\n")


def program_weights():
    """The matrix has a whole block and a part of one, in each direction."""
    return samples.x(18, 70), samples.p(18)


def write_programs(folder):
    """The weights as a session in C saves them, and what the program gave with them."""
    linear(*(x.numpy() for x in program_weights())).save(folder / "linear.pt2")
    results = {}
    for name, weights in PROGRAM_WEIGHTS.items():
        module = torch.export.load(folder / "linear.pt2", weights=weights).module()
        results[name] = module(samples.x(2, 70)).detach()
        path = encode_path(folder / f"linear_{name}.safetensors")
        check(lib.c10l_session_save_weights(module._session.handle, path))
    torch.safetensors.save_file(results, folder / "linear_results.safetensors")


def main(version=torch.__version__):
    folder = HERE / version
    folder.mkdir()  # fails rather than replace what a release wrote

    trainer = new_trainer()
    for _ in range(STEPS_DONE):
        trainer.step()
    trainer.save(folder / "char_model.safetensors")

    model, optimizer = new_model_and_optimizer()
    fit(model, optimizer, STEPS_DONE)
    state = {"model": model.state_dict(), "optimizer": optimizer.state_dict()}
    torch.save(state, folder / "checkpoint.pt")

    tensor = torch.tensor([[1.5, -2, 0], [4, 0.25, 6]], dtype=torch.bfloat16).T.requires_grad_()
    (folder / "tensor.pickle").write_bytes(pickle.dumps(tensor))

    write_whole_models(folder)
    write_samples(folder)
    write_programs(folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
