"""Run as `moving.py write|read FOLDER`, with PyTorch on one side and the stand-in on the other."""

import pickle
import sys
from pathlib import Path

import torch
from torch import nn

TOKENS = torch.arange(24).view(6, 4) * 7 % 5


class Network(nn.Module):
    def __init__(self):
        super().__init__()
        self.table = nn.Embedding(5, 8)
        self.encoder = nn.TransformerEncoderLayer(8, 2, 16, 0.0, "gelu", batch_first=True)
        self.recurrent = nn.LSTM(8, 8, batch_first=True)
        self.images = nn.Sequential(
            *(nn.Unflatten(1, (2, 2)), nn.Conv2d(2, 2, 3, padding=1), nn.BatchNorm2d(2), nn.SiLU()),
            *(nn.MaxPool2d(2), nn.GroupNorm(1, 2), nn.Dropout(0.0), nn.Flatten(), nn.RMSNorm(8)),
        )
        self.heads = nn.ModuleDict({"tied": nn.Linear(8, 5)})
        self.heads.tied.weight = self.table.weight
        self.scales = nn.ParameterList([torch.ones(5)])
        self.loss, self.activation = nn.CrossEntropyLoss(), torch.tanh

    def forward(self, tokens):
        features = self.images(self.recurrent(self.encoder(self.table(tokens)))[0])
        return self.loss(self.heads.tied(self.activation(features)) * self.scales[0], tokens[:, 0])


def new_training():
    network = Network()
    optimizer = torch.optim.AdamW(network.parameters(), lr=0.01, eps=1e-3)
    return network, optimizer, torch.optim.lr_scheduler.StepLR(optimizer, 2)


def train(network, optimizer, schedule):
    losses = []
    for _ in range(3):
        optimizer.zero_grad()
        (loss := network(TOKENS)).backward()
        optimizer.step()
        schedule.step()
        losses.append(loss.item())
    return losses


def values():
    grid = torch.arange(12.0).view(3, 4)
    noted, parameter = torch.ones(2, requires_grad=True), nn.Parameter(torch.ones(2), False)
    noted.note = parameter.note = "kept"
    return [
        *(grid.T, grid[1:], grid.bfloat16(), grid > 3, grid[:0], grid.to("meta"), noted, parameter),
        *(torch.tensor([1 + 2j]).conj(), grid.shape, grid.dtype, grid.device),
        *(grid.max(0), grid.sort()),
    ]


def describe(value):
    return type(value).__name__, repr(value), getattr(value, "note", None)


def write(folder):
    train(*(training := new_training()))
    torch.save([part.state_dict() for part in training], folder / "states.pt")
    torch.save((training, values()), folder / "whole.pt")
    (folder / "whole.pickle").write_bytes(pickle.dumps((training, values())))
    (folder / "losses.pickle").write_bytes(pickle.dumps(train(*training)))


def read(folder):
    resumed = new_training()
    for part, state in zip(resumed, torch.load(folder / "states.pt"), strict=True):
        part.load_state_dict(state)
    saved = torch.load(folder / "whole.pt", weights_only=False)
    pickled = pickle.loads((folder / "whole.pickle").read_bytes())
    losses = pickle.loads((folder / "losses.pickle").read_bytes())
    for training in (resumed, saved[0], pickled[0]):
        torch.testing.assert_close(train(*training), losses, rtol=1e-3, atol=0)
    for stored in (saved[1], pickled[1]):
        for found, expected in zip(stored, values(), strict=True):
            assert describe(found) == describe(expected), (found, expected)


if __name__ == "__main__":
    for action, folder in zip(sys.argv[1::2], sys.argv[2::2], strict=True):
        {"write": write, "read": read}[action](Path(folder))
