"""The ATen ops that only programs call, each exported alone and held against PyTorch's."""

from math import inf

import pytest
import torch
from torch.utils._pytree import tree_flatten, tree_leaves, tree_unflatten

import c10lite
from aten_lines import resolve
from convert import to_torch
from exporting import assert_same_gradients, assert_same_outputs, our_copies, our_module
from op_table import load_table
from support import ROOT

pytestmark = pytest.mark.filterwarnings("ignore:::(torch|copyreg).*")

GENERATOR = torch.Generator().manual_seed(0)


def x(*shape):
    return torch.randn(shape, generator=GENERATOR).requires_grad_()


def fixed(*shape):
    """Positive, and with no gradient."""
    return torch.rand(shape, generator=GENERATOR) + 0.5


def ints(*values):
    return torch.tensor(values)


def overload(name):
    packet, _, kind = name.partition(".")
    return getattr(getattr(torch.ops.aten, packet), kind or "default")


def call(name, *args, results=slice(None), **kwargs):
    """`results` leaves out those that are only for PyTorch's own backward."""
    return pytest.param(name, args, kwargs, results, id=name)


def attention_weights(make):
    return make(24, 8), make(24), make(8, 8), make(8)


def encoder_layer(use_gelu, norm_first, *mask):
    norms, feed_forward = (
        [fixed(8) for _ in range(4)],
        (fixed(6, 8), fixed(6), fixed(8, 6), fixed(8)),
    )
    weights = attention_weights(lambda *shape: fixed(*shape) - 1)
    options = (use_gelu, norm_first, 1e-5)
    arguments = (fixed(2, 3, 8) * 3, 8, 2, *weights, *options, *norms, *feed_forward, *mask)
    return call("_transformer_encoder_layer_fwd", *arguments)


def multi_head_attention(*options, **kwargs):
    weights = attention_weights(lambda *shape: fixed(*shape) - 1)
    inputs = [fixed(2, 3, 8) * 3 for _ in range(3)]
    return call("_native_multi_head_attention", *inputs, 8, 2, *weights, *options, **kwargs)


def norm_backwards():
    """PyTorch's have derivatives, but ours are fused kernels."""
    grad, given, weight, sizes = fixed(2, 4, 4), fixed(2, 4, 4), fixed(4), (2, 4, 4, 2)
    _, *of_groups = torch.native_group_norm(given, weight, None, *sizes, 1e-5)
    _, *of_rows = torch.native_layer_norm(given, [4], weight, None, 1e-5)
    mask = [True] * 3
    yield call("native_group_norm_backward", grad, given, *of_groups, weight, *sizes, mask)
    yield call("native_layer_norm_backward", grad, given, [4], *of_rows, weight, fixed(4), mask)


FIRST = slice(1)
BATCH_NORM = (x(3, 2, 4), x(2), x(2), fixed(2), fixed(2))
BAGS = (x(5, 3), ints(0, 2, 2, 4, 1), ints(0, 3))
PADDING = torch.tensor([[False, False, True], [False, False, False]])
FUTURE = torch.ones(3, 3, dtype=torch.bool).triu(1)
POOL = ([2, 2], [2, 2], [0, 0])
SYMMETRIC = torch.tensor([[2.0, 1.0], [1.0, -3.0]])

