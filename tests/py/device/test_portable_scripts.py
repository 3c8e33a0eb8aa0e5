"""What scripts call to choose a device, and to tune PyTorch's compiler and libraries."""

import copy
import pickle

import pytest

import c10lite as torch
from support import run_python


def test_a_machine_with_no_gpu():
    code = """
    import c10lite as torch
    assert torch.sim.is_available()
    assert torch.accelerator.current_accelerator() is None
    assert torch.get_device_module() is torch.get_device_module("cpu")
    state = torch.get_rng_state()
    for gpus in torch.cuda, torch.mps, torch.xpu, torch.accelerator:
        assert not gpus.is_available() and gpus.device_count() == 0
        gpus.empty_cache()
    torch.cuda.manual_seed_all(1), torch.mps.manual_seed(1), torch.cuda.seed_all()
    assert torch.equal(state, torch.get_rng_state())
    torch.cuda.reset_peak_memory_stats()
    assert torch.cuda.max_memory_allocated() == 0 and torch.cuda.get_rng_state_all() == []
    assert not torch.cuda.is_initialized() and not torch.cuda.is_bf16_supported()
    with torch.cpu.stream(torch.cpu.Stream()):
        assert torch.cpu.is_available() and torch.cpu.device_count() == 1
    """
    run_python(code, env={"CUDA_VISIBLE_DEVICES": ""})


def test_a_block_restores_the_flags(monkeypatch):
    cudnn, cuda = torch.backends.cudnn, torch.backends.cuda
    monkeypatch.setattr(cudnn, "benchmark", True)
    with cudnn.flags(deterministic=True), cuda.sdp_kernel(enable_math=False):
        assert (cudnn.enabled, cudnn.benchmark, cudnn.deterministic) == (False, False, True)
        assert (cuda.math_sdp_enabled(), cuda.flash_sdp_enabled()) == (False, True)
    assert (cudnn.enabled, cudnn.benchmark, cudnn.deterministic) == (True, True, False)
    assert cuda.math_sdp_enabled()


def test_the_settings_have_two_spellings():
    torch.backends.cuda.matmul.allow_tf32 = True
    assert torch.get_float32_matmul_precision() == "high"
    torch.set_float32_matmul_precision("highest")
    with pytest.warns(UserWarning, match="'low' is not"):
        torch.set_float32_matmul_precision("low")
    assert not torch.backends.cuda.matmul.allow_tf32
    torch.use_deterministic_algorithms(True, warn_only=True)
    assert torch.get_deterministic_debug_mode() == 1
    torch.set_deterministic_debug_mode("default")
    assert not torch.are_deterministic_algorithms_enabled()


def test_a_compiled_module_wraps_the_original():
    layer, x = torch.nn.Linear(2, 3), torch.ones(2)
    compiled = torch.compile(layer).eval()
    compiled.note = 1
    assert compiled._orig_mod is layer
    assert (compiled.out_features, layer.note, layer.training) == (3, 1, False)
    assert list(compiled.state_dict()) == ["_orig_mod.weight", "_orig_mod.bias"]
    for other in (compiled, copy.deepcopy(compiled), pickle.loads(pickle.dumps(compiled))):
        assert torch.equal(other(x), layer(x))
        assert not other.training
    del compiled.note
    assert not hasattr(compiled, "note")
    assert torch.compile(layer, disable=True) is layer


def test_a_compiled_function_runs_eagerly():
    @torch.compile(fullgraph=True, mode="reduce-overhead")
    @torch.compiler.disable(recursive=False)
    def double(x):
        return x * 2, torch.compiler.is_compiling()

    assert double(2) == (4, False)
    with pytest.raises(NotImplementedError, match="no graph"):
        torch.compile(double, backend=print)
    with pytest.raises(RuntimeError, match="not 'fast'"):
        torch.compile(double, mode="fast")


def test_onnx_is_there_to_import_but_exports_nothing():
    assert not torch.onnx.is_in_onnx_export()
    with pytest.raises(NotImplementedError, match="no ONNX"):
        torch.onnx.export(torch.nn.ReLU(), (torch.ones(1),), "model.onnx")
