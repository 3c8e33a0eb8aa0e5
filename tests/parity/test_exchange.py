"""Data exchange, printing and dtype limits, against PyTorch itself."""

import math
import os
import subprocess
from pathlib import Path

import pytest
import safetensors.torch
import torch

import c10lite

pytestmark = pytest.mark.filterwarnings("ignore:ComplexHalf support is experimental")

DTYPES = [
    *("bool", "uint8", "uint16", "uint32", "uint64", "int8", "int16", "int32", "int64"),
    *("float16", "bfloat16", "float32", "float64", "complex32", "complex64", "complex128"),
]
LAYOUTS = [
    lambda x: x,
    lambda x: x.T,
    lambda x: x[1:, 1::2],
    lambda x: x[0].expand(2, 4),
    lambda x: x[1, 2],
    lambda x: x[:0],
]
SHAPES = [(), (1,), (7,), (40,), (1001,), (3, 4), (2, 25), (7, 200), (6, 170), (2, 1, 3)]
SHAPES += [(7, 3, 50), (2, 2, 2, 2), (0,), (2, 0)]
SPECIAL = [0.0, -0.0, math.nan, -math.nan, math.inf, -math.inf]


def noise(shape, dtype, scale=50.0, whole=False):
    kind, generator = getattr(torch, dtype), torch.Generator().manual_seed(0)
    parts = torch.randn((*shape, 2), generator=generator, dtype=torch.float64) * scale
    parts = parts.round() if whole else parts
    if kind.is_complex:
        return torch.view_as_complex(parts).to(kind)
    real = parts[..., 0].contiguous()
    if kind.is_floating_point:
        return real.to(kind)
    return real > 0 if kind is torch.bool else real.long().to(kind)


def assert_same(ours, theirs):
    assert (str(ours.dtype), ours.shape) == (renamed(theirs.dtype), theirs.shape)
    assert ours.tolist() == theirs.tolist()


def renamed(value):
    return repr(value).replace("torch.", "c10lite.")


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("as_capsule", [False, True])
def test_dlpack_both_ways_with_no_copy(dtype, as_capsule):
    for layout in LAYOUTS:
        theirs = layout(noise((3, 4), dtype))
        ours = c10lite.from_dlpack(torch.to_dlpack(theirs) if as_capsule else theirs, copy=False)
        back = torch.from_dlpack(c10lite.to_dlpack(ours) if as_capsule else ours)
        assert_same(ours, theirs)
        assert_same(ours, back)
        if theirs.numel():
            assert ours.data_ptr() == back.data_ptr() == theirs.data_ptr()
            assert ours.stride() == back.stride() == theirs.stride()


def test_dlpack_copies_and_devices():
    theirs, ours = torch.zeros(2), c10lite.zeros(2)
    c10lite.from_dlpack(theirs, copy=True).add_(1)
    torch.from_dlpack(ours, copy=True).add_(1)
    c10lite.from_dlpack(theirs, device="cpu").add_(2)
    torch.from_dlpack(ours, device="cpu", copy=False).add_(2)
    assert theirs.tolist() == ours.tolist() == [2, 2]
    with pytest.raises(BufferError, match="no dtype"):
        c10lite.from_dlpack(torch.zeros(2, dtype=torch.float4_e2m1fn_x2))


def test_the_structs_match_the_official_header():
    fields = {
        ("DLTensor", "c10l_dl_tensor"): "data device.device_type device.device_id ndim dtype.code "
        "dtype.bits dtype.lanes shape strides byte_offset",
        ("DLManagedTensor", "c10l_dl_legacy"): "dl_tensor manager_ctx deleter",
        ("DLManagedTensorVersioned", "c10l_dl_managed"): "version.major version.minor manager_ctx "
        "deleter flags dl_tensor",
    }
    claims = [f"sizeof({a}) == sizeof({b})" for a, b in fields]
    for (a, b), names in fields.items():
        claims += [f"offsetof({a}, {name}) == offsetof({b}, {name})" for name in names.split()]
    source = "#include <ATen/dlpack.h>\n#include <c10lite/c10lite.h>\n"
    source += "".join(f'_Static_assert({claim}, "");\n' for claim in claims)
    folders = [f"-I{Path(package.__file__).parent / 'include'}" for package in (torch, c10lite)]
    command = [os.environ.get("CC", "cc"), "-std=c11", "-Werror", "-fsyntax-only", "-xc", "-"]
    subprocess.run([*command, *folders], input=source, text=True, check=True)


@pytest.fixture(autouse=True)
def default_settings():
    yield
    for library in (torch, c10lite):
        library.set_printoptions(profile="default")
        library.set_default_dtype(library.float32)


def assert_prints_alike(theirs):
    assert repr(c10lite.from_dlpack(theirs)) == their_text(theirs)


