"""A small tensor runtime with PyTorch's names and semantics: `import c10lite as torch`."""

from functools import partial as _partial
from math import e as e
from math import inf as inf
from math import nan as nan
from math import pi as pi
from typing import TYPE_CHECKING

from . import _moved
from . import autograd as autograd
from . import backends as backends
from . import cpu as cpu
from . import dispatch as dispatch
from . import functional as functional
from . import nn as nn
from . import ops as ops
from . import random as random
from . import return_types as return_types
from . import serialization as serialization
from ._binding import made_modules as _made_modules
from ._binding.late_import import adopt_names as _adopt_names
from ._binding.late_import import find_late as _find_late
from ._binding.late_import import import_late as _import_late
from ._binding.native import FormatError as FormatError
from ._binding.native import OutOfMemoryError as OutOfMemoryError
from ._binding.native import decode as _decode
from ._binding.native import lib as _lib
from ._binding.publish import publish as _publish
from ._checkpoints.checkpoint import load as load
from ._checkpoints.checkpoint import save as save
from ._devices.accelerator import Event as Event
from ._devices.accelerator import get_device_module as get_device_module
from ._devices.accelerator import importable_module as _importable_module
from ._devices.device import device as device
from ._devices.device import get_default_device as get_default_device
from ._devices.device import set_default_device as set_default_device
from ._dispatch.modes import DispatchMode as DispatchMode
from ._exchange.dlpack import from_dlpack as from_dlpack
from ._exchange.dlpack import to_dlpack as to_dlpack
from ._exchange.numpy import from_numpy as from_numpy
from ._ops import *  # noqa: F403
from ._tensor.legacy import BFloat16Tensor as BFloat16Tensor
from ._tensor.legacy import BoolTensor as BoolTensor
from ._tensor.legacy import ByteTensor as ByteTensor
from ._tensor.legacy import CharTensor as CharTensor
from ._tensor.legacy import DoubleTensor as DoubleTensor
from ._tensor.legacy import FloatTensor as FloatTensor
from ._tensor.legacy import HalfTensor as HalfTensor
from ._tensor.legacy import IntTensor as IntTensor
from ._tensor.legacy import LongTensor as LongTensor
from ._tensor.legacy import ShortTensor as ShortTensor
from ._tensor.legacy import find_cuda_type as _find_cuda_type
from ._tensor.legacy import set_default_tensor_type as set_default_tensor_type
from ._tensor.legacy import typename as typename
from ._tensor.lists import as_tensor as as_tensor
from ._tensor.lists import tensor as tensor
from ._tensor.printing import set_printoptions as set_printoptions
from ._tensor.tensor import Tensor as Tensor
from ._tensor.tensor import get_device as get_device
from ._tensor.tensor import is_complex as is_complex
from ._tensor.tensor import is_floating_point as is_floating_point
from ._tensor.tensor import is_inference as is_inference
from ._tensor.tensor import is_signed as is_signed
from ._tensor.tensor import is_tensor as is_tensor
from ._tensor.tensor import numel as numel
from ._tensor.tensor import result_type as result_type
from ._threads import threadpoolctl as _threadpoolctl
from ._threads.grad_mode import enable_grad as enable_grad
from ._threads.grad_mode import inference_mode as inference_mode
from ._threads.grad_mode import is_grad_enabled as is_grad_enabled
from ._threads.grad_mode import is_inference_mode_enabled as is_inference_mode_enabled
from ._threads.grad_mode import no_grad as no_grad
from ._threads.grad_mode import set_grad_enabled as set_grad_enabled
from ._threads.parallel import get_num_interop_threads as get_num_interop_threads
from ._threads.parallel import get_num_threads as get_num_threads
from ._threads.parallel import get_thread_num as get_thread_num
from ._threads.parallel import in_parallel_region as in_parallel_region
from ._threads.parallel import parallel_for as parallel_for
from ._threads.parallel import parallel_reduce as parallel_reduce
from ._threads.parallel import set_num_interop_threads as set_num_interop_threads
from ._threads.parallel import set_num_threads as set_num_threads
from ._threads.state import ThreadLocalState as ThreadLocalState
from ._threads.state import is_flush_denormal_enabled as is_flush_denormal_enabled
from ._threads.state import propagate_state as propagate_state
from ._threads.state import set_flush_denormal as set_flush_denormal
from ._types.dtype import BY_NAME as _DTYPES
from ._types.dtype import can_cast as can_cast
from ._types.dtype import dtype as dtype
from ._types.dtype import get_default_dtype as get_default_dtype
from ._types.dtype import promote_types as promote_types
from ._types.dtype import set_default_dtype as set_default_dtype
from ._types.dtype_limits import finfo as finfo
from ._types.dtype_limits import iinfo as iinfo
from ._types.generator import Generator as Generator
from ._types.generator import default_generator as default_generator
from ._types.options import layout as layout
from ._types.options import memory_format as memory_format
from ._types.size import Size as Size
from .autograd.anomaly_mode import is_anomaly_check_nan_enabled as is_anomaly_check_nan_enabled
from .autograd.anomaly_mode import is_anomaly_enabled as is_anomaly_enabled
from .autograd.anomaly_mode import set_anomaly_enabled as set_anomaly_enabled
from .functional import einsum as einsum
from .functional import lu as lu
from .functional import meshgrid as meshgrid
from .functional import nonzero as nonzero
from .functional import norm as norm
from .functional import tensordot as tensordot
from .random import get_rng_state as get_rng_state
from .random import initial_seed as initial_seed
from .random import manual_seed as manual_seed
from .random import seed as seed
from .random import set_rng_state as set_rng_state

