import copy
import pickle
from collections import OrderedDict

import pytest

import c10lite as torch
from c10lite import nn


class Tagged(nn.Parameter):
    def __new__(cls, size, tag):
        self = super().__new__(cls, torch.ones(size))
        self.tag = tag
        return self


def test_a_parameter_is_a_leaf_over_the_same_memory():
    source = torch.ones(2, requires_grad=True) * 2
    parameter = nn.Parameter(source)
    assert (parameter.is_leaf, parameter.data_ptr()) == (True, source.data_ptr())
    assert type(parameter * 2) is type(parameter.data) is type(parameter[0]) is torch.Tensor
    assert parameter.to(torch.float32) is parameter
    with torch.no_grad():
        assert parameter.add_(1) is parameter
    parameter.square().sum().backward()
    assert parameter.grad.tolist() == [6, 6]
    assert repr(parameter) == "Parameter containing:\ntensor([3., 3.], requires_grad=True)"
    assert nn.Parameter().shape == (0,)


def test_bad_data_is_refused():
    with pytest.raises(TypeError, match="must be a Tensor, not list"):
        nn.Parameter([1.0])
    with pytest.raises(RuntimeError, match="int64"):
        nn.Parameter(torch.arange(2))


def through_pickle(protocol):
    return lambda value: pickle.loads(pickle.dumps(value, protocol))


DEEP_COPIERS = [copy.deepcopy, *map(through_pickle, (0, 2, pickle.HIGHEST_PROTOCOL))]


@pytest.mark.parametrize("duplicate", [copy.copy, *DEEP_COPIERS])
def test_a_copy_has_the_class_and_attributes_but_no_gradient(duplicate):
    plain, tagged = nn.Parameter(torch.ones(2), requires_grad=False), Tagged(2, ["a"])
    plain.tag = ["b"]
    tagged.sum().backward()
    for original in (plain, tagged):
        twin = duplicate(original)
        assert (type(twin), twin.tag, twin.grad) == (type(original), original.tag, None)
        assert (twin.tolist(), twin.requires_grad) == ([1, 1], original.requires_grad)
        assert (twin.data_ptr() == original.data_ptr()) == (duplicate is copy.copy)


@pytest.mark.parametrize("duplicate", DEEP_COPIERS)
def test_a_copied_module_keeps_its_ties_and_stands_alone(duplicate):
    net = nn.Sequential(nn.Linear(2, 2), nn.BatchNorm1d(2), nn.Linear(2, 2)).eval()
    net[2].weight = net[0].weight
    net.register_buffer("cache", torch.ones(1), persistent=False)
    twin, x = duplicate(net), torch.randn(3, 2)
    assert twin[2].weight is twin[0].weight
    assert (repr(twin), list(twin.state_dict())) == (repr(net), list(net.state_dict()))
    expected = net(x)
    nn.init.zeros_(net[0].weight)
    net[1].running_mean += 1
    assert twin(x).equal(expected)


def test_a_shallow_copy_lists_its_own_members():
    layer = nn.Linear(2, 2)
    twin = copy.copy(layer)
    twin.extra = nn.Parameter()
    del twin.bias
    assert twin.weight is layer.weight
    assert list(layer.state_dict()) == ["weight", "bias"]
    assert list(twin.state_dict()) == ["weight", "extra"]


def test_classes_are_in_the_modules_where_pytorch_has_them():
    classes = [nn.Module, nn.Linear, nn.ParameterDict, nn.Parameter, nn.Buffer]
    homes = [cls.__module__.removeprefix("c10lite.nn.") for cls in classes]
    assert homes == ["modules.module", "modules.linear", "modules.container", *["parameter"] * 2]


# Never regenerate this: files that users have saved must stay readable.
STORED = (
    b"\x80\x04\x95\xa9\x01\x00\x00\x00\x00\x00\x00\x8c\nc10lite.nn\x94\x8c\nSequential\x93)\x81}("
    b"\x8c\x0e_nn_parameters\x94}\x8c\x0b_nn_buffers\x94}\x8c\x05cache\x94\x89s\x8c\x0b_nn_module"
    b"s\x94}\x8c\x010\x94\x88s\x8c\x08training\x94\x89\x8c\x0e_forward_hooks\x94\x8c\x0bcollectio"
    b"ns\x8c\x0bOrderedDict\x93\x94)R\x8c\x12_forward_pre_hooks\x94h\x08)Rh\x05h\x00\x8c\x06Linea"
    b"r\x93)\x81}(h\x01}(\x8c\x06weight\x94\x88\x8c\x04bias\x94\x88uh\x02}h\x04}h\x06\x89h\x07h"
    b"\x08)Rh\th\x08)R\x8c\x0bin_featuresK\x01\x8c\x0cout_featuresK\x01h\n\x8c\nc10lite.nn\x8c\tP"
    b"arameter\x93\x8c\x15c10lite.serialization\x8c\x0erebuild_tensor\x93\x94(K\x01\x8c\x07float3"
    b"2\x94K\x01K\x01\x86K\x01K\x01\x86\x8c\x03cpuC\x04\x00\x00\x00@}tR\x88\x86R}\x8c\x03tag\x8c"
    b"\x01wsbh\x0bNubh\x03h\x0c(K\x01h\rK\x01\x85K\x01\x85\x8c\x03cpuC\x04\x00\x00\xa0@}tRub."
)


def test_a_pickle_of_the_first_release_loads():
    net = pickle.loads(STORED)
    assert list(net.state_dict()) == ["0.weight"]
    assert (net[0].weight.tag, net.cache.tolist(), net.training) == ("w", [5], False)
    assert net(torch.ones(1)).tolist() == [2]


class Restored(nn.ReLU):
    def __setstate__(self, state):
        vars(self).update(state)


@pytest.mark.parametrize("cls", [nn.ReLU, Restored])
def test_hooks_of_the_first_release_keep_their_options_and_handles(cls):
    hooks = OrderedDict(
        key=(lambda module, args, kwargs, output: output + module.shift, True, True)
    )
    tables = {"_nn_parameters": {}, "_nn_buffers": {"shift": True}, "_nn_modules": {}}
    state = {"_forward_hooks": hooks, "_forward_pre_hooks": OrderedDict(), "inplace": False}
    (layer := object.__new__(cls)).__setstate__({**tables, **state, "shift": torch.ones(1)})
    layer.register_buffer("shift", torch.full((1,), 2.0))
    assert layer(torch.ones(1)).item() == 3
    del hooks["key"]  # as a stored handle does
    assert layer(torch.ones(1)).item() == 1


def test_a_safe_global_also_stands_for_its_name_in_the_first_release(monkeypatch, tmp_path):
    with monkeypatch.context() as patch:
        patch.setattr(nn.Linear, "__module__", "c10lite.nn")
        torch.save(nn.Linear(1, 2), tmp_path / "layer.pt")
    with torch.serialization.safe_globals([nn.Linear]):
        assert torch.load(tmp_path / "layer.pt").out_features == 2
