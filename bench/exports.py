"""Exports the models that the benchmark runs: exports.py FOLDER/NAME.pt2, or NAME.onnx."""

import importlib
import subprocess
import sys
from pathlib import Path
from typing import Any

CHAIN_LENGTH = 1000
CACHE_LENGTH = 512
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
SMOLLM2 = "HuggingFaceTB/SmolLM2-135M-Instruct"


def exported(path: Path) -> Path:
    """Makes the file, unless an earlier run has. PyTorch gets a process of its own."""
    if not path.exists():
        subprocess.check_call([sys.executable, __file__, path], stdout=sys.stderr)
    return path


def export(model: Any, call: Any, inputs: tuple[Any, ...], sizes: tuple[Any, ...]) -> Any:
    """The program of call(model, *inputs)."""
    torch = importlib.import_module("torch")

    def forward(self: Any, *tensors: Any) -> Any:
        return call(self.model, *tensors)

    module = type("Caller", (torch.nn.Module,), {"forward": forward})()
    module.model = model
    return torch.export.export(module.eval(), inputs, dynamic_shapes=(sizes,))


def pretrained(kind: str, name: str) -> Any:
    return getattr(importlib.import_module("transformers"), kind).from_pretrained(
        name, dtype="float32"
    )


def chain(torch: Any) -> Any:
    return export(None, lambda _, x: sum([x] * CHAIN_LENGTH, x), (torch.ones(16),), (None,))


def minilm(torch: Any) -> Any:
    def encode(model: Any, ids: Any, mask: Any) -> Any:
        return model(ids, attention_mask=mask).last_hidden_state

    sizes = {0: torch.export.Dim("batch", max=256), 1: torch.export.Dim("length", max=512)}
    ids = torch.ones(2, 16, dtype=torch.int64)
    return export(pretrained("AutoModel", MINILM), encode, (ids, ids.clone()), (sizes, sizes))


def on_batches(torch: Any, model: Any, call: Any, *shape: int) -> Any:
    return export(model, call, (torch.ones(2, *shape),), ({0: torch.export.Dim("batch", max=64)},))


def resnet18(torch: Any) -> Any:
    model = importlib.import_module("timm").create_model("resnet18.a1_in1k", pretrained=True)
    return on_batches(torch, model, lambda m, images: m(images), 3, 224, 224)


def vit(torch: Any) -> Any:
    model = pretrained("ViTForImageClassification", "google/vit-base-patch16-224")
    return on_batches(torch, model, lambda m, images: m(images).logits, 3, 224, 224)


def whisper(torch: Any) -> Any:
    model = pretrained("WhisperModel", "openai/whisper-tiny").encoder
    return on_batches(torch, model, lambda m, spectra: m(spectra).last_hidden_state, 80, 3000)


def smollm2(torch: Any) -> Any:
    """Takes tokens and their positions, and gives the logits of the last."""
    model = pretrained("AutoModelForCausalLM", SMOLLM2)
    settings = model.generation_config
    settings.use_cache, settings.cache_implementation = True, "static"
    settings.cache_config = {"batch_size": 1, "max_cache_len": CACHE_LENGTH}
    wrappers = importlib.import_module("transformers.integrations.executorch")
    length = torch.export.Dim("length", max=CACHE_LENGTH - 1)
    return export(
        wrappers.TorchExportableModuleWithStaticCache(model),
        lambda m, ids, positions: m(input_ids=ids, cache_position=positions)[:, -1],
        (torch.ones(1, 4, dtype=torch.int64), torch.arange(4)),
        ({1: length}, {0: length}),
    )


MODELS = {make.__name__: make for make in (chain, minilm, resnet18, vit, whisper, smollm2)}


def main() -> None:
    torch = importlib.import_module("torch")
    # PyPI's torchvision, which timm imports, is a CUDA build. Beside a CPU PyTorch it lacks these.
    for name in ("nms", "qnms") if torch.__version__.endswith("+cpu") else ():
        torch.library.define(f"torchvision::{name}", "(Tensor a, Tensor b, float c) -> Tensor")
    path = Path(sys.argv[1])
    path.parent.mkdir(parents=True, exist_ok=True)
    program, unfinished = MODELS[path.stem](torch), path.with_stem("unfinished")
    if path.suffix == ".onnx":
        torch.onnx.export(program, f=unfinished, external_data=False)
    else:
        torch.export.save(program, unfinished)
    unfinished.rename(path)


if __name__ == "__main__":
    main()
