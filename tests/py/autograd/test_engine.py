import gc
import threading
import weakref

import pytest

import c10lite as torch
from c10lite.autograd import grad
from gradients import variable
from support import run_python


def leaf(*values):
    return torch.tensor(values, dtype=torch.float64, requires_grad=True)


def test_gradients_add_up_over_paths_and_over_calls():
    x = leaf(1, 2)
    (x * x + 3 * x).sum().backward()
    assert x.grad.tolist() == [5, 7]
    first = x.grad
    x.sum().backward()
    assert x.grad is first
    assert first.tolist() == [6, 8]


def test_two_leaves_never_share_a_gradient():
    x, y, given = leaf(1, 2), leaf(3, 4), torch.ones(2, dtype=torch.float64)
    (x + y).backward(given)
    x.grad += 1
    assert (y.grad.tolist(), given.tolist()) == ([1, 1], [1, 1])


def test_a_first_gradient_has_the_strides_of_its_leaf():
    x = torch.zeros(3, 2).t().requires_grad_()
    (x * torch.ones(2, 3)).sum().backward()
    assert x.grad.stride() == (1, 2)


def test_any_order():
    x = leaf(2)
    y, found = x**4, []
    for _ in range(5):
        (y,) = grad(y, x, create_graph=True)
        found.append(y.item())
    assert found == [32, 48, 48, 24, 0]
    assert x.grad is None


def test_a_graph_is_spent_unless_it_is_retained():
    x = leaf(3)
    y = x * x
    y.backward(retain_graph=True)
    y.backward()
    assert x.grad.item() == 12
    with pytest.raises(RuntimeError, match=r"MulBackward0: .* second time"):
        y.backward()
    z = x + 1  # it saves nothing
    z.backward()
    z.backward()
    assert x.grad.item() == 14


def test_inputs_limit_what_changes():
    x, y = leaf(2), leaf(3)
    middle = x * y
    (middle * middle).backward(inputs=[x, middle])
    assert (x.grad.item(), middle.grad.item(), y.grad) == (36, 12, None)


def test_an_unused_input():
    x, y = leaf(1), leaf(2)
    with pytest.raises(RuntimeError, match="input 1 has not been used"):
        grad(x * 2, [x, y])
    assert grad(x * 2, [x, y], allow_unused=True)[1] is None
    assert grad(x * 2, [x, y], materialize_grads=True)[1].tolist() == [0]


@pytest.mark.parametrize(
    ("call", "error", "text"),
    [
        (lambda x: (x * 2).backward(), RuntimeError, "needs a gradient"),
        (lambda x: (x * 2).backward(torch.ones(3)), RuntimeError, r"\[2\], but its gradient"),
        (lambda x: x.detach().sum().backward(), RuntimeError, "does not require grad"),
        (lambda x: grad(x.sum(), x.detach()), RuntimeError, "input 0 does not require grad"),
        (lambda x: grad([x, x], x, [x]), RuntimeError, "2 outputs but 1 gradients"),
        (lambda x: grad(x.sum(), 1), TypeError, "'inputs' must be tensors"),
        (lambda x: x.sum().backward(inputs=[]), RuntimeError, "cannot be empty"),
        (lambda x: (x * 2).requires_grad_(False), RuntimeError, "only a leaf"),
        (lambda x: x.long().requires_grad_(), RuntimeError, "floating-point"),
        (lambda x: setattr(x, "grad", torch.ones(2)), RuntimeError, "must be float64"),
        (lambda x: setattr(x, "grad", x), RuntimeError, "its own gradient"),
        (lambda x: setattr(x, "data", x.long()), RuntimeError, "floating-point"),
        (lambda x: x.numpy(), RuntimeError, "detach"),
        (lambda x: x.__dlpack__(), BufferError, "detach"),
        (lambda x: x.add(1, alpha=x[0]), RuntimeError, "gradient would be lost"),
        (lambda x: torch.exp(x, out=x.detach()), RuntimeError, "out="),
    ],
)
def test_misuse_is_refused(call, error, text):
    x = leaf(1, 2)
    with pytest.raises(error, match=text):
        call(x)
    assert (x.tolist(), x.grad) == ([1, 2], None)


def test_retain_grad():
    x = leaf(2)
    y, unretained = x * 3, x * 5
    y.retain_grad()
    (y * y + unretained).backward()
    assert (y.retains_grad, y.grad.item(), unretained.grad) == (True, 12, None)


def test_hooks_run_in_order_and_may_replace_the_gradient():
    x, seen = leaf(1), []
    y = x * 2
    y.register_hook(lambda g: g * 10)
    y.register_hook(lambda g: seen.append(g.item()))
    removed = y.register_hook(lambda g: g * 0)
    removed.remove()
    x.register_hook(lambda g: g + 1)
    (y + y).backward()
    assert (seen, x.grad.item()) == ([20], 41)


def test_a_hook_must_keep_the_shape():
    x = leaf(1, 2)
    x.register_hook(lambda g: g[:1])
    with pytest.raises(RuntimeError, match="the gradient that a hook gave"):
        x.sum().backward()


