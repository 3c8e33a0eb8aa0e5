import os
import signal
import subprocess
import sys
from datetime import timedelta

import pytest

import c10lite.distributed as dist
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


def test_a_usual_data_parallel_script_runs_with_the_options_of_torchrun(tmp_path):
    script = tmp_path / "train.py"
    script.write_text("""if True:
        import os
        import c10lite as torch
        import c10lite.distributed as dist
        from c10lite.utils.data import DataLoader, DistributedSampler, TensorDataset

        dist.init_process_group(backend="gloo")
        x = torch.linspace(-1, 1, 64)[:, None]
        data = TensorDataset(x, 3 * x + 1)
        sampler = DistributedSampler(data)
        model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(1, 1), device_ids=None)
        optimizer = torch.optim.SGD(model.parameters(), lr=0.3)
        for epoch in range(15):
            sampler.set_epoch(epoch)
            for inputs, targets in DataLoader(data, batch_size=8, sampler=sampler):
                optimizer.zero_grad()
                torch.nn.functional.mse_loss(model(inputs), targets).backward()
                optimizer.step()
        weight = model.module.weight.detach()
        dist.reduce(weight, dst=0)
        if os.environ["LOCAL_RANK"] == "0":
            print(f"{weight.item():.2f}", os.environ["MASTER_PORT"])
        dist.destroy_process_group()
    """)
    options = ["--standalone", "--nnodes=1", "--nproc_per_node=2", f"--master_port={os.getpid()}"]
    options += ["--rdzv_id=7", "--rdzv-backend=c10d", "--rdzv-endpoint=localhost:0"]
    command = [sys.executable, "-m", "c10lite.distributed.run", *options, script]
    assert subprocess.check_output(command, text=True) == f"6.00 {os.getpid()}\n"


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


def join_as_one_of_two(monkeypatch, variables, backend="gloo"):
    for assignment in variables.split():
        monkeypatch.setenv(*assignment.split("="))
    name, timeout = f"local://{os.getpid()}", timedelta(milliseconds=1)
    dist.init_process_group(backend, name, timeout, world_size=2, rank=0)


@pytest.mark.parametrize("backend", ["gloo", "shm", None])
@pytest.mark.parametrize(
    "variables",
    [
        "WORLD_SIZE=2 LOCAL_WORLD_SIZE=1",
        "WORLD_SIZE=2 GROUP_WORLD_SIZE=2",
        "WORLD_SIZE=2 LOCAL_SIZE=1",
        "OMPI_COMM_WORLD_SIZE=2 OMPI_COMM_WORLD_LOCAL_SIZE=1",
        "MV2_COMM_WORLD_SIZE=2 MV2_COMM_WORLD_LOCAL_SIZE=1",
        "PMI_SIZE=2 MPI_LOCALNRANKS=1",
        "SLURM_STEP_NUM_TASKS=2 SLURM_STEP_NUM_NODES=2",
        "SLURM_NTASKS=2 SLURM_NNODES=2",
        "SLURM_NTASKS=2 SLURM_JOB_NUM_NODES=2",
    ],
)
def test_a_job_on_several_hosts_is_pointed_to_mpi(monkeypatch, variables, backend):
    with pytest.raises(RuntimeError, match=r"one host.*'mpi'"):
        join_as_one_of_two(monkeypatch, variables, backend)
    assert not dist.is_initialized()


@pytest.mark.parametrize(
    "variables",
    [
        "WORLD_SIZE=2 LOCAL_WORLD_SIZE=2 SLURM_NTASKS=2 SLURM_NNODES=2",
        "SLURM_STEP_NUM_TASKS=2 SLURM_STEP_NUM_NODES=1 SLURM_NTASKS=2 SLURM_NNODES=2",
        "WORLD_SIZE=4 LOCAL_WORLD_SIZE=2 GROUP_WORLD_SIZE=2",
    ],
)
def test_a_group_on_one_host_of_such_a_job_waits_for_its_ranks(monkeypatch, variables):
    with pytest.raises(TimeoutError, match="rank 1"):
        join_as_one_of_two(monkeypatch, variables)
