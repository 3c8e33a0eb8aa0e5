"""Small programs that several tests run. The C tests get some of them from a build step."""

import numpy as np

from pt2_writer import CPU, Program, Raw, subgraph


def floats(*values):
    return np.array(values, np.float32)


def linear(weight, bias=None):
    """From [batch, columns] to [batch, rows]."""
    p = Program()
    batch = p.size("batch", max=64)
    x = p.input("x", [batch, weight.shape[1]])
    bias = None if bias is None else p.parameter("fc.bias", bias)
    y = p.call("aten.linear", input=x, weight=p.parameter("fc.weight", weight), bias=bias)
    return p.returns(y.shaped([batch, weight.shape[0]]))


def accumulator(kind="buffer"):
    """Adds its input of shape [2] to a total that starts at [10, 20], and gives a copy of that."""
    p = Program()
    total = getattr(p, kind)("inner.total", floats(10, 20))
    added = p.call("aten.add_.Tensor", self=total, other=p.input("x", [2]))
    return p.returns(p.call("aten.clone", self=added).shaped([2]))


def counted_loop(p, count, body, x):
    """Applies body(graph, x) `count` times, where that is an int64 tensor."""

    def goes_on(g, left, x):
        return g.call("aten.gt.Scalar", self=left, other=0)

    def step(g, left, x):
        return g.call("aten.sub.Tensor", self=left, other=1), body(g, x)

    graphs = subgraph(goes_on, count, x), subgraph(step, count, x)
    no_operands = Raw("as_tensors", [])
    results = ("tensor", "tensor")
    return p.call("higher_order.while_loop", *graphs, [count, x], no_operands, gives=results)[1]


def medley():
    """A little of everything. From [batch, 2] to the same, with the count of its runs added."""
    p = Program()
    batch = p.size("batch", max=64)
    weight = floats([1, 2], [3, 4]).copy().T
    first, second = p.parameter("first.weight", weight), p.parameter("second.weight", weight)
    calls, shift = p.buffer("calls", floats(0)), p.constant("shift", floats(1, -1))
    twice = p.constant("twice", np.array(2))
    x = p.input("x", [batch, 2])

    count_call = subgraph(lambda g, calls: g.call("aten.add_.Tensor", self=calls, other=1), calls)
    calls = p.call("higher_order.wrap_with_set_grad_enabled", False, count_call, calls)
    rows = p.call("aten.sym_size.int", self=x, dim=0, gives="int")
    is_many = p.call("_operator.gt", a=rows, b=1, gives="bool")
    branches = [
        subgraph(lambda g, x, w: g.call("aten.linear", input=x, weight=w), x, first),
        subgraph(lambda g, x, w: g.call("aten.neg", self=x), x, first),
    ]
    y = p.call("higher_order.cond", is_many, *branches, [x, first])
    y = counted_loop(p, twice, lambda g, y: g.call("aten.mul.Tensor", self=y, other=0.5), y)
    y = p.call("aten.linear", input=y, weight=second, bias=shift)
    y = p.call(
        "aten.cat",
        tensors=p.call("aten.chunk", self=y, chunks=2, dim=1, gives=["tensor"] * 2),
        dim=1,
    )
    ones = p.call("aten.ones", size=[rows, 2], device=Raw("as_device", CPU))
    y = p.call("aten.add.Tensor", self=y, other=p.call("aten.mul.Tensor", self=ones, other=calls))
    return p.returns(y.shaped([batch, 2]))


def layers():
    """Has work for each pass of the optimizer. From [1, 2, 2, 2] to [1, 2, 2]."""
    p = Program()
    shape, memory = [1, 2, 2, 2], floats(1, 2, 3, 4)
    kernel = p.parameter("kernel", memory.reshape(2, 2, 1, 1))
    matrix, vector = p.parameter("matrix", memory.reshape(2, 2)), p.parameter("vector", memory[:2])
    x = p.input("x", shape)

    def op(name, /, sizes=shape, **arguments):
        return p.call(f"aten.{name}", **arguments).shaped(sizes)

    statistics = dict.fromkeys(["weight", "bias", "running_mean", "running_var"], vector)
    settings = {"training": False, "momentum": 0.1, "eps": 0.1, "cudnn_enabled": False}
    y = op("batch_norm", input=op("conv2d", input=x, weight=kernel), **statistics, **settings)
    y = op("relu_", self=op("add_.Tensor", self=y, other=op("clone", self=x)))
    y = op("mul.Tensor", self=y, other=op("sigmoid", self=y))
    y = op("scaled_dot_product_attention", query=y, key=op("cos", self=x), value=op("cos", self=x))
    y = op("linear", input=y, weight=op("t", [2, 2], self=matrix), bias=vector)
    return p.returns(op("select.int", [1, 2, 2], self=y, dim=1, index=0))


def medley_of(x, runs):
    weight = floats([1, 2], [3, 4])
    return (x @ weight if len(x) > 1 else -x) / 4 @ weight + floats(1, -1) + runs
