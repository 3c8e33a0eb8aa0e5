"""The losses, with the signatures that nn.functional has for them."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from ... import _ops
from ..._binding.error_names import NamingErrors
from ..._binding.publish import named
from ..._tensor.lists import as_tensor
from .. import _reduction as _Reduction
from .._reduction import code_for as _code

if TYPE_CHECKING:
    from ..._tensor.tensor import Tensor

__all__ = [
    "_Reduction",
    "binary_cross_entropy",
    "binary_cross_entropy_with_logits",
    "cosine_embedding_loss",
    "cross_entropy",
    "ctc_loss",
    "hinge_embedding_loss",
    "huber_loss",
    "kl_div",
    "l1_loss",
    "margin_ranking_loss",
    "mse_loss",
    "multi_margin_loss",
    "multilabel_margin_loss",
    "multilabel_soft_margin_loss",
    "nll_loss",
    "poisson_nll_loss",
    "smooth_l1_loss",
    "soft_margin_loss",
    "triplet_margin_loss",
    "triplet_margin_with_distance_loss",
]


def _reduction(size_average: bool | None, reduce: bool | None, reduction: str) -> str:
    if size_average is None and reduce is None:
        return reduction
    return _Reduction.legacy_get_string(size_average, reduce)


def cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    ignore_index: int = -100,
    reduce: bool | None = None,
    reduction: str = "mean",
    label_smoothing: float = 0.0,
) -> Tensor:
    """The cross entropy of logits along dimension 1 against class indices or probabilities."""
    reduction = _reduction(size_average, reduce, reduction)
    return _ops.cross_entropy(input, target, weight, ignore_index, reduction, label_smoothing)


def nll_loss(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    ignore_index: int = -100,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """The negated log-probabilities that class indices pick along dimension 1."""
    reduction = _reduction(size_average, reduce, reduction)
    return _ops.nll_loss(input, target, weight, ignore_index, reduction)


def binary_cross_entropy_with_logits(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    pos_weight: Tensor | None = None,
) -> Tensor:
    """The cross entropy of sigmoid(input) against target. pos_weight scales its positive part."""
    reduction = _reduction(size_average, reduce, reduction)
    return _ops.binary_cross_entropy_with_logits(input, target, weight, reduction, pos_weight)


def smooth_l1_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    beta: float = 1.0,
) -> Tensor:
    """The absolute differences less beta / 2, with a parabola where they are below beta."""
    code = _code("smooth_l1_loss", _reduction(size_average, reduce, reduction))
    return _ops.smooth_l1_loss(input, target, code, beta)


def huber_loss(
    input: Tensor,
    target: Tensor,
    reduction: str = "mean",
    delta: float = 1.0,
    weight: Tensor | None = None,
) -> Tensor:
    """Half the squared differences up to delta, and the tangent of that from there on."""
    code = _code("huber_loss", reduction)
    if weight is None:
        return _ops.huber_loss(input, target, code, delta)
    with NamingErrors("huber_loss"):
        return _ops.weighted_huber_loss(input, target, weight, code, delta)


def kl_div(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    log_target: bool = False,
) -> Tensor:
    """The Kullback-Leibler divergence of log-probabilities. "batchmean" gives that per sample."""
    if reduction == "mean" and size_average is None and reduce is None:
        message = "kl_div: 'mean' also averages over the classes; the divergence is 'batchmean'"
        warnings.warn(message, stacklevel=2)
    reduction = _reduction(size_average, reduce, reduction)
    if reduction == "batchmean":
        with NamingErrors("kl_div"):
            return _ops.batchmean_kl_div(input, target, log_target=log_target)
    return _ops.kl_div(input, target, _code("kl_div", reduction), log_target=log_target)


def poisson_nll_loss(
    input: Tensor,
    target: Tensor,
    log_input: bool = True,
    full: bool = False,
    size_average: bool | None = None,
    eps: float = 1e-8,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """The negative log-likelihood of counts, for Poisson rates or their logarithms."""
    code = _code("poisson_nll_loss", _reduction(size_average, reduce, reduction))
    return _ops.poisson_nll_loss(input, target, log_input, full, eps, code)


def hinge_embedding_loss(
    input: Tensor,
    target: Tensor,
    margin: float = 1.0,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """The distance in input where target is 1, and what it lacks of margin where that is -1."""
    code = _code("hinge_embedding_loss", _reduction(size_average, reduce, reduction))
    return _ops.hinge_embedding_loss(input, target, margin, code)


def multi_margin_loss(
    input: Tensor,
    target: Tensor,
    p: int = 1,
    margin: float = 1.0,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """The hinge loss of each other class against the target's, to the power p."""
    code = _code("multi_margin_loss", _reduction(size_average, reduce, reduction))
    return _ops.multi_margin_loss(input, target, p, margin, weight, code)


def _check_margin(name: str, margin: float) -> None:
    if not margin > 0:
        raise ValueError(f"{name}: margin must be positive, but is {margin}")


