"""Multi-head attention, with the arguments and the errors that nn.functional has for it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ... import _ops

if TYPE_CHECKING:
    from ..._tensor.tensor import Tensor

__all__ = ["multi_head_attention_forward"]

_NAME = "multi_head_attention_forward"


def _present(name: str, weight: Tensor | None) -> Tensor:
    if weight is None:
        raise AssertionError(f"{_NAME}: the weight that projects {name} is None")
    return weight


def multi_head_attention_forward(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    embed_dim_to_check: int,
    num_heads: int,
    in_proj_weight: Tensor | None,
    in_proj_bias: Tensor | None,
    bias_k: Tensor | None,
    bias_v: Tensor | None,
    add_zero_attn: bool,
    dropout_p: float,
    out_proj_weight: Tensor,
    out_proj_bias: Tensor | None,
    training: bool = True,
    key_padding_mask: Tensor | None = None,
    need_weights: bool = True,
    attn_mask: Tensor | None = None,
    use_separate_proj_weight: bool = False,
    q_proj_weight: Tensor | None = None,
    k_proj_weight: Tensor | None = None,
    v_proj_weight: Tensor | None = None,
    static_k: Tensor | None = None,
    static_v: Tensor | None = None,
    average_attn_weights: bool = True,
    is_causal: bool = False,
) -> tuple[Tensor, Tensor | None]:
    """Attention over inputs of shape (length, [batch,] width), and its weights if they are needed.

    Without them it runs fused. With them, half types are computed in float32 and rounded once.
    is_causal promises that attn_mask is the causal mask.
    """
    if query.shape[-1:] != (embed_dim_to_check,):
        shape = list(query.shape)
        raise AssertionError(f"{_NAME}: expected a width of {embed_dim_to_check}, but got {shape}")
    separate = (q_proj_weight, k_proj_weight, v_proj_weight)
    weights = separate if use_separate_proj_weight else (in_proj_weight,)
    if key is None or value is None:
        raise TypeError(f"{_NAME}: key and value must be tensors, not None")
    try:
        return _ops.multi_head_attention_forward(
            query,
            None if key is query else key,
            None if value is query else value,
            num_heads,
            list(map(_present, "qkv", weights)),
            in_proj_bias,
            out_proj_weight,
            out_proj_bias,
            bias_k,
            bias_v,
            bool(add_zero_attn),
            dropout_p if training else 0.0,
            key_padding_mask,
            bool(need_weights),
            attn_mask,
            static_k,
            static_v,
            bool(average_attn_weights),
            bool(is_causal),
        )
    except ValueError as error:  # PyTorch asserts the shapes
        raise AssertionError(*error.args) from None
