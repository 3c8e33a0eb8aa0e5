"""The cache of buffers gives way under a limit on memory, and drops sizes that have passed."""

import pytest

import c10lite as torch
from support import run_python

pytestmark = pytest.mark.uninstrumented

STATUS = """
import c10lite as torch

def mebibytes(field):
    with open("/proc/self/status") as status:
        return next(int(line.split()[1]) for line in status if line.startswith(field)) / 1024
"""

FILL_THE_CACHE = """
import resource, sys
from c10lite.safetensors import load_file, save_file

torch.set_num_threads(2)  # or a machine with many cores would start all threads before the limit
path = sys.argv[1]
save_file({"x": torch.zeros(1 << 22)}, path)
torch.cpu.empty_cache()
large = [torch.empty(60 << 20, dtype=torch.uint8) for _ in range(8)]
del large
assert torch.cpu.memory_cached() == 480 << 20
limit = int(mebibytes("VmSize") + 6) << 20
resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
"""

NEEDS = {
    "small tensors": "[torch.empty(8000) for _ in range(4000)]",
    "tiny tensors": "[torch.empty(1) for _ in range(50_000)]",
    "a mapped file": "load_file(path)",
    "a list": "torch.zeros(1).expand(1 << 20).tolist()",
    "threads": "torch.set_num_threads(32); torch.ones(1 << 22).exp_()",
}


@pytest.mark.parametrize("need", NEEDS)
def test_the_cache_gives_way(need, tmp_path):
    check = "\nassert torch.cpu.memory_cached() < 100 << 20"
    run_python(STATUS + FILL_THE_CACHE + NEEDS[need] + check, args=[tmp_path / "file"])


@pytest.mark.parametrize("is_zip", [True, False])
def test_the_cache_gives_way_to_a_large_pickle(is_zip, tmp_path):
    torch.save("x" * (16 << 20), tmp_path / "text.pt", _use_new_zipfile_serialization=is_zip)
    load = "assert len(torch.load(sys.argv[2])) == 16 << 20"
    run_python(STATUS + FILL_THE_CACHE + load, args=[tmp_path / "file", tmp_path / "text.pt"])


def test_growing_by_cat_peaks_at_twice_the_size():
    grow = """
x, before = torch.ones(0), mebibytes("VmRSS")
for _ in range(200):
    x = torch.cat([x, torch.ones(1 << 16)])
assert mebibytes("VmHWM") - before < 115, mebibytes("VmHWM") - before
"""
    run_python(STATUS + grow)


@pytest.mark.parametrize(("rounds", "rates"), [(3, [10]), (1, [1, 2, 3, 4])])
def test_growing_again_or_side_by_side_leaves_little_behind(rounds, rates):
    """The tensors reach 50 MiB in all. With every old size kept, the cache would fill up."""
    grow = f"""
for _ in range({rounds}):
    tensors = [torch.empty(0) for _ in {rates}]
    for step in range(1, 201):
        for place, rate in enumerate({rates}):
            tensors[place] = torch.empty(step * rate * 6554)
            assert torch.cpu.memory_cached() < 160 << 20, torch.cpu.memory_cached() >> 20
"""
    run_python(STATUS + grow)
