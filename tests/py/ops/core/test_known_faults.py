"""Inputs on which libraries of this kind are reported to go wrong, with the right results."""

import numpy as np
import pytest

import c10lite as torch
import c10lite.nn.functional as F
from support import assert_matches, random_array


def test_a_sum_that_cancels_has_the_same_bits_at_any_thread_count():
    x = torch.from_numpy(np.linspace(-1e6, 1e6, 4_096_000, dtype=np.float32))
    before, sums = torch.get_num_threads(), set()
    try:
        for count in (1, 2, 3):
            torch.set_num_threads(count)
            sums.add(x.sum().numpy().tobytes())
    finally:
        torch.set_num_threads(before)
    assert len(sums) == 1


@pytest.mark.parametrize("approximate", ["none", "tanh"])
def test_gelu_has_the_same_bits_together_and_one_at_a_time(approximate):
    x = torch.from_numpy(random_array(2048) * 3)
    alone = torch.stack([F.gelu(value, approximate=approximate) for value in x])
    assert F.gelu(x, approximate=approximate).numpy().tobytes() == alone.numpy().tobytes()


@pytest.mark.parametrize("approximate", ["none", "tanh"])
@pytest.mark.parametrize("repeats", [1, 5, 6, 1000])
def test_gelu_at_the_ends_of_its_range(approximate, repeats):
    x = torch.tensor([np.inf, -np.inf, 3e38] * repeats)
    assert_matches(F.gelu(x, approximate=approximate), np.float32([np.inf, 0, 3e38] * repeats))


@pytest.mark.parametrize("mode", ["trunc", "floor"])
def test_the_smallest_integer_over_minus_one_wraps(mode):
    smallest = torch.full((19,), -(2**63))
    assert torch.equal(smallest.div(-1, rounding_mode=mode), smallest)
    assert not (smallest % -1).any()
    assert not smallest.fmod(-1).any()
    with pytest.raises(RuntimeError, match="divisor is 0"):
        smallest.div_(torch.arange(18, -1, -1), rounding_mode=mode)
    assert smallest.tolist() == [-(2**63)] * 19


def test_the_column_mean_of_many_rows_of_ones():
    assert torch.ones(2**25, 2).mean(0).tolist() == [1, 1]


def test_an_input_is_read_as_it_was_before_the_write():
    a = torch.ones(300, 300)
    a -= a[:, :1]
    assert not a.any()


@pytest.mark.parametrize(
    "write", [lambda x: x.add_(1), lambda x: x.tril_(), lambda x: x.copy_(torch.eye(3))]
)
def test_an_expanded_tensor_cannot_be_written_to(write):
    row = torch.ones(3)
    with pytest.raises(RuntimeError, match="more than one element"):
        write(row.expand(3, 3))
    assert row.tolist() == [1, 1, 1]


def test_the_norm_of_many_dense_ones():
    assert torch.ones(2**28).norm().item() == 16384


def test_the_last_of_more_bytes_than_32_bits_can_count():
    array = np.zeros(2**31 + 5, np.uint8)  # pages that are only read take no memory
    array[-1] = 7
    x = torch.from_numpy(array)
    assert (x.max().item(), x.sum().item(), x.argmax().item()) == (7, 7, 2**31 + 4)
