"""The losses, distances and norms that are a formula, each against its definition in NumPy."""

import numpy as np
import pytest

import c10lite as torch
import c10lite.nn.functional as F
from gradients import check_expression
from nn_checks import assert_close
from support import random_array

REALS = {name: random_array((3, 4), "float64", seed) for seed, name in enumerate("xyz")}
REALS |= {name: np.random.default_rng(ord(name)).uniform(0.1, 0.9, (3, 4)) for name in "pq"}
REALS["w"] = random_array((2, 4, 4), "float64", 7)
LABELS = {
    "s": np.where(random_array((3, 4), bool), 1, -1),
    "k": np.array([2, 0, 3]),
    "lists": np.array([[3, 0, -1, 1], [-1, 2, 2, 2], [1, 1, 2, -1]]),
}
HELPERS = {
    **vars(np),
    "relu": lambda x: np.maximum(x, 0),
    "norm": lambda x, p=2: np.linalg.norm(x, p, axis=-1),
    "huber": lambda d, at: np.where(abs(d) < at, d * d / 2, at * (abs(d) - at / 2)),
}
DEFINITIONS = {
    "F.binary_cross_entropy(p, q, reduction='none')": "-q * log(p) - (1 - q) * log(1 - p)",
    "F.binary_cross_entropy(p, q, x[0])": "mean(-x[0] * (q * log(p) + (1 - q) * log(1 - p)))",
    "F.huber_loss(x, y, 'none', 0.7)": "huber(x - y, 0.7)",
    "F.huber_loss(x, y, delta=torch.inf, weight=p)": "mean((x - y) ** 2 / 2 * p)",
    "F.smooth_l1_loss(x, y, beta=0.7)": "mean(huber(x - y, 0.7) / 0.7)",
    "F.smooth_l1_loss(x, y, reduction='sum', beta=0)": "sum(abs(x - y))",
    "F.kl_div(x, p, reduction='batchmean')": "sum(p * (log(p) - x)) / 3",
    "F.kl_div(x, y, reduction='none', log_target=True)": "exp(y) * (y - x)",
    "F.poisson_nll_loss(x, p)": "mean(exp(x) - p * x)",
    "F.poisson_nll_loss(p, 2 * q, False, True, eps=0.1)": (
        "mean(p - 2 * q * log(p + 0.1) + (q > 0.5) * (2 * q * log(2 * q / e) + log(4 * pi * q) "
        "/ 2))"
    ),
    "F.gaussian_nll_loss(x, y, p[:, 0], True)": (
        "mean(log(2 * pi * p[:, :1]) + (x - y) ** 2 / p[:, :1]) / 2"
    ),
    "F.gaussian_nll_loss(x, y, 0.0, eps=0.3)": "mean(log(0.3) + (x - y) ** 2 / 0.3) / 2",
    "F.soft_margin_loss(x, s)": "mean(log1p(exp(-s * x)))",
    "F.multilabel_soft_margin_loss(x, p, q[0], reduction='none')": (
        "mean(q[0] * (log1p(exp(x)) - p * x), 1)"
    ),
    "F.hinge_embedding_loss(x, s, 0.5)": "mean(where(s == 1, x, relu(0.5 - x)))",
    "F.margin_ranking_loss(x, y, s, 0.5)": "mean(relu(0.5 - s * (x - y)))",
    "F.cosine_embedding_loss(x, y, s[:, 0], -0.9)": (
        "mean(where(s[:, 0] == 1, 1 - (c := sum(x * y, 1) / sqrt((norm(x) ** 2 + 1e-12) * "
        "(norm(y) ** 2 + 1e-12))), relu(c + 0.9)))"
    ),
    "F.triplet_margin_loss(x, y, z, 2, 3, 0, True)": (
        "mean(relu(2 + norm(x - y, 3) - minimum(norm(x - z, 3), norm(y - z, 3))))"
    ),
    "F.triplet_margin_with_distance_loss(x, y, z)": (
        "mean(relu(1 + norm(x - y + 1e-6) - norm(x - z + 1e-6)))"
    ),
    "F.triplet_margin_with_distance_loss(x, y, z, distance_function=torch.maximum, swap=True)": (
        "mean(relu(1 + maximum(x, y) - maximum(minimum(x, y), z)))"
    ),
    "F.multi_margin_loss(x, k, 2, 0.5, p[0], reduction='none')": (
        "p[0, k] * (sum(relu(0.5 - x[range(3), k, None] + x) ** 2, 1) - 0.25) / 4"
    ),
    "F.multilabel_margin_loss(x, lists, reduction='none')": (
        "array([sum(relu(1 - x[0, [3, 0], None] + x[0, 1:3])), 0, sum(relu(1 - x[2, [1, 1, 2], "
        "None] + x[2, ::3]))]) / 4"
    ),
    "F.pairwise_distance(x, y[0], 3, 0.1)": "norm(x - y[0] + 0.1, 3)",
    "F.pdist(x)": "norm(x[[0, 0, 1]] - x[[1, 2, 2]])",
    "F.pdist(x, 3)": "norm(x[[0, 0, 1]] - x[[1, 2, 2]], 3)",
    "F.bilinear(x, y, w, p[0, :2])": "einsum('ni,kij,nj->nk', x, w, y) + p[0, :2]",
    "F.instance_norm(w, weight=x[0], bias=y[0])": (
        "(w - w.mean(2)[..., None]) / sqrt(w.var(2)[..., None] + 1e-5) * x[:1].T + y[:1].T"
    ),
    "F.local_response_norm(w, 2, 0.5, 0.7, 2)": (
        "w / (2 + 0.25 * (w**2 + pad(w**2, [(0, 0), (1, 0), (0, 0)])[:, :4])) ** 0.7"
    ),
}


