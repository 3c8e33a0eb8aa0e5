"""Resizing and sampling beside PyTorch's, at odd sizes above the kernels' grain."""

import pytest
import torch

from test_large import FLOATS, agree, cases, three_threads_and_a_seed, values  # noqa: F401

WIDE = [torch.float32, torch.float64]
LAYOUTS = {4: torch.channels_last, 5: torch.channels_last_3d}


@pytest.fixture(autouse=True)
def pytorch_on_one_thread():
    """Its many small steps in a comparison are slower on more."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


def agree_with_gradients(expression, **tensors):
    agree(expression, **tensors)
    if tensors["x"].dtype in WIDE:
        leaves = ", ".join(f"{name}.requires_grad_()" for name in tensors)
        # The divisor keeps the rounding of sums that cancel within the absolute tolerance.
        gradients = f"t.autograd.grad(({expression}).square().sum() / 1024, leaves)"
        agree(f"(leaves := [{leaves}]) and {gradients}", **tensors)


def in_both_layouts(x):
    return x, x.contiguous(memory_format=LAYOUTS[x.ndim])


@cases(
    (
        [*FLOATS, torch.uint8],
        """(61, 301); None, 2; None, (0.37, 1.61); (203, 97), None, 'nearest-exact';
        None, 2.31, 'nearest-exact'; (61, 301), None, 'bilinear'; None, 2, 'bilinear';
        (203, 97), None, 'bilinear', True; None, (0.37, 1.61), 'bicubic';
        (131, 45), None, 'bicubic', True; (1, 2), None, 'bicubic'""",
    ),
    (
        [*WIDE, torch.uint8],
        """(29, 301), None, 'bilinear', antialias=True; None, 0.23, 'bicubic', antialias=True;
        (203, 11), None, 'bicubic', True, antialias=True;
        (45, 301), None, 'lanczos', antialias=True; (131, 2), None, 'lanczos', antialias=True""",
    ),
)
@pytest.mark.parametrize(("batch", "channels"), [(2, 3), (1, 17)])
def test_images(expression, dtype, batch, channels):
    bounds = {"low": 0, "high": 256} if dtype == torch.uint8 else {}
    for x in in_both_layouts(values(dtype, batch, channels, 131, 67, **bounds)):
        agree_with_gradients(f"F.interpolate(x, {expression})", x=x)


@cases((FLOATS, "1301; None, 0.7, 'nearest-exact'; 1301, None, 'linear'; 77, None, 'linear', True"))
def test_signals(expression, dtype):
    agree_with_gradients(f"F.interpolate(x, {expression})", x=values(dtype, 5, 37, 523))


@cases((FLOATS, "(29, 17, 45); None, 0.7, 'trilinear'; (29, 17, 45), None, 'trilinear', True"))
def test_volumes(expression, dtype):
    for x in in_both_layouts(values(dtype, 2, 5, 13, 23, 37)):
        agree_with_gradients(f"F.interpolate(x, {expression})", x=x)


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
@pytest.mark.parametrize("mode", ["bilinear", "nearest", "bicubic"])
@pytest.mark.parametrize("padding", ["zeros", "border", "reflection"])
@pytest.mark.parametrize("aligned", [False, True])
def test_grids(dtype, mode, padding, aligned):
    call = f"F.grid_sample(x, grid, {mode!r}, {padding!r}, {aligned})"
    grid = values(dtype, 2, 67, 71, 2, low=-1.5, high=1.5)
    agree_with_gradients(call, x=values(dtype, 2, 7, 29, 37, low=-1, high=1), grid=grid)
    if mode != "bicubic":
        grid = values(dtype, 2, 13, 17, 19, 3, low=-3.5, high=3.5)
        agree_with_gradients(call, x=values(dtype, 2, 5, 7, 9, 11, low=-1, high=1), grid=grid)


@pytest.mark.parametrize(
    "name",
    """upsample_nearest1d upsample_nearest2d upsample_nearest3d _upsample_nearest_exact1d
    _upsample_nearest_exact2d _upsample_nearest_exact3d upsample_linear1d upsample_bilinear2d
    upsample_trilinear3d upsample_bicubic2d _upsample_bilinear2d_aa _upsample_bicubic2d_aa
    _upsample_lanczos2d_aa""".split(),  # noqa: SIM905
)
def test_the_rows_of_aten(name):
    axes = int(name.removesuffix("_aa")[-2])
    x = values(torch.float32, 2, 3, *[7, 9, 11][:axes])
    sizes, factors = [12, 5, 14][:axes], [1.77, 0.61, 1.33][:axes]
    op, aligned = f"t.ops.aten.{name}", "" if "nearest" in name else "False, "
    agree(f"{op}.default(x, {sizes}, {aligned})", x=x)
    agree(f"{op}.default(x, {sizes}, {aligned}*{factors})", x=x)
    agree(f"{op}.out(x, {sizes}, {aligned}out=t.empty(0))", x=x)
    agree(f"{op}.vec(x, {sizes}, {aligned}None)", x=x)
    agree(f"{op}.vec(x, None, {aligned}{factors})", x=x)
