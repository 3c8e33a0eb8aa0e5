import pytest

import c10lite as torch
from c10lite import nn


def make():
    net = nn.Sequential(nn.Linear(2, 2), nn.BatchNorm1d(2), nn.Linear(2, 2, bias=False))
    net[2].weight = net[0].weight
    net.register_buffer("cache", torch.rand(2), persistent=False)
    return net


def values(module):
    return {key: tensor.tolist() for key, tensor in module.state_dict().items()}


def test_a_state_dict_shares_memory_and_names_ties_twice():
    net = make()
    state = net.state_dict(prefix="net.")
    assert [key.removeprefix("net.") for key in state] == [
        *("0.weight", "0.bias", "1.weight", "1.bias", "1.running_mean", "1.running_var"),
        *("1.num_batches_tracked", "2.weight"),
    ]
    assert state["net.2.weight"].data_ptr() == net[0].weight.data_ptr()
    assert not state["net.2.weight"].requires_grad
    assert net.state_dict(keep_vars=True)["2.weight"] is net[0].weight


def test_loading_copies_and_converts():
    net, source = make().double(), make()
    weight = net[0].weight
    result = net.load_state_dict(source.state_dict())
    assert (result, repr(result)) == (([], []), "<All keys matched successfully>")
    assert values(net) == values(source)
    assert net[0].weight is weight
    assert (weight.dtype, weight.is_leaf) == (torch.float64, True)


def test_without_strict_the_result_lists_the_keys():
    net, state = make(), make().state_dict()
    del state["0.bias"]
    state.update({"cache": torch.ones(2), "2.bias": torch.ones(2), "9.x": None})
    result = net.load_state_dict(state, strict=False)
    assert (result.missing_keys, result.unexpected_keys) == (["0.bias"], ["cache", "9.x", "2.bias"])
    assert net[0].weight.equal(state["0.weight"])


@pytest.mark.parametrize("assign", [False, True])
def test_every_problem_is_reported_and_nothing_is_written(assign):
    net, state = make(), make().state_dict()
    before = values(net)
    del state["1.weight"]
    state.update({"1.bias": torch.ones(3), "1.running_var": [1, 1], "stray": torch.ones(1)})
    with pytest.raises(RuntimeError) as caught:
        net.load_state_dict(state, assign=assign)
    assert str(caught.value).split("\n\t")[1:] == [
        'Missing key(s) in state_dict: "1.weight"',
        'Unexpected key(s) in state_dict: "stray"',
        "size mismatch for 1.bias: the state dict has shape [3], and the module [2]",
        "cannot load 1.running_var: expected a Tensor, not list",
    ]
    with pytest.raises(RuntimeError, match="size mismatch"):
        net.load_state_dict(state, strict=False, assign=assign)
    with pytest.raises(TypeError, match="mapping"):
        net.load_state_dict(make())
    assert values(net) == before


def inference_tensor():
    with torch.inference_mode():
        return torch.ones(2)


@pytest.mark.parametrize(
    ("key", "in_module", "in_state", "assign", "text"),
    [
        ("1.bias", None, lambda: torch.ones(2, device="meta"), False, "no data"),
        ("1.bias", None, lambda: torch.arange(2), True, "cannot require grad"),
        ("1.bias", None, inference_tensor, True, "inference"),
        ("1.running_var", inference_tensor, None, False, "inference"),
        ("1.running_var", lambda: torch.ones(1).expand(2), None, False, "expanded"),
    ],
)
def test_a_write_that_would_fail_is_foreseen(key, in_module, in_state, assign, text):
    net, state = make(), make().state_dict()
    if in_module:
        net[1].running_var = in_module()
    else:
        state[key] = in_state()
    before = values(net)
    with pytest.raises(RuntimeError, match=f"cannot load {key}: .*{text}"):
        net.load_state_dict(state, assign=assign)
    assert values(net) == before


def test_assign_takes_the_tensors_and_keeps_ties():
    net, state = make().to("meta"), make().double().state_dict()
    net[0].bias.requires_grad = False
    with pytest.warns(UserWarning, match="assign=True"):
        net.load_state_dict(state)
    del state["2.weight"]
    net.load_state_dict(state, strict=False, assign=True)
    assert net[2].weight is net[0].weight
    assert isinstance(net[0].weight, nn.Parameter)
    assert net[0].weight.data_ptr() == state["0.weight"].data_ptr()
    assert (net[0].weight.requires_grad, net[0].bias.requires_grad) == (True, False)
    assert net[1].running_var is state["1.running_var"]
    assert not state["0.weight"].requires_grad


def test_extra_state_travels():
    class Counter(nn.Module):
        count = 0

        def get_extra_state(self):
            return self.count

        def set_extra_state(self, state):
            self.count = state

    net = nn.Sequential(Counter())
    net.load_state_dict({"0._extra_state": 5})
    assert net.state_dict() == {"0._extra_state": 5}
    assert net.load_state_dict({}, strict=False).missing_keys == ["0._extra_state"]


@pytest.mark.parametrize("assign", [False, True])
def test_shape_1_loads_into_a_tensor_with_no_dimensions(assign):
    module = nn.Module()
    module.register_buffer("count", torch.tensor(0))
    module.scale = nn.Parameter(torch.tensor(0.0))
    state = {"count": torch.tensor([7]), "scale": nn.Parameter(torch.tensor([0.5]))}
    module.load_state_dict(state, assign=assign)
    assert (module.count.tolist(), module.scale.tolist(), module.scale.is_leaf) == (7, 0.5, True)
    for wrong in ([7, 8], [[7]]):
        with pytest.raises(RuntimeError, match="size mismatch for count"):
            module.load_state_dict({**state, "count": torch.tensor(wrong)}, assign=assign)


def test_a_failed_load_says_whether_an_override_has_written():
    class Eager(nn.Linear):
        def _load_from_state_dict(self, *given):
            super()._load_from_state_dict(*given)

    net, state = make(), {**make().state_dict(), "stray": None}
    net[1].register_load_state_dict_pre_hook(lambda *_: None)
    before = values(net)
    with pytest.raises(RuntimeError, match="Sequential, which is unchanged"):
        net.load_state_dict(state)
    assert values(net) == before
    net[2].__class__ = Eager
    with pytest.raises(RuntimeError, match="for Sequential:"):
        net.load_state_dict(state)
