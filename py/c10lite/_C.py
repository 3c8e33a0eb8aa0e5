"""The names of `torch._C` that programs use."""

from ._binding.handles import call_without_dispatch, call_without_override
from ._dispatch.overriding import DisableTorchFunction as DisableTorchFunction
from ._dispatch.overriding import DisableTorchFunctionSubclass as DisableTorchFunctionSubclass
from ._dispatch.overriding import has_mode, state
from ._tensor.tensor import Tensor
from .storage import UntypedStorage

StorageBase = UntypedStorage
TensorBase = _TensorBase = Tensor
_TensorMeta = type(Tensor)
_disabled_torch_dispatch_impl = call_without_dispatch
_disabled_torch_function_impl = call_without_override
_is_torch_function_mode_enabled = has_mode


def _is_torch_function_enabled() -> bool:
    return not (state.without_subclasses or state.without_any)
