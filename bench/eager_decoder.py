"""A decoder of Llama's kind, such as SmolLM2, as ordinary eager code in float32."""

import json
from pathlib import Path

import c10lite as torch
import c10lite.nn.functional as F
from c10lite import Tensor
from c10lite.safetensors import load_file


class Decoder:
    def __init__(self, folder: Path) -> None:
        self.config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        stored = load_file(folder / "model.safetensors")
        self.weights = {name: weight.float() for name, weight in stored.items()}
        self.head_size = self.config["hidden_size"] // self.config["num_attention_heads"]
        exponents = torch.arange(0, self.head_size, 2) / self.head_size
        self.frequencies = self.config["rope_theta"] ** -exponents
        self.cache: dict[str, Tensor] = {}  # the keys and the values so far

    def linear(self, x: Tensor, name: str) -> Tensor:
        return F.linear(x, self.weights[f"model.{name}.weight"])

    def norm(self, x: Tensor, name: str) -> Tensor:
        weight = self.weights[f"model.{name}.weight"]
        return F.rms_norm(x, weight.shape, weight, self.config["rms_norm_eps"])

    def remember(self, x: Tensor, name: str) -> Tensor:
        self.cache[name] = torch.cat([self.cache[name], x], 2) if name in self.cache else x
        return self.cache[name]

    def attend(self, x: Tensor, name: str, cos: Tensor, sin: Tensor) -> Tensor:
        def heads(part: str) -> Tensor:
            projected = self.linear(x, f"{name}.{part}_proj")
            return projected.view(1, len(x), -1, self.head_size).transpose(1, 2)

        def rotated(vectors: Tensor) -> Tensor:
            first, second = vectors.chunk(2, -1)
            return torch.cat([first * cos - second * sin, second * cos + first * sin], -1)

        keys = self.remember(rotated(heads("k")), f"{name}.keys")
        values = self.remember(heads("v"), f"{name}.values")
        # Only the prompt has several tokens, and it has nothing before it.
        mixed = F.scaled_dot_product_attention(
            rotated(heads("q")), keys, values, is_causal=len(x) > 1, enable_gqa=True
        )
        return self.linear(mixed.transpose(1, 2).reshape(x.shape), f"{name}.o_proj")

    def feed_forward(self, x: Tensor, name: str) -> Tensor:
        gate = F.silu(self.linear(x, f"{name}.gate_proj"))
        return self.linear(gate * self.linear(x, f"{name}.up_proj"), f"{name}.down_proj")

    def next_logits(self, tokens: Tensor, position: int) -> Tensor:
        angles = torch.arange(position, position + len(tokens))[:, None] * self.frequencies
        cos, sin = angles.cos(), angles.sin()
        x = F.embedding(tokens, self.weights["model.embed_tokens.weight"])
        for layer in (f"layers.{i}" for i in range(self.config["num_hidden_layers"])):
            x = x + self.attend(
                self.norm(x, f"{layer}.input_layernorm"), f"{layer}.self_attn", cos, sin
            )
            x = x + self.feed_forward(
                self.norm(x, f"{layer}.post_attention_layernorm"), f"{layer}.mlp"
            )
        return self.linear(self.norm(x[-1:], "norm"), "embed_tokens")

    def generate(self, prompt: Tensor, count: int) -> Tensor:
        self.cache.clear()
        logits = self.next_logits(prompt, 0)
        for position in range(len(prompt), len(prompt) + count):
            logits = self.next_logits(logits.argmax(1), position)
        return logits
