"""The values and the errors of embedding."""

import numpy as np
import pytest

import c10lite as torch
import c10lite.nn.functional as F
from support import assert_matches, random_array


@pytest.mark.parametrize("shape", [(), (0,), (7,), (2, 3)])
def test_embedding(shape):
    weight = random_array((100, 33), np.complex128)
    weight.imag = random_array((100, 33), seed=1)
    ids = np.asarray(random_array(shape, np.int64) % 100)
    assert_matches(F.embedding(torch.from_numpy(ids), torch.from_numpy(weight), 0), weight[ids])


def test_embedding_refuses_bad_arguments():
    ids, weight = torch.tensor([0]), torch.ones(2, 2)
    with pytest.raises(RuntimeError, match="matrix"):
        F.embedding(ids, weight[0])
    with pytest.raises(RuntimeError, match="not float32"):
        F.embedding(ids.float(), weight)
    with pytest.raises(IndexError, match="padding_idx"):
        F.embedding(ids, weight, 2, max_norm=1.0)
    with pytest.raises(IndexError, match="index -1"):
        F.embedding(torch.tensor([0, -1]), weight, max_norm=1.0)
    assert weight.tolist() == [[1, 1], [1, 1]]


@pytest.mark.parametrize("norm_type", [1.0, 2.0, np.inf])
def test_embedding_limits_the_norms_of_the_rows_that_it_reads(norm_type):
    array = np.array([[3, -4], [0.3, 0.4], [30, 40]])
    weight, ids = torch.tensor(array), [[0, 1], [0, 0]]
    rows = F.embedding(torch.tensor(ids), weight, None, 2, norm_type, scale_grad_by_freq=True)
    array[0] *= 2 / (np.linalg.norm(array[0], norm_type) + 1e-7)
    assert_matches(weight, array, rtol=1e-14)
    assert_matches(rows, array[np.array(ids)], rtol=1e-14)
