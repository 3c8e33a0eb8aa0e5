"""Each kernel beside PyTorch's at odd sizes above its grain, which op_db's samples never reach."""

import pytest
import torch

import c10lite
from compare import Call
from convert import name_of

FLOATS = [torch.float32, torch.float64, torch.float16, torch.bfloat16]
INTEGERS = [torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64]
NUMBERS = FLOATS + INTEGERS
COMPLEX = [torch.complex64, torch.complex128]
ROWS, COLUMNS = 389, 523


@pytest.fixture(autouse=True)
def three_threads_and_a_seed():
    c10lite.set_num_threads(3)
    torch.manual_seed(0)


def values(dtype, *shape, low=-4, high=4):
    if dtype == torch.bool:
        return torch.rand(shape) < 0.5
    if dtype.is_complex:
        return torch.randn(shape, dtype=dtype)
    if dtype.is_floating_point:
        return torch.empty(shape, dtype=torch.float64).uniform_(low, high).to(dtype)
    return torch.randint(max(low, 0) if dtype == torch.uint8 else low, high, shape).to(dtype)


def layouts(dtype, **bounds):
    yield values(dtype, ROWS, COLUMNS, **bounds)
    yield values(dtype, COLUMNS, ROWS, **bounds).t()
    yield values(dtype, ROWS + 1, 2 * COLUMNS + 1, **bounds)[1:, 1::2]


def agree(expression, **tensors):
    """`t` is the library and `F` its nn.functional."""

    def form(library, **arguments):
        return eval(expression, {"t": library, "F": library.nn.functional, **arguments})

    call = Call(form, (), tensors)
    assert not call.torch_raised, call.theirs
    call.check()


def cases(*groups):
    """From pairs of dtypes and lines of expressions, which are separated by semicolons."""
    return pytest.mark.parametrize(
        ("expression", "dtype"),
        [
            pytest.param(expression.strip(), dtype, id=f"{expression.strip()}-{name_of(dtype)}")
            for dtypes, text in groups
            for expression in text.split(";")
            for dtype in dtypes
        ],
    )


@cases(
    (
        FLOATS,
        """x.reciprocal(); x.abs().sqrt(); x.abs().rsqrt(); x.exp(); x.exp2(); x.expm1(); x.log();
        x.log2(); x.log10(); x.log1p(); x.sin(); x.cos(); x.tan(); x.asin(); x.acos(); x.atan();
        x.sinh(); x.cosh(); x.tanh(); x.erf(); x.sigmoid(); x.floor(); x.ceil(); x.round();
        x.trunc(); x.log().isnan(); x.round().reciprocal().isinf(); x.log().isfinite();
        x.round().reciprocal().nan_to_num(); F.leaky_relu(x); F.elu(x); F.gelu(x); F.silu(x);
        F.gelu(x, approximate='tanh'); F.softplus(x); x.pow(0.7); x.pow(-2); 1.5 ** x""",
    ),
    (
        NUMBERS,
        """x.abs(); -x; x.sign(); x.square(); x.relu(); x.clamp(1, 2); x.logical_not(); x ** 3;
        x.double(); x.bfloat16(); x.bool(); x.abs().int(); x.clone().fill_(3); x.flip(0, 1);
        x.roll((5, -7), (0, 1)); x.tril(3); x.triu(-2); x.repeat(2, 3); x.repeat_interleave(3, 1);
        F.pad(x, (1, 2, -3, 4), value=2); t.cat([x, x[:, 3:]], 1); t.stack([x, x], 2)""",
    ),
    (INTEGERS, "~x"),
    (COMPLEX, "x.abs(); x.conj(); -x; x.real + x.imag"),
)
def test_one_operand(expression, dtype):
    for x in layouts(dtype):
        agree(expression, x=x)


