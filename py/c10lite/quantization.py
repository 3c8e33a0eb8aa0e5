"""Weights of 8 or 4 bits for the Linear and Embedding layers of a module."""

from __future__ import annotations

from collections import defaultdict
from typing import NoReturn, TypeVar

import c10lite

from ._tensor.tensor import Tensor
from .nn import Embedding, Linear, Module, Parameter

__all__ = ["QuantizedEmbedding", "QuantizedLinear", "quantize_"]

_Model = TypeVar("_Model", bound=Module)
_BITS = {"int8": 8, "int4": 4}
_FORMATS = {1088: "int8", 576: "int4"}  # by the bytes of a block


def _format_of(weight: Tensor) -> str | None:
    is_blocks = weight.dtype == c10lite.uint8 and weight.ndim == 3
    return _FORMATS.get(weight.shape[2]) if is_blocks else None


class _Quantized(Module):
    """A layer whose weight is blocks. Only quantize_ makes one, from a layer of floats."""

    weight: Parameter

    def reset_parameters(self) -> NoReturn:
        name = type(self).__name__
        raise RuntimeError(f"{name} has no float weight: make a layer of floats, and quantize_ it")

    def _why_unfit(self, name: str, source: Tensor) -> str | None:
        own, given = _format_of(self.weight), _format_of(source)
        if name != "weight" or given == own:
            return None
        if given:
            return f"it is quantized to {given}, and the module to {own}"
        return f"it is {source.dtype}, and the module has {own} blocks: load it before quantize_"

    def extra_repr(self) -> str:
        return f"{super().extra_repr()}, weights={_format_of(self.weight)}"


class QuantizedLinear(_Quantized, Linear):
    """What quantize_ makes of a Linear. Gradients reach its input and its bias."""

    def forward(self, input: Tensor) -> Tensor:
        # The blocks alone would accept any depth that pads to theirs.
        if input.shape[-1:] != (self.in_features,):
            raise RuntimeError(
                f"QuantizedLinear: expected {self.in_features} features, but the input has shape "
                f"{list(input.shape)}"
            )
        return c10lite.quantized_linear(input, self.weight, self.out_features, self.bias)


class QuantizedEmbedding(_Quantized, Embedding):
    """What quantize_ makes of an Embedding. Its results keep their dtype, and follow `to`."""

    _result_like: Tensor

    def forward(self, input: Tensor) -> Tensor:
        shape = self.num_embeddings, self.embedding_dim
        return c10lite.quantized_embedding(
            input, self.weight, *shape, dtype=self._result_like.dtype
        )


def _is_served(module: Module, name: str) -> bool:
    """A subclass may read its weight in any way, and max_norm writes to it."""
    is_plain = type(module) is Linear or (type(module) is Embedding and module.max_norm is None)
    return is_plain and name == "weight"


def _layers_by_weight(model: Module) -> list[list[Module]]:
    """The layers that share each weight, unless something else holds it too."""
    holders = defaultdict(list)
    for module in model.modules():
        for name, weight in module.named_parameters(recurse=False, remove_duplicate=False):
            if weight.is_floating_point() and weight.ndim == 2:
                holders[id(weight)].append((module, name))
    return [
        [module for module, _ in group]
        for group in holders.values()
        if all(_is_served(*holder) for holder in group)
    ]


def _least_length_for_4_bits(sizes: list[int]) -> int:
    """A small matrix carries as much of a model's signal as a large one, for few bytes.

    So those with sizes of fewer binary digits keep 8 bits: as many as hold a 16th of all values.
    """
    kept, total = 0, sum(sizes)
    for size in sorted(sizes):
        kept += size
        if 16 * kept > total:
            return size.bit_length()
    return 0


def _blocks_for(layers: list[Module], bits: int, least_length: int) -> Parameter:
    """A table that is also the head keeps 8 bits too, since its errors land right in the logits."""
    weight = layers[0].get_parameter("weight")
    is_tied_head = {type(layer) for layer in layers} == {Linear, Embedding}
    is_small = weight.numel().bit_length() < least_length
    blocks = c10lite.quantize_weight(weight, 8 if is_tied_head or is_small else bits)
    return Parameter(blocks, requires_grad=False)


def quantize_(model: _Model, weights: str) -> _Model:
    """Rounds the weights of the model's Linear and Embedding layers to "int8" or "int4", in place.

    Each layer keeps its identity and hooks, and tied weights stay tied. Subclasses of the two are
    left as they are, with whatever is tied to them. After an error the model is unchanged.
    """
    if not isinstance(model, Module):
        raise TypeError(f"quantize_: expected a Module, not {type(model).__name__}")
    if not isinstance(weights, str) or weights not in _BITS:
        raise ValueError(f"quantize_: weights must be 'int8' or 'int4', not {weights!r}")
    groups = _layers_by_weight(model)
    if not groups:
        raise ValueError(
            "quantize_: the model has no Linear or Embedding with a float weight of its own. "
            "An exported program is quantized by export.load(path, weights=...)"
        )
    least_length = _least_length_for_4_bits(
        [layers[0].get_parameter("weight").numel() for layers in groups]
    )
    with c10lite.inference_mode(False):
        all_blocks = [_blocks_for(layers, _BITS[weights], least_length) for layers in groups]
    for layers, blocks in zip(groups, all_blocks, strict=True):
        for layer in layers:
            if isinstance(layer, Embedding):
                like = c10lite.empty(0, dtype=layer.weight.dtype, device="cpu")
                layer.register_buffer("_result_like", like, persistent=False)
            layer.__class__ = QuantizedLinear if isinstance(layer, Linear) else QuantizedEmbedding
            layer.weight = blocks
    return model
