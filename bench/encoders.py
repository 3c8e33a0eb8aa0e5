"""Exported text encoders and image models, on c10lite and on ONNX Runtime."""

import importlib
import os
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from exports import exported
from turns import Case

SHAPES: dict[str, list[tuple[int, ...]]] = {
    "minilm": [(1, 16), (1, 128), (8, 32), (8, 128)],
    "resnet18": [(1, 3, 224, 224), (4, 3, 224, 224)],
    "vit": [(1, 3, 224, 224)],
    "whisper": [(1, 80, 3000)],
}
TITLES = {
    "minilm": "MiniLM",
    "resnet18": "ResNet-18",
    "vit": "ViT-B/16",
    "whisper": "Whisper's encoder",
}


def onnx_minilm(weights: str | None = None) -> str:
    from huggingface_hub import hf_hub_download

    name = "model_quantized" if weights else "model"
    return hf_hub_download("Xenova/all-MiniLM-L6-v2", f"onnx/{name}.onnx")


def on_onnx(model: str | Path, inputs: Sequence[np.ndarray]) -> Callable[[], Any]:
    """MiniLM's file has a third input, the types of the tokens."""
    runtime = importlib.import_module("onnxruntime")
    options = runtime.SessionOptions()
    options.intra_op_num_threads = int(os.environ["OMP_NUM_THREADS"])
    session = runtime.InferenceSession(model, options)
    names = [port.name for port in session.get_inputs()]
    feed = dict(zip(names, [*inputs, 0 * inputs[0]], strict=False))
    return lambda: session.run(None, feed)[0]


def onnx_first_result(tokens: int) -> float:
    """The seconds to open MiniLM and run it once. Python's start and the imports do not count."""
    importlib.import_module("onnxruntime")
    model, start = onnx_minilm(), time.perf_counter()
    run = on_onnx(model, [np.ones((1, tokens), np.int64)] * 2)
    run()
    return time.perf_counter() - start


def runner(
    library: str, stem: str, shape: tuple[int, ...], weights: str | None
) -> Callable[[], Any]:
    rng, is_text = np.random.default_rng(0), stem.endswith("minilm")
    inputs = [rng.standard_normal(shape, np.float32)]
    if is_text:
        inputs = [rng.integers(1000, 30000, shape), np.ones(shape, np.int64)]
    if library == "onnxruntime":
        return on_onnx(onnx_minilm(weights) if is_text else f"{stem}.onnx", inputs)
    torch = importlib.import_module("c10lite")
    module = torch.export.load(f"{stem}.pt2", trainable=False, weights=weights).module()
    return partial(module, *map(torch.tensor, inputs))


def make_files(stem: Path) -> None:
    for suffix in (".pt2",) if stem.name == "minilm" else (".pt2", ".onnx"):
        exported(stem.with_suffix(suffix))


def cases(folder: Path) -> Iterator[tuple[Case, Callable[[], object]]]:
    """Each with what makes its files. The two libraries quantize differently, so those results
    are not compared here, but in accuracy.py."""
    for name, weights in [*((name, None) for name in SHAPES), ("minilm", "int8")]:
        for shape in SHAPES[name]:
            arguments = f"{str(folder / name)!r}, {shape}, {weights!r}"
            size = f"{shape[0]} x {shape[1]} tokens" if name == "minilm" else f"batch {shape[0]}"
            case = Case(
                "exported, int8" if weights else "exported",
                f"{TITLES[name]}, {size}",
                f"import encoders; run = encoders.runner(library, {arguments})",
                "run()",
                {"onnxruntime": "run()"},
                tolerance=None if weights else 2e-4,
                has_torch=False,
            )
            yield case, partial(make_files, folder / name)
