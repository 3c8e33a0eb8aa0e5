import os
import signal
import subprocess
import sys

import pytest

from ranks import environment, finish, python_command


def launch(count, code):
    command = [sys.executable, "-m", "c10lite.run", "-n", str(count), "--no-python"]
    return subprocess.Popen(
        command + python_command(code),
        env=environment(),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def test_a_script_gets_its_arguments(tmp_path):
    script = tmp_path / "a script.py"
    script.write_text("import os, sys; os.write(1, f'{os.environ[sys.argv[2]]} '.encode())")
    command = [sys.executable, "-m", "c10lite.run", "-n", "3", script, "-n", "RANK"]
    assert sorted(subprocess.check_output(command, text=True).split()) == ["0", "1", "2"]


def test_ranks_share_the_cores():
    cores = len(os.sched_getaffinity(0))
    program = f"""
    join()
    own = os.sched_getaffinity(0)
    uses = torch.bincount(torch.tensor([*own]), minlength=4096)
    dist.all_reduce(uses)
    assert uses.max() == {1 if cores > 1 else 2} and uses.count_nonzero() == {cores}
    assert torch.get_num_threads() <= len(own)
    """
    [(status, output)] = finish([launch(2, program)])
    assert status == 0, output


def test_all_stop_when_one_fails():
    program = """
    signal.signal(signal.SIGTERM, signal.SIG_IGN if rank == 0 else signal.SIG_DFL)
    join()
    sys.exit(7) if rank == 1 else time.sleep(3600)
    """
    assert finish([launch(3, program)]) == [(7, "c10lite.run: rank 1 ended with status 7\n")]


def test_a_signal_to_the_launcher_stops_the_ranks():
    launcher = launch(2, "os.write(1, b'%d\\n' % os.getpid()); time.sleep(3600)")
    ranks = [int(launcher.stdout.readline()) for _ in range(2)]
    launcher.terminate()
    assert finish([launcher])[0][0] == 128 + signal.SIGTERM
    for rank in ranks:
        with pytest.raises(ProcessLookupError):
            os.kill(rank, 0)
