"""What each rank checks in test_collectives.py. Every rank can work out the others' data."""

import functools
import time

import pytest

import c10lite as torch
import c10lite.distributed as dist
from c10lite.distributed import ReduceOp

FLOATS = [torch.float16, torch.bfloat16, torch.float32, torch.float64]
INTEGERS = [torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64]
FOLDS = {
    ReduceOp.SUM: torch.add,
    ReduceOp.AVG: torch.add,
    ReduceOp.PRODUCT: torch.mul,
    ReduceOp.MIN: torch.minimum,
    ReduceOp.MAX: torch.maximum,
}


def noise(rank, *shape):
    return torch.randn(*shape, generator=torch.Generator().manual_seed(rank))


def all_equal(x):
    bits = x.flatten().view(torch.uint8)
    copies = [torch.empty_like(bits) for _ in range(dist.get_world_size())]
    dist.all_gather(copies, bits)
    return all(torch.equal(bits, copy) for copy in copies)


def reduced(terms, op, hosts):
    """In the order of the ranks within each host, and then in that of the hosts."""
    dtype = terms[0].dtype
    wide = [x.float() if dtype in FLOATS[:2] else x for x in terms]
    by_host = {}
    for host, x in zip(hosts, wide, strict=True):
        by_host[host] = FOLDS[op](by_host[host], x) if host in by_host else x
    total = functools.reduce(FOLDS[op], by_host.values())
    return (total / len(terms) if op == ReduceOp.AVG else total).to(dtype)


def check_reductions(rank, size, hosts):
    cases = [(dtype, op, 37) for dtype in FLOATS + INTEGERS for op in ReduceOp]
    cases += [(torch.bool, ReduceOp.MAX, 37), (torch.complex64, ReduceOp.SUM, 37)]
    cases += [(torch.float32, ReduceOp.SUM, count) for count in (0, 1, 8193, 300_001)]
    cases += [(torch.bfloat16, ReduceOp.AVG, 300_001)]
    for dtype, op, count in cases:
        terms = [(noise(other, size * count) * 3).int().to(dtype) for other in range(size)]
        if dtype in FLOATS:
            terms = [noise(other, size * count).to(dtype) for other in range(size)]
        elif op == ReduceOp.AVG:
            with pytest.raises(RuntimeError, match="does not take"):
                dist.all_reduce(terms[rank], op)
            continue
        expected = reduced(terms, op, hosts)
        part = torch.empty(count, dtype=dtype)
        dist.reduce_scatter_tensor(part, terms[rank], op)
        assert torch.equal(part, expected.view(size, count)[rank]), (dtype, op, count)
        dist.all_reduce(terms[rank], op)
        assert torch.equal(terms[rank], expected), (dtype, op, count)

    wraps = torch.tensor([2**32 - 1], dtype=torch.uint32)
    dist.all_reduce(wraps)
    assert wraps.tolist() == [2**32 - size]
    for op, expected in (
        (ReduceOp.MIN, [0, 2**63 - 1]),
        (ReduceOp.MAX, [size - 1, 2**63 - 2 + size]),
    ):
        wide = torch.tensor([rank, 2**63 - 1 + rank], dtype=torch.uint64)
        dist.all_reduce(wide, op)
        assert wide.tolist() == expected


def check_moves(rank, size):
    for count in (0, 3, 300_001):
        for root in range(size):
            x = noise(rank, count)
            assert dist.broadcast(x, root, async_op=True).wait()
            assert torch.equal(x, noise(root, count))
        whole = torch.empty(size, count)
        whole[rank] = noise(rank, count)
        dist.all_gather_into_tensor(whole, whole[rank])
        assert torch.equal(whole, torch.stack([noise(other, count) for other in range(size)]))
        if rank:
            dist.send(noise(rank, count), 0, tag=7)
        else:
            senders = {dist.recv(x, tag=7): x.clone() for _ in range(1, size)}
            assert all(torch.equal(senders[other], noise(other, count)) for other in range(1, size))
        dist.barrier()


