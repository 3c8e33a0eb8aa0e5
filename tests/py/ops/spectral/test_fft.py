import numpy as np
import pytest

import c10lite as torch
from support import assert_matches, random_array


def complex_array(shape, dtype=np.float64):
    return random_array(shape, dtype) + 1j * random_array(shape, dtype, seed=1)


def check(name, x, *args):
    """The error as a whole is a few roundings."""
    result = getattr(torch.fft, name)(torch.from_numpy(x), *args).numpy()
    expected = getattr(np.fft, name)(x.astype(np.result_type(x, np.float64)), *args)
    assert result.shape == expected.shape
    assert (result.dtype.kind, result.real.dtype) == (expected.dtype.kind, x.real.dtype)
    error = np.linalg.norm(result - expected) / np.linalg.norm(expected)
    assert error < 6 * np.finfo(x.dtype).eps, (name, x.shape, args)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("rows", [1, 19])
def test_every_short_length_and_some_long_ones(dtype, rows):
    for n in [*range(1, 70), 127, 131, 256, 257, 262, 400, 1001, 1009, 2018, 3 * 127, 4096]:
        z = complex_array((rows, n), dtype)
        for name in ("fft", "ifft", "irfft"):
            check(name, z, n)
        check("fft", z.real, n)
        check("rfft", z.real, n)


@pytest.mark.parametrize("n", [2**18, 127 * 127, 2 * 3 * 5 * 7 * 11 * 13, 100003])
def test_long_transforms_stay_accurate(n):
    check("fft", complex_array(n, np.float32))
    check("rfft", random_array(n))


@pytest.mark.parametrize("norm", [None, "backward", "forward", "ortho"])
@pytest.mark.parametrize("name", ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"])
def test_lengths_dimensions_and_norms(name, norm):
    z = complex_array((5, 6, 7))
    for x in [z.real] if name in ("rfft", "ihfft") else [z, z.real, z.transpose(2, 0, 1)]:
        for n, dim in [(None, -1), (None, 0), (4, 1), (11, -3)]:
            check(name, x, n, dim, norm)
        if "h" not in name:
            check(f"{name}2", x, None, (-2, -1), norm)
            check(f"{name}n", x, None, None, norm)
            check(f"{name}n", x, (3, 8), (2, 0), norm)


def test_hermitian_transforms_of_several_dimensions():
    x = random_array((3, 4, 6), np.float64)
    half = torch.fft.ihfftn(torch.from_numpy(x))
    assert_matches(half, np.fft.ifftn(x)[..., :4], atol=1e-15)
    assert_matches(torch.fft.hfftn(half), x, atol=1e-14)
    assert_matches(torch.fft.hfft2(torch.fft.ihfft2(torch.from_numpy(x))), x, atol=1e-14)


def test_a_row_does_not_spoil_its_neighbours():
    x = random_array((20, 30))
    x[::2] = np.nan
    assert_matches(torch.fft.rfft(torch.from_numpy(x))[1::2], np.fft.rfft(x[1::2]), atol=1e-5)


def test_an_inverse_leaves_its_input_alone():
    z = complex_array((4, 5))
    torch.fft.irfft2(torch.from_numpy(z))
    np.testing.assert_array_equal(z, complex_array((4, 5)))


def test_integers_empty_batches_out_and_meta():
    assert torch.fft.fft(torch.arange(4)).tolist() == [6, -2 + 2j, -2, -2 - 2j]
    assert torch.fft.rfft(torch.ones(0, 8)).shape == (0, 5)
    z = torch.ones(4, dtype=torch.complex64)
    assert torch.fft.fft(z, out=z) is z
    assert z.tolist() == [4, 0, 0, 0]
    result = torch.fft.irfftn(torch.empty(3, 5, dtype=torch.complex128, device="meta"))
    assert (result.shape, result.dtype, result.is_meta) == ((3, 8), torch.float64, True)


@pytest.mark.parametrize("n", [1, 2, 7, 8])
def test_frequencies(n):
    assert_matches(torch.fft.fftfreq(n, 0.1), np.fft.fftfreq(n, 0.1).astype(np.float32))
    assert_matches(torch.fft.rfftfreq(n, dtype=torch.float64), np.fft.rfftfreq(n), atol=1e-16)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        ("fft(x, 0)", RuntimeError, "fft.*must be positive, but got 0"),
        ("fft(x, -1)", RuntimeError, "must be positive, but got -1"),
        ("fft(x[:, :0])", RuntimeError, "must be positive, but got 0"),
        ("irfft(x[:, :1])", RuntimeError, "must be positive, but got 0"),
        ("fft(x, dim=2)", IndexError, "2"),
        ("fft(x[0, 0])", IndexError, "dimension -1 was given, but the tensor has none"),
        ("fft(x, norm='unit')", RuntimeError, "but got 'unit'"),
        ("fftn(x, dim=(0, -2))", RuntimeError, r"dimension 0 is repeated in \[0, -2\]"),
        ("fftn(x, (1, 2, 3))", RuntimeError, r"3 lengths for a tensor of shape \[3, 4\]"),
        ("fft2(x, (2,))", RuntimeError, r"dimensions \[-2, -1\], but got \[2\]"),
        ("rfftn(x, dim=())", RuntimeError, "needs a dimension"),
        ("rfft(x.cfloat())", RuntimeError, "rfft.*expected a real tensor, but got complex64"),
        ("fft(x.bfloat16())", NotImplementedError, "bfloat16"),
        ("fft(x, 2**62)", RuntimeError, "fft"),
        ("fftfreq(4, dtype=x.long().dtype)", RuntimeError, "but got int64"),
        ("fftfreq(-1)", RuntimeError, "must not be negative, but got -1"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        eval(f"fft.{call}", {"fft": torch.fft, "x": torch.ones(3, 4)})
