import numpy as np
import pytest

import c10lite as torch
import c10lite.nn.functional as F
from nn_checks import assert_close
from support import random_array

WIDTH, HEADS = 6, 2
X, MEMORY = (random_array((n, 2, WIDTH), "float64", n) for n in (3, 4))
PACKED, BIAS, OUT = (random_array(s, "float64") / 3 for s in [(18, WIDTH), (18,), (WIDTH, WIDTH)])


def attend(query, key, **options):
    q = torch.from_numpy(query)
    k = q if key is query else torch.from_numpy(key)
    packed, bias, out = map(torch.from_numpy, (PACKED, BIAS, OUT))
    usual = {"bias_k": None, "bias_v": None, "add_zero_attn": False, "dropout_p": 0.0}
    usual |= {"out_proj_weight": out, "out_proj_bias": None}
    return F.multi_head_attention_forward(q, k, k, WIDTH, HEADS, packed, bias, **usual | options)


def by_definition(query, key, is_hidden):
    q, k, v = (
        (x @ PACKED.T + BIAS).reshape(len(x), -1, 3, HEADS, 3)[:, :, i]
        for i, x in enumerate((query, key, key))
    )
    weights = np.exp(np.einsum("qbhe,kbhe->bhqk", q, k) / 3**0.5) * ~is_hidden
    weights /= weights.sum(-1, keepdims=True)
    return np.einsum("bhqk,kbhe->qbhe", weights, v).reshape(query.shape) @ OUT.T, weights.mean(1)


@pytest.mark.parametrize("need_weights", [False, True])
def test_masks_hide_keys(need_weights):
    later, padding = ~np.tri(3, 4, 1, bool), np.arange(4) >= np.array([[4], [2]])
    masks = {"attn_mask": torch.from_numpy(later), "key_padding_mask": torch.from_numpy(padding)}
    output, weights = attend(X, MEMORY, need_weights=need_weights, **masks)
    expected = by_definition(X, MEMORY, later | padding[:, None, None])
    assert_close(output, expected[0], np.float64)
    if need_weights:
        assert_close(weights, expected[1], np.float64)
    else:
        assert weights is None


def test_causal_self_attention_with_no_batch():
    x, later = X[:, 0], ~np.tri(3, dtype=bool)
    output, _ = attend(x, x, attn_mask=torch.from_numpy(later), is_causal=True, need_weights=False)
    assert_close(output, by_definition(x, x, later)[0], np.float64)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"is_causal": True}, RuntimeError, "is_causal describes attn_mask"),
        ({"attn_mask": torch.zeros(4, 3)}, RuntimeError, r"not \[4, 3\]"),
        ({"attn_mask": torch.zeros(3, 4).long()}, AssertionError, "bool or floating point"),
        ({"key_padding_mask": torch.zeros(4)}, AssertionError, r"shape \[2, 4\]"),
        ({"use_separate_proj_weight": True}, AssertionError, "projects q is None"),
        ({"bias_k": torch.zeros(WIDTH)}, AssertionError, "go together"),
        ({"static_k": torch.zeros(4, 4, 4)}, AssertionError, r"not \[4, 4, 4\]"),
    ],
)
def test_bad_arguments(options, error, message):
    with pytest.raises(error, match=f"multi_head_attention_forward: .*{message}"):
        attend(X, MEMORY, **options)
