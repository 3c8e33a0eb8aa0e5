"""Other ways in which PyTorch's users write the same ops."""

from array import array as packed
from collections import UserList, deque
from functools import partial

import numpy as np
import pytest

import c10lite as torch
import c10lite.nn.functional as F
from support import assert_matches, random_array

A, B = np.float32([-0.75, 0.25, 0.5]), np.float32([0.5, 0.25, -2])
UNARY = ["absolute", "negative", "arcsin", "arccos", "arctan", "fix"]
BINARY = ["arctan2", "subtract", "multiply", "divide", "true_divide"]
COMPARISONS = ["not_equal", "less", "less_equal", "greater", "greater_equal"]


@pytest.mark.parametrize("name", UNARY + BINARY + COMPARISONS)
def test_numpys_names_for_ops(name):
    arrays = [A] if name in UNARY else [A, B]
    expected = np.trunc(A) if name == "fix" else getattr(np, name)(*arrays)
    first, *rest = map(torch.tensor, arrays)
    assert_matches(getattr(torch, name)(first, *rest), expected, rtol=1e-6)
    assert_matches(getattr(first, name)(*rest), expected, rtol=1e-6)
    assert getattr(first, name + "_")(*rest) is first
    assert_matches(first, expected.astype(np.float32), rtol=1e-6)


def test_functions_that_are_better_known_from_elsewhere():
    x = torch.from_numpy(random_array((2, 4)))
    assert torch.equal(torch.layer_norm(x, (4,)), F.layer_norm(x, (4,)))
    assert torch.equal(torch.group_norm(x, 2), F.group_norm(x, 2))
    assert_matches(torch.ger(torch.tensor(A), torch.tensor(B)), np.outer(A, B))
    assert torch.fill_(x, 2).sum() == 16
    assert not torch.zero_(x).any()


def test_return_types():
    x = torch.tensor(A)
    assert isinstance(x.max(0), torch.return_types.max)
    assert isinstance(x.min(0), torch.return_types.min)
    assert isinstance(x.sort(), torch.return_types.sort)
    assert isinstance(x.topk(1), torch.return_types.topk)


def test_copy_takes_non_blocking():
    x = torch.zeros(3)
    assert_matches(x.copy_(torch.tensor(A), non_blocking=True), A)
    assert x.copy_(torch.tensor(B), True) is x
    with pytest.raises(TypeError, match="copy_: argument 'non_blocking' must be a bool"):
        x.copy_(torch.tensor(A), "cpu")
    assert_matches(x, B)


def test_squeeze_takes_dimensions_one_by_one():
    x = torch.zeros(1, 2, 1, 1)
    assert x.squeeze(0, -1).shape == x.squeeze((0, -1)).shape == (2, 1)
    assert x.squeeze(0).shape == x.squeeze(dim=0).shape == x.squeeze(axis=0).shape == (2, 1, 1)
    assert x.squeeze().shape == (2,)
    with pytest.raises(TypeError, match="dim"):
        x.squeeze(0, dim=2)


def test_reversed_gives_a_tensor():
    array = random_array((3, 2))
    assert_matches(reversed(torch.from_numpy(array)), array[::-1])
    assert reversed(torch.tensor(2)).item() == 2


def test_numpys_functions_give_tensors():
    x = torch.tensor(A)
    assert_matches(np.exp(x), np.exp(A))
    assert_matches(np.isnan(x), np.isnan(A))
    assert_matches(np.cumsum(x), np.cumsum(A))
    assert_matches(np.exp(x[0]), np.exp(A[0]))
    assert_matches(x @ B, A @ B)
    assert np.exp(x, dtype=np.longdouble).dtype == np.longdouble


def test_an_array_that_is_written_to_stays_an_array():
    array = B.copy()
    assert np.add(array, torch.tensor(A), out=array) is array
    assert array.tolist() == (A + B).tolist()


@pytest.mark.parametrize("kind", [bool, int, float, complex])
def test_pythons_number_types_are_dtypes(kind):
    x, expected = torch.ones(2), np.ones(2, kind)
    for made in (torch.ones(2, dtype=kind), torch.tensor([1, 1], dtype=kind), x.to(kind)):
        assert_matches(made, expected)


def test_a_second_dimension_is_not_taken_for_keepdim():
    with pytest.raises(TypeError, match="'keepdim' must be a bool, not int"):
        torch.ones(2, 3).sum(0, 1)


