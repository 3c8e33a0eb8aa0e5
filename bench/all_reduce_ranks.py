"""One of two ranks that time an all-reduce of 4 KiB, on c10lite and on Gloo in turn."""

import importlib
import os
import sys
import timeit
from functools import partial


def main() -> None:
    meeting, rounds = sys.argv[1:]
    rank = int(os.environ["RANK"])
    calls = []
    for library in map(importlib.import_module, ("c10lite", "torch")):
        dist = library.distributed
        dist.init_process_group("gloo", f"file://{meeting}", rank=rank, world_size=2)
        x = library.ones(1024)
        dist.all_reduce(x)
        assert x.sum() == 2048
        calls.append(partial(dist.all_reduce, x.zero_()))
    for _ in range(int(rounds)):
        for call in calls:
            seconds = min(timeit.repeat(call, number=50, repeat=5)) / 50
            if rank == 0:
                print(seconds)
    dist.destroy_process_group()


if __name__ == "__main__":
    main()
