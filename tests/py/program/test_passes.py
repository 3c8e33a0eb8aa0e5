"""Each pass against the plain run: what it must change, and what it must leave."""

import math
import threading
from collections import Counter

import numpy as np
import pytest

import c10lite as torch
from program_cases import layers
from program_runs import load
from pt2_writer import Program, dtype, subgraph

END = 2**63 - 1


class Model(Program):
    """Has random weights and inputs, and records each value's shape as an export does."""

    def __init__(self):
        super().__init__()
        self.rng, self.arrays = np.random.default_rng(0), []

    def random(self, *shape):
        return self.rng.uniform(0.2, 1, shape).astype("f") * self.rng.choice(
            np.float32([-1, 1]), shape
        )

    def given(self, *shape, array=None):
        self.arrays.append(self.random(*shape) if array is None else array)
        return self.input(f"x{len(self.arrays)}", self.arrays[-1].shape, self.arrays[-1].dtype.name)

    def weight(self, *shape):
        return self.parameter(f"w{len(self.values)}", self.random(*shape))

    def op(self, name, x, /, **more):
        return self.call(f"aten.{name}", self=x, **more)

    def add(self, a, b):
        return self.op("add.Tensor", a, other=b)

    def mul(self, a, b):
        return self.op("mul.Tensor", a, other=b)

    def linear(self, x, width=19, depth=24, bias=True):
        weights = {
            "weight": self.weight(width, depth),
            "bias": self.weight(width) if bias else None,
        }
        return self.call("aten.linear", input=x, **weights)

    def conv(self, x, channels=6, **more):
        return self.call(
            "aten.conv2d", input=x, weight=self.weight(channels, 6, 3, 3), padding=[1, 1], **more
        )

    def batch_norm(self, x, training=False):
        return self.call(
            "aten.batch_norm",
            input=x,
            weight=self.weight(6),
            bias=self.weight(6),
            running_mean=self.buffer(f"mean{len(self.values)}", self.random(6)),
            running_var=self.buffer(f"variance{len(self.values)}", abs(self.random(6))),
            training=training,
            momentum=0.1,
            eps=1e-3,
            cudnn_enabled=False,
        )

    def tensors(self):
        return list(map(torch.tensor, self.arrays))

    def module(self, **options):
        return load(self, trainable=False, **options).module()

    def finish(self, outputs):
        values = [x for x in self.values if x.kind == "tensor" and not x.is_shaped]
        results = self.returns(values).module(skipped_passes="all")(*self.tensors())
        for value, result in zip(values, results, strict=True):
            value.shaped(result.shape, str(result.dtype).rpartition(".")[2])
        self.outputs, self.output_specs = [], []
        return self.returns(outputs if isinstance(outputs, tuple) else (outputs,))


def model_of(build):
    model = Model()
    return model.finish(build(model))


def ops_run(module, inputs):
    with torch.profiler.profile() as profile:
        module(*inputs)
    return Counter(event.name.removeprefix("aten::") for event in profile.events())


def check(build, has=(), lacks=(), **options):
    """Three runs, so that state counts. Writing to an output must not reach a later run."""
    model = model_of(build)
    plain, optimized = model.module(skipped_passes="all"), model.module(**options)
    for _ in range(3):
        ours, theirs = model.tensors(), model.tensors()
        results = [*optimized(*ours), *ours], [*plain(*theirs), *theirs]
        for got, want in zip(*results, strict=True):
            limit = 1e-5 * want.abs().max().item()
            np.testing.assert_allclose(got.numpy(), want.numpy(), 0, limit, strict=True)
            assert got.is_contiguous() or not want.is_contiguous()
        for result in (*results[0], *results[1]):
            result.add_(1)
    before, after = (ops_run(module, model.tensors()) for module in (plain, optimized))
    assert {name for name in has if name not in after} == set()
    assert {name for name in lacks if name in after or name not in before} == set()
    return after


def no_ops(m):
    x = m.call("aten.dropout", input=m.given(3, 24), p=0.5, train=False)
    x = m.op("clone", m.op("to.dtype", m.op("view", x, size=[3, 24]), dtype=dtype("float32")))
    return m.op("sin", m.mul(x, 1.0))


