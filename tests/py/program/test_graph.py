"""Nodes: their arguments and results, sizes, asserts, control flow, and the dispatcher."""

import math
import operator
import weakref

import numpy as np
import pytest

import c10lite as torch
from program_cases import counted_loop, floats, linear
from program_runs import load, run
from pt2_writer import CPU, Program, Raw, dtype, subgraph
from support import assert_matches, random_array

GRID = np.arange(6, dtype=np.float32).reshape(2, 3)


def call(target, gives="tensor", **arguments):
    """Runs one node. Arrays, also in lists, become its inputs."""
    p, inputs = Program(), []

    def as_input(value):
        if isinstance(value, list):
            return list(map(as_input, value))
        if not isinstance(value, np.ndarray):
            return value
        inputs.append(value)
        return p.input(f"x{len(inputs)}", value.shape, value.dtype.name)

    named = {name: as_input(value) for name, value in arguments.items()}
    return run(p.returns(p.call(target, gives=gives, **named)), *inputs)


def test_forms_that_only_aten_has_are_made_of_ours():
    p = Program()
    x, out = p.input("x", [2, 3]), p.input("out", [0])
    ones = p.call("aten.uniform", self=x, **{"from": 1.0, "to": 1.0})
    p.call("aten.flip.out", self=x, dims=[0], out=out)
    p.call("aten.gelu_", self=x)
    program = load(p.returns(ones))
    assert [port.is_written for port in program.inputs] == [True, True]
    grid, flipped = torch.tensor(GRID), torch.empty(0)
    assert program.module()(grid, flipped).tolist() == [[1] * 3] * 2
    assert flipped.tolist() == GRID[::-1].tolist()
    assert torch.equal(grid, torch.nn.functional.gelu(torch.tensor(GRID)))
    assert call("aten.new_ones.out", self=GRID, size=[2], out=np.zeros(2, int)).tolist() == [1, 1]


def test_a_mask_is_an_index():
    assert call("aten.index.Tensor", self=GRID, indices=[GRID > 3]).tolist() == [4, 5]
    columns = [None, np.array([True, False, True])]
    assert call("aten.index.Tensor", self=GRID, indices=columns).tolist() == [[0, 2], [3, 5]]
    with pytest.raises(IndexError, match="does not match"):
        call("aten.index.Tensor", self=GRID, indices=columns[1:])


@pytest.mark.parametrize("name", ["mm", "bmm", "addmm", "baddbmm"])
def test_a_product_of_halves_can_be_float32(name):
    half = np.full([1] * (3 if name[0] == "b" else 2), 300, np.float16)
    names = {"addmm": ["mat1", "mat2"], "baddbmm": ["batch1", "batch2"]}.get(name, ["mat2"])
    operands = dict.fromkeys(["self", *names], half)
    product = call(f"aten.{name}.dtype", **operands, out_dtype=dtype("float32"))
    assert product.item() == 90000 + 300 * ("add" in name)
    with pytest.raises(RuntimeError, match="out_dtype must be"):
        call(f"aten.{name}.dtype", **operands, out_dtype=dtype("float64"))


def test_arguments_are_bound_by_atens_names():
    table, mean, variance = floats([1, 2], [3, 4]), floats(1, 2, 3), floats(4, 16, 64)
    assert call("aten.embedding", indices=np.array([1]), weight=table).tolist() == [[3, 4]]
    normalized = call(
        "aten.batch_norm",
        input=GRID,
        weight=floats(2, 2, 2),
        bias=floats(1, 1, 1),
        running_mean=mean,
        running_var=variance,
        training=False,
        momentum=0.1,
        eps=1e-30,
        cudnn_enabled=True,
    )
    assert_matches(normalized, (GRID - mean) / np.sqrt(variance) * 2 + 1)


def test_defaults_are_left_out():
    assert_matches(call("aten.add.Tensor", self=GRID, other=GRID), GRID * 2)
    assert_matches(call("aten.add.Tensor", self=GRID, other=GRID, alpha=2), GRID * 3)
    assert_matches(call("aten.slice.Tensor", self=GRID, start=1), GRID[1:])
    image = random_array((1, 1, 3, 3))
    assert_matches(call("aten.conv2d", input=image, weight=floats([[[2]]])), image * 2)


