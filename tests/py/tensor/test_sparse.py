import copy
import io
import pickle

import numpy as np
import pytest

import c10lite as torch
import c10lite.nn.functional as F
from gradients import check_derivatives, variable
from public_interface import members
from support import assert_matches, random_array, run_python

INDICES = [[1, 0, 1, 1], [2, 1, 0, 2]]  # out of order, and (1, 2) comes twice
DENSE = [[0, 2, 0], [3, 0, 5]]


def sample(**options):
    return torch.sparse_coo_tensor(INDICES, [1.0, 2, 3, 4], **options)


def test_what_it_tells_about_itself():
    s = sample(dtype=torch.float64)
    assert isinstance(s, torch.Tensor)
    assert (s.is_sparse, s.layout, s.dtype) == (True, torch.sparse_coo, torch.float64)
    assert (s.shape, s.size(-1), s.ndim, s.numel(), len(s)) == ((2, 3), 3, 2, 6, 2)
    assert (s.sparse_dim(), s.dense_dim(), s._nnz(), s.is_cpu) == (2, 0, 4, True)
    assert (s._indices().tolist(), s._values().tolist()) == (INDICES, [1, 2, 3, 4])
    x = s.to_dense()
    assert x.tolist() == DENSE
    assert (x.is_sparse, x.sparse_dim(), x.dense_dim(), x.to_dense() is x) == (False, 0, 2, True)


def test_coalesce_sorts_and_sums():
    s = sample()
    for name in ("indices", "values"):
        with pytest.raises(RuntimeError, match=f"{name}: .*uncoalesced"):
            getattr(s, name)()
    c = s.coalesce()
    assert (s.is_coalesced(), c.is_coalesced(), c.coalesce() is c) == (False, True, True)
    assert (c.indices().tolist(), c.values().tolist()) == ([[0, 1, 1], [1, 0, 2]], [2, 3, 5])
    c.values().mul_(2)
    assert c.to_dense().tolist() == [[0, 4, 0], [6, 0, 10]]


def test_a_size_far_beyond_memory():
    s = torch.sparse_coo_tensor([[2**40, 5, 2**40], [2**40, 2**41, 2**40]], [1, 2, 3])
    assert s.shape == (2**40 + 1, 2**41 + 1)
    assert s.t().coalesce().values().tolist() == [4, 2]


