"""Groups, options and subclasses."""

import copy
import math
import pickle

import pytest

import c10lite as torch
from c10lite import optim
from c10lite.optim.optimizer import (
    Optimizer,
    register_optimizer_step_post_hook,
    register_optimizer_step_pre_hook,
    required,
)


def leaf(*values):
    param = torch.tensor(values or [1.0], requires_grad=True)
    param.grad = torch.ones_like(param)
    return param


class SignDescent(Optimizer):
    def __init__(self, params, lr=required):
        super().__init__(params, {"lr": lr})

    @torch.no_grad()
    def step(self, closure=None):
        self.state["calls"] = self.state.get("calls", 0) + 1
        for group in self.param_groups:
            for param in group["params"]:
                self.state[param].setdefault("signs", []).append(param.grad.sign())
                self.state[param]["positive"] = param.grad > 0
                param.sub_(param.grad.sign(), alpha=group["lr"])


def test_groups_have_their_own_options():
    a, b, c, idle = leaf(), leaf(), leaf(), torch.ones(1, requires_grad=True)
    given = {"params": b, "lr": 0.25, "momentum": 0, "tag": "kept"}
    optimizer = optim.SGD([{"params": iter([a, idle])}, given], 0.5, momentum=0.5, nesterov=True)
    optimizer.add_param_group({"params": [c], "maximize": True})
    optimizer.step()
    assert [x.item() for x in (a, b, c, idle)] == [0.25, 0.75, 1.75, 1]
    assert optimizer.param_groups[1] is given
    assert (given["nesterov"], given["tag"]) == (True, "kept")
    assert set(optimizer.state) == {a, c}


def test_options_may_change_between_steps_and_be_tensors():
    param, lr = leaf(), torch.tensor([0.5])
    optimizer = optim.SGD([param], lr=lr)
    optimizer.step()
    lr.fill_(0.25)
    optimizer.step()
    optimizer.param_groups[0]["lr"] = 1
    optimizer.step()
    assert param.item() == -0.75


def test_a_bad_option_stops_the_step_before_any_group_moves():
    a, b = leaf(), leaf()
    optimizer = optim.Adam([{"params": a}, {"params": b}])
    optimizer.param_groups[1]["lr"] = math.nan
    with pytest.raises(ValueError, match="lr must be finite"):
        optimizer.step()
    assert (a.item(), optimizer.state) == (1, {})


def test_a_closure_runs_in_grad_mode_and_gives_the_loss():
    param = leaf(3.0)
    optimizer = optim.SGD([param], lr=0.25)

    def closure():
        optimizer.zero_grad()
        loss = (param * param).sum()
        loss.backward()
        return loss

    with torch.no_grad():
        assert optimizer.step(closure).item() == 9
    assert param.item() == 1.5
    assert optimizer.step() is None
    assert torch.is_grad_enabled()


def test_zero_grad_drops_or_clears():
    param, idle = leaf(3.0), torch.ones(1, requires_grad=True)
    optimizer = optim.SGD([param, idle])
    (param.grad,) = torch.autograd.grad((param * param).sum(), param, create_graph=True)
    address = param.grad.data_ptr()
    optimizer.zero_grad(set_to_none=False)
    assert (param.grad.item(), param.grad.requires_grad, idle.grad) == (0, False, None)
    assert param.grad.data_ptr() == address
    optimizer.zero_grad()
    assert param.grad is None


def test_names_are_kept_and_printed():
    optimizer = SignDescent([("weight", leaf()), ("bias", leaf())], lr=0.5)
    assert repr(optimizer) == (
        "SignDescent (\nParameter Group 0\n    lr: 0.5\n    param_names: ['weight', 'bias']\n)"
    )


def test_a_subclass_saves_and_loads_its_own_state():
    source = SignDescent([{"params": leaf(), "lr": 0.5}])
    source.step()
    param = leaf().double().detach()
    target = SignDescent([("weight", param)], lr=9)
    target.load_state_dict(source.state_dict())
    assert target.param_groups == [{"param_names": ["weight"], "params": [param], "lr": 0.5}]
    assert target.state["calls"] == 1
    assert target.state[param]["signs"][0].dtype is torch.float64
    assert target.state[param]["positive"].dtype is torch.bool
    assert pickle.loads(pickle.dumps(required)) is required


