"""A program for the stand-in, whose other processes must find the same classes and names."""

import torch
from torch.utils.data import DataLoader, TensorDataset


def describe(rank, layer, shared):
    assert type(layer) is torch.nn.Linear
    assert repr(layer.weight.dtype) == "torch.float32"
    shared += 1


if __name__ == "__main__":
    rows = torch.arange(12.0).view(6, 2)
    for method in ("fork", "spawn"):
        loader = DataLoader(TensorDataset(rows), 2, num_workers=1, multiprocessing_context=method)
        assert torch.cat([batch for (batch,) in loader]).equal(rows)
    shared = torch.zeros(2).share_memory_()
    torch.multiprocessing.spawn(describe, (torch.nn.Linear(2, 2), shared))
    assert shared.tolist() == [1, 1]
