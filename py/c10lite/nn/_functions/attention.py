"""Multi-head attention, with its projections and masks."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from ... import _ops
from ..._functional import linear, scaled_dot_product_attention
from ..._types.dtype import BY_NAME

if TYPE_CHECKING:
    from ..._tensor.tensor import Tensor

__all__ = ["multi_head_attention_forward"]


def _error(kind: type[Exception], message: str) -> Exception:
    return kind(f"multi_head_attention_forward: {message}")


def _check_inputs(query: Tensor, key: Tensor, value: Tensor, width: int, heads: int) -> None:
    """As in PyTorch, a bad shape is an AssertionError."""
    is_alike = key.ndim == query.ndim and key.shape[:-1] == value.shape[:-1]
    if query.ndim not in (2, 3) or not is_alike or key.shape[1:-1] != query.shape[1:-1]:
        shapes = [list(x.shape) for x in (query, key, value)]
        raise _error(AssertionError, f"expected shapes (length, [batch,] width), but got {shapes}")
    if query.shape[-1] != width:
        raise _error(AssertionError, f"expected a width of {width}, but got {query.shape[-1]}")
    if heads < 1 or width % heads:
        raise _error(AssertionError, f"a width of {width} cannot be split into {heads} heads")


def _widened(x: Tensor) -> Tensor:
    return x.float() if x.dtype in (BY_NAME["float16"], BY_NAME["bfloat16"]) else x


def _wide_linear(input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    return linear(_widened(input), _widened(weight), None if bias is None else _widened(bias))


def _thirds(packed: Tensor | None) -> Sequence[Tensor | None]:
    return (None, None, None) if packed is None else packed.chunk(3)


def _project_each(
    project: Callable[[Tensor, Tensor, Tensor | None], Tensor],
    inputs: Sequence[Tensor],
    weights: Sequence[Tensor | None],
    bias: Tensor | None,
) -> list[Tensor]:
    projections = []
    for name, x, weight, offset in zip("qkv", inputs, weights, _thirds(bias), strict=True):
        if weight is None:
            raise _error(AssertionError, f"the weight that projects {name} is None")
        projections.append(project(x, weight, offset))
    return projections


def _by_head(x: Tensor, heads: int, static: Tensor | None = None) -> Tensor:
    """From (length, batch, width) to (batch, heads, length, head width), or static as that."""
    length, batch, width = x.shape
    if static is None:
        return x.view(length, batch, heads, width // heads).permute(1, 2, 0, 3)
    if static.ndim != 3 or static.shape[::2] != (batch * heads, width // heads):
        wanted = f"({batch * heads}, length, {width // heads})"
        raise _error(
            AssertionError, f"static keys and values need shape {wanted}, not {list(static.shape)}"
        )
    return static.unflatten(0, (batch, heads))


def _additive(name: str, mask: Tensor, query: Tensor) -> Tensor:
    """Here a bool mask is true where a key is left out."""
    if mask.is_floating_point():
        return mask
    if mask.dtype != BY_NAME["bool"]:
        raise _error(AssertionError, f"{name} must be bool or floating point, but is {mask.dtype}")
    return query.new_zeros(mask.shape).masked_fill_(mask, -math.inf)


def _joint_mask(
    attn_mask: Tensor | None, padding: Tensor | None, query: Tensor, keys: int
) -> Tensor | None:
    """What to add to the scores. The query is by head."""
    batch, heads, queries, _ = query.shape
    mask = None
    if attn_mask is not None:
        shapes = [(queries, keys), (batch * heads, queries, keys)]
        if attn_mask.shape not in shapes:
            message = f"attn_mask must have one of the shapes {shapes}, not {list(attn_mask.shape)}"
            raise _error(RuntimeError, message)
        mask = _additive("attn_mask", attn_mask, query)
        mask = mask if mask.ndim == 2 else mask.unflatten(0, (batch, heads))
    if padding is None:
        return mask
    if padding.shape != (batch, keys):
        message = f"key_padding_mask must have shape {[batch, keys]}, not {list(padding.shape)}"
        raise _error(AssertionError, message)
    padding = _additive("key_padding_mask", padding, query)[:, None, None]
    return padding if mask is None else mask + padding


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
    _check_inputs(query, key, value, embed_dim_to_check, num_heads)
    if is_causal and attn_mask is None:
        raise _error(RuntimeError, "is_causal describes attn_mask, which is None")
    project = _wide_linear if need_weights else linear
    if use_separate_proj_weight:
        separate = (q_proj_weight, k_proj_weight, v_proj_weight)
        q, k, v = _project_each(project, (query, key, value), separate, in_proj_bias)
    elif query is key is value and in_proj_weight is not None:
        q, k, v = project(query, in_proj_weight, in_proj_bias).chunk(3, -1)
    else:
        q, k, v = _project_each(project, (query, key, value), _thirds(in_proj_weight), in_proj_bias)
    if query.ndim == 2:
        q, k, v = q[:, None], k[:, None], v[:, None]
        key_padding_mask = None if key_padding_mask is None else key_padding_mask[None]

    q = _by_head(q, num_heads)
    k, v = _by_head(k, num_heads, static_k), _by_head(v, num_heads, static_v)
    batch, _, _, head_width = q.shape
    keys = k.shape[2]
    one_key = (batch, num_heads, 1, head_width)
    if bias_k is not None or bias_v is not None:
        if bias_k is None or bias_v is None or static_k is not None or static_v is not None:
            raise _error(AssertionError, "bias_k and bias_v go together, and with no static ones")
        k = _ops.cat([k, bias_k.reshape(one_key[1:]).expand(one_key)], 2)
        v = _ops.cat([v, bias_v.reshape(one_key[1:]).expand(one_key)], 2)
    if add_zero_attn:
        k, v = _ops.cat([k, k.new_zeros(one_key)], 2), _ops.cat([v, v.new_zeros(one_key)], 2)

    is_causal = is_causal and key_padding_mask is None and not need_weights
    mask = None if is_causal else _joint_mask(attn_mask, key_padding_mask, q, keys)
    if mask is not None and k.shape[2] > keys:
        mask = _ops.constant_pad_nd(mask, (0, k.shape[2] - keys))

    weights = None
    if need_weights:
        scores = (q * math.sqrt(1 / head_width)) @ _widened(k).mT
        weights = (scores if mask is None else scores + mask).softmax(-1)
        weights = _ops.dropout(weights, dropout_p, training)
        mixed = weights @ _widened(v)
        weights = (weights.mean(1) if average_attn_weights else weights).to(query.dtype)
    else:
        mixed = scaled_dot_product_attention(
            q, k, v, mask, dropout_p if training else 0.0, is_causal
        )
    joined = mixed.permute(2, 0, 1, 3).flatten(2)
    output = project(joined, out_proj_weight, out_proj_bias).to(query.dtype)
    if query.ndim == 2:
        return output[:, 0], None if weights is None else weights[0]
    return output, weights
