"""Changing the memory format of convolutions' weights alone."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeVar

from ... import nn
from ..._types.options import memory_format as Format

if TYPE_CHECKING:
    from ..modules.module import Module

__all__ = ["convert_conv2d_weight_memory_format", "convert_conv3d_weight_memory_format"]

_Module = TypeVar("_Module", bound="Module")


def _convert(root: _Module, wanted: Format, *classes: type[Module]) -> _Module:
    for module in root.modules():
        if isinstance(module, classes):
            module.weight.data = module.weight.detach().clone(memory_format=wanted)
    return root


def convert_conv2d_weight_memory_format(module: _Module, memory_format: Format) -> _Module:
    return _convert(module, memory_format, nn.Conv2d, nn.ConvTranspose2d)


def convert_conv3d_weight_memory_format(module: _Module, memory_format: Format) -> _Module:
    return _convert(module, memory_format, nn.Conv3d, nn.ConvTranspose3d)