def operands(dtype=np.float64, device="cpu"):
    arrays = {name: x.astype(dtype) for name, x in REALS.items()} | LABELS
    return {name: torch.from_numpy(x).to(device) for name, x in arrays.items()}


def evaluate(expression, names):
    return eval(expression, {"torch": torch, "F": F, **names})


@pytest.mark.parametrize("expression", DEFINITIONS)
def test_values(expression):
    for dtype in (np.float16, np.float32, np.float64):
        wide = {name: x.astype(dtype).astype(np.float64) for name, x in REALS.items()}
        expected = np.asarray(eval(DEFINITIONS[expression], HELPERS | LABELS | wide))
        assert_close(evaluate(expression, operands(dtype)), expected, dtype)
    assert evaluate(expression, operands(device="meta")).shape == expected.shape


@pytest.mark.parametrize("expression", DEFINITIONS)
def test_derivatives(expression):
    values = {name: x.requires_grad_(x.is_floating_point()) for name, x in operands().items()}
    check_expression(expression, **values)


def test_certain_probabilities_have_finite_losses_and_gradients():
    p = torch.tensor([0.0, 1, 0, 1], requires_grad=True)
    losses = F.binary_cross_entropy(p, torch.tensor([0.0, 1, 1, 0]), reduction="none")
    losses.sum().backward()
    assert losses.tolist() == [0, 0, 100, 100]
    assert p.grad.tolist() == pytest.approx([0, 0, -1e12, 1e12])
    assert F.kl_div(torch.tensor([-3.0]), torch.zeros(1), reduction="sum") == 0


def test_as_in_pytorch_only_smooth_l1_loss_follows_a_wider_target():
    x, y = torch.ones(2), torch.ones(2, dtype=torch.float64)
    assert (F.huber_loss(x, y).dtype, F.smooth_l1_loss(x, y).dtype) == (x.dtype, y.dtype)


def test_a_variance_below_eps_gets_the_gradient_at_eps():
    var = torch.tensor([0.0, 0.5], requires_grad=True)
    F.gaussian_nll_loss(torch.ones(2), torch.zeros(2), var, eps=0.5, reduction="sum").backward()
    assert var.grad.tolist() == [-1, -1]


def test_instance_norm_moves_its_running_statistics_and_then_uses_them():
    w, mean, var = operands()["w"], torch.zeros(4).double(), torch.ones(4).double()
    F.instance_norm(w, mean, var, momentum=0.25)
    assert_close(mean, 0.25 * REALS["w"].mean((0, 2)), np.float64)
    assert_close(var, 0.75 + 0.25 * REALS["w"].var(2, ddof=1).mean(0), np.float64)
    fixed = F.instance_norm(w, mean, var, use_input_stats=False)
    assert torch.equal(fixed, F.batch_norm(w, mean, var))


@pytest.mark.parametrize(
    ("expression", "error", "message"),
    [
        ("F.binary_cross_entropy(p + 1, q)", RuntimeError, "each input must be from 0 to 1"),
        ("F.binary_cross_entropy(p, -q)", RuntimeError, "each target must be from 0 to 1"),
        ("F.binary_cross_entropy(p, q[0])", ValueError, r"target has shape \[4\]"),
        ("F.huber_loss(x, y, delta=0)", RuntimeError, "delta must be positive, but is 0"),
        ("F.huber_loss(x, y, 'all')", ValueError, "but is 'all'"),
        ("F.smooth_l1_loss(x, y, beta=-1)", RuntimeError, "beta cannot be negative, but is -1"),
        ("torch.kl_div(x, y, 3)", RuntimeError, "but is 3"),
        ("F.gaussian_nll_loss(x, y, -2.0)", ValueError, "its least element is -2"),
        ("F.gaussian_nll_loss(x, y, p[0])", ValueError, r"var of shape \[4\]"),
        ("F.cosine_embedding_loss(x, y, s)", RuntimeError, r"\[3, 4\] and \[3, 4\]"),
        ("F.triplet_margin_loss(x, y, z[0])", RuntimeError, "equally many dimensions"),
        ("F.multi_margin_loss(x, k + 1)", RuntimeError, "target 4 is out of range for 4"),
        ("F.multilabel_margin_loss(x, lists - 1)", RuntimeError, "target -2 is out of range"),
        ("F.pdist(w)", RuntimeError, r"\[2, 4, 4\]"),
        ("F.bilinear(x, y[:, :3], w)", RuntimeError, r"\[3, 3\] do not suit"),
        ("F.instance_norm(x)", ValueError, "more than 1 value per channel"),
        ("F.instance_norm(w, x[0], y[:, 0])", RuntimeError, r"running_var has shape \[3\]"),
        ("F.local_response_norm(w, 0)", RuntimeError, "size must be positive"),
    ],
)
def test_bad_arguments_are_named_and_nothing_is_written(expression, error, message):
    names = operands()
    with pytest.raises(error, match=f"{expression.split('(')[0].split('.')[1]}.*{message}"):
        evaluate(expression, names)
    assert all(torch.equal(names[name], x) for name, x in operands().items())
