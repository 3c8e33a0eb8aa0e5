"""Counts the floating-point operations of matrix products with a DispatchMode.

The model here runs on the meta device, so a layer of any size is counted at once and in no memory.
"""

from collections import Counter
from collections.abc import Callable
from typing import Any

import c10lite as torch
import c10lite.nn.functional as F
from c10lite import Tensor
from c10lite.dispatch import OpOverload


def product_flops(out: Tensor, left: Tensor, *rest: Any) -> int:
    """A multiplication and an addition for each term of each element of the result."""
    return 2 * out.numel() * left.size(-1)


def attention_flops(out: Tensor, query: Tensor, key: Tensor, value: Tensor, *rest: Any) -> int:
    scores = out.shape[:-1].numel() * key.size(-2)
    return 2 * scores * (query.size(-1) + value.size(-1))


FORMULAS: dict[str, Callable[..., int]] = {
    "matmul": product_flops,
    "mm": product_flops,
    "bmm": product_flops,
    "linear": product_flops,
    "addmm": lambda out, bias, *factors: product_flops(out, *factors),
    "scaled_dot_product_attention": attention_flops,
}


class FlopCounter(torch.DispatchMode):
    def __init__(self) -> None:
        self.flops: Counter[str] = Counter()

    def __torch_dispatch__(
        self,
        func: OpOverload,
        types: tuple[type, ...],
        args: tuple[Any, ...] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> Any:
        out = func(*args, **(kwargs or {}))
        name = func.overloadpacket.__name__.rstrip("_")
        if func.namespace == "aten" and name in FORMULAS:
            self.flops[name] += FORMULAS[name](out, *args)
        return out


def transformer_layer(x: Tensor, heads: int) -> Tensor:
    batch, length, width = x.shape

    def project(y: Tensor, outputs: int) -> Tensor:
        return F.linear(y, torch.empty(outputs, y.size(-1), device=x.device))

    q, k, v = project(x, 3 * width).view(batch, length, 3, heads, -1).permute(2, 0, 3, 1, 4)
    context = F.scaled_dot_product_attention(q, k, v).transpose(1, 2).reshape(x.shape)
    x = F.layer_norm(x + project(context, width), [width])
    return F.layer_norm(x + project(F.gelu(project(x, 4 * width)), width), [width])


def main() -> None:
    with FlopCounter() as counter:
        transformer_layer(torch.empty(8, 2048, 12288, device="meta"), heads=96)
    for name, flops in [*counter.flops.most_common(), ("total", counter.flops.total())]:
        print(f"{name:<30}{flops:>20,}")


if __name__ == "__main__":
    main()
