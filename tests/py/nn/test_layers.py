import pickle
import subprocess
import sys
import typing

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
        ("Dropout2d(1.0)", "x * 0"),
        ("Dropout3d(1.0)", "x * 0"),
        ("AlphaDropout(0.3).eval()", "x"),
        ("FeatureAlphaDropout(0.3).eval()", "x"),
        ("CELU(0.3)", "F.celu(x, 0.3)"),
        ("Threshold(0.3, 2)", "F.threshold(x, 0.3, 2)"),
        ("RReLU(0.25, 0.75).eval()", "F.leaky_relu(x, 0.5)"),
        ("ReLU6()", "x.clamp(0, 6)"),
        ("PReLU(4)", "F.prelu(x, m.weight)"),
        ("GLU(1)", "F.glu(x, 1)"),
        ("Softshrink(0.3)", "F.softshrink(x, 0.3)"),
        ("Softmax2d()", "x.softmax(1)"),
        ("Conv3d(2, 2, 2, 2, 1)", "F.conv3d(x, m.weight, m.bias, 2, 1)"),
        ("ConvTranspose2d(4, 2, 2, 3, 1, 2)", "F.conv_transpose2d(x, m.weight, m.bias, 3, 1, 2)"),
        ("AvgPool3d(2, divisor_override=3)", "F.avg_pool3d(x, 2, divisor_override=3)"),
        ("LPPool2d(2, 3, 2)", "F.lp_pool2d(x, 2, 3, 2)"),
        ("AdaptiveMaxPool2d((None, 2))", "F.adaptive_max_pool2d(x, (5, 2))"),
        ("ReflectionPad2d(1)", "F.pad(x, (1, 1, 1, 1), 'reflect')"),
        ("CircularPad2d((1, 0, 2, 0))", "F.pad(x, (1, 0, 2, 0), 'circular')"),
        ("ConstantPad1d((1, 2), 3.0)", "F.pad(x, (1, 2), value=3.0)"),
        ("ZeroPad3d(1)", "F.pad(x, [1] * 6)"),
        ("InstanceNorm2d(4, 0.1)", "F.instance_norm(x, eps=0.1)"),
        ("LocalResponseNorm(3, 0.5)", "F.local_response_norm(x, 3, 0.5)"),
        ("Unfold(2, 2, 1, 3)", "F.unfold(x, 2, 2, 1, 3)"),
        ("ChannelShuffle(2)", "x[:, [0, 2, 1, 3]]"),
        ("PixelShuffle(2)", "F.pixel_shuffle(x, 2)"),
        ("Upsample(scale_factor=(2, 3))", "F.interpolate(x, (10, 18))"),
        ("UpsamplingBilinear2d(7)", "F.interpolate(x, 7, mode='bilinear', align_corners=True)"),
    ],
)
def test_a_layer_is_its_function(layer, function):
    module, x = eval(f"nn.{layer}", NAMES), torch.randn(2, 4, 5, 6)
    for parameter in module.parameters():
        nn.init.normal_(parameter)
    copy = pickle.loads(pickle.dumps(module))
    assert copy(x).equal(eval(function, {**NAMES, "m": module, "x": x}))
    assert repr(copy) == repr(module)


