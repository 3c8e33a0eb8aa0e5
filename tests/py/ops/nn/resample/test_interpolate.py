import numpy as np
import pytest

import c10lite as torch
import c10lite.nn.functional as F
from nn_checks import assert_close
from support import assert_matches, random_array


def cubic(x, a):
    near, far = ((a + 2) * x - a - 3) * x**2 + 1, a * (x**3 - 5 * x**2 + 8 * x - 4)
    return np.where(x < 1, near, far * (x < 2))


def matrix(inputs, outputs, mode, aligned=False, antialias=False):
    """The dense matrix that resizes one axis."""
    step, at = inputs / outputs, np.arange(outputs)
    if mode.startswith("nearest"):
        return np.eye(inputs)[((at + 0.5 * (mode != "nearest")) * step).astype(int)]
    centers = np.linspace(0, inputs - 1, outputs) if aligned else (at + 0.5) * step - 0.5
    taps = np.arange(inputs) if antialias else np.arange(-2, inputs + 2)
    x = np.abs(taps - centers[:, None]) / (max(step, 1) if antialias else 1)
    weights = {
        "bicubic": cubic(x, -0.5 if antialias else -0.75),
        "lanczos": np.sinc(x) * np.sinc(x / 3) * (x < 3),
    }.get(mode, np.maximum(1 - x, 0))
    return weights / weights.sum(1, keepdims=True) @ np.eye(inputs)[taps.clip(0, inputs - 1)]


def resized(array, sizes, *how):
    for axis, size in enumerate(sizes, 2):
        product = np.tensordot(matrix(array.shape[axis], size, *how), array, (1, axis))
        array = np.moveaxis(product, 0, axis)
    return array


MODES = [
    ("nearest", None, False),
    ("nearest-exact", None, False),
    ("bilinear", False, False),
    ("bilinear", True, False),
    ("bicubic", False, False),
    ("bicubic", True, False),
    ("bilinear", False, True),
    ("bicubic", False, True),
    ("lanczos", False, True),
]


@pytest.mark.parametrize("how", MODES, ids=str)
@pytest.mark.parametrize("channels", [3, 17])
@pytest.mark.parametrize("layout", [torch.contiguous_format, torch.channels_last], ids=str)
def test_images(how, channels, layout):
    mode, aligned, antialias = how
    array = np.random.default_rng(0).integers(64, 192, (2, channels, 11, 19))
    for sizes in (23, 7), (4, 37), (11, 40), (5, 19), (11, 19):
        expected = resized(array, sizes, *how)
        for dtype, error in (
            (np.float64, 1e-11),
            (np.float32, 1e-3),
            (np.float16, 0.2),
            (np.uint8, 1.3),
        ):
            x = torch.from_numpy(array.astype(dtype)).contiguous(memory_format=layout)
            result = F.interpolate(x, sizes, mode=mode, align_corners=aligned, antialias=antialias)
            assert result.dtype == x.dtype
            assert result.is_contiguous(memory_format=layout)
            np.testing.assert_allclose(result.numpy(), expected, 0, error)


@pytest.mark.parametrize(
    ("mode", "sizes"),
    [
        ("linear", [41]),
        ("trilinear", [9, 4, 13]),
        ("trilinear", [3, 7, 6]),
        ("nearest", [2, 8, 11]),
    ],
)
def test_signals_and_volumes(mode, sizes):
    array = random_array((2, 3, 5, 7, 6)[: 2 + len(sizes)], np.float64)
    result = F.interpolate(torch.from_numpy(array), sizes, mode=mode)
    assert_close(result, resized(array, sizes, mode), np.float64)


def test_bytes_saturate():
    edge = torch.tensor([[[[0, 0, 255, 255]]]], dtype=torch.uint8)
    result = F.interpolate(edge, (1, 8), mode="bicubic")
    assert result.flatten().tolist() == [0, 0, 0, 58, 197, 255, 255, 255]


