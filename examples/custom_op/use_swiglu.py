"""Calls the custom op of swiglu.c. Build and run it with:

    flags=$(python -m c10lite --cflags --libs)
    cc -O2 -mavx2 -mfma -mf16c -shared -fPIC swiglu.c $flags -o swiglu.so
    python use_swiglu.py swiglu.so

Without the three -m flags, as on AArch64, the same source builds for NEON or as plain C.
"""

import sys

import c10lite as torch


def main(library: str) -> None:
    torch.ops.load_library(library)
    swiglu = torch.ops.example.swiglu

    gate = torch.arange(-5, 5, 1e-4).view(100, 1000)
    up = torch.arange(1000.0) / 1000
    composed = gate / (1 + (-2 * gate).exp()) * up
    print(swiglu.default.schema)
    print(
        "largest difference from built-in ops:",
        (swiglu(gate, up, beta=2) - composed).abs().max().item(),
    )
    print("on the meta device:", swiglu(gate.to("meta"), up.to("meta")))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
