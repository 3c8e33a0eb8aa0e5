"""Small functions that libraries call, and programs seldom."""

import numpy as np
import pytest

import c10lite as torch
from c10lite._tensor.printing import printoptions


def test_swapped_tensors_exchange_all_but_their_identity():
    weight, plain = torch.nn.Parameter(torch.ones(2)), torch.arange(3)
    weight.grad, weight.note = torch.zeros(2), "kept"
    torch.utils.swap_tensors(weight, plain)
    assert (type(weight), weight.tolist(), vars(weight)) == (torch.Tensor, [0, 1, 2], {})
    assert (type(plain), plain.note) == (torch.nn.Parameter, "kept")
    seen = []
    plain.register_post_accumulate_grad_hook(seen.append)
    (plain * 3).sum().backward()
    assert seen.pop() is plain
    assert (plain.grad.tolist(), weight.grad) == ([3, 3], None)


@pytest.mark.parametrize(
    ("other", "error"), [(1, TypeError), (torch.eye(2).to_sparse(), NotImplementedError)]
)
def test_a_refused_swap_changes_nothing(other, error):
    x = torch.ones(1)
    with pytest.raises(error, match="swap_tensors"):
        torch.utils.swap_tensors(x, other)
    assert (type(x), x.tolist()) == (torch.Tensor, [1])


@pytest.mark.parametrize("dim", [None, 1, (0, 2)])
def test_masked_statistics_ignore_what_is_masked(dim):
    values = np.random.default_rng(0).normal(size=(2, 4, 3))
    values[0, 1] = np.nan
    x, known = torch.tensor(values, requires_grad=True), torch.tensor(~np.isnan(values[..., :1]))
    mean = torch.masked.mean(x, dim, keepdim=True, mask=known)
    np.testing.assert_allclose(mean.detach(), np.nanmean(values, dim, keepdims=True))
    for options, ddof in [({}, 1), ({"unbiased": False}, 0), ({"correction": 0.1}, 0.1)]:
        variance = torch.masked.var(x, dim, mask=known, **options)
        np.testing.assert_allclose(variance.detach(), np.nanvar(values, dim, ddof=ddof), 1e-12)
    variance.sum().backward()
    assert x.grad[0, 1].tolist() == [0, 0, 0]


@pytest.mark.parametrize("dim", [0, -1, (0, 1), (1, 2), (0, 1, 2)])
def test_a_sparse_sum_is_sparse_while_a_sparse_dimension_is_left(dim):
    x = torch.sparse_coo_tensor([[0, 1, 0], [2, 2, 2]], torch.arange(6.0).view(3, 2), (2, 3, 2))
    total = torch.sparse.sum(x, dim)
    assert total.is_sparse == (dim not in [(0, 1), (0, 1, 2)])
    assert (total.to_dense() if total.is_sparse else total).equal(x.to_dense().sum(dim))
    assert torch.sparse.sum(x).item() == 15
    with pytest.raises(IndexError, match="do not fit"):
        torch.sparse.sum(x, 3)


def test_the_sym_functions_keep_an_expression():
    size = torch.SymInt("n", 3)
    assert torch.sym_int(size) is size
    assert torch.sym_sum([size, 2]).evaluate(n=5) == 7
    assert (torch.sym_int(-2.7), torch.sym_float(size), torch.sym_sum(1, 2)) == (-2, 3.0, 3)
    assert torch.sym_ite(torch.sym_not(size > 2), "small", "large") == "large"


@pytest.mark.parametrize(
    ("kind", "member", "stranger"),
    [
        (torch.Tensor, torch.ones(1), 1),
        (list[int], [1, 2], [1, "a"]),
        (dict[str, list[int]], {"a": [1]}, {"a": (1,)}),
        (tuple[int, str], (1, "a"), (1,)),
        (list[int] | None, None, 1),
        ((str, list[str]), ["a"], [1]),
    ],
)
def test_the_isinstance_of_jit_looks_at_items(kind, member, stranger):
    assert torch.jit.isinstance(member, kind)
    assert not torch.jit.isinstance(stranger, kind)


def test_print_options_for_a_block():
    x = torch.tensor([0.123456])
    with printoptions(precision=2):
        assert repr(x) == "tensor([0.12])"
    assert repr(x) == "tensor([0.1235])"


def test_a_stream_takes_the_class_of_its_device():
    assert type(torch.Stream("sim")) is torch.sim.Stream
    assert isinstance(torch.cpu.current_stream(), torch.Stream)


def test_an_event_records_on_the_device_that_it_names():
    start, end = torch.Event("sim", enable_timing=True, blocking=True), torch.sim.Event(True)
    start.record(), end.record(), end.synchronize()
    assert start.device.type == "sim"
    assert start.elapsed_time(end) >= 0


def test_a_devices_generators_are_the_default_one():
    assert set(torch.sim.default_generators) == {torch.default_generator}
    assert len(torch.cuda.default_generators) == torch.cuda.device_count()
    torch.manual_seed(5)
    state, first = torch.cuda.random.get_rng_state(), torch.rand(2)
    torch.cuda.random.set_rng_state(state)
    assert torch.rand(2).equal(first)
    assert torch.cuda.random.initial_seed() == 5