def constants(m):
    return m.add(m.given(5, 3), m.op("exp", m.op("t", m.weight(3, 5))))


def residual_block(m):
    x = m.given(2, 6, 9, 7)
    y = m.op("relu_", m.batch_norm(m.conv(x)))
    y = m.op("add_.Tensor", m.batch_norm(m.conv(y, bias=m.weight(6))), other=x)
    return m.op("relu_", y)


def rms_norm(m, dim=-1, power=2):
    x = m.given(2, 24, 24)
    mean = m.op("mean.dim", m.op("pow.Tensor_Scalar", x, exponent=power), dim=[dim], keepdim=True)
    return m.mul(m.weight(24), m.mul(x, m.op("rsqrt", m.add(mean, 0.1))))


def rotary(m, cut=4):
    x = m.op("transpose.int", m.given(2, 5, 3, 8), dim0=1, dim1=2)
    first, second = (
        m.op("slice.Tensor", x, dim=3, start=a, end=b) for a, b in [(0, cut), (cut, END)]
    )
    turned = m.call("aten.cat", tensors=[m.op("neg", second), first], dim=-1)
    return m.add(m.mul(x, m.given(1, 1, 5, 8)), m.mul(turned, m.given(1, 1, 5, 8)))


def tanh_gelu(m, cubic=0.044715):
    x = m.given(3, 40)
    inner = m.add(x, m.mul(m.op("pow.Tensor_Scalar", x, exponent=3.0), cubic))
    return m.mul(m.mul(x, 0.5), m.add(m.op("tanh", m.mul(inner, math.sqrt(2 / math.pi))), 1.0))


def gated(m):
    x = m.given(2, 3, 24)
    hidden = m.mul(m.op("silu", m.linear(x)), m.linear(x, bias=False))
    return m.add(x, m.linear(hidden, 24, 19))


def last_logits(m, dim=1):
    return m.op("select.int", m.linear(m.given(2, 5, 24)), dim=dim, index=-1)


def cached_attention(m):
    def repeated(name):
        cache = m.constant(name, np.zeros((1, 2, 40, 8), "f"))
        cache = m.op("index_copy_", cache, dim=2, index=positions, source=m.given(1, 2, 3, 8))
        heads = m.op("expand", m.op("unsqueeze", cache, dim=2), size=[1, 2, 3, 40, 8])
        return m.op("reshape", heads, shape=[1, 6, 40, 8])

    filled = m.constant("filled", np.zeros((), np.int64))
    positions = m.add(m.call("aten.arange", end=3), filled)
    m.op("add_.Tensor", filled, other=3)
    mask = m.op(
        "le.Tensor", m.call("aten.arange", end=40), other=m.op("unsqueeze", positions, dim=1)
    )
    operands = {"query": m.given(1, 6, 3, 8), "key": repeated("keys"), "value": repeated("values")}
    return m.call("aten.scaled_dot_product_attention", **operands, attn_mask=mask)


CASES = {
    "no_ops": (no_ops, [], ["dropout", "mul", "reshape"]),
    "in_place": (residual_block, [], ["relu_", "add_"]),
    "constants": (constants, [], ["exp", "t"]),
    "batch_norm": (residual_block, [], ["batch_norm"]),
    "idioms": (rotary, ["rotary_embedding"], ["cat", "neg", "mul"]),
    "attention": (cached_attention, ["fused_attention"], ["reshape", "native_attention"]),
    "products": (gated, ["packed_linear"], ["linear", "silu", "mul", "add"]),
    "convolutions": (residual_block, ["packed_convolution"], ["conv2d"]),
}


@pytest.mark.parametrize("name", CASES)
def test_a_pass_does_its_work_unless_it_is_skipped(name):
    build, added, removed = CASES[name]
    check(build, added, removed)
    assert not check(build, has=removed, skipped_passes=[name]).keys() & set(added)


def test_the_case_for_failed_allocations_reaches_the_passes():
    module, x = load(layers(), trainable=False).module(), torch.ones(1, 2, 2, 2)
    for _ in range(2):
        module(x)
    ops = ops_run(module, [x])
    assert ops.keys() >= {"packed_convolution", "silu", "fused_attention", "packed_linear"}
    assert ops["cos"] == 1
    assert not ops.keys() & {"batch_norm", "relu_", "add_", "sigmoid", "t"}


