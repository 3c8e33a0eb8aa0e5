"""Each distribution, divergence, transform and constraint against PyTorch's.

The outcome is held against the figures in docs/compatibility.md.
"""

import functools
import importlib
import inspect
import pkgutil
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import torch

import c10lite
from training import distribution_cases as cases
from training.distribution_gaps import GAPS, ROUNDED

pytestmark = pytest.mark.filterwarnings("ignore")

COMPATIBILITY = Path(__file__).parents[3] / "docs" / "compatibility.md"
TOLERANCES = {"float32": (1.3e-6, 1e-5), "float64": (1e-7, 1e-7)}  # those of torch.testing
NUDGES = 16
PROTOCOLS = tuple(
    getattr(torch.distributions, x) for x in ("Distribution", "ExponentialFamily", "Transform")
)
MOMENTS = "mean", "variance", "stddev", "mode", "entropy()"
DERIVED = {
    r".*(probs|logits)=a": ("probs", "logits"),
    r".*MultivariateNormal|Wishart": ("covariance_matrix", "precision_matrix", "scale_tril"),
}
FACTS = """
    batch_shape; event_shape; has_rsample; has_enumerate_support; support.event_dim; param_shape
    support.is_discrete; sample((2, 1)).shape; sample().dtype; rsample((2,)).shape; mean.shape
    variance.shape; mode.shape; entropy().shape; enumerate_support(); enumerate_support(False)
"""


@functools.cache
def scope(lib):
    return {**vars(lib.distributions), "lib": lib, "t": lib.tensor, "ones": lib.ones}


def evaluate(lib, source, arrays, dtype, with_gradients):
    """The result and its gradients by name, or the kind of the error."""
    inputs = {name: lib.tensor(array.astype(dtype)) for name, array in arrays.items()}
    leaves = {
        name: x.requires_grad_() for name, x in inputs.items() if with_gradients and name != "n"
    }
    # PyTorch's GeneralizedPareto works only in the default dtype.
    torch.set_default_dtype(
        getattr(torch, dtype if arrays and "GeneralizedP" in source else "float32")
    )
    try:
        result = eval(source, scope(lib) | inputs)
    except Exception as error:
        return {"value": next(x for x in type(error).__mro__ if x.__module__ == "builtins")}
    finally:
        torch.set_default_dtype(torch.float32)
    if not isinstance(result, lib.Tensor):
        return {"value": repr(result).replace(lib.__name__, "")}
    results = {"value": result.detach().numpy()}
    if result.requires_grad:
        weights = 1 + np.arange(result.numel()).reshape(result.shape) % 3
        result.backward(lib.tensor(weights).to(result.dtype))
    for name, x in leaves.items():
        results[f"d/d{name}"] = (lib.zeros_like(x) if x.grad is None else x.grad).numpy()
    return results


def nudged(arrays, dtype, seed):
    """Each number moves by up to 2 ULP, but for whole ones, which may be counts or bounds."""
    random, eps = np.random.default_rng(seed), np.finfo(dtype).eps
    moved = {}
    for name, array in arrays.items():
        steps = random.integers(-2, 3, array.shape)
        is_symmetric = array.ndim > 1 and np.array_equal(array, array.swapaxes(-1, -2))
        steps = (steps + steps.swapaxes(-1, -2)) / 2 if is_symmetric else steps
        moved[name] = np.where(array == np.round(array), array, array * (1 + steps * eps))
    return moved


def agreement(source, arrays, dtype, with_gradients):
    """For the value and each gradient: ours, PyTorch's, and which elements agree."""
    arrays = {name: x.astype("float32").astype("float64") for name, x in arrays.items()}
    ours, theirs = (evaluate(x, source, arrays, dtype, with_gradients) for x in (c10lite, torch))
    rtol, atol = TOLERANCES[dtype]

    @functools.cache
    def reruns():
        inputs = [(arrays, "float64"), *((nudged(arrays, dtype, i), dtype) for i in range(NUDGES))]
        return [evaluate(torch, source, *given, with_gradients) for given in inputs]

    for part, expected in theirs.items():
        actual = ours.get(part, ours["value"])
        if not all(isinstance(x, np.ndarray) for x in (actual, expected)):
            yield (
                part,
                actual,
                expected,
                np.array(type(actual) is type(expected) and actual == expected),
            )
        elif (actual.shape, actual.dtype) != (expected.shape, expected.dtype):
            yield part, actual, expected, np.array(False)
        else:
            actual, expected = actual.astype(float), expected.astype(float)
            agrees = np.isclose(actual, expected, rtol, atol, equal_nan=True)
            if not agrees.all() and arrays:
                exact, *near = (
                    x[part] * 1.0 for x in reruns() if isinstance(x.get(part), np.ndarray)
                )
                errors = np.nan_to_num(np.abs([x - exact for x in (expected, *near)]), posinf=0)
                slack = atol + 2 * errors.max(0)
                agrees |= np.isclose(actual, exact.astype(dtype), rtol, slack, equal_nan=True)
            yield part, actual, expected, agrees


def of_distributions():
    for made, parameters, with_values, at, with_shares in cases.distributions():
        derived = [x for start, names in DERIVED.items() if re.match(start, made) for x in names]
        for name in (*MOMENTS, *derived):
            yield f"{made}.{name}", parameters, name == "entropy()"
        yield f"{made}.log_prob({at})", with_values, True
        yield f"{made}.cdf({at})", with_values, False
        yield f"{made}.icdf(x)", with_shares, False


