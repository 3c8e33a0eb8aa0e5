"""Whole programs that run on either library. Each function returns one that does the work once."""

import importlib
import runpy
import sys
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from exports import SMOLLM2

ROOT = Path(__file__).parents[1]
TEXT = "Pack my box with five dozen liquor jugs; how vexingly quick daft zebras jump! " * 200


def load(library: str) -> Any:
    """PyTorch takes our place, so that the examples run on it unchanged."""
    if library == "torch":
        for ours, theirs in {
            "c10lite": "torch",
            "c10lite.nn": "torch.nn",
            "c10lite.nn.functional": "torch.nn.functional",
            "c10lite.safetensors": "safetensors.torch",
        }.items():
            sys.modules[ours] = importlib.import_module(theirs)
        # The first optimizer imports this, which must not count as training.
        importlib.import_module("torch._dynamo")
    return importlib.import_module("c10lite")


def example(library: str, folder: str, module: str) -> Any:
    load(library)
    sys.path.insert(0, str(ROOT / "examples" / folder))
    return importlib.import_module(module)


def draw_weights(torch: Any, model: Any, rng: np.random.Generator) -> None:
    """The libraries draw different numbers, so NumPy draws for both."""
    for name, weight in model.named_parameters():
        if weight.ndim > 1 or name.endswith("bias"):
            weight.data.copy_(torch.tensor(rng.normal(0, 0.02, tuple(weight.shape))))


def training(library: str, scale: int = 1) -> Callable[[], float]:
    """One step of the demo."""
    train, torch = example(library, "char_model", "train"), load(library)
    trainer = train.Trainer(TEXT, train.Sizes(), train.Recipe(batch=train.Recipe().batch * scale))
    rng = np.random.default_rng(0)
    draw_weights(torch, trainer.model, rng)
    shape = (2, trainer.recipe.batch, trainer.sizes.context)
    trainer.draw_batch = lambda: torch.tensor(rng.integers(len(trainer.vocabulary), size=shape))
    return trainer.step  # type: ignore[no-any-return]


def encoder(library: str, scale: int = 1) -> Callable[[], Any]:
    ids = np.random.default_rng(0).integers(1000, 30000, (8 * scale, 32))
    search, torch = example(library, "semantic_search", "search"), load(library)
    folder = model_folder(search.DEFAULT_MODEL)
    model = search.Bert(folder / "model.safetensors", search.read_config(folder / "config.json"))
    return torch.inference_mode()(lambda: model.encode(torch.tensor(ids)))  # type: ignore[no-any-return]


def image_training(library: str) -> Callable[[], float]:
    """One step on 32 images of 3 x 32 x 32, through three stages with batch normalization."""
    torch, rng = load(library), np.random.default_rng(0)
    nn, layers = torch.nn, []
    for before, width in pairwise((3, 32, 64, 128)):
        for inputs in (before, width):
            convolution = nn.Conv2d(inputs, width, 3, padding=1, bias=False)
            layers += [convolution, nn.BatchNorm2d(width), nn.ReLU()]
        layers.append(nn.MaxPool2d(2))
    model = nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(128, 10))
    draw_weights(torch, model, rng)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.01, momentum=0.9)
    images = torch.tensor(rng.standard_normal((32, 3, 32, 32), np.float32))
    labels = torch.tensor(rng.integers(10, size=32))

    def step() -> float:
        optimizer.zero_grad()
        loss = nn.functional.cross_entropy(model(images), labels)
        loss.backward()
        optimizer.step()
        return float(loss.item())

    return step


def model_folder(name: str) -> Path:
    from huggingface_hub import hf_hub_download

    hf_hub_download(name, "config.json")
    return Path(hf_hub_download(name, "model.safetensors")).parent


def decoder(library: str, prompt_length: int, count: int) -> Callable[[], Any]:
    """Reads a prompt, takes the likeliest token `count` times, and gives the last logits."""
    torch = load(library)
    model = importlib.import_module("eager_decoder").Decoder(model_folder(SMOLLM2))
    prompt = torch.tensor(np.random.default_rng(0).integers(100, 30000, prompt_length))
    return torch.inference_mode()(lambda: model.generate(prompt, count))  # type: ignore[no-any-return]


def from_file(library: str, path: str) -> Callable[[], Any]:
    """The file has MODEL, a name on Hugging Face or None, and build(torch, load_file, folder). That
    returns a function, which returns a dict of arrays."""
    program, torch = runpy.run_path(path), load(library)
    folder = model_folder(program["MODEL"]) if program["MODEL"] else None
    run = program["build"](torch, importlib.import_module("c10lite.safetensors").load_file, folder)
    return lambda: next(iter(run().values()))