def their_text(tensor):
    """With our name for the dtype, put in before the lines are broken since it is longer."""
    add_suffixes = torch._tensor_str._add_suffixes

    def add_renamed(text, suffixes, *args, **kwargs):
        suffixes = [suffix.replace("torch.", "c10lite.") for suffix in suffixes]
        return add_suffixes(text, suffixes, *args, **kwargs)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(torch._tensor_str, "_add_suffixes", add_renamed)
        return repr(tensor)


@pytest.mark.parametrize("dtype", DTYPES)
def test_printing_shapes(dtype):
    for shape in SHAPES:
        assert_prints_alike(noise(shape, dtype))
        meta = c10lite.empty(shape, dtype=getattr(c10lite, dtype), device="meta")
        assert repr(meta) == their_text(noise(shape, dtype).to("meta"))
    for layout in LAYOUTS:
        assert_prints_alike(layout(noise((3, 4), dtype)))


@pytest.mark.parametrize("dtype", DTYPES)
def test_printing_ranges(dtype):
    for scale in (0, 1e-310, 1e-40, 1e-7, 2e-4, 0.01, 1, 999, 1e5, 9e7, 1e9, 1e18, 1e38, 1e300):
        for whole in (False, True):
            assert_prints_alike(noise((9,), dtype, scale, whole))


@pytest.mark.parametrize("sci_mode", [None, False, True])
def test_printing_special_values_and_boundaries(sci_mode):
    for library in (torch, c10lite):
        library.set_printoptions(sci_mode=sci_mode)
    others = [[], [1], [0.5], [1, 1000], [1, 1001], [1e8], [1e8 + 1], [1e-4], [9.9e-5], [9.99999]]
    for values in others:
        x = torch.tensor(SPECIAL * 4 + values, dtype=torch.float64)
        assert_prints_alike(x)
        assert_prints_alike(torch.complex(x, x.flip(0)))


@pytest.mark.parametrize(
    "options",
    [
        {"profile": "short"},
        {"profile": "full", "linewidth": 200},
        {"precision": 0},
        {"precision": 0, "sci_mode": True},
        {"precision": 20, "sci_mode": False},
        {"threshold": 0, "edgeitems": 1},
        {"threshold": 6.5, "edgeitems": 0},
        {"threshold": 5, "edgeitems": 4, "linewidth": 30},
        {"linewidth": 1},
    ],
    ids=str,
)
def test_print_options(options):
    for library in (torch, c10lite):
        library.set_printoptions(**options)
    for shape in SHAPES:
        for dtype in ("float32", "int16", "complex128"):
            assert_prints_alike(noise(shape, dtype))


def test_printing_at_every_line_width():
    for width in range(10, 70):
        for library in (torch, c10lite):
            library.set_printoptions(linewidth=width)
        for shape in [(5,), (2, 5), (0, 3)]:
            assert_prints_alike(noise(shape, "int8"))


@pytest.mark.parametrize("default", ["float16", "bfloat16", "float64"])
def test_printing_under_another_default_dtype(default):
    for library in (torch, c10lite):
        library.set_default_dtype(getattr(library, default))
    for dtype in DTYPES:
        assert_prints_alike(noise((2,), dtype))
        assert_prints_alike(noise((0,), dtype))


def test_safetensors_both_ways(tmp_path):
    theirs = {
        name: noise((3, 4), name) for name in DTYPES if name not in ("complex32", "complex128")
    }
    safetensors.torch.save_file(theirs, tmp_path / "theirs", {"format": "pt"})
    ours = c10lite.safetensors.load_file(tmp_path / "theirs")
    c10lite.safetensors.save_file({name: x.T for name, x in ours.items()}, tmp_path / "ours")
    back = safetensors.torch.load_file(tmp_path / "ours")
    assert ours.keys() == back.keys() == theirs.keys()
    for name in theirs:
        assert_same(ours[name], theirs[name])
        assert_same(ours[name].T, back[name])


@pytest.mark.parametrize("dtype", DTYPES[1:])
def test_dtype_limits(dtype):
    info = "iinfo" if "int" in dtype else "finfo"
    ours, theirs = (getattr(library, info)(getattr(library, dtype)) for library in (c10lite, torch))
    assert repr(ours) == repr(theirs)
    for field in dir(theirs):
        if not field.startswith("_"):
            assert getattr(ours, field) == getattr(theirs, field)


def test_tied_models_both_ways(tmp_path):
    def tied(library):
        model = library.nn.Sequential(library.nn.Linear(3, 3), library.nn.Linear(3, 3))
        model[1].weight = model[0].weight
        return model

    theirs, ours, back = tied(torch), tied(c10lite), tied(torch)
    safetensors.torch.save_model(theirs, tmp_path / "theirs")
    assert c10lite.safetensors.load_model(ours, tmp_path / "theirs") == (set(), [])
    c10lite.safetensors.save_model(ours, tmp_path / "ours")
    assert (tmp_path / "ours").read_bytes() == (tmp_path / "theirs").read_bytes()
    assert safetensors.torch.load_model(back, tmp_path / "ours") == (set(), [])
