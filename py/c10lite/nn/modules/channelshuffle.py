"""ChannelShuffle."""

from __future__ import annotations

from ..._tensor.tensor import Tensor
from .. import functional as F
from ._settings import showing
from .module import Module


class ChannelShuffle(Module):
    """Splits the channels into groups, and interleaves those."""

    def __init__(self, groups: int) -> None:
        super().__init__()
        self.groups = groups

    def forward(self, input: Tensor) -> Tensor:
        return F.channel_shuffle(input, self.groups)

    extra_repr = showing("groups")