def test_a_number_may_stand_for_a_tensor_and_promotes_as_a_number():
    halves, small = GRID.astype(np.float16), np.array([1, 2], np.int8)
    assert_matches(call("aten.mul.Tensor", self=halves, other=0.5), halves / 2)
    assert_matches(call("aten.add.Tensor", self=small, other=1), small + np.int8(1))
    assert call("aten.mul.Tensor", self=np.array([True]), other=True).dtype == torch.bool


def test_numbers_keep_every_bit():
    assert call("aten.add.Tensor", self=np.array(0), other=2**63 - 1).item() == 2**63 - 1
    assert call("aten.add.Tensor", self=np.array(0), other=-(2**63)).item() == -(2**63)
    for number in 0.1, 5e-324, math.inf, -math.inf, math.nan:
        assert_matches(call("aten.add.Tensor", self=np.array(0.0), other=number), np.array(number))


def test_indices_may_be_masks_or_absent():
    assert_matches(call("aten.index.Tensor", self=GRID, indices=[GRID > 3]), floats(4, 5))
    picked = call("aten.index.Tensor", self=GRID, indices=[None, np.array([2, 0])])
    assert_matches(picked, GRID[:, [2, 0]])


def test_dtypes_formats_layouts_devices_and_strings():
    ones = call(
        "aten.ones",
        size=[2],
        dtype=dtype("int16"),
        layout=Raw("as_layout", 7),
        device=Raw("as_device", CPU),
        pin_memory=False,
    )
    assert_matches(ones, np.ones(2, np.int16))
    image = random_array((2, 3, 4, 5))
    copy = call("aten.clone", self=image, memory_format=Raw("as_memory_format", 2))
    assert copy.stride() == (60, 1, 15, 3)
    assert_matches(
        call("aten.div.Tensor_mode", self=GRID, other=2, rounding_mode="floor"), GRID // 2
    )


@pytest.mark.parametrize("is_cloned", [True, False])
def test_a_view_works_whatever_strides_our_ops_gave(is_cloned):
    p = Program()
    y = p.call("aten.t", self=p.input("x", [2, 3]))
    if is_cloned:
        y = p.call("aten.clone", self=y, memory_format=Raw("as_memory_format", 1))
    assert_matches(run(p.returns(p.call("aten.view", self=y, size=[6])), GRID), GRID.T.ravel())


def test_a_view_that_is_written_to_is_never_a_copy():
    p = Program()
    flat = p.call("aten.view", self=p.call("aten.t", self=p.input("x", [2, 3])), size=[6])
    with pytest.raises(RuntimeError, match="view"):
        run(p.returns(p.call("aten.zero_", self=flat)), GRID)


def test_a_view_after_the_last_write_may_be_a_copy():
    p = Program()
    y = p.call("aten.neg_", self=p.call("aten.t", self=p.input("x", [2, 3])))
    flat = p.call("aten.view", self=y, size=[6])
    results = run(p.returns((flat, p.call("aten.view_as", self=y, other=flat))), GRID)
    assert [result.tolist() for result in results] == [(-GRID.T.ravel()).tolist()] * 2


def test_several_results_and_lists_of_them():
    values, places = call("aten.max.dim", ("tensor", "tensor"), self=GRID, dim=1)
    assert (values.tolist(), places.tolist()) == ([2, 5], [2, 2])
    assert [x.tolist() for x in call("aten.unbind.int", ["tensor"] * 2, self=GRID)] == GRID.tolist()
    with pytest.raises(RuntimeError, match="unbind"):
        call("aten.unbind.int", ["tensor"] * 3, self=GRID)


NUMBERS = [7, -7, 2, -2, 0, 2.5, -0.5]
ARITHMETIC = ["add", "sub", "mul", "floordiv", "mod", "truediv", "eq", "ne", "lt", "le", "gt", "ge"]


def calculate(target, *operands):
    """Through nodes, so that nothing is known at the load."""
    p = Program()
    named = {}
    for name, number in zip("abc", operands, strict=False):
        x = p.input(name, [], np.array(number).dtype.name)
        named[name] = p.call("aten.item", self=x, gives=type(number).__name__)
    return p, named, list(map(np.array, operands))


def check_like_python(target, function, *operands):
    expected = function(*operands)
    p, named, inputs = calculate(target, *operands)
    result = run(p.returns(p.call(target, gives=type(expected).__name__, **named)), *inputs)
    assert (type(result), result) == (type(expected), expected), (target, operands)