def written_attention(m, scaling="div", mask=(2, 1, 1, 7), dim=-1, swapped=-2, keeps=False):
    keys = m.op("transpose.int", m.given(2, 3, 7, 7), dim0=swapped, dim1=-1)
    scores = m.op("matmul", m.given(2, 3, 7, 7), other=keys)
    scores = m.op(f"{scaling}.Tensor", scores, other=1.7) if scaling else scores
    weights = m.op("softmax.int", m.add(scores, m.given(*mask)) if mask else scores, dim=dim)
    result = m.op("matmul", weights, other=m.given(2, 3, 7, 16))
    return (result, weights) if keeps else result


@pytest.mark.parametrize("scaling", ["div", "mul", None])
@pytest.mark.parametrize("mask", [(2, 1, 1, 7), (7, 7), None])
def test_attention_that_is_written_out_is_fused(scaling, mask):
    check(lambda m: written_attention(m, scaling, mask), ["fused_attention"], ["softmax"])


@pytest.mark.parametrize(
    "change", [{"dim": 2}, {"swapped": 3}, {"keeps": True}, {"mask": (2, 1, 1, 1, 7)}]
)
def test_what_is_only_nearly_attention_stays(change):
    assert "fused_attention" not in check(lambda m: written_attention(m, **change))


def large_temporaries(m):
    x = m.op("sin", m.given(300, 200))
    y = m.linear(m.op("abs", m.linear(x, 500, 200)), 200, 500)
    return m.op("neg", m.add(x, y)), m.op("t", m.op("exp", x))


def test_planned_buffers_give_the_same_bits_and_leave_outputs_alone():
    model = model_of(large_temporaries)
    planned, unplanned = model.module(), model.module(skipped_passes=["buffers"])
    inputs = [model.tensors()[0] * scale for scale in range(1, 6)]
    for got, x in zip([planned(x) for x in inputs], inputs, strict=True):
        assert all(map(torch.equal, got, unplanned(x)))
    check(large_temporaries)


def test_sizes_that_depend_on_data_may_leave_the_plan():
    def build(m):
        x = m.op("sin", m.given(200_000))
        chosen = m.op("masked_select", x, mask=m.op("gt.Scalar", x, other=0))
        return m.add(m.op("cos", x), m.op("sum", m.op("exp", chosen)))

    model = model_of(build)
    plain, optimized = model.module(skipped_passes="all"), model.module()
    for shift in (0, 0, 0, 0.5, 0.5, 0.5, -0.5, 0):
        x = model.tensors()[0] + shift
        assert torch.equal(optimized(x)[0], plain(x)[0])


def test_a_refused_run_makes_no_plan():
    module = model_of(constants).module()
    with torch.profiler.profile() as profile, pytest.raises(RuntimeError, match="has shape"):
        module(torch.empty(4, 3))
    assert {event.name for event in profile.events()} <= {"aten::empty"}


def test_a_residual_block_is_two_steps():
    assert check(residual_block)["packed_convolution"] == 2
    assert not check(residual_block).keys() & {"relu", "add"}


@pytest.mark.parametrize(
    ("build", "op", "gone"), [(rms_norm, "rms_norm", "rsqrt"), (tanh_gelu, "gelu", "tanh")]
)
def test_idioms(build, op, gone):
    check(build, [op], [gone, "mul"])


@pytest.mark.parametrize(
    ("build", "stays"),
    [
        (lambda m: rms_norm(m, dim=1), "rsqrt"),
        (lambda m: rms_norm(m, power=4), "rsqrt"),
        (lambda m: rotary(m, cut=3), "cat"),
        (lambda m: tanh_gelu(m, cubic=0.05), "tanh"),
        (lambda m: m.batch_norm(m.conv(m.given(2, 6, 5, 5)), training=True), "batch_norm"),
        (
            lambda m: m.op("add.Tensor", m.linear(m.given(3, 24)), other=m.given(3, 19), alpha=2),
            "add",
        ),
        (lambda m: m.add(m.linear(m.given(1, 24)), m.given(3, 19)), "add"),
        (lambda m: m.op("hardtanh", m.linear(m.given(3, 24)), min_val=0, max_val=1), "hardtanh"),
    ],
)
def test_what_is_only_nearly_a_pattern_stays(build, stays):
    check(build, [stays])


