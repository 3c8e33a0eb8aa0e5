"""Exports the models that the benchmark runs: exports.py FOLDER NAME writes NAME.pt2 there."""

import importlib
import subprocess
import sys
from pathlib import Path
from typing import Any

CHAIN_LENGTH = 1000


def exported(folder: Path, name: str) -> Path:
    """The file, which is kept from run to run. PyTorch gets a process of its own."""
    path = folder / f"{name}.pt2"
    if not path.exists():
        subprocess.check_call([sys.executable, __file__, folder, name])
    return path


def export(model: Any, call: Any, inputs: tuple[Any, ...], sizes: tuple[Any, ...]) -> Any:
    """The program of call(model, *inputs)."""
    torch = importlib.import_module("torch")

    def forward(self: Any, *tensors: Any) -> Any:
        return call(self.model, *tensors)

    module = type("Caller", (torch.nn.Module,), {"forward": forward})()
    module.model = model
    return torch.export.export(module.eval(), inputs, dynamic_shapes=(sizes,))


def chain(torch: Any) -> Any:
    return export(None, lambda _, x: sum([x] * CHAIN_LENGTH, x), (torch.ones(16),), (None,))


def minilm(torch: Any) -> Any:
    def encode(model: Any, ids: Any, mask: Any) -> Any:
        return model(ids, attention_mask=mask).last_hidden_state

    transformers = importlib.import_module("transformers")
    model = transformers.AutoModel.from_pretrained("sentence-transformers/all-MiniLM-L6-v2")
    sizes = {0: torch.export.Dim("batch", max=256), 1: torch.export.Dim("length", max=512)}
    ids = torch.ones(2, 16, dtype=torch.int64)
    return export(model, encode, (ids, ids.clone()), (sizes, sizes))


MODELS = {make.__name__: make for make in (chain, minilm)}


def main() -> None:
    torch = importlib.import_module("torch")
    folder, name = Path(sys.argv[1]), sys.argv[2]
    folder.mkdir(parents=True, exist_ok=True)
    unfinished = folder / "unfinished.pt2"
    torch.export.save(MODELS[name](torch), unfinished)
    unfinished.rename(folder / f"{name}.pt2")


if __name__ == "__main__":
    main()
