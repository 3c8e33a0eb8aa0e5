import gc
import weakref

import pytest

import c10lite as torch
from c10lite.autograd import graph


def leaf(*values):
    return torch.tensor(values, requires_grad=True)


def listed(grads):
    return [None if grad is None else grad.tolist() for grad in grads]


def test_the_order_and_the_arguments_of_hooks():
    x, log = leaf(2.0), []
    y = x * torch.tensor([3.0])
    y.grad_fn.register_hook(lambda ins, outs: log.append((listed(ins), listed(outs))))
    y.grad_fn.register_hook(lambda ins, outs: (ins[0] + 1, None))
    y.grad_fn.register_prehook(lambda outs: (outs[0] * 10,))
    y.register_hook(lambda grad: grad * 2)
    y.retain_grad()
    x.register_post_accumulate_grad_hook(lambda same: log.append((same is x, same.grad.item())))
    y.backward(retain_graph=True)
    assert log == [([[60], None], [[20]]), (True, 61)]
    assert y.grad.item() == 2
    assert listed(torch.autograd.grad(y, (x, y))) == [[61], [2]]
    assert len(log) == 3  # nothing was accumulated


def test_a_hook_may_drop_a_gradient_and_be_removed():
    x = leaf(1.0)
    y = -x
    with y.grad_fn.register_prehook(lambda outs: (None,)):
        y.backward()
    assert x.grad is None
    y.backward()
    assert x.grad.item() == -1


@pytest.mark.parametrize(
    ("result", "error", "message"),
    [
        ([None, None], TypeError, "a tuple or None"),
        ((None,), RuntimeError, "2 gradients, not 1"),
        ((torch.ones(2), None), RuntimeError, r"must be float32 \[1\]"),
        ((None, torch.ones(1)), RuntimeError, "where there was none"),
        ((torch.ones(1), 1), TypeError, "a Tensor or None"),
    ],
)
def test_what_a_hook_gives_is_checked(result, error, message):
    y = leaf(1.0) * torch.ones(1)
    y.grad_fn.register_hook(lambda *grads: result)
    with pytest.raises(error, match=message):
        y.backward()


def test_a_hook_after_accumulation_follows_its_leaf_and_does_not_keep_it():
    layer, seen = torch.nn.Linear(1, 1), []
    layer.bias.register_post_accumulate_grad_hook(lambda bias: seen.append(bias.grad.dtype))
    layer.double()(torch.ones(1).double()).backward()
    assert seen == [torch.float64]
    with pytest.raises(RuntimeError, match="only a leaf"):
        (layer.bias * 2).register_post_accumulate_grad_hook(print)
    bias = weakref.ref(layer.bias)
    del layer
    gc.collect()
    assert bias() is None


def test_a_hook_on_several_tensors_waits_for_those_that_are_reached():
    a, b, unused, log = leaf(2.0), leaf(3.0), leaf(4.0), []
    product = a * b
    handle = graph.register_multi_grad_hook(
        (a, b, product, unused), lambda g: log.append(listed(g))
    )
    product.backward(retain_graph=True)
    torch.autograd.grad(product, a, retain_graph=True)
    assert log == [[[3], [2], [1], None], [[3], None, [1], None]]
    handle.remove()
    graph.register_multi_grad_hook((a, product), lambda grad: log.append(grad.item()), mode="any")
    product.backward()
    assert log[2:] == [1]


def test_a_hook_on_several_tensors_runs_though_one_gets_no_gradient():
    halves, log = leaf(1.0, 2.0).unbind(), []
    graph.register_multi_grad_hook(halves, lambda grads: log.append(listed(grads)))
    halves[0].backward()
    assert log == [[1, None]]


def test_a_write_can_be_declared():
    x = torch.ones(2)
    y = (leaf(1.0, 2.0) * x).sum()
    graph.increment_version([x, torch.ones(())])
    assert (x._version, x.tolist()) == (1, [1, 1])
    with pytest.raises(RuntimeError, match="MulBackward0"):
        y.backward()


def test_hooks_on_saved_tensors_can_be_refused():
    hooks = graph.save_on_cpu()
    with graph.disable_saved_tensors_hooks("no"), pytest.raises(RuntimeError, match="no"), hooks:
        pass
    with hooks:
        assert leaf(1.0).exp().requires_grad


def test_batched_gradients():
    x, unused = leaf(1.0, 2.0), leaf(0.0)
    options = {"is_grads_batched": True, "allow_unused": True}
    y = x * x
    (none,) = torch.autograd.grad(y, x, torch.ones(0, 2), retain_graph=True, **options)
    assert none.shape == (0, 2)
    found = torch.autograd.grad(y, (x, unused), torch.eye(2), **options)
    assert listed(found) == [[[2, 0], [0, 4]], None]
    with pytest.raises(RuntimeError, match="a second time"):
        y.sum().backward()
