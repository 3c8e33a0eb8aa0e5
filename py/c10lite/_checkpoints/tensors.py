"""Makes the tensors of a checkpoint, in place of the functions of PyTorch's that it names.

The arguments come from the file, so their types are checked before anything walks or prints them.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import MethodType
from typing import Any

from .. import _ops, nn
from .._binding.handles import new_instance
from .._binding.native import FormatError, lib
from .._exchange.memory import whole_storage
from .._exchange.numpy import copy_of_array
from .._tensor.tensor import Tensor
from .._types.dtype import BY_NAME, dtype
from .allowance import Allowance, allowance_for_objects
from .storages import Storages, swap_bytes

_Sizes = tuple[int, ...]
_ITEM_COST = 4  # in bytes of copied text; an item of a container takes two in a pickle, or more
_ITEM_BYTES = 128  # in an OrderedDict, the largest of the containers


@contextmanager
def _reporting_bad_tensor() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except (AttributeError, TypeError, ValueError, OverflowError, RuntimeError) as error:
        raise FormatError(f"load: a tensor in the file is damaged: {error}") from None


def _require(kind: Any, **fields: object) -> None:
    for name, value in fields.items():
        if not isinstance(value, kind):
            raise FormatError(
                f"load: a tensor in the file is damaged: its {name} is a {type(value).__name__}"
            )


def _require_layout(shape: _Sizes, strides: _Sizes) -> None:
    _require(tuple | list, shape=shape, strides=strides)
    for value in (*shape, *strides):
        _require(int, size_or_stride=value)


def _leaf(tensor: Tensor, requires_grad: bool) -> Tensor:
    _require(int, requires_grad=requires_grad)
    with _reporting_bad_tensor():
        return tensor.detach().requires_grad_(bool(requires_grad))


class TensorMaker:
    """The makers of one load. MAKERS has PyTorch's name for each."""

    def __init__(self, storages: Storages, is_trusted: bool) -> None:
        self.storages = storages
        self._converted: dict[object, tuple[Tensor, Tensor]] = {}
        container, slack = storages.container, math.inf if is_trusted else 2**16
        # A sound file may have the conjugate, the negative and both of each storage.
        self._conversions = Allowance(3 * container.record_bytes + slack, "copies of its storages")
        # A bytearray is copied twice, and all else once at most.
        self._copies = Allowance(2 * len(container.pickled) + slack, "copies of its containers")
        self.objects = allowance_for_objects(math.inf if is_trusted else container.file_bytes)

    def count_copy(self, value: Any) -> None:
        is_text = isinstance(value, str | bytes)
        self._copies.spend(len(value) * (1 if is_text else _ITEM_COST))
        self.objects.spend(len(value) * (1 if is_text else _ITEM_BYTES))

    def _convert(
        self,
        tensor: Tensor,
        how: object,
        convert: Callable[[Tensor], Tensor],
        kind: dtype | None = None,
    ) -> Tensor:
        """The same view of a converted storage: views may be many, and far larger than that."""
        key = (lib.c10l_storage_id(tensor._handle), tensor.dtype, how)
        if key not in self._converted:
            storage = whole_storage(tensor, tensor.dtype)
            if not storage.is_meta:
                self._conversions.spend(storage.numel() * (kind or storage.dtype).itemsize)
            # The original is kept, so that its id is not reused.
            self._converted[key] = convert(storage), storage
        layout = (tensor.shape, tensor.stride(), tensor.storage_offset())
        return _ops.as_strided(self._converted[key][0], *layout)

    def _set_attributes(self, tensor: Tensor, state: Any) -> None:
        attributes, slots = state if type(state) is tuple and len(state) == 2 else (state, None)
        _require(dict | None, state=attributes, slots=slots)
        self.count_copy(attributes or ())
        self.count_copy(slots or ())
        vars(tensor).update(dict.items(attributes or {}))
        for name, value in dict.items(slots or {}):
            _require(str, slot=name)
            if hasattr(Tensor, name):
                raise FormatError(f"load: a tensor in the file is damaged: it sets {name[:80]!r}")
            setattr(tensor, name, value)

    def tensor_v1(self, storage: Tensor, offset: int, shape: _Sizes, strides: _Sizes) -> Tensor:
        return self.tensor_v2(storage, offset, shape, strides, False, None)

    def tensor_v2(self, *fields: Any) -> Tensor:
        """It has no field for the dtype, which is that of its storage."""
        with_dtype: Any = (*fields[:6], None, *fields[6:])
        return self.tensor_v3(*with_dtype)

    def tensor_v3(
        self,
        storage: Tensor,
        offset: int,
        shape: _Sizes,
        strides: _Sizes,
        requires_grad: bool,
        hooks: object,
        kind: dtype | None,
        pending: dict[str, bool] | None = None,
    ) -> Tensor:
        _require(Tensor, storage=storage)
        _require(int, offset=offset)
        _require(dtype | None, dtype=kind)
        _require(dict | None, metadata=pending)
        _require_layout(shape, strides)
        with _reporting_bad_tensor():
            start = _ops.view_dtype(_ops.as_strided(storage, [0], [1]), kind or storage.dtype)
            tensor = _ops.as_strided(start, shape, strides, start.storage_offset() + offset)
            is_untyped = storage.dtype is BY_NAME["uint8"] and tensor.element_size() > 1
            if is_untyped and self.storages.container.is_big_endian:
                tensor = self._convert(tensor, "swap", swap_bytes)
            for name, op in (("conj", _ops.conj), ("neg", _ops.neg)):  # PyTorch puts these off
                if dict.get(pending or {}, name) is True:
                    tensor = self._convert(tensor, name, op)
        return _leaf(tensor, requires_grad)

    def meta_tensor(self, kind: dtype, shape: _Sizes, strides: _Sizes, grad: bool) -> Tensor:
        _require(dtype, dtype=kind)
        _require_layout(shape, strides)
        with _reporting_bad_tensor():
            last = sum((size - 1) * stride for size, stride in zip(shape, strides, strict=True))
            storage = _ops.empty(0 if 0 in shape else last + 1, dtype=kind, device="meta")
            tensor = _ops.as_strided(storage, shape, strides)
        return _leaf(tensor, grad)

    def device_tensor(self, data: Tensor, kind: dtype, location: str, grad: bool) -> Tensor:
        """One from a device with no storages, such as XLA, which was saved by way of the CPU."""
        _require(Tensor, data=data)
        _require(dtype, dtype=kind)
        _require(str, device=location)
        placement = self.storages.placement
        target = data.device if placement.function else placement.device_for(location)
        with _reporting_bad_tensor():
            if (data.dtype, data.device) != (kind, target):
                data = self._convert(data, (kind, target), lambda x: _ops.to(x, kind, target), kind)
        return _leaf(data, grad)

    def device_tensor_from_array(self, array: Any, *fields: Any) -> Tensor:
        import numpy

        _require(numpy.ndarray, data=array)
        self._conversions.spend(array.nbytes)
        return self.device_tensor(copy_of_array(array), *fields)

    def parameter(
        self, data: Tensor, grad: bool, hooks: object = None, state: Any = None
    ) -> Tensor:
        _require(Tensor, data=data)
        parameter: Tensor = nn.Parameter(data, _leaf(data, grad).requires_grad)
        self._set_attributes(parameter, state)
        return parameter

    def of_class(self, make: Any, cls: type[Tensor], fields: Any, state: Any) -> Tensor:
        """A tensor with attributes, or of a subclass."""
        is_maker = isinstance(make, MethodType) and make.__self__ is self
        is_class = isinstance(cls, type) and issubclass(cls, Tensor)
        if not (is_maker and is_class and type(fields) is tuple):
            raise FormatError("load: a tensor with attributes or a class of its own is damaged")
        tensor = new_instance(cls, make(*fields))
        if (set_state := getattr(cls, "__setstate__", None)) is not None:
            set_state(tensor, state)
        else:
            self._set_attributes(tensor, state)
        return tensor


# PyTorch allows all of these with weights_only=True.
MAKERS: dict[str, Callable[..., Tensor]] = {
    "torch._tensor._rebuild_from_type_v2": TensorMaker.of_class,
    "torch._utils._rebuild_device_tensor_from_cpu_tensor": TensorMaker.device_tensor,
    "torch._utils._rebuild_device_tensor_from_numpy": TensorMaker.device_tensor_from_array,
    "torch._utils._rebuild_meta_tensor_no_storage": TensorMaker.meta_tensor,
    "torch._utils._rebuild_parameter": TensorMaker.parameter,
    "torch._utils._rebuild_parameter_with_state": TensorMaker.parameter,
    "torch._utils._rebuild_tensor": TensorMaker.tensor_v1,
    "torch._utils._rebuild_tensor_v2": TensorMaker.tensor_v2,
    "torch._utils._rebuild_tensor_v3": TensorMaker.tensor_v3,
}
