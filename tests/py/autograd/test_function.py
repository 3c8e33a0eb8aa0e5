import gc
import weakref

import pytest

import c10lite as torch
from c10lite.autograd import Function, GradcheckError, forward_ad, grad, gradcheck
from c10lite.autograd.function import once_differentiable
from gradients import check_derivatives, variable


class Exp(Function):
    @staticmethod
    def forward(ctx, x):
        y = x.exp()
        ctx.save_for_backward(y)
        ctx.save_for_forward(y)
        return y

    @staticmethod
    def backward(ctx, g):
        return g * ctx.saved_tensors[0]

    jvp = backward


class StashedExp(Function):
    @staticmethod
    def forward(ctx, x):
        ctx.result = x.exp()
        return ctx.result

    @staticmethod
    def backward(ctx, g):
        return g * ctx.result

    jvp = backward


class ScaleAndRank(Function):
    @staticmethod
    def forward(x, by, y):
        return x * y * by, x.argsort().double(), "a label"

    @staticmethod
    def setup_context(ctx, inputs, output):
        x, ctx.by, y = inputs
        ctx.save_for_backward(x, None, y)
        ctx.mark_non_differentiable(output[1])

    @staticmethod
    def backward(ctx, g, rank_gradient, label_gradient):
        assert (rank_gradient.tolist(), label_gradient) == ([0, 0, 0], None)
        x, _, y = ctx.saved_tensors
        return g * y * ctx.by, None, g * x * ctx.by if ctx.needs_input_grad[2] else None


class DoubleInPlace(Function):
    @staticmethod
    def forward(ctx, x):
        ctx.mark_dirty(x.mul_(2))
        return x

    @staticmethod
    def backward(ctx, g):
        return g * 2

    jvp = backward


class Reverse(Function):
    @staticmethod
    def forward(ctx, x):
        return x

    @staticmethod
    def backward(ctx, g):
        return -g


def with_backward(backward, forward=lambda ctx, x, *rest: x * 2):
    methods = {"forward": staticmethod(forward), "backward": staticmethod(backward)}
    return type("Custom", (Function,), methods).apply


@pytest.mark.parametrize("function", [Exp, StashedExp])
def test_a_saved_output_serves_every_order_and_mode(function):
    assert function.apply(variable(2)).grad_fn.name() == f"{function.__name__}Backward"
    check_derivatives(function.apply, variable(3))


def test_mixed_inputs_and_outputs():
    x, y = variable(3), variable(3, seed=1)
    product, rank, label = ScaleAndRank.apply(x, 3, y)
    assert (product.requires_grad, rank.requires_grad, label) == (True, False, "a label")
    assert gradcheck(ScaleAndRank.apply, (x, 3, y))
    assert gradcheck(ScaleAndRank.apply, (x, 3, y.detach()))


def test_a_dirty_input_and_its_base_get_the_history():
    def double_a_row(x):
        y = x.sin()
        row = y[0]
        assert DoubleInPlace.apply(row) is row
        return y

    check_derivatives(double_a_row, variable(2, 2))
    with pytest.raises(RuntimeError, match="leaf that requires grad"):
        DoubleInPlace.apply(variable(2))


def test_an_input_that_is_returned_becomes_a_view_that_cannot_be_written():
    x = variable(2)
    middle = x * 1
    y = Reverse.apply(middle)
    with pytest.raises(RuntimeError, match="custom function"):
        y.add_(1)
    assert grad(y.sum() + 3 * middle.sum(), x)[0].tolist() == [2, 2]
    middle.add_(1)
    with pytest.raises(RuntimeError, match="custom function"):
        y.sum()


def test_a_missing_gradient_is_zeros_unless_it_is_declined():
    def forward(ctx, x, materialize):
        ctx.set_materialize_grads(materialize)
        return x * 2, x * 3

    seen = []
    apply = with_backward(lambda ctx, g, other: seen.append(other) or (g, None), forward)
    for materialize in (True, False):
        apply(variable(1), materialize)[0].backward()
    assert (seen[0].tolist(), seen[1]) == ([0], None)


@pytest.mark.parametrize(
    ("backward", "error", "text"),
    [
        (lambda ctx, g: g, RuntimeError, "must return 2 results, not 1"),
        (lambda ctx, g: (g, g), RuntimeError, "input 1, which is no tensor"),
        (lambda ctx, g: (1.0, None), TypeError, "must be a Tensor or None"),
        (lambda ctx, g: (g[:2], None), RuntimeError, r"CustomBackward: .* shape \[2\]"),
        (lambda ctx, g: 1 / 0, ZeroDivisionError, "division"),
    ],
)
def test_a_bad_backward_is_an_error(backward, error, text):
    with pytest.raises(error, match=text):
        with_backward(backward)(variable(3), 5).sum().backward()


def test_a_saved_tensor_must_not_change():
    y = Exp.apply(variable(2))
    y.add_(1)
    with pytest.raises(RuntimeError, match=r"ExpBackward: .*saved_tensors\[0\]"):
        y.sum().backward()


def test_gradcheck_finds_a_wrong_derivative():
    wrong = with_backward(lambda ctx, g: g * 2.01)
    assert not gradcheck(wrong, variable(3), raise_exception=False, fast_mode=True)
    with pytest.raises(GradcheckError, match="input 0 in backward mode"):
        gradcheck(wrong, variable(3))