@pytest.mark.parametrize("name", ARITHMETIC)
def test_arithmetic_on_sizes_is_pythons(name):
    for a in NUMBERS:
        for b in filter(None, NUMBERS):
            check_like_python(f"_operator.{name}", getattr(operator, name), a, b)


@pytest.mark.parametrize(
    ("target", "function", "operands"),
    [
        ("_operator.pow", pow, (3, 39)),
        ("_operator.pow", pow, (2, -2)),
        ("_operator.pow", pow, (9.0, 0.5)),
        ("_operator.neg", operator.neg, (3,)),
        ("_operator.pos", operator.pos, (-1.5,)),
        ("_operator.and_", operator.and_, (True, False)),
        ("_operator.and_", operator.and_, (6, 3)),
        ("_operator.or_", operator.or_, (True, False)),
        ("_operator.lshift", operator.lshift, (3, 40)),
        ("_operator.rshift", operator.rshift, (-9, 1)),
        ("_operator.eq", operator.eq, (2**53 + 1, 2**53)),
        ("math.trunc", math.trunc, (-2.7,)),
        ("torch.sym_int", int, (2.7,)),
        ("torch.sym_float", float, (3,)),
        ("torch.sym_not", operator.not_, (False,)),
        ("torch.sym_max", max, (3, 8)),
        ("torch.sym_min", min, (3, 8)),
        ("torch._sym_sqrt", math.sqrt, (6.25,)),
    ],
)
def test_the_other_functions_of_sizes(target, function, operands):
    check_like_python(target, function, *operands)


def test_a_choice_between_sizes():
    p = Program()
    flag = p.call("aten.item", self=p.input("flag", [], "bool"), gives="bool")
    p.returns(p.call("torch.sym_ite", b=flag, t=3, f=4, gives="int"))
    assert [run(p, np.array(flag)) for flag in (True, False)] == [3, 4]


@pytest.mark.parametrize(
    ("name", "a", "b"),
    [
        ("floordiv", 1, 0),
        ("mod", 1, 0),
        ("truediv", 1, 0),
        ("floordiv", -(2**63), -1),
        ("add", 2**63 - 1, 1),
        ("mul", 2**32, 2**32),
        ("pow", 2, 2**62),
        ("lshift", 1, 64),
        ("lshift", 1, -1),
    ],
)
def test_a_size_that_has_no_value_is_an_error(name, a, b):
    p, named, inputs = calculate(name, a, b)
    p.returns(p.call(f"_operator.{name}", gives="float" if name == "truediv" else "int", **named))
    module = load(p).module()
    with pytest.raises((RuntimeError, ValueError)):
        module(*map(torch.tensor, inputs))


def test_sizes_reach_ops_alone_and_in_lists():
    p = Program()
    x = p.input("x", [p.size("batch"), 3])
    rows = p.call("aten.sym_size.int", self=x, dim=0, gives="int")
    flat = p.call("aten.view", self=x, size=[1, p.call("_operator.mul", a=rows, b=3, gives="int")])
    p.returns(p.call("aten.add.Tensor", self=flat, other=rows))
    assert_matches(run(p, GRID), GRID.reshape(1, 6) + 2)


def test_sizes_that_depend_on_data_and_their_asserts():
    p = Program()
    places = p.call("aten.nonzero", self=p.input("x", [3]))
    count = p.call("aten.sym_size.int", self=places, dim=0, gives="int")
    is_enough = p.call("_operator.ge", a=count, b=1, gives="bool")
    p.call("aten._assert_scalar", self=is_enough, assert_msg="expected u0 >= 1 %s", gives=())
    p.returns(p.call("aten.ones", size=[count]).shaped([p.size("u0", min=1, max=3)]))
    assert [len(run(p, x)) for x in (floats(0, 1, 0), floats(1, 1, 1))] == [1, 3]
    with pytest.raises(RuntimeError, match="expected u0 >= 1 %s"):
        run(p, floats(0, 0, 0))


def test_asserts_on_metadata():
    call("aten._assert_tensor_metadata", (), a=GRID, dtype=dtype("float32"))
    with pytest.raises(RuntimeError, match="_assert_tensor_metadata"):
        call("aten._assert_tensor_metadata", (), a=GRID, dtype=dtype("int64"))


