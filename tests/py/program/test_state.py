"""What a run writes to: finding it through aliases, and keeping it apart for each session."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import c10lite as torch
from program_cases import accumulator, floats, linear
from program_runs import load
from pt2_writer import Program, dtype, subgraph

ONES = torch.ones(2)


def through_a_region(g, x):
    body = subgraph(lambda g, x: g.call("aten.detach", self=x), x)
    return g.call("higher_order.wrap_with_set_grad_enabled", False, body, x)


def through_a_branch(g, x):
    copy = subgraph(lambda g, x: g.call("aten.clone", self=x), x)
    return g.call("higher_order.cond", False, copy, subgraph(lambda g, x: x, x), [x])


ALIASES = {
    "itself": lambda g, x: x,
    "view": lambda g, x: g.call("aten.view", self=x, size=[1, 2]),
    "reshape": lambda g, x: g.call("aten.reshape", self=x, shape=[2, 1]),
    "to": lambda g, x: g.call("aten.to.dtype", self=x, dtype=dtype("float32")),
    "type_as": lambda g, x: g.call("aten.type_as", self=x, other=x),
    "contiguous": lambda g, x: g.call("aten.contiguous", self=x),
    "dropout": lambda g, x: g.call("aten.dropout", input=x, p=0.5, train=False),
    "detach": lambda g, x: g.call("aten.t", self=g.call("aten.detach", self=x)),
    "list": lambda g, x: g.call("aten.split.Tensor", self=x, split_size=2, gives=["tensor"])[0],
    "region": through_a_region,
    "branch": through_a_branch,
}


@pytest.mark.parametrize("alias", ALIASES)
@pytest.mark.parametrize("kind", ["buffer", "constant"])
def test_a_write_through_an_alias_stays_in_its_session(kind, alias):
    p = Program()
    total = getattr(p, kind)("total", floats(10, 20))
    p.call("aten.add_.Tensor", self=ALIASES[alias](p, total), other=1)
    program = load(p.returns(p.call("aten.clone", self=total)))
    first, second = program.module(), program.module()
    assert [m().tolist() for m in (first, first, second)] == [[11, 21], [12, 22], [11, 21]]
    assert (program.state_dict | program.constants)["total"].tolist() == [10, 20]


@pytest.mark.parametrize("alias", ALIASES)
def test_a_write_through_an_alias_reaches_an_input(alias):
    p = Program()
    x, y = p.input("x", [2]), p.input("y", [2])
    p.call("aten.add_.Tensor", self=ALIASES[alias](p, x), other=p.call("aten.sum", self=y))
    program, x = load(p), torch.ones(2)
    assert [port.is_written for port in program.inputs] == [True, False]
    program.module()(x, ONES)
    assert x.tolist() == [3, 3]


def test_a_write_inside_a_region_is_found():
    p = Program()
    total = p.constant("total", floats(0))
    body = subgraph(lambda g, x: g.call("aten.add_.Tensor", self=x, other=1), total)
    program = load(p.returns(p.call("higher_order.wrap_with_set_grad_enabled", False, body, total)))
    assert [program.module()().item() for _ in range(2)] == [1, 1]


def test_batch_norm_in_training_writes_though_its_schema_does_not_say_so():
    p = Program()
    mean, variance = p.buffer("mean", floats(0)), p.buffer("variance", floats(1))
    settings = {"training": True, "momentum": 0.5, "eps": 1e-5, "cudnn_enabled": True}
    statistics = {"running_mean": mean, "running_var": variance}
    x = p.input("x", [2, 1])
    p.returns(p.call("aten.batch_norm", input=x, weight=None, bias=None, **statistics, **settings))
    program = load(p)
    module = program.module()
    module(torch.tensor([[2.0], [6.0]]))
    assert (module.mean.item(), program.state_dict["mean"].item()) == (2, 0)


def test_a_weight_that_is_only_read_is_shared():
    p = Program()
    table = p.buffer("table", floats(1, 2))
    copy = p.call("aten.mul.Tensor", self=table, other=2)
    program = load(p.returns(p.call("aten.add_.Tensor", self=copy, other=table)))
    assert program.module().table is program.state_dict["table"]


def test_weights_over_the_same_memory_are_state_together():
    p, memory = Program(), floats(1, 2, 3, 4)
    part, whole = p.buffer("part", memory[2:]), p.buffer("whole", memory)
    p.call("aten.mul_.Tensor", self=part, other=10)
    program = load(p.returns(p.call("aten.clone", self=whole)))
    module = program.module()
    for _ in range(2):
        assert module().tolist() == program.module()().tolist() == [1, 2, 30, 40]
        module.reset_state()


def test_a_cache_of_keys():
    p = Program()
    length = p.size("length", max=4)
    keys, places = p.input("keys", [length]), p.input("places", [length], "int64")
    cache = p.constant("cache", np.zeros(4, np.float32))
    module = load(
        p.returns(p.call("aten.index_copy_", self=cache, dim=0, index=places, source=keys))
    )
    module = module.module()
    module(torch.tensor([5.0, 6.0]), torch.tensor([0, 1]))
    assert module(torch.tensor([7.0]), torch.tensor([2])).tolist() == [5, 6, 7, 0]


def test_a_decomposed_graph_has_its_writes_copied_back():
    p = Program()
    total, weight = p.buffer("total", floats(10, 20)), p.parameter("weight", floats(1, 1))
    x = p.input("x", [2])
    added = p.call("aten.add.Tensor", self=total, other=x)
    p.writes_back("buffer", "total", added)
    p.writes_back("parameter", "weight", p.call("aten.neg", self=weight))
    p.writes_back("user_input", "x", p.call("aten.mul.Tensor", self=x, other=2))
    program, x = load(p.returns(added)), torch.ones(2)
    module = program.module()
    results = [module(x) for _ in range(3)]
    assert [result.tolist() for result in results] == [[11, 21], [13, 23], [17, 27]]
    assert (x.tolist(), module.weight.tolist()) == ([8, 8], [-1, -1])
    assert [weight.tolist() for weight in program.state_dict.values()] == [[10, 20], [1, 1]]
    assert program.inputs[0].is_written
    assert len(program.outputs) == 1


def test_threads_share_a_program_or_a_module_that_has_no_state():
    program, shared = load(accumulator()), load(linear(floats([1, 2]))).module()

    def work(number):
        own, x = program.module(), torch.full((2,), float(number))
        for _ in range(100):
            total = own(x)
            assert shared(x[None]).item() == 3 * number
        return total.tolist()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(8))) == [[10 + 100 * n, 20 + 100 * n] for n in range(8)]


def test_a_session_with_state_serves_one_call_at_a_time():
    inside, go_on = threading.Event(), threading.Event()

    def wait(x):
        inside.set()
        assert go_on.wait(60)
        x.add_(1)

    with torch.library.Library("vendor", "DEF") as library, ThreadPoolExecutor(1) as pool:
        library.define("wait(Tensor(a!) x) -> ()")
        library.impl("wait", wait, "CPU")
        p = Program()
        p.call("vendor.wait", x=p.buffer("calls", floats(0)), gives=())
        program = load(p)
        module = program.module()
        first = pool.submit(module)
        try:
            assert inside.wait(60)
            with pytest.raises(RuntimeError, match="session"):
                module()
        finally:
            go_on.set()
        first.result()
        module()
    assert (module.calls.item(), program.state_dict["calls"].item()) == (2, 0)