@pytest.mark.parametrize("activation", ["relu", "relu6", "gelu", "silu", "hardswish"])
def test_activations_join_products_and_convolutions(activation):
    def build(m):
        results = m.linear(m.given(30, 24)), m.conv(m.given(1, 6, 5, 5))
        return tuple(m.op(activation, x) for x in results)

    check(build, lacks=[activation])


@pytest.mark.parametrize(
    ("name", "options"), [("gelu", {}), ("gelu", {"approximate": "tanh"}), ("silu", {})]
)
def test_a_fused_activation_gives_no_denormals(name, options):
    x = np.linspace(-120, 0, 4800, dtype="f")[:, None]

    def build(m):
        one = m.parameter("one", np.ones((1, 1), "f"))
        return m.op(name, m.call("aten.linear", input=m.given(array=x), weight=one), **options)

    module = model_of(build).module()
    [fused] = [module(torch.tensor(x)) for _ in range(3)][-1]
    plain = getattr(torch.nn.functional, name)(torch.tensor(x), **options)
    assert ((plain != 0) & (plain.abs() < 1e-38)).any()
    assert ((fused == 0) | (fused.abs() > 1e-30)).all()
    assert (fused - plain).abs().max() < 1e-22


def test_a_product_with_a_transposed_weight_is_packed():
    def build(m):
        x = m.op("addmm", m.weight(7), mat1=m.given(3, 24), mat2=m.weight(24, 7))
        return m.op("matmul", m.op("mm", x, mat2=m.weight(7, 9)), other=m.weight(9, 2))

    assert check(build, lacks=["addmm", "mm"])["packed_linear"] == 3


@pytest.mark.parametrize(
    ("dim", "skipped", "first"),
    [(1, [], "select"), (2, [], "packed_linear"), (1, ["hoist"], "packed_linear")],
)
def test_rows_are_selected_before_the_product(dim, skipped, first):
    order = check(lambda m: last_logits(m, dim), skipped_passes=skipped)
    assert next(name for name in order if name in ("select", "packed_linear")) == first


def test_a_repeated_step_runs_once_unless_its_input_has_changed():
    def build(m, writes):
        x = m.given(2, 3)
        first = m.op("sum.dim_IntList", x, dim=[0])
        if writes:
            m.op("mul_.Tensor", x, other=2)
        second, other = (m.op("sum.dim_IntList", x, dim=[dim]) for dim in (0, 1))
        return m.mul(first, second), m.op("sin", other)

    assert check(lambda m: build(m, False))["sum"] == 2
    assert check(lambda m: build(m, False), skipped_passes=["repeats"])["sum"] == 3
    assert check(lambda m: build(m, True))["sum"] == 3


def test_large_weights_share_blocks_of_memory():
    def build(m):
        x = m.given(3, 1100)
        return tuple(
            m.linear(x, width, 1100) for width in (5, 1801, 1900, 1801, 1803, 1805, 1807, 7)
        )

    assert check(build)["packed_linear"] == 8


def test_a_result_with_two_readers_is_computed_once():
    def build(m):
        y = m.linear(m.given(3, 24))
        return m.op("relu", y), m.op("sin", y)

    assert check(build, ["relu"])["packed_linear"] == 1


def test_nothing_moves_past_a_write():
    def build(m):
        x = m.given(3, 24)
        y, copy, gate = m.linear(x), m.op("clone", x), m.op("sigmoid", x)
        m.op("mul_.Tensor", x, other=2)
        return m.op("relu", y), m.op("sin", copy), m.mul(x, gate)

    check(build)


def test_an_in_place_op_on_what_others_read_stays():
    def build(m):
        y = m.linear(m.given(3, 24))
        row = m.op("select.int", y, dim=0, index=1)
        return m.op("relu_", y), m.op("cos", row)

    check(build, ["relu_"])


def test_a_constant_that_is_written_or_returned_is_made_in_each_run():
    def build(m):
        scratch = m.op("add_.Tensor", m.call("aten.ones", size=[3]), other=m.given(3))
        return m.op("cos", scratch), m.op("exp", m.weight(3)), m.op("clone", m.weight(3))

    check(build)


