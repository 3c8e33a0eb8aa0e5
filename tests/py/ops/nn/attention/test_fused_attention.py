"""The attention and the rotary embedding of optimized programs."""

import numpy as np
import pytest

import c10lite as torch
from support import assert_matches, random_array

aten = torch.ops.aten
LENGTHS = [(1, 1), (1, 37), (2, 700), (5, 16), (23, 23), (50, 300), (131, 70), (3, 0), (40, 0)]


def tensors(*shapes):
    return [torch.from_numpy(random_array(x, np.float32, seed)) for seed, x in enumerate(shapes)]


def inputs(queries, keys, heads=4, key_heads=2, width=32):
    return tensors((2, heads, queries, width), *[(2, key_heads, keys, width)] * 2)


def check(query, key, value, mask=None, is_causal=False, scale=None):
    actual = aten.fused_attention(query, key, value, mask, is_causal, scale)
    wide = [x.double() for x in (query, key, value)]
    expected = torch.nn.functional.scaled_dot_product_attention(
        *wide, mask, is_causal=is_causal, scale=scale, enable_gqa=True
    )
    assert_matches(actual.contiguous(), expected.float().numpy(), rtol=3e-6, atol=3e-6)
    assert actual.transpose(1, 2).is_contiguous()


@pytest.mark.parametrize("is_causal", [False, True])
@pytest.mark.parametrize(("heads", "key_heads"), [(2, 2), (6, 2), (7, 1)])
@pytest.mark.parametrize(("queries", "keys"), LENGTHS)
def test_lengths(queries, keys, heads, key_heads, is_causal):
    check(*inputs(queries, keys, heads, key_heads), is_causal=is_causal)


@pytest.mark.parametrize("queries", [1, 19])
@pytest.mark.parametrize(("width", "value_width"), [(0, 3), (1, 1), (20, 70), (64, 64), (300, 130)])
def test_widths(queries, width, value_width):
    check(*tensors((1, 2, queries, width), (1, 2, 45, width), (1, 2, 45, value_width)))


@pytest.mark.parametrize("as_floats", [False, True])
@pytest.mark.parametrize("shared", [(), (1,), (2,), (0, 1, 2), (3,)])
@pytest.mark.parametrize(("queries", "keys"), LENGTHS)
def test_masks(queries, keys, shared, as_floats):
    shape = [1 if dim in shared else size for dim, size in enumerate((2, 4, queries, keys))]
    noise, ends = tensors(shape, [*shape[:3], 1])
    filled = torch.arange(shape[3]) < (ends + 0.5) * shape[3] / 2
    for mask in (noise > 0, filled, filled.mT.contiguous().mT, torch.ones_like(filled)):
        check(*inputs(queries, keys), noise.where(mask, -np.inf) if as_floats else mask)
    check(*inputs(queries, keys), noise * (noise > 1) if as_floats else filled, is_causal=True)


@pytest.mark.parametrize("queries", [1, 30])
def test_a_finite_mask_hides_no_key(queries):
    query, key, value = inputs(queries, 40, key_heads=4)
    lowest = torch.full((40,), torch.finfo(torch.float32).min)
    result = aten.fused_attention(query, key, value, lowest, False, None)
    expected = value.mean(2, keepdim=True).expand_as(result).contiguous()
    assert_matches(result.contiguous(), expected.numpy(), rtol=3e-6, atol=3e-6)


@pytest.mark.parametrize("queries", [1, 30])
def test_layouts_and_broadcasting(queries):
    query, key, value = inputs(queries, 50)
    check(*(x.mT.contiguous().mT for x in (query, key, value)), scale=-0.2)
    check(*(x.transpose(1, 2).contiguous().transpose(1, 2) for x in (query, key, value)))
    check(query[:1], key, value[:1, :1])
    check(query, key[:, :1], value, torch.tensor(True))


@pytest.mark.parametrize("queries", [1, 30])
def test_keys_after_the_last_visible_one_are_not_read(queries):
    query, key, value = inputs(queries, 600)
    expected = aten.fused_attention(query, key[:, :, :21], value[:, :, :21], None, False, None)
    key[:, :, 21:] = value[:, :, 21:] = np.nan
    mask = torch.arange(600) < 21
    assert torch.equal(aten.fused_attention(query, key, value, mask, False, None), expected)


@pytest.mark.parametrize("queries", [1, 30])
def test_nan_spreads_to_its_own_query(queries):
    query, key, value = inputs(queries, 20)
    query[0, 1, 0, 3] = np.nan
    result = aten.fused_attention(query, key, value, None, False, None)
    assert torch.equal(result.isnan(), query.isnan().any(-1, keepdim=True).expand_as(result))


@pytest.mark.parametrize("queries", [1, 9])
@pytest.mark.parametrize("rise", [0, 30])
def test_many_keys_stay_accurate(queries, rise):
    key = torch.linspace(0, rise, 200_000).reshape(1, 1, -1, 1)
    check(torch.ones(1, 1, queries, 1), key, torch.full_like(key, 1.1))


def test_attention_errors():
    query, key, value = inputs(3, 5)
    for arguments, message in [
        ((query[0], key[0], value[0], None), "needs 4 dimensions"),
        ((query.half(), key.half(), value.half(), None), "must be float32"),
        ((query[:, :3], key, value, None), "must divide"),
        ((query, key, value[:, :, :4], None), "as many values"),
        ((query, key, value, torch.ones(4)), "does not broadcast"),
    ]:
        with pytest.raises(RuntimeError, match=message):
            aten.fused_attention(*arguments, False, None)


@pytest.mark.parametrize("width", [0, 2, 32, 70])
def test_rotary_embedding_has_the_bits_of_separate_ops(width):
    x, cos, sin = tensors((2, 150, 3, width), (2, 1, 150, width), (150, width))
    x = x.transpose(1, 2)
    for self, along, across in [
        (x, cos, sin),
        (x.mT.contiguous().mT, cos[..., :1], sin.T.contiguous().T),
        (x[0, 0, 0], sin[1], torch.tensor(0.5)),
    ]:
        turned = torch.cat([-self[..., width // 2 :], self[..., : width // 2]], -1)
        expected = self * along + turned * across
        assert torch.equal(aten.rotary_embedding(self, along, across), expected)


def test_rotary_embedding_errors():
    x = torch.ones(3, 4)
    for arguments, message in [
        ((x.T, x.T, x.T), "even size"),
        ((x[0], x, x[0]), "cos of shape"),
        ((x, x, x.double()), "sin must be float32"),
    ]:
        with pytest.raises(RuntimeError, match=message):
            aten.rotary_embedding(*arguments)
