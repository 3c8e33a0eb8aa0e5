"""Instance norm."""

from __future__ import annotations

import warnings

from ..._binding.arguments import DeviceLike
from ..._tensor.tensor import Tensor
from ..._types.dtype import dtype as DType
from .. import functional as F
from .batchnorm import _LazyNormBase, _NormBase


class _InstanceNorm(_NormBase):
    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = False,
        track_running_stats: bool = False,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__(
            num_features, eps, momentum, affine, track_running_stats, device, dtype, bias=bias
        )

    def _get_no_batch_dim(self) -> int:
        return self._input_ndims[0]

    def _channel_dim(self, input: Tensor) -> int:
        return input.ndim - self._get_no_batch_dim()

    def _handle_no_batch_input(self, input: Tensor) -> Tensor:
        return self._apply_instance_norm(input.unsqueeze(0)).squeeze(0)

    def _apply_instance_norm(self, input: Tensor) -> Tensor:
        tensors = (self.running_mean, self.running_var, self.weight, self.bias)
        uses_input = self.training or not self.track_running_stats
        return F.instance_norm(input, *tensors, uses_input, self.momentum or 0.0, self.eps)

    def forward(self, input: Tensor) -> Tensor:
        self._check_input_dim(input)
        channel_dim = self._channel_dim(input)
        if (channels := input.size(channel_dim)) != self.num_features:
            name = type(self).__name__
            message = f"{name}: expected {self.num_features} channels, but the input has {channels}"
            if self.affine:
                raise ValueError(message)
            warnings.warn(message, stacklevel=3)
        if channel_dim == 0:
            return self._handle_no_batch_input(input)
        return self._apply_instance_norm(input)


class InstanceNorm1d(_InstanceNorm):
    """Standardizes each channel of each sample in ([batch,] channels, width)."""

    _input_ndims = (2, 3)


class InstanceNorm2d(_InstanceNorm):
    """Standardizes each channel of each sample in ([batch,] channels, height, width)."""

    _input_ndims = (3, 4)


class InstanceNorm3d(_InstanceNorm):
    """Standardizes each channel of each sample in ([batch,] channels, depth, height, width)."""

    _input_ndims = (4, 5)


class LazyInstanceNorm1d(_LazyNormBase, _InstanceNorm):
    """An InstanceNorm1d that takes num_features from its first input."""

    cls_to_become, _input_ndims = InstanceNorm1d, InstanceNorm1d._input_ndims


class LazyInstanceNorm2d(_LazyNormBase, _InstanceNorm):
    """An InstanceNorm2d that takes num_features from its first input."""

    cls_to_become, _input_ndims = InstanceNorm2d, InstanceNorm2d._input_ndims


class LazyInstanceNorm3d(_LazyNormBase, _InstanceNorm):
    """An InstanceNorm3d that takes num_features from its first input."""

    cls_to_become, _input_ndims = InstanceNorm3d, InstanceNorm3d._input_ndims
