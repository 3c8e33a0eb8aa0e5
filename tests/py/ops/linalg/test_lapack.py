"""How LAPACK is found and called: its absence, its threads, forks, and upsetting input."""

import importlib.util
from pathlib import Path

import numpy as np
import pytest

import c10lite as torch
from c10lite import linalg
from support import assert_matches, random_array, run_python

WHEEL = Path(importlib.util.find_spec("scipy_openblas32").origin).parent
LIBRARY = str(WHEEL / "lib" / "libscipy_openblas.so")


@pytest.mark.parametrize("file", ["no_such_lapack.so", "libm.so.6"])
def test_without_a_lapack_the_error_says_what_to_install(file):
    code = """
        import os, sys, c10lite as torch
        x = torch.eye(2) * 2
        assert torch.linalg.norm(x, 1) == torch.linalg.matrix_norm(x, -torch.inf) == 2
        assert torch.matrix_power(x, 3)[0, 0] == 8
        assert torch.linalg.svd(x.to("meta")).S.shape == (2,)
        try:
            x.det()
        except RuntimeError as error:
            print(error)
        os.environ["C10LITE_LAPACK"] = sys.argv[1]
        assert x.det() == 4
    """
    message = run_python(code, {"C10LITE_LAPACK": file}, [LIBRARY]).stdout
    assert "pip install scipy-openblas32" in message
    assert file in message


@pytest.mark.uninstrumented("it forks while other threads run")
def test_its_threads_obey_set_num_threads_and_survive_forks():
    code = """
        import ctypes, os, sys, threading, c10lite as torch
        a = torch.randn(410, 410) + 99 * torch.eye(410)
        def works():
            return torch.allclose(a @ torch.linalg.solve(a, a[0]), a[0], atol=1e-3)
        for count in (1, 2):
            torch.set_num_threads(count)
            assert works()
            assert ctypes.CDLL(sys.argv[1]).scipy_openblas_get_num_threads() == count
        done, outcomes = threading.Event(), []
        def keep_busy():
            while not done.is_set():
                outcomes.append(works())
        busy = threading.Thread(target=keep_busy)
        busy.start()
        try:
            for _ in range(2):
                if (child := os.fork()) == 0:
                    os._exit(not works())
                assert os.waitpid(child, 0)[1] == 0 and works()
        finally:
            done.set()
            busy.join()
        assert all(outcomes)
    """
    run_python(code, {"C10LITE_LAPACK": LIBRARY}, [LIBRARY])


@pytest.mark.parametrize("dtype", [torch.float32, torch.complex128])
@pytest.mark.parametrize("bad", [torch.nan, torch.inf])
def test_input_that_is_not_finite_prints_nothing(dtype, bad, capfd):
    good = torch.eye(30, dtype=dtype) * 2 + 0.01
    a = torch.stack([good, good])
    a[1, 3, 2] = bad
    for refuses in (linalg.svd, linalg.svdvals, linalg.eig, linalg.eigvalsh, linalg.pinv):
        with pytest.raises(linalg.LinAlgError, match="matrix 1 of the batch has an inf"):
            refuses(a)
    for driver in ("gels", "gelsy", "gelsd", "gelss"):
        with pytest.raises(linalg.LinAlgError, match="has an infinity or a NaN"):
            linalg.lstsq(a, a, driver=driver)
        assert not linalg.lstsq(good, a[1], driver=driver).solution.isfinite().all()
    for result in (linalg.qr(a).R, linalg.lu_factor_ex(a).LU, linalg.solve(good, a)):
        assert result.isfinite().flatten(1).all(1).tolist() == [True, False]
    assert linalg.cholesky_ex(a).info.tolist() == [0, 4]
    assert linalg.eigvalsh(a, "U").isfinite().all()
    assert capfd.readouterr() == ("", "")


def test_a_batch_has_the_same_bits_at_any_thread_count_and_names_its_failure():
    a = torch.from_numpy(random_array((3, 67, 9, 9)))
    before = torch.get_num_threads()
    try:
        torch.set_num_threads(1)
        alone = linalg.svd(a).U
        torch.set_num_threads(3)
        assert torch.equal(linalg.svd(a).U, alone)
        a[2, 60, 0, 0] = torch.nan
        with pytest.raises(linalg.LinAlgError, match="matrix 194 of the batch"):
            linalg.svd(a)
    finally:
        torch.set_num_threads(before)


def test_sizes_beyond_32_bits_are_refused():
    one = torch.ones(1, 1)
    with pytest.raises(RuntimeError, match="at most 2147483647 elements"):
        linalg.lu_factor(one.expand(2**16, 2**16))
    with pytest.raises(RuntimeError, match="65536 by 65536 is too large"):
        linalg.svd(one.expand(2**16, 1))


def test_another_device_falls_back_to_the_cpu():
    a = random_array((2, 3, 3), np.float64)
    inverse = linalg.inv(torch.from_numpy(a).to("sim"))
    assert inverse.device.type == "sim"
    assert_matches(inverse.cpu(), np.linalg.inv(a), 1e-10)
