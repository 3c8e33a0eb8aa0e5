import numpy as np
import pytest

import c10lite as torch
import c10lite.nn.functional as F
from c10lite import nn
from gradients import check_derivatives, variable
from support import assert_matches

NAMES = {"nn": nn, "F": F, "torch": torch}


@pytest.mark.parametrize(
    ("layer", "function"),
    [
        ("Identity(1, a=2)", "x"),
        ("Flatten()", "x.reshape(2, -1)"),
        ("Unflatten(1, (2, -1))", "x.view(2, 2, 2, 5, 6)"),
        ("Linear(6, 3)", "F.linear(x, m.weight, m.bias)"),
        ("LayerNorm([5, 6], 0.1)", "F.layer_norm(x, (5, 6), m.weight, m.bias, 0.1)"),
        ("RMSNorm(6, 0.1)", "F.rms_norm(x, (6,), m.weight, 0.1)"),
        ("GroupNorm(2, 4, 0.1)", "F.group_norm(x, 2, m.weight, m.bias, 0.1)"),
        ("BatchNorm2d(4, 0.1)", "F.batch_norm(x, None, None, m.weight, m.bias, True, eps=0.1)"),
        ("Conv2d(4, 2, 2, 2, 1, 3, 2)", "F.conv2d(x, m.weight, m.bias, 2, 1, 3, 2)"),
        ("MaxPool2d(3, 2, 1, ceil_mode=True)", "F.max_pool2d(x, 3, 2, 1, ceil_mode=True)"),
        ("AvgPool2d(2, None, 1, False, False)", "F.avg_pool2d(x, 2, 2, 1, False, False)"),
        ("AdaptiveAvgPool2d((None, 2))", "F.adaptive_avg_pool2d(x, (5, 2))"),
        ("LeakyReLU(0.3)", "F.leaky_relu(x, 0.3)"),
        ("ELU(0.3)", "F.elu(x, 0.3)"),
        ("GELU('tanh')", "F.gelu(x, approximate='tanh')"),
        ("Softplus(2, 1)", "F.softplus(x, 2, 1)"),
        ("Softmax(2)", "x.softmax(2)"),
        ("LogSoftmax(2)", "x.log_softmax(2)"),
        ("Dropout(0.3).eval()", "x"),
    ],
)
def test_a_layer_is_its_function(layer, function):
    module, x = eval(f"nn.{layer}", NAMES), torch.randn(2, 4, 5, 6)
    for parameter in module.parameters():
        nn.init.normal_(parameter)
    assert module(x).equal(eval(function, {**NAMES, "m": module, "x": x}))


@pytest.mark.parametrize(
    ("loss", "function"),
    [
        ("MSELoss(reduction='sum')(x, y)", "F.mse_loss(x, y, reduction='sum')"),
        ("L1Loss(reduction='none')(x, y)", "(x - y).abs()"),
        ("NLLLoss(w, ignore_index=1)(x, ids)", "F.nll_loss(x, ids, w, ignore_index=1)"),
        (
            "CrossEntropyLoss(w, ignore_index=1, label_smoothing=0.1)(x, ids)",
            "F.cross_entropy(x, ids, w, ignore_index=1, label_smoothing=0.1)",
        ),
        (
            "BCEWithLogitsLoss(w, pos_weight=2 * w)(x, y)",
            "F.binary_cross_entropy_with_logits(x, y, w, pos_weight=2 * w)",
        ),
    ],
)
def test_a_loss_is_its_function(loss, function):
    names = {**NAMES, "x": torch.randn(3, 4), "y": torch.rand(3, 4), "w": torch.rand(4)}
    names["ids"] = torch.arange(3)
    assert eval(f"nn.{loss}", names).equal(eval(function, names))


@pytest.mark.parametrize(
    "layer",
    [
        *("Linear(2, 2", "Embedding(2, 2", "LayerNorm(2", "RMSNorm(2", "GroupNorm(1, 2"),
        *("BatchNorm1d(2", "Conv1d(2, 2, 1"),
    ],
)
def test_device_and_dtype_reach_every_tensor(layer):
    state = eval(f"nn.{layer}, device='meta', dtype=torch.float64)", NAMES).state_dict()
    assert {t.device.type for t in state.values()} == {"meta"}
    assert {t.dtype for t in state.values()} - {torch.long} == {torch.float64}


