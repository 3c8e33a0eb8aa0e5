"""Every kernel that sums along a dimension of any length stays accurate on equal terms."""

import numpy as np
import pytest

import c10lite as torch
import c10lite.nn.functional as F
from support import assert_matches, random_array

N = 2**22
SHORTER = 2**18  # for kernels that are slow on thin operands; one chain would be off by 2e-3
TENTH = float(np.float32(0.1))
attend = F.scaled_dot_product_attention


def tenths(*shape):
    return torch.full(shape, 0.1)


def firsts(*shape):
    return torch.zeros(shape, dtype=torch.int64)


def gradient(function, *shape, grad=0.1):
    x = torch.zeros(shape, requires_grad=True)
    y = function(x)
    return torch.autograd.grad(y, x, torch.full(y.shape, grad))[0]


def assert_all_near(result, expected, tolerance=1e-5):
    assert result.numel() > 0
    np.testing.assert_allclose(result.double().numpy(), expected, rtol=tolerance)


def signs(count, width=1):
    """A column of 1 and -1 in turn."""
    return torch.tensor([[1.0], [-1.0]]).repeat(count // 2, width)


SUMS = {
    "dot": lambda n: tenths(n).dot(torch.ones(n)),
    "v @ A": lambda n: torch.ones(n) @ tenths(n, 2),
    "A @ v": lambda n: tenths(2, n) @ torch.ones(n),
    "A.T @ v": lambda n: tenths(n, 2).T @ torch.ones(n),
    "few rows": lambda n: torch.ones(2, n) @ tenths(n, 2),
    "few rows by columns": lambda n: torch.ones(2, n) @ tenths(2, n).T,
    "strided": lambda n: torch.ones(2, n) @ tenths(1, 1).expand(n, 2),
    "many rows": lambda n: torch.ones(n).expand(25, n) @ tenths(n, 2),
    "bmm": lambda n: torch.bmm(torch.ones(2, 1, n), tenths(2, n, 1)),
    "einsum": lambda n: torch.einsum("i,ij->j", torch.ones(n), tenths(n, 2)),
    "linear weight": lambda n: gradient(lambda w: F.linear(torch.ones(n, 2), w), 2, 2),
    "linear bias": lambda n: gradient(lambda b: F.linear(tenths(n, 1), tenths(2, 1), b), 2),
    "cdist 1": lambda n: torch.cdist(tenths(1, n), torch.zeros(1, n), 1),
    "cdist 2": lambda n: torch.cdist(tenths(1, n), torch.zeros(1, n)) ** 2 / TENTH,
    "cdist gradient": lambda n: gradient(lambda x: torch.cdist(x, -torch.ones(n, 1)), 1, 1),
    "embedding": lambda n: gradient(lambda w: F.embedding(firsts(n), w), 1, 2),
    "index_add": lambda n: torch.zeros(1, 2).index_add(0, firsts(n), tenths(n, 2)),
    "index_add to many": lambda n: torch.zeros(n + 1).index_add(0, firsts(n), tenths(n))[0],
    "scatter_add": lambda n: torch.zeros(1).scatter_add(0, firsts(1).expand(n), tenths(n)),
    "index": lambda n: gradient(lambda x: x[firsts(n)], 1),
    "gather": lambda n: gradient(lambda x: x.gather(1, firsts(2, n // 2)), 2, 1).sum(),
    "bincount": lambda n: firsts(n).bincount(tenths(n)),
    "cumsum": lambda n: tenths(n).cumsum(0)[-1],
    "pointwise conv": lambda n: F.conv1d(tenths(1, n, 1), torch.ones(3, n, 1)),
    "conv weight": lambda n: gradient(lambda w: F.conv1d(torch.ones(1, 1, n), w), 1, 1, 1),
    "avg_pool": lambda n: F.avg_pool2d(tenths(1, 1, n), (1, n)) * n,
    "adaptive pool": lambda n: gradient(lambda x: F.adaptive_avg_pool2d(x, (1, n)), 1, 1, 1),
    "mse_loss": lambda n: F.mse_loss(tenths(n), torch.zeros(n), reduction="sum") / TENTH,
    "nll_loss": lambda n: F.nll_loss(-tenths(n, 1), firsts(n), reduction="sum"),
}
SLOW_SUMS = {
    "conv channels": lambda n: F.conv1d(tenths(1, n // 2, 2), torch.ones(1, n // 2, 2)),
    "conv taps": lambda n: F.conv1d(tenths(1, 1, n), torch.ones(2, 1, n)),
    "conv input": lambda n: gradient(lambda x: F.conv1d(x, torch.ones(n, 1, 1)), 1, 1, 1),
    "conv batch": lambda n: gradient(lambda w: F.conv1d(torch.ones(n, 1, 1), w), 5, 1, 1),
    "conv bias": lambda n: gradient(lambda b: F.conv1d(tenths(n, 1, 1), tenths(1, 1, 1), b), 1),
    "layer_norm weight": lambda n: gradient(
        lambda w: F.layer_norm(signs(2 * n).view(n, 2), [2], w, eps=0), 2
    ).abs(),
    "rms_norm weight": lambda n: gradient(lambda w: F.rms_norm(torch.ones(n, 2), [2], w, 0), 2),
    "batch_norm bias": lambda n: gradient(
        lambda b: F.batch_norm(signs(n, 2), None, None, torch.ones(2), b, training=True), 2
    ),
    "group_norm bias": lambda n: gradient(
        lambda b: F.group_norm(signs(2 * n).view(n, 1, 2), 1, torch.ones(1), b) / 2, 1
    ),
    "cross_entropy": lambda n: (
        F.cross_entropy(torch.zeros(n, 2), firsts(n), reduction="sum") * (TENTH / np.log(2))
    ),
    "log_softmax": lambda n: (
        -gradient(lambda x: (x + F.one_hot(firsts(1), n)[0] * 99).log_softmax(0), n)[0] + TENTH
    ),
    "attention scores": lambda n: (
        attend(tenths(1, n), torch.ones(2, n) * torch.arange(2)[:, None], torch.eye(2), scale=1 / n)
        .log()
        .matmul(torch.tensor([-1.0, 1.0]))
        * n
    ),
}


@pytest.mark.parametrize("name", SUMS)
def test_four_million_tenths(name):
    assert_all_near(SUMS[name](N), N * TENTH)


@pytest.mark.parametrize("name", SLOW_SUMS)
def test_a_quarter_of_a_million_tenths(name):
    assert_all_near(SLOW_SUMS[name](SHORTER), SHORTER * TENTH)


@pytest.mark.parametrize("length", [1000, 4096, 16384, 50_002])
@pytest.mark.parametrize("name", SUMS)
def test_no_length_falls_between_the_blocks(name, length):
    assert_all_near(SUMS[name](length), length * TENTH)


@pytest.mark.parametrize("rows", [1, 2, 25])
def test_a_deep_product_keeps_its_bias_and_its_infinities(rows):
    a, b, bias = (random_array(shape) for shape in [(rows, 40_000), (40_000, 3), (3,)])
    a[0, 5] = np.inf
    for other in (torch.tensor(b), torch.tensor(b.T.copy()).T):
        result = torch.addmm(torch.tensor(bias), torch.tensor(a), other, beta=100, alpha=2)
        assert_matches(result.double(), 100 * bias + 2 * a.astype(float) @ b, 1e-5, 2e-3)


def test_float64_and_integers():
    ones = torch.ones(N, dtype=torch.float64)
    assert_all_near(ones.dot(ones / 10), N / 10, 1e-14)
    assert ones.long().dot(ones.long()).item() == N


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16], ids=str)
@pytest.mark.parametrize("rows", [1, N + 1])
def test_half_types_are_rounded_once(dtype, rows):
    terms = torch.full((N,), 0.01, dtype=dtype)
    expected = terms.double().sum().to(dtype).item()
    assert torch.zeros(rows, dtype=dtype).index_add(0, firsts(N), terms)[0].item() == expected
    assert terms.dot(torch.ones_like(terms)).item() == expected


def test_one_row_among_many_that_an_index_names_often():
    index = torch.arange(SHORTER)
    index[::3] = 7
    sums = torch.zeros(SHORTER, 2).index_add(0, index, tenths(SHORTER, 2))
    assert_all_near(sums, np.bincount(index.numpy(), minlength=SHORTER)[:, None] * [TENTH, TENTH])


@pytest.mark.parametrize("queries", [1, 2, 25])
def test_attention_to_many_keys(queries):
    keys = N if queries < 25 else SHORTER
    assert_all_near(attend(tenths(queries, 1), tenths(keys, 1), tenths(keys, 2)), TENTH)


def test_attention_to_scores_that_keep_rising():
    keys = torch.linspace(0, 5, N)[:, None]
    weights = np.exp(keys.double().numpy())
    expected = (weights * keys.numpy()).sum() / weights.sum()
    assert_all_near(attend(torch.ones(1, 1), keys, keys), expected)


def test_attention_gradients_over_many_queries():
    query, key, value = torch.ones(N, 1), torch.zeros(2, 1), signs(2)
    key, value, mask = (x.requires_grad_() for x in (key, value, torch.zeros(1, 2)))
    attend(query, key, value, mask).backward(tenths(N, 1))
    for x in (key, value, mask):
        assert_all_near(x.grad.abs(), N * TENTH / 2)


def test_attention_gradient_over_many_keys():
    assert_all_near(gradient(lambda query: attend(query, signs(N), signs(N)), 2, 1), TENTH)


def test_attention_gradient_over_wide_values():
    value = signs(2, SHORTER) + 1
    result = gradient(lambda query: attend(query, signs(2), value), 1, 1)
    assert_all_near(result, SHORTER * TENTH)
