"""A transformer that predicts the next character. transformer.c is the same model in C."""

from dataclasses import dataclass

import c10lite.nn.functional as F
from c10lite import Tensor, nn


@dataclass(frozen=True)
class Sizes:
    width: int = 128
    heads: int = 4
    layers: int = 2
    context: int = 64

    def __post_init__(self) -> None:
        for name, size in vars(self).items():
            if size < 1:
                raise ValueError(f"{name} must be at least 1, but is {size}")
        if self.width % self.heads:
            raise ValueError(f"a width of {self.width} cannot be split into {self.heads} heads")


class Block(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.attention_norm = nn.LayerNorm(width)
        self.query = nn.Linear(width, width, bias=False)
        self.key = nn.Linear(width, width, bias=False)
        self.value = nn.Linear(width, width, bias=False)
        self.mix = nn.Linear(width, width)
        self.feed_forward_norm = nn.LayerNorm(width)
        self.up = nn.Linear(width, 4 * width)
        self.down = nn.Linear(4 * width, width)

    def attend(self, x: Tensor) -> Tensor:
        batch, length, width = x.shape
        q, k, v = (
            project(x).view(batch, length, self.heads, -1).transpose(1, 2)
            for project in (self.query, self.key, self.value)
        )
        heads = F.scaled_dot_product_attention(q, k, v, is_causal=True)
        return heads.transpose(1, 2).reshape(batch, length, width)

    def forward(self, x: Tensor) -> Tensor:
        x = x + self.mix(self.attend(self.attention_norm(x)))
        update: Tensor = self.down(F.gelu(self.up(self.feed_forward_norm(x))))
        return x + update


class CharModel(nn.Module):
    def __init__(self, vocabulary_size: int, sizes: Sizes) -> None:
        super().__init__()
        self.characters = nn.Embedding(vocabulary_size, sizes.width)
        self.positions = nn.Embedding(sizes.context, sizes.width)
        self.blocks = nn.Sequential(*(Block(sizes.width, sizes.heads) for _ in range(sizes.layers)))
        self.norm = nn.LayerNorm(sizes.width)
        self.head = nn.Linear(sizes.width, vocabulary_size, bias=False)
        for table in (self.characters, self.positions):
            nn.init.normal_(table.weight, std=0.1)

    def forward(self, ids: Tensor) -> Tensor:
        """From [batch, length] to the logits of what follows, [batch, length, vocabulary]."""
        x = self.characters(ids) + self.positions.weight[: ids.size(1)]
        logits: Tensor = self.head(self.norm(self.blocks(x)))
        return logits