@pytest.mark.parametrize(
    ("make", "kind", "text"),
    [
        (lambda p: optim.SGD(p), TypeError, "not one Tensor"),
        (lambda p: optim.SGD([]), ValueError, "empty parameter list"),
        (lambda p: optim.SGD([p, 1.0]), TypeError, "not float"),
        (lambda p: optim.SGD([p * 2]), ValueError, "non-leaf"),
        (lambda p: optim.SGD([{"params": {p}}]), TypeError, "order of a set"),
        (lambda p: optim.SGD([{"params": p}, p]), TypeError, "must be a dict"),
        (lambda p: optim.SGD([{"params": p}, {"params": p}]), ValueError, "more than one"),
        (lambda p: optim.SGD([("a", p), leaf()]), ValueError, "all parameters have names"),
        (lambda p: optim.SGD([{"params": [("a", p)]}, {"params": []}]), ValueError, "all param"),
        (lambda p: optim.SGD([p], lr=-1), ValueError, "lr must be at least 0"),
        (lambda p: optim.SGD([p], lr="0.1"), TypeError, "lr must be a number, not str"),
        (lambda p: optim.SGD([p], lr=torch.ones(2)), ValueError, "1 element"),
        (lambda p: optim.SGD([p], momentum=-1), ValueError, "momentum"),
        (lambda p: optim.SGD([p], nesterov=True), ValueError, "nesterov"),
        (lambda p: optim.SGD([p], 1, 0.9, 0.1, nesterov=True), ValueError, "nesterov"),
        (lambda p: optim.SGD([p], fused=True, foreach=True), RuntimeError, "both"),
        (lambda p: optim.Adam([p], betas=(0.9, 1.0)), ValueError, "betas"),
        (lambda p: optim.Adam([p], betas=(0.9,)), ValueError, "betas"),
        (lambda p: optim.Adam([{"params": p, "eps": -1}]), ValueError, "eps"),
        (lambda p: optim.AdamW([p], weight_decay=-1), ValueError, "weight_decay"),
        (lambda p: optim.SGD([p], leaf(), differentiable=True), NotImplementedError, "for lr"),
        (lambda p: optim.Adadelta([p], rho=2), ValueError, "rho must be between 0 and 1"),
        (lambda p: optim.Adafactor([p], eps=(0,)), ValueError, "eps must be 2 numbers"),
        (lambda p: optim.Rprop([p], etas=(1, 2)), ValueError, "etas"),
        (lambda p: optim.Muon([p]), ValueError, "only 2D"),
        (lambda p: optim.Muon([p], ns_steps=100), ValueError, "ns_steps"),
        (lambda p: optim.Muon([p], adjust_lr_fn="x"), ValueError, "adjust_lr_fn must be one of"),
        (lambda p: optim.LBFGS([p], line_search_fn="x"), RuntimeError, "strong_wolfe"),
        (lambda p: optim.LBFGS([{"params": p}, {"params": leaf()}]), ValueError, "only one"),
        (lambda p: optim.SGD([p]).register_step_pre_hook(1), TypeError, "must be callable"),
        (lambda p: SignDescent([p]), ValueError, "required 'lr'"),
        (lambda p: Optimizer([p], {}).step(), NotImplementedError, "does not define step"),
    ],
)
def test_bad_arguments_are_named(make, kind, text):
    with pytest.raises(kind, match=text):
        make(leaf())


def test_step_hooks_run_once_and_in_order():
    class Child(optim.SGD):
        def step(self, closure=None):
            return super().step(closure)

    def note(name):
        return lambda optimizer, args, kwargs: seen.append(name)

    seen, parent, child = [], optim.SGD([leaf()]), Child([leaf()])
    with (
        register_optimizer_step_post_hook(note("all, after")),
        register_optimizer_step_pre_hook(note("all, before")),
        child.register_step_post_hook(note("after")),
        child.register_step_pre_hook(lambda _, args, kwargs: (args, {"closure": lambda: 7})),
    ):
        assert (child.step(), copy.deepcopy(child).step()) == (7, None)
    assert (child.step(), parent.step()) == (None, None)
    assert seen == ["all, before", "after", "all, after", "all, before", "all, after"]
    child.register_step_pre_hook(lambda *_: 1)
    with pytest.raises(RuntimeError, match="must return None or"):
        child.step()


def test_state_dict_hooks_may_change_the_dict():
    optimizer, seen = optim.SGD([leaf()]), []
    optimizer.register_state_dict_pre_hook(lambda _: seen.append(2))
    optimizer.register_state_dict_pre_hook(lambda _: seen.append(1), prepend=True)
    optimizer.register_state_dict_post_hook(lambda _, saved: {"inner": saved})
    optimizer.register_load_state_dict_pre_hook(lambda _, saved: saved.update(saved.pop("inner")))
    optimizer.register_load_state_dict_post_hook(lambda _: seen.append(3))
    optimizer.load_state_dict(saved := optimizer.state_dict())
    assert (seen, list(saved)) == ([1, 2, 3], ["inner"])


def test_a_complex_parameter_stops_adafactor_before_any_moves():
    params = leaf(), leaf(1j)
    with pytest.raises(RuntimeError, match="complex"):
        optim.Adafactor(params).step()
    assert params[0].item() == 1


def test_foreach_functions_go_through_lists():
    tensors = [torch.ones(1), torch.ones(2)]
    torch._foreach_addcmul_(tensors, tensors, torch._foreach_mul(tensors, [2, 3]), value=2)
    with pytest.raises(RuntimeError, match="lists of one length"):
        torch._foreach_add_(tensors, tensors[:1], alpha=2)
    assert [x.item() for x in torch._foreach_norm(tensors, 1)] == [5, 14]


def test_a_refused_group_is_left_as_it_was():
    optimizer, group = optim.SGD([leaf()]), {"params": leaf(), "lr": -1}
    with pytest.raises(ValueError, match="lr"):
        optimizer.add_param_group(group)
    assert (len(optimizer.param_groups), list(group)) == (1, ["params", "lr"])


def test_a_duplicate_parameter_is_warned_of():
    param = leaf()
    with pytest.warns(UserWarning, match="duplicate"):
        optimizer = optim.SGD([param, param], lr=0.25, momentum=0.5)
    optimizer.step()
    optimizer.load_state_dict(optimizer.state_dict())
    assert optimizer.state[param]["momentum_buffer"].item() == 1.5
