"""A program as an nn.Module: its tree, training, and following what is done to the tree."""

import copy
import gc
import pickle
import sys
import weakref

import numpy as np
import pytest

import c10lite as torch
from c10lite import nn
from devices import FIRST, LAST
from program_cases import accumulator, floats, linear, medley, medley_of
from program_runs import load
from pt2_writer import CPU, Program, Raw
from support import assert_matches, random_array, run_python

ONES = torch.ones(2)
ROWS = floats([1, 2], [3, 5], [-1, 0])


def doubler():
    return load(linear(2 * np.eye(2, dtype=np.float32), floats(0, 0)))


def test_the_tree_has_the_models_names_and_ties():
    program = load(medley())
    module = program.module()
    assert isinstance(module, nn.Module)
    assert [name for name, _ in module.named_children()] == ["first", "second"]
    assert module.first.weight is module.second.weight is program.state_dict["first.weight"]
    assert type(module.first.weight) is nn.Parameter
    assert [name for name, _ in module.named_parameters()] == ["first.weight"]
    assert [name for name, _ in program.named_parameters()] == ["first.weight", "second.weight"]
    assert [name for name, _ in module.named_buffers()] == ["calls"]
    assert [*program.buffers()] == [program.state_dict["calls"]]
    assert len([*program.parameters()]) == 2
    assert set(module.state_dict()) == set(program.state_dict)
    assert list(program.constants) == ["shift", "twice"]
    assert module.shift is program.constants["shift"]
    assert "forward(x)" in repr(module)


def test_a_transient_buffer_is_in_no_state_dict():
    p = Program()
    program = load(p.returns(p.buffer("layers.0.table", floats(1, 2), persistent=False)))
    module = program.module()
    assert program.state_dict == module.state_dict() == {}
    assert list(program.constants) == list(dict(module.named_buffers())) == ["layers.0.table"]


def test_parameters_require_grad_as_they_did_unless_it_is_not_trainable():
    p = Program()
    p.parameter("frozen", floats(1), requires_grad=False)
    p.returns(p.parameter("free", floats(1)))
    assert [x.requires_grad for x in load(p).parameters()] == [False, True]
    assert [x.requires_grad for x in load(p, trainable=False).parameters()] == [False, False]


def test_it_trains_as_the_same_layer_does():
    weight, bias = random_array((2, 4)), random_array(2, seed=1)
    exported, eager = load(linear(weight, bias)).module(), nn.Linear(4, 2)
    eager.load_state_dict({"weight": torch.tensor(weight), "bias": torch.tensor(bias)})
    x = torch.from_numpy(random_array((8, 4), seed=2))
    for model in exported, eager:
        optimizer = torch.optim.AdamW(model.parameters(), lr=0.1)
        for _ in range(5):
            optimizer.zero_grad()
            model(x).square().mean().backward()
            optimizer.step()
    assert not np.array_equal(exported.fc.weight.detach().numpy(), weight)
    assert torch.equal(exported.fc.weight, eager.weight)
    assert torch.equal(exported.fc.bias, eager.bias)


def test_gradients_reach_inputs_and_tied_weights_through_control_flow():
    module = load(medley()).module()
    x, weight = torch.tensor(ROWS, requires_grad=True), module.first.weight
    expected = torch.autograd.grad((x @ weight.T / 4 @ weight.T).sum(), [x, weight])
    module(x).sum().backward()
    assert torch.equal(x.grad, expected[0])
    assert torch.equal(weight.grad, expected[1])


@pytest.mark.parametrize("mode", [torch.no_grad, torch.inference_mode])
def test_nothing_is_recorded_without_grad_mode(mode):
    module = load(medley()).module()
    with mode():
        assert_matches(module(torch.tensor(ROWS)), medley_of(ROWS, 1))
    assert module(torch.tensor(ROWS)).requires_grad


def test_a_program_loaded_in_inference_mode_runs_outside_it():
    with torch.inference_mode():
        module = load(medley()).module()
    assert_matches(module(torch.tensor(ROWS)).detach(), medley_of(ROWS, 1))


def assigning(module, weight):
    module.load_state_dict({"fc.weight": weight}, strict=False, assign=True)


def through_a_parent(module, weight):
    nn.Sequential(module).load_state_dict({"0.fc.weight": weight}, strict=False, assign=True)


