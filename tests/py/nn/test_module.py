import copy
import gc
import pickle
import weakref

import pytest

import c10lite as torch
from c10lite import nn
from support import run_python


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.scale = nn.Parameter(torch.ones(2))
        self.register_buffer("steps", torch.zeros((), dtype=torch.long))
        self.register_buffer("cache", torch.ones(2), persistent=False)
        self.body = nn.Sequential(nn.Linear(2, 2), nn.Tanh())
        self.again = self.body
        self.head = nn.Linear(2, 2, bias=False)
        self.head.weight = self.body[0].weight

    def forward(self, x):
        return self.head(self.body(x)) * self.scale


def names(named):
    return [name for name, _ in named]


def test_members_are_listed_once_in_order():
    net = Net()
    assert names(net.named_parameters()) == ["scale", "body.0.weight", "body.0.bias"]
    assert names(net.named_parameters("net", recurse=False)) == ["net.scale"]
    assert names(net.named_parameters(remove_duplicate=False))[3:] == [
        *("again.0.weight", "again.0.bias", "head.weight")
    ]
    assert names(net.named_buffers()) == ["steps", "cache"]
    assert names(net.named_children()) == ["body", "head"]
    assert names(net.named_modules()) == ["", "body", "body.0", "body.1", "head"]
    assert list(net.children()) == [net.body, net.head]
    assert next(net.modules()) is net
    assert next(net.parameters()) is net.scale
    assert next(net.buffers()) is net.steps


def test_assignment_keeps_or_changes_the_kind_of_a_member():
    net = Net()
    net.scale = nn.Parameter(torch.zeros(2))
    net.cache = torch.zeros(3)
    net.steps += 1
    net.plain = torch.ones(1)
    assert list(net.state_dict())[:3] == ["scale", "steps", "body.0.weight"]
    assert [buffer.tolist() for buffer in net.buffers()] == [1, [0, 0, 0]]
    net.plain, net.cache, net.steps = nn.Parameter(), nn.Parameter(), nn.ReLU()
    net.scale = net.body = None
    del net.again
    assert names(net.named_parameters()) == ["plain", "cache", "head.weight"]
    assert names(net.named_children()) == ["head", "steps"]
    assert list(net.buffers()) == []
    assert not hasattr(net, "again")


@pytest.mark.parametrize(
    ("statement", "error", "text"),
    [
        ("net.scale = torch.ones(2)", TypeError, "'scale' must be a Parameter or None, not Tensor"),
        ("net.scale = nn.ReLU()", TypeError, "must be a Parameter"),
        ("net.body = torch.relu", TypeError, "must be a Module"),
        ("net.steps = 3", TypeError, "must be a Tensor"),
        ("net.train = nn.ReLU()", KeyError, "would hide"),
        ("net.register_buffer('scale', torch.ones(1))", KeyError, "already exists"),
        ("net.add_module('training', nn.ReLU())", KeyError, "already exists"),
        ("net.add_module('a.b', nn.ReLU())", KeyError, "dot"),
        ("net.register_parameter('', None)", KeyError, "empty"),
        ("net.register_parameter(3, None)", TypeError, "must be a str"),
        ("net.get_submodule('body.7')", AttributeError, "Sequential has no child module '7'"),
        ("net.get_submodule('scale')", AttributeError, "no child module"),
        ("net.get_parameter('head.bias')", AttributeError, "no parameter 'bias'"),
        ("net.get_buffer('scale')", AttributeError, "no buffer"),
        ("net.train(1)", ValueError, "must be a bool"),
        ("nn.Module()(1)", NotImplementedError, "no forward"),
    ],
)
def test_a_mistake_changes_nothing(statement, error, text):
    net = Net()
    before = repr(net), repr(net.state_dict())
    with pytest.raises(error, match=text):
        exec(statement, {"net": net, "nn": nn, "torch": torch})
    assert (repr(net), repr(net.state_dict())) == before


def test_forgetting_to_initialize_is_explained():
    class Forgetful(nn.Module):
        def __init__(self):
            self.size = 2
            self.layer = nn.ReLU()

    with pytest.raises(AttributeError, match=r"'layer' before Module.__init__"):
        Forgetful()


