"""The back end "nccl" between processes, on the host's runtime and NCCL (tests/c/gpu/host).

With C10LITE_TEST_DEVICE=cuda and the installed module, it is on the machine's GPUs instead.
"""

import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import c10lite as torch
import c10lite.distributed as dist
from ranks import environment, needs_mpi, run_ranks
from support import BUILD, ROOT, run_python
from toolchain import required

HOST = BUILD / "tests" / "c" / "gpu" / "host"
ON_GPUS = (
    os.environ.get("C10LITE_TEST_DEVICE") == "cuda" and "C10LITE_MODULE_PATH" not in os.environ
)
ON_DEVICE = """
torch.cuda.set_device(rank % torch.cuda.device_count())
dist.init_process_group("cpu:mpi,cuda:nccl" if BACKEND == "mpi" else "nccl")
size = dist.get_world_size()
def ramp(first, count=3):
    return torch.arange(first, first + count, device="cuda", dtype=torch.float32)
"""


@pytest.fixture
def most_ranks(monkeypatch):
    """Sets up the devices for the processes that a test starts."""
    monkeypatch.setenv("C10LITE_FALLBACK", "error")
    if ON_GPUS:
        if not dist.is_nccl_available():
            pytest.skip("there is no NCCL")
        return torch.cuda.device_count()
    if not (HOST / "libhost_nccl.so").exists():
        pytest.skip("there is no CUDA toolkit")
    monkeypatch.setenv("C10LITE_MODULE_PATH", str(HOST))
    monkeypatch.setenv("C10LITE_CUBLAS", str(HOST / "libhost_cublas.so"))
    monkeypatch.setenv("C10LITE_NCCL", str(HOST / "libhost_nccl.so"))
    monkeypatch.setenv("C10LITE_TEST_DEVICE", "cuda")
    monkeypatch.setenv("C10LITE_HOST_NCCL", "shared_devices")
    return 3


def need_ranks(count, most_ranks):
    if count > most_ranks:
        pytest.skip(f"it needs {count} GPUs")


def run_on_devices(code, layout):
    run_ranks(ON_DEVICE + textwrap.dedent(code), layout)


def launch(tmp_path, code, size):
    script = tmp_path / "script.py"
    script.write_text(textwrap.dedent(code))
    launcher = [sys.executable, "-m", "c10lite.run", "--standalone", "--nproc-per-node", str(size)]
    command = [*launcher, script]
    return subprocess.run(
        command, env=environment(), capture_output=True, text=True, timeout=120, check=False
    )


@pytest.mark.parametrize("layout", [3, pytest.param("aab", marks=needs_mpi)])
def test_every_call_among_three_ranks(layout, most_ranks):
    need_ranks(3, most_ranks)
    code = """
    assert dist.is_nccl_available()
    for async_op in (False, True):
        def call(function, *args, **kwargs):
            work = function(*args, async_op=async_op, **kwargs)
            assert work.wait() if async_op else work is None

        call(dist.all_reduce, x := ramp(rank))
        assert x.tolist() == [3, 6, 9]
        call(dist.reduce, x := ramp(rank), 1, dist.ReduceOp.MAX)
        assert x.equal(ramp(2 if rank == 1 else rank))
        call(dist.broadcast, x := ramp(rank), 2)
        assert x.equal(ramp(2))
        call(dist.all_gather, parts := [ramp(9) for _ in range(size)], ramp(rank))
        assert all(part.equal(ramp(other)) for other, part in enumerate(parts))
        call(dist.reduce_scatter_tensor, x := ramp(0, 1), ramp(rank))
        assert x.item() == 3 + 3 * rank
        parts = [ramp(9) for _ in range(size)] if rank == 1 else None
        call(dist.gather, ramp(rank), parts, 1)
        call(dist.scatter, x := ramp(9), parts, 1)
        assert x.equal(ramp(rank))
        # Rank r sends n elements to rank n.
        call(dist.all_to_all_single, x := ramp(0, 3 * rank), ramp(10 * rank), [rank] * 3, [0, 1, 2])
        assert x.tolist() == [[], [0, 10, 20], [1, 2, 11, 12, 21, 22]][rank]
        call(dist.barrier)

    works = [dist.isend(ramp(rank), (rank + 1) % size), dist.irecv(x := ramp(9), (rank - 1) % size)]
    assert all(work.wait() for work in works) and x.equal(ramp((rank - 1) % size))

    ends = dist.new_group([0, 2])
    if rank != 1:
        dist.all_reduce(x := ramp(rank), dist.ReduceOp.AVG, ends)
        assert x.equal(ramp(1))
    dist.all_gather_object(names := [None] * size, f"rank {rank}")
    assert names == ["rank 0", "rank 1", "rank 2"]
    dist.destroy_process_group()
    """
    run_on_devices(code, layout)