@pytest.mark.parametrize(
    ("call", "error", "text"),
    [
        ("Embedding(2, 2, sparse=True)", NotImplementedError, "sparse"),
        ("Embedding(2, 2, padding_idx=2)", AssertionError, "padding_idx 2"),
        ("Embedding(2, 2, _weight=torch.ones(2, 3))", AssertionError, "shape"),
        ("Embedding.from_pretrained(torch.ones(2))", AssertionError, "matrix"),
        ("ConvTranspose2d(2, 2, 1, padding_mode='reflect')", ValueError, "reflect"),
        ("Conv2d(2, 2, 1, padding_mode='mirror')", ValueError, "mirror"),
        ("Conv2d(2, 3, 1, groups=2)", ValueError, "groups"),
        ("Conv1d(2, 2, 1, padding='full')", ValueError, "full"),
        ("Conv1d(2, 2, 1, 2, 'same')", ValueError, "stride"),
        ("GroupNorm(2, 3)", ValueError, "groups"),
        ("Dropout(1.5)", ValueError, "probability"),
        ("Unflatten(0, 2)", TypeError, "tuple of ints"),
        ("BatchNorm2d(2)(torch.ones(3, 2))", ValueError, "4 dimensions"),
    ],
)
def test_what_cannot_be_honoured_raises(call, error, text):
    with pytest.raises(error, match=text):
        eval(f"nn.{call}", NAMES)


@pytest.mark.parametrize("layer", [nn.ReLU, nn.SiLU, nn.LeakyReLU, nn.ELU, nn.Dropout])
def test_inplace(layer):
    x = torch.full((100,), -1.0)
    assert layer()(x) is not x
    assert layer(inplace=True)(x) is x
    assert (x != -1).all()


def test_embedding():
    table = nn.Embedding(3, 2, padding_idx=-1)
    assert (table.padding_idx, table(torch.tensor([2])).tolist()) == (2, [[0, 0]])
    rows = torch.tensor([[3.0, 4.0], [0.0, 1.0]])
    frozen = nn.Embedding.from_pretrained(rows, padding_idx=0, max_norm=2.5)
    assert (frozen.weight.data_ptr(), frozen.weight.requires_grad) == (rows.data_ptr(), False)
    assert frozen(torch.tensor([0])).allclose(torch.tensor([[1.5, 2.0]]))


@pytest.mark.parametrize("momentum", [0.25, None])
def test_batch_norm_follows_the_batches_in_training_only(momentum):
    norm = nn.BatchNorm1d(2, momentum=momentum, affine=False)
    batches = torch.randn(3, 5, 2)
    for batch in batches:
        norm(batch)
    with pytest.raises(ValueError, match="more than 1 value"):
        norm(batches[0, :1])
    result = norm.eval()(batches[0])
    weights = np.float32([9, 12, 16]) / 64 if momentum else np.float32([1, 1, 1]) / 3
    mean = weights @ batches.numpy().mean(1)
    var = weights @ batches.numpy().var(1, ddof=1) + (1 - weights.sum())
    assert norm.num_batches_tracked.item() == 3
    assert_matches(result, (batches[0].numpy() - mean) / np.sqrt(var + 1e-5), atol=1e-5, rtol=1e-5)


def test_batch_norm_without_running_statistics_uses_the_batch():
    norm, x = nn.BatchNorm1d(2, track_running_stats=False), torch.randn(5, 2, 3)
    assert list(norm.state_dict()) == ["weight", "bias"]
    assert norm(x).equal(norm.eval()(x))


@pytest.mark.parametrize(
    "name", ["ReLU", "LeakyReLU", "ELU", "GELU", "SiLU", "Sigmoid", "Tanh", "Softplus"]
)
def test_gradients_reach_the_parameters(name):
    torch.manual_seed(0)
    net = nn.Sequential(nn.Linear(3, 2), getattr(nn, name)(), nn.Linear(2, 1)).double()

    def run(x, weight):
        net[0]._parameters["weight"] = weight
        return net(x)

    check_derivatives(run, variable(2, 3), net[0].weight)


def test_a_network_learns_exclusive_or():
    torch.manual_seed(0)
    net = nn.Sequential(nn.Linear(2, 16), nn.Tanh(), nn.Linear(16, 1), nn.Flatten(0))
    x = torch.tensor([[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]])
    for _ in range(300):
        net.zero_grad()
        (net(x) - x.prod(1)).square().mean().backward()
        nn.utils.clip_grad_norm_(net.parameters(), 1.0)
        with torch.no_grad():
            for parameter in net.parameters():
                parameter -= 0.1 * parameter.grad
    assert net(x).allclose(x.prod(1), atol=0.01)
