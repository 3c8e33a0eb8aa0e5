"""nn's signatures, printing, initial values, results and checkpoints, against PyTorch itself."""

import inspect
from collections import OrderedDict

import pytest
import safetensors.torch
import torch

import c10lite

CLASSES = [name for name in dir(c10lite.nn) if name[0].isupper()]
TENSORS = c10lite.nn.parameter.__all__
UTILS_MODULES = c10lite.nn.utils._LATE_MODULES
METHODS = dict(inspect.getmembers(c10lite.nn.Module, callable))
IMAGES, ROWS, IDS = "x", "x[:, :, 0]", "ids"
LAYERS = {
    IMAGES: """Identity(3); Flatten(); Flatten(0, 1); Unflatten(1, (2, -1)); Linear(6, 3);
        Linear(6, 3, False); LayerNorm(6); LayerNorm([5, 6], 0.1, bias=False);
        LayerNorm(6, elementwise_affine=False); RMSNorm(6); RMSNorm((5, 6), 0.1, False);
        GroupNorm(2, 4); GroupNorm(4, 4, 0.1, False); GroupNorm(1, 4, bias=False); BatchNorm2d(4);
        BatchNorm2d(4, 0.1, None, False); BatchNorm2d(4, track_running_stats=False, bias=False);
        Conv2d(4, 2, 3); Conv2d(4, 6, (2, 3), 2, (1, 0), (2, 1), 2, False);
        Conv2d(4, 2, 3, padding='same'); MaxPool2d(2); MaxPool2d((3, 2), 2, 1, 2, ceil_mode=True);
        AvgPool2d(2); AvgPool2d(3, 2, 1, True, False); AvgPool2d(2, divisor_override=3);
        AdaptiveAvgPool2d(2); AdaptiveAvgPool2d((None, 4)); ReLU(); ReLU(True); LeakyReLU();
        LeakyReLU(0.2, True); ELU(); ELU(0.5, True); SiLU(); SiLU(True); GELU(); GELU('tanh');
        Sigmoid(); Tanh(); Softplus(); Softplus(2, 1); Softmax(1); LogSoftmax(-1); Dropout(0.0);
        Dropout(1.0, True); Sequential(); Sequential(nn.Linear(6, 2), nn.Sequential(nn.ReLU()));
        Sequential(OrderedDict(b=nn.Conv2d(4, 2, 1), a=nn.BatchNorm2d(2)))""",
    ROWS: """BatchNorm1d(4, momentum=0.5); Conv1d(4, 2, 3); Conv1d(4, 2, 2, 2, 1, 2, 2, False);
        Conv1d(4, 2, 3, padding='valid')""",
    IDS: """Embedding(4, 3); Embedding(4, 3, -1, 0.5, 1.0, True);
        Embedding.from_pretrained(torch.ones(4, 2))""",
    "x, x.sigmoid()": """MSELoss(); MSELoss(reduction='none'); L1Loss(reduction='sum');
        BCEWithLogitsLoss(); BCEWithLogitsLoss(torch.ones(6), pos_weight=torch.ones(6))""",
    "x[:, :, 0, 0], ids": """NLLLoss(); NLLLoss(torch.ones(4), ignore_index=1); CrossEntropyLoss();
        CrossEntropyLoss(torch.ones(4), None, 2, None, 'sum', 0.1)""",
}
CASES = [(layer.strip(), args) for args, text in LAYERS.items() for layer in text.split(";")]
CONTAINERS = [
    "ModuleList()",
    "ModuleList([nn.Sequential(nn.Linear(1, 2))] * 3 + [nn.ReLU(), None, nn.Tanh(), nn.Tanh()])",
    "ModuleDict({'b': nn.Linear(1, 2), 'a': nn.ModuleList([nn.ReLU()]), 'c': None})",
    "ParameterList([torch.ones(2, 3), 3, torch.ones(())])",
    "ParameterList([torch.ones(2)])",
    "ParameterDict({'b': torch.ones(2), 'a': torch.ones(2, 3), 'c': 'text'})",
    "Sequential(nn.Linear(1, 1), nn.ReLU(), nn.Linear(1, 1))[1:]",
]