@pytest.mark.parametrize("kind", ["tensor", "bool"])
def test_cond_runs_one_branch(kind):
    def sound(g, x, index):
        return g.call("aten.neg", self=x), x

    def risky(g, x, index):
        return g.call("aten.index_select", self=x, dim=0, index=index), x

    p = Program()
    flag, x, index = p.input("flag", [], "bool"), p.input("x", [2, 3]), p.input("i", [1], "int64")
    if kind == "bool":
        flag = p.call("aten.item", self=flag, gives="bool")
    branches = subgraph(sound, x, index), subgraph(risky, x, index)
    p.returns(p.call("higher_order.cond", flag, *branches, [x, index], gives=("tensor",) * 2))
    negated, same = run(p, np.array(True), GRID, np.array([9]))
    assert_matches(negated, -GRID)
    assert_matches(same, GRID)
    assert_matches(run(p, np.array(False), GRID, np.array([1]))[0], GRID[1:])
    with pytest.raises(IndexError, match="index_select"):
        run(p, np.array(False), GRID, np.array([9]))


@pytest.mark.parametrize("count", [0, 1, 10_000])
def test_while_loop(count):
    p = Program()
    count_in, x = p.input("count", [], "int64"), p.input("x", [2, 3])
    y = counted_loop(p, count_in, lambda g, x: g.call("aten.add.Tensor", self=x, other=1), x)
    assert_matches(run(p.returns(y), np.array(count), GRID), GRID + count)


def test_a_loop_may_swap_what_it_carries_and_has_operands():
    def goes_on(g, a, b, limit):
        return g.call("aten.lt.Tensor", self=b, other=limit)

    def step(g, a, b, limit):
        return b, g.call("aten.add.Tensor", self=a, other=b)

    p = Program()
    one, limit = p.constant("one", np.array(1)), p.input("limit", [], "int64")
    graphs = (subgraph(body, one, one, limit) for body in (goes_on, step))
    p.returns(
        p.call("higher_order.while_loop", *graphs, [one, one], [limit], gives=("tensor",) * 2)
    )
    assert [x.item() for x in run(p, np.array(50))] == [34, 55]


def test_scan_carries_a_value_and_stacks_the_rest():
    def step(g, total, row):
        total = g.call("aten.add.Tensor", self=total, other=row)
        return total, g.call("aten.neg", self=total)

    p = Program()
    first, rows = p.input("first", [3]), p.input("rows", [2, 3])
    body, none = subgraph(step, first, rows), Raw("as_tensors", [])
    p.returns(p.call("higher_order.scan", body, [first], [rows], none, gives=("tensor",) * 2))
    total, stacked = run(p, floats(0, 0, 0), GRID)
    assert_matches(total, GRID.sum(0))
    assert_matches(stacked, -GRID.cumsum(0))


def test_map_takes_row_after_row():
    p = Program()
    rows, scale = p.input("rows", [2, 3]), p.input("scale", [3])
    body = subgraph(lambda g, row, scale: g.call("aten.dot", self=row, tensor=scale), rows, scale)
    p.returns(p.call("higher_order.map_impl", body, [rows], [scale]))
    assert run(p, GRID, floats(1, 10, 100)).tolist() == [210, 543]


def test_as_strided_sees_the_strides_that_pytorch_had():
    p = Program()
    x = p.call("aten.neg", self=p.input("x", [2, 3])).shaped([2, 3], strides=[1, 2])
    p.returns(p.call("aten.as_strided", self=x, size=[6], stride=[1]))
    assert_matches(run(p, GRID), -GRID.T.ravel())


@pytest.mark.parametrize("skipped", [[], "all"])
@pytest.mark.parametrize("strides", [[1, 2], [3, 1]])
@pytest.mark.parametrize("is_transposed", [False, True])
def test_a_write_through_a_reshape_reaches_what_it_did_in_pytorch(is_transposed, strides, skipped):
    p = Program()
    y = p.call("aten.neg", self=p.input("x", [2, 3])).shaped([2, 3], strides=strides)
    p.call("aten.zero_", self=p.call("aten.reshape", self=y, shape=[6]))
    x = torch.tensor(GRID.T.copy()).t() if is_transposed else torch.tensor(GRID)
    result = load(p.returns(y), skipped_passes=skipped).module()(x)
    assert result.tolist() == (-GRID * (strides == [1, 2])).tolist()


