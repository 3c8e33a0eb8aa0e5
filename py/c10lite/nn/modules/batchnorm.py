"""Batch norm, and the running statistics that instance norm shares with it."""

from __future__ import annotations

from typing import Any, ClassVar

from ... import _ops
from ..._binding.arguments import DeviceLike
from ..._binding.late_import import import_late
from ..._tensor.tensor import Tensor
from ..._types.dtype import BY_NAME
from ..._types.dtype import dtype as DType
from .. import functional as F
from ..parameter import Parameter
from ._settings import check_ndim, describe
from ._weights import add_weights, leave_uninitialized, materialize, reset_to_identity
from .lazy import LazyModuleMixin
from .module import Module

_PER_CHANNEL = ("weight", "bias", "running_mean", "running_var")


class _NormBase(Module):
    weight: Parameter
    bias: Parameter
    running_mean: Tensor
    running_var: Tensor
    num_batches_tracked: Tensor
    _input_ndims: ClassVar[tuple[int, ...]]
    _version = 2

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
        *,
        bias: bool = True,
    ) -> None:
        """With a momentum of None, the running statistics are the plain mean over all batches."""
        super().__init__()
        self.num_features, self.eps, self.momentum = num_features, eps, momentum
        self.affine, self.track_running_stats = affine, track_running_stats
        shape = (num_features,) if affine else None
        add_weights(self, device, dtype, weight=shape, bias=shape if bias else None)
        statistics = {
            "running_mean": _ops.empty(num_features, device=device, dtype=dtype),
            "running_var": _ops.empty(num_features, device=device, dtype=dtype),
            "num_batches_tracked": _ops.empty((), device=device, dtype=BY_NAME["int64"]),
        }
        for name, tensor in statistics.items():
            self.register_buffer(name, tensor if track_running_stats else None)
        self.reset_parameters()

    def reset_running_stats(self) -> None:
        if self.track_running_stats:
            self.running_mean.zero_()
            self.running_var.fill_(1)
            self.num_batches_tracked.zero_()

    def reset_parameters(self) -> None:
        self.reset_running_stats()
        reset_to_identity(self.weight, self.bias)

    def _check_input_dim(self, input: Tensor) -> None:
        if input.ndim not in self._input_ndims:  # which saves a call
            check_ndim(self, input, self._input_ndims)

    def _channel_dim(self, input: Tensor) -> int:
        return 1

    def _load_from_state_dict(
        self,
        state_dict: dict[str, Any],
        prefix: str,
        local_metadata: dict[str, Any],
        strict: bool,
        missing_keys: list[str],
        unexpected_keys: list[str],
        error_msgs: list[str],
    ) -> None:
        """Many checkpoints are older than num_batches_tracked, so any state may lack it."""
        count = self.num_batches_tracked
        if count is not None:
            kept = _ops.zeros((), dtype=count.dtype, device="cpu") if count.is_meta else count
            state_dict.setdefault(f"{prefix}num_batches_tracked", kept)
        super()._load_from_state_dict(
            state_dict, prefix, local_metadata, strict, missing_keys, unexpected_keys, error_msgs
        )

    def extra_repr(self) -> str:
        return (
            f"{self.num_features}, {describe(self, 'eps', 'momentum', 'affine')}, "
            f"bias={self.bias is not None}, {describe(self, 'track_running_stats')}"
        )


class _BatchNorm(_NormBase):
    def forward(self, input: Tensor) -> Tensor:
        self._check_input_dim(input)
        uses_running = self.track_running_stats or not self.training
        mean, var = (self.running_mean, self.running_var) if uses_running else (None, None)
        counts = self.training and uses_running and self.num_batches_tracked is not None
        momentum = self.momentum
        if momentum is None:
            momentum = 1 / (int(self.num_batches_tracked) + 1) if counts else 0.0
        uses_batch = self.training or (mean is None and var is None)
        output = self._normalize(input, mean, var, uses_batch, momentum)
        if counts:
            self.num_batches_tracked.add_(1)
        return output

    def _normalize(
        self, x: Tensor, mean: Tensor | None, var: Tensor | None, uses_batch: bool, momentum: float
    ) -> Tensor:
        return F.batch_norm(x, mean, var, self.weight, self.bias, uses_batch, momentum, self.eps)


