"""Whole programs that run on either library. Each function returns one that does the work once."""

import importlib
import runpy
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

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


def training(library: str, scale: int = 1) -> Callable[[], float]:
    """One step. The libraries draw different numbers, so NumPy draws for both."""
    train, torch = example(library, "char_model", "train"), load(library)
    trainer = train.Trainer(TEXT, train.Sizes(), train.Recipe(batch=train.Recipe().batch * scale))
    rng = np.random.default_rng(0)
    for name, weight in trainer.model.named_parameters():
        if weight.ndim > 1 or name.endswith("bias"):
            weight.data.copy_(torch.tensor(rng.normal(0, 0.02, tuple(weight.shape))))
    shape = (2, trainer.recipe.batch, trainer.sizes.context)
    trainer.draw_batch = lambda: torch.tensor(rng.integers(len(trainer.vocabulary), size=shape))
    return trainer.step  # type: ignore[no-any-return]


def encoder(library: str, scale: int = 1) -> Callable[[], Any]:
    ids = np.random.default_rng(0).integers(1000, 30000, (8 * scale, 32))
    search, torch = example(library, "semantic_search", "search"), load(library)
    folder = search.find_model(search.DEFAULT_MODEL)
    model = search.Bert(folder / "model.safetensors", search.read_config(folder / "config.json"))
    return torch.inference_mode()(lambda: model.encode(torch.tensor(ids)))  # type: ignore[no-any-return]


def from_file(library: str, path: str) -> Callable[[], Any]:
    """The file has MODEL, a name on Hugging Face or None, and build(torch, load_file, folder). That
    returns a function, which returns a dict of arrays."""
    from huggingface_hub import hf_hub_download

    program, torch = runpy.run_path(path), load(library)
    folder = None
    for name in ("config.json", "model.safetensors") if program["MODEL"] else ():
        folder = Path(hf_hub_download(program["MODEL"], name)).parent
    run = program["build"](torch, importlib.import_module("c10lite.safetensors").load_file, folder)
    return lambda: next(iter(run().values()))
