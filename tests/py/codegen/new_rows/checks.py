"""Run by test_new_rows.py, on a copy of the package that has the ops of rows.toml."""

import ctypes
import itertools
import pickle

import pytest

import c10lite as torch
from c10lite._binding.native import LIBRARY_PATH, lib, take_error
from gradients import check_derivatives

aten = torch.ops.aten


def test_a_composite_has_every_form_and_its_derivatives():
    x = torch.tensor([-4.0, -1.5, 1, 4], dtype=torch.float64)
    expected = [0, -0.375, 2 / 3, 4]
    out = torch.empty(0, dtype=torch.float64)
    in_place = torch.nn.functional.ramp_gated(written := x.clone(), inplace=True)
    assert in_place is written
    for result in (x.ramp_gated(), aten.ramp_gated(x), in_place, torch.ramp_gated(x, out=out)):
        assert result.tolist() == expected
    assert torch.ramp_gated(x.to("meta")).shape == (4,)
    check_derivatives(torch.ramp_gated, x.requires_grad_())


@pytest.mark.parametrize("a", [-7, -6, -1, 0, 2, 7])
@pytest.mark.parametrize("b", [-3, -1, 2, 7])
def test_ints_follow_python(a, b):
    assert torch.int_rules(a, b) == (a // b, a % b, a * b, a / b, -3 < a <= b)


@pytest.mark.parametrize(
    ("a", "b", "text"),
    [(1, 0, "divided by zero"), (-(2**63), -1, "overflows"), (2**62, 2, "overf")],
)
def test_what_an_int_cannot_hold_is_an_error(a, b, text):
    with pytest.raises(RuntimeError, match=f"int_rules: .*{text}"):
        torch.int_rules(a, b)


def test_lists_follow_python():
    items = [3, 0, -2, 5, 8]
    for start, stop, step in itertools.product(range(-5, 5), range(-7, 8), (-2, -1, 1, 3)):
        assert [x.tolist() for x in torch.list_rules(items, start, stop, step)] == [
            items[start:stop],
            items[start:] + items[:stop] * step,
            [x * i for i, x in enumerate(reversed(items)) if x not in (0, 5)],
            [x + y for x, y in zip(range(start, stop, step), items, strict=False)],
            [items[start], stop in items],
        ]
    with pytest.raises(IndexError, match="index 5 is outside a list of 5"):
        torch.list_rules(items, 5, 0, 1)
    with pytest.raises(ValueError, match="step"):
        torch.list_rules(items, 0, 0, 0)


def test_a_loop_carries_tensors_and_lists():
    a, b = torch.tensor(0), torch.tensor(1)
    assert [int(x) for x in torch.fibonacci(a, b, 10)] == [55, 89, 11]
    assert [int(x) for x in torch.fibonacci(a, b, 10, stop_at=4)] == [3, 5, -5]
    assert (a._use_count(), b._use_count()) == (1, 1)


def test_a_loop_frees_what_earlier_turns_made():
    x = torch.ones(1 << 16, device="sim")
    torch.sim.reset_peak_memory_stats()
    torch.fibonacci(x, x, 50)
    assert torch.sim.max_memory_allocated() <= 5 * x.nbytes


@pytest.mark.parametrize("call", [torch.every_type, aten.every_type], ids=["typed", "boxed"])
def test_each_kind_of_parameter_and_result(call):
    x = torch.ones(1)
    assert call(x) == (9, 1.0, 3, -1, 0, True, torch.int64)
    given = call(x, 4, [3], [True, False], False, [1, 0.5, 2j], kind=torch.half, format=None)
    assert given == (16, 3.0, 1, 0, 1.5 + 2j, False, torch.half)
    assert call(x, (2, 5), mask=False, flag=True, layout=torch.strided)[::2] == (
        10,
        0,
        0,
        torch.long,
    )
    assert not call(x, format=torch.channels_last)[5]
    wrong = {"scales": 1.0, "mask": [1], "flag": 0, "terms": ["a"], "format": 0, "layout": 0}
    for name, bad in wrong.items():
        with pytest.raises(TypeError, match=f"every_type: argument '{name}'"):
            call(x, **{name: bad})


def test_a_mode_sees_each_kind_of_argument():
    seen = []

    class Recording(torch.DispatchMode):
        def __torch_dispatch__(self, op, types, args=(), kwargs=None):
            seen.append((args[1:], kwargs))
            return op(*args, **kwargs)

    x = torch.ones(1)
    with Recording():
        result = torch.every_type(x, 2, [3], False, True, [2j], format=torch.channels_last)
    assert result == (4, 3.0, 0, 1, 2j, False, torch.int64)
    assert seen == [(([2, 2], [3.0], [False] * 3, True, [2j]), {"format": torch.channels_last})]


@pytest.mark.parametrize("call", [torch.scale_all_, aten.scale_all_], ids=["typed", "boxed"])
def test_a_written_list_counts_each_write_once(call):
    tensors = [torch.ones(2), torch.ones(1, dtype=torch.int32)]
    assert call(tensors, [0.5, 3]) is None
    assert [(x.tolist(), x._version) for x in tensors] == [([0.5, 0.5], 1), ([3], 1)]
    with pytest.raises(
        ValueError, match="scale_all_: 2 tensors, 100% of which need a factor, but 1"
    ):
        call(tensors, [1])


def test_six_results_go_to_six_outs():
    x, outs = torch.tensor([2]), [torch.empty(0, dtype=torch.int64) for _ in range(6)]
    assert torch.powers(x).f.item() == 64
    assert torch.powers(x, out=outs).e is outs[4]
    assert [out.item() for out in outs] == [2, 4, 8, 16, 32, 64]


@pytest.mark.parametrize("call", [torch.count_and_add, aten.count_and_add], ids=["typed", "boxed"])
def test_written_optional_and_plain_results_mix(call):
    counter = torch.tensor(0)
    same, absent, count = call(counter)
    assert (same is counter, absent, count) == (True, None, 1)
    assert call(counter, torch.tensor([5]))[1].tolist() == [7]


def test_the_use_of_none_is_an_error():
    assert torch.careless(1, torch.ones(2, 3)) == 4
    for args, name in (((None, torch.ones(2)), "n"), ((0,), "x")):
        with pytest.raises(TypeError, match=f"careless: '{name}' must not be None"):
            torch.careless(*args)
    with pytest.raises(IndexError, match="careless: dimension"):
        torch.careless(2, torch.ones(2, 3))


@pytest.mark.parametrize("a", [3, -2, True, 2**53 + 1, 0.0, -1.5])
@pytest.mark.parametrize("b", [2, 0.25])
def test_numbers_keep_their_kind(a, b):
    expected = a + 1, -a, a * b - b, 2 if a > 0 else 0.5, 1
    assert repr(tuple(torch.scalar_rules(a, b))) == repr(expected)


@pytest.mark.parametrize("n", [None, 0, 1, 2])
@pytest.mark.parametrize("flag", [None, False, True])
@pytest.mark.parametrize("items", [None, [], [0]])
def test_none_is_false_and_equals_no_number(n, flag, items):
    expected = n == 0, n != 0, n in (0, 1), not flag, flag or n == 1, items == [0]
    assert tuple(torch.none_rules(n, flag, items)) == expected


def test_a_name_keeps_its_value():
    assert tuple(torch.was_differentiated(torch.ones(1, requires_grad=True))) == (False, True)


def test_a_namespace_has_its_rows_and_chooses_among_them():
    x, pick = torch.ones(2), torch.linalg.pick
    assert torch.special.twice(x).tolist() == [2, 2]
    assert not hasattr(torch, "special_twice")
    assert [pick(x, x), pick(x, [1]), pick(x, by=(1,), from_=True), pick(x, 1), pick(x)] == [
        1,
        2,
        3,
        4,
        4,
    ]
    assert pickle.loads(pickle.dumps(pick)) is pick
    with pytest.raises(TypeError, match=r"pick: expected \(input, by\) or"):
        pick(x, x, True)


def test_an_internal_op_is_reached_only_by_its_schema():
    library = ctypes.CDLL(LIBRARY_PATH)
    assert hasattr(library, "c10l_special_twice")
    assert not hasattr(library, "c10l_twice_step")
    assert not hasattr(library, "c10i_twice_step")
    assert not hasattr(torch, "twice_step")

    x = torch.ones(2, device="sim")
    sim = lib.c10l_device_get_type(lib.c10l_tensor_device(x._handle))
    for way, kind in ((0, ValueError), (1, NotImplementedError)):
        assert library.provide_twice_step(sim, way) != 0
        assert isinstance(take_error(), kind)
    assert library.provide_twice_step(sim, 2) == 0
    with pytest.raises(ValueError, match="the back end's kernel ran"):
        torch.special.twice(x)
