"""Writes safetensors files for the tests, sound or not."""

import json

import numpy as np


def pack(header, data=b""):
    """A file with this header: bytes, or what becomes JSON."""
    text = header if isinstance(header, bytes) else json.dumps(header).encode()
    return len(text).to_bytes(8, "little") + text + data


def serialize(arrays, misalign=0):
    header, data = {}, bytearray()
    for name, array in arrays.items():
        kind, bits = array.dtype.kind.upper(), 8 * array.itemsize
        header[name] = {
            "dtype": "BOOL" if array.dtype == np.bool_ else f"{kind}{bits}",
            "shape": array.shape,
            "data_offsets": [len(data), len(data) + array.nbytes],
        }
        data += array.tobytes()
    text = json.dumps(header).encode()
    return pack(text + b" " * (-len(text) % 8 + misalign), data)
