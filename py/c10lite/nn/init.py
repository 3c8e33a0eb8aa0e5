"""Initial values for parameters. Each function fills its tensor, unrecorded, and returns it."""

from __future__ import annotations

import math
from collections.abc import Callable

from .. import _ops
from .._binding.late_import import import_late
from .._tensor.tensor import Tensor
from .._threads.grad_mode import no_grad
from .._types.dtype import BY_NAME, promote_types
from .._types.generator import Generator
from ._deprecated import deprecated_alias

__all__ = [
    "calculate_gain",
    "constant_",
    "dirac_",
    "eye_",
    "kaiming_normal_",
    "kaiming_uniform_",
    "normal_",
    "ones_",
    "orthogonal_",
    "sparse_",
    "trunc_normal_",
    "uniform_",
    "xavier_normal_",
    "xavier_uniform_",
    "zeros_",
]
__all__ += ["constant", "dirac", "eye", "kaiming_normal", "kaiming_uniform", "normal"]
__all__ += ["orthogonal", "sparse", "uniform", "xavier_normal", "xavier_uniform"]

_GAINS: dict[str, float] = {
    **dict.fromkeys(["linear", "sigmoid", "conv1d", "conv2d", "conv3d"], 1),
    **dict.fromkeys(["conv_transpose1d", "conv_transpose2d", "conv_transpose3d"], 1),
    "relu": math.sqrt(2),
    "selu": 3 / 4,
    "tanh": 5 / 3,
}


def calculate_gain(nonlinearity: str, param: float | None = None) -> float:
    """The factor on a standard deviation that suits a nonlinearity. param is leaky_relu's slope."""
    if nonlinearity == "leaky_relu":
        slope = 0.01 if param is None else param
        if isinstance(slope, bool) or not isinstance(slope, (int, float)):
            raise ValueError(f"calculate_gain: the slope must be a number, not {slope!r}")
        return math.sqrt(2 / (1 + slope**2))
    if nonlinearity not in _GAINS:
        raise ValueError(f"calculate_gain: there is no gain for {nonlinearity!r}")
    return _GAINS[nonlinearity]


def constant_(tensor: Tensor, val: float) -> Tensor:
    with no_grad():
        return tensor.fill_(val)


def ones_(tensor: Tensor) -> Tensor:
    return _no_grad_fill_(tensor, 1)


def zeros_(tensor: Tensor) -> Tensor:
    return _no_grad_fill_(tensor, 0)


def _check_matrix(name: str, tensor: Tensor) -> None:
    if tensor.ndim != 2:
        raise ValueError(f"{name}: expected a matrix, but the shape is {list(tensor.shape)}")


def eye_(tensor: Tensor) -> Tensor:
    """Ones on the diagonal of a matrix, and zeros elsewhere."""
    _check_matrix("eye_", tensor)
    with no_grad():
        tensor.zero_().diagonal().fill_(1)
    return tensor