def test_a_quantized_sum_is_within_its_bound_and_the_same_on_three_ranks(most_ranks):
    need_ranks(3, most_ranks)
    code = """
    torch.manual_seed(0)
    for dtype in (torch.float32, torch.bfloat16):
        # Two ranks own whole slices, and the last one part of a block.
        terms = (torch.randn(size, 1056) * torch.rand(size, 1) * 100).to(dtype)
        terms[:, 1040:] = 0
        exact, magnitudes = terms.double().sum(0), terms.double().abs()
        largest = magnitudes.view(size, -1, 32).amax(2).sum(0).repeat_interleave(32)
        bounds = {"int8": largest / 127, "int6": largest / 31, "int4": largest / 7}
        bounds["float16"] = magnitudes.sum(0) / 1024 + size * 2**-25
        for level, bound in bounds.items():
            x = terms[rank, :1040].cuda()
            dist.all_reduce(x, quantize=level, async_op=True).wait()
            x = x.cpu()
            rounding = x.double().abs() * torch.finfo(dtype).eps / 2
            error = (x.double() - exact[:1040]).abs()
            assert (error <= 1.1 * bound[:1040] + rounding).all() and error.max() > 0
            dist.all_gather_into_tensor(results := x.new_empty(size, 1040), x)
            assert (results == x).all()
    """
    run_on_devices(code, 3)


def test_a_data_parallel_script_equals_one_process_and_its_backward_never_waits(
    tmp_path, most_ranks
):
    code = """
    import copy, os
    import c10lite as torch
    import c10lite.distributed as dist
    from c10lite import nn
    from c10lite.nn.parallel import DistributedDataParallel
    from c10lite.utils.data import DataLoader, DistributedSampler, TensorDataset
    from devices import held

    rank = int(os.environ["LOCAL_RANK"])
    torch.cuda.set_device(rank)
    dist.init_process_group("nccl")
    torch.manual_seed(0)
    data = TensorDataset(torch.randn(32, 6), torch.randint(3, (32,)))
    torch.manual_seed(rank)
    layers = nn.Linear(6, 16), nn.LayerNorm(16), nn.GELU(), nn.Linear(16, 3)
    model = nn.Sequential(*layers).to(rank)
    model = DistributedDataParallel(model, device_ids=[rank], bucket_cap_mb=2e-4)
    alone = copy.deepcopy(model.module)

    def train(model, loader):
        optimizer = torch.optim.SGD(model.parameters(), lr=0.1, momentum=0.9)
        losses = []
        for step, (inputs, classes) in enumerate(loader):
            optimizer.zero_grad()
            loss = nn.functional.cross_entropy(model(inputs.to(rank)), classes.to(rank))
            if step < 2:  # these fill the caches
                loss.backward()
            else:
                # A wait on the host would end only when the hold gives up, and pass the event.
                with held(torch.cuda.current_stream()):
                    event = torch.cuda.current_stream().record_event()
                    loss.backward()
                    assert not event.query()
            optimizer.step()
            losses.append(loss.detach())
        return torch.stack(losses)

    sampler = DistributedSampler(data, shuffle=False)
    losses = train(model, DataLoader(data, 8 // dist.get_world_size(), sampler=sampler))
    dist.all_reduce(losses, dist.ReduceOp.AVG)
    torch.testing.assert_close(losses, train(alone, DataLoader(data, 8)))
    for ours, expected in zip(model.parameters(), alone.parameters(), strict=True):
        torch.testing.assert_close(ours, expected)
    print(f"rank {rank} has trained")
    dist.destroy_process_group()
    """
    size = min(2, most_ranks)
    result = launch(tmp_path, code, size)
    assert result.returncode == 0, result.stdout + result.stderr
    assert result.stdout.count("has trained") == size


