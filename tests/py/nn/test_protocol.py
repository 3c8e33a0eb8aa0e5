"""What subclasses and libraries rely on. tests/parity runs this file on PyTorch too."""

import copy
import pickle
import typing
from collections import OrderedDict

import pytest

import c10lite as torch
from c10lite import nn
from c10lite.nn.modules import module as modules
from c10lite.nn.modules.lazy import LazyModuleMixin
from c10lite.nn.parameter import is_lazy
from c10lite.nn.utils.stateless import functional_call
from c10lite.utils.hooks import RemovableHandle

pytestmark = pytest.mark.filterwarnings("ignore")


class Scale(nn.Module):
    def __init__(self, factor=2.0):
        super().__init__()
        self.weight = nn.Parameter(torch.tensor([factor]))
        self.calls = nn.Buffer(torch.zeros(()))

    def forward(self, x, shift=0):
        self.calls = self.calls + 1
        return x * self.weight + shift


ONE = torch.ones(1)


def test_an_override_saves_and_loads_another_layout():
    class Transposed(nn.Linear):
        _version = 3

        def _save_to_state_dict(self, destination, prefix, keep_vars):
            super()._save_to_state_dict(destination, prefix, keep_vars)
            destination[prefix + "kernel"] = destination.pop(prefix + "weight").T

        def _load_from_state_dict(self, state, prefix, metadata, *rest):
            state[prefix + "weight"] = state.pop(prefix + "kernel").T
            super()._load_from_state_dict(state, prefix, metadata, *rest)
            self.seen = metadata["version"], self.weight.tolist()

    source, net = (nn.Sequential(Scale(), Transposed(2, 3)) for _ in range(2))
    state = source.state_dict()
    assert state._metadata == {"": {"version": 1}, "0": {"version": 1}, "1": {"version": 3}}
    net.load_state_dict(state)
    assert net[1].seen == (3, source[1].weight.tolist())
    assert state["1.kernel"].shape == (2, 3)


@pytest.mark.parametrize("assign", [False, True])
def test_a_library_loads_one_module_at_a_time(assign):
    scale, given, lists = Scale(), torch.tensor([5.0]), ([], [], [])
    metadata = {"assign_to_params_buffers": assign}
    scale._load_from_state_dict({"a.weight": given, "a.x": 1, "b": 1}, "a.", metadata, True, *lists)
    assert (scale.weight.item(), lists) == (5, (["a.calls"], ["a.x"], []))
    assert (scale.weight.data_ptr() == given.data_ptr()) == assign


def test_an_override_takes_part_in_conversions():
    class Precise(Scale):
        def _apply(self, fn, recurse=True):
            calls = self.calls
            super()._apply(fn, recurse)
            self.calls = calls
            return self

    net = nn.Sequential(nn.Sequential(Precise()), Scale()).bfloat16()
    assert [x.dtype for x in net.buffers()] == [torch.float32, torch.bfloat16]
    assert {x.dtype for x in net.parameters()} == {torch.bfloat16}
    assert net.type(torch.float64)[1].calls.dtype == torch.float64


def test_an_override_pads_a_convolution():
    class Causal(nn.Conv1d):
        def _conv_forward(self, input, weight, bias):
            return super()._conv_forward(nn.functional.pad(input, (2, 0)), weight, bias)

    assert Causal(1, 1, 3)(torch.ones(1, 5)).shape == (1, 5)


def test_a_call_goes_through_call_impl(monkeypatch):
    class Negated(Scale):
        def _call_impl(self, *args, **kwargs):
            return -super()._call_impl(*args, **kwargs)

    assert [Negated()(ONE).item(), Negated()._wrapped_call_impl(x=ONE, shift=1).item()] == [-2, -3]
    first, second, third = Scale(), Scale(), Scale()
    first._call_impl, second._compiled_call_impl = str, len
    assert (first(1), second("ab")) == ("1", 2)
    monkeypatch.setattr(nn.Module, "_call_impl", lambda *given: given)
    assert third() == (third,)


