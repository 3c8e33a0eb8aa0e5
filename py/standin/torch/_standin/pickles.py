"""Lets what the `pickle` module writes of tensors move between the stand-in and PyTorch.

Checkpoints need none of this, since `save` and `load` translate the names themselves.
"""

from __future__ import annotations

import copyreg
import io
from collections import OrderedDict
from typing import Any

import c10lite
from c10lite import Tensor
from c10lite._binding.handles import new_instance, plain_alias
from c10lite._binding.publish import RESULT_TYPES
from c10lite.serialization import _set_state


def _load_from_bytes(checkpoint: bytes) -> Any:
    """Whoever unpickles has already trusted the data."""
    return c10lite.load(io.BytesIO(checkpoint), weights_only=False)


def _reduce(tensor: Tensor) -> tuple[Any, ...]:
    """A checkpoint within the pickle, which is how PyTorch pickles a storage."""
    c10lite.save(plain_alias(tensor).requires_grad_(tensor.requires_grad), file := io.BytesIO())
    if attributes := vars(tensor):
        return _rebuild_from_type_v2, (_load_from_bytes, Tensor, (file.getvalue(),), attributes)
    return _load_from_bytes, (file.getvalue(),)


def _reduce_parameter(parameter: Tensor) -> tuple[Any, ...]:
    fields = plain_alias(parameter), parameter.requires_grad, OrderedDict[int, Any]()
    return _rebuild_parameter_with_state, (*fields, vars(parameter))


def _rebuild_tensor_v2(storage: Any, *fields: Any) -> Tensor:
    return _rebuild_tensor_v3(storage, *fields[:5], storage.dtype, *fields[5:])  # type: ignore[call-arg]


def _rebuild_tensor_v3(
    storage: Tensor,  # as `load` gives it
    storage_offset: int,
    size: tuple[int, ...],
    stride: tuple[int, ...],
    requires_grad: bool,
    backward_hooks: object,
    dtype: c10lite.dtype,
    metadata: dict[str, bool] | None = None,
) -> Tensor:
    tensor = storage[:0].view(dtype).as_strided(size, stride, storage_offset)
    for name, op in (("conj", c10lite.conj), ("neg", c10lite.neg)):  # PyTorch puts these off
        if metadata and metadata.get(name):
            tensor = op(tensor)
    return tensor.detach().requires_grad_(requires_grad)


def _rebuild_meta_tensor_no_storage(dtype: Any, size: Any, stride: Any, grad: bool) -> Tensor:
    return c10lite.empty_strided(size, stride, dtype=dtype, device="meta").requires_grad_(grad)


def _rebuild_parameter(data: Tensor, requires_grad: bool, backward_hooks: object) -> Tensor:
    return c10lite.nn.Parameter(data, requires_grad)


def _rebuild_parameter_with_state(data: Tensor, grad: bool, hooks: object, state: Any) -> Tensor:
    _set_state(parameter := _rebuild_parameter(data, grad, hooks), state)
    return parameter


def _rebuild_from_type_v2(make: Any, cls: type[Tensor], arguments: Any, state: Any) -> Tensor:
    _set_state(tensor := new_instance(cls, make(*arguments)), state)
    return tensor


def _adapt_result_type(result_type: Any) -> None:
    """PyTorch makes a named result, as of `max`, from a sequence. A pickle adds a dict."""
    from_fields = result_type.__new__

    def new(cls: type, *fields: Any, **named: Any) -> Any:
        is_pickled = len(fields) == 2 and type(fields[1]) is dict and type(fields[0]) is tuple
        is_sequence = len(fields) == 1 and isinstance(fields[0], list | tuple) and not named
        return from_fields(cls, *(fields[0] if is_pickled or is_sequence else fields), **named)

    result_type.__new__ = new
    copyreg.pickle(result_type, lambda result: (result_type, (tuple(result), {})))


def adapt_new_result_types() -> None:
    for result_type in {*RESULT_TYPES.values()}.difference(copyreg.dispatch_table):
        _adapt_result_type(result_type)


_MAKERS: dict[str, list[Any]] = {
    "_tensor": [_rebuild_from_type_v2],
    "_utils": [
        _rebuild_meta_tensor_no_storage,
        _rebuild_parameter,
        _rebuild_parameter_with_state,
        _rebuild_tensor_v2,
        _rebuild_tensor_v3,
    ],
    "storage": [_load_from_bytes],
}
# By the module's path below `torch`.
NAMES = {path: {make.__name__: make for make in makers} for path, makers in _MAKERS.items()}
# A model may keep a function, which PyTorch pickles as an attribute of one of these.
NAMES["_C"] = {"TensorBase": Tensor, "_VariableFunctionsClass": c10lite}


def install() -> None:
    for path, makers in _MAKERS.items():
        for make in makers:
            make.__module__ = f"torch.{path}"
    copyreg.pickle(Tensor, _reduce)
    copyreg.pickle(c10lite.nn.Parameter, _reduce_parameter)