def test_members_are_found_by_path():
    net = Net()
    assert net.get_submodule("") is net
    assert net.get_submodule("again.1") is net.body[1]
    assert net.get_parameter("body.0.weight") is net.head.weight
    assert net.get_buffer("cache") is net.cache


def test_pytorchs_tables_of_members_are_live():
    net = Net()
    net._modules["head"] = relu = nn.ReLU()
    net._buffers["extra"] = torch.ones(1)
    del net._parameters["scale"]
    assert net.head is relu
    assert list(net.state_dict())[:2] == ["steps", "extra"]
    assert not hasattr(net, "scale")
    assert dict(nn.Linear(1, 1, bias=False)._parameters)["bias"] is None


def test_properties_and_class_defaults_work():
    class Gated(nn.Module):
        gate = None

        @property
        def size(self):
            return self._size

        @size.setter
        def size(self, value):
            self._size = 2 * value

    gated = Gated()
    gated.size, gated.gate = 3, nn.Sigmoid()
    assert gated.size == 6
    assert list(gated.children()) == [gated.gate]


def test_train_eval_and_apply_reach_every_module():
    net, seen = Net(), []
    assert not any(module.training for module in net.eval().modules())
    assert all(module.training for module in net.train().modules())
    assert net.apply(lambda module: seen.append(type(module).__name__)) is net
    assert seen == ["Linear", "Tanh", "Sequential", "Linear", "Net"]


def test_a_tied_weight_gets_the_sum_of_its_gradients():
    tied, untied, x = Net(), Net(), torch.randn(3, 2)
    untied.head = nn.Linear(2, 2, bias=False)
    untied.load_state_dict(tied.state_dict())
    tied(x).sum().backward()
    untied(x).sum().backward()
    assert tied.head.weight.grad.allclose(untied.head.weight.grad + untied.body[0].weight.grad)


@pytest.mark.parametrize("create_graph", [False, True])
def test_zero_grad(create_graph):
    net = Net()
    net(torch.ones(2)).sum().backward(create_graph=create_graph)
    net.zero_grad(set_to_none=False)
    assert not any(p.grad.any() or p.grad.requires_grad for p in net.parameters())
    net.zero_grad()
    assert all(p.grad is None for p in net.parameters())


def test_requires_grad_sets_all_or_none():
    net = Net().requires_grad_(False)
    assert not net(torch.ones(2)).requires_grad
    net.head.codes = nn.Parameter(torch.arange(2), requires_grad=False)
    with pytest.raises(RuntimeError, match=r"head\.codes"):
        net.requires_grad_()
    assert not net.scale.requires_grad
    del net.head.codes
    assert all(p.requires_grad for p in net.requires_grad_().parameters())


@pytest.mark.parametrize(
    ("convert", "dtype"),
    [
        (lambda net: net.double(), torch.float64),
        (lambda net: net.half(), torch.float16),
        (lambda net: net.bfloat16(), torch.bfloat16),
        (lambda net: net.double().float().cpu(), torch.float32),
        (lambda net: net.to("cpu", torch.float64), torch.float64),
        (lambda net: net.to(torch.ones(1).half()), torch.float16),
        (lambda net: net.to(dtype=torch.float64, non_blocking=True), torch.float64),
    ],
)
def test_conversion_keeps_parameters_ties_and_gradients(convert, dtype):
    torch.manual_seed(0)
    net = Net()
    net.head.register_buffer("cache", given := net.cache)
    net(torch.ones(2)).sum().backward()
    before = [(p, p.detach().clone(), p.grad.clone()) for p in net.parameters()]
    assert convert(net) is net
    for parameter, (same, value, grad) in zip(net.parameters(), before, strict=True):
        assert parameter is same
        assert parameter.dtype == parameter.grad.dtype == dtype
        assert parameter.equal(value.to(dtype))
        assert parameter.grad.equal(grad.to(dtype))
    assert net.cache is net.head.cache
    assert (net.cache.dtype, net.steps.dtype, given.dtype) == (dtype, torch.long, torch.float32)
    net(torch.ones(2, dtype=dtype)).sum().backward()
    assert net.scale.grad.float().allclose(2 * before[0][2], atol=0.05)


