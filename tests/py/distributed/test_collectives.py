from datetime import timedelta

import pytest

import c10lite as torch
import c10lite.distributed as dist
from ranks import layouts, needs_mpi, run_ranks


@layouts(2, 3, 4, "aa", "ab", "abc", "aab", "abab", "abbb")
def test_every_collective(layout):
    hosts = layout if isinstance(layout, str) else "a" * layout
    run_ranks(f"import collective_cases; join(); collective_cases.check_all({hosts!r})", layout)


@layouts(3)
def test_objects(layout):
    program = """
    join()
    items = [rank, {"text": "x" * 1000 * rank}]
    dist.broadcast_object_list(items, src=1)
    assert items == [1, {"text": "x" * 1000}]
    gathered = [None] * 3
    dist.all_gather_object(gathered, torch.arange(rank))
    assert [x.tolist() for x in gathered] == [[], [0], [0, 1]]
    dist.gather_object({rank}, gathered if rank == 2 else None, dst=2)
    assert rank != 2 or gathered == [{0}, {1}, {2}]
    dist.scatter_object_list(items, ["a", None, "c" * 10**6] if rank == 0 else None)
    assert items[0] == ["a", None, "c" * 10**6][rank]
    if rank == 1:
        dist.send_object_list(["from", 1], 0)
    elif rank == 0:
        assert (dist.recv_object_list(items), items) == (1, ["from", 1])
    with pytest.raises(TypeError if rank == 2 else (RuntimeError, ValueError)):
        dist.all_gather_object(gathered, sys if rank == 2 else None)
    dist.barrier()
    """
    run_ranks(program, layout)


@layouts(4, "abab", "aabc")
def test_groups_of_some_ranks(layout):
    program = """
    join()
    groups = [dist.new_group(ranks) for ranks in ([2, 0], [1, 2, 3], [3], None)]
    for group, ranks in zip(groups, ([0, 2], [1, 2, 3], [3], [0, 1, 2, 3])):
        x = torch.tensor([2**rank])
        if rank not in ranks:
            assert group == dist.GroupMember.NON_GROUP_MEMBER and dist.get_rank(group) == -1
            with pytest.warns(UserWarning, match="not in the group"):
                dist.all_reduce(x, group=group)
            continue
        assert dist.get_rank(group) == ranks.index(rank)
        assert dist.get_process_group_ranks(group) == ranks
        dist.all_reduce(x, group=group)
        assert x == sum(2**other for other in ranks)
        dist.broadcast(x.fill_(rank), ranks[-1], group)
        assert x == ranks[-1]
        if len(ranks) > 1 and rank == ranks[-1]:
            dist.send(x + 1, group=group, group_dst=0)
        elif len(ranks) > 1 and rank == ranks[0]:
            assert (dist.recv(x, group=group), x) == (ranks[-1], ranks[-1] + 1)
    if rank in (0, 2):
        with pytest.raises(ValueError, match=r"no rank 1 in the group of \\[0, 2\\]"):
            dist.broadcast(x, 1, groups[0])
    with pytest.raises(ValueError, match="not distinct ranks of a world of 4"):
        dist.new_group([0, 4])
    dist.destroy_process_group(groups[0])
    dist.barrier()
    dist.destroy_process_group()
    with pytest.raises(ValueError, match="has been destroyed"):
        dist.barrier(groups[3])
    """
    run_ranks(program, layout)


@layouts(3, "aab")
def test_groups_can_follow_one_another(layout):
    program = """
    descriptors = []
    for turn in range(5):
        join()
        x = torch.tensor(turn + rank)
        dist.all_reduce(x)
        assert (x.item(), dist.get_rank(), dist.get_backend()) == (3 * turn + 3, rank, BACKEND)
        dist.destroy_process_group()
        descriptors.append(len(os.listdir("/proc/self/fd")))
    assert descriptors[1] == descriptors[-1] and "/dev/shm/#" not in open("/proc/self/maps").read()
    """
    run_ranks(program, layout)


@needs_mpi
@pytest.mark.parametrize("first", ["from mpi4py import MPI", "pass"])
def test_mpi4py_may_start_first_or_second(first):
    program = f"""
    {first}
    join()
    from mpi4py import MPI
    waiting = MPI.COMM_WORLD.irecv(source=1 - rank)
    x = torch.ones(2)
    dist.all_reduce(x)
    MPI.COMM_WORLD.send("theirs", 1 - rank)
    assert (x.tolist(), waiting.wait()) == ([2, 2], "theirs")
    if rank == 0:
        dist.destroy_process_group()
    assert MPI.COMM_WORLD.allreduce(1) == 2
    """
    run_ranks(program, "ab")


@needs_mpi
def test_a_call_after_mpi_is_finalized_is_an_error():
    program = """
    from mpi4py import MPI
    join()
    MPI.Finalize()
    with pytest.raises(RuntimeError, match="MPI has been finalized"):
        dist.barrier()
    """
    run_ranks(program, "ab")


def test_one_rank_is_a_group(tmp_path):
    dist.init_process_group("gloo", f"file://{tmp_path}", world_size=1, rank=0)
    world = dist.group.WORLD
    try:
        x = torch.tensor([1.5, 2])
        dist.all_reduce(x, dist.ReduceOp.AVG, world)
        assert (x.tolist(), world.size()) == ([1.5, 2], 1)
        with pytest.raises(ValueError, match="a process group already"):
            dist.init_process_group()
        with pytest.raises(ValueError, match="1 tensors of shape"):
            dist.all_gather([x, x], x)
    finally:
        dist.destroy_process_group()
    with pytest.raises(ValueError, match="has been destroyed"):
        dist.barrier(world)


def test_bad_settings_are_named(monkeypatch):
    monkeypatch.delenv("RANK", raising=False)
    with pytest.raises(ValueError, match="call init_process_group first"):
        dist.get_rank()
    with pytest.raises(ValueError, match="RANK is not set"):
        dist.init_process_group()
    monkeypatch.setenv("RANK", "one")
    with pytest.raises(ValueError, match="RANK must be a whole number, not 'one'"):
        dist.init_process_group()
    with pytest.raises(ValueError, match="timeout must be positive"):
        dist.init_process_group(timeout=timedelta(0))
    with pytest.raises(RuntimeError, match="the module for 'ucc' collectives is missing"):
        dist.init_process_group("ucc")
    assert not dist.is_initialized()


def test_arguments_as_scripts_for_pytorch_give_them():
    program = """
    import numpy as np
    url = f"local://{os.environ['MASTER_ADDR']}?rank={1 - rank}&world_size=2"
    with pytest.raises(NotImplementedError, match="no stores"):
        dist.init_process_group(store=object())
    dist.init_process_group(dist.get_default_backend_for_device("cpu"), url, group_name="a")
    assert dist.get_rank() == 1 - rank
    with pytest.raises(NotImplementedError, match="all ranks must call it"):
        dist.new_group([0], use_local_synchronization=True)
    pair = dist.new_group(np.arange(2), None, "gloo", None)
    x = torch.tensor([rank + 1])
    (dist.send if rank else dist.recv)(x, np.int64(rank), pair)
    dist.all_reduce(x, dist.reduce_op.SUM)
    assert x == 4

    with torch.inference_mode():
        losses, parts = torch.ones(4)[::2], [torch.zeros(2) for _ in range(2)]
    dist.all_reduce(losses)
    dist.all_gather(parts, losses)
    assert [part.tolist() for part in parts] == [[2, 2], [2, 2]]
    """
    run_ranks(program, 2)
