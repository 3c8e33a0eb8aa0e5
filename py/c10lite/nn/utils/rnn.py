"""Batches of sequences that differ in length: padded to one length, or packed with no padding."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

from ... import _ops
from ..._binding.late_import import import_late
from ..._tensor.lists import as_tensor
from ..._tensor.tensor import Tensor

__all__ = [
    "PackedSequence",
    "invert_permutation",
    "pack_padded_sequence",
    "pack_sequence",
    "pad_packed_sequence",
    "pad_sequence",
    "unpack_sequence",
    "unpad_sequence",
]


class _Fields(NamedTuple):
    data: Tensor
    batch_sizes: Tensor
    sorted_indices: Tensor | None
    unsorted_indices: Tensor | None


def _conversion(name: str) -> Any:
    """A method that calls the Tensor method of this name on the data."""

    def convert(self: PackedSequence, *args: Any, **kwargs: Any) -> PackedSequence:
        data = getattr(self.data, name)(*args, **kwargs)
        if data is self.data:
            return self
        orders = (None if order is None else order.to(data.device) for order in self[2:])
        return type(self)(data, self.batch_sizes, *orders)

    convert.__name__, convert.__qualname__ = name, f"PackedSequence.{name}"
    return convert


class PackedSequence(_Fields):
    """`data` has the first steps of all sequences, longest first, then the second steps, and so on.

    batch_sizes, on the CPU, counts the sequences at each step. sorted_indices says where in the
    caller's batch each of them was, and unsorted_indices is its inverse.
    """

    def __new__(
        cls,
        data: Any,
        batch_sizes: Tensor | None = None,
        sorted_indices: Tensor | None = None,
        unsorted_indices: Tensor | None = None,
    ) -> Self:
        if batch_sizes is None:
            if not isinstance(data, list | tuple) or len(data) != 2:
                raise AssertionError("PackedSequence: batch_sizes is missing")
            data, batch_sizes = data
        if batch_sizes.device.type != "cpu":
            raise ValueError(f"PackedSequence: batch_sizes is on {batch_sizes.device}, not the CPU")
        if unsorted_indices is None:
            unsorted_indices = invert_permutation(sorted_indices)
        return super().__new__(cls, data, batch_sizes, sorted_indices, unsorted_indices)

    @property
    def is_cuda(self) -> bool:
        return self.data.is_cuda

    def is_pinned(self) -> bool:
        return self.data.is_pinned()

    to, cpu, cuda, pin_memory = map(_conversion, ("to", "cpu", "cuda", "pin_memory"))
    double, float, half = map(_conversion, ("double", "float", "half"))
    long, int, short, char, byte = map(_conversion, ("long", "int", "short", "char", "byte"))


def invert_permutation(permutation: Tensor | None) -> Tensor | None:
    return None if permutation is None else permutation.argsort()


def _below(counts: Tensor) -> Tensor:
    """Whether i < counts[j], at [i, j]. The counts descend.

    Summing its rows turns lengths into batch sizes, and batch sizes into lengths.
    """
    return _ops.arange(int(counts[0]), device="cpu")[:, None] < counts


def _places(
    is_filled: Tensor, sorted_indices: Tensor | None, data: Tensor, batch_first: bool
) -> tuple[Tensor, Tensor]:
    """The index in the padded batch of each packed row, given a mask of steps by sequences."""
    steps, sequences = is_filled.nonzero().to(data.device).unbind(1)
    if sorted_indices is not None:
        sequences = sorted_indices[sequences]
    return (sequences, steps) if batch_first else (steps, sequences)


def pack_padded_sequence(
    input: Tensor,
    lengths: Tensor | Sequence[int],
    batch_first: bool = False,
    enforce_sorted: bool = True,
) -> PackedSequence:
    """Packs the first lengths[i] steps of each sequence of (steps, batch, ...).

    The lengths must descend, unless enforce_sorted is false.
    """
    name = "pack_padded_sequence"
    counts = lengths if isinstance(lengths, Tensor) else as_tensor(lengths, device="cpu")
    if counts.ndim != 1 or counts.device.type != "cpu":
        raise RuntimeError(f"{name}: lengths must have one dimension, and be on the CPU")
    if input.ndim < 2 or input.numel() == 0:
        raise RuntimeError(f"{name}: shape {list(input.shape)} holds no batch of sequences")
    steps, batch = input.shape[1::-1] if batch_first else input.shape[:2]
    if len(counts) != batch:
        raise RuntimeError(f"{name}: got {len(counts)} lengths for a batch of {batch}")
    descending, order = counts.long().sort(descending=True, stable=True)
    if descending[-1] < 1 or descending[0] > steps:
        raise RuntimeError(f"{name}: each length must be from 1 to {steps}")
    if enforce_sorted and not descending.equal(counts.long()):
        raise RuntimeError(f"{name}: the lengths must descend, or else pass enforce_sorted=False")
    sorted_indices = None if enforce_sorted else order.to(input.device)
    is_filled = _below(descending)
    data = input[_places(is_filled, sorted_indices, input, batch_first)]
    return PackedSequence(data, is_filled.sum(1), sorted_indices)


def pad_packed_sequence(
    sequence: PackedSequence,
    batch_first: bool = False,
    padding_value: float = 0.0,
    total_length: int | None = None,
) -> tuple[Tensor, Tensor]:
    """The padded batch and the lengths, in the order that they had before packing."""
    data, batch_sizes, _, unsorted_indices = sequence
    steps = len(batch_sizes) if total_length is None else total_length
    if steps < len(batch_sizes):
        raise ValueError(
            f"pad_packed_sequence: total_length is {steps}, but a sequence has {len(batch_sizes)}"
        )
    is_filled = _below(batch_sizes)
    lengths = is_filled.sum(1)
    shape = (len(lengths), steps) if batch_first else (steps, len(lengths))
    padded = data.new_full((*shape, *data.shape[1:]), padding_value)
    places = _places(is_filled.T, invert_permutation(unsorted_indices), data, batch_first)
    padded[places] = data.view(int(lengths.sum()), *data.shape[1:])  # which must not broadcast
    return padded, lengths if unsorted_indices is None else lengths[unsorted_indices.cpu()]


def pad_sequence(
    sequences: Iterable[Tensor],
    batch_first: bool = False,
    padding_value: float = 0.0,
    padding_side: str = "right",
) -> Tensor:
    """Stacks tensors of shape (length, ...) as (longest, batch, ...)."""
    if not isinstance(sequences, Iterable):
        raise RuntimeError(f"pad_sequence: cannot iterate over {type(sequences).__name__}")
    pad = import_late("c10lite.ops").aten.pad_sequence
    padded: Tensor = pad(list(sequences), batch_first, padding_value, padding_side)
    return padded


def unpad_sequence(
    padded_sequences: Tensor, lengths: Tensor, batch_first: bool = False
) -> list[Tensor]:
    """A copy of each sequence, without the padding at its end."""
    rows = padded_sequences.unbind(0 if batch_first else 1)
    return [row[: int(length)].clone() for row, length in zip(rows, lengths, strict=True)]


def pack_sequence(sequences: Sequence[Tensor], enforce_sorted: bool = True) -> PackedSequence:
    """Packs tensors of shape (length, ...)."""
    lengths = [len(sequence) for sequence in sequences]
    return pack_padded_sequence(pad_sequence(sequences), lengths, enforce_sorted=enforce_sorted)


def unpack_sequence(packed_sequences: PackedSequence) -> list[Tensor]:
    """The inverse of pack_sequence."""
    return unpad_sequence(*pad_packed_sequence(packed_sequences))
