import numpy as np
import pytest

import c10lite as torch
import c10lite.nn.functional as F
from support import assert_matches, random_array

MARGIN = 40


def along(coordinates, size, mode, padding, aligned):
    """The weight of each element of an axis at each point. The padding is NumPy's."""
    at = (coordinates + 1) * (size - aligned) / 2 - (0 if aligned else 0.5)
    x = np.abs(np.arange(-MARGIN, size + MARGIN) - at[..., None])
    cubic = np.where(x < 1, 1.25 * x**3 - 2.25 * x**2 + 1, -0.75 * (x - 1) * (x - 2) ** 2 * (x < 2))
    weights = {"nearest": x < 0.5, "bilinear": np.maximum(1 - x, 0), "bicubic": cubic}[mode]
    mirror = "reflect" if aligned else "symmetric"
    outside = {"zeros": "constant", "border": "edge", "reflection": mirror}[padding]
    return weights @ np.pad(np.eye(size), [(MARGIN, MARGIN), (0, 0)], outside)


@pytest.mark.parametrize("mode", ["bilinear", "nearest", "bicubic"])
@pytest.mark.parametrize("padding", ["zeros", "border", "reflection"])
@pytest.mark.parametrize("aligned", [False, True])
@pytest.mark.parametrize(("dtype", "error"), [(np.float32, 2e-5), (np.float64, 1e-13)])
def test_samples(mode, padding, aligned, dtype, error):
    for sizes, formula in ((5, 7), "ncyx,n...x,n...y"), ((3, 5, 7), "nczyx,n...x,n...y,n...z"):
        if mode == "bicubic" and len(sizes) == 3:
            continue
        image = random_array((2, 3, *sizes), dtype)
        grid = random_array((2, *(9, 11, 2)[: len(sizes)], len(sizes)), dtype, 1)
        weights = [
            along(grid[..., axis].astype(np.float64), size, mode, padding, aligned)
            for axis, size in enumerate(reversed(sizes))
        ]
        expected = np.einsum(f"{formula}->nc...", image, *weights).astype(dtype)
        result = F.grid_sample(*map(torch.from_numpy, (image, grid)), mode, padding, aligned)
        assert_matches(result, expected, 0, error)


def test_points_that_are_far_away_or_not_numbers():
    image = torch.tensor([[[[np.inf, 2.0, 3.0]]]])
    grid = torch.tensor([[[[x, 0.0] for x in (np.nan, np.inf, 1e30, -1e30)]]])
    zeros = F.grid_sample(image, grid, align_corners=False)
    assert_matches(zeros.flatten(), np.float32([np.nan, np.nan, 0, 0]))
    border = F.grid_sample(image, grid, "nearest", "border", False)
    assert border.flatten().tolist() == [np.inf, 3, 3, np.inf]
    nowhere = torch.full((1, 1, 1, 1, 3), np.nan)
    assert F.grid_sample(image[None], nowhere, align_corners=False).item() == 0


@pytest.mark.parametrize("aligned", [False, True])
@pytest.mark.parametrize("size", [(2, 3, 4, 5), (2, 1, 3, 4, 5)])
def test_affine_grids(size, aligned):
    axes = len(size) - 2
    theta = random_array((2, axes, axes + 1), np.float64)
    centers = [np.linspace(-1, 1, n) * (1 if aligned else 1 - 1 / n) for n in size[2:]]
    points = np.stack([*np.meshgrid(*centers, indexing="ij")[::-1], np.ones(size[2:])], -1)
    expected = np.einsum("nij,...j->n...i", theta, points)
    assert_matches(F.affine_grid(torch.from_numpy(theta), size, aligned), expected, 0, 1e-14)


def test_the_identity_map_gives_the_image_and_a_missing_choice_warns():
    image = random_array((1, 2, 5, 6))
    with pytest.warns(UserWarning, match="align_corners"):
        grid = F.affine_grid(torch.eye(2, 3)[None], image.shape)
    with pytest.warns(UserWarning, match="align_corners"):
        assert_matches(F.grid_sample(torch.from_numpy(image), grid), image, 0, 1e-5)


def test_meta():
    grid = F.affine_grid(torch.empty(2, 2, 3, device="meta"), (2, 3, 6, 7), True)
    image = torch.empty(2, 3, 4, 5, device="meta")
    assert F.grid_sample(image, grid, align_corners=True).shape == (2, 3, 6, 7)


@pytest.mark.parametrize(
    ("call", "error", "text"),
    [
        ("F.grid_sample(x, x, 'cubic'", ValueError, "but is 'cubic'"),
        ("F.grid_sample(x, x, 'nearest', 'wrap'", ValueError, "but is 'wrap'"),
        ("F.grid_sample(x, x[..., :1]", RuntimeError, r"\[1, 2, 3, 2\] and \[1, 2, 3, 1\]"),
        ("F.grid_sample(x, x.double()", RuntimeError, "float32.*float64"),
        ("F.grid_sample(x[:, :, :0], x", RuntimeError, "must not be empty"),
        ("F.grid_sample(x[None], x[None], 'bicubic'", RuntimeError, "needs 4 dimensions"),
        ("F.grid_sample(x[..., :1].expand(1, 2, 3, 2**30), x", NotImplementedError, "2\\^31"),
        ("torch.grid_sampler(x, x, 3, 0", RuntimeError, "are 3 and 0"),
        ("F.affine_grid(x[0], [2, 1, 4, 4]", ValueError, r"shape \[2, 3\]"),
        ("F.affine_grid(x[0].mT, [3, 1, 4, 4]", RuntimeError, "for each sample"),
        ("F.affine_grid(x[0].mT, [2, 1, 0, 4]", ValueError, "positive"),
        ("F.affine_grid(x[0].mT, [2, 1, 4]", NotImplementedError, "4 or 5"),
    ],
)
def test_errors(call, error, text):
    with pytest.raises(error, match=text):
        eval(f"{call}, align_corners=True)", {"torch": torch, "F": F, "x": torch.ones(1, 2, 3, 2)})