def test_an_output_that_is_a_strided_view_stays_one():
    m = Model()
    m.returns(m.op("t", m.given(2, 3)).shaped([3, 2], strides=[1, 3]))
    (x,) = m.tensors()
    result = m.module()(x)
    assert (result.stride(), result.data_ptr()) == ((1, 3), x.data_ptr())


def test_random_numbers_are_drawn_in_each_run():
    module = model_of(lambda m: m.add(m.call("aten.rand", size=[8]), m.given(8))).module()
    assert module(torch.zeros(8))[0].tolist() != module(torch.zeros(8))[0].tolist()


def test_a_view_that_is_written_through_keeps_the_strides_that_it_needs():
    def build(m):
        y = m.conv(m.given(2, 6, 5, 5))
        m.op("relu_", m.op("view", y, size=[2, 150]))
        return y

    check(build, ["conv2d"])


@pytest.mark.parametrize(("dim", "permutes"), [(1, 4), (-3, 4), (2, 0)])
def test_channels_stay_last_through_a_join(dim, permutes):
    def build(m):
        x = m.given(2, 6, 5, 5)
        joined = m.call("aten.cat", tensors=[x, m.op("tanh", m.conv(x)), m.conv(x)], dim=dim)
        return joined, m.op("view", joined, size=[2, -1])

    assert check(build)["permute"] == permutes


def test_a_join_keeps_its_layout_for_strides_that_reach_beyond_a_view():
    def build(m):
        x = m.given(2, 6, 5, 5)
        joined = m.call("aten.cat", tensors=[m.conv(x), m.conv(x)], dim=1)
        first = m.op("select.int", joined, dim=0, index=0)
        return m.op("as_strided", first, size=[2, 5], stride=[300, 1], storage_offset=1)

    check(build, ["packed_convolution"])


def test_a_write_through_a_reshape_reaches_the_convolution_that_it_views():
    def build(m):
        y = m.conv(m.given(2, 6, 5, 5))
        m.op(
            "zero_", m.op("select.int", m.op("flatten.using_ints", y, start_dim=1), dim=1, index=3)
        )
        return y

    check(build)


def test_a_write_to_a_contiguous_copy_does_not_reach_the_convolution():
    def build(m):
        y = m.conv(m.given(2, 6, 5, 5))
        return m.op("zero_", m.op("contiguous", m.op("permute", y, dims=[0, 2, 3, 1]))), y

    check(build)


def test_a_write_before_a_view_leaves_the_strides_free():
    def build(m):
        return m.op("view", m.op("neg_", m.conv(m.given(2, 6, 5, 5))), size=[2, 150])

    check(build, ["packed_convolution"])


def test_the_bytes_of_a_convolution_can_be_viewed():
    def build(m):
        return m.op("view_as_real", m.op("view_as_complex", m.conv(m.given(2, 6, 5, 2))))

    check(build, ["packed_convolution"])


@pytest.mark.parametrize(
    "source",
    [
        lambda m: m.conv(m.given(2, 6, 5, 5)),
        lambda m: m.linear(m.given(3, 24)),
        lambda m: m.op("clone", m.op("select.int", m.given(2, 3, 24), dim=0, index=1)),
    ],
)
def test_as_strided_may_read_beyond_the_view_that_it_is_given(source):
    def build(m):
        row = m.op("select.int", source(m), dim=0, index=0)
        return m.op("neg", m.op("as_strided", row, size=[2, 5], stride=[30, 1], storage_offset=1))

    check(build)


def copy_before_a_write(m, read, written):
    copy = m.op("clone", read)
    m.op("add_.Tensor", written, other=1)
    return m.op("sin", copy)


def test_a_write_to_a_weight_counts_for_those_in_its_memory():
    def build(m):
        memory = m.random(6)
        return copy_before_a_write(m, m.buffer("a", memory[:4]), m.buffer("b", memory[2:]))

    check(build)


@pytest.mark.parametrize("is_state", [False, True])
def test_an_input_may_be_what_a_run_writes_to(is_state):
    m = Model()
    written = m.buffer("state", m.random(4)) if is_state else m.given(4)
    module = m.finish(copy_before_a_write(m, m.given(4), written)).module()
    x = module.state if is_state else torch.ones(4)
    expected = x.sin().tolist()
    assert module(*[x] * len(m.arrays))[0].tolist() == expected


