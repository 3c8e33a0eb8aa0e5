import numpy as np
import pytest

import c10lite as torch
from exchange_cases import NUMPY_DTYPES


@pytest.mark.parametrize("name", [name for name in NUMPY_DTYPES if "int" in name])
def test_iinfo(name):
    ours, theirs = torch.iinfo(getattr(torch, name)), np.iinfo(name)
    assert (ours.bits, ours.min, ours.max) == (theirs.bits, theirs.min, theirs.max)
    assert ours.dtype == name


@pytest.mark.parametrize("name", [name for name in NUMPY_DTYPES if name[0] in "fc"])
def test_finfo(name):
    ours, theirs = torch.finfo(getattr(torch, name)), np.finfo(name)
    for field in ("bits", "eps", "max", "min", "smallest_normal", "tiny"):
        assert getattr(ours, field) == float(getattr(theirs, field))
    assert (ours.resolution, ours.dtype) == (10.0**-theirs.precision, theirs.dtype.name)


def test_arguments_and_text():
    assert torch.finfo() == torch.finfo(torch.float32) != torch.finfo(float)
    assert torch.iinfo(int) == torch.iinfo(torch.long)
    assert repr(torch.iinfo(torch.int8)) == "iinfo(min=-128, max=127, dtype=int8)"
    assert repr(torch.finfo(torch.bfloat16)).startswith("finfo(resolution=0.01, min=-3.38953e+38,")
    for info, dtype in [(torch.finfo, torch.int8), (torch.iinfo, bool), (torch.finfo, "float32")]:
        with pytest.raises(TypeError):
            info(dtype)
