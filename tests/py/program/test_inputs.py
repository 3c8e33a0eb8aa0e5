"""The ports, and the checks that come before a run."""

import pytest

import c10lite as torch
from c10lite.export import Port, PortSize
from devices import FIRST
from program_cases import floats
from program_runs import load
from pt2_writer import Program


def counting(p):
    """Its first node writes to the state, which shows whether a run began."""
    calls = p.call("aten.add_.Tensor", self=p.buffer("calls", floats(0)), other=1)
    return load(p.returns(calls))


@pytest.fixture(scope="module")
def program():
    p = Program()
    batch, h = p.size("batch", max=8), p.size("h", min=3, max=10)
    p.ranges["4*h"] = {"min_val": 12, "max_val": 40}
    p.input("image", [batch, 3, 4 * h])
    p.input("lengths", [batch, h + 1, p.size("free", min=0)], "int64")
    return counting(p)


def inputs(image, lengths):
    return torch.zeros(image), torch.zeros(lengths, dtype=torch.int64)


def test_the_ports(program):
    batch = PortSize("batch", 0, 8, 0)
    sizes = batch, PortSize("3", 3, 3, 3), PortSize("4*h", 12, 40, 12)
    assert program.inputs[0] == Port("image", torch.Tensor, torch.float32, sizes, False)
    assert program.inputs[1].sizes == (batch, ("h + 1", 4, 11, 4), ("free", 0, None, 0))
    assert program.inputs[1].dtype == torch.int64
    assert [[size.text for size in port.sizes] for port in program.outputs] == [[]]
    for part in "image", "4*h", "lengths", "int64", "add_":
        assert part in str(program)


@pytest.mark.parametrize(
    "shapes",
    [((8, 3, 40), (8, 11, 99)), ((2, 3, 12), (2, 4, 1)), ((1, 3, 16), (1, 5, 0))],
    ids=["the largest", "the least", "a minimum of 2 is ignored"],
)
def test_sizes_in_range_are_taken(program, shapes):
    assert program.module()(*inputs(*shapes)).item() == 1


@pytest.mark.parametrize(
    ("image", "lengths", "parts"),
    [
        ((2, 3), (2, 4, 1), ["image", "3 dimensions"]),
        ((2, 4, 12), (2, 4, 1), ["image", "dimension 1 is 4", "must be 3"]),
        ((9, 3, 12), (9, 4, 1), ["image", "dimension 0 is 9", "at most 8"]),
        ((2, 3, 13), (2, 4, 1), ["image", "dimension 2 is 13", "4*h"]),
        ((2, 3, 8), (2, 3, 1), ["image", "dimension 2 is 8", "at least 12"]),
        ((2, 3, 44), (2, 12, 1), ["image", "dimension 2 is 44", "at most 40"]),
        ((2, 3, 12), (3, 4, 1), ["lengths", "dimension 0 is 3", "batch = 2", "image"]),
        ((2, 3, 12), (2, 5, 1), ["lengths", "dimension 1 is 5", "h + 1 = 4"]),
    ],
)
def test_a_refusal_names_the_input_the_dimension_and_the_rule(program, image, lengths, parts):
    module = program.module()
    with pytest.raises(RuntimeError) as caught:
        module(*inputs(image, lengths))
    assert [part for part in parts if part not in str(caught.value)] == []
    assert module.calls.item() == 0


@pytest.mark.parametrize(("target", "word"), [(torch.int32, "int32"), (FIRST, FIRST.type)])
def test_another_dtype_or_device_is_refused(program, target, word):
    module = program.module()
    image, lengths = inputs((2, 3, 12), (2, 4, 1))
    with pytest.raises((TypeError, RuntimeError), match=f"lengths.*{word}"):
        module(image, lengths.to(target))
    assert module.calls.item() == 0


def test_a_number_is_held_to_its_range_and_to_the_sizes_of_its_name():
    p = Program()
    count = p.size("count", min=3, max=5)
    p.int_input("n", count)
    p.input("x", [count])
    module = counting(p).module()
    for n, size, rule in (6, 6, "at most 5"), (2, 2, "at least 3"), (4, 3, "count = 4"):
        with pytest.raises(RuntimeError, match=rule):
            module(n, torch.ones(size))
    assert module(4, torch.ones(4)).item() == 1


@pytest.mark.parametrize(
    ("guard", "taken", "refused"),
    [
        ("L['x'].size()[0] == L['y'].size()[0]", (3, 3), (3, 4)),
        ("L['x'].size()[0] % 4 == 0", (8, 3), (6, 3)),
        ("L['x'].size()[0] != 1 + L['y'].size()[0] // 2", (4, 4), (3, 4)),
        ("max(3, L['y'].size()[0]) <= 2*L['x'].size()[0]", (2, 4), (2, 5)),
    ],
)
def test_guards(guard, taken, refused):
    p = Program()
    p.input("x", [p.size("s0")])
    p.input("y", [p.size("s1")])
    p.guards.append(guard)
    module = counting(p).module()
    with pytest.raises(RuntimeError, match="x"):
        module(*map(torch.ones, refused))
    assert module(*map(torch.ones, taken)).item() == 1


def test_a_guard_that_we_cannot_read_gives_a_warning():
    p = Program()
    p.input("x", [2])
    p.guards.append("__import__('os').abort()")
    with pytest.warns(UserWarning, match="will not check 1 of its rules"):
        module = counting(p).module()
    assert module(torch.ones(2)).item() == 1


def test_inputs_may_have_any_strides():
    p = Program()
    flat = p.call("aten.view", self=p.input("x", [2, 3]), size=[6])
    module = load(p.returns(flat)).module()
    assert module(torch.arange(6.0).view(3, 2).T).tolist() == [0, 2, 4, 1, 3, 5]
    assert module(torch.tensor(7.0).expand(2, 3)).tolist() == [7] * 6