def test_assignment_calls_the_registering_methods(monkeypatch):
    def register_on_meta(module, name, parameter):
        register(module, name, parameter)
        module._parameters[name] = nn.Parameter(parameter.to("meta"))

    class Doubling(Scale):
        def register_buffer(self, name, tensor, persistent=True):
            super().register_buffer(name, tensor + 2, persistent)

    register = nn.Module.register_parameter
    monkeypatch.setattr(nn.Module, "register_parameter", register_on_meta)
    net = Doubling()
    assert (net.weight.is_meta, nn.Linear(1, 1).bias.is_meta, net.calls.item()) == (True, True, 2)
    net.cache = nn.Buffer(ONE, persistent=False)
    net.cache = ONE * 3
    assert (net.cache.item(), net._non_persistent_buffers_set) == (5, {"cache"})


def test_an_override_of_getattr_sees_the_members():
    class Wrapper(nn.Module):
        def __init__(self):
            super().__init__()
            self.inner, self.gain = Scale(), nn.Parameter(ONE)

        def __getattr__(self, name):
            try:
                found = super().__getattr__(name)
            except AttributeError:
                return getattr(self.inner, name)
            return -found if name == "gain" else found

    net = Wrapper()
    assert (net.weight.item(), net.gain.item()) == (2, -1)
    assert net.inner.__getattr__("calls") is net.inner.calls
    assert not hasattr(net, "absent")


def test_a_property_stands_in_front_of_a_member():
    class Checked(Scale):
        @property
        def weight(self):
            return self.__getattr__("weight").abs()

    assert Checked(-2.0)(ONE).item() == 2


@pytest.mark.parametrize(
    "statement",
    [
        "table['0'] = new",
        "table.update({'0': new})",
        "table |= {'0': new}",
        "table.pop('0'); assert not hasattr(net, '0'); table.setdefault('0', new)",
        "table.popitem(); assert not hasattr(net, '0'); table['0'] = new",
        "table.clear(); assert not hasattr(net, '0'); table['0'] = new",
        "net._modules = OrderedDict({'0': new})",
        "net._modules = table = {}; assert not hasattr(net, '0'); table['0'] = new",
        "other._modules = table; other.add_module('0', new)",
        "vars(other).update(vars(net)); other._modules['0'] = new; net = other",
    ],
)
def test_the_tables_are_real_dicts(statement):
    net, new = nn.Sequential(Scale()), Scale(3.0)
    names = {"net": net, "new": new, "table": net._modules, "other": nn.Sequential()}
    exec(statement, globals(), names)
    net = names["net"]
    assert isinstance(net._modules, dict)
    assert net[0] is getattr(net, "0") is new
    assert net.state_dict()["0.weight"].item() == 3


class CustomState(Scale):
    def __getstate__(self):
        return vars(self).copy()

    def __setstate__(self, state):
        vars(self).update(state)


@pytest.mark.parametrize("cls", [Scale, CustomState])
@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copy_follows_its_own_tables_and_hooks(cls, duplicate):
    original = cls()
    twin = duplicate(original)
    twin._parameters["weight"] = nn.Parameter(ONE * 5)
    twin._forward_hooks[0] = lambda module, args, output: -output
    assert (twin(ONE).item(), original(ONE).item()) == (-5, 2)


def test_the_lesser_methods():
    net = nn.Sequential(Scale())
    net.set_submodule("0.inner", inner := Scale())
    assert net.get_submodule("0.inner") is inner
    for path, strict in [("0.weight", False), ("0.other", True), ("1.inner", False)]:
        with pytest.raises(AttributeError):
            net.set_submodule(path, inner, strict)
    named = net._named_members(lambda x: x._buffers.items(), prefix="net")
    assert [name for name, _ in named] == ["net.0.calls", "net.0.inner.calls"]
    assert {"weight", "calls", "inner", "forward"} <= set(dir(net[0]))
    replica = inner._replicate_for_data_parallel()
    assert (list(replica.state_dict()), len(inner.state_dict())) == (["calls"], 2)
    assert list(nn.Module.state_dict(inner, {}, "x.")) == ["x.weight", "x.calls"]
    inner._get_name = lambda: "Renamed"
    assert repr(inner) == "Renamed()"
    with pytest.raises(TypeError):
        nn.Module(1)


