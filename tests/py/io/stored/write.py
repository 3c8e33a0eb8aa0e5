"""Writes this version's sample files into a new folder here. Every later version must open them."""

import importlib
import pickle
import sys
from pathlib import Path

import c10lite as torch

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


if __name__ == "__main__":
    main()
