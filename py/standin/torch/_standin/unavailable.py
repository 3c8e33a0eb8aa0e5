"""PyTorch's names that cannot work here. They can be imported and subclassed, but not used."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from typing import Any, NoReturn

# For each feature: its modules, by their paths below `torch`, with their names.
_FEATURES = {
    "DTensor or device meshes": {
        "distributed": "DeviceMesh init_device_mesh",
        "distributed._functional_collectives": "all_to_all_single_autograd wait_tensor",
        "distributed._tensor": "DTensor",
        "distributed._tensor.experimental": "implicit_replication",
        "distributed.device_mesh": "DeviceMesh init_device_mesh",
        "distributed.tensor": "DTensor distribute_module distribute_tensor",
        "distributed.tensor._utils": "compute_local_shape_and_global_offset",
        "distributed.tensor.experimental": "context_parallel implicit_replication",
        "distributed.tensor.placement_types": "_StridedShard",
    },
    "FSDP": {
        "distributed._composable.fsdp": "FSDPModule fully_shard",
        "distributed.algorithms.join": "Join",
        "distributed.fsdp": """BackwardPrefetch CPUOffload CPUOffloadPolicy FSDPModule
            FullStateDictConfig FullyShardedDataParallel MixedPrecision MixedPrecisionPolicy
            OffloadPolicy ShardingStrategy StateDictType
            fully_shard register_fsdp_forward_method""",
        "distributed.fsdp.fully_sharded_data_parallel": """FullOptimStateDictConfig
            FullStateDictConfig FullyShardedDataParallel ShardedOptimStateDictConfig
            ShardedStateDictConfig ShardingStrategy StateDictType""",
        "distributed.fsdp.sharded_grad_scaler": "ShardedGradScaler",
        "distributed.fsdp.wrap": """_or_policy lambda_auto_wrap_policy size_based_auto_wrap_policy
            transformer_auto_wrap_policy""",
    },
    "distributed checkpoints": {
        "distributed.checkpoint": "FileSystemReader FileSystemWriter load save",
        "distributed.checkpoint._consolidate_hf_safetensors": "consolidate_safetensors_files",
        "distributed.checkpoint.default_planner": "DefaultLoadPlanner DefaultSavePlanner",
        "distributed.checkpoint.hf_storage": "HuggingFaceStorageReader HuggingFaceStorageWriter",
        "distributed.checkpoint.state_dict": """StateDictOptions get_model_state_dict
            get_optimizer_state_dict set_model_state_dict set_optimizer_state_dict""",
    },
    "graphs of fx or a compiler": {
        "": "SymBool SymFloat",
        "_C": "Graph Node Value",
        "_custom_ops": "get_ctx",
        "_higher_order_ops.associative_scan": "associative_scan",
        "fx": "Graph GraphModule Interpreter Node Proxy Tracer symbolic_trace",
        "fx._symbolic_trace": "compatibility",
        "fx.experimental.symbolic_shapes": "GuardOnDataDependentSymNode",
        "fx.graph_module": "GraphModule _CodeOnlyModule _copy_attr",
        "fx.node": "Node Target",
        "fx.proxy": "Proxy",
        "nn.attention.flex_attention": """AuxRequest BlockMask and_masks create_block_mask
            flex_attention or_masks""",
    },
    "CUDA graphs": {"cuda": "CUDAGraph graph"},
    "DataParallel over several devices": {
        "nn.parallel.scatter_gather": "gather scatter",
    },
    "hooks for the communication of DistributedDataParallel": {
        "distributed.algorithms.ddp_comm_hooks.default_hooks": """allreduce_hook bf16_compress_hook
            bf16_compress_wrapper fp16_compress_hook fp16_compress_wrapper""",
        "distributed.algorithms.ddp_comm_hooks.powerSGD_hook": """PowerSGDState
            batched_powerSGD_hook powerSGD_hook""",
    },
    "elastic launcher; see torchrun": {
        "distributed.elastic.multiprocessing.api": "SignalException",
        "distributed.elastic.multiprocessing.errors": "ChildFailedError",
        "distributed.launcher.api": "LaunchConfig elastic_launch",
    },
    "remote procedure calls": {
        "distributed.rpc": "RRef init_rpc remote rpc_async rpc_sync shutdown",
    },
    "compressed sparse layouts": {
        "": "sparse_bsc sparse_bsr sparse_csc sparse_csc_tensor sparse_csr sparse_csr_tensor",
    },
    "sparse gradients": {"optim": "SparseAdam"},
    "masked tensors": {"masked": "MaskedTensor masked_tensor"},
    "expanded weights; see torch.func.vmap": {
        "nn.utils._per_sample_grad": "call_for_per_sample_grads",
    },
    "nested tensors": {"": "jagged"},
    "dtypes of packed bits": {"": "bits16 bits1x8 bits2x4 bits4x2 bits8 float4_e2m1fn_x2"},
    "batched tensors, since its vmap is a loop": {
        "_C._functorch": "_add_batch_dim _remove_batch_dim",
        "_functorch.vmap": """_add_batch_dim _broadcast_to_and_flatten _get_name
            _maybe_remove_batch_dim""",
    },
    "functional modules; see torch.func.functional_call": {
        "_functorch.make_functional": """FunctionalModule FunctionalModuleWithBuffers
            make_functional make_functional_with_buffers""",
    },
    "Kineto profiler or NVTX ranges": {
        "autograd": "_profiler_enabled",
        "autograd.profiler": "emit_nvtx",
    },
    "selective checkpoints": {
        "utils.checkpoint": "CheckpointPolicy create_selective_checkpoint_contexts",
    },
    "such layer; see LocalResponseNorm": {"nn": "CrossMapLRN2d", "nn.modules": "CrossMapLRN2d"},
    "DataPipes": {
        "utils.data": "IterDataPipe MapDataPipe",
        "utils.data.datapipes.iter.combinatorics": "ShufflerIterDataPipe",
    },
    "Python printer of tensors": {"_tensor_str": "PRINT_OPTS _tensor_str"},
    "distributed optimizers": {
        "distributed.algorithms.ddp_comm_hooks.post_localSGD_hook": "PostLocalSGDState",
        "distributed.optim": "DistributedOptimizer PostLocalSGDOptimizer ZeroRedundancyOptimizer",
    },
    "TorchScript": {
        "": "DeviceObjType PyTorchFileReader ScriptFunction ScriptModule TensorType",
        "jit": """RecursiveScriptModule ScriptFunction ScriptModule freeze load save trace
            trace_module""",
    },
    "ONNX export": {
        "onnx": "ONNXProgram",
        "onnx.symbolic_opset9": "masked_fill softmax",
        "onnx.symbolic_opset11": "",
    },
    "quantized dtypes; see c10lite.quantization.quantize_": {
        "": "qint8 qint32 quantize_per_channel quantize_per_tensor quint4x2 quint8",
        "ao.quantization": """DeQuantStub QConfig QuantStub convert fuse_modules fuse_modules_qat
            prepare prepare_qat quantize_dynamic""",
        "nn.quantized": "FloatFunctional",
        "quantization": "quantize_dynamic",
    },
    "libtorch for an extension to link": {
        "utils.cpp_extension": "BuildExtension CUDAExtension CppExtension load load_inline",
        "utils.file_baton": "FileBaton",
    },
}
# Those of `torch.ops.aten`, which libraries use as keys.
OPS = ("_pin_memory", "_sparse_addmm", "_sparse_mm_reduce_impl")


class _Unavailable(type):
    """The class of a class that cannot be used."""

    _refusal: str

    def __call__(cls, *args: Any, **kwargs: Any) -> NoReturn:
        raise NotImplementedError(cls._refusal)

    def __getattr__(cls, name: str) -> NoReturn:
        raise AttributeError(f"{name}: {cls._refusal}")


def _make(path: str, name: str, feature: str) -> Any:
    module = f"torch.{path}".rstrip(".")
    refusal = f"{module}.{name} cannot work: this torch is c10lite, which has no {feature}"
    if name.lstrip("_")[0].isupper():
        return _Unavailable(name, (), {"__module__": module, "_refusal": refusal})

    def refuse(*args: Any, **kwargs: Any) -> NoReturn:
        raise NotImplementedError(refusal)

    refuse.__module__, refuse.__name__, refuse.__qualname__ = module, name, name
    return refuse


@cache
def op(name: str) -> Any:
    packet = _make("ops.aten", name, "such op")
    packet.default = packet
    return packet


def _makers() -> dict[str, dict[str, Callable[[], Any]]]:
    """A feature's name is one object in all its modules."""
    makers: dict[str, dict[str, Callable[[], Any]]] = {}
    for feature, modules in _FEATURES.items():
        first: dict[str, Callable[[], Any]] = {}
        for path, names in modules.items():
            makers.setdefault(path, {})
            for name in names.split():
                make = first.setdefault(name, cache(partial(_make, path, name, feature)))
                makers[path][name] = make
    return makers


NAMES = _makers()
