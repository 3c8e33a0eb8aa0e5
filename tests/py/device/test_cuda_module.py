"""The CUDA module on the host's runtime (tests/c/gpu/host), and on a machine with no GPU."""

import ctypes.util
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import c10lite
from host_cuda import HOST_MODULE, ON_HOST, PREAMBLE, READ_ITEMS, UNAVAILABLE, needs_toolkit
from support import ROOT, run_python


def test_a_missing_module_is_named(tmp_path):
    package = Path(c10lite.__file__).parent
    modules = shutil.ignore_patterns("*_cuda.so", "*_rocm.so")
    shutil.copytree(package, tmp_path / "c10lite", ignore=modules)
    message = "the module for 'cuda' devices is missing.* nvcc.* hipcc"
    run_python(UNAVAILABLE, env={"PYTHONPATH": str(tmp_path)}, args=[message])


@needs_toolkit
@pytest.mark.uninstrumented("that build has only the module for the host")
def test_the_installed_module_is_the_real_one_and_says_why_it_has_no_device():
    message = "no NVIDIA driver is installed|the driver finds no GPU"
    run_python(UNAVAILABLE, env={"CUDA_VISIBLE_DEVICES": ""}, args=[message])


@needs_toolkit
@pytest.mark.parametrize(
    ("machine", "message"),
    [
        ("no_driver", "no NVIDIA driver is installed"),
        ("old_driver", r"the NVIDIA driver is for CUDA 11\.8, but this module needs"),
        ("no_device", "the driver finds no GPU"),
    ],
)
def test_a_missing_driver_or_device_is_named(machine, message):
    run_python(UNAVAILABLE, env={**ON_HOST, "C10LITE_HOST_CUDA": machine}, args=[message])


@needs_toolkit
def test_only_the_devices_that_are_used_get_a_context():
    code = """
    with torch.cuda.device(0), torch.cuda.device(1):
        assert torch.cuda.get_device_name() == "Host GPU 1"
        assert torch.cuda.get_device_capability(0) == (8, 0)
        assert host.host_cuda_contexts() == 0
    x = torch.ones(2, device="cuda:1")
    with torch.cuda.Stream(1) as stream:
        stream.record_event().query()
    assert (x + x).tolist() == [2, 2]
    assert host.host_cuda_contexts() == 0b10

    # Once another user of the thread has a context on its device, that device is restored.
    torch.ones(1, device="cuda:0")
    assert host.host_cuda_current_device() == 1
    """
    run_python(PREAMBLE + code, env=ON_HOST)


@needs_toolkit
def test_tolerated_failures_leave_no_error_behind():
    code = """
    flag = torch.zeros((), dtype=torch.int32).pin_memory()
    torch.ops.cuda.hold(flag, "cuda")
    assert not torch.cuda.current_stream().query()
    assert host.host_cuda_last_error() == 0
    flag.fill_(1)
    with pytest.raises(torch.cuda.OutOfMemoryError):
        torch.empty(1 << 40, device="cuda")
    assert host.host_cuda_last_error() == 0
    with pytest.raises(RuntimeError, match=r"launching a kernel: .*CUDA error 400"):
        with torch.cuda.ExternalStream(torch.cuda.Stream(1).cuda_stream, 0):
            torch.ones(1, device="cuda:0")
    assert torch.ones(1, device="cuda").item() == 1
    """
    run_python(PREAMBLE + code, env=ON_HOST)


@needs_toolkit
@pytest.mark.parametrize("use", ["pass", "x = torch.ones(1, device='cuda')"])
def test_a_forked_child_gets_a_clear_error(use):
    code = f"""
    {use}
    if os.fork() == 0:
        x = None
        with pytest.raises(RuntimeError, match=r"forked .* 'spawn'"):
            torch.ones(1, device="cuda")
        os._exit(0)
    assert os.wait()[1] == 0
    """
    run_python(PREAMBLE + code, env=ON_HOST)


@needs_toolkit
def test_an_op_with_no_kernel_warns_once():
    code = """
    x = torch.tensor([2.0, 1.0]).cuda()
    assert [x.cumprod(0).tolist() for _ in range(2)] == [[2, 2]] * 2
    """
    assert run_python(PREAMBLE + code, env=ON_HOST).stderr.count("aten::cumprod falls back") == 1


@needs_toolkit
def test_the_device_tests_and_a_training_run_pass(monkeypatch):
    settings = {**ON_HOST, "C10LITE_TEST_DEVICE": "cuda", "C10LITE_FALLBACK": "allow"}
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    files = [
        Path(__file__).with_name(f"test_{name}.py")
        for name in ("dtypes", "image_training", "interface", "training")
    ]
    command = [sys.executable, "-m", "pytest", "-q", *files]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr


@needs_toolkit
def test_a_bad_index_is_raised_by_the_wait_for_an_event():
    program = """
    y = torch.nn.functional.embedding(torch.tensor([9]).cuda(), torch.ones(4, 3, device="cuda"))
    y.to("cpu", non_blocking=True)
    done = torch.cuda.current_stream().record_event()
    torch.cuda.empty_cache()  # which waits for events of its own
    with pytest.raises(IndexError, match="index 9"):
        done.synchronize()
    assert torch.ones(2).cuda().sum().item() == 2
    """
    run_python(PREAMBLE + program, env=ON_HOST)


