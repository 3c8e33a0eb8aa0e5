"""MultiheadAttention, whose public home is `activation`."""

from __future__ import annotations

from ..._binding.arguments import DeviceLike
from ..._tensor.tensor import Tensor
from ..._types.dtype import dtype as DType
from .. import functional as F
from .. import init
from ..parameter import Parameter
from ._weights import add_weights
from .linear import NonDynamicallyQuantizableLinear
from .module import Module


class MultiheadAttention(Module):
    """Attention in num_heads parts, between projections of the inputs and one of the output.

    The inputs are (length, [batch,] width). The key's width is kdim and the value's is vdim, or
    else embed_dim. add_bias_kv appends a learned key and value, and add_zero_attn ones of zeros.
    """

    __module__ = "c10lite.nn.modules.activation"

    # Either the first is None, or the next three are.
    in_proj_weight: Parameter
    q_proj_weight: Parameter
    k_proj_weight: Parameter
    v_proj_weight: Parameter
    in_proj_bias: Parameter | None
    bias_k: Parameter | None
    bias_v: Parameter | None

    def __init__(
        self,
        embed_dim: int,
        num_heads: int,
        dropout: float = 0.0,
        bias: bool = True,
        add_bias_kv: bool = False,
        add_zero_attn: bool = False,
        kdim: int | None = None,
        vdim: int | None = None,
        batch_first: bool = False,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__()
        if embed_dim < 1 or num_heads < 1:
            raise ValueError(f"embed_dim={embed_dim} and num_heads={num_heads} must be positive")
        if embed_dim % num_heads:
            raise AssertionError(f"embed_dim={embed_dim} cannot be split into {num_heads} heads")
        self.embed_dim, self.num_heads, self.head_dim = embed_dim, num_heads, embed_dim // num_heads
        self.kdim = embed_dim if kdim is None else kdim
        self.vdim = embed_dim if vdim is None else vdim
        self.dropout, self.batch_first, self.add_zero_attn = dropout, batch_first, add_zero_attn
        self._qkv_same_embed_dim = is_stacked = self.kdim == self.vdim == embed_dim
        add_weights(
            self,
            device,
            dtype,
            in_proj_weight=(3 * embed_dim, embed_dim) if is_stacked else None,
            q_proj_weight=None if is_stacked else (embed_dim, embed_dim),
            k_proj_weight=None if is_stacked else (embed_dim, self.kdim),
            v_proj_weight=None if is_stacked else (embed_dim, self.vdim),
            in_proj_bias=(3 * embed_dim,) if bias else None,
        )
        self.out_proj = NonDynamicallyQuantizableLinear(embed_dim, embed_dim, bias, device, dtype)
        if add_bias_kv:
            add_weights(self, device, dtype, bias_k=(1, 1, embed_dim), bias_v=(1, 1, embed_dim))
        else:
            self.bias_k = self.bias_v = None
        self._reset_parameters()

    def _reset_parameters(self) -> None:
        separate = self.q_proj_weight, self.k_proj_weight, self.v_proj_weight
        for weight in (self.in_proj_weight,) if self._qkv_same_embed_dim else separate:
            init.xavier_uniform_(weight)
        if self.in_proj_bias is not None:
            init.zeros_(self.in_proj_bias)
            init.zeros_(self.out_proj.bias)
        for appended in (self.bias_k, self.bias_v):
            if appended is not None:
                init.xavier_normal_(appended)

    def forward(
        self,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        key_padding_mask: Tensor | None = None,
        need_weights: bool = True,
        attn_mask: Tensor | None = None,
        average_attn_weights: bool = True,
        is_causal: bool = False,
    ) -> tuple[Tensor, Tensor | None]:
        """The output, and the attention weights if they are needed. It is faster without them.

        A bool mask is true where a key is left out, and another is added to the scores.
        is_causal promises that attn_mask is the causal mask.
        """
        swaps = self.batch_first and query.ndim == 3
        if swaps:  # inputs that are one tensor must stay so, to be projected together
            swapped = {id(x): x.transpose(0, 1) for x in (query, key, value)}
            query, key, value = swapped[id(query)], swapped[id(key)], swapped[id(value)]
        output, weights = F.multi_head_attention_forward(
            query,
            key,
            value,
            self.embed_dim,
            self.num_heads,
            self.in_proj_weight,
            self.in_proj_bias,
            self.bias_k,
            self.bias_v,
            self.add_zero_attn,
            self.dropout,
            self.out_proj.weight,
            self.out_proj.bias,
            training=self.training,
            key_padding_mask=key_padding_mask,
            need_weights=need_weights,
            attn_mask=attn_mask,
            use_separate_proj_weight=not self._qkv_same_embed_dim,
            q_proj_weight=self.q_proj_weight,
            k_proj_weight=self.k_proj_weight,
            v_proj_weight=self.v_proj_weight,
            average_attn_weights=average_attn_weights,
            is_causal=is_causal,
        )
        if swaps:
            output = output.transpose(0, 1)
            if query is key is value and not (self.training or output.requires_grad):
                output = output.contiguous()  # as PyTorch's is in inference, which `view` relies on
        return output, weights
