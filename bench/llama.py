"""SmolLM2 on llama.cpp, through its C interface, from GGUF files that are written here."""

import ctypes
import importlib
import json
import os
from pathlib import Path
from typing import Any

import numpy as np

from exports import CACHE_LENGTH, SMOLLM2

FORMATS = {None: "F32", "int8": "Q8_0", "int4": "Q4_0"}


def write_float32(path: Path) -> None:
    from huggingface_hub import hf_hub_download

    gguf, torch = importlib.import_module("gguf"), importlib.import_module("c10lite")
    config = json.loads(Path(hf_hub_download(SMOLLM2, "config.json")).read_text(encoding="utf-8"))
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_tokenizer_model("no_vocab")
    for field, key in {
        "vocab_size": "vocab_size",
        "context_length": "max_position_embeddings",
        "embedding_length": "hidden_size",
        "feed_forward_length": "intermediate_size",
        "block_count": "num_hidden_layers",
        "head_count": "num_attention_heads",
        "head_count_kv": "num_key_value_heads",
        "layer_norm_rms_eps": "rms_norm_eps",
        "rope_freq_base": "rope_theta",
    }.items():
        getattr(writer, f"add_{field}")(config[key])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    half_head = config["hidden_size"] // config["num_attention_heads"] // 2
    stored = torch.safetensors.load_file(hf_hub_download(SMOLLM2, "model.safetensors"))
    for name, weight in stored.items():
        rows = weight.float()
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # llama.cpp rotates neighbours, and transformers the two halves of a head.
            rows = rows.unflatten(0, (-1, 2, half_head)).transpose(1, 2).flatten(0, 2)
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), rows.numpy())
    for part in ("header", "kv_data", "tensors"):
        getattr(writer, f"write_{part}_to_file")()
    writer.close()


def library() -> Any:
    importlib.import_module("llama_cpp._logger").set_verbose(False)
    return importlib.import_module("llama_cpp")


def model_file(folder: Path, weights: str | None) -> Path:
    """Makes the file, unless an earlier run has."""
    path, unfinished = folder / f"smollm2.{FORMATS[weights]}.gguf", folder / "unfinished.gguf"
    if path.exists():
        return path
    if weights:
        llama, source = library(), model_file(folder, None)
        options = llama.llama_model_quantize_default_params()
        options.ftype = getattr(llama, f"LLAMA_FTYPE_MOSTLY_{FORMATS[weights]}")
        if llama.llama_model_quantize(bytes(source), bytes(unfinished), ctypes.byref(options)):
            raise RuntimeError(f"llama.cpp could not write {path}")
    else:
        write_float32(unfinished)
    return unfinished.rename(path)


class Decoder:
    def __init__(self, folder: Path, weights: str | None) -> None:
        self.llama = llama = library()
        llama.llama_backend_init()
        path = bytes(model_file(folder, weights))
        self.model = llama.llama_model_load_from_file(path, llama.llama_model_default_params())
        options = llama.llama_context_default_params()
        options.n_ctx = CACHE_LENGTH
        options.n_threads = options.n_threads_batch = int(os.environ.get("OMP_NUM_THREADS", "2"))
        self.context = llama.llama_init_from_model(self.model, options)
        self.vocabulary_size = llama.llama_vocab_n_tokens(llama.llama_model_get_vocab(self.model))

    def __call__(self, tokens: list[int], position: int) -> np.ndarray:
        """The logits after the tokens, which replace all from that position on."""
        llama = self.llama
        llama.llama_memory_seq_rm(llama.llama_get_memory(self.context), 0, position, -1)
        array = (llama.llama_token * len(tokens))(*tokens)
        if llama.llama_decode(self.context, llama.llama_batch_get_one(array, len(tokens))):
            raise RuntimeError("llama.cpp could not decode")
        logits = llama.llama_get_logits_ith(self.context, -1)
        return np.ctypeslib.as_array(logits, (1, self.vocabulary_size))

    def __del__(self) -> None:
        self.llama.llama_free(self.context)
        self.llama.llama_model_free(self.model)
