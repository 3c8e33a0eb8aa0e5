"""Against closed forms. tests/parity holds many more compositions against PyTorch."""

import math
import threading

import pytest

import c10lite as torch
from c10lite import func
from c10lite.autograd import functional

X = torch.tensor([1.0, 2.0])


def cube(x):
    return (x**3).sum()


def forward(f):
    return lambda x: func.jvp(f, (x,), (torch.ones_like(x),))[1]


def linearized(f):
    return lambda x: func.linearize(f, x)[1](torch.ones_like(x))


def pulled(f):
    return lambda x: func.vjp(f, x)[1](torch.ones_like(x))[0]


WAYS = [func.grad, func.jacrev, func.jacfwd, forward, linearized, pulled]


@pytest.mark.parametrize("outer", WAYS)
@pytest.mark.parametrize("inner", WAYS)
def test_any_two_transforms_nest(outer, inner):
    at = torch.tensor(2.0)

    def closure(weight):  # x * (2 * x * x * weight)
        return outer(lambda x: x * inner(lambda y: x * y * y * weight)(x))(at)

    assert outer(lambda x: x * inner(lambda y: x + y)(x))(at).item() == 1
    assert (closure(1).item(), closure(1).requires_grad) == (24, False)
    weight = torch.tensor(3.0, requires_grad=True)
    assert torch.autograd.grad(closure(weight), weight)[0].item() == 24
    with torch.no_grad():
        assert (closure(weight).item(), closure(weight).requires_grad) == (72, False)


def test_a_gradient_under_inference_mode():
    with torch.inference_mode():
        assert func.grad(cube)(X + 0).tolist() == [3, 12]


def test_jvp_on_two_threads_at_once():
    both_inside, results = threading.Barrier(2), []

    def waiting(x):
        both_inside.wait(60)
        return cube(x)

    thread = threading.Thread(target=lambda: results.append(forward(waiting)(X).item()))
    thread.start()
    results.append(forward(waiting)(X).item())
    thread.join()
    assert results == [15, 15]


def test_a_failure_leaves_no_level_open():
    with pytest.raises(ZeroDivisionError):
        forward(func.grad(lambda x: 1 / 0))(X)
    with torch.autograd.forward_ad.dual_level():
        assert torch.is_grad_enabled()


def test_jacobians_have_the_outputs_tree_outside():
    for jacobian in (func.jacrev, func.jacfwd):
        found, aux = jacobian(lambda a, b: ({"k": a * b}, "aux"), (0, 1), has_aux=True)(X, X[1])
        assert ([x.tolist() for x in found["k"]], aux) == ([[[2, 0], [0, 2]], [1, 2]], "aux")
        assert jacobian(torch.sin)(X[:0]).shape == (0, 0)
    assert func.hessian(cube)(X).tolist() == [[6, 0], [0, 12]]


def test_vmap_over_trees():
    mapped = torch.vmap(lambda t, n: (t["a"] * t["b"], n), ({"a": 1, "b": None}, None), (1, None))
    product, number = mapped({"a": torch.ones(2, 3), "b": X}, 5)
    assert (product.tolist(), number) == ([[1, 1, 1], [2, 2, 2]], 5)
    assert mapped({"a": torch.ones(2, 0), "b": X}, 5)[0].shape == (2, 0)
    with pytest.raises(ValueError, match="in_dims does not fit"):
        mapped({"a": X}, 5)


def test_randomness():
    same, different = (torch.vmap(torch.rand_like, randomness=x)(X) for x in ("same", "different"))
    assert same[0] == same[1] != different[0] != different[1]
    with pytest.raises(RuntimeError, match="draws random numbers"):
        torch.vmap(torch.rand_like)(X)
    with pytest.raises(NotImplementedError, match="default generator"):
        torch.vmap(lambda x: torch.rand(1, generator=torch.Generator()), randomness="same")(X)

    def while_another_thread_draws(x):
        torch.launch(torch.rand, 1).result()
        return x

    assert torch.vmap(while_another_thread_draws)(X).tolist() == [1, 2]


def test_an_ensemble():
    models = [torch.nn.Sequential(torch.nn.Linear(2, 2), torch.nn.BatchNorm1d(2)) for _ in range(2)]
    batch = torch.randn(3, 2)
    state = func.stack_module_state(models)
    found = torch.vmap(func.functional_call, (None, 0, None))(models[0], state, batch)
    assert torch.equal(found, torch.stack([model(batch) for model in models]))
    assert torch.equal(state[1]["1.running_mean"][1], models[1][1].running_mean)
    assert not list(func.replace_all_batch_norm_modules_(models[0]).buffers())


def test_the_functional_interface():
    v = torch.tensor([1.0, -1.0])
    for product in (functional.vjp, functional.jvp):
        assert [x.tolist() for x in product(torch.square, X, v)] == [[1, 4], [2, -4]]
    for product in (functional.vhp, functional.hvp):
        assert [x.tolist() for x in product(cube, X, v)] == [9, [6, -12]]
    forward_mode = {"vectorize": True, "outer_jacobian_strategy": "forward-mode"}
    for options in ({}, {"create_graph": True}, forward_mode):
        found = functional.hessian(cube, X, **options)
        assert (found.tolist(), found.requires_grad) == ([[6, 0], [0, 12]], len(options) == 1)
    assert functional.jacobian(lambda a, b: a.exp(), (X[0], X))[0].item() == pytest.approx(math.e)
    with pytest.raises(RuntimeError, match="independent of an input"):
        functional.jacobian(lambda a, b: a.exp(), (X, X), strict=True)
