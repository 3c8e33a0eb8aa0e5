"""The texts here are PyTorch's. tests/parity compares many more."""

import shutil
import subprocess
from math import inf, nan
from pathlib import Path

import pytest

import c10lite as torch
from c10lite import tensor
from exchange_cases import ALL_DTYPES, ForbidOps, sample
from support import run_python


@pytest.fixture(autouse=True)
def default_options():
    yield
    torch.set_printoptions(profile="default")


@pytest.mark.parametrize(
    ("x", "text"),
    [
        (tensor(1.5), "1.5000"),
        (tensor([1.0, -20.0, nan, -inf]), "[  1., -20.,  nan, -inf]"),
        (tensor([0.5, 1000.0, 0.0]), "[5.0000e-01, 1.0000e+03, 0.0000e+00]"),
        (tensor([True, False]), "[ True, False]"),
        (tensor([1 - 2j, 0.5 + 30j]), "[1.0000-2.j, 0.5000+30.j]"),
        (tensor(2**64 - 1, dtype=torch.uint64), "18446744073709551615, dtype=c10lite.uint64"),
        (tensor([0.1], dtype=torch.bfloat16), "[0.1001], dtype=c10lite.bfloat16"),
        (tensor([]), "[]"),
        (torch.zeros(0, 2, dtype=torch.long), "[], size=(0, 2), dtype=c10lite.int64"),
        (torch.zeros(3, device="meta"), "..., device='meta', size=(3,)"),
        (torch.arange(2000), "[   0,    1,    2,  ..., 1997, 1998, 1999]"),
        (torch.arange(4).view(2, 1, 2), "[[[0, 1]],\n\n        [[2, 3]]]"),
        (torch.arange(4).view(2, 2).T, "[[0, 2],\n        [1, 3]]"),
    ],
)
def test_text(x, text):
    with ForbidOps():
        assert repr(x) == str(x) == f"tensor({text})"


# The least float8_e8m0fnu is printed a little too large, and all that is larger rounds up.
@pytest.mark.parametrize("dtype", [name for name in ALL_DTYPES if name != "float8_e8m0fnu"])
def test_the_text_evaluates_to_the_tensor(dtype):
    x = sample(dtype)
    y = eval(repr(x), {"tensor": tensor, "c10lite": torch})
    assert (y.dtype, y.tolist()) == (x.dtype, x.tolist())


def test_only_the_shown_elements_are_read():
    torch.set_printoptions(edgeitems=1)
    text = repr(tensor(7, dtype=torch.long).expand(2**29, 2**29))
    assert text == "tensor([[7,  ..., 7],\n        ...,\n        [7,  ..., 7]])"


def test_options():
    x = tensor([1.0, 2.345, 3.0, 4.0, 5.0])
    torch.set_printoptions(profile="short", threshold=4)
    assert repr(x) == "tensor([1.00, 2.35,  ..., 4.00, 5.00])"
    torch.set_printoptions(precision=1, threshold=inf, linewidth=35, sci_mode=True)
    assert repr(x) == "tensor([1.0e+00, 2.3e+00, 3.0e+00,\n        4.0e+00, 5.0e+00])"
    torch.set_printoptions(sci_mode=False)
    assert repr(tensor([1e-9, 0.5])) == "tensor([0.0, 0.5])"
    torch.set_printoptions(profile="full")
    assert "..." not in repr(torch.zeros(2000))


@pytest.mark.parametrize("bad", [{"precision": -1}, {"edgeitems": -1}, {"profile": "long"}])
def test_a_bad_option_changes_nothing(bad):
    with pytest.raises(ValueError, match=r"-1|'long'"):
        torch.set_printoptions(linewidth=1, **bad)
    assert repr(tensor([0.5, 1])) == "tensor([0.5000, 1.0000])"


@pytest.mark.skipif(
    not (shutil.which("localedef") and Path("/usr/share/i18n/locales/de_DE").exists()),
    reason="needs the sources of the locales",
)
def test_the_locale_has_no_say(tmp_path):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de"], check=True)
    code = """
        import locale, c10lite as torch
        locale.setlocale(locale.LC_NUMERIC, "de")
        print(locale.str(0.5), torch.tensor(0.5), torch.tensor(1e-9))
    """
    result = run_python(code, {"LOCPATH": str(tmp_path)})
    assert result.stdout == "0,5 tensor(0.5000) tensor(1.0000e-09)\n"
