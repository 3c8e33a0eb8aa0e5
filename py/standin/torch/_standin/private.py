"""PyTorch's private names that libraries touch, and that have a meaning in eager code."""

from __future__ import annotations

from contextlib import nullcontext
from dataclasses import dataclass
from datetime import timedelta
from types import SimpleNamespace
from typing import Any

import c10lite
from c10lite._binding import handles

from . import VERSION, eager


def _nothing(*args: Any, **kwargs: Any) -> None:
    """For hints to a compiler, usage logs, and the state of a tracer that is not running."""


def _false(*args: Any, **kwargs: Any) -> bool:
    return False


def _unchanged(value: Any, *args: Any, **kwargs: Any) -> Any:
    return value


def _check_with(error: type[Exception], cond: Any, message: Any = None) -> None:
    if not cond:
        raise error(message() if callable(message) else message or "a check has failed")


def _check(cond: Any, message: Any = None) -> None:
    _check_with(RuntimeError, cond, message)


def _assert(condition: Any, message: str) -> None:
    _check_with(AssertionError, condition, message)


def _check_is_size(i: Any, message: Any = None, *, max: Any = None) -> None:
    _check(i >= 0 and (max is None or i <= max), message)


def _check_tensor_all_with(error: type[Exception], cond: Any, message: Any = None) -> None:
    _check_with(error, cond.all(), message)


def _parse_to(*args: Any, **kwargs: Any) -> tuple[Any, Any, bool, Any]:
    """The device, the dtype, `non_blocking` and the memory format in the arguments of `to`."""
    device, dtype = kwargs.get("device"), kwargs.get("dtype")
    non_blocking = kwargs.get("non_blocking", False)
    for value in (*args, kwargs.get("tensor")):
        if isinstance(value, c10lite.Tensor):
            device, dtype = value.device, value.dtype
        elif isinstance(value, c10lite.dtype):
            dtype = value
        elif isinstance(value, bool):
            non_blocking = value
        elif value is not None:
            device = value
    device = None if device is None else c10lite.device(device)
    return device, dtype, non_blocking, kwargs.get("memory_format")


def _softmax_backward_data(grad_output: Any, output: Any, dim: int, input_dtype: Any) -> Any:
    return (output * (grad_output - (grad_output * output).sum(dim, True))).to(input_dtype)


def _convert_indices_from_coo_to_csr(input: Any, size: int, *, out_int32: bool = False) -> Any:
    rows = c10lite.arange(size + 1, dtype=input.dtype, device=input.device)
    return c10lite.searchsorted(input.contiguous(), rows, out_int32=out_int32)


def _get_accelerator() -> Any:
    return c10lite.accelerator.current_accelerator() or c10lite.device("cpu")


def _excluding(keys: frozenset[str]) -> Any:
    """No op has a kernel for the key of a device that we lack."""
    return c10lite.dispatch.exclude_keys(*keys - {"AutocastMPS", "AutocastXPU"})


@dataclass(frozen=True)
class Placement:
    """Libraries make these as they are imported. They only describe, and no DTensor takes them."""

    def is_shard(self, dim: int | None = None) -> bool:
        return isinstance(self, Shard) and dim in (None, self.dim)

    def is_replicate(self) -> bool:
        return isinstance(self, Replicate)

    def is_partial(self) -> bool:
        return isinstance(self, Partial)


@dataclass(frozen=True)
class Replicate(Placement):
    pass


@dataclass(frozen=True)
class Shard(Placement):
    dim: int


@dataclass(frozen=True)
class Partial(Placement):
    reduce_op: str = "sum"


_KEYS = "ADInplaceOrView Autograd AutocastCPU AutocastCUDA AutocastMPS AutocastXPU CPU CUDA Meta"
_PLACEMENTS = {cls.__name__: cls for cls in (Placement, Replicate, Shard, Partial)}

# Private names for what c10lite has in public: by module, the module that has them.
ELSEWHERE: dict[str, dict[str, str]] = {
    "": {"StorageBase": "_C"},
    "_dynamo": dict.fromkeys(
        (
            "OptimizedModule",
            "allow_in_graph",
            "assume_constant_result",
            "disable",
            "is_compiling",
            "reset",
        ),
        "compiler",
    ),
    "_dynamo.eval_frame": {"OptimizedModule": "compiler"},
    "_functorch.vmap": {
        "Tensor": "_C",
        "vmap": "func",
        **dict.fromkeys(("tree_flatten", "tree_unflatten"), "utils._pytree"),
    },
    "_C": {"device": "_devices.device", "dtype": "_types.dtype"},
    "_C._nn": dict.fromkeys(("gelu", "linear", "softplus", "softshrink"), "nn.functional"),
    "_tensor": {"Tensor": "_C"},
    "_tensor_str": dict.fromkeys(("printoptions", "set_printoptions"), "_tensor.printing"),
    # Where an editor's completion finds them, and so where many programs import them from.
    "autograd.grad_mode": dict.fromkeys(
        ("enable_grad", "inference_mode", "no_grad", "set_grad_enabled"), "autograd"
    ),
    "autograd.variable": {"Variable": "autograd"},
    "functional": {"Tensor": "_C"},
    "nn.functional": {"Tensor": "_C"},
    "_VF": dict.fromkeys(
        ("gru", "gru_cell", "lstm", "lstm_cell", "rnn_relu", "rnn_tanh"), "_more_ops"
    ),
    "distributions.multivariate_normal": {
        "_precision_to_scale_tril": "distributions._multivariate"
    },
    "distributed.distributed_c10d": {"ProcessGroup": "distributed"},
}