class BatchNorm1d(_BatchNorm):
    """Standardizes each channel of (batch, channels) or (batch, channels, width)."""

    _input_ndims = (2, 3)


class BatchNorm2d(_BatchNorm):
    """Standardizes each channel of (batch, channels, height, width)."""

    _input_ndims = (4,)


class BatchNorm3d(_BatchNorm):
    """Standardizes each channel of (batch, channels, depth, height, width)."""

    _input_ndims = (5,)


class SyncBatchNorm(_BatchNorm):
    """Batch norm for any number of dimensions, which trains on the statistics of all ranks."""

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        process_group: Any = None,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__(
            num_features, eps, momentum, affine, track_running_stats, device, dtype, bias=bias
        )
        self.process_group = process_group

    def _check_input_dim(self, input: Tensor) -> None:
        if input.ndim < 2 or input.size(1) == 0:
            raise ValueError(
                f"SyncBatchNorm: expected a batch with channels, not the shape {list(input.shape)}"
            )

    def _normalize(
        self, x: Tensor, mean: Tensor | None, var: Tensor | None, uses_batch: bool, momentum: float
    ) -> Tensor:
        if self.training:
            distributed = import_late("c10lite.distributed")
            if distributed.is_initialized() and distributed.get_world_size(self.process_group) > 1:
                shared = import_late("c10lite.nn.parallel._batch_norm")
                return shared.normalize(self, x, mean, var, momentum)  # type: ignore[no-any-return]
        return super()._normalize(x, mean, var, uses_batch, momentum)

    @classmethod
    def convert_sync_batchnorm(cls, module: Module, process_group: Any = None) -> Module:
        """Replaces each batch norm in the tree with a SyncBatchNorm of the same tensors."""
        result = module
        if isinstance(module, _BatchNorm):
            options = (module.eps, module.momentum, module.affine, module.track_running_stats)
            result = SyncBatchNorm(module.num_features, *options, process_group, device="meta")
            result.training = module.training
            for name in (*_PER_CHANNEL, "num_batches_tracked"):
                setattr(result, name, getattr(module, name))
        for name, child in list(module.named_children()):
            result.add_module(name, cls.convert_sync_batchnorm(child, process_group))
        return result


class _LazyNormBase(LazyModuleMixin, _NormBase):
    def __init__(
        self,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__(0, eps, momentum, affine, track_running_stats, device, dtype, bias=bias)
        leave_uninitialized(self, *_PER_CHANNEL)

    def reset_parameters(self) -> None:
        if not self.has_uninitialized_params():
            super().reset_parameters()

    def initialize_parameters(self, input: Tensor) -> None:
        self._check_input_dim(input)
        self.num_features = input.size(self._channel_dim(input))
        materialize(self, **dict.fromkeys(_PER_CHANNEL, (self.num_features,)))


class LazyBatchNorm1d(_LazyNormBase, _BatchNorm):
    """A BatchNorm1d that takes num_features from its first input."""

    cls_to_become, _input_ndims = BatchNorm1d, BatchNorm1d._input_ndims


class LazyBatchNorm2d(_LazyNormBase, _BatchNorm):
    """A BatchNorm2d that takes num_features from its first input."""

    cls_to_become, _input_ndims = BatchNorm2d, BatchNorm2d._input_ndims


class LazyBatchNorm3d(_LazyNormBase, _BatchNorm):
    """A BatchNorm3d that takes num_features from its first input."""

    cls_to_become, _input_ndims = BatchNorm3d, BatchNorm3d._input_ndims
