import runpy
import sys

import numpy as np
import pytest

import c10lite as torch
from support import ROOT, assert_matches, random_array, run_python
from toolchain import compile_c, installed_flags, output, package_flags

EXAMPLES = ROOT / "examples"
NATIVE = ["-march=native"]

CALLS_PYTHON = r"""
    #include <c10lite/c10lite.h>

    /* Calls test::in_python from C, on a launched task. */
    static c10l_status call(void *x, void **result) {
        c10l_value value = {0};
        const c10l_value arg = {.tag = C10L_TAG_TENSOR, .tensor = x};
        const c10l_status status = c10l_op_call(c10l_op_find("test::in_python"), &arg, 1, &value);
        *result = value.tensor;
        return status;
    }

    static c10l_status kernel(void *context, const c10l_op *op, c10l_keyset keys,
                              const c10l_value *args, c10l_value *results) {
        (void)context, (void)op, (void)keys;
        c10l_future *future = c10l_launch(call, args[0].tensor, NULL);
        c10l_tensor *result = c10l_future_result(future);
        c10l_release(future);
        if (!result)
            return c10l_last_error();
        results[0] = (c10l_value){.tag = C10L_TAG_TENSOR, .tensor = result};
        return C10L_OK;
    }

    c10l_status c10l_library_init(void) {
        c10l_registration *definition = c10l_op_define("caller::in_c(Tensor x) -> Tensor");
        const c10l_op *op = c10l_registration_op(definition);
        return c10l_register_composite(op, kernel, NULL, NULL) ? C10L_OK : c10l_last_error();
    }
"""


def build(source, library, *flags):
    compile_c("-O2", "-shared", "-fPIC", source, "-o", library, *flags)
    return library


def build_text(folder, text, *flags):
    (folder / "source.c").write_text(text)
    return build(folder / "source.c", folder / "library.so", *flags)


def test_the_custom_op_builds_against_the_installed_library_and_runs(tmp_path):
    source = EXAMPLES / "custom_op" / "swiglu.c"
    flags = [flag for flag in installed_flags(static=False) if "rpath" not in flag]
    library = build(source, tmp_path / "swiglu.so", *flags)
    lines = output(sys.executable, EXAMPLES / "custom_op" / "use_swiglu.py", library).splitlines()
    assert float(lines[1].split()[-1]) < 1e-6
    assert lines[2].endswith("device='meta', size=(100, 1000))")


def test_the_custom_op_is_right_with_the_machines_own_vectors(tmp_path):
    source = EXAMPLES / "custom_op" / "swiglu.c"
    library = build(source, tmp_path / "a swiglu é.so", *NATIVE, *package_flags())
    torch.ops.load_library(library)
    torch.ops.load_library(library)
    for shape in [(0,), (3, 5), (301, 257)]:
        gate, up = random_array(shape[::-1]).T, random_array(shape[-1], seed=1)
        exact = gate.astype(np.float64)
        expected = (exact / (1 + np.exp(-exact)) * up).astype(np.float32)
        result = torch.ops.example.swiglu(torch.from_numpy(gate), torch.from_numpy(up))
        assert_matches(result, expected, rtol=1e-6)
    with pytest.raises(TypeError, match="example::swiglu: expected float32, got int64"):
        torch.ops.example.swiglu(torch.arange(2), torch.ones(2))
    with pytest.raises(RuntimeError, match=r"swiglu: expand: shape \[3\] cannot be expanded"):
        torch.ops.example.swiglu(torch.ones(2), torch.ones(3))


def test_c_calls_a_python_kernel_and_its_exception_comes_back(tmp_path):
    torch.ops.load_library(build_text(tmp_path, CALLS_PYTHON, *package_flags()))
    error = ArithmeticError("too large")

    def kernel(x):
        if x.item() > 1:
            raise error
        return x + 10

    with torch.library.Library("test", "DEF") as lib:
        lib.define("in_python(Tensor x) -> Tensor")
        lib.impl("in_python", kernel, "CPU")
        assert torch.ops.caller.in_c(torch.tensor(1)).item() == 11
        with pytest.raises(ArithmeticError) as caught:
            torch.ops.caller.in_c(torch.tensor(2))
    assert caught.value is error


def test_a_bad_library_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"load_library: cannot find '.*absent\.so'"):
        torch.ops.load_library(tmp_path / "absent.so")
    with pytest.raises(RuntimeError, match="does not export c10l_library_init"):
        torch.ops.load_library(build_text(tmp_path, "int unrelated;"))
    with pytest.raises(OSError, match=r"source\.c"):
        torch.ops.load_library(tmp_path / "source.c")


def test_a_failed_init_is_reported_and_tried_again(tmp_path):
    text = """
        #include <c10lite/c10lite.h>
        c10l_status c10l_library_init(void) {
            static int attempts;
            return ++attempts == 2 ? C10L_OK : c10l_fail(C10L_ERROR_VALUE, "attempt %d", attempts);
        }
    """
    library = build_text(tmp_path, text, *package_flags())
    with pytest.raises(ValueError, match="load_library: attempt 1"):
        torch.ops.load_library(library)
    torch.ops.load_library(library)
    torch.ops.load_library(library)


def test_the_flop_counter_counts_a_transformer_layer():
    example = runpy.run_path(str(EXAMPLES / "flop_counter.py"))
    batch, length, width = 2, 5, 8
    for device in ("cpu", "meta"):
        with example["FlopCounter"]() as counter:
            example["transformer_layer"](torch.ones(batch, length, width, device=device), heads=2)
        assert counter.flops == {
            "linear": 24 * batch * length * width**2,
            "scaled_dot_product_attention": 4 * batch * length**2 * width,
        }
    printed = run_python((EXAMPLES / "flop_counter.py").read_text()).stdout
    assert printed.split()[-1] == f"{8 * 2048 * 12288 * (24 * 12288 + 4 * 2048):,}"