@needs_toolkit
def test_the_gradient_of_an_extreme_needs_no_fallback():
    program = """
    x = torch.tensor([[1.0, 5, 2], [7, 3, 4]]).cuda().requires_grad_()
    (x.max(1).values.sum() + 2 * x.min(0).values.sum()).backward()
    assert x.grad.tolist() == [[2, 1, 2], [1, 2, 0]]
    """
    run_python(PREAMBLE + program, env={**ON_HOST, "C10LITE_FALLBACK": "error"})


@needs_toolkit
@pytest.mark.parametrize("dtype", ["float16", "int16"])
def test_a_dtype_that_the_module_does_not_know_is_only_copied(dtype):
    program = """
    import sys
    sys.path.insert(0, sys.argv[2])
    from dtype_cases import BYTE_COPIES, FLOAT_OPS, OPS, outcome, sample

    x = sample(getattr(torch, sys.argv[1]))
    host.host_cuda_hide_dtype(sys.argv[1].encode())
    for name, op in {**OPS, **FLOAT_OPS}.items():
        expected = outcome(op, x)
        torch.library.set_fallback_policy("allow")
        assert outcome(op, x.cuda()) == expected, name
        torch.library.set_fallback_policy("error")
        if isinstance(expected[0], torch.dtype):
            assert (outcome(op, x.cuda()) == expected) == (name in BYTE_COPIES), name
    """
    run_python(PREAMBLE + program, env=ON_HOST, args=[dtype, ROOT / "tests" / "py"])


@needs_toolkit
def test_rocms_way_of_reading_an_item_is_not_taken():
    settings = {**ON_HOST, "HIP_DOUBLE_SYNC_ON_LOCAL_SCALE_DENSE": "1"}
    run_python(PREAMBLE + READ_ITEMS, env=settings, args=["pinned"])


@needs_toolkit
def test_the_module_is_not_taken_for_rocms():
    program = """
    x = torch.ones(1, device="cuda")
    assert torch.version.hip is None and x.__dlpack_device__() == (2, 0)
    with pytest.raises(RuntimeError, match="AMD's GPUs are called 'cuda' too"):
        torch.device("rocm")
    """
    run_python(PREAMBLE + program, env=ON_HOST)


@needs_toolkit
@pytest.mark.parametrize("place", ["nvidia/cublas/lib", "loader", "toolkit/lib64", "toolkit/lib"])
def test_cublas_is_found_in_its_usual_places(tmp_path, place):
    root = tmp_path / "odd [name]*"
    for folder in ("c10lite/lib", place):
        (root / folder).mkdir(parents=True)
    (root / "c10lite/lib" / HOST_MODULE.name).symlink_to(HOST_MODULE)
    for major in (12, 13):
        (root / place / f"libcublas.so.{major}").symlink_to(ON_HOST["C10LITE_CUBLAS"])
    settings = {
        "C10LITE_MODULE_PATH": str(root / "c10lite/lib"),
        "LD_LIBRARY_PATH": str(root / "loader"),
        "CUDA_HOME": str(root / "toolkit"),
    }
    if place.startswith("toolkit") and ctypes.util.find_library("cublas"):
        pytest.skip("the loader's path, which comes first, has a cuBLAS")
    program = f"""
    x = torch.ones(2, 2, device="cuda")
    assert (x @ x).tolist() == [[2, 2], [2, 2]]
    cublas = ctypes.CDLL({ON_HOST["C10LITE_CUBLAS"]!r})
    assert ctypes.c_int.in_dll(cublas, "host_cublas_calls").value == 1
    """
    run_python(PREAMBLE + program, env=settings)


def test_only_the_vendor_folder_has_what_is_one_vendors_alone():
    module = ROOT / "libc10lite" / "modules" / "gpu"
    particular = re.compile(
        r"#include <(cu|hip|library_types)|\basm\b|\bhip[A-Z][a-z]|VENDOR_IS_AMD"
        r"|__(nv_|half|shfl|stwb|nanosleep|CUDA|HIP|builtin_amdgcn)"
    )
    sources = [x for x in module.rglob("*.[ch]*") if x.parent.name != "vendor"]
    assert sources
    assert [x.name for x in sources if particular.search(x.read_text())] == []


@needs_toolkit
def test_the_accelerator_is_the_gpu():
    program = """
    gpus = torch.accelerator
    assert gpus.is_available() and gpus.device_count() == 2 and torch.cuda.is_bf16_supported()
    assert torch.get_device_module() is torch.cuda and not torch.cuda.is_initialized()
    with gpus.device_index(1):
        x = torch.ones(1, device=gpus.current_accelerator())
        assert gpus.current_device_index() == 1 and gpus.memory_allocated() == 512
    assert x.device == torch.device("cuda:1") and torch.cuda.is_initialized()
    """
    run_python(PREAMBLE + program, env=ON_HOST)
