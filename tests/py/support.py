"""What the Python tests share. NumPy is their oracle."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np

import c10lite as torch

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ.get("C10LITE_TEST_BUILD", ROOT / "build" / "dev"))


def random_array(shape, dtype=np.float32, seed=0):
    rng = np.random.default_rng(seed)
    kind = np.dtype(dtype).kind
    if kind == "b":
        return np.asarray(rng.random(shape) < 0.5)
    values = rng.integers(-100, 100, shape) if kind in "iu" else rng.standard_normal(shape)
    return np.asarray(values).astype(dtype)


def assert_matches(tensor, expected, rtol=0.0, atol=0.0):
    """The tensor has the array's shape, dtype and values: exactly, unless a tolerance is given."""
    assert isinstance(tensor, torch.Tensor)
    actual, expected = tensor.numpy(), np.asarray(expected)
    if rtol or atol:
        np.testing.assert_allclose(actual, expected, rtol=rtol, atol=atol, strict=True)
    else:
        np.testing.assert_array_equal(actual, expected, strict=True)


def run_python(code, env=None, args=(), timeout=120):
    """Runs code in a new interpreter, which must exit with status 0."""
    result = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(code), *map(str, args)],
        env={**os.environ, **(env or {})},
        capture_output=True,
        text=True,
        timeout=timeout,
        check=False,
    )
    assert result.returncode == 0, f"status {result.returncode}\n{result.stdout}{result.stderr}"
    return result