def both(expression, **values):
    """The value with c10lite, and with PyTorch."""
    ours = {name: c10lite.from_dlpack(value.clone()) for name, value in values.items()}
    theirs = {name: value.clone() for name, value in values.items()}
    return [
        eval(expression, {"torch": library, "nn": library.nn, "OrderedDict": OrderedDict, **given})
        for library, given in ((c10lite, ours), (torch, theirs))
    ]


def assert_close(ours, theirs):
    torch.testing.assert_close(torch.from_dlpack(ours.detach()), theirs.detach())


def assert_same_structure(ours, theirs):
    text = repr(theirs).replace("torch.FloatTensor", "torch.float32")
    assert repr(ours) == text.replace("torch.", "c10lite.")
    assert list(ours.state_dict()) == list(theirs.state_dict())
    for method in ("named_parameters", "named_buffers", "named_modules", "named_children"):
        assert list(dict(getattr(ours, method)())) == list(dict(getattr(theirs, method)()))
    trained = [[p.requires_grad for p in module.parameters()] for module in (ours, theirs)]
    assert trained[0] == trained[1]


def signature(function):
    parameters = inspect.signature(function).parameters.values()
    optional = [p for p in parameters if p.default is not p.empty]
    # Each library has its own function as a default activation.
    return [(p.name, p.kind, getattr(p.default, "__name__", p.default)) for p in optional]


@pytest.mark.parametrize(
    "name",
    [
        # PyTorch's RNN takes *args, and so shows no defaults.
        *(f"{name}.__init__" for name in CLASSES if name not in (*TENSORS, "RNN")),
        *(f"init.{name}" for name in c10lite.nn.init.__all__ if name.endswith("_")),
        *(f"utils.{name}" for name in c10lite.nn.utils.__all__ if name not in UTILS_MODULES),
        *("Parameter.__new__", "Buffer.__new__", "Embedding.from_pretrained"),
        *(f"Module.{name}" for name in METHODS if name[0] != "_" and name != "to"),
    ],
)
def test_defaults(name):
    ours, theirs = both(f"nn.{name}")
    assert signature(ours) == signature(theirs)


@pytest.mark.parametrize("container", CONTAINERS)
def test_containers(container):
    assert_same_structure(*both(f"nn.{container}"))


@pytest.mark.parametrize("ours_is_saved", [False, True])
@pytest.mark.parametrize(("layer", "arguments"), CASES)
def test_a_checkpoint_gives_the_same_results(layer, arguments, ours_is_saved, tmp_path):
    torch.manual_seed(0)
    c10lite.manual_seed(0)
    ours, theirs = both(f"nn.{layer}")
    assert_same_structure(ours, theirs)
    sides = [(ours, c10lite.safetensors), (theirs, safetensors.torch)]
    (source, writer), (target, reader) = sides if ours_is_saved else sides[::-1]
    for tensor in source.state_dict().values():
        tensor.uniform_(0.5, 1.5) if tensor.is_floating_point() else tensor.fill_(3)
    writer.save_file(source.state_dict(), tmp_path / "model.safetensors")
    target.load_state_dict(reader.load_file(tmp_path / "model.safetensors"))
    for training in (True, True, False):
        given = both(f"({arguments},)", x=torch.randn(3, 4, 5, 6), ids=torch.arange(3))
        assert_close(ours.train(training)(*given[0]), theirs.train(training)(*given[1]))
    for key, tensor in theirs.state_dict().items():
        assert_close(ours.state_dict()[key], tensor)