def dirac_(tensor: Tensor, groups: int = 1) -> Tensor:
    """Filters with which a convolution passes on as many channels of each group as it can."""
    if tensor.ndim not in (3, 4, 5) or groups <= 0 or len(tensor) % groups:
        raise ValueError(
            f"dirac_: expected 3 to 5 dimensions, of which the first divides into {groups} groups, "
            f"but the shape is {list(tensor.shape)}"
        )
    with no_grad():
        if tensor.zero_().numel():
            centres = tensor[(..., *(size // 2 for size in tensor.shape[2:]))]
            centres.unflatten(0, (groups, -1)).diagonal(dim1=1, dim2=2).fill_(1)
    return tensor


def uniform_(
    tensor: Tensor, a: float = 0.0, b: float = 1.0, generator: Generator | None = None
) -> Tensor:
    with no_grad():
        return tensor.uniform_(a, b, generator=generator)


def normal_(
    tensor: Tensor, mean: float = 0.0, std: float = 1.0, generator: Generator | None = None
) -> Tensor:
    with no_grad():
        return tensor.normal_(mean, std, generator=generator)


def _accepted(propose: Callable[[int], Tensor], count: int) -> Tensor:
    """Rejection sampling: propose(n) draws n candidates and returns those that pass."""
    parts = []
    while count:
        parts.append(propose(count))
        count -= len(parts[-1])
    return parts[0] if len(parts) == 1 else _ops.cat(parts)


def _truncated_normal(like: Tensor, low: float, high: float, generator: Generator | None) -> Tensor:
    """Standard normal numbers between the bounds, as many as `like` has."""
    peak = min(max(0.0, low), high)
    # Further from the peak than this, the density is below exp(-25) of that at the peak.
    reach = 50 / (math.hypot(peak, math.sqrt(50)) + abs(peak))

    def empty(n: int) -> Tensor:
        return _ops.empty(n, dtype=BY_NAME["float64"])

    def from_normal(n: int) -> Tensor:
        z = _ops.randn(n, dtype=promote_types(like.dtype, BY_NAME["float32"]), generator=generator)
        inside = (z >= low) & (z <= high)
        return z if inside.all() else z[inside]

    def from_uniform(n: int) -> Tensor:
        step = empty(n).uniform_(
            max(low - peak, -reach), min(high - peak, reach), generator=generator
        )
        density = (step * (step / -2 - peak)).exp()
        return step[empty(n).uniform_(generator=generator) < density] + peak

    mass = (math.erf(high / math.sqrt(2)) - math.erf(low / math.sqrt(2))) / 2
    return _accepted(from_normal if mass > 0.25 else from_uniform, like.numel())


def trunc_normal_(
    tensor: Tensor,
    mean: float = 0.0,
    std: float = 1.0,
    a: float = -2.0,
    b: float = 2.0,
    generator: Generator | None = None,
) -> Tensor:
    """Normal numbers that lie from a to b. The bounds are values, not multiples of std."""
    if not (0 < std < math.inf and math.isfinite(mean)):
        raise ValueError(f"trunc_normal_: {mean=} and {std=} must be finite, and std above 0")
    low, high = (a - mean) / std, (b - mean) / std
    if not (low <= high and low < math.inf and high > -math.inf):
        raise ValueError(f"trunc_normal_: no number lies between {a=} and {b=}")
    if not tensor.is_floating_point():
        raise RuntimeError(f"trunc_normal_: expected a floating-point tensor, not {tensor.dtype}")
    if tensor.is_meta or not tensor.numel():
        return tensor
    values = _truncated_normal(tensor, low, high, generator)
    with no_grad():
        return tensor.copy_(values.mul_(std).add_(mean).clamp_(a, b).view(tensor.shape))


def _calculate_fan_in_and_fan_out(tensor: Tensor) -> tuple[int, int]:
    """For a weight of shape (outputs, inputs, *window)."""
    if tensor.ndim < 2:
        raise ValueError(
            f"fan-in and fan-out need 2 or more dimensions, but the shape is {list(tensor.shape)}"
        )
    outputs, inputs, *window = tensor.shape
    return inputs * math.prod(window), outputs * math.prod(window)


def _calculate_correct_fan(tensor: Tensor, mode: str) -> int:
    if mode.lower() not in ("fan_in", "fan_out"):
        raise ValueError(f"the mode must be 'fan_in' or 'fan_out', not {mode!r}")
    return _calculate_fan_in_and_fan_out(tensor)[mode.lower() == "fan_out"]


def _xavier_std(tensor: Tensor, gain: float) -> float:
    return gain * math.sqrt(2 / max(sum(_calculate_fan_in_and_fan_out(tensor)), 1))


def xavier_uniform_(
    tensor: Tensor, gain: float = 1.0, generator: Generator | None = None
) -> Tensor:
    """Uniform, with a standard deviation of gain * sqrt(2 / (fan_in + fan_out))."""
    bound = math.sqrt(3) * _xavier_std(tensor, gain)
    return _no_grad_uniform_(tensor, -bound, bound, generator)


def xavier_normal_(tensor: Tensor, gain: float = 1.0, generator: Generator | None = None) -> Tensor:
    """Normal, with a standard deviation of gain * sqrt(2 / (fan_in + fan_out))."""
    return _no_grad_normal_(tensor, 0.0, _xavier_std(tensor, gain), generator)


def _kaiming_std(tensor: Tensor, slope: float, mode: str, nonlinearity: str) -> float:
    fan = _calculate_correct_fan(tensor, mode)
    return calculate_gain(nonlinearity, slope) / math.sqrt(max(fan, 1))


def kaiming_uniform_(
    tensor: Tensor,
    a: float = 0,
    mode: str = "fan_in",
    nonlinearity: str = "leaky_relu",
    generator: Generator | None = None,
) -> Tensor:
    """Uniform, with a standard deviation of calculate_gain(nonlinearity, a) / sqrt(fan)."""
    bound = math.sqrt(3) * _kaiming_std(tensor, a, mode, nonlinearity)
    return _no_grad_uniform_(tensor, -bound, bound, generator)


def kaiming_normal_(
    tensor: Tensor,
    a: float = 0,
    mode: str = "fan_in",
    nonlinearity: str = "leaky_relu",
    generator: Generator | None = None,
) -> Tensor:
    """Normal, with a standard deviation of calculate_gain(nonlinearity, a) / sqrt(fan)."""
    return _no_grad_normal_(tensor, 0.0, _kaiming_std(tensor, a, mode, nonlinearity), generator)


def orthogonal_(tensor: Tensor, gain: float = 1, generator: Generator | None = None) -> Tensor:
    """A random matrix with orthonormal rows or columns, times gain. Later dimensions are flat."""
    if tensor.ndim < 2:
        raise ValueError(f"orthogonal_: expected 2 or more dimensions, not {list(tensor.shape)}")
    if not (tensor.is_floating_point() or tensor.is_complex()):
        raise RuntimeError(f"orthogonal_: expected a floating-point tensor, not {tensor.dtype}")
    if tensor.is_meta or not tensor.numel():
        return tensor
    rows, columns = len(tensor), tensor.numel() // len(tensor)
    dtype = promote_types(tensor.dtype, BY_NAME["float32"])
    tall = tensor.new_empty(max(rows, columns), min(rows, columns), dtype=dtype)
    q, r = import_late("c10lite.linalg").qr(tall.normal_(generator=generator))
    q = q * r.diagonal().sgn() * gain  # without the signs, it would not be uniformly distributed
    with no_grad():
        return tensor.copy_((q.T if rows < columns else q).reshape(tensor.shape))


def sparse_(
    tensor: Tensor, sparsity: float, std: float = 0.01, generator: Generator | None = None
) -> Tensor:
    """Normal numbers, but for that share of each column of a matrix, which is zero."""
    _check_matrix("sparse_", tensor)
    if not 0 <= sparsity <= 1:
        raise ValueError(f"sparse_: the sparsity must be from 0 to 1, not {sparsity}")
    lots = _ops.rand(tensor.shape, device=tensor.device, generator=generator)
    zeros = lots.topk(math.ceil(sparsity * len(tensor)), dim=0).indices
    with no_grad():
        return tensor.normal_(0, std, generator=generator).scatter_(0, zeros, 0)


# Libraries replace the public names to skip initialization, and call these to have it anyway.
_no_grad_fill_, _no_grad_zero_ = constant_, zeros_
_no_grad_uniform_, _no_grad_normal_, _no_grad_trunc_normal_ = uniform_, normal_, trunc_normal_

constant = deprecated_alias(constant_)
dirac = deprecated_alias(dirac_)
eye = deprecated_alias(eye_)
kaiming_normal = deprecated_alias(kaiming_normal_)
kaiming_uniform = deprecated_alias(kaiming_uniform_)
normal = deprecated_alias(normal_)
orthogonal = deprecated_alias(orthogonal_)
sparse = deprecated_alias(sparse_)
uniform = deprecated_alias(uniform_)
xavier_normal = deprecated_alias(xavier_normal_)
xavier_uniform = deprecated_alias(xavier_uniform_)