@cases(
    (
        NUMBERS,
        """x + y; x.sub(y, alpha=2); x * y; x / y; x // y; x % y; x.fmod(y); x.maximum(y);
        x.div(y, rounding_mode='trunc'); x.minimum(y); x == y; x != y; x < y; x <= y; x > y;
        x >= y; x.logical_and(y); x.logical_or(y); x.logical_xor(y); t.where(x > y, x, y);
        x.masked_fill(x > y, 1); x.clamp(y, y + 1); x.addcmul(x, y, value=2); x.isclose(y, 0.25);
        y ** x.abs(); x.clone().mul_(y)""",
    ),
    (FLOATS, "x.atan2(y); x.lerp(y, 0.25); x.addcdiv(x, y)"),
    (INTEGERS, "x & y; x | y; x ^ y; x << y; x >> y"),
    (COMPLEX, "x + y; x - y; x * y; x / y; x == y"),
)
def test_two_operands(expression, dtype):
    others = [(ROWS, COLUMNS), (COLUMNS,), (ROWS, 1)]
    for x, shape in zip(layouts(dtype), others, strict=True):
        agree(expression, x=x, y=values(dtype, *shape, low=1))


@cases(
    (
        NUMBERS,
        """x.sum(d); x.amax(d); x.amin(d); x.max(d); x.min(d); x.argmax(d); x.argmin(d);
        (x > 2).any(d); (x > -4).all(d); x.count_nonzero(d); x.sign().prod(d); x.cumsum(d);
        x.sort(dim=d, stable=True); x.argsort(dim=d, descending=True, stable=True);
        x.topk(7, d).values; x.topk(300, d, False).values; x.logsumexp(d); x.sum(); x.argmax();
        x.flatten().sort(stable=True); x.flatten().topk(50).values; x.flatten().sign().cumsum(0)""",
    ),
    (
        FLOATS,
        """x.mean(d); x.var(d); x.std(d); x.norm(2, d); x.norm(1, d); x.norm(2.5, d); x.var();
        x.softmax(d); x.log_softmax(d); F.normalize(x, dim=d); F.cosine_similarity(x, x + 1, d)""",
    ),
    (COMPLEX, "x.sum(d)"),
)
def test_along_a_dimension(expression, dtype):
    for x in layouts(dtype):
        for d in (0, 1):
            agree(expression, x=x, d=d)


@cases(
    (
        [torch.float32, torch.float64, torch.int8, torch.int64],
        """x[rows]; x[:, rows]; x[rows, rows]; x[x > 1]; x.index_select(1, rows);
        x.gather(1, cells); x.masked_select(x > 0); x.nonzero(); x.scatter(1, cells, x);
        x.scatter_add(1, cells, x); x.scatter(0, cells, 3); x.index_add(0, rows[:ROWS], x);
        F.embedding(cells[:9], x);
        x.index_put((rows[:ROWS],), x, accumulate=True); x.index_put((x > 0,), x[0, 0]);
        x.repeat_interleave(rows[:ROWS] % 3, 0)""".replace("ROWS", str(ROWS)),
    ),
    (
        [torch.int64],
        "F.one_hot(rows); cells.flatten().bincount(); cells.flatten().bincount(x.flatten())",
    ),
)
def test_indexing(expression, dtype):
    rows, cells = torch.randint(ROWS, (1001,)), torch.randint(ROWS, (ROWS, COLUMNS))
    for x in layouts(dtype):
        agree(expression, x=x, rows=rows, cells=cells)


@cases(
    (
        [*FLOATS, torch.int32],
        """x @ w.t(); x[:1] @ w.t(); x[:7] @ w.t(); x.t() @ x; x.mv(w[0]);
        x.flatten().dot(x.flatten());
        w[0].outer(w[1]); F.linear(x, w, w[:, 0]); t.addmm(w[:, 0], x, w.t(), beta=2, alpha=3);
        x[:385].unflatten(0, (5, 77)) @ w[:130].unflatten(0, (5, 26)).mT;
        t.einsum('ij,kj->ki', x, w)""",
    ),
    (FLOATS[:2], "t.cdist(x, w); t.cdist(x, w, 1); t.cdist(x[:50], w, 2.5)"),
)
def test_products(expression, dtype):
    for x in layouts(dtype, low=0, high=2):
        agree(
            expression,
            x=x / 8 if dtype == torch.float16 else x,
            w=values(dtype, 131, COLUMNS, low=0),
        )