def assert_same_distribution(ours, theirs):
    """By the Kolmogorov-Smirnov statistic, which is 0 for equal constants."""
    a, b = (t.flatten().double().sort().values for t in (torch.from_dlpack(ours), theirs))
    points = torch.cat([a, b])
    gap = (torch.searchsorted(a, points) - torch.searchsorted(b, points)).abs().max() / len(a)
    assert (ours.shape, str(ours.dtype)) == (theirs.shape, f"c10lite{str(theirs.dtype)[5:]}")
    assert gap == 0 if b[0] == b[-1] else gap < 2.5 / len(a) ** 0.5


@pytest.mark.parametrize(
    "layer",
    [
        *("Linear(5, 20000)", "Conv1d(4, 20000, 3, groups=2)", "Conv2d(2, 20000, (1, 2))"),
        *("Embedding(4, 5000, 1)", "LayerNorm(3)", "RMSNorm(3)", "GroupNorm(1, 3)"),
        *("BatchNorm1d(3)", "BatchNorm2d(3, dtype=torch.float64)"),
    ],
)
def test_initial_values(layer):
    ours, theirs = both(f"torch.manual_seed(0) and nn.{layer}.state_dict()")
    for key, tensor in theirs.items():
        assert_same_distribution(ours[key], tensor)


@pytest.mark.parametrize(
    "call",
    [
        *("uniform_(x)", "uniform_(x, -2, 3)", "normal_(x, 1, 2)", "trunc_normal_(x)"),
        *("trunc_normal_(x, std=0.02)", "trunc_normal_(x, 1, 2, 3, 5)", "xavier_uniform_(x)"),
        *("xavier_normal_(x, 2)", "kaiming_uniform_(x)", "kaiming_uniform_(x, 2, 'fan_out')"),
        *("kaiming_normal_(x)", "kaiming_normal_(x, nonlinearity='tanh')"),
    ],
)
def test_init(call):
    x = torch.empty(200, 50, 3)
    assert_same_distribution(*both(f"torch.manual_seed(0) and nn.init.{call}", x=x))


def test_gains():
    for name in ("linear", "conv2d", "conv_transpose1d", "sigmoid", "tanh", "relu", "selu"):
        ours, theirs = both(f"nn.init.calculate_gain({name!r})")
        assert ours == theirs
    ours, theirs = both("[nn.init.calculate_gain('leaky_relu', s) for s in (None, 0, 0.2)]")
    assert ours == theirs


def test_printing_a_parameter():
    ours, theirs = both("repr([nn.Parameter(torch.eye(2), flag) for flag in (True, False)])")
    assert ours == theirs


def test_the_result_of_a_partial_load():
    state = "{'0.weight': torch.ones(1, 1), '0.extra': torch.ones(1), 'other': 1}"
    net = "nn.Sequential(nn.Linear(1, 1), nn.BatchNorm1d(1))"
    ours, theirs = both(f"{net}.load_state_dict({state}, strict=False)")
    assert ours.missing_keys == theirs.missing_keys
    assert sorted(ours.unexpected_keys) == sorted(theirs.unexpected_keys)


@pytest.mark.parametrize(
    "clip",
    ["clip_grad_norm_(p, 0.1)", "clip_grad_norm_(p, 0.1, 'inf')", "clip_grad_value_(p, 0.1)"],
)
def test_clipped_gradients(clip):
    torch.manual_seed(0)
    ours, theirs = both("nn.Sequential(nn.Linear(3, 8), nn.GELU(), nn.Linear(8, 2))")
    ours.load_state_dict({k: c10lite.from_dlpack(v) for k, v in theirs.state_dict().items()})
    norms = []
    for library, net in ((c10lite, ours), (torch, theirs)):
        net(library.linspace(-2, 2, 12).view(4, 3)).square().sum().backward()
        norms.append(eval(clip, {**vars(library.nn.utils), "p": net.parameters()}))
    if norms[1] is not None:
        assert_close(*norms)
    for mine, reference in zip(ours.parameters(), theirs.parameters(), strict=True):
        assert_close(mine.grad, reference.grad)