def test_a_rank_can_exit_while_another_waits_for_it_on_the_device(tmp_path, most_ranks):
    need_ranks(2, most_ranks)
    code = """
    import sys
    import c10lite as torch
    import c10lite.distributed as dist

    dist.init_process_group("nccl")
    x = torch.ones(1, device=f"cuda:{dist.get_rank()}")
    dist.all_reduce(x)
    if dist.get_rank() == 1:
        sys.exit(7)
    dist.all_reduce(x)
    x.item()
    """
    assert launch(tmp_path, code, 2).returncode == 7


@pytest.mark.usefixtures("most_ranks")
def test_with_no_library_nccl_is_unavailable_and_says_why():
    code = """
    import pytest, c10lite.distributed as dist
    assert not dist.is_nccl_available()
    with pytest.raises(RuntimeError, match="needs .CCL.*C10LITE_NCCL.*/no/such/nccl.so"):
        dist.init_process_group("nccl", "local://never", rank=0, world_size=1)
    assert not dist.is_initialized()
    """
    run_python(code, env={"C10LITE_NCCL": "/no/such/nccl.so"})


def installed_headers():
    """Those of NCCL and RCCL, and the one that C10LITE_TEST_NCCL_HEADER names."""
    places = [
        os.environ.get("C10LITE_TEST_NCCL_HEADER", ""),
        *(Path(folder, "nvidia/nccl/include/nccl.h") for folder in sys.path),
        "/usr/include/nccl.h",
        "/usr/local/cuda/include/nccl.h",
        "/usr/include/rccl/rccl.h",
        "/opt/rocm/include/rccl/rccl.h",
    ]
    return [Path(place) for place in places if Path(place).is_file()]


# Turns a function's type in the header into ours, which has ints for enums and a name for the id.
AS_OURS = """
#include <type_traits>
template <typename T> struct Ours { using type = std::conditional_t<std::is_enum_v<T>, int, T>; };
template <> struct Ours<ncclUniqueId> { using type = nccl_id; };
template <> struct Ours<ncclUniqueId *> { using type = nccl_id *; };
template <> struct Ours<ncclResult_t *> { using type = int *; };
template <typename R, typename... A> struct Ours<R(A...)> {
    using type = typename Ours<R>::type(typename Ours<A>::type...);
};
static_assert(sizeof(ncclResult_t) == sizeof(int) && sizeof(ncclDataType_t) == sizeof(int));
static_assert(sizeof(ncclRedOp_t) == sizeof(int) && sizeof(ncclUniqueId) == sizeof(nccl_id));
static_assert(alignof(ncclUniqueId) == alignof(nccl_id));
"""


@pytest.mark.parametrize("header", installed_headers(), ids=str)
def test_our_declarations_are_those_of_the_header(header):
    ours = (ROOT / "libc10lite/modules/gpu/collectives/nccl_abi.h").read_text()
    functions, constants = re.findall(r"\b(nccl\w+)_type\(", ours), re.findall(r"NCCL_\w+", ours)
    assert len(functions) > 10
    assert len(constants) > 10
    # Neither header gets what it includes, so no toolkit is needed.
    lines = ["#include <stddef.h>\n#include <stdint.h>\n#include <limits.h>"]
    lines += ["#define CUDART_VERSION 13000\n#define __CUDA_BF16_TYPES_EXIST__"]
    lines += ["typedef struct Stream *cudaStream_t, *hipStream_t;"]
    lines += ["typedef struct Event *cudaEvent_t, *hipEvent_t;"]
    lines += [re.sub(r"#\s*(include|pragma once).*", "", x) for x in (header.read_text(), ours)]
    lines += [AS_OURS]
    lines += [
        f"static_assert(std::is_same_v<Ours<decltype({x})>::type, {x}_type>);" for x in functions
    ]
    for name in constants:
        theirs = "nccl" + "".join(word.capitalize() for word in name.split("_")[1:])
        lines += [f"static_assert(int({name}) == int({theirs}));"]
    command = [required("c++"), "-std=c++17", "-fsyntax-only", "-x", "c++", "-"]
    subprocess.run(command, input="\n".join(lines), text=True, check=True)