@cases(
    (
        FLOATS,
        """F.layer_norm(x, (523,), w, w); F.rms_norm(x, (523,), w); F.cross_entropy(x, labels);
        F.cross_entropy(x, labels, w.abs(), reduction='none', label_smoothing=0.1);
        F.cross_entropy(x, x.softmax(1)); F.nll_loss(x, labels); F.mse_loss(x, x * x / 9);
        F.l1_loss(x, x * x); F.binary_cross_entropy_with_logits(x, x.flip(0).sigmoid());
        F.batch_norm(x, None, None, w, w, True)""",
    )
)
def test_rows(expression, dtype):
    labels = torch.randint(COLUMNS, (ROWS,))
    for x in layouts(dtype):
        agree(expression, x=x, w=values(dtype, COLUMNS), labels=labels)


@cases(
    (
        FLOATS,
        """F.conv2d(x, k, b[:19], padding=1); F.conv2d(x, k, None, (2, 3), (0, 2), (2, 1));
        F.conv2d(x, k[:, :, :1, :1]); F.conv2d(x, k[:18, :6], groups=3, padding='same');
        F.conv2d(x, k[:18, :1], b[:18], groups=18); F.conv1d(x.flatten(2), k[..., 0], stride=2);
        F.max_pool2d(x, 3, 2, 1, return_indices=True); F.max_pool2d(x, 2, ceil_mode=True);
        F.avg_pool2d(x, 3, 1, 1, count_include_pad=False); F.adaptive_avg_pool2d(x, (7, 5));
        F.adaptive_avg_pool2d(x, 1); F.group_norm(x, 6, b[:18], b[1:]);
        F.batch_norm(x, b[:18], b[1:], b[:18], b[1:]);
        F.batch_norm(x, b[:18], b[1:] + 1, training=True)""",
    )
)
def test_images(expression, dtype):
    x = values(dtype, 3, 18, 61, 67, low=0, high=1)
    kernel, bias = values(dtype, 19, 18, 3, 3, low=0, high=1), values(dtype, 19, low=1)
    for layout in (x, x.contiguous(memory_format=torch.channels_last)):
        agree(expression, x=layout, k=kernel, b=bias)


@cases(
    (
        FLOATS,
        """F.conv3d(x, k, b, padding=1); F.conv3d(x, k[:, :, :1, :1, :1]);
        F.conv3d(x, k[:, :1], None, (2, 1, 3), (0, 2, 1), (2, 1, 1), 7);
        F.conv_transpose2d(x[:, :, 0], k[:, :, 0], b, (2, 3), 1, (1, 2));
        F.conv_transpose1d(x.flatten(2), k[:, :, 0, 0], b, 4, 1, 3, dilation=2);
        F.max_pool3d(x, 3, 2, 1, return_indices=True); F.max_pool3d(x, 2, ceil_mode=True);
        F.max_pool1d(x.flatten(2), 5, 3, 2); F.avg_pool1d(x.flatten(2), 5, 3, 2);
        F.adaptive_max_pool3d(x, (4, 7, 5), True); F.adaptive_max_pool1d(x.flatten(2), 1, True);
        F.adaptive_avg_pool3d(x, (4, 7, 5)); F.unfold(x.flatten(1, 2), 3, 2, 1, (1, 2));
        F.max_unpool3d(*F.max_pool3d(x, 2, return_indices=True), 2, None, 0, x.shape)""",
    ),
    (
        FLOATS[:2],  # PyTorch lacks the half types for these, or sums in them
        """F.conv_transpose3d(x, k, b, 2, 1, 1); F.avg_pool3d(x, 3, 1, 1, count_include_pad=False);
        F.lp_pool3d(x, 3, 2); F.fold(x.reshape(3, 63, -1), (31, 39), 3)""",
    ),
)
def test_volumes(expression, dtype):
    x = values(dtype, 3, 7, 9, 29, 37, low=0, high=1)
    kernel, bias = values(dtype, 7, 7, 3, 3, 3, low=0, high=1), values(dtype, 7, low=1)
    for layout in (x, x.contiguous(memory_format=torch.channels_last_3d)):
        agree(expression, x=layout, k=kernel, b=bias)


