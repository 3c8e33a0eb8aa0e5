import weakref

import numpy as np
import pytest

import c10lite as torch
from c10lite.utils.dlpack import from_dlpack, to_dlpack
from exchange_cases import ALL_DTYPES, LAYOUTS, NUMPY_DTYPES, ForbidOps, assert_same, sample
from support import assert_matches, random_array, run_python


class Legacy:
    """A producer from before DLPack 1.0."""

    def __init__(self, source):
        self.source = source

    def __dlpack__(self, stream=None):
        return self.source.__dlpack__()

    def __dlpack_device__(self):
        return self.source.__dlpack_device__()


@pytest.mark.parametrize("dtype", NUMPY_DTYPES)
@pytest.mark.parametrize("through", [lambda x: x, Legacy], ids=["versioned", "legacy"])
def test_numpy_both_ways_with_no_copy(dtype, through):
    for layout in LAYOUTS.values():
        array = layout(random_array((3, 4), dtype))
        tensor = torch.from_dlpack(through(array), copy=False)
        assert_matches(tensor, array)
        back = np.from_dlpack(through(tensor))
        np.testing.assert_array_equal(back, array, strict=True)
        if array.size:
            assert tensor.data_ptr() == back.ctypes.data == array.ctypes.data


@pytest.mark.parametrize("dtype", ALL_DTYPES)
def test_a_capsule_is_consumed_once(dtype):
    x = sample(dtype).T
    for capsule, name in [
        (to_dlpack(x), '"dltensor"'),
        (x.__dlpack__(max_version=(0, 8)), '"dltensor"'),
        (x.__dlpack__(max_version=(2, 0), dl_device=(1, 0), stream=-1), '"dltensor_versioned"'),
    ]:
        assert name in repr(capsule)
        y = from_dlpack(capsule)
        assert_same(y, x)
        assert (y.data_ptr(), y.stride()) == (x.data_ptr(), x.stride())
        with pytest.raises(RuntimeError, match="has not been consumed"):
            from_dlpack(capsule)


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float32", "float64", "complex128"])
def test_a_reversed_array_is_copied(dtype):
    array = random_array((3, 4, 5), dtype)
    for view in (array[::-1], array[:, :, ::-2], array[::-1, ::-1, ::-1], array.T[1:, ::-1]):
        assert_matches(torch.from_dlpack(view), view)
        with pytest.raises(BufferError, match="negative stride"):
            torch.from_dlpack(view, copy=False)
    assert_matches(torch.from_dlpack(array[::-1][:1], copy=False), array[-1:])
    assert_matches(torch.from_dlpack(array[::-1, :0], copy=False), array[:, :0])


def test_misaligned_data_is_copied():
    array = np.frombuffer(bytearray(49), np.float32, offset=1).reshape(3, 4)
    array[:] = random_array((3, 4))
    for layout in LAYOUTS.values():
        tensor = torch.from_dlpack(layout(array))
        assert_matches(tensor, layout(array))
        assert tensor.data_ptr() % 4 == 0
    with pytest.raises(BufferError, match="misaligned"):
        torch.from_dlpack(array, copy=False)


def test_read_only_survives_import_views_and_export():
    array = np.arange(6.0)
    array.flags.writeable = False
    x = torch.from_dlpack(array)
    for tensor in (x, x[1:].view(5, 1), torch.from_dlpack(x[::2])):
        with pytest.raises(RuntimeError, match="read-only"):
            tensor.add_(1)
        with pytest.raises(BufferError, match="read-only"):
            to_dlpack(tensor)
        assert not np.from_dlpack(tensor).flags.writeable
        assert not tensor.numpy().flags.writeable
    torch.from_dlpack(array, copy=True).add_(1)
    torch.from_dlpack(x.__dlpack__(copy=True)).add_(1)
    np.from_dlpack(x, copy=True)[:] = 0
    assert array.tolist() == [0, 1, 2, 3, 4, 5]


def test_writes_are_shared_unless_a_copy_is_asked_for():
    array = np.zeros(2)
    torch.from_dlpack(array, device="cpu").add_(1)
    torch.from_dlpack(Legacy(array), copy=True).add_(1)
    x = torch.from_dlpack(array)
    np.from_dlpack(x)[0] = 5
    assert x.tolist() == array.tolist() == [5, 1]


def test_devices():
    assert torch.ones(1).__dlpack_device__() == (1, 0)
    meta = torch.from_dlpack(np.zeros(2), device="meta")
    assert meta.is_meta
    for refused in (
        lambda: torch.from_dlpack(np.zeros(2), device="meta", copy=False),
        lambda: meta.__dlpack__(dl_device=(1, 0)),
        meta.__dlpack_device__,
        lambda: torch.ones(1).__dlpack__(dl_device=(2, 0)),
        lambda: torch.ones(1).__dlpack__(stream=1),
    ):
        with pytest.raises(BufferError):
            refused()


def test_bad_arguments():
    with pytest.raises(RuntimeError, match="expected an object with __dlpack__"):
        torch.from_dlpack([1, 2])
    with pytest.raises(TypeError, match="copy must be"):
        torch.from_dlpack(np.zeros(1), copy="no")
    with pytest.raises(TypeError, match="expected a Tensor"):
        to_dlpack(np.zeros(1))


def test_exported_memory_stays_put():
    x = torch.ones(4)
    array = np.from_dlpack(x)
    with pytest.raises(RuntimeError, match="its memory is shared"):
        torch.neg(torch.ones(100), out=x)
    capsule = to_dlpack(x)
    with pytest.warns(UserWarning, match="resized"):
        torch.neg(torch.ones(1, 2), out=x)
    del x
    assert array.tolist() == from_dlpack(capsule).tolist() == [-1, -1, 1, 1]


@pytest.mark.parametrize("export", [to_dlpack, lambda x: x.__dlpack__(max_version=(1, 0))])
def test_memory_lasts_as_long_as_its_last_user(export):
    array = np.zeros(3)
    alive = weakref.ref(array)
    holders = [export(torch.from_dlpack(array)[1:]), np.from_dlpack(torch.from_dlpack(array))]
    del array
    holders.pop()
    assert alive() is not None
    with torch.ThreadPool(1) as pool:
        pool.submit(holders.clear).result()
    assert alive() is None


def test_a_capsule_that_dies_during_an_exception_keeps_it():
    with pytest.raises(ZeroDivisionError):
        [to_dlpack(torch.from_dlpack(np.zeros(3))), 1 / 0]


def test_no_mode_sees_it():
    x = torch.ones(2, 2).T
    with ForbidOps():
        array = np.from_dlpack(x, copy=True)
        y = torch.from_dlpack(array[::-1])
    assert_matches(y, array)


def test_exit_with_capsules_and_exports_alive():
    result = run_python("""
        import threading, numpy as np, c10lite as torch
        def make():
            x = torch.from_dlpack(np.ones(10**5))
            return x, x.__dlpack__(), x.__dlpack__(max_version=(1, 0)), np.from_dlpack(x + 1)
        def churn():
            while True:
                make()
        kept, np.kept, cycle = make(), make(), [make()]
        cycle.append(cycle)
        threading.Thread(target=churn, daemon=True).start()
    """)
    assert result.stderr == ""
