from collections import OrderedDict

import pytest

import c10lite as torch
from c10lite import nn


def keys(module):
    return [name for name, _ in module.named_children()]


@pytest.mark.parametrize("make", [nn.ModuleList, lambda modules: nn.Sequential(*modules)])
def test_a_sequence_behaves_as_a_list(make):
    a, b, c, d, e = (nn.ReLU() for _ in range(5))
    modules = make([a, b]).append(c)
    modules += [d]
    modules.insert(-1, e)
    assert (list(modules), len(modules), modules[-1]) == ([a, b, c, e, d], 5, d)
    assert (type(modules[::2]), list(modules[::2])) == (type(modules), [a, c, d])
    assert modules.pop(0) is a
    del modules[1:3]
    modules[0] = a
    assert (list(modules), keys(modules)) == ([a, d], ["0", "1"])
    assert list(modules + modules[:1]) == [a, d, a]
    assert (a in modules, b in modules, list(reversed(modules))) == (True, False, [d, a])
    with pytest.raises(IndexError, match="index -3 is out of range"):
        modules[-3]
    with pytest.raises(TypeError, match="must be a Module"):
        modules.extend([b, torch.relu])
    with pytest.raises(TypeError, match="must be a Module"):
        modules.insert(0, "b")
    assert list(modules) == [a, d]


def test_sequential_calls_in_turn_and_keeps_names():
    net = nn.Sequential(OrderedDict(flat=nn.Flatten(0), relu=nn.ReLU(), tanh=nn.Tanh()))
    x = torch.randn(2, 2)
    assert net(x).equal(x.flatten().relu().tanh())
    assert (keys(net[1:]), net[1]) == (["relu", "tanh"], net.relu)
    assert (2 * net[2:])(x).equal(x.tanh().tanh())
    assert nn.Sequential()(x) is x


def test_appending_to_a_slice_loses_nothing():
    tail = nn.Sequential(nn.ReLU(), nn.Tanh())[1:].append(nn.Sigmoid())
    assert [type(module) for module in tail] == [nn.Tanh, nn.Sigmoid]


def test_module_dict():
    a, b, c = nn.Linear(1, 1, bias=False), nn.ReLU(), nn.Tanh()
    modules = nn.ModuleDict({"z": a, "b": b})
    modules.update(nn.ModuleDict([("c", c)]))
    assert (list(modules.items()), modules.z) == ([("z", a), ("b", b), ("c", c)], a)
    assert (modules.pop("b"), "b" in modules, len(modules)) == (b, False, 2)
    assert (list(modules.values()), list(modules.state_dict())) == ([a, c], ["z.weight"])
    with pytest.raises(KeyError, match="training"):
        modules["training"]
    for name in ("keys", "training"):
        with pytest.raises(KeyError, match=name):
            modules.update({"fine": b, name: b})
    assert list(modules) == ["z", "c"]
    modules.clear()
    assert list(modules.children()) == []


def test_parameter_list():
    given = nn.Parameter(torch.ones(1))
    values = nn.ParameterList([torch.zeros(2), "note"]).append(given)
    assert (len(values), values[1], values[-1] is given) == (3, "note", True)
    assert isinstance(values[0], nn.Parameter)
    assert list(values.state_dict()) == ["0", "2"]
    values[1] = torch.ones(3)
    assert [p.shape for p in values.double()[1:]] == [(3,), (1,)]
    with pytest.raises(TypeError, match="not one tensor"):
        values.extend(torch.ones(2))


def test_parameter_dict():
    values = nn.ParameterDict({"b": torch.ones(1), "a": torch.ones(2)})
    values.update([("z", torch.ones(3)), ("note", "text")])
    assert (list(values), list(values.state_dict())) == (["a", "b", "z", "note"], ["a", "b", "z"])
    assert values.copy()["a"] is values.a is values.setdefault("a")
    assert (values.pop("b").shape, values.get("b"), len(values)) == ((1,), None, 3)
    with pytest.raises(KeyError, match="already exists"):
        values["training"] = torch.ones(1)
    values.clear()
    assert list(values.parameters()) == []


@pytest.mark.parametrize("base", [nn.ModuleDict, nn.ModuleList, nn.ParameterDict, nn.ParameterList])
def test_an_empty_container_calls_no_method_that_a_subclass_may_redefine(base):
    class Metrics(base):
        update = extend = None

    assert len(Metrics()) == 0