@cases(
    (
        FLOATS,
        """F.scaled_dot_product_attention(q, k, v, enable_gqa=True);
        F.scaled_dot_product_attention(q[:, :2], k, v, is_causal=True);
        F.scaled_dot_product_attention(q[:, :2], k, v, mask);
        F.scaled_dot_product_attention(q[:, :2], k, v, mask > 0, scale=0.05)""",
    )
)
def test_attention(expression, dtype):
    shapes = {"q": (2, 4, 261, 41), "k": (2, 2, 799, 41), "v": (2, 2, 799, 41), "mask": (261, 799)}
    agree(
        expression,
        **{name: values(dtype, *shape, low=-1, high=2) for name, shape in shapes.items()},
    )


@cases(
    (NUMBERS, "t.arange(100, dtype=d).repeat(2003); t.eye(523, 389, dtype=d)"),
    (FLOATS, "t.linspace(-3, 9, 200_003, dtype=d); t.arange(0, 9, 3e-5, dtype=d)"),
)
def test_ranges(expression, dtype):
    if dtype == torch.float16 and "linspace" in expression:
        # PyTorch counts the steps in float16 here, and gives NaN from the 65,520th on.
        expression = (
            f"{expression} if t.__name__ == 'c10lite' else t.linspace(-3, 9, 200_003).half()"
        )
    agree(expression, d=dtype)


@cases(
    (
        [*FLOATS, torch.uint8, torch.complex128],
        """F.pad(x, (5, 3, 2, -1), mode); F.pad(x.flatten(2), (700, 1), mode);
        F.pad(x[None], (1, 1, 0, 2, 3, 1), mode)""",
    )
)
def test_padding(expression, dtype):
    x = values(dtype, 3, 18, 61, 67)
    for layout in (x, x.contiguous(memory_format=torch.channels_last)):
        for mode in ("reflect", "replicate", "circular"):
            agree(expression, x=layout, mode=mode)
            if dtype in FLOATS[:2]:
                agree(gradient_of(expression), x=layout, mode=mode)


def gradient_of(expression):
    """That of half the sum of its squares, by `x`."""
    gradient = f"t.autograd.grad((y := {expression}), x, y.detach())[0]"
    return f"(lambda x: {gradient})(x.detach().requires_grad_())"


@cases(
    (
        [torch.float32, torch.float64, torch.bfloat16, torch.int8, torch.int64],
        """x.scatter_reduce(1, cells, x.flip(0), 'amax'); x.masked_scatter(x > 0, x);
        x.scatter_reduce(0, cells, x.flip(0), 'amin', include_self=False);
        x.scatter_reduce(1, cells, x.sign(), 'prod', include_self=False);
        x.index_reduce(0, cells[:, 0], x, 'amax'); x.masked_scatter(x[:, :1] > 0, x)""",
    ),
    (
        FLOATS,
        """F.embedding_bag(cells[:, :9], x, mode='max');
        F.embedding_bag(cells[:5], x, padding_idx=3);
        F.embedding_bag(cells[:, :9], x, mode='sum', per_sample_weights=x[:, :9])""",
    ),
)
def test_reducing_through_indices(expression, dtype):
    cells = torch.randint(ROWS, (ROWS, COLUMNS))
    for x in layouts(dtype):
        agree(expression, x=x, cells=cells)
        if dtype == torch.float64 and "embedding_bag" in expression:
            agree(gradient_of(expression), x=x, cells=cells)
