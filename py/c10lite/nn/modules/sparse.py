"""Tables of embeddings."""

from __future__ import annotations

from typing import Self

from ..._binding.arguments import DeviceLike
from ..._tensor.tensor import Tensor
from ..._types.dtype import dtype as DType
from .. import functional as F
from .. import init
from ..parameter import Parameter
from ._settings import changed
from ._weights import add_weights
from .module import Module


class _Table(Module):
    """A row for each index. The row padding_idx starts at 0 and gets no gradient."""

    weight: Parameter

    def __init__(
        self,
        shape: tuple[int, int],
        padding_idx: int | None,
        max_norm: float | None,
        norm_type: float,
        scale_grad_by_freq: bool,
        sparse: bool,
        weight: Tensor | None,
        device: DeviceLike | None,
        dtype: DType | None,
    ) -> None:
        super().__init__()
        name, rows = type(self).__name__, shape[0]
        if sparse:
            raise NotImplementedError(f"{name}: sparse gradients are not implemented")
        if padding_idx is not None:
            if not -rows <= padding_idx < rows:
                raise AssertionError(
                    f"{name}: padding_idx {padding_idx} is out of bounds for {rows} embeddings"
                )
            padding_idx %= rows
        self.num_embeddings, self.embedding_dim = shape
        self.padding_idx, self.max_norm, self.norm_type = padding_idx, max_norm, norm_type
        self.scale_grad_by_freq, self.sparse = scale_grad_by_freq, sparse
        if weight is None:
            add_weights(self, device, dtype, weight=shape)
            self.reset_parameters()
        elif weight.shape == shape:
            self.weight = Parameter(weight, requires_grad=False)
        else:
            raise AssertionError(
                f"{name}: the weight must have shape {list(shape)}, not {list(weight.shape)}"
            )

    def reset_parameters(self) -> None:
        init.normal_(self.weight)
        self._fill_padding_idx_with_zero()

    def _fill_padding_idx_with_zero(self) -> None:
        if self.padding_idx is not None:
            self.weight.detach()[self.padding_idx].zero_()


def _matrix_shape(embeddings: Tensor) -> tuple[int, int]:
    if embeddings.ndim != 2:
        raise AssertionError(
            f"from_pretrained: expected a matrix, but the shape is {list(embeddings.shape)}"
        )
    return embeddings.size(0), embeddings.size(1)


def _changed_options(table: _Table) -> list[str]:
    return changed(table, max_norm=None, norm_type=2, scale_grad_by_freq=False)


class Embedding(_Table):
    """The row of a table for each index."""

    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        padding_idx: int | None = None,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        sparse: bool = False,
        _weight: Tensor | None = None,
        _freeze: bool = False,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        options = (padding_idx, max_norm, norm_type, scale_grad_by_freq, sparse)
        super().__init__((num_embeddings, embedding_dim), *options, _weight, device, dtype)
        self.weight.requires_grad = not _freeze

    @classmethod
    def from_pretrained(
        cls,
        embeddings: Tensor,
        freeze: bool = True,
        padding_idx: int | None = None,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        sparse: bool = False,
    ) -> Self:
        """An Embedding over the memory of a matrix."""
        options = (padding_idx, max_norm, norm_type, scale_grad_by_freq, sparse)
        rows, width = _matrix_shape(embeddings)
        return cls(rows, width, *options, _weight=embeddings, _freeze=freeze)

    def forward(self, input: Tensor) -> Tensor:
        return F.embedding(
            input,
            self.weight,
            self.padding_idx,
            self.max_norm,
            self.norm_type,
            self.scale_grad_by_freq,
            self.sparse,
        )

    def extra_repr(self) -> str:
        sizes = f"{self.num_embeddings}, {self.embedding_dim}"
        return ", ".join([sizes, *changed(self, padding_idx=None), *_changed_options(self)])


class EmbeddingBag(_Table):
    """The sum, mean or max of the rows of a table that each bag of indices names."""

    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        mode: str = "mean",
        sparse: bool = False,
        _weight: Tensor | None = None,
        include_last_offset: bool = False,
        padding_idx: int | None = None,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        options = (padding_idx, max_norm, norm_type, scale_grad_by_freq, sparse)
        super().__init__((num_embeddings, embedding_dim), *options, _weight, device, dtype)
        self.weight.requires_grad = True
        self.mode, self.include_last_offset = mode, include_last_offset

    @classmethod
    def from_pretrained(
        cls,
        embeddings: Tensor,
        freeze: bool = True,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        mode: str = "mean",
        sparse: bool = False,
        include_last_offset: bool = False,
        padding_idx: int | None = None,
    ) -> Self:
        """An EmbeddingBag over the memory of a matrix."""
        options = (max_norm, norm_type, scale_grad_by_freq, mode, sparse)
        rows, width = _matrix_shape(embeddings)
        bag = cls(rows, width, *options, embeddings, include_last_offset, padding_idx)
        bag.weight.requires_grad = not freeze
        return bag

    def forward(
        self, input: Tensor, offsets: Tensor | None = None, per_sample_weights: Tensor | None = None
    ) -> Tensor:
        """A bag is a row of a matrix, or the part of a vector from one offset to the next."""
        options = (self.max_norm, self.norm_type, self.scale_grad_by_freq, self.mode, self.sparse)
        bags = (per_sample_weights, self.include_last_offset, self.padding_idx)
        return F.embedding_bag(input, self.weight, offsets, *options, *bags)

    def extra_repr(self) -> str:
        sizes, mode = f"{self.num_embeddings}, {self.embedding_dim}", f"mode={self.mode!r}"
        return ", ".join([sizes, *_changed_options(self), mode, *changed(self, padding_idx=None)])