CALLS = [
    call("_adaptive_avg_pool2d", x(2, 2, 5, 4), [3, 2]),
    call("_adaptive_avg_pool2d_backward", x(2, 2, 3, 2), fixed(2, 2, 5, 4)),
    call("_adaptive_avg_pool3d", x(1, 2, 5, 4, 3), [3, 2, 2]),
    call("_cdist_forward", x(3, 4), x(2, 4), 1.5, None),
    call("_conj", fixed(3) * (1 + 2j)),
    call("_conj_physical", fixed(3) * (1 + 2j)),
    call("_convolution", x(1, 2, 5), x(3, 2, 2), x(3), [2], [1], [1], False, [0], 1, *[False] * 4),
    call("_embedding_bag", *BAGS, False, 1, False, None, False, 2, results=FIRST),
    call("_embedding_bag", *BAGS, False, 0, False, x(5), results=FIRST),
    call("_embedding_bag_forward_only", fixed(5, 3), *BAGS[1:], False, 2, results=FIRST),
    call("_int_mm", ints([100, -128], [3, 4]).char(), ints([100], [127]).char()),
    call("_is_all_true", PADDING),
    call("_is_any_true", PADDING),
    call("_linalg_det", x(2, 3, 3), results=FIRST),
    call("_linalg_eigh", SYMMETRIC, results=FIRST),
    call("_linalg_eigh", SYMMETRIC, "U", False),
    call("_linalg_slogdet", x(3, 3), results=slice(2)),
    call("_linalg_solve_ex", x(3, 3), x(3, 2), results=slice(0, 4, 3)),
    call("_linalg_svd", x(3, 2), results=slice(1, 2)),
    call("_linalg_svd", fixed(3, 2), False, False),
    call("_log_softmax", x(3, 4), 0, False),
    call("_logcumsumexp", fixed(3, 4), 1),
    call("_native_batch_norm_legit", *BATCH_NORM, True, 0.3, 1e-3),
    call("_native_batch_norm_legit.no_stats", x(3, 2, 4), None, None, True, 0.3, 1e-3),
    call("_native_batch_norm_legit_functional", *BATCH_NORM, True, 0.3, 1e-3),
    call("_native_batch_norm_legit_no_training", *BATCH_NORM, 0.3, 1e-3),
    call("_pdist_forward", x(4, 3), 3.0),
    call("_safe_softmax", torch.tensor([[1.0, -inf, 2.0], [-inf] * 3], requires_grad=True), -1),
    call("_softmax", x(3, 4), -1, False),
    call("_to_copy", x(2, 3, 2, 2), dtype=torch.float64, memory_format=torch.channels_last),
    call("_trilinear", x(2, 3), x(5, 3, 4), x(2, 4), [1, 3], [0], [1, 2], [2, 3]),
    call("_trilinear", x(2, 3), x(3, 4), x(2, 4), [2], [0], [1], [1]),
    call("_unsafe_index.Tensor", x(3, 4), [None, ints(3, 0, 3)]),
    call("_unsafe_index_put", x(3, 4), [ints(2, 2)], x(2, 4), True),
    call("_unsafe_view", x(3, 4), [2, -1]),
    call("_weight_norm", x(3, 4, 2), x(1, 4, 1), 1),
    call("_weight_norm", x(3, 4), x(), -1),
    call("_weight_norm_interface", x(3, 4), x(3, 1), results=FIRST),
    call("alias", x(2, 3)),
    call("alias", x()),
    call("alias_copy", x(2, 3)),
    call("as_strided_copy", x(3, 4), [2, 2], [1, 3], 2),
    call("avg_pool2d_backward", x(1, 2, 2, 2), fixed(1, 2, 4, 5), *POOL, False, True, None),
    call("copy", fixed(2, 3).double(), fixed(3)),
    call("detach_copy", fixed(2, 3)),
    call("diagonal_copy", x(3, 4), 1),
    call("embedding_dense_backward", fixed(3, 2), ints(3, 0, 3), 4, -1, True),
    call("embedding_dense_backward", x(3, 2), ints(3, 0, 3), 4, 0, False),
    call("embedding_renorm", fixed(4, 3), ints(3, 0), 1.0, 2.0),
    call("expand_copy", x(3, 1), [2, -1, 4]),
    call("fill.Tensor", fixed(2, 3), x()),
    call("narrow_copy", fixed(3, 4), 1, 1, 2),
    call("native_batch_norm", *BATCH_NORM, True, 0.3, 1e-3),
    call("native_channel_shuffle", fixed(1, 6, 2), 2),
    call("native_dropout", x(2, 3), 0.5, False),
    call("native_dropout", x(2, 3), 1.0, None),
    call("native_group_norm", x(2, 4, 3), x(4), x(4), 2, 4, 3, 2, 1e-3, results=FIRST),
    call("native_group_norm", fixed(2, 4, 3), None, None, 2, 4, 3, 2, 1e-3),
    call("native_layer_norm", x(2, 4, 3), [4, 3], x(4, 3), None, 1e-3),
    call("nonzero_static", ints([0, 1], [2, 3]), size=2),
    call("nonzero_static", ints([0, 1], [2, 3]), size=5, fill_value=7),
    call("norm_except_dim", x(3, 4), 1, 1),
    call("norm_except_dim", x(3)),
    call("pad_sequence", [x(2, 3), x(4, 3)]),
    call("pad_sequence", [x(3), x(1)], True, 2.5, "left"),
    call("permute_copy", x(2, 3, 4), [2, 0, 1]),
    # PyTorch takes this gradient from the noise that was given, not from what it drew.
    call("rrelu_with_noise_functional", fixed(3, 4) - 1, fixed(3, 4), 0.25, 0.25, True),
    call("select_copy.int", x(3, 4), 1, -1),
    call("slice_copy.Tensor", x(3, 5), 1, 1, None, 2),
    call("split_copy.Tensor", x(5, 2), 2),
    call("split_with_sizes_copy", x(2, 5), [1, 4], 1),
    call("squeeze_copy", x(1, 2, 1)),
    call("squeeze_copy.dim", x(1, 2, 1), 2),
    call("squeeze_copy.dims", x(1, 2, 1), [0, 1]),
    call("t_copy", x(2, 3)),
    call("transpose_copy.int", x(2, 3, 4), 0, -1),
    call("unbind_copy.int", x(2, 3), 1),
    call("unfold_copy", x(2, 5), 1, 3, 2),
    call("unsqueeze_copy", x(2, 3), 1),
    call("view_copy", x(2, 3), [3, 2]),
    call("zero", fixed(2, 3)),
    call(
        "_scaled_dot_product_flash_attention_for_cpu",
        *(x(2, 2, 3, 4), x(2, 2, 5, 4), x(2, 2, 5, 4)),
        attn_mask=fixed(3, 5),
        scale=0.3,
    ),
    call(
        "convolution_backward",
        *(x(2, 4, 3), x(2, 2, 5), x(4, 1, 2), [4], [2], [1], [1], False, [0], 2, [True] * 3),
    ),
    call(
        "convolution_backward",
        *(x(2, 3, 7), x(2, 2, 3), x(2, 3, 2), None, [2], [0], [1], True, [1], 1),
        [True, True, False],
        results=slice(2),
    ),
    call(
        "max_pool2d_with_indices_backward",
        *(x(1, 1, 1, 2), fixed(1, 1, 2, 4), *POOL, [1, 1], False, ints([[[5, 2]]])),
    ),
    encoder_layer(True, False),
    encoder_layer(False, True, PADDING, 1),
    multi_head_attention(FUTURE, True, True, 0),
    multi_head_attention(PADDING, True, False, 1),
    multi_head_attention(None, False, results=FIRST),
    *norm_backwards(),
]


