"""The factorizations beside PyTorch's, at odd sizes that LAPACK blocks and that threads share."""

import pytest
import torch

import c10lite
import factorizations
from compare import Call, widened
from convert import name_of

DTYPES = [torch.float32, torch.float64, torch.complex64, torch.complex128]
ANY_SHAPE = ["linalg.svd", "linalg.svdvals", "linalg.qr", "linalg.pinv", "linalg.lu"]
SQUARE = ["linalg.inv", "linalg.eig", "linalg.eigh", "linalg.slogdet"]
SYSTEMS = {
    "cholesky": lambda t, a, b: t.linalg.cholesky(a @ a.mH, upper=True),
    "cholesky_inverse": lambda t, a, b: t.linalg.cholesky(a @ a.mH).cholesky_inverse(),
    "solve": lambda t, a, b: t.linalg.solve(a, b),
    "solve_triangular": lambda t, a, b: t.linalg.solve_triangular(a, b.mT, upper=False, left=False),
    **{
        driver: lambda t, a, b, driver=driver: t.linalg.lstsq(a[..., 9:], b, driver=driver)
        for driver in ("gels", "gelsy", "gelsd")
    },
}


@pytest.fixture(autouse=True)
def three_threads_and_a_seed():
    c10lite.set_num_threads(3)
    torch.set_num_threads(1)
    torch.manual_seed(0)


def well_conditioned(dtype, *shape):
    return torch.randn(shape, dtype=dtype) / (4 * max(shape[-2:]) ** 0.5) + torch.eye(*shape[-2:])


def by_the_largest_element(ours, theirs, call):
    if not (theirs.is_floating_point() or theirs.is_complex()):
        return None
    ours, theirs = (widened(x).flatten() for x in (ours, theirs))
    allowed = 16 * max(call.args[0].shape[-2:]) * torch.finfo(call.args[0].dtype).eps
    return theirs.numel() == 0 or (ours - theirs).abs().max() <= allowed * theirs.abs().max()


@pytest.mark.parametrize("dtype", DTYPES, ids=name_of)
@pytest.mark.parametrize("name", ANY_SHAPE + SQUARE)
def test_one_matrix(name, dtype):
    shapes = [(173, 173), (7, 31, 13, 13)] + [(331, 131), (131, 331)] * (name in ANY_SHAPE)
    for shape in shapes:
        judge = factorizations.JUDGES.get(name, by_the_largest_element)
        call = Call(
            lambda t, a: eval(f"t.{name}(a)"), (well_conditioned(dtype, *shape),), {}, judge
        )
        assert not call.torch_raised, call.theirs
        call.check()


@pytest.mark.parametrize("dtype", DTYPES, ids=name_of)
@pytest.mark.parametrize("name", SYSTEMS)
def test_systems(name, dtype):
    is_quick = not name.startswith("gels")  # also when LAPACK's threads wait for a busy core
    for shape in [(173, 173), (7, 31, 13, 13)] + [(411, 411)] * is_quick:
        sides = torch.randn(*shape[:-1], 37, dtype=dtype)
        arguments = well_conditioned(dtype, *shape), sides
        call = Call(SYSTEMS[name], arguments, {}, by_the_largest_element)
        assert not call.torch_raised, call.theirs
        call.check()
