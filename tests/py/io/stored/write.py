"""Writes this version's sample files into a new folder here. Every later version must open them.

Run it with tests/py on PYTHONPATH, after package/released/record.py.
"""

import contextlib
import importlib
import pickle
import pkgutil
import sys
from pathlib import Path

import c10lite as torch
from c10lite import nn
from stored_callbacks import decay, halve

HERE = Path(__file__).resolve().parent
TEXT = "sää tänään\n" * 3
STEPS_DONE = 3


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
    listing = HERE.parents[1] / "package" / "released" / f"{torch.__version__}.txt"
    pickles = {}
    for line in listing.read_text(encoding="utf-8").splitlines():
        value = pkgutil.resolve_name(name := line.partition("(")[0])
        if callable(value) and getattr(value, "__module__", "").startswith("c10lite._"):
            with contextlib.suppress(pickle.PicklingError, TypeError):
                pickles[name] = pickle.dumps(value)
    return pickles


def write_whole_models(folder):
    trainings = list(new_trainings())
    for training in trainings:
        train(*training, STEPS_DONE)
    (folder / "trainings.pickle").write_bytes(pickle.dumps(trainings))
    torch.save(trainings, folder / "trainings.pt")
    (folder / "names.pickle").write_bytes(pickle.dumps(pickled_names()))


def main():
    folder = HERE / torch.__version__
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


if __name__ == "__main__":
    main()