@pytest.mark.parametrize("dtype", ["bool", "int16", "float16", "float32", "complex64"])
@pytest.mark.parametrize("sparse_dim", [1, 2, 3])
def test_to_sparse_keeps_the_slices_that_are_not_zero(dtype, sparse_dim):
    x = (np.arange(24).reshape(4, 3, 2) % 7 // 5).astype(dtype)
    is_stored = x.any(tuple(range(sparse_dim, 3)))
    s = torch.from_numpy(x).to_sparse(sparse_dim)
    assert_matches(s.indices(), np.argwhere(is_stored).T)
    assert_matches(s.values(), x[is_stored])
    assert_matches(s.to_dense(), x)
    assert s.to_sparse() is s


@pytest.mark.parametrize(
    "x", [torch.tensor(0.0), torch.tensor(3), torch.zeros(2, 3), torch.ones(2, 0)]
)
def test_no_dimensions_or_no_elements(x):
    s = x.to_sparse()
    again = torch.sparse_coo_tensor(s.indices(), s.values(), x.shape, is_coalesced=False)
    assert s._nnz() == x.count_nonzero()
    assert torch.equal(again.coalesce().to_dense(), x)


@pytest.mark.parametrize(
    "product", [torch.sparse.mm, torch.mm, torch.spmm, torch.matmul, lambda a, b: a @ b]
)
def test_products_with_a_strided_matrix(product):
    x = random_array((3, 3), "float64")
    s, dense = sample(dtype=torch.float64), np.array(DENSE)
    assert_matches(product(s, torch.from_numpy(x)), dense @ x, atol=1e-14)
    assert_matches(product(torch.from_numpy(x), s.t()), x @ dense.T, atol=1e-14)


def test_products_with_a_vector():
    assert (sample() @ torch.tensor([1.0, 2, 3])).tolist() == [4, 18]
    assert (torch.tensor([1.0, 2]) @ sample()).tolist() == [6, 2, 10]


def test_a_sum_with_a_strided_tensor():
    edges = torch.sparse_coo_tensor([[0, 0], [1, 1]], [2, 3], (2, 2))
    assert (torch.eye(2) + edges).tolist() == (edges + torch.eye(2)).tolist() == [[1, 5], [0, 1]]
    with pytest.raises(RuntimeError, match="one shape"):
        torch.ones(2) + edges


def test_a_half_product_is_rounded_once():
    row = torch.ones(1, 1000, dtype=torch.bfloat16)
    assert (row.to_sparse() @ row.T).item() == 1000


@pytest.mark.parametrize("dtype", [torch.float64, torch.complex128])
def test_derivatives(dtype):
    def through_each(values, x):
        s = torch.sparse_coo_tensor(INDICES, values)
        return (
            s @ x
            + s.t().to_dense().T @ x
            + s.coalesce().values().sum()
            + x.to_sparse(1).values()[0]
        )

    check_derivatives(through_each, variable(4, dtype=dtype), variable(3, 2, seed=1, dtype=dtype))


def test_a_gradient_reaches_only_what_is_stored():
    x = torch.tensor(DENSE, dtype=torch.float32, requires_grad=True)
    torch.sparse.mm(x.to_sparse(), torch.tensor([[1.0], [2], [3]])).sum().backward()
    assert x.grad.tolist() == [[0, 2, 0], [1, 0, 3]]
    for leaf in (sample(requires_grad=True), sample().coalesce().requires_grad_()):
        assert (leaf.is_leaf, leaf.grad, leaf.detach().requires_grad) == (True, None, False)
        torch.sparse.mm(leaf, torch.tensor([[1.0], [2], [3]])).sum().backward()
        assert torch.equal(leaf.grad.to_dense(), x.grad)
        leaf.grad = None
        assert leaf.grad is None


def test_it_leaves_the_flag_of_its_values_alone():
    values = torch.ones(4)
    assert torch.sparse_coo_tensor(INDICES, values, requires_grad=True).requires_grad
    assert not values.requires_grad


def test_conversions_and_copies():
    s = sample(requires_grad=True)
    assert s.to(torch.float32) is s.cpu() is s.float() is s
    assert s.long().to_dense().tolist() == DENSE
    assert (s.to("meta").to_dense().shape, s.to("meta")._indices().is_meta) == ((2, 3), True)
    assert copy.copy(s.coalesce().to("meta")).is_coalesced()
    assert s.to("sim").to_dense().tolist() == DENSE
    for each in (pickle.loads(pickle.dumps(s)), copy.copy(s), copy.deepcopy(s), torch.clone(s)):
        assert (each.requires_grad, each.is_coalesced()) == (True, False)
        assert each.to_dense().tolist() == DENSE


def test_a_buffer_follows_its_module():
    module = torch.nn.Module()
    module.register_buffer("edges", sample())
    assert module.double().state_dict()["edges"].dtype is torch.float64


def test_repr():
    assert repr(sample(requires_grad=True)) == (
        "tensor(indices=tensor([[1, 0, 1, 1],\n"
        "                       [2, 1, 0, 2]]),\n"
        "       values=tensor([1., 2., 3., 4.]),\n"
        "       size=(2, 3), nnz=4, layout=c10lite.sparse_coo, requires_grad=True)"
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("sparse_coo_tensor([[0, 3]], [1, 2], [3])", "index 3 is out of range"),
        ("sparse_coo_tensor([[0, -1]], [1, 2])", "index -1 is out of range"),
        ("sparse_coo_tensor([[0, 1]], [1, 2, 3])", "a column of int64 indices for each value"),
        ("sparse_coo_tensor([0, 1], [1, 2])", "a column of int64 indices for each value"),
        ("sparse_coo_tensor([[0, 1]], [1, 2], [2, 2])", r"do not fit a size of \[2, 2\]"),
        ("sparse_coo_tensor([[]], [], [-1])", "is negative"),
        ("sparse_coo_tensor([[1, 0]], [1, 2], is_coalesced=True)", "distinct indices in order"),
        ("ones(2, 2).to_sparse(0)", "from 1 to 2, but is 0"),
        ("ones(2, 2).to_sparse(1) @ ones(2, 2)", "2 sparse dimensions"),
        ("ones(2, 2).to_sparse(1).t()", "2 sparse dimensions"),
        ("mm(ones(2, 2).to_sparse(), ones(3, 2))", r"mm: .*\[2, 2\] and \[3, 2\]"),
        ("mm(ones(2, 2).to_sparse(), ones(2, 2).double())", "float32 and float64"),
        ("ones(2, 2).to_sparse() @ ones(2, 2).double().to_sparse()", "one dtype"),
        ("ones(2, 2).to_sparse() * ones(2, 1).to_sparse()", "one shape"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(RuntimeError, match=message):
        eval(call, {name: getattr(torch, name) for name in ("sparse_coo_tensor", "ones", "mm")})


@pytest.mark.parametrize(
    ("statement", "name"),
    [
        ("torch.relu(s)", "relu"),
        ("torch.cat([x, s])", "cat"),
        ("torch.add(x, s)", "add"),
        ("torch.add(x, x, out=s)", "add"),
        ("torch.ops.aten.neg(s)", "neg"),
        ("torch.mm(s, x.T, out=x)", "mm"),
        ("F.linear(s, x)", "linear"),
        ("torch.stack([s, x])", "stack"),
        ("x.to_sparse(1).transpose(0, 1)", "transpose"),
        ("x.to_sparse(1).unsqueeze(2)", "unsqueeze"),
        ("x.to_sparse(1) @ s.t()", "matmul"),
        ("s * x", "mul"),
        ("s + s", "add"),
        ("1 + s", "add"),
        ("x == s", "eq"),
        ("x += s", "add"),
        ("x.copy_(s)", "copy_"),
        ("s[0:1]", "getitem"),
        ("x[s]", "index"),
        ("x[:] = s", "setitem"),
        ("torch.result_type(s, x)", "result_type"),
        ("torch.to_dlpack(s)", "dlpack"),
        ("torch.nn.utils.get_total_norm(s)", "get_total_norm"),
        ("s.mean()", "mean"),
        ("s.data", "data"),
        ("x.grad = s", "grad"),
        ("x.backward(s)", "backward"),
        ("torch.nn.Parameter(s)", "Parameter"),
        ("torch.save(s, io.BytesIO())", "save"),
    ],
)
def test_other_ops_are_refused_by_name(statement, name):
    x = torch.ones(2, 3)
    with pytest.raises(NotImplementedError, match=f"{name}.*sparse"):
        exec(statement, {"torch": torch, "F": F, "io": io, "s": sample(), "x": x})
    assert x.sum() == 6


def error_of(name):
    try:
        found = getattr(sample(), name)
        if callable(found):
            found()
    except (TypeError, RuntimeError) as error:
        return error
    return None


def test_each_member_that_is_refused_gives_its_name():
    errors = {name: error_of(name) for name in members(torch.Tensor)}
    refused = {name: x for name, x in errors.items() if isinstance(x, NotImplementedError)}
    assert len(refused) > 400
    assert [name for name, error in refused.items() if not str(error).startswith(f"{name}:")] == []


def test_it_is_imported_at_its_first_use():
    run_python("""
        import sys, c10lite
        assert not [name for name in sys.modules if "sparse" in name]
        assert c10lite.eye(2).to_sparse()._nnz() == 2
    """)


def test_the_older_constructors_and_dsmm():
    indices, values = torch.tensor(INDICES), torch.tensor([1.0, 2, 3, 4])
    matrix = torch.sparse.FloatTensor(indices, values, (2, 3))
    assert isinstance(matrix, torch.sparse.FloatTensor)
    assert not isinstance(matrix, torch.sparse.DoubleTensor)
    assert torch.dsmm(matrix, torch.eye(3)).tolist() == DENSE
    with pytest.raises(TypeError, match="float64"):
        torch.sparse.DoubleTensor(indices, values)


def test_a_batch_of_matrices_is_transposed():
    dense = torch.arange(24.0).view(2, 3, 4)
    assert dense.to_sparse().mT.to_dense().equal(dense.mT)
    with pytest.raises(NotImplementedError, match="mT"):
        _ = dense.to_sparse(2).mT


@pytest.mark.parametrize(
    "expression",
    [
        "a[-1]",
        "a[1][2]",
        "a[0][0]",
        "torch.stack([*a][::-1])",
        "torch.stack([a, b], 1)",
        "torch.stack([a, b], -1)",
        "a.unsqueeze(0).transpose(0, -1)",
        "a.index_select(1, torch.tensor([2, 0, 2]))",
        "a.index_select(0, torch.tensor([]).long())",
        "a * b",
        "a[0] * b[0]",
        "2 * a * 0.25",
        "(a * b).sum(dim=-1)",
        "a @ b.t()",
        "torch.mm(a.t(), b)",
    ],
)
def test_an_op_and_its_derivatives_are_the_strided_ones(expression):
    def compute(first, second, convert=lambda x: x):
        a = torch.sparse_coo_tensor(INDICES, first)
        b = torch.sparse_coo_tensor([[1, 0, 1], [2, 0, 2]], second, (2, 3))
        return eval(expression, {"torch": torch, "a": convert(a), "b": convert(b)}).to_dense()

    values = [torch.arange(1.0, n).requires_grad_() for n in (5, 4)]
    got, want = compute(*values), compute(*values, lambda x: x.to_dense())
    assert got.equal(want)
    gradients = (
        torch.autograd.grad(x.square().sum(), values, materialize_grads=True) for x in (got, want)
    )
    assert all(map(torch.equal, *gradients))


def test_picking_and_multiplying_need_no_memory_for_the_size():
    s = torch.sparse_coo_tensor([[2**40, 5], [2**41, 2**41]], [2, 3])
    assert (s * s).values().tolist() == [9, 4]
    assert (s @ s.t()).values().tolist() == [9, 6, 6, 4]
    assert s.index_select(0, torch.tensor([-1]))[0][2**41].item() == 2


@pytest.mark.parametrize(
    "statement",
    ["s[2]", "s[-3]", "s.transpose(0, 2)", "s.unsqueeze(3)", "s.index_select(0, tensor([2]))"],
)
def test_a_place_out_of_range(statement):
    with pytest.raises(IndexError, match="out of range"):
        eval(statement, {"s": sample(), "tensor": torch.tensor})


def test_a_claim_to_be_coalesced_is_checked():
    assert not sample().coalesce()._coalesced_(False).is_coalesced()
    assert sample().coalesce()._coalesced_(False)._coalesced_(True).is_coalesced()
    with pytest.raises(RuntimeError, match="distinct"):
        sample()._coalesced_(True)


@pytest.mark.parametrize("layout", ["csr", "csc", "bsr", "bsc"])
def test_a_compressed_layout_is_refused_by_name(layout):
    for x in (torch.eye(2), torch.eye(2).to_sparse()):
        with pytest.raises(NotImplementedError, match=f"^to_sparse_{layout}: .*sparse_coo"):
            getattr(x, f"to_sparse_{layout}")()
