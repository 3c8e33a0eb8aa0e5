"""The values and the errors of dropout."""

import numpy as np
import pytest

import c10lite as torch
import c10lite.nn.functional as F
from support import assert_matches, random_array


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
@pytest.mark.parametrize("p", [0.1, 0.75])
def test_kept_elements_are_scaled(dtype, p):
    array = random_array((301, 333), dtype).T
    x = torch.from_numpy(array)
    output, mask = torch.native_dropout(x, p, True, generator=torch.manual_seed(5))
    kept = mask.numpy()
    assert abs(kept.mean() - (1 - p)) < 5 * (p * (1 - p) / kept.size) ** 0.5
    wide = np.promote_types(dtype, np.float32).type
    assert_matches(output, (array.astype(wide) * wide(1 / (1 - p)) * kept).astype(dtype))
    assert output.stride() == x.stride()

    torch.manual_seed(5)
    assert F.dropout(x.contiguous(), p).equal(output)
    assert not F.dropout(x, p).equal(output)
    torch.manual_seed(5)
    assert F.dropout(x, p, inplace=True) is x
    assert x.equal(output)


def test_with_nothing_to_drop_there_is_no_write_and_no_draw():
    x, before = torch.ones(3), torch.get_rng_state()
    for inplace in (False, True):
        assert F.dropout(x, 0.0, inplace=inplace) is x
        assert F.dropout(x, training=False, inplace=inplace) is x
    assert torch.dropout(x, 0.5, False) is x
    output, mask = torch.native_dropout(x, 0.5, False)
    assert (output.tolist(), mask.tolist()) == ([1] * 3, [True] * 3)
    assert output.data_ptr() != x.data_ptr()
    assert F.dropout(x.to("meta")).shape == (3,)
    assert F.dropout(x[:0]).shape == (0,)
    assert (x._version, torch.get_rng_state().equal(before)) == (0, True)


def test_dropping_everything_keeps_nan():
    assert_matches(F.dropout(torch.tensor([2, np.nan]), 1.0), np.array([0, np.nan], np.float32))


def test_bad_arguments_take_no_draw():
    x, before = torch.ones(3), torch.get_rng_state()
    with pytest.raises(ValueError, match="but is -1"):
        F.dropout(x, -1)
    with pytest.raises(RuntimeError, match="but is 2"):
        torch.dropout(x, 2, False)
    with pytest.raises(NotImplementedError, match="int64"):
        F.dropout(x.long())
    with pytest.raises(RuntimeError, match="single memory location"):
        F.dropout(x.expand(2, 3), inplace=True)
    assert torch.get_rng_state().equal(before)


@pytest.mark.parametrize("inplace", [False, True])
@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("dropout1d", (40, 50, 6)),
        ("dropout1d", (2000, 6)),
        ("dropout2d", (40, 50, 2, 3)),
        ("dropout3d", (40, 50, 1, 2, 3)),
        ("dropout3d", (2000, 1, 2, 3)),
        ("feature_alpha_dropout", (40, 50, 6)),
    ],
)
def test_channels_are_dropped_whole(name, shape, inplace):
    torch.manual_seed(0)
    x = torch.ones(shape)
    result = getattr(F, name)(x, 0.25, True, inplace)
    assert (result is x, result.shape) == (inplace, shape)
    channels = result.view(2000, 6)
    assert torch.equal(channels, channels[:, :1].expand(-1, 6))
    assert (channels <= 0).float().mean().item() == pytest.approx(0.25, abs=0.05)
    assert "alpha" in name or channels.max().item() == pytest.approx(4 / 3)


@pytest.mark.parametrize("p", [0.1, 0.6])
def test_alpha_dropout_keeps_the_moments(p):
    torch.manual_seed(0)
    x = torch.randn(100_000)
    result = F.alpha_dropout(x, p, training=True)
    assert (result.mean().item(), result.var().item()) == pytest.approx((0, 1), abs=0.03)
    assert F.alpha_dropout(x, p) is x
    assert not F.alpha_dropout(x, 1, training=True).any()


def test_channel_dropout_checks_its_dimensions():
    with pytest.raises(RuntimeError, match=r"dropout1d.*\[4\]"):
        F.dropout1d(torch.ones(4))
    with pytest.warns(UserWarning, match="dropout2d"):
        F.dropout2d(torch.ones(4, 4, 4))
    with pytest.raises(RuntimeError, match="at least 2 dimensions"):
        torch.feature_dropout(torch.ones(4), 0.5, True)
