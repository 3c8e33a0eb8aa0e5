"""The keywords and forms that PyTorch's Python functions have beyond their schemas."""

import numpy as np
import pytest

import c10lite as torch
import c10lite.nn.functional as F
from support import assert_matches, random_array

IMAGES = random_array((2, 3, 4, 5))


@pytest.mark.parametrize(
    "make",
    [
        lambda x: x.contiguous(memory_format=torch.channels_last),
        lambda x: x.clone(memory_format=torch.channels_last),
        lambda x: x.to(memory_format=torch.channels_last),
        lambda x: x.double().float(memory_format=torch.channels_last),
        lambda x: torch.empty_like(x, memory_format=torch.channels_last).copy_(x),
        lambda x: torch.empty(2, 3, 4, 5, memory_format=torch.channels_last).copy_(x),
    ],
)
def test_channels_last(make):
    made = make(torch.from_numpy(IMAGES))
    assert_matches(made, IMAGES)
    assert made.stride() == (60, 1, 15, 3)
    assert made.is_contiguous(memory_format=torch.channels_last)
    assert not made.is_contiguous()
    assert made.contiguous(memory_format=torch.channels_last) is made
    assert made.clone().stride() == made.stride()
    assert made.to(memory_format=torch.contiguous_format).is_contiguous()
    assert torch.zeros_like(made, memory_format=torch.contiguous_format).is_contiguous()


def test_a_format_must_suit_the_shape():
    volume = torch.ones(2, 3, 4, 5, 6)
    assert volume.to(memory_format=torch.channels_last_3d).stride() == (360, 1, 90, 18, 3)
    assert not volume.is_contiguous(memory_format=torch.channels_last)
    with pytest.raises(RuntimeError, match=r"channels_last needs 4 dimensions.*\[2, 3, 4, 5, 6\]"):
        volume.contiguous(memory_format=torch.channels_last)
    with pytest.raises(TypeError, match="must be a memory_format, not int"):
        volume.clone(memory_format=2)
    with pytest.raises(ValueError, match="9 is not a memory format"):
        torch.ops.aten.to_format(volume, 9)


def test_factory_options_are_never_ignored():
    x = torch.ones(2, layout=torch.strided, requires_grad=False, pin_memory=False)
    assert x.layout is torch.strided
    with pytest.raises(TypeError, match="layout must be"):
        torch.arange(3, layout="sparse")
    assert torch.sim.is_available()  # a back end to pin for
    assert x.new_zeros(2, pin_memory=True).is_pinned()


def test_a_factory_takes_dtype_and_device_from_out():
    out = torch.empty(0, dtype=torch.int16)
    assert torch.ones(2, 3, out=out) is out
    assert_matches(out, np.ones((2, 3), np.int16))
    assert_matches(torch.full((2, 3), 7, out=out), np.full((2, 3), 7, np.int16))
    with pytest.raises(RuntimeError, match="dtype float32, but it has int16"):
        torch.zeros(2, 3, dtype=torch.float32, out=out)
    assert out.sum().item() == 42
    assert torch.zeros(2**40, out=torch.empty(0, device="meta")).shape == (2**40,)


def test_numpy_names_for_dim_and_keepdim():
    x = torch.from_numpy(IMAGES)
    assert_matches(x.amax(axis=(0, 2), keepdims=True), IMAGES.max((0, 2), keepdims=True))
    assert_matches(x.max(axis=1).values, IMAGES.max(1))
    assert_matches(torch.concatenate([x, x], axis=2), np.concatenate([IMAGES] * 2, 2))
    assert x.unsqueeze(axis=1).shape == (2, 1, 3, 4, 5)
    assert x.var(axis=1).shape == (2, 4, 5)
    with pytest.raises(TypeError, match="'dim' twice"):
        x.sum(0, axis=1)
    with pytest.raises(TypeError, match="unsqueeze: argument 'dim' is missing"):
        x.unsqueeze()


@pytest.mark.parametrize("name", ["relu", "silu", "elu", "leaky_relu"])
def test_inplace_activations(name):
    x = torch.tensor(IMAGES)
    expected = getattr(F, name)(x)
    assert_matches(x, IMAGES)
    assert getattr(F, name)(x, inplace=True) is x
    assert torch.equal(x, expected)
    assert x._version == 1


def test_views_in_place():
    x = torch.arange(6).view(2, 3)
    before = x[:]
    assert x.t_().unsqueeze_(0).transpose_(0, 2).squeeze_(-1) is x
    assert x.tolist() == before.tolist()
    assert x.as_strided_((2,), (3,), 1).add_(10).tolist() == [11, 14]
    assert before.tolist() == [[0, 11, 2], [3, 14, 5]]
    with pytest.raises(IndexError):
        x.unsqueeze_(5)
    assert x.shape == (2,)


def test_a_view_in_place_keeps_its_identity_in_boxed_calls():
    x = torch.ones(2, 3)
    assert torch.ops.aten.contiguous(x) is x
    assert torch.ops.aten.contiguous(x.unsqueeze_(0)) is x


@pytest.mark.parametrize("name", ["int32", "uint8", "float16", "int64", "complex64"])
def test_view_as_another_dtype(name):
    array = random_array((3, 8))
    seen = torch.from_numpy(array)[1:, 2:6].view(getattr(torch, name))
    assert_matches(seen, array[1:, 2:6].view(name))
    seen.zero_()
    assert not array[1:, 2:6].any()


@pytest.mark.parametrize("part", [np.s_[:, 1:5], np.s_[:, :3], np.s_[:, ::2], np.s_[0, 0]])
def test_a_wider_dtype_needs_whole_items(part):
    with pytest.raises(RuntimeError, match="float32 cannot be seen as int64"):
        torch.ones(3, 8)[part].view(torch.int64)


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.int16, np.int64])
def test_clamp_between_tensors(dtype):
    x, low, high = (random_array(shape, dtype, i) for i, shape in enumerate([(5, 37), 37, (5, 1)]))
    ours = [torch.from_numpy(array) for array in (x, low, high)]
    assert_matches(torch.clamp(*ours), np.minimum(np.maximum(x, low), high))
    assert_matches(ours[0].clamp_min(ours[1]), np.maximum(x, low))
    assert_matches(ours[0].clip(max=ours[2]), np.minimum(x, high))
    assert_matches(ours[0].clone().clamp_(0, ours[2]), np.minimum(np.maximum(x, 0), high))


def test_to_takes_its_flags_by_position():
    x = torch.ones(2)
    assert x.to("cpu", torch.float32, True) is x
    assert x.to(torch.float32, False, True) is not x
    assert x.to(x.long(), non_blocking=True).dtype == torch.int64
    with pytest.raises(TypeError, match="'dtype' twice"):
        x.to(torch.int8, dtype=torch.int8)
    with pytest.raises(TypeError, match="'non_blocking' must be a bool"):
        x.to(torch.int8, "cpu")


def test_a_bool_for_dim_is_unbiased():
    x = torch.tensor([1.0, 3.0])
    assert (x.var(True).item(), x.var(False).item(), torch.std(x, False).item()) == (2, 1, 1)