def test_a_view_that_is_written_to_has_pytorchs_strides_and_a_gradient():
    p = Program()
    y = p.call("aten.neg", self=p.input("x", [2, 3])).shaped([2, 3], strides=[1, 2])
    flat = p.call("aten.view", self=p.call("aten.t", self=y), size=[6])
    p.call("aten.mul_.Tensor", self=flat, other=2)
    x = torch.tensor(GRID, requires_grad=True)
    result = load(p.returns(y)).module()(x)
    result.sum().backward()
    assert (result.tolist(), x.grad.tolist()) == ((-2 * GRID).tolist(), [[-2] * 3] * 2)


def test_a_write_through_as_strided_is_never_lost():
    p = Program()
    corner = p.call("aten.as_strided", self=p.input("x", [2, 3]), size=[2], stride=[1])
    module, x = load(p.returns(p.call("aten.zero_", self=corner))).module(), torch.ones(3, 3)
    module(x[1:])
    assert x.tolist() == [[1, 1, 1], [0, 0, 1], [1, 1, 1]]
    with pytest.raises(RuntimeError, match="strides that it was exported with"):
        module(x.t()[1:])


def test_views_of_the_bytes_take_any_strides():
    p = Program()
    x = p.input("x", [3, 2])
    halves = p.call("aten.view.dtype", self=x, dtype=dtype("int16"))
    module = load(p.returns((halves, p.call("aten.view_as_complex", self=x)))).module()
    halves, numbers = module(torch.tensor(GRID).t())
    assert halves.tolist() == GRID.T.copy().view("int16").tolist()
    assert numbers.tolist() == (GRID[0] + 1j * GRID[1]).tolist()


def region(is_enabled, target, **arguments):
    p = Program()
    x = p.input("x", [2])
    body = subgraph(lambda g, x: g.call(target, self=x, **arguments), x)
    inside = p.call("higher_order.wrap_with_set_grad_enabled", is_enabled, body, x)
    return load(p.returns((inside, p.call("aten.neg", self=x)))).module()


@pytest.mark.parametrize("outer", [False, True])
@pytest.mark.parametrize("inner", [False, True])
def test_a_region_of_grad_mode(inner, outer):
    x = torch.ones(2, requires_grad=True)
    with torch.set_grad_enabled(outer):
        assert [y.requires_grad for y in region(inner, "aten.neg")(x)] == [inner, outer]
        with pytest.raises(IndexError):
            region(inner, "aten.select.int", dim=0, index=5)(x)
        assert torch.is_grad_enabled() == outer


@pytest.mark.parametrize("outer", [False, True])
@pytest.mark.parametrize(
    ("device", "half", "enabled", "inside"),
    [
        ("cpu", "bfloat16", True, torch.bfloat16),
        ("cpu", "float16", True, torch.float16),
        ("cpu", "bfloat16", False, torch.float32),
        ("cpu", "float32", True, torch.float32),
        ("cuda", "float16", True, None),
    ],
)
def test_an_autocast_region(device, half, enabled, inside, outer):
    p = Program()
    x = p.input("x", [2, 2])
    body = subgraph(lambda g, x: g.call("aten.mm", self=x, mat2=x), x)
    y = p.call("higher_order.wrap_with_autocast", device, dtype(half), enabled, True, body, x)
    p.returns((y, p.call("aten.mm", self=x, mat2=x)))
    outside = torch.bfloat16 if outer else torch.float32
    with torch.no_grad(), torch.autocast("cpu", enabled=outer):
        results = load(p).module()(torch.ones(2, 2))
        assert torch.is_autocast_enabled("cpu") == outer
    assert [result.dtype for result in results] == [inside or outside, outside]
    assert [result.tolist() for result in results] == [[[2, 2], [2, 2]]] * 2


def test_every_op_that_we_lack_is_listed_once():
    lacking = ["aten.no_such_op.default", "aten.add.Unknown", "vendor.fused.default"]
    p = Program()
    x = p.input("x", [2])
    for target in lacking * 2:
        x = p.call(target, self=x)
    body = subgraph(lambda g, x: g.call("aten.inside_a_region", self=x), x)
    x = p.call("higher_order.wrap_with_set_grad_enabled", False, body, x)
    p.returns(p.call("higher_order.unheard_of", x))
    with pytest.raises(NotImplementedError) as caught:
        load(p)
    for name in "no_such_op", "add.Unknown", "fused", "inside_a_region", "unheard_of":
        assert str(caught.value).count(name) == 1