def test_a_factor_places_the_samples_unless_it_is_recomputed():
    x = torch.arange(5.0).view(1, 1, 5)
    assert F.interpolate(x, None, 0.5, "linear").tolist() == [[[0.5, 2.5]]]
    assert F.interpolate(x, None, 0.5, "linear", None, True).tolist() == [[[0.75, 3.25]]]
    assert F.interpolate(x, None, 0.5, "area").tolist() == [[[1, 3]]]


def test_nearest_copies_any_value():
    array = np.array([[[-0.0, np.inf, np.nan, 1e-42]]], np.float32)
    result = F.interpolate(torch.from_numpy(array), scale_factor=3)
    assert_matches(result, array.repeat(3, 2))
    assert np.signbit(result.numpy()[0, 0, 0])


@pytest.mark.parametrize("scale", [1e-320, 1e-30, 1e30, np.inf, np.nan])
def test_no_scale_reads_outside(scale):
    x = torch.ones(1, 1, 5, 6)
    for name in "upsample_bicubic2d", "_upsample_lanczos2d_aa":
        result = getattr(torch.ops.aten, name).default(x, [7, 3], False, scale, scale)
        assert set(result.round(decimals=4).flatten().tolist()) <= {0, 1}


def test_meta_and_empty_batches():
    assert F.interpolate(torch.empty(2, 3, 4, 5, device="meta"), None, 1.5).shape == (2, 3, 6, 7)
    assert F.interpolate(torch.empty(0, 3, 4), 9, mode="linear").shape == (0, 3, 9)


def test_the_older_names_warn():
    x = torch.from_numpy(random_array((1, 2, 3, 4)))
    for call, options in (
        (F.upsample, {}),
        (F.upsample_nearest, {}),
        (F.upsample_bilinear, {"mode": "bilinear", "align_corners": True}),
    ):
        with pytest.warns(UserWarning, match="deprecated"):
            assert torch.equal(call(x, 7), F.interpolate(x, 7, **options))


@pytest.mark.parametrize(
    ("arguments", "error", "text"),
    [
        ("x", ValueError, "either size or scale_factor"),
        ("x, 2, 2.0", ValueError, "either size or scale_factor"),
        ("x, [2]", ValueError, r"2 sizes .* \[1, 2, 3, 4\], but got 1"),
        ("x, 2, align_corners=False", ValueError, "no meaning in mode 'nearest'"),
        ("x, 2, recompute_scale_factor=True", ValueError, "no meaning with a size"),
        ("x, 2, antialias=True", ValueError, "antialias needs"),
        ("x, 2, mode='lanczos'", ValueError, "needs antialias"),
        ("x, 2, mode='linear'", NotImplementedError, "no mode 'linear'"),
        ("x[0, 0], 2", NotImplementedError, "no mode 'nearest'"),
        ("x, 0", RuntimeError, r"positive, but got output size \[0, 0\]"),
        ("x[:, :0], 2", RuntimeError, "positive"),
        ("x, None, 1e30", RuntimeError, "does not fit"),
        ("x, 2**40", RuntimeError, "overflow|too large"),
        ("x.long(), 2", NotImplementedError, "int64"),
    ],
)
def test_errors(arguments, error, text):
    with pytest.raises(error, match=f"interpolate.*({text})"):
        eval(f"F.interpolate({arguments})", {"F": F, "x": torch.ones(1, 2, 3, 4)})


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    "how", [("nearest", None), ("nearest-exact", None), ("linear", False), ("linear", True)]
)
@pytest.mark.parametrize(("inputs", "outputs"), [(1, 5), (5, 1), (37, 9001), (9001, 37), (70, 99)])
def test_a_few_signals_are_resized_as_many_are(inputs, outputs, how, dtype):
    signals, grad = random_array((1, 9, inputs), dtype), random_array((1, 9, outputs), dtype, 1)

    def result_and_gradient(count):
        x = torch.from_numpy(signals[:, :count]).requires_grad_()
        result = F.interpolate(x, outputs, None, *how)
        result.backward(torch.from_numpy(grad[:, :count]))
        return result.detach(), x.grad

    error = 100 * np.finfo(dtype).eps
    for few, many in zip(result_and_gradient(2), result_and_gradient(9), strict=True):
        assert_matches(few, many[:, :2].numpy(), error, error)