def check_rooted_calls(rank, size, hosts):
    for count, root in ((0, 0), (3, size - 1), (300_001, 1)):
        terms = [noise(other, count) for other in range(size)]
        x = terms[rank].clone()
        dist.reduce(x, root)
        assert torch.equal(x, reduced(terms, ReduceOp.SUM, hosts) if rank == root else terms[rank])

        parts = [torch.empty(count) for _ in range(size)] if rank == root else None
        dist.gather(terms[rank], parts, root)
        assert parts is None or all(map(torch.equal, parts, terms))
        dist.scatter(x, parts and parts[::-1], root, async_op=True).wait()
        assert torch.equal(x, terms[size - 1 - rank])


def check_all_to_all(rank, size):
    def part(sender, receiver, scale):
        return noise(sender * size + receiver, (sender + 2 * receiver) % 4 * scale, 2).double()

    for scale in (0, 1, 40_001):
        inputs = [part(rank, other, scale) for other in range(size)]
        expected = [part(other, rank, scale) for other in range(size)]
        output = torch.empty_like(torch.cat(expected).T.contiguous()).T
        splits = [len(x) for x in expected], [len(x) for x in inputs]
        dist.all_to_all_single(output, torch.cat(inputs), *splits)
        assert torch.equal(output, torch.cat(expected))
        outputs = [torch.empty_like(x) for x in expected]
        dist.all_to_all(outputs, inputs, async_op=True).wait()
        assert all(map(torch.equal, outputs, expected))

    x = torch.arange(size) + 10 * rank
    dist.all_to_all_single(x, x)
    assert x.tolist() == [rank + 10 * other for other in range(size)]
    dist.reduce_scatter(total := torch.tensor(0), list(x))
    assert total == sum(range(size)) + 10 * rank * size

    # Only the last rank can see that rank 0 has less for it than it expects.
    is_last, kept = rank == size - 1, torch.zeros(size + 1, dtype=torch.int64)
    message = "expects 2 elements from rank 0, which has 1" if is_last else "has a bad argument"
    with pytest.raises(RuntimeError, match=message):
        dist.all_to_all_single(kept[: size + is_last], x, [1 + is_last] + [1] * (size - 1))
    with pytest.raises(ValueError, match=f"does not split into {size} equal parts"):
        dist.all_to_all_single(kept, kept)
    assert not kept.any()


def check_layouts_and_devices(rank, size):
    total = size * (size + 1) // 2
    base = torch.arange(24).view(4, 6)
    x = base * (rank + 1)
    dist.all_reduce(x.T[::2])
    assert torch.equal(x[:, ::2], base[:, ::2] * total)
    assert torch.equal(x[:, 1::2], base[:, 1::2] * (rank + 1))

    with torch.sim.Stream("sim:1"):
        x = (base * (rank + 1)).to("sim:1").T
        dist.all_reduce(x)
        assert torch.equal(x.cpu(), base.T * total)
        dist.all_reduce(x.add_(1), async_op=True).wait()
        assert torch.equal(x.cpu(), (base.T * total + 1) * size)
    assert torch.sim.host_memory_stats()["allocated_bytes.peak"] > 0
    assert torch.sim.current_device() == 0

    weight = torch.ones(2, requires_grad=True)
    x = torch.ones(2)
    loss = (weight * x).sum()
    dist.all_reduce(x)
    with pytest.raises(RuntimeError, match="modified by an inplace"):
        loss.backward()


def check_a_delayed_rank_is_not_lapped(rank, size):
    x = torch.zeros(1, dtype=torch.int64)
    for turn in range(300):
        if turn % 20 == 0 and turn // 20 % size == rank:
            time.sleep(0.002)
        dist.all_reduce(x.fill_(turn << 12 * rank))
        assert x.item() == sum(turn << 12 * other for other in range(size))


