"""The values and the errors of sums, products, maxima and minima, lerp, addcmul and addcdiv."""

import math

import numpy as np

import c10lite as torch
from support import assert_matches, random_array


def test_ternary_ops():
    a, b, c = (random_array((5, 19), seed=seed) for seed in range(3))
    x, y, z = map(torch.from_numpy, (a, b, c))
    a, b, c = (array.astype(np.float64) for array in (a, b, c))
    for actual, expected in [
        (torch.lerp(x, y, z), a + c * (b - a)),
        (x.clone().lerp_(y, 0.75), a + 0.75 * (b - a)),
        (torch.addcmul(x, y, z[0], value=-2), a - 2 * b * c[0]),
        (x.clone().addcdiv_(y, z, value=0.5), a + 0.5 * b / c),
    ]:
        assert_matches(actual, expected.astype(np.float32), rtol=1e-6, atol=1e-6)


def test_lerp_is_exact_at_both_ends():
    start, end = torch.tensor([1e8, 0.1]), torch.tensor([0.1, 1e8])
    assert_matches(start.lerp(end, 0), start.numpy())
    assert_matches(start.lerp(end, 1), end.numpy())


def test_a_half_product_does_not_depend_on_its_neighbours():
    halves, integers = torch.tensor([0.5, 0.5]).half(), torch.tensor([70000, 2049])
    assert (integers[:1] * halves[:1]).item() == (integers * halves)[0].item() == math.inf
