"""The adaptive softmax of Grave et al., "Efficient softmax approximation for GPUs" (2017)."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ... import _ops
from ..._binding.arguments import DeviceLike
from ..._tensor.tensor import Tensor
from ..._types.dtype import dtype as DType
from .. import functional as F
from .container import ModuleList, Sequential
from .linear import Linear
from .module import Module


class _ASMoutput(NamedTuple):
    output: Tensor  # the log-probability of each target
    loss: Tensor


class AdaptiveLogSoftmaxWithLoss(Module):
    """A softmax over many classes that are sorted from the most frequent down, with its loss.

    The head scores the classes below the first cutoff, and each cluster of the others as a whole.
    Each cluster scores its own classes, from div_value times fewer features than the one before.
    """

    def __init__(
        self,
        in_features: int,
        n_classes: int,
        cutoffs: Sequence[int],
        div_value: float = 4.0,
        head_bias: bool = False,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__()
        ends = [*cutoffs, n_classes]
        if len(ends) < 2 or not all(a < b == int(b) for a, b in pairwise([0, *ends])):
            raise ValueError(
                "AdaptiveLogSoftmaxWithLoss: cutoffs must be one or more rising integers from 1 to "
                f"{n_classes - 1}, but are {ends[:-1]}"
            )
        self.in_features, self.n_classes, self.cutoffs = in_features, n_classes, ends
        self.div_value, self.head_bias = div_value, head_bias
        self.shortlist_size, self.n_clusters = ends[0], len(ends) - 1
        self.head_size = self.shortlist_size + self.n_clusters
        self.head = Linear(in_features, self.head_size, head_bias, device, dtype)
        self.tail = ModuleList()
        for depth, (start, end) in enumerate(pairwise(ends), 1):
            width = int(in_features // div_value**depth)
            narrow = Linear(in_features, width, False, device, dtype)
            self.tail.append(Sequential(narrow, Linear(width, end - start, False, device, dtype)))

    def reset_parameters(self) -> None:
        for layer in self.modules():
            if isinstance(layer, Linear):
                layer.reset_parameters()

    def _check(self, input: Tensor, target: Tensor) -> None:
        if target.ndim > 1 or input.ndim == 0 or input.shape[:-1] != target.shape:
            raise RuntimeError(
                "AdaptiveLogSoftmaxWithLoss: expected the shapes ([batch,] in_features) and "
                f"([batch]), but got {list(input.shape)} and {list(target.shape)}"
            )
        if ((target < 0) | (target >= self.n_classes)).any():
            raise RuntimeError(
                f"AdaptiveLogSoftmaxWithLoss: targets must be from 0 to {self.n_classes - 1}, but "
                f"are from {target.amin().item()} to {target.amax().item()}"
            )

    def forward(self, input_: Tensor, target_: Tensor) -> _ASMoutput:
        """A cluster is run only on the rows whose targets it has."""
        self._check(input_, target_)
        input, target = input_.reshape(-1, input_.size(-1)), target_.reshape(-1)
        in_head, in_cluster = target, input.new_zeros(len(target))
        for i, (start, end) in enumerate(pairwise(self.cutoffs)):
            is_member = (target >= start) & (target < end)
            if len(rows := is_member.nonzero().squeeze(1)):
                picked = _log_probabilities(self.tail[i](input[rows]), target[rows] - start)
                in_cluster = in_cluster.index_copy(0, rows, picked.to(input.dtype))
                in_head = in_head.masked_fill(is_member, self.shortlist_size + i)
        output = _log_probabilities(self.head(input), in_head) + in_cluster
        return _ASMoutput(output.reshape(target_.shape), -output.mean())

    def _get_full_log_prob(self, input: Tensor, head_output: Tensor) -> Tensor:
        head = F.log_softmax(head_output, 1)
        clusters = [
            F.log_softmax(cluster(input), 1) + head[:, i, None]
            for i, cluster in enumerate(self.tail, self.shortlist_size)
        ]
        return _ops.cat([head[:, : self.shortlist_size], *clusters], 1)

    def log_prob(self, input: Tensor) -> Tensor:
        """The log-probabilities of all classes, for (batch, in_features)."""
        return self._get_full_log_prob(input, self.head(input))

    def predict(self, input: Tensor) -> Tensor:
        """The likeliest class of each row. The clusters are run only where the head favours one."""
        scores = self.head(input)
        best = scores.argmax(1)
        if (unsure := best >= self.shortlist_size).any():
            best[unsure] = self._get_full_log_prob(input[unsure], scores[unsure]).argmax(1)
        return best


def _log_probabilities(scores: Tensor, classes: Tensor) -> Tensor:
    return F.log_softmax(scores, 1).gather(1, classes.unsqueeze(1)).squeeze(1)
