"""The derivatives of scaled_dot_product_attention."""

import math

import pytest

import c10lite as torch
from gradients import check_expression, expressions, variable

attention = torch.nn.functional.scaled_dot_product_attention
# Of the largest gradient. A half type also rounds the output, which the backward reads.
TOLERANCES = {torch.float64: 1e-13, torch.float32: 3e-6, torch.float16: 2e-3, torch.bfloat16: 2e-2}


def holes(*shape):
    """A bool mask whose second query has no key."""
    mask = variable(*shape, seed=7) > -0.5
    mask[..., 1, :] = False
    return mask


@expressions(
    """attend(q, k, v); attend(q, k, v, is_causal=True); attend(k, q, q, is_causal=True, scale=-2);
    attend(q, q, q); attend(q, k, v, holes); attend(q, k, v, holes, is_causal=True);
    attend(q, k, v, bias); attend(q, k, v, bias[0]); attend(q, k, v, bias[:, :1]);
    attend(q, k, v, bias[0, 0]); attend(q, k, v, bias.masked_fill(~holes, -float('inf')));
    attend(fixed[:2], fixed, fixed, bias); attend(fixed, k, fixed);
    attend(q[0], k[:1], v); attend(q[0], k[0], v, bias, 0.4); attend(q, k, v, dropout_p=1.0);
    attend(q, k[:2], v[:2], bias, 0.4, True, enable_gqa=True);
    attend(q, k[:1], v[:2], enable_gqa=True); attend(q, k, v[:2], enable_gqa=True);
    attend(q[..., :0], k[..., :0], v)"""
)
def test_against_finite_differences(expression):
    check_expression(
        expression.replace("attend", "F.scaled_dot_product_attention"),
        q=variable(4, 2, 2),
        k=variable(4, 3, 2, seed=1),
        v=variable(4, 3, 1, seed=2),
        bias=variable(2, 3, seed=3),
        holes=holes(2, 3),
        fixed=variable(3, 2, seed=4).detach(),
    )


def gradients(inputs, grad, create_graph=False, **options):
    torch.manual_seed(5)
    output = attention(*inputs, **options)
    wanted = [x for x in inputs if x.requires_grad]
    return torch.autograd.grad(output, wanted, grad, create_graph=create_graph)


def check_fused(inputs, grad, **options):
    """The kernel against the plain form in float64."""
    wide = [x.detach().double().requires_grad_() if x.requires_grad else x for x in inputs]
    plain = gradients(wide, grad.double(), create_graph=True, **options)
    for actual, expected in zip(gradients(inputs, grad, **options), plain, strict=True):
        error = (actual - expected).abs().max().item()
        assert error <= TOLERANCES[grad.dtype] * expected.abs().max().item()


def variables(*shapes, dtype=torch.float32):
    return [variable(*shape, seed=seed, dtype=dtype) for seed, shape in enumerate(shapes)]


@pytest.mark.parametrize("dtype", TOLERANCES)
@pytest.mark.parametrize("is_causal", [False, True])
@pytest.mark.parametrize(("queries", "keys"), [(2, 17), (65, 65), (33, 401), (203, 197)])
def test_fused_with_strided_inputs(dtype, is_causal, queries, keys):
    shapes = (queries, 2, 19), (2, 19, keys), (2, keys, 18), (1, queries, 9)
    q, k, v, grad = variables(*shapes, dtype=dtype)
    check_fused([q.transpose(0, 1), k.mT, v[..., ::2]], grad.expand(2, -1, -1), is_causal=is_causal)


@pytest.mark.parametrize("dtype", TOLERANCES)
@pytest.mark.parametrize("mask_shape", [(197,), (101, 197), (2, 4, 101, 197)])
def test_fused_with_groups_broadcasts_masks_and_dropout(dtype, mask_shape):
    shapes = (4, 101, 5), (2, 2, 197, 5), (1, 1, 197, 3), mask_shape, (2, 4, 101, 3)
    *inputs, grad = variables(*shapes, dtype=dtype)
    check_fused(inputs, grad, dropout_p=0.3, enable_gqa=True)


@pytest.mark.parametrize("dtype", TOLERANCES)
@pytest.mark.parametrize("create_graph", [False, True])
def test_a_query_with_no_key_has_no_gradient_and_gives_none(dtype, create_graph):
    q, k, v, grad = variables((3, 4), (200, 4), (200, 4), (3, 4), dtype=dtype)
    mask = holes(3, 200)
    grad_q, *others = gradients([q, k, v, mask], grad, create_graph)
    assert grad_q[1].tolist() == [0] * 4
    without = gradients([q[::2], k, v, mask[::2]], grad[::2], create_graph)
    assert all(map(torch.equal, others, without[1:]))


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_a_row_under_a_huge_finite_mask_has_weights_that_sum_to_one(dtype):
    q, k, v, grad = variables((3, 4), (200, 4), (200, 4), (3, 4), dtype=dtype)
    mask = torch.zeros(3, 200, dtype=dtype)
    mask[1], mask[2] = -1e30, -math.inf
    check_fused([q, k, v, mask], grad)


@pytest.mark.parametrize("create_graph", [False, True])
def test_backward_replays_dropout_without_a_draw(create_graph):
    v = torch.eye(6).requires_grad_()
    weights = attention(torch.ones(5, 2), torch.ones(6, 2), v, dropout_p=0.5)
    torch.rand(1)
    before = torch.get_rng_state()
    (grad,) = torch.autograd.grad(weights, v, torch.eye(5, 6), create_graph=create_graph)
    assert torch.allclose(grad[:, :5], weights.T)
    assert torch.get_rng_state().equal(before)


@pytest.mark.parametrize("create_graph", [False, True])
@pytest.mark.parametrize(
    "shapes",
    [
        [(2, 0, 4), (2, 5, 4), (2, 5, 3)],
        [(2, 3, 4), (2, 0, 4), (2, 0, 3)],
        [(2, 3, 4), (2, 5, 4), (2, 5, 0)],
        [(0, 3, 4), (2, 5, 4), (2, 5, 3)],
    ],
)
def test_an_empty_dimension_gives_zeros(shapes, create_graph):
    inputs = variables(*shapes)
    grad = torch.ones(*shapes[0][:2], shapes[2][2])
    grads = gradients(inputs, grad, create_graph, enable_gqa=True, dropout_p=0.5)
    assert all(map(torch.equal, grads, map(torch.zeros_like, inputs)))


@pytest.mark.parametrize("key_heads", [4, 2])
def test_gradients_follow_the_order_of_the_query(key_heads):
    q, k, v = variables((2, 3, 4, 8), (2, key_heads, 5, 8), (2, key_heads, 5, 6))
    grads = gradients([q.transpose(1, 2), k, v], torch.ones(2, 4, 3, 6), enable_gqa=True)
    assert [grad.transpose(1, 2).is_contiguous() for grad in grads] == [True] * 3


@pytest.mark.parametrize("create_graph", [False, True])
def test_on_the_meta_device(create_graph):
    x = torch.ones(2, 3, 4, device="meta", requires_grad=True)
    grads = gradients([x, x, x], torch.ones_like(x), create_graph, dropout_p=0.5, is_causal=True)
    assert [grad.shape for grad in grads] == [x.shape] * 3
