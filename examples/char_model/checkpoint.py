"""Keeps all that training changes in one safetensors file."""

import json
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from c10lite import Generator, Tensor, nn, optim
from c10lite.safetensors import load_file, safe_open, save_file


class State(NamedTuple):
    model: nn.Module
    optimizer: optim.Optimizer
    schedule: optim.lr_scheduler.LRScheduler
    generator: Generator


def save(path: Path, state: State, metadata: dict[str, str]) -> None:
    """Replaces the file in one step, so that it is whole whenever the program ends."""
    optimizer = state.optimizer.state_dict()
    tensors = {f"model.{name}": tensor for name, tensor in state.model.state_dict().items()}
    for number, buffers in optimizer["state"].items():
        tensors |= {f"optimizer.{number}.{name}": tensor for name, tensor in buffers.items()}
    tensors["generator"] = state.generator.get_state()
    # JSON gives back the very same floats.
    rest = {"param_groups": optimizer["param_groups"], "schedule": state.schedule.state_dict()}
    save_file(tensors, path, metadata | {key: json.dumps(value) for key, value in rest.items()})


def read_metadata(path: Path) -> dict[str, str]:
    with safe_open(path, "pt") as file:
        return file.metadata() or {}


def restore(path: Path, state: State) -> None:
    tensors, metadata = load_file(path), read_metadata(path)
    weights: dict[str, Tensor] = {}
    buffers: defaultdict[int, dict[str, Tensor]] = defaultdict(dict)
    for key, tensor in tensors.items():
        match key.split("."):
            case ["model", *name_parts]:
                weights[".".join(name_parts)] = tensor
            case ["optimizer", number, name]:
                buffers[int(number)][name] = tensor
    state.model.load_state_dict(weights)
    groups = json.loads(metadata["param_groups"])
    state.optimizer.load_state_dict({"state": buffers, "param_groups": groups})
    state.schedule.load_state_dict(json.loads(metadata["schedule"]))
    state.generator.set_state(tensors["generator"])
