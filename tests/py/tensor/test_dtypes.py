"""Every dtype can be made, copied, cast, compared for equality and read."""

import numpy as np
import pytest

import c10lite as torch
from support import assert_matches

# Values that each dtype holds exactly, its extremes among them.
VALUES = {
    "bool": [True, False],
    **{f"uint{bits}": [2**bits - 1, 2 ** (bits - 1), 100, 0] for bits in (8, 16, 32, 64)},
    **{f"int{bits}": [2 ** (bits - 1) - 1, -(2 ** (bits - 1)), -3, 0] for bits in (8, 16, 32, 64)},
    "float16": [65504.0, 2.0**-24, -2.75, 100.5, 0.0],
    "bfloat16": [2.0**127, 2.0**-133, -2.75, 100.5, 0.0],
    "float32": [2.0**32 - 256, 2.0**-149, -2.75, 100.5, 0.0],
    "float64": [2.0**64 - 2048, 0.1, -2.75, 100.5, 0.0],
    "complex32": [65504 - 2.0**-24 * 1j, 1j, -2.75 + 3j, 0j],
    "complex64": [2.0**24 - 1 + 2.0**127 * 1j, 1j, -2.75 + 3j, 0j],
    "complex128": [0.1 + 1e300j, 1j, -2.75 + 3j, 0j],
}
each_dtype = pytest.mark.parametrize("name", VALUES)


def rounded(number, name):
    with np.errstate(over="ignore"):
        source = np.uint64(number) if isinstance(number, int) and number >= 0 else np.array(number)
        if name == "float64":
            return float(source)
        single = source.astype(np.float32)
        if name != "bfloat16":
            return float(single.astype(name))
    bits = int(single.view(np.uint32))
    return float(np.uint32(round(bits / 2**16) << 16).view(np.float32))


def wrapped(number, name):
    limits = np.iinfo(name)
    if isinstance(number, float):
        hub = np.iinfo(np.int64 if name in ("uint32", "int64", "uint64") else np.int32)
        number = min(max(int(number), hub.min), max(hub.max, limits.max))
    return (number - limits.min) % 2**limits.bits + limits.min


def cast(number, name):
    """The rules under "Casts" in docs/numerics.md."""
    if name == "bool":
        return number != 0
    if name.startswith("complex"):
        part = f"float{int(name.removeprefix('complex')) // 2}"
        return complex(rounded(number.real, part), rounded(number.imag, part))
    return (wrapped if "int" in name else rounded)(number.real, name)


@each_dtype
def test_casts_to_every_dtype(name):
    repeats = 131  # beyond one staging buffer
    source = torch.tensor(VALUES[name] * repeats, dtype=getattr(torch, name))
    for other in VALUES:
        expected = [cast(value, other) for value in VALUES[name]] * repeats
        converted = source.to(getattr(torch, other))
        assert converted.tolist() == expected, other
        assert torch.zeros_like(converted)[::3].copy_(source[::3]).tolist() == expected[::3], other


@each_dtype
def test_values_are_made_and_read_without_loss(name):
    dtype, values = getattr(torch, name), VALUES[name]
    x = torch.tensor(values, dtype=dtype)
    assert x.tolist() == x.clone().tolist() == values
    assert [torch.zeros(1, dtype=dtype).item(), torch.ones(1, dtype=dtype).item()] == [0, 1]
    for i, value in enumerate(values):
        assert (x[i].item(), type(x[i].item())) == (value, type(value))
        assert torch.full((2,), value, dtype=dtype).tolist() == [value] * 2
        assert torch.empty(2, dtype=dtype).fill_(value).tolist() == [value] * 2
        assert torch.empty(2, dtype=dtype).fill_(x[i]).tolist() == [value] * 2
    if name not in ("bfloat16", "complex32"):
        assert torch.from_numpy(np.array(values, name)).tolist() == values
        assert_matches(x, np.array(values, name))


@each_dtype
def test_equality(name):
    values = VALUES[name]
    x = torch.tensor(values, dtype=getattr(torch, name))
    same = np.eye(len(values), dtype=bool)
    assert_matches(x[:, None] == x, same)
    assert_matches(x[:, None] != x, ~same)
    for value, row in zip(values, same, strict=True):
        assert_matches(x == value, row)
        assert_matches(x.ne(value), ~row)
    assert torch.equal(x, x.clone())
    assert not torch.equal(x, x.flip(0))


def test_uint64_is_compared_in_all_its_bits_and_has_no_order():
    x = torch.tensor([2**64 - 1, 2**64 - 2, 2**32 - 1], dtype=torch.uint64)
    assert (x == 2**64 - 1).tolist() == [True, False, False]
    with pytest.raises(NotImplementedError, match="uint64"):
        x.lt(1)
    with pytest.raises(RuntimeError, match="no common dtype"):
        x.eq(x.long())
