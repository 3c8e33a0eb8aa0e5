"""Views as copies."""

import numpy as np
import pytest

import c10lite as torch

ARRAY = np.arange(6.0).reshape(3, 2)
CASES = {
    "alias_copy(x)": ARRAY,
    "as_strided_copy(x, [2, 2], [1, 2], 1)": [[1, 3], [2, 4]],
    "diagonal_copy(x, offset=-1)": [2, 5],
    "expand_copy(x, (2, -1, 2))": [ARRAY, ARRAY],
    "narrow_copy(x, 0, 1, 2)": ARRAY[1:],
    "permute_copy(x, (1, 0))": ARRAY.T,
    "select_copy(x, 1, -1)": ARRAY[:, -1],
    "slice_copy(x, step=2)": ARRAY[::2],
    "split_copy(x, 2)[1]": ARRAY[2:],
    "split_with_sizes_copy(x, [1, 2])[1]": ARRAY[1:],
    "squeeze_copy(x[:1], 0)": ARRAY[0],
    "t_copy(x)": ARRAY.T,
    "transpose_copy(x, 0, 1)": ARRAY.T,
    "unbind_copy(x, dim=1)[0]": ARRAY[:, 0],
    "unfold_copy(x[:, 0], 0, 2, 1)": [[0, 2], [2, 4]],
    "unsqueeze_copy(x, 1)": ARRAY[:, None],
    "view_as_complex_copy(x)": [1j, 2 + 3j, 4 + 5j],
    "view_as_real_copy(torch.view_as_complex(x))": ARRAY,
    "view_copy(x.T, [-1])": ARRAY.T.ravel(),
    "Tensor.narrow_copy(x, 1, 1, 1)": ARRAY[:, 1:],
}


@pytest.mark.parametrize("call", CASES)
def test_a_copy_is_contiguous_has_its_own_memory_and_a_gradient(call):
    x = torch.tensor(ARRAY, requires_grad=True)
    result = eval(f"torch.{call}")
    np.testing.assert_array_equal(result.detach().numpy(), CASES[call])
    assert result.is_contiguous()
    assert not np.shares_memory(result.detach().numpy(), x.detach().numpy())
    assert torch.autograd.gradcheck(eval(f"lambda x: torch.{call}"), x)


def test_a_detached_copy_has_no_history():
    x = torch.ones(2, requires_grad=True)
    copy = torch.detach_copy(x).add_(1)
    assert (copy.tolist(), copy.requires_grad, x.tolist()) == ([2, 2], False, [1, 1])


def test_out_is_resized_and_filled():
    x, out, parts = torch.tensor([1, 2]), torch.empty(0).long(), [torch.tensor(0), torch.tensor(0)]
    assert torch.expand_copy(x, (2, 2), out=out) is out
    assert torch.unbind_copy(x, out=parts) is None
    assert (out.tolist(), [part.item() for part in parts]) == ([[1, 2], [1, 2]], [1, 2])


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        ("expand_copy(3, [2])", TypeError, "expected a Tensor, not int"),
        ("expand_copy(x, [3], out=out)", RuntimeError, "cannot be expanded"),
        ("alias_copy(x.long(), out=out)", RuntimeError, "out is .*float32"),
        ("t_copy(x.requires_grad_(), out=out)", RuntimeError, "requires grad"),
        ("unbind_copy(x, out=[out])", RuntimeError, "1 tensors for 2 results"),
        ("unbind_copy(x, out=[out, 1])", TypeError, "a tensor for each result"),
    ],
)
def test_a_refused_call_writes_nothing(call, error, message):
    out = torch.zeros(1)
    with pytest.raises(error, match=f"^{call.partition('(')[0]}: .*{message}"):
        eval(f"torch.{call}", {"torch": torch, "x": torch.ones(2), "out": out})
    assert out.tolist() == [0]
