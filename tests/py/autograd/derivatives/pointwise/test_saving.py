"""Which tensors may change between an op and its backward, and what the op's node is called."""

import pytest

import c10lite as torch
from gradients import variable

# The tensors that the gradients of x and y need; r is the result.
NEEDED = {
    "": """x + y; x - 2; x * 2; x / 2; 2 / x; -x; x % 2; x.floor(); x.sum(0); x.mean(); x.cumsum(0);
        x.max(0).values; x.lerp(y, 0.5); torch.where(x > 0, x, y); F.dropout(x)""",
    "r": """x.exp(); x.expm1(); x.tan(); x.reciprocal(); x.relu(); x.clone().relu_(); x.sigmoid();
        x.tanh(); x.softmax(0); x.log_softmax(0); F.leaky_relu_(x.clone()); F.elu_(x.clone())""",
    "x": """x.abs(); x.sin(); x.square(); x ** 3; x.clamp(0); x.var(0); F.gelu(x); F.silu(x);
        F.leaky_relu(x); F.elu(x); F.softplus(x); F.normalize(x)""",
    "y": "x * y.detach(); x / y.detach(); x @ y.detach()",
    "xy": "x * y; x / y; x.maximum(y); x @ y; F.linear(x, y); F.cosine_similarity(x, y)",
    "xr": "2 ** x; x.amax(0); x.std(0); x.norm(); x.logsumexp(0)",
    "xyr": "x ** y; torch.cdist(x, y)",
}


def evaluated(expression):
    names = {"x": variable(2, 2).clone(), "y": variable(2, 2, seed=1).clone()}
    names["r"] = eval(expression, {"torch": torch, "F": torch.nn.functional, **names})
    return names


@pytest.mark.parametrize(
    ("expression", "needed"),
    [(item.strip(), needed) for needed, items in NEEDED.items() for item in items.split(";")],
)
def test_only_a_change_to_what_is_needed_raises(expression, needed):
    for changed in "xyr":
        names = evaluated(expression)
        loss = names["r"].sum()
        names[changed].add_(1)
        if changed in needed:
            with pytest.raises(RuntimeError, match="modified by an inplace operation"):
                loss.backward()
        else:
            loss.backward()


@pytest.mark.parametrize(
    ("expression", "name"),
    [
        ("x.log_softmax(0)", "LogSoftmaxBackward0"),
        ("x.square()", "PowBackward0"),
        ("x.clamp(0)", "ClampBackward1"),
        ("x.clamp(y)", "ClampBackward0"),
        ("x.norm()", "LinalgVectorNormBackward0"),
        ("x.max(0).values", "MaxBackward0"),
        ("x.uniform_()", "UniformBackward0"),
    ],
)
def test_names(expression, name):
    assert evaluated(expression)["r"].grad_fn.name() == name
