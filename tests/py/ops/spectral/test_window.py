import numpy as np
import pytest

import c10lite as torch
from c10lite.signal import windows
from support import assert_matches, run_python


def from_middle(n):
    return np.arange(n) - (n - 1) / 2


def cosines(*weights):
    return lambda n: sum(
        weight * np.cos(k * np.linspace(-np.pi, np.pi, n)) for k, weight in enumerate(weights)
    )


# The symmetric window of n points, and the keywords that give it.
SHAPES = {
    "bartlett": (np.bartlett, {}),
    "blackman": (np.blackman, {}),
    "hamming": (np.hamming, {}),
    "hann": (np.hanning, {}),
    "kaiser": (lambda n: np.kaiser(n, 12), {}),
    "cosine": (lambda n: np.cos(np.pi * from_middle(n) / n), {}),
    "exponential": (lambda n: np.exp(-abs(from_middle(n)) / 3), {"tau": 3}),
    "gaussian": (lambda n: np.exp(-(from_middle(n) ** 2) / 8), {"std": 2}),
    "general_cosine": (cosines(0.5, 0.3, 0.2), {"a": [0.5, 0.3, 0.2]}),
    "general_hamming": (cosines(0.7, 0.3), {"alpha": 0.7}),
    "nuttall": (cosines(0.3635819, 0.4891775, 0.1365995, 0.0106411), {}),
}


@pytest.mark.parametrize("name", windows.__all__)
def test_the_windows_of_signal(name):
    shape, keywords = SHAPES[name]
    window = getattr(windows, name)
    for n in (2, 9, 400):
        assert_matches(window(n, **keywords, dtype=torch.float64), shape(n), atol=1e-14)
        periodic = shape(n + 1)[:-1].astype(np.float32)
        assert_matches(window(n, **keywords, sym=False), periodic, atol=2e-6)
    assert window(0, **keywords).shape == (0,)
    assert window(1, **keywords, sym=False).tolist() == [1]
    leaf = window(4, **keywords, requires_grad=True)
    assert (leaf.requires_grad, leaf.is_leaf) == (True, True)
    assert window(4, **keywords, device="meta").is_meta
    with pytest.raises(ValueError, match=f"{name}: .*M=-1"):
        window(-1, **keywords)
    with pytest.raises(ValueError, match=f"{name}: .*float16"):
        window(4, **keywords, dtype=torch.float16)
    with pytest.raises(ValueError, match=f"{name}: .*sparse_coo"):
        window(4, **keywords, layout=torch.sparse_coo)


@pytest.mark.parametrize("name", ["bartlett", "blackman", "hamming", "hann", "kaiser"])
def test_the_factories_are_periodic_and_round_once(name):
    window = getattr(torch, f"{name}_window")
    assert_matches(window(8, dtype=torch.float64), SHAPES[name][0](9)[:-1], atol=1e-14)
    assert torch.equal(window(999, dtype=torch.bfloat16), window(999).bfloat16())
    with pytest.raises(RuntimeError, match="must not be negative, but got -1"):
        window(-1)
    with pytest.raises(RuntimeError, match="floating-point dtype, but got int64"):
        window(4, dtype=torch.int64)


@pytest.mark.parametrize(
    "call",
    [
        "exponential(4, tau=0)",
        "exponential(4, center=1)",
        "gaussian(4, std=0)",
        "kaiser(4, beta=-1)",
        "general_cosine(4, a=[])",
    ],
)
def test_bad_parameters(call):
    with pytest.raises(ValueError, match=call.partition("(")[0]):
        eval(call, vars(windows))


def test_signal_is_imported_at_its_first_use():
    run_python("""
        import sys, c10lite
        assert "c10lite.signal" not in sys.modules
        assert c10lite.signal.windows.hann(3).tolist() == [0, 1, 0]
    """)
