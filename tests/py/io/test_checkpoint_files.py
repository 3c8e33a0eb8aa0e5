import io
import itertools
import os
import signal
import stat
import subprocess
import sys
import threading

import pytest

import c10lite as torch
from checkpoint_cases import LEGACY, loaded, saved
from support import run_python


@pytest.fixture
def path(tmp_path):
    torch.save("old", tmp_path / "model.pt")
    return tmp_path / "model.pt"


def assert_untouched(path):
    assert torch.load(str(path)) == "old"
    assert os.listdir(path.parent) == [path.name]


def test_an_unpicklable_object_leaves_the_old_file(path):
    with pytest.raises(TypeError, match="cannot pickle"):
        torch.save([torch.ones(3), threading.Lock()], path)
    assert_untouched(path)


@pytest.mark.parametrize("on_signal", ["SIG_IGN", "SIG_DFL"])
@pytest.mark.uninstrumented("the limit also cuts the files of coverage short")
def test_running_out_of_room_or_a_crash_leaves_the_old_file(path, on_signal):
    code = f"""if True:
        import io, resource, signal, sys, c10lite as torch
        torch.save(None, io.BytesIO())  # its imports may write files too
        signal.signal(signal.SIGXFSZ, signal.{on_signal})
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (10000, 10000))
        torch.save(torch.ones(10000), sys.argv[1])
    """
    command = [sys.executable, "-c", code, path]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if on_signal == "SIG_IGN":
        assert result.stderr.endswith(f"File too large: '{path}'\n")
        assert_untouched(path)
    else:
        assert (result.returncode, torch.load(path)) == (-signal.SIGXFSZ, "old")


def test_the_file_is_synced_before_it_replaces_the_old_one(path, monkeypatch):
    def interrupt(file):
        assert os.fstat(file).st_size == len(saved("new"))
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        torch.save("new", path)
    assert_untouched(path)


@pytest.mark.filterwarnings("ignore::ResourceWarning")  # between `open` and its `with`
@pytest.mark.parametrize("options", [{}, LEGACY], ids=["zip", "legacy"])
def test_ctrl_c_anywhere_is_raised_and_leaves_one_whole_file_and_nothing_open(path, options):
    interrupts, weights = [], torch.ones(1)

    def interrupt_after(steps):
        """At each bytecode while files change hands or copyreg runs, else at each call."""
        remaining = iter(range(steps))

        def trace(frame, event, argument):
            frame.f_trace_opcodes = frame.f_code.co_filename.endswith(
                ("replace_file.py", "copyreg.py")
            )
            if next(remaining, None) is None:
                interrupts.append(steps)
                raise KeyboardInterrupt
            return trace if frame.f_trace_opcodes else None

        return trace

    saved(weights)  # for its imports
    descriptors, tracer, found = os.listdir("/proc/self/fd"), sys.gettrace(), []
    for steps in itertools.count():
        sys.settrace(interrupt_after(steps))
        try:
            torch.save({"new": weights}, path, **options)
            break
        except KeyboardInterrupt:
            pass
        finally:
            sys.settrace(tracer)
        found.append("new" if "new" in torch.load(path) else "old")
        assert os.listdir(path.parent) == [path.name]
        assert len(os.listdir("/proc/self/fd")) <= len(descriptors)
    assert [value for value, _ in itertools.groupby(found)] == ["old", "new"]
    assert steps not in interrupts


def test_ctrl_c_leaves_a_file_object_that_is_no_checkpoint():
    class Interrupted(io.BytesIO):
        def write(self, data):
            if len(data) == 4000:
                raise KeyboardInterrupt
            return super().write(data)

    with pytest.raises(KeyboardInterrupt):
        torch.save(torch.ones(1000), file := Interrupted())
    with pytest.raises(torch.FormatError, match="the file is truncated"):
        loaded(file.getvalue())


def test_permissions_are_kept_or_follow_the_umask(path, tmp_path):
    path.chmod(0o664)
    old_umask = os.umask(0o027)
    try:
        torch.save("new", path)
        torch.save("new", tmp_path / "new")
    finally:
        os.umask(old_umask)
    assert stat.S_IMODE(path.stat().st_mode) == 0o664
    assert stat.S_IMODE((tmp_path / "new").stat().st_mode) == 0o640


def test_a_write_protected_file_is_refused(path):
    path.chmod(0o444)
    path.parent.chmod(0o777)
    code = """
        import io, os, sys, c10lite as torch
        torch.save(None, io.BytesIO())  # another user may not be able to import
        os.chdir(sys.argv[1])
        if os.geteuid() == 0:  # root may write to any file
            os.seteuid(65534)
        torch.save("new", "other.pt")
        os.unlink("other.pt")
        try:
            torch.save("new", "model.pt")
        except PermissionError as error:
            print(error)
    """
    assert "Permission denied: 'model.pt'" in run_python(code, args=[path.parent]).stdout
    assert_untouched(path)


@pytest.mark.parametrize("target_exists", [True, False])
def test_a_link_stays_and_its_target_is_written(path, tmp_path, target_exists):
    (link := tmp_path / "latest").symlink_to(path.name)
    if not target_exists:
        path.unlink()
    torch.save("new", link)
    assert (link.is_symlink(), torch.load(path)) == (True, "new")


def test_what_is_no_file(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent/model"):
        torch.save(1, tmp_path / "absent" / "model")
    with pytest.raises(FileNotFoundError, match="absent"):
        torch.load(tmp_path / "absent")
    with pytest.raises(IsADirectoryError):
        torch.save(1, tmp_path)
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(OSError, match="symbolic link"):
        torch.save(1, tmp_path / "loop")
    with pytest.raises(TypeError, match="save: expected a path or a binary file, not dict"):
        torch.save("model.pt", {})
    with pytest.raises(TypeError, match="load: expected a path or a binary file, not bytes"):
        torch.load(saved(1))

    os.mkfifo(pipe := tmp_path / "pipe")
    writer = threading.Thread(target=torch.save, args=("new", pipe))
    writer.start()
    assert loaded(pipe.read_bytes()) == "new"
    writer.join()


def test_a_file_object_at_any_position():
    file = io.BytesIO()
    file.write(b"prefix")
    torch.save(torch.arange(3), file)
    file.seek(6)
    assert torch.load(file).tolist() == [0, 1, 2]
    assert file.getvalue()[6:] == saved(torch.arange(3))


def test_a_file_object_that_takes_little_at_a_time():
    class Narrow(bytearray):
        def write(self, data):
            self.extend(data[:1000])
            return len(data[:1000])

    torch.save(x := torch.arange(10**5), file := Narrow())
    assert torch.equal(loaded(file), x)
