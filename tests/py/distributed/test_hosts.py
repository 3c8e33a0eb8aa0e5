"""MPI between two hosts that are network namespaces, joined by a virtual cable and nothing else."""

import shutil
import subprocess
import time
import uuid

import pytest

from ranks import MPI_SETTINGS, environment, needs_mpi, python_command

pytestmark = needs_mpi

ADDRESSES = ("192.0.2.1", "192.0.2.2")  # reserved for examples
# Open MPI starts its daemon on the other host by this, in place of ssh.
REMOTE_SHELL = """#!/bin/sh
shift
exec ip netns exec {namespace} unshare --uts sh -c "hostname far; $*"
"""
PATIENCE_SECONDS = 90  # against a timeout of 5 s for the ranks, on a machine that may be busy


def ip(*arguments):
    return subprocess.check_output(["ip", *arguments], text=True, stderr=subprocess.STDOUT)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "a process hangs"
        time.sleep(0.05)


class Hosts:
    def __init__(self, folder):
        self.folder = folder
        self.near, self.far = (f"c10lite-{uuid.uuid4().hex[:8]}" for _ in range(2))

    def connect(self):
        ip("netns", "add", self.far)
        ip(
            "-n",
            self.near,
            "link",
            "add",
            "cable",
            "type",
            "veth",
            "peer",
            "cable",
            "netns",
            self.far,
        )
        for namespace, address in zip((self.near, self.far), ADDRESSES, strict=True):
            ip("-n", namespace, "address", "add", f"{address}/24", "dev", "cable")
            for link in ("lo", "cable"):
                ip("-n", namespace, "link", "set", link, "up")

    def processes(self):
        return [int(x) for name in (self.near, self.far) for x in ip("netns", "pids", name).split()]

    def start(self, code, ranks_of_each=1):
        shell = self.folder / "remote_shell"
        shell.write_text(REMOTE_SHELL.format(namespace=self.far))
        shell.chmod(0o755)
        settings = {
            **MPI_SETTINGS,
            "OMPI_MCA_btl_tcp_if_include": "cable",
            "OMPI_MCA_oob_tcp_if_include": "cable",
            "OMPI_MCA_plm_rsh_agent": str(shell),
            "TEST_BACKEND": "mpi",
            "TEST_FOLDER": str(self.folder),
        }
        hosts = ",".join(f"{address}:{ranks_of_each}" for address in ADDRESSES)
        mpirun = ["ip", "netns", "exec", self.near, "mpirun", "--host", hosts]
        with (self.folder / "output").open("w") as output:
            command = mpirun + python_command(code)
            return subprocess.Popen(
                command, env=environment(**settings), stdout=output, stderr=output
            )

    def run(self, code, ranks_of_each=1):
        """The status of mpirun, once it has ended and left no process on either host."""
        status = self.start(code, ranks_of_each).wait(PATIENCE_SECONDS)
        wait_until(lambda: not self.processes())
        return status

    def read(self, name):
        return (self.folder / name).read_text()


@pytest.fixture
def hosts(tmp_path):
    hosts = Hosts(tmp_path)
    if not shutil.which("ip") or subprocess.call(["ip", "netns", "add", hosts.near]):
        pytest.skip("network namespaces need root and iproute2")
    try:
        hosts.connect()
        yield hosts
    finally:
        for process in hosts.processes():
            subprocess.call(["kill", "-9", str(process)])
        for namespace in (hosts.near, hosts.far):
            ip("netns", "delete", namespace)


def test_every_collective(hosts):
    program = "import collective_cases; join(); collective_cases.check_all('aabb')"
    assert hosts.run(program, ranks_of_each=2) == 0, hosts.read("output")


# Output cannot reach mpirun over a cable that is cut, so each rank writes its error to a file.
UNTIL_IT_FAILS = """
    import itertools, pathlib, subprocess
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    folder = pathlib.Path(os.environ["TEST_FOLDER"])
    (folder / f"process {{rank}}").write_text(str(os.getpid()))
    join()
    hasty = dist.new_group(timeout=timedelta(seconds=5))
    try:
        for turn in itertools.count():
            work = dist.all_reduce(torch.ones(2**20), group=hasty, async_op=True)
            if turn == 2 and rank == 1:
                {accident}
            work.wait()
    except Exception as error:
        (folder / f"error {{rank}}").write_text(repr(error))
        raise
    """


def test_a_killed_rank_ends_the_job(hosts):
    assert hosts.run(UNTIL_IT_FAILS.format(accident="os.kill(os.getpid(), signal.SIGKILL)")) != 0
    assert "rank 1" in hosts.read("output")
    assert "signal 9" in hosts.read("output")


def test_a_cut_link_is_an_error_on_both_hosts_and_their_ranks_end(hosts):
    """mpirun itself stays until TCP gives up on its daemon, which takes minutes."""
    accident = "subprocess.check_call(['ip', 'link', 'set', 'cable', 'down'])"
    mpirun = hosts.start(UNTIL_IT_FAILS.format(accident=accident))
    try:
        for rank in range(2):
            wait_until((hosts.folder / f"error {rank}").exists)
        ranks = {int(hosts.read(f"process {rank}")) for rank in range(2)}
        wait_until(lambda: not ranks & set(hosts.processes()))
    finally:
        mpirun.kill()
        mpirun.wait()
    for rank in range(2):
        assert f"rank {1 - rank} did not arrive within 5 s" in hosts.read(f"error {rank}")
