"""Reading safetensors files."""

import os

from . import _device
from ._handles import wrap
from ._native import checked, decode, encode_path, lib, own
from ._tensor import Tensor

__all__ = ["load_file"]


def load_file(
    filename: str | os.PathLike[str], device: str | int | _device.device = "cpu"
) -> dict[str, Tensor]:
    """The file's tensors by name, in the order of their names.

    On the CPU they lie in a copy-on-write mapping: writing to them never changes the file, and
    nobody may truncate or overwrite it while they live. A damaged file raises FormatError.
    """
    target = _device.device(device)
    file = checked(own(lib.c10l_safetensors_open, encode_path(filename)))
    names = [lib.c10l_safetensors_name(file, i) for i in range(lib.c10l_safetensors_count(file))]
    return {
        decode(name): wrap(own(lib.c10l_safetensors_tensor, file, name)).to(target)
        for name in names
    }
