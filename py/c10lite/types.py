"""Names for annotations, as in `torch.types`."""

import builtins
import os
from collections.abc import Sequence
from typing import IO, TypeAlias

from ._devices.device import device
from ._tensor.tensor import Tensor
from ._types.dtype import dtype
from ._types.options import layout
from ._types.size import Size

__all__ = ["Device", "FileLike", "Number"]

Number: TypeAlias = int | float | bool
Device: TypeAlias = device | str | int | None
FileLike: TypeAlias = str | os.PathLike[str] | IO[bytes]

# Libraries import these too.
_Number = (int, float, bool)
_bool, _bytes, _complex = builtins.bool, builtins.bytes, builtins.complex
_float, _int, _str = builtins.float, builtins.int, builtins.str
_device, _dtype, _layout = device, dtype, layout
_size: TypeAlias = Size | list[int] | tuple[int, ...]
_TensorOrTensors: TypeAlias = Tensor | Sequence[Tensor]