def test_a_failed_conversion_changes_nothing():
    net = Net()
    net.last = nn.Linear(2, 2, device="meta")
    with pytest.raises(NotImplementedError, match="meta"):
        net.to("cpu", torch.float64)
    with pytest.raises(TypeError, match="floating or complex"):
        net.to(torch.int32)
    with pytest.raises(TypeError, match="twice"):
        net.to(torch.float64, dtype=torch.float64)
    assert {t.dtype for t in [*net.parameters(), net.cache]} == {torch.float32}


def test_a_module_goes_to_meta_and_gets_memory_again():
    net = Net().to("meta")
    assert net(torch.ones(3, 2, device="meta")).shape == (3, 2)
    assert net.to_empty(device="cpu", recurse=False).scale.is_cpu
    assert net.head.weight.is_meta
    net.to_empty(device="cpu").load_state_dict((source := Net()).state_dict())
    assert net.head.weight is net.body[0].weight
    assert net(torch.ones(2)).equal(source(torch.ones(2)))


def test_a_memory_format_is_for_the_filters_alone():
    conv = nn.Conv2d(3, 4, 2).to(memory_format=torch.channels_last)
    assert (conv.weight.stride(), conv.bias.stride()) == ((12, 1, 6, 3), (1,))


def test_printing_nests():
    class Noted(nn.Module):
        def extra_repr(self):
            return "a=1\nb=2"

    assert repr(nn.Sequential(Noted(), nn.ModuleList([nn.ReLU(), nn.ReLU(), nn.Tanh()]))) == (
        "Sequential(\n  (0): Noted(\n    a=1\n    b=2\n  )\n  (1): ModuleList(\n"
        "    (0-1): 2 x ReLU()\n    (2): Tanh()\n  )\n)"
    )


def test_a_module_is_freed_without_the_cycle_collector():
    gc.disable()
    try:
        net = Net()
        net.register_forward_hook(lambda *_: None)
        net.double().load_state_dict(net.state_dict())
        net(torch.ones(2).double()).sum().backward()
        repr(net)
        watched = [weakref.ref(net), weakref.ref(net.head.weight)]
        del net
        assert [reference() for reference in watched] == [None, None]
    finally:
        gc.enable()


def test_the_usual_imports_work_and_load_little():
    run_python("""
        import sys
        import c10lite.nn.functional as F
        from c10lite import nn
        assert "c10lite.nn.modules" not in sys.modules
        assert callable(nn.init.zeros_) and not hasattr(nn, "Absent")
        from c10lite.nn import *
        assert Linear is nn.modules.linear.Linear
        from c10lite.nn.modules.batchnorm import _BatchNorm
        from c10lite.nn.parameter import Parameter
        from c10lite.nn.utils import clip_grad_norm_
        assert F is nn.functional and Parameter is nn.Parameter
        assert "numpy" not in sys.modules
    """)


def test_a_parametrized_module_is_pickled_and_its_copies_are_independent():
    layer = nn.utils.parametrizations.weight_norm(nn.Linear(2, 2))
    twin = pickle.loads(pickle.dumps(layer))
    nn.utils.parametrize.remove_parametrizations(copy.deepcopy(layer), "weight")
    assert twin.weight.equal(layer.weight)


def test_share_memory_reaches_parameters_and_buffers():
    net = Net().share_memory()
    assert all(tensor.is_shared() for tensor in [*net.parameters(), *net.buffers()])


def test_a_getattr_that_only_delegates_does_not_hide_the_members():
    class Wrapper(nn.Module):
        def __init__(self):
            super().__init__()
            self.inner, self.bias = nn.Linear(2, 3), nn.Parameter(torch.ones(1))

        def __getattr__(self, name):
            return getattr(self.inner, name)

    wrapper = Wrapper()
    assert (wrapper.out_features, wrapper.bias.tolist()) == (3, [1])
    assert list(wrapper.state_dict()) == ["bias", "inner.weight", "inner.bias"]
