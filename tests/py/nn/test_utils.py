import math

import pytest

import c10lite as torch
from c10lite import nn
from c10lite.nn.utils import (
    clip_grad_norm_,
    clip_grad_value_,
    clip_grads_with_norm_,
    get_total_norm,
)


def with_gradients(*gradients):
    parameters = [nn.Parameter(torch.zeros(len(values))) for values in gradients]
    for parameter, values in zip(parameters, gradients, strict=True):
        parameter.grad = torch.tensor(values, dtype=torch.float32)
    return parameters


def joined(parameters):
    return torch.cat([p.grad for p in parameters]).tolist()


@pytest.mark.parametrize(("order", "norm"), [(2, 13), (1, 19), (math.inf, 12), ("inf", 12)])
def test_the_norm_is_that_of_all_gradients_together(order, norm):
    parameters = with_gradients([3, -4], [12])
    assert clip_grad_norm_(parameters, 20, order).item() == norm
    assert joined(parameters) == [3, -4, 12]
    assert clip_grad_norm_(iter([*parameters, nn.Parameter()]), 2, order).item() == norm
    assert joined(parameters) == pytest.approx([6 / norm, -8 / norm, 24 / norm])


def test_mixed_dtypes_and_recorded_gradients():
    a, b = (nn.Parameter(torch.ones(1, dtype=dtype)) for dtype in (torch.half, torch.double))
    (1.5 * a**2 + 2 * b**2).backward(create_graph=True)
    norm = clip_grad_norm_([a, b], 2.5)
    assert (norm.item(), norm.requires_grad) == (5, False)
    assert [a.grad.item(), b.grad.item()] == pytest.approx([1.5, 2])


@pytest.mark.parametrize("limit", [1, 1e-3])
def test_a_float16_norm_is_summed_in_float32(limit):
    weight = nn.Parameter(torch.zeros(2, dtype=torch.float16))
    weight.grad = torch.tensor([48000, 64000], dtype=torch.float16)
    norm = clip_grad_norm_(weight, limit, error_if_nonfinite=True)
    assert (norm.item(), norm.dtype) == (80000, torch.float32)
    assert torch.equal(weight.grad, torch.tensor([0.6 * limit, 0.8 * limit]).half())


def test_the_norm_and_the_scaling_apart():
    parameters = with_gradients([3, -4], [12])
    norm = get_total_norm(p.grad for p in parameters)
    clip_grads_with_norm_(parameters, 6.5, norm)
    assert (norm.item(), joined(parameters)) == (13, pytest.approx([1.5, -2, 6]))
    assert get_total_norm([torch.tensor([3 + 4j]), torch.tensor(12.0)]).item() == 13
    with pytest.raises(TypeError, match="found a float"):
        clip_grads_with_norm_(parameters, 1, 13.0)


def test_meta_gradients_have_a_meta_norm():
    weight = nn.Parameter(torch.empty(2, device="meta"))
    weight.grad = torch.empty(2, device="meta")
    assert clip_grad_norm_(weight, 1).is_meta


def test_a_non_finite_norm():
    parameters = with_gradients([1], [math.nan])
    with pytest.raises(RuntimeError, match="non-finite"):
        clip_grad_norm_(parameters, 1, error_if_nonfinite=True)
    assert parameters[0].grad.item() == 1
    assert clip_grad_norm_(parameters, 1).isnan()
    assert parameters[0].grad.isnan()


def test_no_gradients():
    used = nn.Linear(1, 1).parameters()
    assert clip_grad_norm_(used, 1).item() == 0
    with pytest.warns(UserWarning, match="used up"):
        clip_grad_norm_(used, 1)


def test_clip_grad_value():
    parameters = with_gradients([3, -4], [1])
    clip_grad_value_(parameters, 2)
    clip_grad_value_(parameters[1], 0.5)
    assert joined(parameters) == [2, -2, 0.5]


@pytest.mark.parametrize("clip", [clip_grad_norm_, clip_grad_value_])
def test_bad_arguments(clip):
    parameters = with_gradients([3])
    with pytest.raises(ValueError, match="0 or more"):
        clip(parameters, -1)
    with pytest.raises(TypeError, match="found a tuple"):
        clip([*parameters, ("name", parameters[0])], 1)
    assert joined(parameters) == [3]