# By the module's path below `torch`.
NAMES: dict[str, dict[str, Any]] = {
    "": {
        "_assert": _assert,
        "_assert_async": _check,
        "_cast_Long": lambda tensor, non_blocking=False: tensor.long(),
        "_check": _check,
        "_check_is_size": _check_is_size,
        "_check_tensor_all": lambda cond, message=None: _check(cond.all(), message),
        "_check_tensor_all_with": _check_tensor_all_with,
        "_check_with": _check_with,
        "_convert_indices_from_coo_to_csr": _convert_indices_from_coo_to_csr,
        "_has_compatible_shallow_copy_type": lambda a, b: a.layout == b.layout,
        "_segment_reduce": lambda *args, **kwargs: c10lite.segment_reduce(*args, **kwargs),
        "_shape_as_tensor": lambda x: c10lite.tensor(x.shape, dtype=c10lite.int64, device="cpu"),
        "_softmax_backward_data": _softmax_backward_data,
    },
    "__config__": {"show": lambda: f"c10lite {c10lite.__version__}, USE_MKL=OFF\n"},
    "__future__": {"get_swap_module_params_on_conversion": _false},
    "_C": {
        # A key is its name here, as in c10lite.dispatch.
        "DispatchKey": SimpleNamespace(**{name: name for name in _KEYS.split()}),
        "DispatchKeySet": lambda key: frozenset([key]),
        "_ExcludeDispatchKeyGuard": _excluding,
        "_are_functorch_transforms_active": _false,
        "_get_accelerator": _get_accelerator,
        "_get_cudnn_enabled": lambda: c10lite.backends.cudnn.enabled,
        "_get_default_device": lambda: c10lite.get_default_device().type,
        "_get_privateuse1_backend_name": lambda: "privateuseone",
        "_get_tracing_state": _nothing,
        "_is_alias_of": eager.is_alias_of,
        "_is_tracing": _false,
        "_jit_set_profiling_executor": _false,
        "_jit_set_profiling_mode": _false,
        "_len_torch_dispatch_stack": lambda: len(handles._live_modes),  # those of all threads
        "_log_api_usage_once": _nothing,
    },
    # The transforms of c10lite.func run on plain tensors, so there is nothing to unwrap or avoid.
    "_C._functorch": {
        "get_interpreter_stack": _nothing,
        "is_batchedtensor": _false,
        "is_functorch_wrapped_tensor": _false,
        "is_legacy_batchedtensor": _false,
    },
    "_C._nn": {"_parse_to": _parse_to},
    "_dynamo": {
        "graph_break": _nothing,
        "mark_dynamic": _nothing,
        "mark_static": _nothing,
        "mark_static_address": _nothing,
    },
    "_dynamo._trace_wrapped_higher_order_op": {"TransformGetItemToIndex": nullcontext},
    # Scripts assign to the compiler's settings, which mean nothing to eager code.
    "_dynamo.config": {
        "cache_size_limit": 8,
        "capture_scalar_outputs": False,
        "patch": eager.patch,
        "recompile_limit": 8,
    },
    "_dynamo.utils": {"is_compile_supported": _false},
    "_functorch.config": {},
    "_guards": {"active_fake_mode": _nothing},
    "_inductor.config": {"patch": eager.patch, "triton": SimpleNamespace()},
    "_logging": {"set_logs": _nothing},
    "_prims_common": {"is_contiguous_or_false": lambda tensor: tensor.is_contiguous()},
    "_utils": {
        "_get_available_device_type": eager.available_device_type,
        "_get_device_module": c10lite.get_device_module,
        "_flatten_dense_tensors": eager.flatten_dense_tensors,
        "_unflatten_dense_tensors": eager.unflatten_dense_tensors,
    },
    "backends": {"__allow_nonbracketed_mutation": nullcontext},
    "distributed.constants": {"default_pg_timeout": timedelta(minutes=30)},
    "distributed.tensor": _PLACEMENTS,
    "distributed.tensor.placement_types": _PLACEMENTS,
    "functional": {"F": c10lite.nn.functional},
    "nn.attention.flex_attention": {"_DEFAULT_SPARSE_BLOCK_SIZE": 128},
    "nn.utils._named_member_accessor": {"swap_tensor": eager.swap_tensor},
    "onnx": {"register_custom_op_symbolic": _nothing},
    "onnx.symbolic_helper": {"parse_args": lambda *kinds: _unchanged},
    "profiler": {"kineto_available": _false},
    "serialization": {"MAP_LOCATION": Any},
    "utils._python_dispatch": {
        "TorchDispatchMode": c10lite.DispatchMode,
        "_get_current_dispatch_mode": lambda: [None, *eager.dispatch_modes()][-1],
        "_get_current_dispatch_mode_stack": eager.dispatch_modes,
        "is_traceable_wrapper_subclass": _false,
    },
    "version": {"__version__": VERSION},
    "fx": {"wrap": _unchanged},
    "fx._pytree": {"register_pytree_flatten_spec": _nothing},
    "fx._symbolic_trace": {"is_fx_tracing": _false},
    "fx.experimental._config": {"patch": eager.patch},
    "fx.graph_module": {"_USER_PRESERVED_ATTRIBUTES_KEY": "_user_preserved_attributes"},
    "fx.experimental.symbolic_shapes": dict.fromkeys(
        ("guard_or_false", "guard_or_true", "statically_known_true"), bool
    ),
}
