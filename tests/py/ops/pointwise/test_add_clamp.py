"""The values and the errors of add_clamp."""

import numpy as np
import pytest

import c10lite as torch
from support import assert_matches, random_array


@pytest.mark.parametrize("dtype", ["int64", "float32", "float64"])
def test_add_clamp_in_all_its_forms(dtype):
    a, b = random_array((4, 33), dtype), random_array(33, dtype, seed=1)
    x, y = torch.tensor(a), torch.tensor(b)
    assert_matches(torch.add_clamp(x, y, -1, 2), np.clip(a + b, -1, 2))
    expected = np.clip(a - 2 * b, -1, 2)
    assert_matches(x.add_clamp(y, min=-1, max=2, alpha=-2), expected)
    out = torch.empty(0, dtype=x.dtype)
    assert_matches(torch.add_clamp(x, y, -1, 2, alpha=-2, out=out), expected)
    assert_matches(x.add_clamp_(y, -1, 2, alpha=-2), expected)