def another_layer(module, weight):
    layer = nn.Linear(2, 2)
    layer.load_state_dict({"weight": weight, "bias": torch.zeros(2)})
    module.fc = layer


@pytest.mark.parametrize(
    "change",
    [
        lambda m, w: m.load_state_dict({"fc.weight": w}, strict=False),
        lambda m, w: setattr(m.fc, "weight", nn.Parameter(w)),
        lambda m, w: setattr(m.fc.weight, "data", w),
        lambda m, w: m.fc.register_parameter("weight", nn.Parameter(w)),
        lambda m, w: m.fc._parameters.update(weight=w),
        assigning,
        through_a_parent,
        another_layer,
    ],
)
def test_a_call_uses_the_weight_that_is_there(change):
    module, x = doubler().module(), torch.ones(1, 2)
    assert module(x).tolist() == [[2, 2]]
    change(module, 3 * torch.eye(2))
    assert module(x).tolist() == [[3, 3]]


def test_replacing_one_of_two_tied_weights_unties_them_in_that_module_alone():
    program = load(medley())
    module, other = program.module(), program.module()
    module.second.weight = nn.Parameter(torch.zeros(2, 2))
    module.shift = torch.tensor([5.0, 6.0])
    assert module(torch.ones(2, 2)).tolist() == [[6, 7]] * 2
    assert_matches(other(torch.tensor(ROWS)).detach(), medley_of(ROWS, 1))


def test_a_weight_that_does_not_fit_is_named_until_it_is_mended():
    module, x = doubler().module(), torch.ones(1, 2)
    module.fc.bias = nn.Parameter(torch.ones(3))
    for _ in range(2):
        with pytest.raises(RuntimeError, match=r"fc\.bias"):
            module(x)
    module.fc.bias = None
    with pytest.raises(TypeError, match=r"needs a Tensor as fc\.bias, not NoneType"):
        module(x)
    module.fc.bias = nn.Parameter(torch.ones(2))
    assert module(x).tolist() == [[3, 3]]
    del module.fc.bias
    with pytest.raises(AttributeError, match="bias"):
        module(x)


@pytest.mark.parametrize("kind", ["buffer", "constant", "parameter"])
def test_each_module_has_its_own_state_which_it_shows_and_resets(kind):
    program = load(accumulator(kind), trainable=False)
    first, second = program.module(), program.module()
    first(ONES)
    assert first(ONES).tolist() == first.inner.total.tolist() == [12, 22]
    assert second(ONES).tolist() == [11, 21]
    assert (program.state_dict | program.constants)["inner.total"].tolist() == [10, 20]
    earlier = first.inner.total.detach()
    first.reset_state()
    assert first(ONES).tolist() == first.inner.total.tolist() == [11, 21]
    assert earlier.tolist() == [12, 22]


def test_state_follows_the_state_dict_and_a_reset_keeps_other_weights():
    module = load(medley()).module()
    module.load_state_dict({"calls": torch.tensor([7.0])}, strict=False)
    module.second.weight = nn.Parameter(torch.zeros(2, 2))
    assert module(torch.ones(1, 2)).tolist() == [[9, 7]]
    assert module.state_dict()["calls"].item() == 8
    module.reset_state()
    assert module(torch.ones(1, 2)).tolist() == [[2, 0]]


def test_a_deep_copy_has_its_own_weights_and_state():
    module = load(medley()).module()
    module(torch.tensor(ROWS))
    twin = copy.deepcopy(module)
    assert twin.first.weight is twin.second.weight is not module.first.weight
    with torch.no_grad():
        module.first.weight.zero_()
    result = twin(torch.tensor(ROWS))
    assert_matches(result.detach(), medley_of(ROWS, 2))
    result.sum().backward()
    assert (module.calls.item(), module.first.weight.grad) == (1, None)
    assert twin.first.weight.grad is not None


def test_a_shallow_copy_follows_its_own_tree():
    module = load(medley()).module()
    twin = copy.copy(module)
    twin.shift = torch.zeros(2)
    assert twin(torch.zeros(2, 2)).tolist() == [[1, 1]] * 2
    assert module(torch.zeros(2, 2)).tolist() == [[3, 1]] * 2


