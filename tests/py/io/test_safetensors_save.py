import os
import signal
import stat
import subprocess
import sys
import threading

import numpy as np
import pytest
import safetensors
import safetensors.numpy

import c10lite as torch
from c10lite.safetensors import load_file, safe_open, save_file
from exchange_cases import LAYOUTS, NUMPY_DTYPES, assert_same, sample
from support import assert_matches, random_array, run_python

NAMES = ["", 'a"b', "back\\slash", "line\n\t\x01\x7f", "naïve", "模型", "😀", "%s%n", "x" * 5000]
ARRAYS = {
    f"{dtype}.{name}": layout(random_array((3, 4), dtype))
    for dtype in NUMPY_DTYPES
    for name, layout in LAYOUTS.items()
    if dtype != "complex128"
} | {name: np.arange(3, dtype=np.int8) for name in NAMES}
METADATA = dict(zip(NAMES, reversed(NAMES), strict=True))


@pytest.fixture
def path(tmp_path):
    """A file that holds `old`."""
    save_file({"old": torch.ones(1000)}, tmp_path / "model.safetensors")
    return tmp_path / "model.safetensors"


def assert_untouched(path):
    assert load_file(path)["old"].tolist() == [1] * 1000
    assert os.listdir(path.parent) == [path.name]


def test_the_package_reads_what_we_write(path):
    save_file({name: torch.from_numpy(array) for name, array in ARRAYS.items()}, path, METADATA)
    with safetensors.safe_open(path, "np") as file:
        assert (file.keys(), file.metadata()) == (sorted(ARRAYS), METADATA)
        for name, array in ARRAYS.items():
            np.testing.assert_array_equal(file.get_tensor(name), array, strict=True)


def test_we_read_what_the_package_writes(path):
    safetensors.numpy.save_file({name: a.copy() for name, a in ARRAYS.items()}, path, METADATA)
    with safe_open(path, framework="pt", device="cpu") as file:
        assert (file.keys(), file.metadata()) == (sorted(ARRAYS), METADATA)
        tensors = {name: file.get_tensor(name) for name in ARRAYS}
        with pytest.raises(ValueError, match="no tensor 'absent'"):
            file.get_tensor("absent")
    for name, array in ARRAYS.items():
        assert_matches(tensors[name], array)
    with pytest.raises(ValueError, match="closed"):
        file.keys()
    with pytest.raises(ValueError, match="framework"):
        safe_open(path, "tf")


def test_nothing_at_all(path):
    save_file({}, path)
    assert safetensors.numpy.load_file(path) == {}
    assert safe_open(path).metadata() is None


def test_shared_and_expanded_tensors_load_aligned(path):
    x = sample("bfloat16")
    tensors = {"a": sample("int8")[0, :3], "b": x, "c": x, "d": x[0].expand(2, 4), "e": x.double()}
    save_file(tensors, path)
    file = safe_open(path)
    for name, tensor in tensors.items():
        first, second = file.get_tensor(name), file.get_tensor(name)
        assert_same(first, tensor)
        assert first.data_ptr() == second.data_ptr()


def test_a_large_strided_tensor(path):
    array = random_array((1501, 1, 1499)).transpose(1, 2, 0)
    save_file({"x": torch.from_numpy(array)}, path)
    np.testing.assert_array_equal(safetensors.numpy.load_file(path)["x"], array, strict=True)


def test_no_tensor_is_copied_whole():
    run_python("""
        import os, re, c10lite as torch
        def peak():
            return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024
        x, before = torch.ones(1024).expand(65536, 1024), peak()
        torch.safetensors.save_file({"x": x}, os.devnull)
        assert peak() - before < x.numel() * x.element_size() / 4
    """)


