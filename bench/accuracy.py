"""What quantized weights cost in accuracy, on real text."""

import importlib
from pathlib import Path
from typing import Any

import numpy as np

import c10lite as torch
import decoders
import llama
import results
from exports import MINILM, SMOLLM2, exported

TEXT = (Path(__file__).parents[1] / "examples/semantic_search/sample.txt").read_text("utf-8")


def tokenizer_of(model: str) -> Any:
    from huggingface_hub import hf_hub_download

    tokenizers = importlib.import_module("tokenizers")
    tokenizer = tokenizers.Tokenizer.from_file(hf_hub_download(model, "tokenizer.json"))
    tokenizer.no_padding()
    return tokenizer


def embeddings(folder: Path, weights: str | None) -> np.ndarray:
    program = torch.export.load(exported(folder / "minilm.pt2"), trainable=False, weights=weights)
    module, tokenizer = program.module(), tokenizer_of(MINILM)
    sentences = [torch.tensor([tokenizer.encode(x).ids]) for x in TEXT.splitlines() if x]
    means = np.stack([module(x, torch.ones_like(x))[0].mean(0).numpy() for x in sentences])
    return np.asarray(means / np.linalg.norm(means, axis=1, keepdims=True))


def perplexity(library: str, folder: Path, weights: str | None) -> float:
    feed, tokens = (
        decoders.decoder(library, folder, weights),
        tokenizer_of(SMOLLM2).encode(TEXT).ids,
    )
    surprises = []
    for at, following in enumerate(tokens[1:]):
        logits = np.asarray(feed([tokens[at]], at), np.float64)[0]
        surprises.append(np.logaddexp.reduce(logits) - logits[following])
    return float(np.exp(np.mean(surprises)))


def table(folder: Path) -> str:
    exact = embeddings(folder, None)
    libraries = ("c10lite", "llama.cpp")
    first = {library: perplexity(library, folder, None) for library in libraries}
    lines = []
    for weights in ("int8", "int4"):
        cosine = (embeddings(folder, weights) * exact).sum(1).min()
        ours, theirs = (perplexity(x, folder, weights) / first[x] - 1 for x in libraries)
        peer = f"{theirs:+.1%} with {llama.FORMATS[weights]}"
        lines.append([weights, f"{cosine:.4f}", f"{ours:+.1%}", peer])
    header = ["Weights", "MiniLM's lowest cosine to float32", "SmolLM2's perplexity", "llama.cpp's"]
    return results.table(header, lines)