def test_once_differentiable():
    apply = with_backward(once_differentiable(lambda ctx, g: g * 2))
    x = variable(2)
    (first,) = grad(apply(x).square().sum(), x, create_graph=True)
    assert torch.equal(first, 8 * x)
    with pytest.raises(RuntimeError, match="once_differentiable"):
        first.sum().backward()


def test_forward_mode_needs_a_jvp():
    with forward_ad.dual_level(), pytest.raises(NotImplementedError, match="no jvp"):
        Reverse.apply(forward_ad.make_dual(torch.ones(1), torch.ones(1)))


def test_recomputation_inside_backward():
    weight = variable(3, seed=1)

    def forward(ctx, x):
        ctx.save_for_backward(x)
        return (x * weight).tanh()

    def backward(ctx, g):
        x = ctx.saved_tensors[0].detach().requires_grad_()
        with torch.enable_grad():
            (x * weight).tanh().backward(g)
        return x.grad

    x = variable(3)
    with_backward(backward, forward)(x).sum().backward()
    expected = grad((x * weight).tanh().sum(), (x, weight))
    assert [x.grad.tolist(), weight.grad.tolist()] == [g.tolist() for g in expected]


@pytest.mark.parametrize("function", [Exp, StashedExp])
def test_a_function_that_saved_its_output_is_freed_without_the_collector(function):
    contexts = []

    class Watched(function):
        @staticmethod
        def forward(ctx, x):
            contexts.append(weakref.ref(ctx))
            return function.forward(ctx, x)

    gc.disable()
    try:
        y = Watched.apply(variable(2))
        assert contexts[0]() is not None
        del y
        Reverse.apply(torch.ones(1))  # Python gets back what C held
        assert contexts[0]() is None
    finally:
        gc.enable()


def test_ops_that_are_defined_at_run_time():
    def setup(ctx, inputs, output, keyword_only_inputs):
        ctx.save_for_backward(inputs[0], *inputs[1])
        ctx.by = keyword_only_inputs["by"]

    def backward(ctx, g):
        x, *terms = ctx.saved_tensors
        assert ctx.needs_input_grad == (True, [True, True])
        return g * sum(terms) * ctx.by, [g * x * ctx.by for _ in terms]

    with torch.library.Library("mine", "DEF") as library:
        library.define("scale(Tensor x, Tensor[] terms, *, float by=2) -> Tensor")
        library.impl("scale", lambda x, terms, by: (x * sum(terms) * by).detach(), "CPU")
        torch.library.register_autograd("mine::scale", backward, setup_context=setup, lib=library)
        library.define("cube(Tensor x) -> Tensor")
        library.impl("cube", lambda x: x * x * x)
        inputs = [variable(2, seed=seed) for seed in range(3)]
        assert gradcheck(lambda x, *terms: torch.ops.mine.scale(x, terms, by=3), inputs)
        check_derivatives(torch.ops.mine.cube, variable(2))


@pytest.mark.parametrize("is_leaf", [True, False])
def test_backward_can_differentiate_what_was_saved(is_leaf):
    class Recomputed(Function):
        @staticmethod
        def forward(ctx, x):
            with torch.enable_grad():
                ctx.save_for_backward(x, x.sin())
            return x.sin() + x * x

        @staticmethod
        def backward(ctx, g):
            x, sine = ctx.saved_tensors
            with torch.enable_grad():
                return grad(sine + x * x, x, g)

    x = variable(3)
    Recomputed.apply(x if is_leaf else x.clone()).sum().backward()
    torch.testing.assert_close(x.grad, (x.cos() + 2 * x).detach())


def test_apply_takes_keywords_and_setup_context_gets_defaults():
    class Affine(Function):
        @staticmethod
        def forward(x, scale=2, shift=0):
            return x * scale + shift

        @staticmethod
        def setup_context(ctx, inputs, output):
            _, ctx.scale, _ = inputs

        @staticmethod
        def backward(ctx, g):
            return g * ctx.scale, None, g if ctx.needs_input_grad[2] else None

    x, shift = variable(1), variable(1)
    assert grad(Affine.apply(x), x)[0].item() == 2
    assert [g.item() for g in grad(Affine.apply(x, shift=shift), (x, shift))] == [2, 1]
    assert grad(Exp.apply(x=x), x)[0].item() == x.exp().item()
    with pytest.raises(TypeError, match="offset"):
        Affine.apply(x, offset=1)


def test_a_saved_subclass_has_its_history():
    class Tagged(torch.Tensor):
        pass

    class Cube(Function):
        @staticmethod
        def forward(ctx, x):
            ctx.save_for_backward(x)
            return x**3

        @staticmethod
        def backward(ctx, grad):
            (x,) = ctx.saved_tensors
            assert (type(x), x.requires_grad) == (Tagged, True)
            return 3 * x**2 * grad

    x = torch.tensor(2.0, requires_grad=True)
    Cube.apply(x.as_subclass(Tagged)).backward()
    assert x.grad.item() == 12


def test_a_sparse_tensor_may_be_kept_on_ctx():
    class Propagate(Function):
        @staticmethod
        def forward(ctx, edges, x):
            assert ctx.needs_input_grad == (False, True)
            ctx.edges = edges
            return edges @ x

        @staticmethod
        def backward(ctx, grad):
            return None, ctx.edges.t() @ grad

    x = torch.ones(2, 1, requires_grad=True)
    Propagate.apply(torch.tensor([[0.0, 2.0], [3.0, 0.0]]).to_sparse(), x).sum().backward()
    assert x.grad.tolist() == [[3], [2]]
