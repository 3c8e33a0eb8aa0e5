"""The values and the errors of copies, fills and casts."""

import numpy as np

import c10lite as torch
from support import assert_matches


def test_type_as():
    x = torch.tensor([1.5])
    assert x.type_as(torch.empty(3)) is x
    assert_matches(x.type_as(torch.tensor(0)), np.array([1]))
    assert x.type_as(torch.empty(3, device="meta")).is_meta