# These are imported on first use, which keeps `import c10lite` fast.
if TYPE_CHECKING:
    from . import _C as _C
    from . import accelerator as accelerator
    from . import amp as amp
    from . import compiler as compiler
    from . import distributed as distributed
    from . import distributions as distributions
    from . import export as export
    from . import fft as fft
    from . import func as func
    from . import futures as futures
    from . import hub as hub
    from . import jit as jit
    from . import library as library
    from . import linalg as linalg
    from . import masked as masked
    from . import mps as mps
    from . import multiprocessing as multiprocessing
    from . import onnx as onnx
    from . import optim as optim
    from . import overrides as overrides
    from . import profiler as profiler
    from . import quantization as quantization
    from . import quasirandom as quasirandom
    from . import safetensors as safetensors
    from . import signal as signal
    from . import sparse as sparse
    from . import special as special
    from . import storage as storage
    from . import testing as testing
    from . import torch_version as torch_version
    from . import types as types
    from . import utils as utils
    from . import version as version
    from . import xpu as xpu
    from ._devices.precision import *  # noqa: F403
    from ._devices.streams import Stream as Stream
    from ._dispatch.sym_int import SymInt as SymInt
    from ._dispatch.sym_int import sym_float as sym_float
    from ._dispatch.sym_int import sym_int as sym_int
    from ._dispatch.sym_int import sym_ite as sym_ite
    from ._dispatch.sym_int import sym_max as sym_max
    from ._dispatch.sym_int import sym_min as sym_min
    from ._dispatch.sym_int import sym_not as sym_not
    from ._dispatch.sym_int import sym_sum as sym_sum
    from ._functions.copies import *  # noqa: F403
    from ._functions.layers import *  # noqa: F403
    from ._functions.memory import *  # noqa: F403
    from ._functions.ranges import *  # noqa: F403
    from ._functions.reduce import *  # noqa: F403
    from ._functions.shapes import *  # noqa: F403
    from ._more_ops import *  # noqa: F403
    from ._tensor.sparse import *  # noqa: F403
    from ._threads.tasks import ThreadPool as ThreadPool
    from ._threads.tasks import launch as launch
    from .amp.autocast_mode import autocast as autocast
    from .amp.autocast_mode import clear_autocast_cache as clear_autocast_cache
    from .amp.autocast_mode import get_autocast_cpu_dtype as get_autocast_cpu_dtype
    from .amp.autocast_mode import get_autocast_dtype as get_autocast_dtype
    from .amp.autocast_mode import get_autocast_gpu_dtype as get_autocast_gpu_dtype
    from .amp.autocast_mode import is_autocast_cache_enabled as is_autocast_cache_enabled
    from .amp.autocast_mode import is_autocast_cpu_enabled as is_autocast_cpu_enabled
    from .amp.autocast_mode import is_autocast_enabled as is_autocast_enabled
    from .amp.autocast_mode import set_autocast_dtype as set_autocast_dtype
    from .amp.autocast_mode import set_autocast_enabled as set_autocast_enabled
    from .amp.grad_scaler import GradScaler as GradScaler
    from .compiler import compile as compile
    from .func import vmap as vmap
    from .futures import Future as Future