def test_it_moves_between_devices_with_its_state_and_its_optimizer():
    module = load(medley()).module()
    weight = module.first.weight
    optimizer = torch.optim.SGD(module.parameters(), lr=0.0)
    for runs, device in enumerate(["cpu", FIRST, LAST, "cpu"], 1):
        nn.Sequential(module).to(device)
        result = module(torch.tensor(ROWS, device=device))
        assert result.device == module.shift.device == torch.device(device)
        assert_matches(result.detach().cpu(), medley_of(ROWS, runs))
        result.sum().backward()
        optimizer.step()
        assert weight is module.second.weight
        assert weight.grad.device == result.device
    module.to(FIRST).reset_state()
    assert_matches(module(torch.tensor(ROWS, device=FIRST)).detach().cpu(), medley_of(ROWS, 1))


def test_a_program_with_no_weights_moves_too():
    p = Program()
    module = load(p.returns(p.call("aten.ones", size=[2], device=Raw("as_device", CPU)))).module()
    assert module.to(FIRST)().device == FIRST


def test_a_device_holds_the_weights_once():
    backend = torch.get_device_module(FIRST.type)
    module = load(linear(np.ones((256, 256), np.float32))).module()
    gc.collect()
    before = backend.memory_allocated(FIRST)
    module.to(FIRST)(torch.ones(1, 256, device=FIRST))
    assert 1 <= (backend.memory_allocated(FIRST) - before) / module.fc.weight.nbytes < 1.5


def count_events(call):
    events = []
    sys.setprofile(lambda *event: events.append(event))
    try:
        call()
    finally:
        sys.setprofile(None)
    return len(events)


def test_a_call_does_no_more_in_python_for_hundreds_of_weights():
    def events_with(weights):
        p = Program()
        for index in range(weights):
            p.parameter(f"layers.{index}.weight", floats(index))
        module = load(p.returns(p.input("x", [2]))).module()
        module(ONES)
        return count_events(lambda: module(ONES))

    assert events_with(300) == events_with(1) < 50


def test_a_module_outlives_its_program_and_needs_no_collector():
    module = doubler().module()
    gc.collect()
    assert module(torch.ones(1, 2)).tolist() == [[2, 2]]
    gone = [weakref.ref(module), weakref.ref(module.fc.weight)]
    del module
    assert [reference() for reference in gone] == [None, None]


def test_what_a_program_cannot_do_says_so():
    program = doubler()
    for call in program.module().train, program.module().eval:
        with pytest.raises(NotImplementedError, match="mode that it was exported in"):
            call()
    for value in program, program.module():
        with pytest.raises(TypeError, match="a program cannot be pickled"):
            pickle.dumps(value)
    with pytest.raises(RuntimeError, match=r"call its module\(\)"):
        program(ONES)
    for function in torch.export.export, torch.export.save:
        with pytest.raises(NotImplementedError, match="PyTorch makes the file"):
            function(program, ())


@pytest.mark.parametrize("name", ["training", "forward.weight", "a..b", "reset_state"])
@pytest.mark.parametrize("kind", ["parameter", "buffer", "constant"])
def test_a_weight_cannot_take_the_place_of_an_attribute(kind, name):
    p = Program()
    getattr(p, kind)(name, floats(1))
    with pytest.raises(torch.FormatError, match="a module cannot have the weight"):
        load(p).module()


def test_the_package_is_imported_at_its_first_use():
    run_python("""
        import sys, c10lite
        assert "c10lite.export" not in sys.modules
        assert c10lite.export.load.__module__ == "c10lite.export"
    """)


@pytest.mark.uninstrumented("it counts the process's mappings")
def test_ctrl_c_is_never_lost_and_leaks_nothing(tmp_path):
    code = """
        import random, signal, sys
        import c10lite as torch

        swallowed = []
        sys.unraisablehook = swallowed.append
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        x, load = torch.ones(3, 2), torch.export.load
        lasting = load(sys.argv[2]).module()

        def repeat():
            while not swallowed:
                load(sys.argv[1]).module()(x)
                lasting.reset_state()
                lasting(x)
            sys.exit("a Ctrl-C was swallowed")

        for _ in range(300):
            try:
                signal.setitimer(signal.ITIMER_REAL, random.uniform(1e-4, 2e-3))
                repeat()
            except KeyboardInterrupt:
                assert torch.is_grad_enabled()
            calls = lasting.calls.item()
            lasting(x)
            assert lasting.calls.item() == calls + 1
        with open("/proc/self/maps") as maps:
            assert sys.argv[1] not in maps.read()
    """
    run_python(code, args=[medley().save(tmp_path / name) for name in ("a.pt2", "b.pt2")])
