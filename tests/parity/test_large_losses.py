"""The losses' kernels beside PyTorch's above their grain, and what op_db's samples leave out."""

import itertools

import pytest
import torch

import c10lite
from compare import Call
from test_large import FLOATS, agree, cases, layouts, three_threads_and_a_seed, values  # noqa: F401

WIDE = [torch.float32, torch.float64]


def with_gradient(expression):
    result = f"(r := (lambda x: {expression})(v := x.detach().requires_grad_()))"
    return f"[{result}.detach(), *t.autograd.grad(r.sum(), v)]"


@cases(
    (
        FLOATS,
        """F.binary_cross_entropy(x, y, reduction='none'); F.huber_loss(x, y, 'none', 0.25);
        F.smooth_l1_loss(x, y, reduction='none', beta=0.25)""",
    ),
)
def test_elementwise_losses(expression, dtype):
    for x in layouts(dtype, low=0.01, high=0.99):
        agree(with_gradient(expression), x=x, y=values(dtype, *x.shape, low=0, high=1))


@pytest.mark.parametrize("dtype", WIDE)
@pytest.mark.parametrize("p", [0, 0.5, 1, 2, 3, torch.inf])
def test_pdist(p, dtype):
    agree(with_gradient(f"F.pdist(x, float('{p}')) / 100"), x=values(dtype, 131, 67))


@pytest.mark.parametrize("dtype", WIDE)
@pytest.mark.parametrize("zero_infinity", [False, True])
def test_ctc_loss(zero_infinity, dtype):
    x = values(dtype, 7, 131, 37).log_softmax(2).transpose(0, 1)
    lengths = [131, 130, 77, 20, 1, 99, 0], [41, 8, 33, 30, 1, 0, 0]
    call = f"F.ctc_loss(x, labels, *{lengths}, 0, 'none', {zero_infinity})"
    agree(with_gradient(call), x=x, labels=torch.randint(1, 5, (7, 41)))


def test_the_slope_of_a_gamma_value_is_near_pytorchs_approximation():
    concentrations = values(torch.float64, 10_007, low=-2, high=7).exp()
    samples = torch._standard_gamma(concentrations)
    arguments = (concentrations, samples)
    ours = c10lite._standard_gamma_grad(*map(c10lite.from_dlpack, arguments))
    theirs = torch._standard_gamma_grad(*arguments)
    torch.testing.assert_close(torch.from_dlpack(ours), theirs, rtol=2e-3, atol=0)


@pytest.mark.parametrize(
    ("need_weights", "extra", "masks"),
    list(
        itertools.product(
            [False, True],
            ["", "bias", "zero", "bias zero", "static"],
            ["", "heads", "padding", "heads padding"],
        )
    ),
)
def test_multi_head_attention(need_weights, extra, masks):
    def random(*shape):
        return values(torch.float64, *shape, low=-1, high=1)

    def form(library, query, *args, **kwargs):
        query = query.detach().requires_grad_()
        output, weights = library.nn.functional.multi_head_attention_forward(query, *args, **kwargs)
        gradients = library.autograd.grad(output.square().sum(), query)
        return [x.detach() for x in (output, weights, *gradients) if x is not None]

    biases = [random(1, 1, 8) if "bias" in extra else None for _ in "kv"]
    inputs = random(5, 3, 8), random(7, 3, 8), random(7, 3, 8), 8, 2, random(24, 8), random(24)
    options = {"need_weights": need_weights, "average_attn_weights": not masks}
    if "static" in extra:
        options |= {"static_k": random(6, 7, 4), "static_v": random(6, 7, 4)}
    if "heads" in masks:
        options["attn_mask"] = (random(6, 5, 7) > 0.5) & (torch.arange(7) > 0)
    if "padding" in masks:
        options["key_padding_mask"] = torch.arange(7) >= torch.tensor([[7], [1], [4]])
    call = Call(form, (*inputs, *biases, "zero" in extra, 0.0, random(8, 8), random(8)), options)
    assert not call.torch_raised, call.theirs
    call.check()