@pytest.mark.parametrize(
    ("loss", "function"),
    [
        ("MSELoss(reduction='sum')(x, y)", "F.mse_loss(x, y, reduction='sum')"),
        ("L1Loss(reduction='none')(x, y)", "(x - y).abs()"),
        ("HuberLoss('sum', 0.5)(x, y)", "F.huber_loss(x, y, 'sum', 0.5)"),
        ("SmoothL1Loss(beta=0.5)(x, y)", "F.smooth_l1_loss(x, y, beta=0.5)"),
        ("BCELoss(w)(y, 1 - y)", "F.binary_cross_entropy(y, 1 - y, w)"),
        ("PoissonNLLLoss(False)(y, y)", "F.poisson_nll_loss(y, y, False)"),
        ("GaussianNLLLoss(full=True)(x, y, y)", "F.gaussian_nll_loss(x, y, y, True)"),
        ("MultiMarginLoss(2, 0.5, w)(x, ids)", "F.multi_margin_loss(x, ids, 2, 0.5, w)"),
        ("MarginRankingLoss(0.5)(x, y, x.sign())", "F.margin_ranking_loss(x, y, x.sign(), 0.5)"),
        ("TripletMarginLoss(2, 1)(x, y, -y)", "F.triplet_margin_loss(x, y, -y, 2, 1)"),
        ("CosineSimilarity(0)(x, y)", "F.cosine_similarity(x, y, 0)"),
        ("PairwiseDistance(1)(x, y)", "F.pairwise_distance(x, y, 1)"),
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
        *("BatchNorm1d(2", "Conv1d(2, 2, 1", "ConvTranspose3d(2, 2, 1", "Bilinear(2, 2, 2"),
        *("PReLU(2", "EmbeddingBag(2, 2", "AdaptiveLogSoftmaxWithLoss(4, 3, [1]", "LazyLinear(2"),
        *("LazyConv1d(2, 1", "LazyBatchNorm1d(0.1", "SyncBatchNorm(2"),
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
        ("ConvTranspose1d(1, 1, 3, 2)(torch.ones(1, 2), [7])", ValueError, r"must be \[5\]"),
        ("ConvTranspose1d(1, 1, 3)(torch.ones(1, 2), [1, 1, 4])", ValueError, "1 or 2 items"),
        ("LazyConv1d(2, 1, groups=2)(torch.ones(3, 1))", ValueError, "groups"),
        ("LazyConv2d(2, 1)(torch.ones(3, 1))", RuntimeError, "3 or 4 dimensions"),
        ("SyncBatchNorm(2)(torch.ones(2))", ValueError, "channels"),
        ("Bilinear(0, 1, 1)", ValueError, "in1_features"),
        ("Hardtanh(1, 1)", AssertionError, "max_val"),
        ("HuberLoss(delta=1j)", TypeError, "complex"),
        ("MultiMarginLoss(3)", ValueError, "1 or 2"),
        ("TripletMarginWithDistanceLoss(margin=0)", ValueError, "margin"),
        ("AdaptiveLogSoftmaxWithLoss(4, 3, [3])", ValueError, "cutoffs"),
        (
            "AdaptiveLogSoftmaxWithLoss(4, 3, [1])(torch.ones(4), torch.tensor(3))",
            RuntimeError,
            "0 to 2",
        ),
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


@pytest.mark.parametrize("mode", ["reflect", "replicate", "circular"])
@pytest.mark.parametrize(("padding", "margins"), [((1, 2), (2, 2, 1, 1)), ("same", (2, 2, 0, 1))])
def test_padding_modes(mode, padding, margins):
    conv = nn.Conv2d(2, 2, (2, 3), padding=padding, dilation=(1, 2), padding_mode=mode)
    x = torch.randn(2, 5, 6)
    assert conv(x).equal(F.conv2d(F.pad(x, margins, mode), conv.weight, conv.bias, dilation=(1, 2)))


def test_a_subclass_changes_how_a_convolution_runs():
    class Causal(nn.Conv1d):
        def _conv_forward(self, input, weight, bias):
            return super()._conv_forward(F.pad(input, (2, 0)), weight, bias)

    assert Causal(1, 1, 3)(torch.ones(1, 4)).shape == (1, 4)


@pytest.mark.parametrize("size", [(7, 9), (8, 10), (2, 4, 8, 9)])
def test_output_size_picks_the_input_of_a_convolution(size):
    up = nn.ConvTranspose2d(2, 4, 3, 2, 1, dilation=2, groups=2)
    assert up(torch.ones(2, 2, 3, 4), size).shape == (2, 4, *size[-2:])


@pytest.mark.parametrize(
    ("lazy", "plain"),
    [
        ("LazyLinear(2)", "Linear(5, 2)"),
        ("LazyConv1d(2, 3, groups=2)", "Conv1d(4, 2, 3, groups=2)"),
        ("LazyConv2d(2, 1, bias=False)", "Conv2d(3, 2, 1, bias=False)"),
        ("LazyConvTranspose1d(6, 3, 2, groups=2)", "ConvTranspose1d(4, 6, 3, 2, groups=2)"),
        ("LazyBatchNorm1d(bias=False)", "BatchNorm1d(4, bias=False)"),
        ("LazyInstanceNorm2d()", "InstanceNorm2d(3, affine=True, track_running_stats=True)"),
    ],
)
@pytest.mark.parametrize("is_loaded", [False, True])
def test_a_lazy_layer_becomes_the_plain_one(lazy, plain, is_loaded):
    x, lazy = torch.randn(3, 4, 5), eval(f"nn.{lazy}", NAMES)
    parameters = list(lazy.parameters())
    torch.manual_seed(0)
    plain = eval(f"nn.{plain}", NAMES)
    torch.manual_seed(is_loaded)
    if is_loaded:
        lazy.load_state_dict(plain.state_dict())
    assert lazy(x).equal(plain(x))
    assert (type(lazy), repr(lazy)) == (type(plain), repr(plain))
    assert all(a is b for a, b in zip(parameters, lazy.parameters(), strict=True))


def test_a_lazy_layer_keeps_what_was_loaded_in_part():
    norm = nn.LazyBatchNorm1d().eval()
    norm.load_state_dict({"bias": torch.full((2,), 3.0)}, strict=False)
    assert norm(torch.zeros(1, 2)).tolist() == [[3, 3]]


def test_a_state_may_lack_the_count_of_batches():
    norm = nn.BatchNorm1d(2)
    norm(torch.randn(3, 2))
    state = norm.state_dict()
    del state["num_batches_tracked"]
    norm.load_state_dict(state)
    norm.load_state_dict(dict(state))  # which has no version
    with torch.device("meta"):
        empty = nn.BatchNorm1d(2)
        empty.load_state_dict(dict(state), assign=True)
    assert (norm.num_batches_tracked.item(), empty.num_batches_tracked.item()) == (1, 0)


def test_converting_to_sync_batch_norm_keeps_the_tensors():
    norm, x = nn.BatchNorm2d(2, 0.1, bias=False).eval(), torch.randn(3, 2, 2, 2)
    converted = nn.SyncBatchNorm.convert_sync_batchnorm(nn.Sequential(norm))[0]
    assert (type(converted), converted.training) == (nn.SyncBatchNorm, False)
    assert (converted.weight is norm.weight, converted.bias) == (True, None)
    assert converted.train()(x).equal(norm.train()(x))
    assert norm.num_batches_tracked.item() == 2


def test_instance_norm_minds_the_number_of_channels():
    x = torch.randn(3, 4)
    with pytest.warns(UserWarning, match="2 channels"):
        assert nn.InstanceNorm1d(2)(x).equal(F.instance_norm(x[None])[0])
    with pytest.raises(ValueError, match="2 channels"):
        nn.InstanceNorm1d(2, affine=True)(x)


def test_embedding_bag():
    rows = torch.arange(6.0).view(3, 2)
    bag = nn.EmbeddingBag.from_pretrained(rows, mode="sum", padding_idx=-1)
    assert not bag.weight.requires_grad
    assert bag(torch.tensor([0, 1, 2, 1]), torch.tensor([0, 2])).tolist() == [[2, 4], [2, 3]]


def test_the_adaptive_softmax_agrees_with_itself():
    torch.manual_seed(0)
    layer = nn.AdaptiveLogSoftmaxWithLoss(8, 7, [2, 4], div_value=2)
    x, target = 5 * torch.randn(14, 8), torch.arange(14) % 7
    everything = layer.log_prob(x)
    assert everything.exp().sum(1).allclose(torch.ones(14))
    output, loss = layer(x, target)
    assert output.allclose(everything[torch.arange(14), target])
    assert loss.allclose(F.nll_loss(everything, target))
    assert layer(x[6], target[6]).output.shape == ()
    assert layer.predict(x).equal(everything.argmax(1))


def test_the_flags_that_came_before_reduction():
    with pytest.warns(UserWarning, match="deprecated"):
        losses = [nn.BCELoss(None, False), nn.KLDivLoss(reduce=False), nn.SmoothL1Loss(True)]
    assert [loss.reduction for loss in losses] == ["sum", "none", "mean"]
    assert F._Reduction.get_enum("sum") == nn._reduction.legacy_get_enum(False, True, False) == 2


def test_the_helpers_that_libraries_import():
    utils = nn.modules.utils
    assert (utils._pair(3), F._triple([1, 2, 3])) == ((3, 3), (1, 2, 3))
    assert pickle.loads(pickle.dumps(utils._pair)) is utils._pair
    assert utils._list_with_default((None, 2), (5, 6, 7)) == [6, 2]
    with pytest.raises(ValueError, match="more dimensions"):
        utils._list_with_default((None, 2), (6, 7))
    assert nn.common_types._size_2_t == int | tuple[int, int]


def test_a_prefix_comes_off_the_keys_and_their_versions():
    norm = nn.BatchNorm1d(1)
    state = nn.ModuleDict({"module": norm}).state_dict()
    nn.modules.utils.consume_prefix_in_state_dict_if_present(state, "module.")
    assert (list(state), state._metadata) == (list(norm.state_dict()), {"": {"version": 2}})


def test_every_class_is_listed_and_has_hints_that_resolve():
    for file in nn.modules._CLASSES:
        module = getattr(nn.modules, file)
        for name, cls in vars(module).items():
            is_layer = isinstance(cls, type) and issubclass(cls, nn.Module) and name[0] != "_"
            if is_layer and name != "NonDynamicallyQuantizableLinear":
                assert getattr(nn, name) is cls
                assert typing.get_type_hints(cls)
                typing.get_type_hints(cls.__init__)


@pytest.mark.uninstrumented("coverage imports inspect")
def test_a_layer_imports_no_others():
    code = "import sys, c10lite; c10lite.nn.Linear(1, 1); print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    others = {f"c10lite.nn.modules.{x}" for x in ("activation", "conv", "loss", "pooling")}
    assert not {"inspect", "c10lite._more_ops", *others} & set(imported)