def test_a_long_list_of_lacking_ops_is_whole():
    p = Program()
    for number in range(500):
        p.call(f"vendor.op_{number}")
    with pytest.raises(NotImplementedError, match="needs 500 ops") as caught:
        load(p)
    assert str(caught.value).count("vendor.op_") == 500


@pytest.fixture
def library():
    with torch.library.Library("vendor", "DEF") as library:
        yield library


def test_a_custom_op_is_the_registered_one(library):
    library.define("scale(Tensor x, SymInt count, float factor=2.0) -> Tensor")
    library.impl("scale", lambda x, count, factor=2.0: x * factor + count, "CPU")
    p = Program()
    x = p.input("x", [p.size("batch"), 3])
    rows = p.call("aten.sym_size.int", self=x, dim=0, gives="int")
    assert_matches(run(p.returns(p.call("vendor.scale", x=x, count=rows)), GRID), GRID * 2 + 2)


def test_an_exception_of_a_kernel_comes_out_as_itself(library):
    error = ArithmeticError()

    def fail(x):
        raise error

    library.define("fail(Tensor x) -> Tensor")
    library.impl("fail", fail, "CPU")
    with pytest.raises(ArithmeticError) as caught:
        call("vendor.fail", x=GRID)
    assert caught.value is error


def test_an_op_that_is_no_longer_registered_is_an_error():
    p = Program()
    p.returns(p.call("vendor.brief", x=p.input("x", [2])))
    with torch.library.Library("vendor", "DEF") as library:
        library.define("brief(Tensor x) -> Tensor")
        library.impl("brief", torch.neg, "CPU")
        module = load(p).module()
    with pytest.raises(RuntimeError, match="brief"):
        module(torch.ones(2))


def test_each_value_is_released_at_its_last_use(library):
    arrays, alive = [], []

    def fresh(x):
        torch.from_numpy(np.ones(1))  # lets go of the arrays that C has released
        alive.append([index for index, array in enumerate(arrays) if array() is not None])
        array = np.ones(2, np.float32)
        arrays.append(weakref.ref(array))
        return torch.from_numpy(array)

    library.define("fresh(Tensor x) -> Tensor")
    library.impl("fresh", fresh, "CPU")
    p = Program()
    kept = p.call("vendor.fresh", x=p.input("x", [2]))
    p.call("vendor.fresh", x=kept)  # never used
    y = p.call("vendor.fresh", x=p.call("vendor.fresh", x=kept))
    y = p.call("vendor.fresh", x=p.call("vendor.fresh", x=y))
    run(p.returns(y), floats(1, 2))
    assert alive == [[], [0], [0], [2], [3], [4]]


def test_modes_and_the_profiler_see_the_ops():
    class Negating(torch.DispatchMode):
        def __torch_dispatch__(self, func, types, args, kwargs):
            return -func(*args, **kwargs)

    module, x = load(linear(floats([1, 2]))).module(), torch.ones(1, 2)
    with Negating():
        result = module(x)
    assert result.item() == -3
    with torch.profiler.profile() as profile:
        module(x)
    assert "aten::linear" in [event.name for event in profile.events()]


def test_an_effect_runs_without_its_tokens():
    p = Program()
    token = p.value()
    p.inputs.append(token)
    p.input_specs.append({"token": {"arg": {"name": token.name}}})
    x = p.input("x", [1])
    op = Raw("as_operator", "torch.ops.aten._assert_async.msg")
    after, _ = p.call(
        "higher_order.with_effects", token, op, x, assert_msg="a zero", gives=("tensor", "tensor")
    )
    p.outputs.append(after)
    p.output_specs.append({"token": {"arg": {"name": after.name}}})
    assert run(p.returns(x), floats(1)).tolist() == [1]
    with pytest.raises(RuntimeError, match="a zero"):
        run(p, floats(0))


def test_the_grouped_product_of_transformers_needs_no_registration():
    rows, experts = GRID.T, np.stack([GRID, -GRID])
    ends = np.array([1, 3], np.int32)
    result = call("transformers.grouped_mm_fallback", input=rows, weight=experts, offs=ends)
    assert_matches(result, np.concatenate([rows[:1] @ GRID, rows[1:] @ -GRID]))
