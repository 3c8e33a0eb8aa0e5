"""Starts the ranks of a group, shares this host's cores among them, and stops all if one fails."""

import argparse
import contextlib
import os
import signal
import subprocess
import sys
import time

from ._binding.native import lib
from ._threads.parallel import get_num_threads

__all__: list[str] = []

GRACE_SECONDS = 3  # between asking a rank to stop and killing it
POLL_SECONDS = 0.02
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def share_of(cores: list[int], rank: int, count: int) -> list[int]:
    """With more ranks than cores, all may run anywhere."""
    if count > len(cores):
        return cores
    return cores[rank * len(cores) // count : (rank + 1) * len(cores) // count]


def start_rank(command: list[str], rank: int, args: argparse.Namespace) -> subprocess.Popen[bytes]:
    count = args.count
    environment = {
        "C10LITE_NUM_THREADS": str(max(get_num_threads() // count, 1)),
        **os.environ,
        "RANK": str(rank),
        "LOCAL_RANK": str(rank),
        "WORLD_SIZE": str(count),
        "LOCAL_WORLD_SIZE": str(count),
        "GROUP_RANK": "0",
        "MASTER_ADDR": args.master_addr,
        "MASTER_PORT": str(args.master_port),
    }
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, share_of(sorted(cores), rank, count))  # for the child to inherit
    try:
        return subprocess.Popen(command, env=environment)
    finally:
        os.sched_setaffinity(0, cores)


def stop(ranks: list[subprocess.Popen[bytes]], first_signal: int) -> None:
    """The ranks first get a moment to report what they have seen themselves."""
    for patience, number in ((0.5, first_signal), (GRACE_SECONDS, signal.SIGKILL)):
        deadline = time.monotonic() + patience
        for rank in ranks:
            with contextlib.suppress(subprocess.TimeoutExpired):
                rank.wait(max(deadline - time.monotonic(), 0))
        for rank in ranks:
            rank.send_signal(number)
    for rank in ranks:
        rank.wait()


def watch(ranks: list[subprocess.Popen[bytes]], received: list[int]) -> int:
    """Returns an exit status once all have ended well, one has failed, or a signal has come."""
    while not received:
        statuses = [rank.poll() for rank in ranks]
        for rank, status in enumerate(statuses):
            if status:
                how = f"status {status}" if status > 0 else f"signal {-status}"
                print(f"c10lite.run: rank {rank} ended with {how}", file=sys.stderr)
                return status if status > 0 else 128 - status
        if None not in statuses:
            return 0
        time.sleep(POLL_SECONDS)
    return 128 + received[0]


def rank_count(text: str) -> int:
    if text not in ("gpu", "cpu", "auto"):
        return int(text)
    gpus = 0 if text == "cpu" else lib.c10l_device_count(lib.C10L_DEVICE_TYPE_CUDA)
    return int(gpus if gpus or text == "gpu" else min(get_num_threads(), lib.C10L_MAX_RANKS))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m c10lite.run", description=__doc__)
    parser.add_argument(
        "-n",
        "--nproc-per-node",
        "--nproc_per_node",
        dest="count",
        type=rank_count,
        default=1,
        help="the number of ranks, or one for each 'gpu' or 'cpu', or 'auto' for GPUs if any",
    )
    parser.add_argument("--standalone", action="store_true", help="one host, as it always is")
    parser.add_argument("--nnodes", choices=["1", "1:1"], help="for several hosts, use mpirun")
    parser.add_argument("--node-rank", "--node_rank", choices=["0"])
    parser.add_argument("--master-addr", "--master_addr", default="localhost", help="only a name")
    # No other launcher has this default.
    parser.add_argument("--master-port", "--master_port", default=os.getpid(), help="only a name")
    for word in ("id", "backend", "endpoint"):
        parser.add_argument(f"--rdzv-{word}", f"--rdzv_{word}", help="one host needs none")
    parser.add_argument("--max-restarts", "--max_restarts", choices=["0"])
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument("-m", "--module", action="store_true", help="the script is a module's name")
    kind.add_argument("--no-python", action="store_true", help="the script is any program")
    parser.add_argument("script")
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    args = parser.parse_args()
    if not 1 <= args.count <= lib.C10L_MAX_RANKS:
        parser.error(f"a group has 1 to {lib.C10L_MAX_RANKS} ranks, not {args.count}")
    return args


def main() -> int:
    args = parse_arguments()
    python = [] if args.no_python else [sys.executable, "-u", *["-m"] * args.module]
    received: list[int] = []
    for number in STOP_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda number, _: received.append(number))
    ranks = []
    try:
        for rank in range(args.count):
            ranks.append(start_rank([*python, args.script, *args.arguments], rank, args))
        return watch(ranks, received)
    except OSError as error:
        print(f"c10lite.run: {error}", file=sys.stderr)
        return 1
    finally:
        stop(ranks, received[0] if received else signal.SIGTERM)


if __name__ == "__main__":
    sys.exit(main())
