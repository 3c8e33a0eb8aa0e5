"""Convolutions."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from ..._binding.arguments import DeviceLike
from ..._tensor.tensor import Tensor
from ..._types.dtype import dtype as DType
from .. import functional as F
from ..parameter import Parameter
from ._pytorch_state import is_pytorchs
from ._weights import add_weights, reset_by_fan_in
from .module import Module, describe


class _ConvNd(Module):
    weight: Parameter
    bias: Parameter
    _window_ndim: ClassVar[int]

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Sequence[int] | int,
        stride: Sequence[int] | int = 1,
        padding: Sequence[int] | int | str = 0,
        dilation: Sequence[int] | int = 1,
        groups: int = 1,
        bias: bool = True,
        padding_mode: str = "zeros",
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__()
        self.in_channels, self.out_channels, self.groups = in_channels, out_channels, groups
        self.kernel_size, self.stride = self._each(kernel_size), self._each(stride)
        self.padding = padding if isinstance(padding, str) else self._each(padding)
        self.dilation, self.padding_mode = self._each(dilation), padding_mode
        self._check_settings()
        shape = (out_channels, in_channels // groups, *self.kernel_size)
        add_weights(self, device, dtype, weight=shape, bias=shape[:1] if bias else None)
        self.reset_parameters()

    def _each(self, sizes: Sequence[int] | int) -> tuple[int, ...]:
        return tuple(sizes) if isinstance(sizes, Iterable) else (sizes,) * self._window_ndim

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if is_pytorchs(state):  # which has more padding modes
            self._check_settings()

    def _check_settings(self) -> None:
        name, groups = type(self).__name__, self.groups
        if groups <= 0 or self.in_channels % groups or self.out_channels % groups:
            raise ValueError(
                f"{name}: {self.in_channels} input and {self.out_channels} output channels do not "
                f"both divide into {groups} groups"
            )
        if isinstance(self.padding, str) and self.padding not in ("same", "valid"):
            raise ValueError(f"{name}: padding may be 'same' or 'valid', not {self.padding!r}")
        if self.padding == "same" and any(step != 1 for step in self.stride):
            raise ValueError(f"{name}: padding='same' needs a stride of 1, not {self.stride}")
        if self.padding_mode != "zeros":
            is_known = self.padding_mode in ("reflect", "replicate", "circular")
            raise (NotImplementedError if is_known else ValueError)(
                f"{name}: the only padding_mode is 'zeros', not {self.padding_mode!r}"
            )

    def reset_parameters(self) -> None:
        reset_by_fan_in(self.weight, self.bias)

    def extra_repr(self) -> str:
        defaults = {"padding": self._each(0), "dilation": self._each(1), "groups": 1}
        changed = [name for name, default in defaults.items() if getattr(self, name) != default]
        settings = describe(self, "kernel_size", "stride", *changed)
        bias = ", bias=False" if self.bias is None else ""
        return f"{self.in_channels}, {self.out_channels}, {settings}{bias}"


class Conv1d(_ConvNd):
    """Cross-correlates ([batch,] in_channels, width) with out_channels filters."""

    _window_ndim = 1

    def forward(self, input: Tensor) -> Tensor:
        return F.conv1d(
            input, self.weight, self.bias, self.stride, self.padding, self.dilation, self.groups
        )


class Conv2d(_ConvNd):
    """Cross-correlates ([batch,] in_channels, height, width) with out_channels filters."""

    _window_ndim = 2

    def forward(self, input: Tensor) -> Tensor:
        return F.conv2d(
            input, self.weight, self.bias, self.stride, self.padding, self.dilation, self.groups
        )
