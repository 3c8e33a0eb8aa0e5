"""Values of PyTorch as values of c10lite, and back. Nothing here runs an op that is under test."""

import os
from functools import partial

import torch

import c10lite
from c10lite._binding.handles import wrap
from c10lite._binding.native import check, ffi, lib, own

# Where c10lite runs what PyTorch runs on the CPU.
DEVICE = os.environ.get("C10LITE_TEST_DEVICE", "cpu")
CONSTANTS = (torch.dtype, torch.memory_format, torch.layout)


def name_of(constant):
    return str(constant).rpartition(".")[2]


def pointer(address):
    return ffi.cast("void *", address)


class Converter:
    """Copies arguments, keeping their strides and which of them share memory."""

    def __init__(self):
        self.storages = {}
        self.pairs = []  # each tensor of PyTorch with its copy

    def __call__(self, value):
        if isinstance(value, torch.Tensor):
            return self.tensor(value)
        if isinstance(value, CONSTANTS):
            return getattr(c10lite, name_of(value))
        if isinstance(value, torch.device) or (isinstance(value, str) and value == "cpu"):
            return c10lite.device(DEVICE if str(value) == "cpu" else str(value))
        if isinstance(value, torch.nn.PairwiseDistance):
            return partial(c10lite.pairwise_distance, p=value.norm, eps=value.eps)
        if isinstance(value, dict):
            return {key: self(item) for key, item in value.items()}
        if isinstance(value, slice):
            return slice(self(value.start), self(value.stop), self(value.step))
        if isinstance(value, (list, tuple)):
            return (list if isinstance(value, list) else tuple)(map(self, value))
        return value

    def tensor(self, theirs):
        for known, ours in self.pairs:
            if known is theirs:
                return ours
        ours = self.copy_of(theirs.resolve_conj().resolve_neg())
        self.pairs.append((theirs, ours))
        return ours

    def copy_of(self, theirs):
        if theirs.is_meta:
            return c10lite.empty(theirs.shape, dtype=self(theirs.dtype), device="meta")
        storage = theirs.untyped_storage()
        key = storage._cdata, theirs.dtype
        if key not in self.storages:
            count = storage.nbytes() // theirs.itemsize
            data, code = pointer(storage.data_ptr()), self(theirs.dtype)._dtype_code
            flat = wrap(own(lib.c10l_tensor_from_data, data, [count], 1, code))
            self.storages[key] = storage, flat.to(DEVICE)
        flat = self.storages[key][1]
        return flat.as_strided(theirs.shape, theirs.stride(), theirs.storage_offset())


def to_torch(ours):
    theirs = torch.empty(tuple(ours.shape), dtype=getattr(torch, name_of(ours.dtype)))
    if theirs.numel():
        check(
            lib.c10l_tensor_to_data(
                ours._handle, pointer(theirs.data_ptr()), ours.dtype._dtype_code
            )
        )
    return theirs


def share_storage(a, b):
    if isinstance(a, torch.Tensor):
        return a.untyped_storage()._cdata == b.untyped_storage()._cdata
    return lib.c10l_shares_storage(a._handle, b._handle)
