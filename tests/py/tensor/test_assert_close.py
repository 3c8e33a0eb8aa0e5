import re

import numpy as np
import pytest

import c10lite as torch
from c10lite.testing import assert_close

ONE = torch.ones(2, 3)
NAN = torch.tensor([torch.nan])


@pytest.mark.parametrize(
    ("dtype", "near", "far"),
    [
        (torch.bfloat16, 2**-6, 2**-5),
        (torch.float16, 2**-10, 2**-9),
        (torch.float32, 1e-5, 2e-5),
        (torch.float64, 1e-7, 3e-7),
        (torch.complex32, 2**-10, 2**-9),
        (torch.complex64, 1e-5, 2e-5),
        (torch.int8, 0, 1),
        (torch.uint16, 0, 1),
        (torch.bool, 0, -1),
    ],
)
def test_default_tolerances(dtype, near, far):
    expected, nearby, distant = (
        torch.tensor([1 + gap], dtype=torch.float64).to(dtype) for gap in (0, near, far)
    )
    assert_close(nearby, expected)
    with pytest.raises(AssertionError, match="not close"):
        assert_close(distant, expected)


def test_what_passes():
    assert_close({"a": [ONE, 1, None]}, {"a": (ONE.clone().requires_grad_(), 1.0, None)})
    assert_close([np.ones(2), np.float32(1), 1j], [np.ones(2) + 1e-9, 1, 1j])
    assert_close(ONE, ONE * 2, rtol=0.5, atol=0)
    assert_close(ONE.int(), ONE.int() * 2, rtol=0, atol=1)
    assert_close(NAN, NAN, equal_nan=True)
    assert_close(ONE * torch.inf, ONE * torch.inf)
    assert_close(ONE.half(), ONE + 5e-4, check_dtype=False)
    assert_close(ONE.to("meta"), ONE, check_device=False)
    assert_close(ONE[:0], ONE[:0])


@pytest.mark.parametrize(
    ("actual", "expected", "options", "message"),
    [
        (ONE, ONE[0], {}, "shapes differ: (2, 3) != (3,)"),
        (ONE, ONE.double(), {}, "dtypes differ"),
        (ONE, ONE.to("meta"), {}, "devices differ"),
        (ONE, torch.ones(3, 2).T, {"check_stride": True}, "strides differ"),
        (ONE * 2, ONE, {"rtol": 0.5, "atol": 0}, "6 of 6 elements"),
        (torch.Tensor([[1, 2, 1], [9, 1, 1]]), ONE, {}, "at index (1, 0), are 9.0 and 1.0"),
        (NAN, NAN, {}, "are nan and nan"),
        (1.0, torch.inf, {}, "are 1.0 and inf"),
        (2**60, 2**60 + 1, {}, "not close"),
        ({"a": [0, 1.0]}, {"a": [0, 1.001]}, {}, "not close at ['a'][1]"),
        ({"a": 1}, {"b": 1}, {}, "keys ['a', 'b']"),
        ([1], [1, 1], {}, "lengths differ"),
        (None, ONE, {}, "one side is None"),
        (1, 2, {"msg": "mine"}, "mine"),
        (1, 2, {"msg": lambda text: f"step 3: {text}"}, "step 3: The values"),
    ],
)
def test_what_fails(actual, expected, options, message):
    with pytest.raises(AssertionError, match=re.escape(message)):
        assert_close(actual, expected, **options)


def test_misuse():
    with pytest.raises(ValueError, match="both rtol and atol"):
        assert_close(ONE, ONE, atol=1)
    with pytest.raises(TypeError, match="cannot compare Tensor with float"):
        assert_close(ONE, 1.0)


def test_the_older_form_is_more_lenient():
    x = torch.tensor([1.0, torch.nan])
    torch.testing.assert_allclose(x, [1.00005, torch.nan])
    torch.testing.assert_allclose(x, x.double() + 0.1, 0, 0.2)
    with pytest.raises(AssertionError, match="not close"):
        torch.testing.assert_allclose(x, x + 0.001)
