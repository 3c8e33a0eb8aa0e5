"""Quantizing a program's weights as it loads."""

import numpy as np
import pytest

import c10lite as torch
from program_runs import load
from pt2_writer import Program, dtype, subgraph

RANDOM = np.random.default_rng(0)
MATRIX, BIAS, INPUT = (RANDOM.standard_normal(s, np.float32) for s in [(20, 40), 20, (3, 40)])


def in_region(p, x, w):
    body = subgraph(lambda g, x, w: g.call("aten.linear", input=x, weight=w), x, w)
    return p.call("higher_order.wrap_with_set_grad_enabled", False, body, x, w)


def by_transpose(p, x, w):
    return p.call("aten.mm", self=x, mat2=p.call("aten.permute", self=w, dims=[1, 0]))


def product(use, matrix):
    p = Program()
    w, b = p.parameter("w", matrix), p.parameter("b", BIAS)
    return p.returns(use(p, p.input("x", [3, 40]), w, b))


@pytest.mark.parametrize("bits", [8, 4])
@pytest.mark.parametrize(
    ("use", "matrix", "has_bias"),
    [
        (lambda p, x, w, b: p.call("aten.linear", input=x, weight=w, bias=b), MATRIX, True),
        (lambda p, x, w, b: p.call("aten.addmm", self=b, mat1=x, mat2=w), MATRIX.T.copy(), True),
        (lambda p, x, w, b: p.call("aten.matmul", self=x, other=w), MATRIX.T, False),
        (lambda p, x, w, b: by_transpose(p, x, w), MATRIX, False),
        (lambda p, x, w, b: in_region(p, x, w), MATRIX, False),
    ],
)
def test_a_product_takes_blocks(bits, use, matrix, has_bias):
    program = load(product(use, matrix), weights=f"int{bits}")
    blocks, x = torch.quantize_weight(torch.tensor(MATRIX), bits), torch.tensor(INPUT)
    assert torch.equal(program.state_dict["w"], blocks)
    expected = torch.quantized_linear(x, blocks, 20, torch.tensor(BIAS) if has_bias else None)
    with torch.no_grad():
        assert torch.equal(program.module()(x), expected)


@pytest.mark.parametrize("is_on", [True, False])
def test_a_product_under_autocast_keeps_its_matrix_and_its_dtype(is_on):
    def use(p, x, w, b):
        body = subgraph(lambda g, x, w: g.call("aten.linear", input=x, weight=w), x, w)
        mode = "cpu", dtype("bfloat16"), is_on, True
        return p.call("higher_order.wrap_with_autocast", *mode, body, x, w)

    program = load(product(use, MATRIX), weights="int8")
    result = program.module()(torch.tensor(INPUT))
    assert program.state_dict["w"].dtype == (torch.float32 if is_on else torch.uint8)
    assert result.dtype == (torch.bfloat16 if is_on else torch.float32)


def there_and_back(p, x, w, b):
    return p.call("aten.mm", self=p.call("aten.linear", input=x, weight=w), mat2=w)


def row_by_row(p, x, w, b):
    body = subgraph(lambda g, row, x: g.call("aten.matmul", self=x, other=row), w, x)
    return p.call("higher_order.map_impl", body, [w], [x])


def scaled(p, x, w, b):
    return p.call("aten.addmm", self=b, mat1=x, mat2=p.call("aten.t", self=w), alpha=2)


@pytest.mark.parametrize(
    "use",
    [
        there_and_back,
        row_by_row,
        scaled,
        lambda p, x, w, b: p.call("aten.cat", tensors=[p.call("aten.t", self=w)] * 2),
        lambda p, x, w, b: p.call("aten.linear", input=w, weight=w),
        lambda p, x, w, b: p.call("aten.linear", input=x, weight=w, bias=p.constant("c", BIAS[:1])),
    ],
)
def test_a_matrix_with_another_use_is_left(use):
    program, x = load(product(use, MATRIX), weights="int8"), torch.tensor(INPUT)
    assert program.state_dict["w"].dtype == torch.float32
    assert torch.equal(program.module()(x), load(product(use, MATRIX)).module()(x))


def tied(table):
    p = Program()
    first, second = p.parameter("table", table), p.parameter("head", table)
    rows = p.call("aten.embedding", weight=first, indices=p.input("tokens", [2], "int64"))
    return p.returns(p.call("aten.linear", input=rows, weight=second))


def test_a_tied_head_shares_its_8_bits_and_is_saved_and_loaded():
    module, tokens = load(tied(MATRIX), weights="int4").module(), torch.tensor([19, 0])
    blocks = torch.quantize_weight(torch.tensor(MATRIX), 8)
    assert module.table is module.head
    expected = torch.quantized_linear(torch.quantized_embedding(tokens, blocks, 20, 40), blocks, 20)
    other = load(tied(-MATRIX[::-1].copy()), weights="int4").module()
    assert not torch.equal(other(tokens), expected)
    other.load_state_dict(module.state_dict())
    assert torch.equal(other(tokens), expected)


@pytest.mark.parametrize(("small_count", "size"), [(2, 1088), (3, 576)])
def test_small_matrices_keep_8_bits_while_they_hold_a_16th_of_all(small_count, size):
    p = Program()
    widths = [30] + [1] * small_count
    weights = [p.parameter(f"w{i}", np.ones((n, 8), np.float32)) for i, n in enumerate(widths)]
    x = p.input("x", [8])
    p.returns([p.call("aten.linear", input=x, weight=w) for w in weights])
    blocks = load(p, weights="int4").state_dict.values()
    assert [each.shape[2] for each in blocks] == [576] + [size] * small_count


def test_gradients_reach_the_input():
    x = torch.tensor(INPUT, requires_grad=True)
    module = load(
        product(lambda p, x, w, b: by_transpose(p, x, w), MATRIX), weights="int8"
    ).module()
    module(x).sum().backward()
    torch.testing.assert_close(x.grad[0], torch.dequantize_weight(module.w, 20, 40).sum(0))


def test_the_floats_of_a_mapped_file_leave_memory(tmp_path):
    p = Program()
    w, b = p.parameter("w", np.ones((20, 50_000), np.float32)), p.parameter("b", BIAS)
    p.returns(p.call("aten.linear", input=p.input("x", [50_000]), weight=w, bias=b))
    program = torch.export.load(p.save(tmp_path / "model.pt2"), weights="int8")
    with open("/proc/self/smaps") as maps:
        entry = maps.read().partition(str(tmp_path / "model.pt2"))[2]
    assert int(entry.partition("Rss:")[2].split()[0]) < 400  # of 3,900 KB
    assert program.state_dict["w"].dtype == torch.uint8


def test_an_unknown_format_is_refused():
    with pytest.raises(ValueError, match="'int8' or 'int4', not 'int2'"):
        load(tied(MATRIX), weights="int2")
