"""Python's arguments and results: by position and by keyword, nested, fixed, and numbers."""

import json
import math
from collections import OrderedDict, namedtuple
from types import SimpleNamespace

import numpy as np
import pytest

import c10lite as torch
from program_runs import load
from pt2_writer import Program, Record

Pair = namedtuple("Pair", ["left", "right"])
A, B, C, D = (torch.tensor(float(number)) for number in range(4))


@pytest.fixture(scope="module")
def nested():
    """forward(x, pair, *, extra) gives its four tensors in a list."""
    p = Program()
    a, b, c, d = (p.input(name, []) for name in ("x", "pair_0", "pair_1_u", "extra_v"))
    p.takes({"x": a, "pair": (b, {"u": c})}, {"extra": Record(v=d)})
    return load(p.returns([a, b, c, d])).module()


@pytest.mark.parametrize(
    "call",
    [
        lambda m: m(A, (B, {"u": C}), extra={"v": D}),
        lambda m: m(A, [B, OrderedDict(u=C)], {"v": D}),
        lambda m: m(extra=SimpleNamespace(v=D), pair=Pair(B, {"u": C}), x=A),
    ],
)
def test_arguments_come_by_position_or_by_name(nested, call):
    assert [x.item() for x in call(nested)] == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("args", "kwargs", "error", "message"),
    [
        ((A,), {}, TypeError, r"takes \(x, pair, extra\), but the call lacks \['pair', 'extra'\]"),
        ((A, A, A, A), {}, TypeError, "got 4 positional arguments"),
        ((A, A), {"x": A}, TypeError, "got a second 'x'"),
        ((A, A), {"other": A}, TypeError, "got an unknown 'other'"),
        ((1.0, A, A), {}, TypeError, "input x must be a Tensor, not float"),
        ((A, A, A), {}, TypeError, "input pair must be a tuple or a list, not Tensor"),
        ((A, (A,), A), {}, ValueError, "input pair must have 2 items, not 1"),
        ((A, (A, A), A), {}, TypeError, r"pair\[1\] must be a mapping with the keys \['u'\]"),
        ((A, (A, {"w": A}), A), {}, ValueError, r"must have the keys \['u'\], not \['w'\]"),
        ((A, (A, {"u": None}), A), {}, TypeError, r"pair\[1\]\['u'\] must be a Tensor, not None"),
        ((A, (A, {"u": A}), A), {}, TypeError, r"extra must be a mapping with the keys \['v'\]"),
    ],
)
def test_another_structure_is_refused(nested, args, kwargs, error, message):
    with pytest.raises(error, match=message):
        nested(*args, **kwargs)


def test_the_order_of_a_dicts_keys_does_not_matter():
    p = Program()
    a, b = p.input("d_a", []), p.input("d_b", [])
    p.takes({"d": {"a": a, 2: b}})
    assert load(p.returns(a)).module()({2: B, "a": C}).item() == 2


def test_results_have_their_containers():
    p = Program()
    x = p.input("x", [])
    nest = {
        "tuple": (x, [x, ()]),
        1: OrderedDict(x=x),
        "pair": Pair(x, None),
        "fixed": [5, "s", 0.5],
    }
    result = load(p.returns(nest)).module()(B)
    assert type(result) is dict
    assert result == {"tuple": (B, [B, ()]), 1: {"x": B}, "pair": (B, None), "fixed": [5, "s", 0.5]}
    assert type(result[1]) is OrderedDict
    assert (type(result["pair"]).__name__, result["pair"]._fields) == ("Pair", Pair._fields)


def test_a_class_of_a_library_comes_as_a_record():
    p = Program()
    result = load(p.returns(Record(logits=p.input("x", []), loss=p.input("y", [])))).module()(B, C)
    assert type(result) is torch.export.Record
    assert list(result) == ["logits", "loss"]
    assert result.logits is result["logits"] is result[0]
    assert result[1:] == result.to_tuple()[1:] == (C,)
    with pytest.raises(AttributeError, match="no field 'hidden'"):
        _ = result.hidden


@pytest.mark.parametrize(
    ("fixed", "wrong"),
    [(3, 4), (True, False), (0.5, 0.25), (math.nan, 1.0), ("mean", "sum"), (None, 0), (1, B)],
)
def test_a_fixed_argument_must_have_its_value(fixed, wrong):
    p = Program()
    p.fixed_input("option", fixed)
    program = load(p.returns(p.input("x", [])))
    assert [port.name for port in program.inputs] == ["x"]
    assert program.module()(fixed, C).item() == 2
    with pytest.raises(ValueError, match=f"input option was fixed at {fixed!r} by the export"):
        program.module()(wrong, C)


def test_numbers_pass_as_numbers():
    p = Program()
    n = p.int_input("n", p.size("s0", min=0, max=2**60))
    kinds = {"add": "int", "truediv": "float", "gt": "bool"}
    p.returns([p.call(f"_operator.{name}", a=n, b=2, gives=kind) for name, kind in kinds.items()])
    program = load(p)
    assert [port.type for port in program.inputs + program.outputs] == [int, int, float, bool]
    module = program.module()
    assert [(type(x), x) for x in module(np.int32(3))] == [(int, 5), (float, 1.5), (bool, True)]
    assert module(2**55 + 1)[0] == 2**55 + 3
    with pytest.raises(TypeError, match="input n must be an int, not float"):
        module(3.0)


LEAF = {"type": None, "context": None, "children_spec": []}


def container(kind, context, *children):
    return {"type": kind, "context": context, "children_spec": list(children)}


@pytest.mark.parametrize(
    "tree",
    [
        [],
        {"type": 1},
        container("builtins.tuple", "null"),
        container("builtins.tuple", "null", LEAF, LEAF, LEAF),
        container("builtins.dict", json.dumps(["a", "a"]), LEAF, LEAF),
        container("builtins.dict", json.dumps([{}, {}]), LEAF, LEAF),
        container("builtins.dict", "[" * 100_000, LEAF, LEAF),
    ],
    ids=range(7),
)
def test_a_damaged_tree_is_refused(tree):
    p = Program()
    p.returns((p.input("x", []), None)).out_spec = tree
    with pytest.raises(torch.FormatError):
        load(p)
