"""The ROCm module on the host's runtime (tests/c/gpu/host/rocm), and on a machine with no GPU."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import c10lite
from host_cuda import HOST_MODULE, READ_ITEMS, UNAVAILABLE, needs_toolkit
from support import ROOT, run_python

ROCM_MODULE = HOST_MODULE.parent / "rocm" / "libc10lite_rocm.so"
if not ROCM_MODULE.exists():
    pytest.skip("the build lacks -Drocm=enabled; see `make test-rocm`", allow_module_level=True)

REAL_MODULE = Path(c10lite.__file__).parent / "lib" / ROCM_MODULE.name
needs_real_module = pytest.mark.uninstrumented("that build has only the module for the host")


def hipblas(major):
    return str(ROCM_MODULE.with_name(f"libhipblas.so.{major}"))


AS_ROCM = {"C10LITE_MODULE_PATH": str(ROCM_MODULE.parent), "C10LITE_CUBLAS": hipblas(3)}
PREAMBLE = f"""
    import ctypes, os, pytest, c10lite as torch
    assert torch.cuda.is_available()
    host = ctypes.CDLL({str(ROCM_MODULE)!r})
    """
# The fixture refuses a child that was forked after the driver had been started.
ASSERT_NO_DRIVER_STARTED = """
    if os.fork() == 0:
        os._exit(torch.ones(1, device="cuda").item() != 1)
    assert os.wait()[1] == 0
    """


def folder_with(folder, *modules):
    for module in modules:
        (folder / module.name).symlink_to(module)
    # Meson puts the fixture's libraries on the loader's path.
    return {"C10LITE_MODULE_PATH": str(folder), "LD_LIBRARY_PATH": ""}


@needs_real_module
def test_the_installed_module_has_gpu_code_and_says_why_it_has_no_device(tmp_path):
    assert b"amdgcn-amd-amdhsa--gfx" in REAL_MODULE.read_bytes()
    settings = {**folder_with(tmp_path, REAL_MODULE), "HIP_VISIBLE_DEVICES": "-1"}
    program = UNAVAILABLE + "print(torch.version.hip)"
    message = "no AMD driver is installed|the driver finds no GPU"
    assert re.fullmatch(r"\d+\.\d+\.\d+\n", run_python(program, settings, [message]).stdout)


@pytest.mark.parametrize(
    ("machine", "message"),
    [("no_driver", "no AMD driver is installed"), ("no_device", "HIP_VISIBLE_DEVICES")],
)
def test_a_missing_driver_or_device_is_named(machine, message):
    run_python(UNAVAILABLE, env={**AS_ROCM, "C10LITE_HOST_ROCM": machine}, args=[message])


def test_the_version_loads_nothing_until_it_is_read_and_starts_no_driver():
    program = """
    import os, pathlib, c10lite as torch
    assert "hip" in dir(torch.version) and torch.version.cuda is None
    assert "c10lite_rocm" not in pathlib.Path("/proc/self/maps").read_text()
    assert int(torch.version.hip.split(".")[0]) >= 5
    """
    run_python(program + ASSERT_NO_DRIVER_STARTED, env=AS_ROCM)


@needs_toolkit
@pytest.mark.parametrize(
    ("nvidia", "amd", "dlpack_type"),
    [("", "", 2), ("", "no_driver", 2), ("no_driver", "", 10), ("no_device", "", 10)],
)
def test_of_two_modules_the_one_with_a_device_serves(tmp_path, nvidia, amd, dlpack_type):
    settings = folder_with(tmp_path, HOST_MODULE, ROCM_MODULE)
    settings |= {"C10LITE_HOST_CUDA": nvidia, "C10LITE_HOST_ROCM": amd}
    program = f"""
    import os, c10lite as torch
    version = torch.version.hip
    assert (version is not None) == {dlpack_type == 10}
    {ASSERT_NO_DRIVER_STARTED if "no_driver" in (nvidia, amd) else ""}
    x = torch.ones(2, device="cuda")
    assert x.__dlpack_device__() == ({dlpack_type}, 0) and (x + x).tolist() == [2, 2]
    assert torch.version.hip == version
    """
    run_python(program, env=settings)


@needs_toolkit
@pytest.mark.parametrize(
    ("machine", "message"),
    [
        ("no_driver", "CUDA: no NVIDIA driver is installed. ROCm: no AMD driver is installed"),
        ("no_device", "CUDA: the driver finds no GPU.* ROCm: the driver finds no GPU"),
    ],
)
def test_two_modules_with_no_device_both_say_why(tmp_path, machine, message):
    settings = folder_with(tmp_path, HOST_MODULE, ROCM_MODULE)
    settings |= {"C10LITE_HOST_CUDA": machine, "C10LITE_HOST_ROCM": machine}
    run_python(UNAVAILABLE + "assert torch.version.hip is None", env=settings, args=[message])


def test_a_module_that_cannot_be_opened_leaves_the_other(tmp_path):
    settings = folder_with(tmp_path, ROCM_MODULE)
    (tmp_path / HOST_MODULE.name).write_text("no library")
    run_python(PREAMBLE + "assert torch.version.hip", env=settings)
    message = r"CUDA: .*libc10lite_cuda\.so.* ROCm: no AMD driver"
    run_python(UNAVAILABLE, env={**settings, "C10LITE_HOST_ROCM": "no_driver"}, args=[message])


@needs_toolkit
def test_the_other_vendors_module_is_refused_once_one_is_loaded():
    program = f"""
    with pytest.raises(RuntimeError, match="another module already serves"):
        torch.ops.load_library({str(HOST_MODULE)!r})
    x = torch.ones(2, 2, device="cuda")
    assert (x @ x + x).softmax(0).tolist() == [[0.5, 0.5], [0.5, 0.5]]
    assert ctypes.CDLL({str(HOST_MODULE)!r}).host_cuda_contexts() == 0
    """
    run_python(PREAMBLE + program, env=AS_ROCM)


@pytest.mark.parametrize(("setting", "way"), [("1", "waiting"), ("0", "pinned"), (None, "pinned")])
def test_an_item_of_every_dtype_is_read_in_the_way_that_was_asked_for(setting, way):
    variable = {"HIP_DOUBLE_SYNC_ON_LOCAL_SCALE_DENSE": setting} if setting else {}
    run_python(PREAMBLE + READ_ITEMS, env=AS_ROCM | variable, args=[way])


def test_dlpack_has_rocms_device_type_and_streams():
    program = """
    import pytest, c10lite as torch

    class Producer:
        def __init__(self, device_type):
            self.__dlpack_device__ = lambda: (device_type, 1)

        def __dlpack__(self, **wishes):
            assert wishes["stream"] == 0
            self.tensor = torch.ones(2, device="cuda:1")
            return self.tensor.__dlpack__(**wishes)

    producer = Producer(10)
    x = torch.from_dlpack(producer)  # the first use of the device
    assert x.device == torch.device("cuda:1") and x.data_ptr() == producer.tensor.data_ptr()
    with pytest.raises(BufferError, match="device type 2"):
        torch.from_dlpack(Producer(2))
    for stream in (1, 2):
        with pytest.raises(BufferError, match=r"0 [(]the default"):
            x.__dlpack__(stream=stream)
    """
    run_python(program, env=AS_ROCM)


@pytest.mark.parametrize("major", range(4))
def test_products_go_to_each_version_of_hipblas(major):
    program = f"""
    x = torch.arange(12.0).view(2, 2, 3)
    for dtype in (torch.float32, torch.float16, torch.bfloat16):
        y = x.to(dtype)
        assert (y.cuda() @ y.cuda().mT).tolist() == (y @ y.mT).tolist()
    assert ctypes.c_int.in_dll(ctypes.CDLL({hipblas(major)!r}), "host_cublas_calls").value == 3
    """
    run_python(PREAMBLE + program, env={**AS_ROCM, "C10LITE_CUBLAS": hipblas(major)})


@pytest.mark.parametrize(
    ("library", "message"),
    [
        (hipblas(4), "a hipBLAS of version 0 to 3: .* another version"),
        pytest.param(str(REAL_MODULE), "another HIP runtime", marks=needs_real_module),
    ],
    ids=["version", "runtime"],
)
def test_a_library_that_might_be_misread_is_refused(library, message):
    program = f"""
    x = torch.ones(2, 2, device="cuda")
    with pytest.raises(RuntimeError, match={message!r}):
        x @ x
    """
    run_python(PREAMBLE + program, env={**AS_ROCM, "C10LITE_CUBLAS": library})


@pytest.mark.parametrize("is_known", [True, False])
def test_hipblas_is_found_in_its_wheel_or_our_kernel_runs(tmp_path, is_known):
    wheel, modules = tmp_path / "_rocm_sdk_libraries_gfx90X_dcgpu/lib", tmp_path / "c10lite/lib"
    for folder in (wheel, modules):
        folder.mkdir(parents=True)
    # The module asks for the versions that go with its HIP.
    for name in range(4):
        (wheel / f"libhipblas.so.{name}").symlink_to(hipblas(name if is_known else 4))
    program = f"""
    x = torch.ones(2, 2, device="cuda")
    assert (x @ x).tolist() == [[2, 2], [2, 2]]
    libraries = map(ctypes.CDLL, {[hipblas(name) for name in range(5)]!r})
    print(sum(ctypes.c_int.in_dll(each, "host_cublas_calls").value for each in libraries))
    """
    calls = run_python(PREAMBLE + program, env=folder_with(modules, ROCM_MODULE)).stdout
    assert int(calls) == is_known


def test_the_device_tests_pass(monkeypatch):
    settings = {**AS_ROCM, "C10LITE_TEST_DEVICE": "cuda", "C10LITE_FALLBACK": "allow"}
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    files = [Path(__file__).with_name(f"test_{name}.py") for name in ("dtypes", "interface")]
    command = [sys.executable, "-m", "pytest", "-q", *files]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
