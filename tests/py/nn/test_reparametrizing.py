"""nn.utils, but for clipping. tests/parity runs this file on PyTorch too."""

import copy
import math

import pytest

import c10lite as torch
from c10lite import nn
from c10lite.nn.utils import parametrizations, parametrize, prune

pytestmark = pytest.mark.filterwarnings("ignore")


def close(a, b):
    return a.shape == b.shape and a.allclose(b, atol=1e-4)


class Doubled(nn.Module):
    calls = 0

    def forward(self, x):
        self.calls += 1
        return 2 * x

    def right_inverse(self, x):
        return x / 2


def test_a_parametrization_is_computed_assigned_and_removed():
    layer = nn.Linear(2, 2)
    weight, before = layer.weight, layer.weight.clone()
    parametrize.register_parametrization(layer, "weight", first := Doubled())
    assert layer.parametrizations.weight.original is weight
    assert close(layer.weight, before)
    parametrize.register_parametrization(layer, "weight", Doubled())
    parametrize.register_parametrization(layer, "bias", nn.Tanh())
    layer.weight, first.calls = torch.ones(2, 2), 0
    with parametrize.cached():
        (layer.weight + layer.weight).sum().backward()
    assert (first.calls, weight[0, 0].item(), weight.grad[0, 0].item()) == (1, 0.25, 8)
    with pytest.raises(RuntimeError, match="right_inverse"):
        layer.bias = torch.ones(2)
    assert close(copy.deepcopy(layer)(before), layer(before))
    assert parametrize.type_before_parametrizations(layer) is nn.Linear
    other = parametrize.transfer_parametrizations_and_params(layer, nn.Linear(2, 2))
    assert other.parametrizations.weight.original is weight
    parametrize.remove_parametrizations(layer, "bias", leave_parametrized=False)
    parametrize.remove_parametrizations(layer, "weight")
    assert (type(layer), list(layer.state_dict())) == (nn.Linear, ["bias", "weight"])
    assert layer.weight is weight
    assert close(weight, torch.ones(2, 2))


@pytest.mark.parametrize(("name", "function"), [("weight", nn.Flatten(0)), ("other", nn.Tanh())])
def test_an_unfit_parametrization_is_refused(name, function):
    with pytest.raises(ValueError, match=r"shape|other"):
        parametrize.register_parametrization(layer := nn.Linear(2, 2), name, function)
    assert not parametrize.is_parametrized(layer)


@pytest.mark.parametrize("trivialized", [True, False])
@pytest.mark.parametrize("kind", ["matrix_exp", "cayley", "householder"])
@pytest.mark.parametrize("shape", [(4, 2), (2, 4), (2, 3, 3)])
def test_an_orthogonal_weight_stays_so(shape, kind, trivialized):
    layer = nn.ParameterDict({"weight": torch.randn(shape)})
    parametrizations.orthogonal(layer, "weight", kind, use_trivialization=trivialized)
    (layer.weight * torch.randn(shape)).sum().backward()
    torch.optim.SGD(layer.parameters(), 0.1).step()
    moved = layer.weight.detach()
    tall = moved.mT if shape[-2] < shape[-1] else moved
    gram = tall.mT @ tall
    assert close(gram, torch.eye(tall.shape[-1]).expand_as(gram))
    if trivialized or kind == "householder":
        layer.weight = -moved
        assert close(layer.weight, -moved)


def test_both_weight_norms_read_the_older_keys():
    old, x = nn.Conv1d(2, 3, 2), torch.randn(2, 4)
    before = old(x)
    assert close(nn.utils.weight_norm(old)(x), before)
    with pytest.raises(RuntimeError):
        nn.utils.weight_norm(old)
    old.weight_g.data.fill_(2)
    new = parametrizations.weight_norm(nn.Conv1d(2, 3, 2))
    new.load_state_dict(old.state_dict())
    assert close(new(x), old(x))
    assert close(new.weight.flatten(1).norm(dim=1), torch.full((3,), 2.0))
    assert close(nn.utils.remove_weight_norm(old).weight, new.weight)
    assert list(old.state_dict()) == ["bias", "weight"]
    with pytest.raises(ValueError, match="weight_norm"):
        nn.utils.remove_weight_norm(old)


@pytest.mark.parametrize("normalize", [nn.utils.spectral_norm, parametrizations.spectral_norm])
def test_spectral_norm_finds_the_largest_singular_value(normalize):
    layer, x = nn.Linear(2, 2), torch.ones(2)
    layer.weight.data = torch.tensor([[4.0, 0], [0, 1]])
    normalize(layer, n_power_iterations=10)
    (layer(x) - layer(2 * x)).sum().backward()
    assert close(layer.weight, torch.tensor([[1.0, 0], [0, 0.25]]))


