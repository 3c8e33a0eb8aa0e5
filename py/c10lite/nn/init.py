"""Initial values for parameters. Each function fills its tensor, unrecorded, and returns it."""

from __future__ import annotations

import math
from collections.abc import Callable

from .. import _ops
from .._tensor.tensor import Tensor
from .._threads.grad_mode import no_grad
from .._types.dtype import BY_NAME, promote_types
from .._types.generator import Generator

__all__ = [
    "calculate_gain",
    "constant_",
    "eye_",
    "kaiming_normal_",
    "kaiming_uniform_",
    "normal_",
    "ones_",
    "trunc_normal_",
    "uniform_",
    "xavier_normal_",
    "xavier_uniform_",
    "zeros_",
]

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
    return constant_(tensor, 1)


def zeros_(tensor: Tensor) -> Tensor:
    return constant_(tensor, 0)


def eye_(tensor: Tensor) -> Tensor:
    """Ones on the diagonal of a matrix, and zeros elsewhere."""
    if tensor.ndim != 2:
        raise ValueError(f"eye_: expected a matrix, but the shape is {list(tensor.shape)}")
    with no_grad():
        tensor.zero_().diagonal().fill_(1)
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


def _fans(tensor: Tensor) -> dict[str, int]:
    """For a weight of shape (outputs, inputs, *window)."""
    if tensor.ndim < 2:
        raise ValueError(
            f"fan-in and fan-out need 2 or more dimensions, but the shape is {list(tensor.shape)}"
        )
    outputs, inputs, *window = tensor.shape
    return {"fan_in": inputs * math.prod(window), "fan_out": outputs * math.prod(window)}


def _xavier_std(tensor: Tensor, gain: float) -> float:
    return gain * math.sqrt(2 / max(sum(_fans(tensor).values()), 1))


def xavier_uniform_(
    tensor: Tensor, gain: float = 1.0, generator: Generator | None = None
) -> Tensor:
    """Uniform, with a standard deviation of gain * sqrt(2 / (fan_in + fan_out))."""
    bound = math.sqrt(3) * _xavier_std(tensor, gain)
    return uniform_(tensor, -bound, bound, generator)


def xavier_normal_(tensor: Tensor, gain: float = 1.0, generator: Generator | None = None) -> Tensor:
    """Normal, with a standard deviation of gain * sqrt(2 / (fan_in + fan_out))."""
    return normal_(tensor, 0.0, _xavier_std(tensor, gain), generator)


def _kaiming_std(tensor: Tensor, slope: float, mode: str, nonlinearity: str) -> float:
    fan = _fans(tensor).get(mode.lower())
    if fan is None:
        raise ValueError(f"the mode must be 'fan_in' or 'fan_out', not {mode!r}")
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
    return uniform_(tensor, -bound, bound, generator)


def kaiming_normal_(
    tensor: Tensor,
    a: float = 0,
    mode: str = "fan_in",
    nonlinearity: str = "leaky_relu",
    generator: Generator | None = None,
) -> Tensor:
    """Normal, with a standard deviation of calculate_gain(nonlinearity, a) / sqrt(fan)."""
    return normal_(tensor, 0.0, _kaiming_std(tensor, a, mode, nonlinearity), generator)
