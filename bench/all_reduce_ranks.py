"""One of two ranks that time an all-reduce of so many bytes, on c10lite and on Gloo in turn."""

import importlib
import os
import sys
import timeit
from functools import partial


def main() -> None:
    meeting, size, rounds = sys.argv[1:]
    count = int(size) // 4
    number = 1 + 50_000 // count  # of calls that are timed together
    rank = int(os.environ["RANK"])
    calls = []
    for library in map(importlib.import_module, ("c10lite", "torch")):
        dist = library.distributed
        dist.init_process_group("gloo", f"file://{meeting}", rank=rank, world_size=2)
        x = library.ones(count)
        dist.all_reduce(x)
        assert (x == 2).all()
        calls.append(partial(dist.all_reduce, x.zero_()))
    for _ in range(int(rounds)):
        for call in calls:
            seconds = min(timeit.repeat(call, number=number, repeat=5)) / number
            if rank == 0:
                print(seconds)
    dist.destroy_process_group()


if __name__ == "__main__":
    main()
