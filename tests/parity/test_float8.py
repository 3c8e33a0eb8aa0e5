"""Casts from and to the float8 dtypes give PyTorch's bits, and so does their exchange."""

import pytest
import safetensors.torch
import torch

import c10lite

pytestmark = [
    pytest.mark.filterwarnings("ignore:ComplexHalf support is experimental"),
    pytest.mark.filterwarnings("ignore:Casting complex values"),
    pytest.mark.parametrize(
        "name", [f"float8_{each}" for each in ("e4m3fn", "e5m2", "e4m3fnuz", "e5m2fnuz", "e8m0fnu")]
    ),
]

DTYPES = sorted({x._name for x in vars(c10lite).values() if isinstance(x, c10lite.dtype)})


def every_value(name):
    return torch.arange(256, dtype=torch.uint8).view(getattr(torch, name))


def bytes_of(tensor):
    return torch.from_dlpack(tensor).contiguous().view(torch.uint8)


def assert_casts_alike(source, name):
    ours = c10lite.from_dlpack(source).to(getattr(c10lite, name))
    assert torch.equal(bytes_of(ours), bytes_of(source.to(getattr(torch, name)))), source.dtype


def test_from_every_dtype(name):
    """Each tie of each format is a bfloat16, and lies between two of these floats."""
    upper_halves = torch.arange(1 << 16).unsqueeze(1) << 16
    floats = (upper_halves + torch.tensor([-1, 0, 1])).int().view(torch.float32).flatten()
    integers = torch.cat([torch.arange(-70000, 70000, 8), torch.arange(600), 3 << torch.arange(62)])
    assert len(DTYPES) == 21
    for other in (getattr(torch, each) for each in DTYPES):
        is_exact = not (other.is_floating_point or other.is_complex)
        assert_casts_alike((integers if is_exact else floats).to(other), name)
    assert_casts_alike(floats.double() * (1 + 2**-40), name)


def test_to_every_dtype(name):
    values = every_value(name)
    assert_casts_alike(values, "float32")
    wide = values.double()
    for other in DTYPES:
        if "int" in other:  # C does not define the cast of what is out of range
            limits = torch.iinfo(getattr(torch, other))
            assert_casts_alike(values[(wide >= limits.min) & (wide < float(limits.max))], other)
        elif other in ("float16", "bfloat16", "complex32"):  # a NaN's payload is not kept
            assert_casts_alike(values[~wide.isnan()], other)
            nans = c10lite.from_dlpack(values[wide.isnan()]).to(getattr(c10lite, other))
            assert (nans != nans).all()
        else:
            assert_casts_alike(values, other)


def test_limits_and_printing(name):
    ours, theirs = c10lite.finfo(getattr(c10lite, name)), torch.finfo(getattr(torch, name))
    for field in ("bits", "dtype", "eps", "max", "min", "resolution", "smallest_normal", "tiny"):
        assert getattr(ours, field) == getattr(theirs, field)
    # PyTorch writes float8_e8m0fnu with no exponents if there is a NaN, which loses half of it.
    most = every_value(name)[:255] if name == "float8_e8m0fnu" else every_value(name)
    for values in (most, every_value(name)[56:66], every_value(name)[60]):
        shared = c10lite.from_dlpack(values)
        assert repr(shared) == repr(values).replace("torch.", "c10lite.")
        assert repr(shared.tolist()) == repr(values.tolist())
        assert shared.type() == values.type()


def test_safetensors_both_ways(name, tmp_path):
    values = every_value(name)
    safetensors.torch.save_file({"x": values}, tmp_path / "theirs")
    c10lite.safetensors.save_file(
        c10lite.safetensors.load_file(tmp_path / "theirs"), tmp_path / "x"
    )
    assert (tmp_path / "x").read_bytes() == (tmp_path / "theirs").read_bytes()