def of_shapes():
    for made, parameters, *_ in cases.distributions():
        expanded = f"(d := {made}).expand((2, *d.batch_shape))"
        for fact in cases.lines(FACTS):
            yield f"{made}.{fact}", parameters, False
            yield f"{expanded}.{fact}", parameters, False
        yield f"{expanded}.log_prob(d.sample((3, 1))).shape", parameters, False
        yield f"sorted({made}.arg_constraints)", parameters, False
        yield (
            f"[getattr({expanded}, name).shape for name in {made}.arg_constraints]",
            parameters,
            False,
        )


def of_divergences():
    for p, q in torch.distributions.kl._KL_REGISTRY:
        yield *cases.divergence(p.__name__, q.__name__), True


def of_transforms():
    for made, arrays in cases.TRANSFORMS.items():
        for use in ("f(x)", "f.inv(f(x) * 1)", "f.log_abs_det_jacobian(x, f(x))"):
            yield f"(lambda f: {use})({made})", arrays, "inv" not in use
        yield f"(lambda f: f.inv.log_abs_det_jacobian(f(x), x))({made})", arrays, False
        for fact in cases.lines("""
            bijective; sign; event_dim; domain; codomain; inv.domain; inv.sign; inv.inv(x)
            forward_shape(x.shape); inv.inverse_shape(x.shape); with_cache()(x)
        """):
            yield f"{made}.{fact}", arrays, False
    for name in cases.lines(cases.CONSTRAINTS):
        for use in ("{}", "{}.event_dim", "{}.is_discrete", "{}.check(n)", "{}.check(n[:, :2])"):
            yield use.format(f"constraints.{name}"), {"n": cases.CANDIDATES}, False
        for registry in ("biject_to", "transform_to"):
            yield f"{registry}(constraints.{name})(x)", {"x": cases.CANDIDATES[:-1]}, True


def of_calls():
    for call in cases.lines(cases.CALLS):
        yield call, {}, False


GROUPS = {
    "Densities, moments and entropy": of_distributions,
    "Shapes and `expand`": of_shapes,
    "Divergences": of_divergences,
    "Transforms and constraints": of_transforms,
    "Errors and odd calls": of_calls,
}


def covered(gaps, name, arrays, differs, used):
    """The differing elements that one of the gaps accounts for."""
    found = np.zeros_like(differs)
    for pattern, condition in gaps.items() if differs.any() else ():
        if re.match(pattern, name) and (hits := differs & eval(condition, dict(arrays))).any():
            found |= hits
            used.add(pattern)
    return found


def outcome(group):
    """The counts, the gaps that were met, and the differences that nothing accounts for."""
    counts, used, wrong = Counter(), set(), []
    for source, arrays, with_gradients in GROUPS[group]():
        for dtype in TOLERANCES if GROUPS[group] not in (of_shapes, of_calls) else ["float64"]:
            for part, actual, expected, agrees in agreement(source, arrays, dtype, with_gradients):
                name, differs = f"{source} {part} in {dtype}", ~agrees
                if part == "value":
                    value = expected
                elif agrees.ndim:
                    is_undefined = np.isnan(expected)
                    if value.shape == expected.shape:
                        is_undefined |= ~np.isfinite(value)
                    counts["undefined"] += is_undefined.sum()
                    agrees, differs = agrees & ~is_undefined, differs & ~is_undefined
                in_gap = covered(GAPS, name, arrays, differs, used)
                rounded = covered(ROUNDED, name, arrays, differs & ~in_gap, set())
                counts.update(passed=agrees.sum(), gaps=in_gap.sum(), failed=rounded.sum())
                if (rest := differs & ~in_gap & ~rounded).any():
                    shown = (actual[rest], expected[rest]) if rest.ndim else (actual, expected)
                    wrong.append(f"{name}: {shown[0]}, not {shown[1]}")
    return counts, used, wrong


def test_the_figures_in_the_docs_hold():
    page, used = COMPATIBILITY.read_text(), set()
    for group in GROUPS:
        counts, used_by_group, wrong = outcome(group)
        assert wrong == []
        total = counts["passed"] + counts["failed"]
        assert counts["passed"] >= 0.9999 * total
        used |= used_by_group
        row = page.split(f"\n| {group} |")[1].split("\n")[0]
        stated = [int(cell.replace(",", "")) for cell in row.split("|")[:3]]
        found = [total, counts["gaps"], counts["undefined"]]
        # PyTorch's rounding depends on the processor, and moves an element or two between columns.
        assert sum(found) == sum(stated)
        assert found == pytest.approx(stated, abs=3)
    assert used == set(GAPS)


def test_every_module_has_the_names_that_pytorch_s_has():
    assert set(torch.distributions.__all__) <= set(c10lite.distributions.__all__)
    compared = " ".join(source for group in GROUPS.values() for source, *_ in group())
    for found in pkgutil.iter_modules(torch.distributions.__path__):
        theirs, ours = (
            importlib.import_module(f"{lib}.distributions.{found.name}")
            for lib in ("torch", "c10lite")
        )
        assert sorted(ours.__all__) == sorted(theirs.__all__)
        for name in theirs.__all__:
            model, made = getattr(theirs, name), getattr(ours, name)
            if isinstance(model, type) and issubclass(model, PROTOCOLS) and model not in PROTOCOLS:
                assert f"{name}(" in compared
                assert made.__module__ == ours.__name__
                assert parameters(made) == parameters(model)
                bases = {x.__name__ for x in model.__mro__} - {"Generic"}
                assert bases <= {x.__name__ for x in made.__mro__}


def parameters(cls):
    return [(x.name, x.default) for x in inspect.signature(cls).parameters.values()]
