"""The values and the errors of layer_norm and rms_norm."""

import numpy as np
import pytest

import c10lite as torch
import c10lite.nn.functional as F
from nn_checks import TOLERANCE, assert_close, standardized, tensors
from support import assert_matches, random_array


@pytest.mark.parametrize("dtype", TOLERANCE)
@pytest.mark.parametrize(("shape", "count"), [((1,), 1), ((5, 47), 1), ((3, 40, 70), 2)])
@pytest.mark.parametrize("has_weight", [False, True])
@pytest.mark.parametrize("has_bias", [False, True])
def test_layer_norm(dtype, shape, count, has_weight, has_bias):
    array = random_array(shape[::-1], dtype).T
    weight, bias = (random_array(shape[-count:], dtype, seed) for seed in (1, 2))
    expected = standardized(array, count, 0.01) * (weight if has_weight else 1) + bias * has_bias
    result = F.layer_norm(
        torch.from_numpy(array),
        shape[-count:],
        torch.from_numpy(weight) if has_weight else None,
        torch.from_numpy(bias) if has_bias else None,
        eps=0.01,
    )
    assert_matches(result, expected.astype(dtype), rtol=TOLERANCE[dtype], atol=TOLERANCE[dtype])


@pytest.mark.parametrize("length", [7, 768, 100003])
def test_layer_norm_with_a_large_mean(length):
    array = random_array((3, length)) + np.float32(1e6)
    array[2] = 1234567.9
    result = F.layer_norm(torch.from_numpy(array), [length])
    assert_matches(result, standardized(array, 1).astype(np.float32), atol=2e-6)


def test_layer_norm_of_halves_with_float32_parameters():
    x = torch.tensor([1.0, 3.0], dtype=torch.float16)
    result = F.layer_norm(x, [2], torch.tensor([1e5, 2.0]), torch.tensor([1e5, 1.0]), 0)
    assert_matches(result, np.float16([0, 3]))


@pytest.mark.parametrize("dtype", TOLERANCE)
@pytest.mark.parametrize(("shape", "count"), [((1,), 1), ((5, 47), 1), ((3, 40, 70), 2)])
def test_rms_norm(dtype, shape, count):
    array, weight = random_array(shape[::-1], dtype).T * 300, random_array(shape[-count:], seed=1)
    wide = array.astype(np.float64)
    expected = wide / np.sqrt((wide**2).mean(tuple(range(-count, 0)), keepdims=True) + 900)
    x, w = tensors(array, weight)
    assert_close(F.rms_norm(x, weight.shape, eps=900), expected, dtype)
    assert_close(torch.rms_norm(x, weight.shape, w, 900), expected * weight, dtype)


@pytest.mark.parametrize(
    ("dtype", "eps"), [(np.float16, 2**-23), (np.float32, 2**-23), (np.float64, 2**-52)]
)
def test_default_eps_of_rms_norm(dtype, eps):
    result = F.rms_norm(torch.from_numpy(np.array([2**-12], dtype)), [1])
    assert_close(result, np.array([2**-12 / (2**-24 + eps) ** 0.5]), dtype)
