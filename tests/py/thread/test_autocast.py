"""Autocast: what it converts, what it leaves, and whose state it is."""

import threading

import pytest

import c10lite as torch
from c10lite.nn import functional as F

BF16, F16, F32 = torch.bfloat16, torch.float16, torch.float32


@pytest.mark.parametrize(
    ("device", "asked", "half"), [("cpu", None, BF16), ("cpu", F16, F16), ("sim", None, F16)]
)
def test_a_product_runs_in_the_half_type_and_its_gradient_comes_back_whole(device, asked, half):
    x, weight = torch.randn(3, 4, device=device), torch.randn(5, 4, device=device).requires_grad_()
    with torch.autocast(device, asked):
        y = F.linear(x, weight)
        loss = F.mse_loss(y, torch.zeros(3, 5, device=device))
    assert (y.dtype, loss.dtype) == (half, F32)
    assert torch.equal(y, F.linear(x.to(half), weight.to(half)))
    loss.backward()
    (expected,) = torch.autograd.grad(F.linear(x, weight).square().mean(), weight)
    torch.testing.assert_close(weight.grad, expected, rtol=0.05, atol=0.05)


def test_accelerators_have_their_own_lists():
    on_cpu, on_sim = (torch.ones(2, 2, dtype=F16, device=device) for device in ("cpu", "sim"))
    with torch.autocast("cpu", F16), torch.autocast("sim"):
        assert [x.softmax(0).dtype for x in (on_cpu, on_sim)] == [F16, F32]
        assert [x.sum().dtype for x in (on_cpu, on_sim)] == [F16, F32]
        assert [x.float().mv(x[0].float()).dtype for x in (on_cpu, on_sim)] == [F32, F16]
        assert on_sim[0].dot(on_sim[0].float()).dtype == F32
        assert on_sim[0].dot(on_sim[0]).dtype == F16
        assert F.binary_cross_entropy(on_cpu, on_cpu).dtype == F32
        with pytest.raises(RuntimeError, match="unsafe under autocast"):
            F.binary_cross_entropy(on_sim, on_sim)


@pytest.mark.parametrize("device", ["cpu", "sim"])
@pytest.mark.parametrize(
    "layer",
    [
        lambda x, w: F.layer_norm(x, [4], w[0], w[1]),
        lambda x, w: F.rms_norm(x, [4], w[0]),
        lambda x, w: F.group_norm(x, 2, w[0], w[1]),
        lambda x, w: F.batch_norm(
            x, w[2].detach().clone(), w[3].detach().clone(), w[0], w[1], True
        ),
        lambda x, w: F.instance_norm(x, weight=w[0], bias=w[1]),
        lambda x, w: torch.gru(
            x, w[None].detach(), [w.repeat(3, 1)] * 2, False, 1, 0, *[False] * 3
        )[0],
        lambda x, w: torch.rnn_tanh_cell(x[0], w, w, w),
        lambda x, w: torch.einsum("bij,jk->bik", x, w),
        lambda x, w: F.scaled_dot_product_attention(x, x, x, attn_mask=w),
        lambda x, w: F.prelu(x, w[0]),
    ],
)
def test_a_layer_takes_half_activations_with_float32_parameters(layer, device):
    x, weight = torch.randn(2, 4, 4).to(device), torch.rand(4, 4).to(device).requires_grad_()
    with torch.autocast(device, BF16):
        y = layer(x.bfloat16(), weight)
    torch.testing.assert_close(y.float(), layer(x, weight), rtol=0.1, atol=0.1)
    assert torch.autograd.grad(y.sum(), weight)[0].dtype == F32


def test_what_it_leaves_alone():
    x, out = torch.ones(2, 2), torch.empty(2, 2)
    with torch.autocast("cpu"):
        assert (x.double() @ x.double()).dtype == torch.float64
        assert (x.long() @ x.long()).dtype == torch.int64
        assert torch.mm(x, x, out=out).dtype == F32
        assert x.clone().addmm_(x, x).dtype == F32
        assert (x.to("sim") @ x.to("sim")).dtype == F32


def test_a_backward_inside_a_block_is_not_converted():
    x = torch.full((1, 1), 1 + 2**-12, requires_grad=True)
    y = x @ x
    with torch.autocast("cpu"):
        y.backward()
    assert x.grad.item() == 2 + 2**-11


def test_blocks_nest_and_decorate():
    x = torch.ones(1, 1)
    product = torch.autocast("cpu", enabled=False)(lambda: x @ x)
    with torch.autocast("cpu", F16):
        assert product().dtype == F32
        with torch.autocast("cpu"):
            assert (x @ x).dtype == F16
        assert torch.is_autocast_enabled("cpu")
        assert not torch.is_autocast_enabled()
    assert (torch.is_autocast_enabled("cpu"), torch.get_autocast_dtype("cpu")) == (False, BF16)


def test_it_belongs_to_the_thread_and_travels_in_a_snapshot():
    x, seen = torch.ones(1, 1), []

    def run():
        seen.append((x @ x).dtype)

    def set_and_run():
        torch.set_autocast_dtype("cpu", F16)
        run()
        torch.set_autocast_enabled("cpu", True)
        run()

    with torch.autocast("cpu"):
        for target in (run, torch.propagate_state(run), set_and_run):
            thread = threading.Thread(target=target)
            thread.start()
            thread.join()
    assert seen == [F32, BF16, F32, F16]


def test_what_cannot_be_had():
    with pytest.warns(UserWarning, match="not bfloat16 or float16"), torch.autocast("cpu", F32):
        assert not torch.is_autocast_enabled("cpu")
    with pytest.raises(RuntimeError, match="meta"):
        torch.autocast("meta")
    with pytest.raises(ValueError, match="must be a str"):
        torch.autocast(torch.device("cpu"))
    assert not torch.amp.is_autocast_available("meta")
    with torch.autocast("cuda", enabled=False):
        assert not torch.is_autocast_enabled("cuda")


@pytest.mark.parametrize(("cast_inputs", "inside"), [(None, BF16), (F32, F32)])
def test_a_custom_function_has_one_autocast_in_both_directions(cast_inputs, inside):
    seen = []

    class Square(torch.autograd.Function):
        @staticmethod
        @torch.amp.custom_fwd(device_type="cpu", cast_inputs=cast_inputs)
        def forward(ctx, x):
            ctx.save_for_backward(x)
            return x @ x

        @staticmethod
        @torch.amp.custom_bwd(device_type="cpu")
        def backward(ctx, grad):
            seen.append((grad.float() @ ctx.saved_tensors[0].float()).dtype)
            return grad

    with torch.autocast("cpu"):
        y = Square.apply(torch.ones(1, 1, dtype=BF16, requires_grad=True))
    y.backward()
    assert [y.dtype, *seen] == [inside, inside]


def test_a_sparse_product_takes_half_features():
    with torch.autocast("cpu"):
        product = torch.sparse.mm(torch.eye(2).to_sparse(), torch.ones(2, 1, dtype=BF16))
    assert (product.dtype, product.tolist()) == (BF16, [[1], [1]])
