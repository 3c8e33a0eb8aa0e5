"""The values and the errors of scaled_dot_product_attention."""

import numpy as np
import pytest

import c10lite as torch
from support import assert_matches, random_array

attention = torch.nn.functional.scaled_dot_product_attention
TOLERANCES = {np.float16: 1e-3, np.float32: 3e-6, np.float64: 1e-13}


def reference(q, k, v, mask=None, is_causal=False, scale=None, enable_gqa=False):
    q, k, v = (array.astype(np.float64) for array in (q, k, v))
    if enable_gqa:
        k, v = (np.repeat(array, q.shape[-3] // array.shape[-3], -3) for array in (k, v))
    scores = q @ k.swapaxes(-1, -2) * (max(q.shape[-1], 1) ** -0.5 if scale is None else scale)
    if mask is not None:
        scores = scores + (np.where(mask, 0, -np.inf) if mask.dtype == bool else mask)
    if is_causal:
        scores = np.where(np.tri(*scores.shape[-2:], dtype=bool), scores, -np.inf)
    weights = np.exp(scores - scores.max(-1, keepdims=True, initial=-1e300))
    return weights / np.maximum(weights.sum(-1, keepdims=True), 1e-300) @ v


def inputs(*shapes, dtype=np.float32):
    return [random_array(shape, dtype, seed) for seed, shape in enumerate(shapes)]


def check(arrays, **options):
    dtype = arrays[0].dtype.type
    actual = attention(*map(torch.from_numpy, arrays), **options)
    expected = reference(*arrays, **options).astype(dtype)
    assert_matches(actual, expected, rtol=TOLERANCES[dtype], atol=TOLERANCES[dtype])


@pytest.mark.parametrize("dtype", TOLERANCES)
@pytest.mark.parametrize("is_causal", [False, True])
@pytest.mark.parametrize(("queries", "keys"), [(1, 30), (5, 800), (29, 29), (400, 390), (130, 7)])
def test_lengths(dtype, is_causal, queries, keys):
    check(inputs((2, queries, 20), (2, keys, 20), (2, keys, 9), dtype=dtype), is_causal=is_causal)


@pytest.mark.parametrize("dtype", TOLERANCES)
@pytest.mark.parametrize("shape", [(), (400,), (130, 1), (130, 400), (2, 1, 1, 400), (3, 130, 400)])
def test_masks_broadcast(dtype, shape):
    arrays = inputs((2, 3, 130, 8), (2, 3, 400, 8), (2, 3, 400, 4), dtype=dtype)
    for mask_dtype in (bool, np.float32, dtype):
        check([*arrays, random_array(shape, mask_dtype, 5)])


@pytest.mark.parametrize("dtype", TOLERANCES)
def test_masked_rows_and_blocks(dtype):
    arrays = inputs((3, 8), (800, 8), (800, 4), dtype=dtype)
    mask = np.zeros((3, 800), bool)
    mask[1, 790:] = mask[2, :5] = True
    check([*arrays, mask])
    assert attention(*map(torch.from_numpy, [*arrays, mask])).tolist()[0] == [0] * 4


@pytest.mark.parametrize(
    "shapes",
    [
        [(2, 1, 4, 8), (3, 5, 8), (5, 6)],
        [(4, 8), (5, 8), (2, 5, 6)],
        [(2, 0, 8), (2, 5, 8), (2, 5, 6)],
        [(2, 4, 8), (2, 0, 8), (2, 0, 6)],
        [(2, 4, 0), (2, 5, 0), (2, 5, 6)],
    ],
)
def test_broadcast_and_empty_inputs(shapes):
    check(inputs(*shapes))


def test_grouped_queries():
    check(inputs((2, 6, 4, 8), (2, 2, 5, 8), (1, 3, 5, 8)), enable_gqa=True, scale=0.3)


def test_strided_inputs():
    q, k, v, mask = inputs((2, 30, 3, 16), (2, 3, 16, 40), (2, 3, 40, 10), (40, 30))
    check([q.swapaxes(1, 2), k.swapaxes(2, 3), v[..., ::2], mask.T])
    check([q.swapaxes(1, 2), k.swapaxes(2, 3), v[..., ::2], (mask > 0).T], is_causal=True)


@pytest.mark.parametrize("dtype", TOLERANCES)
@pytest.mark.parametrize(
    ("order", "strides"),
    [
        ((0, 1, 2, 3), (60, 20, 5, 1)),
        ((0, 2, 1, 3), (60, 5, 15, 1)),
        ((2, 0, 1, 3), (15, 5, 30, 1)),
        ((3, 1, 0, 2), (20, 40, 5, 1)),
    ],
)
def test_the_output_follows_the_order_of_the_query(dtype, order, strides):
    q, k, v = inputs((2, 3, 4, 8), (2, 3, 6, 8), (2, 3, 6, 5), dtype=dtype)
    q = q.transpose(order).copy().transpose(np.argsort(order))
    check([q, k, v])
    assert attention(*map(torch.from_numpy, (q, k, v))).stride() == strides
    assert attention(*map(torch.from_numpy, (q, np.stack([k, k]), v))).stride() == (120, *strides)


def test_large_scores_do_not_overflow():
    keys = np.arange(800, dtype=np.float32)[:, None]
    check([np.array([[200], [-200]], np.float32), keys, keys])


def test_nan_stays_in_its_row():
    q, k, v = inputs((2, 8), (500, 8), (500, 3))
    q[0, 0] = np.nan
    result = attention(*map(torch.from_numpy, (q, k, v))).numpy()
    assert np.isnan(result).tolist() == [[True] * 3, [False] * 3]


@pytest.mark.parametrize(
    ("shapes", "options", "message"),
    [
        ([(8,), (5, 8), (5, 8)], {}, "at least 2 dimensions"),
        ([(4, 7), (5, 8), (5, 8)], {}, "same width"),
        ([(4, 8), (5, 8), (6, 8)], {}, "as many values as keys"),
        ([(4, 4, 8), (2, 5, 8), (2, 5, 8)], {}, "do not broadcast"),
        ([(4, 4, 8), (3, 5, 8), (3, 5, 8)], {"enable_gqa": True}, "must divide"),
        ([(4, 8), (5, 8), (5, 8), (2, 4, 5)], {}, "attn_mask of shape"),
    ],
)
def test_bad_shapes(shapes, options, message):
    with pytest.raises(RuntimeError, match=message):
        attention(*[torch.ones(shape) for shape in shapes], **options)


def test_bad_dtypes_and_dropout():
    x = torch.ones(2, 2)
    with pytest.raises(RuntimeError, match="same dtype"):
        attention(x, x, x.to(torch.float64))
    with pytest.raises(RuntimeError, match="attn_mask must be bool"):
        attention(x, x, x, x.to(torch.int64))
    for p in (-0.1, 1.1, np.nan):
        with pytest.raises(RuntimeError, match="dropout_p must be a probability"):
            attention(x, x, x, dropout_p=p)


@pytest.mark.parametrize("dtype", TOLERANCES)
@pytest.mark.parametrize("is_causal", [False, True])
@pytest.mark.parametrize(("queries", "keys"), [(3, 5), (131, 387)])
def test_dropout_has_the_mask_that_its_state_gives_the_weights(dtype, is_causal, queries, keys):
    q, k, v = inputs((2, 4, queries, 8), (2, keys, 8), (2, keys, 3), dtype=dtype)
    options = {"is_causal": is_causal, "enable_gqa": True}
    torch.manual_seed(11)
    torch.rand(1)
    before = torch.get_rng_state()
    tensors = [torch.from_numpy(array) for array in (q, k, v)]
    output, _, state = torch.ops.aten.native_attention(*tensors, dropout_p=0.3, **options)
    assert state.tolist() == [11, 1]

    torch.set_rng_state(before)
    kept = torch.native_dropout(torch.ones(2, 4, queries, keys), 0.3, True)[1].numpy()
    weights = reference(q, k, np.stack([np.eye(keys)] * 2), **options)
    expected = (weights * kept / 0.7 @ np.repeat(v, 2, 0)).astype(dtype)
    assert_matches(output, expected, rtol=TOLERANCES[dtype], atol=TOLERANCES[dtype])
    torch.set_rng_state(before)
    assert attention(*tensors, dropout_p=0.3, **options).equal(output)


def test_no_dropout_takes_no_draw_and_full_dropout_gives_zeros():
    x, before = torch.ones(2, 2), torch.get_rng_state()
    assert torch.ops.aten.native_attention(x, x, x)[2].tolist() == [0, 0]
    assert torch.get_rng_state().equal(before)
    assert attention(x, x, x, dropout_p=1.0).tolist() == [[0, 0], [0, 0]]


@pytest.mark.parametrize("dtype", TOLERANCES)
@pytest.mark.parametrize("value_width", [0, 3])
def test_logsumexp(dtype, value_width):
    q, k, v = inputs((2, 131, 4), (400, 4), (400, value_width), dtype=dtype)
    mask = random_array((131, 400), bool)
    mask[5] = False
    _, actual, _ = torch.ops.aten.native_attention(*map(torch.from_numpy, (q, k, v, mask)))
    scores = np.where(mask, q.astype(float) @ k.astype(float).T / 2, -np.inf)
    wide = np.promote_types(dtype, np.float32).type
    assert_matches(actual, np.logaddexp.reduce(scores, -1).astype(wide), rtol=TOLERANCES[wide])
