"""Quantizing the layers of a module."""

import copy
import pickle
import weakref

import pytest

import c10lite as torch
from c10lite import nn
from c10lite.quantization import QuantizedLinear, quantize_

TOKENS = torch.tensor([[3, 49, 0]])


def tied_model():
    model = nn.Sequential(nn.Embedding(50, 40), nn.Linear(40, 40), nn.Linear(40, 50, bias=False))
    model[2].weight = model[0].weight
    return model


@pytest.mark.parametrize(("weights", "size", "bound"), [("int8", 1088, 0.03), ("int4", 576, 0.2)])
def test_layers_are_quantized_in_place_and_a_tied_head_keeps_8_bits(weights, size, bound):
    model = tied_model()
    with torch.no_grad():
        expected = model(TOKENS)
    floats = weakref.ref(model[0].weight)
    assert quantize_(model, weights) is model
    assert floats() is None
    assert model[0].weight is model[2].weight
    assert [layer.weight.shape[2] for layer in model] == [1088, size, 1088]
    assert f"bias=True, weights={weights}" in repr(model[1])
    assert (model(TOKENS) - expected).norm() < bound * expected.norm()
    assert model.bfloat16()(TOKENS).dtype == torch.bfloat16


@pytest.mark.parametrize(("small_count", "size"), [(2, 1088), (3, 576)])
def test_small_matrices_keep_8_bits_while_they_hold_a_16th_of_all(small_count, size):
    model = nn.ModuleList(nn.Linear(8, width) for width in [30] + [1] * small_count)
    quantize_(model, "int4")
    assert [layer.weight.shape[2] for layer in model] == [576] + [size] * small_count


def test_it_is_saved_and_loaded(tmp_path):
    model = quantize_(tied_model(), "int4")
    torch.save(model.state_dict(), tmp_path / "model.pt")
    loaded = quantize_(tied_model(), "int4")
    loaded.load_state_dict(torch.load(tmp_path / "model.pt"))
    for same in (loaded, copy.deepcopy(model), pickle.loads(pickle.dumps(model))):
        assert torch.equal(same(TOKENS), model(TOKENS))
    with pytest.raises(RuntimeError, match=r"1\.weight: it is .*float32, and the module has int4"):
        model.load_state_dict(tied_model().state_dict())
    with pytest.raises(RuntimeError, match="quantized to int8, and the module to int4"):
        model.load_state_dict(quantize_(tied_model(), "int8").state_dict())


def test_gradients_reach_the_layers_below():
    model = quantize_(tied_model(), "int8")
    model(TOKENS).sum().backward()
    expected = 3 * torch.dequantize_weight(model[2].weight, 50, 40).sum(0)
    torch.testing.assert_close(model[1].bias.grad, expected)


def test_weights_that_other_code_may_read_are_left():
    derived, bounded = type("Derived", (nn.Linear,), {})(8, 2), nn.Embedding(4, 8, max_norm=1.0)
    tied, free = nn.Linear(8, 4), nn.Linear(8, 4)
    tied.weight = bounded.weight
    model = quantize_(nn.ModuleList([derived, bounded, tied, free]), "int8")
    assert [m for m in model.modules() if type(m).__name__.startswith("Quantized")] == [free]
    assert isinstance(free, QuantizedLinear)


def test_refusals():
    with pytest.raises(ValueError, match="'int8' or 'int4', not 'int2'"):
        quantize_(nn.Linear(2, 2), "int2")
    with pytest.raises(TypeError, match="expected a Module"):
        quantize_(torch.ones(2, 2), "int8")
    layer = quantize_(nn.Linear(2, 2), "int8")
    with pytest.raises(ValueError, match="no Linear or Embedding with a float weight"):
        quantize_(layer, "int4")
    with pytest.raises(RuntimeError, match="expected 2 features"):
        layer(torch.ones(3))
    with pytest.raises(RuntimeError, match="no float weight"):
        layer.reset_parameters()