class OneCall(torch.nn.Module):
    """The tensors among the arguments are its inputs."""

    def __init__(self, name, args, kwargs, results=slice(None)):
        super().__init__()
        self.op, self.results = overload(name), results
        leaves, self.nesting = tree_flatten((args, kwargs))
        self.constants = [... if torch.is_tensor(leaf) else leaf for leaf in leaves]

    def forward(self, *tensors):
        given = iter(tensors)
        leaves = [next(given) if leaf is ... else leaf for leaf in self.constants]
        args, kwargs = tree_unflatten(leaves, self.nesting)
        return tree_leaves(self.op(*args, **kwargs))[self.results]

    def exported(self, tensors):
        program = torch.export.export(self, tuple(tensors))
        assert self.op in [node.target for node in program.graph.nodes]
        return our_module(program)


def test_all_of_core_aten_is_reachable():
    spellings = resolve(load_table(sorted((ROOT / "libc10lite/src/ops").rglob("*.toml"))))
    schemas = [x for x in torch._C._jit_get_all_schemas() if x.name.startswith("aten::")]
    names = {f"{x.name[6:]}.{x.overload_name}".rstrip(".") for x in schemas}
    core = {name for name in names if torch.Tag.core in overload(name).tags}
    assert len(core) > 180
    assert sorted(core - {*spellings.lines, *spellings.own}) == []