def test_spectral_norm_loads_its_first_layout_and_is_removed():
    layer = nn.utils.spectral_norm(nn.Linear(2, 2, bias=False)).eval()
    original = torch.tensor([[4.0, 2], [1, 1]])
    state = {"weight_orig": original, "weight": original / 4, "weight_u": torch.tensor([0.6, 0.8])}
    layer.load_state_dict(state)
    assert close(nn.utils.remove_spectral_norm(layer).weight, original / 4)
    assert list(layer.state_dict()) == ["weight"]
    assert layer._state_dict_hooks == {}


def counted(rows, columns):
    layer = nn.Linear(columns, rows, bias=False)
    layer.weight.data = torch.arange(1.0, rows * columns + 1).view(rows, columns)
    return layer


def test_pruning_goes_on_from_what_is_left():
    layer = counted(3, 3)
    weight = layer.weight
    assert not prune.is_pruned(layer)
    prune.ln_structured(layer, "weight", 1, n=2, dim=0)
    prune.l1_unstructured(layer, "weight", 1 / 3)
    prune.ln_structured(layer, "weight", 1, n=1, dim=1)
    assert layer.weight.tolist() == [[0, 0, 0], [0, 0, 6], [0, 8, 9]]
    layer(torch.ones(3)).sum().backward()
    assert weight.grad.equal(layer.weight_mask)
    assert prune.is_pruned(nn.Sequential(layer))
    with pytest.raises(ValueError, match="amount"):
        prune.random_unstructured(layer, "weight", 4)
    assert prune.remove(prune.identity(counted(1, 1), "weight"), "weight").weight.item() == 1


def test_random_and_global_pruning():
    assert prune.random_unstructured(counted(2, 4), "weight", 0.25).weight_mask.sum() == 6
    mask = prune.random_structured(counted(2, 4), "weight", 1, dim=1).weight_mask
    assert sorted(mask.sum(0).tolist()) == [0, 2, 2, 2]
    layers = [counted(1, 2), counted(1, 4)]
    prune.global_unstructured([(x, "weight") for x in layers], prune.L1Unstructured, amount=4)
    assert [prune.remove(x, "weight").weight.tolist() for x in layers] == [[[0, 0]], [[0, 0, 3, 4]]]


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("cls", [nn.Conv1d, nn.ConvTranspose1d, nn.Linear])
def test_a_fused_layer_gives_the_same(cls, bias):
    is_linear = cls is nn.Linear
    layer, norm = cls(2, 3, *[2] * (not is_linear), bias=bias).eval(), nn.BatchNorm1d(3).eval()
    for tensor in (norm.weight, norm.bias, norm.running_mean, norm.running_var):
        nn.init.uniform_(tensor, 1, 2)
    x = torch.randn(4, 2) if is_linear else torch.randn(4, 2, 3)
    if is_linear:
        fused = nn.utils.fuse_linear_bn_eval(layer, norm)
    else:
        fused = nn.utils.fuse_conv_bn_eval(layer, norm, cls is nn.ConvTranspose1d)
    assert close(fused(x), norm(layer(x)))


def test_vectors_formats_and_skipped_initialization():
    state = torch.get_rng_state()
    conv = nn.utils.skip_init(nn.Conv2d, 2, 1, 2)
    assert torch.get_rng_state().equal(state)
    nn.utils.vector_to_parameters(torch.arange(9.0), conv.parameters())
    assert nn.utils.parameters_to_vector(conv.parameters()).tolist() == list(range(9))
    nn.utils.convert_conv2d_weight_memory_format(conv, torch.channels_last)
    assert conv.weight.stride() == (8, 1, 4, 2)


@pytest.mark.parametrize("shape", [(5, 3), (3, 5), (4, 2, 2)])
def test_orthogonal_initialization(shape):
    matrix = nn.init.orthogonal_(nn.Parameter(torch.empty(shape)), gain=2).flatten(1)
    tall = matrix if len(matrix) >= matrix.shape[1] else matrix.T
    assert close(tall.T @ tall, 4 * torch.eye(tall.shape[1]))


def test_dirac_sparse_and_the_old_names():
    conv, x = nn.Conv2d(4, 6, 3, padding=1, groups=2, bias=False), torch.randn(4, 3, 3)
    nn.init.dirac_(conv.weight, groups=2)
    assert close(conv(x)[[0, 1, 3, 4]], x)
    assert conv.weight.sum() == 4
    assert (nn.init.sparse_(torch.empty(10, 3), 0.25) == 0).sum(0).tolist() == [3, 3, 3]
    with pytest.warns(FutureWarning):
        assert nn.init.constant(torch.empty(1), math.pi).item() == pytest.approx(math.pi)
    assert nn.init._calculate_fan_in_and_fan_out(conv.weight) == (18, 54)
    assert nn.init._calculate_correct_fan(conv.weight, "FAN_OUT") == 54


def test_every_initializer_takes_a_meta_tensor():
    for name in (name for name in nn.init.__all__ if name.endswith("_")):
        tensor = torch.empty((2, 2, 2) if name == "dirac_" else (2, 2), device="meta")
        assert getattr(nn.init, name)(tensor, *[0.5] * (name in ("constant_", "sparse_"))) is tensor
