"""In every dtype, a device gives the CPU's result or error, by a kernel or by the fallback."""

import pytest

import c10lite as torch
from devices import LAST
from dtype_cases import OPS, outcome, sample

DTYPES = sorted({x for x in vars(torch).values() if isinstance(x, torch.dtype)}, key=str)


@pytest.mark.parametrize("name", OPS)
def test_every_dtype_gives_what_the_cpu_gives(name):
    for dtype in DTYPES:
        x = sample(dtype)
        assert outcome(OPS[name], x.to(LAST)) == outcome(OPS[name], x), dtype