@pytest.mark.parametrize("make", [deque, UserList, bytearray, partial(packed, "i")])
def test_other_sequences_of_numbers(make):
    assert_matches(torch.tensor([make([1, 2])]), np.int64([[1, 2]]))


def test_numpy_scalars_in_a_list_must_fit():
    with pytest.raises(RuntimeError, match="300"):
        torch.tensor([np.int64(300)], dtype=torch.uint8)


def test_numpy_takes_force():
    assert torch.tensor(A).numpy(force=True).tolist() == A.tolist()


def test_fill_leaves_its_argument():
    x = torch.ones(2, requires_grad=True)
    filled = torch.fill(x, 3)
    filled.sum().backward()
    assert (filled.tolist(), x.tolist(), x.grad.tolist()) == ([3, 3], [1, 1], [0, 0])


def test_questions_about_a_tensor():
    z = torch.tensor([1j])
    assert (z.conj().is_conj(), torch.is_neg(z.conj().imag)) == (False, False)
    assert (z.is_same_size(torch.ones(1)), z.is_same_size(torch.ones(()))) == (True, False)
    assert (z.is_signed(), torch.ones(1).byte().is_signed()) == (True, False)
    assert (torch.is_nonzero(z), torch.zeros(1, 1).is_nonzero()) == (True, False)
    with pytest.raises(RuntimeError, match=r"is_nonzero: .* with 2 elements is ambiguous"):
        torch.ones(2).is_nonzero()


def test_layers_at_the_top_level():
    x, (weight, bias, mean) = torch.from_numpy(random_array((2, 4, 3))), torch.rand(3, 4)
    found = torch.batch_norm(x, weight, bias, mean, weight + 1, False, 0.1, 1e-3, True)
    assert torch.equal(found, F.batch_norm(x, mean, weight + 1, weight, bias, eps=1e-3))
    found = torch.instance_norm(x, weight, bias, None, None, True, 0.1, 1e-3, True)
    assert torch.equal(found, F.instance_norm(x, None, None, weight, bias, eps=1e-3))
    found = torch.group_norm(x, 2, weight, bias, 1e-3, True)
    assert torch.equal(found, F.group_norm(x, 2, weight, bias, 1e-3))
    found = torch.layer_norm(x.mT, [4], weight, bias, 1e-3, cudnn_enable=False)
    assert torch.equal(found, F.layer_norm(x.mT, [4], weight, bias, 1e-3))


@pytest.mark.parametrize(("padding", "slopes"), [(-1, [1, 0, 2]), (2, [1, 0, 0])])
def test_embedding_at_the_top_level(padding, slopes):
    table = torch.tensor([[5.0], [6], [7]], requires_grad=True)
    rows = torch.embedding(table, torch.tensor([2, 0, 2]), padding)
    rows.sum().backward()
    assert (rows.flatten().tolist(), table.grad.flatten().tolist()) == ([7, 5, 7], slopes)


def test_swapaxes_has_numpys_keywords():
    x = torch.zeros(2, 3, 4)
    assert torch.swapaxes(x, axis0=0, axis1=2).shape == x.swapaxes(2, axis1=0).shape == (4, 3, 2)
    assert x.swapaxes_(axis0=0, axis1=1) is x
    assert x.shape == (3, 2, 4)


def test_chain_matmul():
    a, b = torch.tensor([[1.0, 2.0]]), torch.tensor([[3.0], [4.0]])
    assert torch.chain_matmul(a, b, a, out=torch.empty(1, 2)).tolist() == [[11, 22]]
    assert torch.equal(torch.chain_matmul(a), a)
    assert torch.chain_matmul(a).data_ptr() != a.data_ptr()


@pytest.mark.parametrize(
    "call",
    [
        "F.unfold(x, 9)",
        "F.unfold(x, 'wide')",
        "F.fold(x, 9, 2)",
        "F.max_unpool1d(x, x.long() + 99, 2)",
        "F.huber_loss(x, x, delta=-1.0, weight=x)",
        "F.kl_div(x, x.mT, reduction='batchmean')",
        "torch.broadcast_shapes(2, 3)",
        "torch.chain_matmul()",
        "torch.chain_matmul(x[0], x[0, 0])",
    ],
)
def test_an_error_names_the_function_that_was_called(call):
    name = call.partition("(")[0].partition(".")[2]
    with pytest.raises((RuntimeError, TypeError, IndexError), match=f"^{name}: "):
        eval(call, globals(), {"x": torch.ones(1, 2, 3)})