else:
    _LATE_MODULES = (
        "_C",
        "accelerator",
        "amp",
        "compiler",
        "distributed",
        "distributions",
        "export",
        "fft",
        "func",
        "futures",
        "hub",
        "jit",
        "library",
        "linalg",
        "masked",
        "mps",
        "multiprocessing",
        "onnx",
        "optim",
        "overrides",
        "profiler",
        "quantization",
        "quasirandom",
        "safetensors",
        "signal",
        "sparse",
        "special",
        "storage",
        "testing",
        "torch_version",
        "types",
        "utils",
        "version",
        "xpu",
    )
    _LATE_OPS = tuple(
        f"{__name__}.{name}"
        for name in (
            "_functions.reduce",
            "_functions.shapes",
            "_functions.layers",
            "_more_ops",
            "_devices.precision",
            "_tensor.sparse",
            "_functions.memory",
            "_functions.copies",
        )
    )
    _AUTOCAST_NAMES = (
        "autocast",
        "clear_autocast_cache",
        "get_autocast_cpu_dtype",
        "get_autocast_dtype",
        "get_autocast_gpu_dtype",
        "is_autocast_cache_enabled",
        "is_autocast_cpu_enabled",
        "is_autocast_enabled",
        "set_autocast_dtype",
        "set_autocast_enabled",
    )
    _SYMBOLIC_NAMES = (
        "SymInt",
        "sym_float",
        "sym_int",
        "sym_ite",
        "sym_max",
        "sym_min",
        "sym_not",
        "sym_sum",
    )
    _LATE_NAMES = {
        "compile": "compiler",
        "vmap": "func",
        "Future": "futures",
        "Stream": "_devices.streams",
        "GradScaler": "amp.grad_scaler",
        **dict.fromkeys(_AUTOCAST_NAMES, "amp.autocast_mode"),
        **dict.fromkeys(("ThreadPool", "launch"), "_threads.tasks"),
        **dict.fromkeys(_SYMBOLIC_NAMES, "_dispatch.sym_int"),
    }

    def __getattr__(name: str) -> object:
        if name in _LATE_MODULES:
            return _import_late(f"{__name__}.{name}")
        if name in _LATE_NAMES:
            module = _import_late(f"{__name__}.{_LATE_NAMES[name]}")
            return globals().setdefault(name, getattr(module, name))
        if name == "range":  # kept out of the globals, so that `import *` leaves Python's own
            function = _import_late(f"{__name__}._functions.ranges").range
            _publish({"__name__": __name__, name: function})
            return function
        if name == "__all__":  # `import *` asks for it, and gave these modules in release 0.1.0
            _import_late(f"{__name__}.linalg")
            _import_late(f"{__name__}.profiler")
        if name.startswith("_foreach_"):
            return _find_late(globals(), (f"{__name__}._functions.foreach",), name)
        return _find_late(globals(), _LATE_OPS, name)

    def __dir__() -> list[str]:
        _adopt_names(globals(), _LATE_OPS)
        return [*{*globals(), *_LATE_MODULES, *_LATE_NAMES, "range"}]


_threadpoolctl.register_when_imported()
_moved.install()
_made_modules.install()

__version__ = _decode(_lib.c10l_version())

cuda = _importable_module("cuda")
vars(cuda)["__getattr__"] = _partial(_find_cuda_type, vars(cuda))
sim = _importable_module("sim")

newaxis = None

strided = layout.strided
sparse_coo = layout.sparse_coo
preserve_format = memory_format.preserve_format
contiguous_format = memory_format.contiguous_format
legacy_contiguous_format = contiguous_format
channels_last = memory_format.channels_last
channels_last_3d = memory_format.channels_last_3d

bool = _DTYPES["bool"]
uint8 = _DTYPES["uint8"]
uint16 = _DTYPES["uint16"]
uint32 = _DTYPES["uint32"]
uint64 = _DTYPES["uint64"]
int8 = _DTYPES["int8"]
int16 = short = _DTYPES["int16"]
int32 = int = _DTYPES["int32"]
int64 = long = _DTYPES["int64"]
float8_e4m3fn = _DTYPES["float8_e4m3fn"]
float8_e5m2 = _DTYPES["float8_e5m2"]
float8_e4m3fnuz = _DTYPES["float8_e4m3fnuz"]
float8_e5m2fnuz = _DTYPES["float8_e5m2fnuz"]
float8_e8m0fnu = _DTYPES["float8_e8m0fnu"]
float16 = half = _DTYPES["float16"]
bfloat16 = _DTYPES["bfloat16"]
float32 = float = _DTYPES["float32"]
float64 = double = _DTYPES["float64"]
complex32 = chalf = _DTYPES["complex32"]
complex64 = cfloat = _DTYPES["complex64"]
complex128 = cdouble = _DTYPES["complex128"]

_publish(globals())
del TYPE_CHECKING
