"""Loading a program, and what it tells about itself."""

from __future__ import annotations

import io
import os
from collections.abc import Iterable, Iterator
from typing import IO, Any, NoReturn

from .. import _ops
from .._binding.native import (
    NULL,
    Handle,
    encode_path,
    ffi,
    lib,
    own,
    take_error,
    take_string,
)
from .._checkpoints.source import Source, damaged, fill
from .._tensor.tensor import Tensor
from .._types.dtype import BY_NAME
from ._module import ProgramModule
from ._nesting import Signature
from ._ports import read_port
from ._weights import fetch, list_weights

_File = str | os.PathLike[str] | IO[bytes]
_PASSES = (
    "no_ops",
    "in_place",
    "constants",
    "repeats",
    "batch_norm",
    "idioms",
    "hoist",
    "attention",
    "products",
    "convolutions",
    "buffers",
)
_WEIGHT_FORMATS = {name: ffi.new("char[]", name.encode()) for name in ("int8", "int4")}
_PARAMETERS = (lib.C10L_WEIGHT_PARAMETER,)
_BUFFERS = (lib.C10L_WEIGHT_BUFFER, lib.C10L_WEIGHT_TRANSIENT_BUFFER)


def _flags_of(passes: Iterable[str]) -> int:
    flags: dict[str, int] = {name: getattr(lib, f"C10L_PASS_{name.upper()}") for name in _PASSES}
    flags["all"] = lib.C10L_ALL_PASSES
    names = {passes} if isinstance(passes, str) else set(passes)
    if unknown := names - flags.keys():
        raise ValueError(f"load: there is no pass {unknown.pop()!r}; there are {', '.join(flags)}")
    return min(sum(flags[name] for name in names), flags["all"])


def _load_from(file: IO[bytes], options: Handle) -> Handle:
    source = Source(file)
    content = _ops.empty(source.length, dtype=BY_NAME["uint8"], device="cpu")
    data = lib.c10l_data(content._handle)
    fill(memoryview(ffi.buffer(data, source.length)), source)
    return own(lib.c10l_program_from_blob, data, source.length, False, content._handle, options)


def _load_error() -> BaseException:
    """A long list of lacking ops is cut short in the message, and is whole in the cause."""
    lacks_ops = lib.c10l_last_error() == lib.C10L_ERROR_NOT_IMPLEMENTED
    cause = own(lib.c10l_last_error_cause) if lacks_ops else NULL
    error = take_error()
    if not cause:
        return error
    return NotImplementedError(f"{str(error).rpartition(': ')[0]}: {take_string(cause)}")


class ExportedProgram:
    """A graph and its weights, from a path or a binary file. `str` describes it.

    `inputs` and `outputs` are its ports, in the order in which C has them.
    """

    def __init__(
        self,
        f: _File,
        *,
        trainable: bool = True,
        weights: str | None = None,
        skipped_passes: Iterable[str] = (),
    ) -> None:
        options = ffi.new("c10l_program_options *")
        options.struct_size, options.trainable = ffi.sizeof(options[0]), bool(trainable)
        options.skipped_passes = _flags_of(skipped_passes)
        if weights not in (None, *_WEIGHT_FORMATS):
            raise ValueError(f"load: weights must be None, 'int8' or 'int4', not {weights!r}")
        options.weights = _WEIGHT_FORMATS[weights] if weights else NULL
        if isinstance(f, str | os.PathLike):
            handle = own(lib.c10l_program_load_with, encode_path(f), options)
        elif hasattr(f, "read") and not isinstance(f, io.TextIOBase):
            handle = _load_from(f, options)
        else:
            raise TypeError(f"load: expected a path or a binary file, not {type(f).__name__}")
        if not handle:
            raise _load_error()
        self._handle = handle
        self.inputs = tuple(
            read_port(lib.c10l_program_input(handle, index))
            for index in range(lib.c10l_program_input_count(handle))
        )
        self.outputs = tuple(
            read_port(lib.c10l_program_output(handle, index))
            for index in range(lib.c10l_program_output_count(handle))
        )
        self._signature = Signature(handle, self.inputs, self.outputs)
        self._weights = list_weights(handle)
        self._tensors = fetch(lib.c10l_program_weight, handle, self._weights)

    def module(self) -> ProgramModule:
        """A new module, with a session of its own."""
        return ProgramModule(self)

    def _named(self, kinds: tuple[int, ...]) -> Iterator[tuple[str, Tensor]]:
        return ((name, self._tensors[name]) for name, kind, _ in self._weights if kind in kinds)

    @property
    def state_dict(self) -> dict[str, Tensor]:
        """The parameters and persistent buffers. Any that runs write to has its first value."""
        return dict(self._named((lib.C10L_WEIGHT_PARAMETER, lib.C10L_WEIGHT_BUFFER)))

    @property
    def constants(self) -> dict[str, Tensor]:
        """The other buffers, and the tensors that were plain attributes or literals."""
        return dict(self._named((lib.C10L_WEIGHT_TRANSIENT_BUFFER, lib.C10L_WEIGHT_CONSTANT)))

    def named_parameters(self) -> Iterator[tuple[str, Tensor]]:
        """A tied parameter comes under each of its names."""
        return self._named(_PARAMETERS)

    def parameters(self) -> Iterator[Tensor]:
        return (parameter for _, parameter in self.named_parameters())

    def named_buffers(self) -> Iterator[tuple[str, Tensor]]:
        return self._named(_BUFFERS)

    def buffers(self) -> Iterator[Tensor]:
        return (buffer for _, buffer in self.named_buffers())

    def __call__(self, /, *args: object, **kwargs: object) -> NoReturn:
        raise RuntimeError("an ExportedProgram cannot be called: call its module()")

    def __str__(self) -> str:
        return take_string(own(lib.c10l_program_describe, self._handle))

    def __reduce__(self) -> NoReturn:
        raise TypeError("a program cannot be pickled or copied: load its file again")


def _read_extra_files(f: _File) -> dict[str, str]:
    import zipfile  # slow to import

    texts = {}
    try:
        with zipfile.ZipFile(f) as archive:
            for entry in archive.infolist():
                folder, _, name = entry.filename.partition("/")[2].partition("/")
                if folder == "extra" and name:
                    if entry.compress_type != zipfile.ZIP_STORED:
                        raise ValueError(f"{name!r} is compressed")
                    texts[name] = archive.read(entry).decode()
    except (zipfile.BadZipFile, EOFError, ValueError, RuntimeError) as error:
        raise damaged("an extra file", error) from None
    return texts


def load(
    f: _File,
    *,
    extra_files: dict[str, Any] | None = None,
    trainable: bool = True,
    weights: str | None = None,
    skipped_passes: Iterable[str] = (),
) -> ExportedProgram:
    """Opens what torch.export.save wrote. A path is mapped, and a file object is read.

    `extra_files` gains the texts that were saved under that name. Parameters require grad as they
    did in PyTorch, or not at all if `trainable` is false. `weights` may be "int8" or "int4", which
    quantizes the matrices of products and embeddings. `skipped_passes` names the
    optimizations to leave out, or "all". A damaged or older file raises FormatError, and one with
    ops that we lack NotImplementedError.
    """
    program = ExportedProgram(
        f, trainable=trainable, weights=weights, skipped_passes=skipped_passes
    )
    if extra_files is not None:
        extra_files.update(_read_extra_files(f))
    return program