def triplet_margin_loss(
    anchor: Tensor,
    positive: Tensor,
    negative: Tensor,
    margin: float = 1.0,
    p: float = 2,
    eps: float = 1e-6,
    swap: bool = False,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """Wants negative farther from anchor than positive is, by margin in the p-norm."""
    _check_margin("triplet_margin_loss", margin)
    code = _code("triplet_margin_loss", _reduction(size_average, reduce, reduction))
    return _ops.triplet_margin_loss(anchor, positive, negative, margin, p, eps, swap, code)


def triplet_margin_with_distance_loss(
    anchor: Tensor,
    positive: Tensor,
    negative: Tensor,
    *,
    distance_function: Callable[[Tensor, Tensor], Tensor] | None = None,
    margin: float = 1.0,
    swap: bool = False,
    reduction: str = "mean",
) -> Tensor:
    """triplet_margin_loss with any distance. The default is pairwise_distance."""
    name = "triplet_margin_with_distance_loss"
    code = _code(name, reduction)
    _check_margin(name, margin)
    if distance_function is None:
        return _ops.triplet_margin_loss(
            anchor, positive, negative, margin, swap=swap, reduction=code
        )
    if not anchor.ndim == positive.ndim == negative.ndim:
        shapes = [list(x.shape) for x in (anchor, positive, negative)]
        raise RuntimeError(f"{name}: the tensors need equally many dimensions, but have {shapes}")
    near, far = distance_function(anchor, positive), distance_function(anchor, negative)
    if swap:
        far = _ops.minimum(far, distance_function(positive, negative))
    losses = _ops.clamp(margin + near - far, 0)
    return losses if reduction == "none" else losses.mean() if reduction == "mean" else losses.sum()


def _lengths(given: Tensor | Sequence[int]) -> Tensor:
    """An empty list would otherwise become floating point."""
    lengths = as_tensor(given)
    return lengths if lengths.numel() else lengths.long()


def ctc_loss(
    log_probs: Tensor,
    targets: Tensor,
    input_lengths: Tensor | Sequence[int],
    target_lengths: Tensor | Sequence[int],
    blank: int = 0,
    reduction: str = "mean",
    zero_infinity: bool = False,
) -> Tensor:
    """The negative log-likelihood of targets over all their alignments with log_probs.

    That has the shape (time, batch, classes). The mean is of the losses per label.
    """
    steps, counts = _lengths(input_lengths), _lengths(target_lengths)
    code = _code("ctc_loss", reduction)
    return _ops.ctc_loss_tensor(log_probs, targets, steps, counts, blank, code, zero_infinity)


# Losses that share a signature are written once. Each finds its op at the call, so that the common
# ones do not import the rarer ops.


def _distance_loss(name: str, doc: str) -> Callable[..., Tensor]:
    def loss(
        input: Tensor,
        target: Tensor,
        size_average: bool | None = None,
        reduce: bool | None = None,
        reduction: str = "mean",
        weight: Tensor | None = None,
    ) -> Any:
        return getattr(_ops, name)(
            input, target, _reduction(size_average, reduce, reduction), weight
        )

    return named(name, doc, loss)


mse_loss = _distance_loss(
    "mse_loss", "The squared differences. With a weight, their mean is a weighted one."
)
l1_loss = _distance_loss(
    "l1_loss", "The absolute differences. With a weight, their mean is a weighted one."
)


def _plain_loss(name: str, doc: str) -> Callable[..., Tensor]:
    def loss(
        input: Tensor,
        target: Tensor,
        size_average: bool | None = None,
        reduce: bool | None = None,
        reduction: str = "mean",
    ) -> Any:
        code = _code(name, _reduction(size_average, reduce, reduction))
        return getattr(_ops, name)(input, target, code)

    return named(name, doc, loss)


soft_margin_loss = _plain_loss(
    "soft_margin_loss", "The logistic loss log(1 + exp(-target * input)), for targets of 1 and -1."
)
multilabel_margin_loss = _plain_loss(
    "multilabel_margin_loss",
    "The hinge loss of each other class against each that target lists before its first -1.",
)


def _weighted_loss(name: str, doc: str) -> Callable[..., Tensor]:
    def loss(
        input: Tensor,
        target: Tensor,
        weight: Tensor | None = None,
        size_average: bool | None = None,
        reduce: bool | None = None,
        reduction: str = "mean",
    ) -> Any:
        code = _code(name, _reduction(size_average, reduce, reduction))
        return getattr(_ops, name)(input, target, weight, code)

    return named(name, doc, loss)


binary_cross_entropy = _weighted_loss(
    "binary_cross_entropy",
    "The cross entropy of probabilities against target. Its logarithms are at least -100.",
)
multilabel_soft_margin_loss = _weighted_loss(
    "multilabel_soft_margin_loss",
    "binary_cross_entropy_with_logits, averaged over the classes of each sample.",
)


def _pair_loss(name: str, doc: str) -> Callable[..., Tensor]:
    def loss(
        input1: Tensor,
        input2: Tensor,
        target: Tensor,
        margin: float = 0,
        size_average: bool | None = None,
        reduce: bool | None = None,
        reduction: str = "mean",
    ) -> Any:
        code = _code(name, _reduction(size_average, reduce, reduction))
        return getattr(_ops, name)(input1, input2, target, margin, code)

    return named(name, doc, loss)


margin_ranking_loss = _pair_loss(
    "margin_ranking_loss",
    "Wants input1 ahead of input2 by margin where target is 1, and behind where it is -1.",
)
cosine_embedding_loss = _pair_loss(
    "cosine_embedding_loss",
    "Wants two rows' cosine to be 1 where target is 1, and at most margin where it is -1.",
)