def test_the_graph_can_be_walked_and_printed():
    x = leaf(1, 2)
    y = (x * 2).sum()
    ((product, _),) = y.grad_fn.next_functions
    names = [node and node.name() for node, _ in product.next_functions]
    assert (type(product).__name__, names) == ("MulBackward0", ["AccumulateGrad", None])
    assert y.grad_fn == y.grad_fn != product
    assert (x.grad_fn, x.is_leaf, y.is_leaf) == (None, True, False)
    assert repr(y).endswith("float64, grad_fn=<SumBackward0>)")
    assert repr(x).endswith("float64, requires_grad=True)")


@pytest.mark.parametrize("mode", [torch.no_grad, torch.inference_mode])
def test_nothing_is_recorded_with_grad_mode_off(mode):
    x = leaf(1, 2)
    with mode():
        y = x.exp()
    assert (y.requires_grad, y.grad_fn) == (False, None)


def test_data_may_be_replaced_between_forward_and_backward():
    x = leaf(1, 2)
    y = (x * 3).sum()
    x.data = x.data.clamp(max=1)
    y.backward()
    assert (x.tolist(), x.grad.tolist()) == ([1, 1], [3, 3])
    x.grad, x.data = None, torch.ones(3)
    (x * 2).sum().backward()
    assert (x.grad.dtype, x.grad.tolist()) == (torch.float32, [2, 2, 2])


def test_an_op_with_no_derivative_raises_in_backward():
    with torch.library.Library("opaque", "DEF") as library:
        library.define("twice(Tensor x) -> Tensor")
        library.impl("twice", lambda x: x * 2, "CPU")
        y = torch.ops.opaque.twice(leaf(1))
        with pytest.raises(NotImplementedError, match="derivative of opaque::twice"):
            y.backward()


def test_an_error_reaches_the_caller_and_leaves_the_engine_usable():
    x = leaf(3)
    y = x * x

    def fail(_):
        raise KeyError("from the hook")

    with y.register_hook(fail), pytest.raises(KeyError, match="from the hook"):
        (y * 2).backward()
    assert torch.is_grad_enabled()
    y.backward()
    assert x.grad.item() == 6


def test_backward_runs_under_the_state_of_its_caller():
    ops, modes = [], []

    class Watch(torch.DispatchMode):
        def __torch_dispatch__(self, func, types, args=(), kwargs=None):
            ops.append(func.name())
            return func(*args, **kwargs)

    x = leaf(1)
    x.register_hook(lambda _: modes.append(torch.is_grad_enabled()))
    y = x.sin()
    with Watch():
        y.backward(retain_graph=True)
    with torch.no_grad():
        grad(y, x, create_graph=True)
    assert "aten::cos" in ops
    assert modes == [False, True]


def test_a_backward_may_start_another():
    x, inner = leaf(2), leaf(5)

    def scale(g):
        with torch.enable_grad():
            return g * grad(inner * inner, inner)[0]

    y = x * 3
    y.register_hook(scale)
    y.backward()
    assert x.grad.item() == 30


def test_threads_share_parameters():
    weight = torch.ones(300, 300, requires_grad=True)

    def train():
        for _ in range(50):
            (weight * 2).sum().backward()

    threads = [threading.Thread(target=train) for _ in range(6)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert torch.equal(weight.grad, torch.full((300, 300), 600.0))


@pytest.fixture
def without_the_collector():
    gc.disable()
    yield
    gc.enable()


def watched_constant():
    """A tensor, and a reference that dies with its memory."""
    array = variable(4).detach().numpy().copy()
    return torch.from_numpy(array), weakref.ref(array)


def is_freed(reference):
    torch.from_numpy(variable(1).detach().numpy())  # Python gets back what C held
    return reference() is None


@pytest.mark.usefixtures("without_the_collector")
def test_saved_tensors_are_freed_as_backward_passes_them():
    x = variable(4)
    factor, reference = watched_constant()
    early, seen = x.sin(), []
    y = (early * factor).sum()
    del factor
    early.register_hook(lambda _: seen.append(is_freed(reference)))
    assert not is_freed(reference)
    y.backward()
    assert seen == [True]


@pytest.mark.usefixtures("without_the_collector")
def test_a_dropped_graph_is_freed():
    factor, reference = watched_constant()
    y = (variable(4) * factor).exp().tanh_()[1:].mul_(2)
    del factor
    assert not is_freed(reference)
    del y
    assert is_freed(reference)


def test_a_deep_graph_needs_no_deep_stack():
    run_python(
        """
        import threading
        import c10lite as torch

        def run():
            x = torch.ones(1, dtype=torch.float64, requires_grad=True)
            for goes_backward in (True, False):
                y = x
                for _ in range(100_000):
                    y = y * 1.0
                if goes_backward:
                    y.backward()
                del y
            results.append(x.grad.item())

        results = []
        threading.stack_size(256 << 10)
        thread = threading.Thread(target=run)
        thread.start()
        thread.join()
        assert results == [1]
        """
    )


def test_a_leaf_that_changed_its_dtype_does_not_lose_a_gradient_silently():
    x = torch.ones(2, requires_grad=True)
    loss = x.sum()
    x.data = x.data.double()
    with pytest.raises(RuntimeError, match="another shape, dtype or device"):
        loss.backward()


def test_an_unused_output_of_a_used_node_has_no_gradient():
    first, second = torch.ones(2, requires_grad=True).unbind()
    found = torch.autograd.grad(first * 2, (first, second), allow_unused=True)
    assert (found[0].item(), found[1]) == (2, None)
