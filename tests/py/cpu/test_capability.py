import platform
from pathlib import Path

import pytest

from support import BUILD, run_python
from toolchain import output

REPORT = "import c10lite; print(c10lite.backends.cpu.get_cpu_capability())"


def supported():
    if platform.machine() == "aarch64":
        return ["DEFAULT", "NEON"]
    flags = set(Path("/proc/cpuinfo").read_text().split())
    avx2 = {"avx2", "fma", "f16c"} <= flags
    avx512 = {"avx512f", "avx512bw", "avx512dq", "avx512vl"} <= flags
    return ["DEFAULT"] + ["AVX2"] * avx2 + ["AVX512"] * avx512


@pytest.mark.parametrize("wanted", ["default", "avx2", "avx512", "neon", "sse9", ""])
def test_the_variable_lowers_the_choice_and_never_raises_it(wanted):
    result = run_python(REPORT, {"C10LITE_CPU_CAPABILITY": wanted})
    honoured = wanted.upper() in supported()
    assert result.stdout.strip() == (wanted.upper() if honoured else supported()[-1])
    assert (f"C10LITE_CPU_CAPABILITY={wanted}" in result.stderr) == bool(wanted and not honoured)


def test_a_set_may_be_named_with_its_dot_products():
    result = run_python(REPORT, {"C10LITE_CPU_CAPABILITY": "default+dot"})
    assert (result.stdout.strip(), result.stderr) == ("DEFAULT", "")


def test_a_run_of_the_tests_names_the_sets_that_it_could_not_try():
    lines = output(BUILD / "tests" / "c_tests", "--instruction-sets").splitlines()
    tried, untried = (set(line.partition(": ")[2].rstrip(".").split(", ")) for line in lines)
    extensions = {"AVX-VNNI": "avx_vnni", "AVX-512 VNNI": "avx512_vnni"}
    extensions["NEON's dot product"] = "asimddp"
    assert tried ^ untried == {"DEFAULT", "AVX2", "AVX512", "NEON", *extensions}
    assert tried - set(extensions) == set(supported())
    flags = set(Path("/proc/cpuinfo").read_text().split())
    assert {name for name, flag in extensions.items() if flag not in flags} <= untried


def test_empty_cache_lowers_resident_memory():
    run_python("""
        import os
        import c10lite as torch

        def resident():
            return int(open("/proc/self/statm").read().split()[1]) * os.sysconf("SC_PAGE_SIZE")

        pairs = [(torch.ones(25_000), torch.ones(4)) for _ in range(2000)]
        small, before = [pair[1] for pair in pairs], resident()
        del pairs
        assert torch.cpu.memory_cached() > 0
        torch.cpu.empty_cache()
        assert torch.cpu.memory_cached() == 0
        assert before - resident() > 0.95 * 2000 * 100_000
    """)