def test_classes_have_type_hints_and_pytorchs_modules():
    for name in dir(nn):
        if isinstance(cls := getattr(nn, name), type) and issubclass(cls, nn.Module):
            assert typing.get_type_hints(cls)["training"] is bool
    assert nn.Linear.__module__.endswith(".nn.modules.linear")


def test_a_buffer_is_a_marked_tensor():
    buffer = nn.Buffer(ONE, persistent=False)
    assert (type(buffer), buffer.data_ptr()) == (torch.Tensor, ONE.data_ptr())
    assert [isinstance(x, nn.Buffer) for x in (buffer, ONE, ONE.clone)] == [True, False, False]


def test_state_dict_hooks():
    def rename(module, state, prefix, metadata):
        state[prefix + "w"] = state.pop(prefix + "weight")

    def rename_back(module, state, prefix, *rest):
        state[prefix + "weight"] = state.pop(prefix + "w") * 2

    def forgive(module, keys):
        seen.append(module.weight.item())
        keys.missing_keys.clear()

    net, seen = nn.Sequential(Scale()), []
    net[0].register_state_dict_pre_hook(lambda module, *given: seen.append(given))
    net[0].register_state_dict_post_hook(rename)
    net[0].register_load_state_dict_pre_hook(rename_back)
    net[0].register_load_state_dict_post_hook(forgive)
    net._register_state_dict_hook(lambda module, state, *_: {"0.w": state["0.w"]})
    copy.deepcopy(net).load_state_dict(net.state_dict())
    assert (seen, net[0].weight.item()) == ([("0.", False), 4], 2)
    net.register_state_dict_post_hook(lambda *_: {})
    with pytest.raises(RuntimeError):
        net.state_dict()


def listed(grads):
    return [None if grad is None else grad.item() for grad in grads]


def test_full_backward_hooks_see_and_replace_gradients():
    def hook(module, grad_input, grad_output):
        seen.append((listed(grad_input), listed(grad_output)))
        return None if grad_input[0] is None else (grad_input[0] + 1, None)

    scale, x, seen = Scale(), torch.ones(1, requires_grad=True), []
    scale.register_full_backward_pre_hook(lambda module, grads: (grads[0] * 10,))
    with scale.register_full_backward_hook(hook):
        (scale(x, 1) + x).backward()
        scale(ONE).backward()
        with torch.no_grad():
            scale(x)
        with pytest.raises(RuntimeError):
            scale.register_backward_hook(hook)
    assert seen == [([20, None], [10]), ([None], [10])]
    assert (x.grad.item(), scale.weight.grad.item()) == (22, 20)
    scale.register_full_backward_hook(lambda *_: (None, None))
    with pytest.raises(RuntimeError):
        scale(x).backward()


def test_a_backward_hook_on_several_outputs():
    class Fork(nn.Module):
        def forward(self, x):
            return x * 2, "text", x * 3

    fork, seen = Fork(), []
    fork.register_full_backward_hook(lambda module, *grads: seen.extend(map(listed, grads)))
    fork(torch.ones(1, requires_grad=True))[2].backward()
    assert seen == [[3], [None, None, 1]]


@pytest.mark.parametrize("inplace", [False, True])
def test_guided_backpropagation_with_the_older_hook(inplace):
    relu, x = nn.ReLU(inplace), torch.tensor([1.0, 1, -1], requires_grad=True)
    relu.register_backward_hook(lambda module, grad_input, _: (grad_input[0].clamp(min=0),))
    (relu(x * 2) * 1).mul_(torch.tensor([3.0, -3, 3])).sum().backward()
    assert x.grad.tolist() == [6, 0, 0]


def test_the_older_hook_lets_the_next_layer_work_in_place():
    net, seen = nn.Sequential(Scale(), nn.ReLU(inplace=True)), []
    net[0].register_backward_hook(lambda module, _, grads: seen.append(grads[0].tolist()))
    net(torch.tensor([1.0, -1], requires_grad=True)).sum().backward()
    assert seen == [[1, 0]]