@pytest.mark.parametrize(
    ("tensors", "metadata", "error", "message"),
    [
        ({"a": sample("complex128")}, None, ValueError, "'a': the format has no complex128"),
        ({"a": torch.ones(1, device="meta")}, None, NotImplementedError, "'a': a meta tensor"),
        ({"__metadata__": torch.ones(1)}, None, ValueError, "cannot be named"),
        ({"a\0b": torch.ones(1)}, None, ValueError, "null character"),
        ({"\ud800": torch.ones(1)}, None, ValueError, "surrogates"),
        ({1: torch.ones(1)}, None, TypeError, "a name must be a str"),
        ({"a": np.ones(1)}, None, TypeError, "'a' must be a Tensor"),
        ([torch.ones(1)], None, TypeError, "a dict of tensors"),
        ({}, {"step": 1}, TypeError, "a value of the metadata must be a str"),
        (dict.fromkeys("ab", torch.ones(1).expand(2**60)), None, ValueError, "overflows"),
    ],
)
def test_bad_input_leaves_the_old_file(path, tensors, metadata, error, message):
    with pytest.raises(error, match=message):
        save_file(tensors, path, metadata)
    assert_untouched(path)


def test_the_name_of_an_index_is_refused(tmp_path):
    with pytest.raises(ValueError, match=r"ends in \.json"):
        save_file({"a": torch.ones(1)}, tmp_path / "weights.json")
    assert list(tmp_path.iterdir()) == []


def test_saving_over_a_mapped_file(path):
    old = load_file(path)["old"]
    save_file({"half": old[:500], "twice": old * 2}, path)
    save_file({}, path)
    assert old.tolist() == [1] * 1000


def save_past_a_size_limit(path, on_signal):
    code = f"""if True:
        import resource, signal, sys, c10lite as torch
        signal.signal(signal.SIGXFSZ, signal.{on_signal})
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (10000, 10000))
        torch.safetensors.save_file({{"new": torch.ones(10000)}}, sys.argv[1])
    """
    command = [sys.executable, "-c", code, path]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_running_out_of_room_leaves_the_old_file_and_nothing_else(path):
    stderr = save_past_a_size_limit(path, "SIG_IGN").stderr
    assert f"OSError: safetensors_save: cannot write '{path}': File too large" in stderr
    assert_untouched(path)


def test_a_crash_leaves_the_old_file(path):
    assert save_past_a_size_limit(path, "SIG_DFL").returncode == -signal.SIGXFSZ
    assert load_file(path)["old"].tolist() == [1] * 1000


def test_permissions_are_kept_or_follow_the_umask(path, tmp_path):
    path.chmod(0o664)
    old_umask = os.umask(0o027)
    try:
        save_file({}, path)
        save_file({}, tmp_path / "new")
    finally:
        os.umask(old_umask)
    assert stat.S_IMODE(path.stat().st_mode) == 0o664
    assert stat.S_IMODE((tmp_path / "new").stat().st_mode) == 0o640


def test_a_write_protected_file_is_refused(path):
    path.chmod(0o444)
    path.parent.chmod(0o777)
    code = """
        import os, sys, c10lite as torch
        os.chdir(sys.argv[1])
        if os.geteuid() == 0:  # root may write to any file
            os.seteuid(65534)
        try:
            torch.safetensors.save_file({}, "model.safetensors")
        except OSError as error:
            print(error)
    """
    assert "Permission denied" in run_python(code, args=[path.parent]).stdout
    assert_untouched(path)


@pytest.mark.parametrize("target_exists", [True, False])
def test_links_stay_and_their_target_is_written(path, tmp_path, target_exists):
    (tmp_path / "folder").mkdir()
    first, second = tmp_path / "latest", tmp_path / "folder" / "link"
    first.symlink_to(second)
    second.symlink_to(f"../{path.name}")
    if not target_exists:
        path.unlink()
    save_file({"new": torch.ones(1)}, first)
    assert first.is_symlink()
    assert second.is_symlink()
    assert list(load_file(path)) == ["new"]


def test_what_is_no_file(path, tmp_path):
    with pytest.raises(FileNotFoundError, match="absent/model"):
        save_file({}, tmp_path / "absent" / "model")
    with pytest.raises(OSError, match="Is a directory"):
        save_file({}, tmp_path)
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(OSError, match="symbolic link"):
        save_file({}, tmp_path / "loop")

    os.mkfifo(pipe := tmp_path / "pipe")
    writer = threading.Thread(target=save_file, args=(load_file(path), pipe))
    writer.start()
    assert pipe.read_bytes() == path.read_bytes()
    writer.join()