def test_a_detached_output_requires_no_grad():
    module = load(model_of(lambda m: m.op("detach", m.weight(3)))).module()
    with torch.no_grad():
        assert not module()[0].requires_grad


def test_one_head_of_queries_is_broadcast_over_repeated_keys():
    def build(m):
        keys = m.op("repeat_interleave.self_int", m.given(1, 1, 5, 8), repeats=4, dim=1)
        operands = {"query": m.given(1, 1, 3, 8), "key": keys, "value": keys}
        return m.call("aten.scaled_dot_product_attention", **operands)

    check(build)


def test_heads_that_are_tiled_are_no_groups():
    def build(m):
        tiled = m.op(
            "expand", m.op("unsqueeze", m.given(1, 2, 5, 8), dim=2), size=[1, 2, 2, 1, 5, 8]
        )
        keys = m.op("reshape", tiled, shape=[1, 4, 5, 8])
        operands = {"query": m.given(1, 4, 3, 8), "key": keys, "value": keys}
        return m.call("aten.scaled_dot_product_attention", **operands)

    check(build)


def test_a_region_without_grad_is_optimized_with_the_rest():
    m = Model()
    operands = m.given(3, 24), m.weight(5, 24)
    body = subgraph(lambda g, x, w: g.call("aten.linear", input=x, weight=w), *operands)
    y = m.call("higher_order.wrap_with_set_grad_enabled", False, body, *operands)
    module = m.finish(m.op("relu", y)).module()
    (x,), (weight,) = m.tensors(), module.parameters()
    assert torch.allclose(module(x)[0], (x @ weight.T).relu(), atol=1e-5)
    assert ops_run(module, [x]).keys() & {"relu", "linear", "packed_linear"} == {"packed_linear"}


CHANGES = {
    "an op": lambda module, name: getattr(module, name).mul_(2),
    "an untracked alias": lambda module, name: getattr(module, name).data.mul_(2),
    "other memory": lambda module, name: setattr(
        getattr(module, name), "data", getattr(module, name) * 2
    ),
    "another parameter": lambda module, name: setattr(
        module, name, torch.nn.Parameter(getattr(module, name) * 2)
    ),
    "a state dict": lambda module, name: module.load_state_dict({name: getattr(module, name) * 2}),
}


@pytest.mark.parametrize("change", CHANGES)
def test_packed_weights_follow_a_change(change):
    model = model_of(lambda m: m.linear(m.given(3, 24), bias=False))
    module, inputs = load(model).module(), model.tensors()
    with torch.no_grad():
        (before,) = module(*inputs)
        assert module(*inputs)[0].tolist() == before.tolist()
        assert "pack_linear" not in ops_run(module, inputs)
        CHANGES[change](module, *module.state_dict())
        assert module(*inputs)[0].tolist() == (2 * before).tolist()


@pytest.mark.parametrize("build", [gated, residual_block])
def test_packed_weights_are_kept_from_the_second_run_on(build):
    model = model_of(build)
    module = model.module()
    packs = [any(x.startswith("pack_") for x in ops_run(module, model.tensors())) for _ in range(3)]
    assert packs == [True, True, False]
    assert module(*model.tensors())[0].tolist() == model.module()(*model.tensors())[0].tolist()


def test_a_run_that_is_recorded_takes_the_plain_steps():
    model = model_of(gated)
    module, (x,) = model.module(), model.tensors()
    assert "packed_linear" in ops_run(module, [x])
    assert "packed_linear" not in ops_run(module, [x.requires_grad_()])
    assert module(x)[0].requires_grad


def test_sessions_on_many_threads_get_the_same_bits():
    model = model_of(gated)
    program, results = load(model, trainable=False), []
    threads = [
        threading.Thread(
            target=lambda: results.append(program.module()(*model.tensors())[0].tolist())
        )
        for _ in range(6)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert results == [model.module()(*model.tensors())[0].tolist()] * 6
    assert "pack_linear" not in ops_run(program.module(), model.tensors())


def test_an_unknown_pass_is_refused():
    with pytest.raises(ValueError, match="no pass 'fusion'; there are no_ops"):
        model_of(gated).module(skipped_passes=["fusion"])