def test_global_hooks_run_first():
    def note(name):
        return lambda *given: seen.append((name, len(given)))

    scale, x, seen = Scale(), torch.ones(1, requires_grad=True), []
    with (
        modules.register_module_forward_pre_hook(note("pre")),
        modules.register_module_forward_hook(note("post"), with_kwargs=True),
        modules.register_module_full_backward_pre_hook(note("backward pre")),
        modules.register_module_full_backward_hook(note("backward")),
    ):
        Scale()(x)
        assert seen == [("pre", 2), ("post", 4)]
        scale.register_forward_hook(note("own"), prepend=True)
        scale(x).backward()
    scale(x).backward()
    assert [name for name, _ in seen[3:]] == ["post", "own", "backward pre", "backward", "own"]


def test_registration_hooks_replace_members():
    seen = []
    with (
        modules.register_module_parameter_registration_hook(lambda *_: nn.Parameter(ONE * 7)),
        modules.register_module_buffer_registration_hook(lambda module, name, x: x + 1),
        modules.register_module_module_registration_hook(lambda _, name, x: seen.append(name)),
    ):
        net = nn.Sequential(Scale())
        net.last = nn.ReLU()
    assert (net[0].weight.item(), net[0].calls.item(), seen) == (7, 1, ["0", "last"])


def test_a_handle_for_a_dict_of_ones_own():
    hooks, marks = OrderedDict(), OrderedDict()
    with RemovableHandle(hooks, extra_dict=marks) as handle:
        hooks[handle.id] = marks[handle.id] = print
    assert hooks == marks == {}


class LazyScale(LazyModuleMixin, Scale):
    cls_to_become = Scale

    def __init__(self):
        super().__init__()
        self.weight, self.mean = nn.UninitializedParameter(), nn.UninitializedBuffer()

    def initialize_parameters(self, x, shift=0):
        if self.has_uninitialized_params():
            self.mean.materialize(x.shape)
            self.weight.materialize(x.shape)
            nn.init.constant_(self.weight, 3)


@pytest.mark.parametrize("duplicate", [lambda x: x, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_lazy_module_takes_its_shapes_from_the_first_call(duplicate):
    lazy = duplicate(LazyScale()).double()
    weight = lazy.weight
    assert (is_lazy(weight), repr(weight)) == (True, "<UninitializedParameter>")
    assert lazy.state_dict()["mean"] is lazy.mean
    with pytest.raises(RuntimeError):
        len(weight.shape)
    for use in (weight.numel, weight.sum, lambda: ONE + lazy.mean):
        with pytest.raises(ValueError, match=r"(?i)uninitialized"):
            use()
    assert lazy(torch.ones(2), shift=1).tolist() == [4, 4]
    assert lazy.weight is weight
    assert (type(lazy), type(weight), type(lazy.mean)) == (Scale, nn.Parameter, torch.Tensor)
    assert (weight.dtype, lazy.mean.dtype, lazy._forward_pre_hooks) == (*[torch.float64] * 2, {})


def test_a_lazy_module_takes_its_shapes_from_a_state_dict():
    lazy = LazyScale()
    lazy.load_state_dict(LazyScale().state_dict())
    lazy.load_state_dict({"weight": torch.ones(3), "mean": torch.ones(3), "calls": ONE[0]})
    assert lazy(torch.ones(3)).tolist() == [1, 1, 1]


def test_functional_call_swaps_tensors_for_one_call():
    net = nn.Sequential(Scale(), Scale())
    net[1].weight = own = net[0].weight
    given = {"0.weight": (weight := torch.tensor([3.0], requires_grad=True)), "0.calls": ONE}
    functional_call(net, given, ONE).backward()
    assert (weight.grad.item(), own.grad, given["0.calls"].item()) == (6, None, 2)
    assert functional_call(net, given, (ONE,), tie_weights=False).item() == 6
    with pytest.raises(RuntimeError, match="Missing key"):
        functional_call(net, given, ONE, strict=True)
    with pytest.raises(ValueError, match="multiple values"):
        functional_call(net, {"0.weight": weight, "1.weight": ONE}, ONE)
    with pytest.raises(TypeError):
        functional_call(net, given, None, {"unknown": 1})
    assert net[0].weight is net[1].weight is own
    assert net[0].calls.item() == 0


def test_data_parallel_wraps_a_module():
    wrapped = nn.DataParallel(Scale())
    assert list(wrapped.state_dict()) == ["module.weight", "module.calls"]
    assert wrapped(ONE, shift=1).item() == 3
