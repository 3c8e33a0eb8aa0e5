"""SmolLM2-135M, exported with a static cache, on c10lite and on llama.cpp."""

import importlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import llama
from exports import exported
from turns import Case

PROMPT_TOKENS = 100
DECODED_TOKENS = 16


def load(folder: Path, weights: str | None) -> Any:
    export = importlib.import_module("c10lite.export")
    return export.load(exported(folder / "smollm2.pt2"), trainable=False, weights=weights)


def decoder(library: str, folder: Path, weights: str | None) -> Callable[[list[int], int], Any]:
    """Gives the logits after some tokens, which begin at a position."""
    if library != "c10lite":
        return llama.Decoder(folder, weights)
    torch, module = importlib.import_module("c10lite"), load(folder, weights).module()
    return lambda tokens, at: module(torch.tensor([tokens]), torch.arange(at, at + len(tokens)))


def runner(library: str, folder: str, weights: str | None, decodes: bool) -> Callable[[], Any]:
    feed = decoder(library, Path(folder), weights)
    tokens = np.random.default_rng(0).integers(100, 30000, PROMPT_TOKENS + DECODED_TOKENS).tolist()
    read_prompt = partial(feed, tokens[:PROMPT_TOKENS], 0)
    if not decodes:
        return read_prompt
    read_prompt()
    return lambda: [feed([tokens[at]], at) for at in range(PROMPT_TOKENS, len(tokens))][-1]


def case_of(group: str, folder: Path, weights: str | None, decodes: bool) -> Case:
    """llama.cpp keeps its cache in float16. Quantized results are compared in accuracy.py."""
    work = f"decoding {DECODED_TOKENS} tokens" if decodes else f"a prompt of {PROMPT_TOKENS} tokens"
    return Case(
        group,
        f"{weights or 'float32'}, {work}",
        f"import decoders; run = decoders.runner(library, {str(folder)!r}, {weights!r}, {decodes})",
        "run()",
        {"llama_cpp_python": "run()"},
        tolerance=None if weights else 2e-2,
        has_torch=False,
    )


def make_files(folder: Path, weights: str | None) -> None:
    exported(folder / "smollm2.pt2")
    llama.model_file(folder, weights)


def cases(folder: Path) -> Iterator[tuple[Case, Callable[[], object]]]:
    for weights in llama.FORMATS:
        for decodes in (False, True):
            yield case_of("decoder", folder, weights, decodes), partial(make_files, folder, weights)


def bytes_read(folder: Path, weights: str | None) -> int:
    """Each step reads every parameter once; the head is the table of embeddings."""
    distinct = {id(x): x for x in load(folder, weights).parameters()}
    return DECODED_TOKENS * sum(x.numel() * x.element_size() for x in distinct.values())


def bandwidth_cases(folder: Path) -> Iterator[tuple[Case, Callable[[], int]]]:
    for weights in llama.FORMATS:
        yield case_of("decoding", folder, weights, True), partial(bytes_read, folder, weights)