def check_disagreements(rank, size):
    """The last rank does the second thing. Each error must show both sides."""
    x = torch.arange(200_000.0)
    cases = [
        (lambda: dist.all_reduce(x, ReduceOp.MAX), "(max)"),
        (lambda: dist.all_reduce(x[:5]), "of 5 float32"),
        (lambda: dist.all_reduce(x.view(torch.int32)), "of 200000 int32"),
        (lambda: dist.all_reduce(x, quantize="int4"), "as int4"),
        (lambda: dist.broadcast(x, 0), "broadcast (from 0)"),
        (dist.barrier, "barrier"),
        (lambda: dist.reduce(x, 1), "reduce (sum) (to 1)"),
        (lambda: dist.gather(x, dst=0), "gather (to 0) of 200000"),
        (lambda: dist.all_reduce(x[:5], async_op=True).wait(), "of 5 float32"),
        (lambda: dist.new_group([0, 1]), "a new group of ranks 0, 1"),
    ]
    is_last = rank == size - 1
    for other_call, text in cases:
        with pytest.raises(RuntimeError, match="the ranks disagree") as caught:
            other_call() if is_last else dist.all_reduce(x)
        assert text in str(caught.value)
        assert "all_reduce (sum) of 200000 float32" in str(caught.value)
    for bad, error in (([1.0], TypeError), (x[:1].expand(3), RuntimeError)):
        message = None if is_last else f"rank {size - 1} has a bad argument"
        with pytest.raises(error if is_last else RuntimeError, match=message):
            dist.all_reduce(bad if is_last else x)
    if rank in (0, size - 1):
        with pytest.raises(RuntimeError, match=r"(?=.*of 3 float32)(?=.*of 4 float32)"):
            dist.recv(x[1:4], 0) if is_last else dist.send(x[:4], size - 1)
        with pytest.raises(RuntimeError if is_last else TypeError, match=r"bad argument|not list"):
            dist.recv(x, 0) if is_last else dist.send([1.0], size - 1)
    assert torch.equal(x, torch.arange(200_000.0))
    dist.all_reduce(x[:2])
    assert x[1] == size


def check_quantized(rank, size, hosts):
    count = 32 * 9000 + 5
    blocks = torch.arange(count) // 32
    terms = [noise(other, count) * 2.0 ** (blocks % 21 - 10) for other in range(size)]
    exact = sum(x.double() for x in terms)
    padded = [torch.nn.functional.pad(x.abs(), (0, 27)) for x in terms]
    largest = sum(x.view(-1, 32).amax(1) for x in padded)[blocks]
    bounds = {f"int{bits}": 1.1 * largest / (2 ** (bits - 1) - 1) for bits in (8, 6, 4)}
    bounds["float16"] = sum(x.abs() for x in terms) * 1.1 * 2**-10 + size * 2**-25
    for level, bound in bounds.items():
        x = terms[rank].clone()
        dist.all_reduce(x, quantize=level)
        errors = (x - exact).abs()
        assert (errors <= bound).all(), level
        assert ((errors > bound / 10).any()) == (len(set(hosts)) > 1), level
        assert all_equal(x)

        x = torch.ones(size, 2, 64, dtype=torch.bfloat16)
        x[rank, :, 3] = torch.tensor([-torch.inf, torch.nan])
        dist.all_reduce(x, ReduceOp.AVG, quantize=level)
        assert (x[:, 0, 3] == -torch.inf).all()
        assert x[:, 1, 3].isnan().all()
        assert (x[..., 4:] == 1).all()
    with pytest.raises(ValueError, match="a sum or an average"):
        dist.all_reduce(x, ReduceOp.MAX, quantize="int8")
    with pytest.raises(ValueError, match="quantize must be"):
        dist.all_reduce(x, quantize="int3")


def check_all(hosts):
    rank, size = dist.get_rank(), dist.get_world_size()
    assert size == len(hosts)
    check_reductions(rank, size, hosts)
    check_moves(rank, size)
    check_rooted_calls(rank, size, hosts)
    check_all_to_all(rank, size)
    check_layouts_and_devices(rank, size)
    check_a_delayed_rank_is_not_lapped(rank, size)
    check_disagreements(rank, size)
    check_quantized(rank, size, hosts)