@pytest.mark.parametrize(("name", "args", "kwargs", "results"), CALLS)
def test_results_and_gradients(name, args, kwargs, results):
    model = OneCall(name, args, kwargs, results)
    given = filter(torch.is_tensor, tree_leaves((args, kwargs)))
    theirs = [each.detach().clone().requires_grad_(each.requires_grad) for each in given]
    module, ours = model.exported(theirs), our_copies(theirs)
    wanted = [i for i, each in enumerate(theirs) if each.requires_grad]
    leaves = {i: ours[i].requires_grad_() for i in wanted}, {i: theirs[i] for i in wanted}
    outputs = assert_same_outputs(module(*ours), model(*theirs))
    assert_same_outputs(ours, theirs)
    if wanted:
        assert assert_same_gradients(*outputs, *leaves) == len(wanted)


@pytest.mark.parametrize(
    ("name", "args"),
    [
        ("uniform", (2.0, 5.0)),
        ("normal_functional", (1.0, 3.0)),
        ("log_normal", (0.5, 0.3)),
        ("cauchy", (4.0, 0.5)),
        ("exponential", (3.0,)),
        ("geometric", (0.02,)),
        ("random", ()),
        ("random.to", (100,)),
    ],
)
def test_draws_have_the_quartiles_of_pytorchs(name, args):
    torch.manual_seed(0)
    c10lite.manual_seed(0)
    zeros = torch.zeros(50_000)
    model, (given,) = OneCall(name, (zeros, *args), {}), our_copies([zeros])
    (ours,), (theirs,) = model.exported([zeros])(given), model(zeros)
    quartiles = torch.tensor([0.25, 0.5, 0.75])
    expected = theirs.quantile(quartiles)
    limit = (expected[2] - expected[0]).item() / 20
    torch.testing.assert_close(to_torch(ours).quantile(quartiles), expected, rtol=0, atol=limit)
    assert not given.any()


@pytest.mark.parametrize(("shape", "ends"), [((5, 4), [2, 2, 5]), ((3, 2, 4), None)])
def test_grouped_mm(shape, ends):
    """It is called directly, since PyTorch exports it only in bfloat16."""
    theirs = [fixed(*shape), fixed(3, 4, 4), *([ints(*ends).int()] if ends else [])]
    assert_same_outputs(
        c10lite.ops.aten._grouped_mm(*our_copies(theirs)), torch._grouped_mm(*theirs)
    )


def test_empty_permuted_has_pytorchs_strides():
    model = OneCall("empty_permuted", ([2, 3, 4], [1, 2, 0]), {})
    (ours,), (theirs,) = model.exported([])(), model()
    assert (ours.shape, ours.stride()) == (theirs.shape, theirs.stride())


def test_a_decomposed_factorization_is_checked():
    model = OneCall("linalg_inv", (SYMMETRIC,), {})
    module = our_module(torch.export.export(model, (SYMMETRIC,)).run_decompositions())
    assert_same_outputs(module(*our_copies([SYMMETRIC])), model(SYMMETRIC))
    with pytest.raises(c10lite.linalg.LinAlgError, match="inv could not factorize"):
        module(c10lite.ones(2, 2))
