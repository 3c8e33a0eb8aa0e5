"""Writes the C source of the .pt2 files that files.h declares: write_files.py OUTPUT"""

import sys

from program_cases import accumulator, floats, layers, linear, medley

FILES = {
    "linear_file": linear(floats([1, 2], [3, 4]), floats(10, 20)).to_bytes(),
    "accumulator_file": accumulator().to_bytes(),
    "layers_file": layers().to_bytes(),
    "medley_file": medley().to_bytes(),
    "misaligned_medley_file": medley().to_bytes(misalign=1),
}

with open(sys.argv[1], "w") as source:
    print('#include "program/files.h"', file=source)
    for name, content in FILES.items():
        numbers = ",".join(map(str, content))
        print(f"static const _Alignas(64) uint8_t {name}_bytes[] = {{{numbers}}};", file=source)
        print(f"const program_file {name} = {{{name}_bytes, {len(content)}}};", file=source)
