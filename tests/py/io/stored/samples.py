"""One of each kind of object that a program may pickle, or whose state dict it may save.

A sample is two expressions: one makes the object, and the other uses it as `it`. A release stores
both with the numbers that came of them, so this table may change without touching its files.
"""

import math
import re
import warnings
from functools import partial

import c10lite as torch
from c10lite import distributions, nn, optim
from c10lite.nn.utils import parametrizations, parametrize, prune
from c10lite.optim import lr_scheduler, swa_utils
from c10lite.quantization import quantize_
from c10lite.utils import data
from stored_callbacks import Doubled, Tagged, Training, decay

# By their inputs. A # stands for each of 1, 2 and 3.
LAYERS = {
    "x(2, 4)": """
        Linear(4, 2); Identity(); Sequential(Linear(4, 2)); Flatten(0); Unflatten(1, (2, 2))
        ReLU(); SiLU(); Mish(); SELU(); Hardsigmoid(); Hardswish(); LeakyReLU(0.2); ELU(2.0)
        CELU(2.0); Threshold(0.1, 3); RReLU(0.2, 0.4); Hardtanh(-0.5, 0.5); ReLU6(); PReLU(4)
        GELU('tanh'); GLU(); Sigmoid(); LogSigmoid(); Tanh(); Tanhshrink(); Softsign(); Softplus(2)
        Hardshrink(0.2); Softshrink(0.2); Softmax(0); Softmin(0); LogSoftmax(0); LayerNorm(4)
        RMSNorm(4); GroupNorm(2, 4); SyncBatchNorm(4); Dropout(); AlphaDropout(); RNNCell(4, 2)
        GRUCell(4, 2); LSTMCell(4, 2); RNN(4, 2, nonlinearity='relu'); GRU(4, 2, bidirectional=True)
        LSTM(4, 2, 2, proj_size=1); TransformerEncoderLayer(4, 2, 4); DataParallel(Linear(4, 2))
        TransformerEncoder(TransformerEncoderLayer(4, 2, 4), 1); AveragedModel(Linear(4, 2))
        parametrizations.orthogonal(Linear(4, 2)); parametrizations.weight_norm(Linear(4, 2))
        parametrizations.spectral_norm(Linear(4, 2)); nn.utils.weight_norm(Linear(4, 2))
        parametrize.register_parametrization(Linear(4, 2), 'weight', Doubled())
        nn.utils.spectral_norm(Linear(4, 2)); prune.l1_unstructured(Linear(4, 2), 'weight', 3)
    """,
    "x(2, 70)": "quantize_(Linear(70, 3), 'int8'); quantize_(Linear(70, 3), 'int4')",
    "ids(1, 2)": """
        Embedding(3, 2); EmbeddingBag(3, 2, mode='max')
        quantize_(Embedding(3, 5), 'int8'); quantize_(Embedding(3, 5), 'int4')
    """,
    "x(1, 2, *[2] * #)": """
        Conv#d(2, 1, 2); ConvTranspose#d(2, 1, 1, 2); BatchNorm#d(2); InstanceNorm#d(2, affine=True)
        MaxPool#d(2); AvgPool#d(2); LPPool#d(2, 2); AdaptiveMaxPool#d(1); AdaptiveAvgPool#d(1)
        Dropout#d()
    """,
    "x(1, 1, *[2] * #)": """
        ReflectionPad#d((1, 0) * #); ReplicationPad#d((1, 0) * #); CircularPad#d((1, 0) * #)
        ConstantPad#d((1, 0) * #, 2.0); ZeroPad#d((1, 0) * #)
    """,
    "x(1, 1, *[1] * #), ids(1, 1, *[1] * #)": "MaxUnpool#d(2)",
    "x(1, 4, 2, 2)": """
        PixelShuffle(2); PixelUnshuffle(2); ChannelShuffle(2); Softmax2d(); LocalResponseNorm(2)
        Upsample((1, 3), mode='bicubic'); UpsamplingNearest2d((1, 3)); UpsamplingBilinear2d((1, 3))
        Unfold(2); FeatureAlphaDropout()
    """,
    "x(1, 4, 1)": "Fold(2, 2)",
    "p(2, 4), p(2, 4).flip(0)": """
        Bilinear(4, 4, 2); PairwiseDistance(1); CosineSimilarity(0); MSELoss(); L1Loss()
        SmoothL1Loss(beta=0.1); HuberLoss(delta=0.1); BCELoss(p(4)); BCEWithLogitsLoss(p(4))
        KLDivLoss(reduction='sum'); PoissonNLLLoss(); SoftMarginLoss(); MultiLabelSoftMarginLoss()
        HingeEmbeddingLoss(); TransformerDecoderLayer(4, 2, 4); Transformer(4, 2, 1, 1, 4)
        TransformerDecoder(TransformerDecoderLayer(4, 2, 4), 1)
    """,
    "x(2, 4), ids(2)": """
        NLLLoss(p(4)); NLLLoss2d(); CrossEntropyLoss(label_smoothing=0.1); MultiMarginLoss(2)
        AdaptiveLogSoftmaxWithLoss(4, 3, [1], 2.0)
    """,
    "x(2, 4), ids(2, 4)": "MultiLabelMarginLoss()",
    "x(2, 4), x(2, 4).flip(0), p(2, 4)": """
        MultiheadAttention(4, 2); GaussianNLLLoss(); MarginRankingLoss(0.5); TripletMarginLoss(2.0)
        TripletMarginWithDistanceLoss(margin=2.0)
    """,
    "x(2, 4), p(2, 4), torch.tensor([1, -1])": "CosineEmbeddingLoss(0.1)",
    "x(3, 1, 2), ids(1, 1) + 1, [3], [1]": "CTCLoss()",
}
# They draw their weights at the first call, so only the result's shape is known.
LAZY_LAYERS = "LazyConv#d(3, 1); LazyConvTranspose#d(3, 1); LazyBatchNorm#d(); LazyInstanceNorm#d()"
OPTIMIZERS = """
    Adadelta; Adafactor; Adagrad; Adam; Adamax; AdamW; ASGD; partial(LBFGS, max_iter=1); Muon
    NAdam; RAdam; partial(RMSprop, momentum=0.5, centered=True); Rprop; partial(SGD, momentum=0.5)
"""
SCHEDULES = """
    StepLR(o, 2); MultiStepLR(o, [2, 4]); ExponentialLR(o, 0.9); ConstantLR(o); LinearLR(o)
    PolynomialLR(o, 8); CosineAnnealingLR(o, 8); CosineAnnealingWarmRestarts(o, 2, 2)
    LambdaLR(o, decay); MultiplicativeLR(o, decay); CyclicLR(o, 0.01, 0.1, 2); OneCycleLR(o, 0.1, 9)
    ReduceLROnPlateau(o, patience=3); SequentialLR(o, [ConstantLR(o), StepLR(o, 1)], [4])
    ChainedScheduler([ConstantLR(o), StepLR(o, 2)]); SWALR(o, 0.01)
"""
# By a value that they may take.
DISTRIBUTIONS = {
    "p(2)": """
        Normal(x(2), 2); Laplace(x(2), 2); Cauchy(x(2), 2); StudentT(3, x(2)); Uniform(-p(2), 2)
        Exponential(p(2)); Gamma(p(2), 2); Chi2(p(2)); Beta(p(2), 2); FisherSnedecor(p(2), 3)
        LogNormal(x(2), 2); HalfNormal(p(2)); HalfCauchy(p(2)); Gumbel(x(2), 2); Weibull(p(2), 2)
        InverseGamma(p(2), 2); Kumaraswamy(p(2), 2); Pareto(p(2) / 2, 2); VonMises(x(2), 2)
        GeneralizedPareto(0, p(2), 0.5); ContinuousBernoulli(p(2)); Independent(Normal(x(2), 2), 1)
        RelaxedBernoulli(p(1), p(2)); MultivariateNormal(x(2), p(2).diag())
        LowRankMultivariateNormal(x(2), x(2, 1), p(2)); LogitRelaxedBernoulli(p(1), p(2))
        MixtureSameFamily(Categorical(p(2)), Normal(x(2), 2))
        TransformedDistribution(Normal(x(2), 2), [ExpTransform(), AffineTransform(0, 2)])
    """,
    "torch.tensor([0.0, 1.0])": """
        Bernoulli(p(2)); Binomial(3, p(2)); NegativeBinomial(3, p(2)); Geometric(p(2))
        Poisson(p(2)); Categorical(logits=x(2)); OneHotCategorical(p(2)); Multinomial(1, p(2))
        OneHotCategoricalStraightThrough(p(2))
    """,
    "torch.tensor([0.25, 0.75])": """
        Dirichlet(p(2)); LogisticNormal(x(1), 2); RelaxedOneHotCategorical(p(1)[0], p(2))
        ExpRelaxedCategorical(p(1)[0], p(2), validate_args=False)
    """,
    "torch.eye(2)": "Wishart(3, p(2).diag()); LKJCholesky(2, 2.0)",
}
TRANSFORMS = """
    ExpTransform(1); SigmoidTransform(); SoftplusTransform(); TanhTransform().inv; AbsTransform()
    PowerTransform(p(1)); AffineTransform(x(1), 2); ReshapeTransform((1,), (1, 1))
    SoftmaxTransform(); StickBreakingTransform(); CorrCholeskyTransform(); LowerCholeskyTransform()
    PositiveDefiniteTransform(); CumulativeDistributionTransform(Normal(0, 2))
    ComposeTransform([ExpTransform(), TanhTransform()]); IndependentTransform(ExpTransform(), 1)
    CatTransform([ExpTransform()]); StackTransform([ExpTransform()])
"""
OTHERS = {
    "LazyLinear(3)": "it(x(2, 4)).shape",
    "ModuleList([Linear(4, 2)])": "it[0](x(4))",
    "ModuleDict({'a': Linear(4, 2)})": "it['a'](x(4))",
    "ParameterList([torch.randn(2)])": "it[0]",
    "ParameterDict({'a': torch.randn(2)})": "it['a']",
    "Parameter(x(2))": "it, type(it) is Parameter, it.requires_grad",
    "Buffer(x(2), persistent=False)": "it, isinstance(it, Buffer), it.persistent",
    "x(2, 2).relu().to_sparse()": "it.to_dense(), it.is_sparse",
    "noted(x(2).as_subclass(Tagged))": "it, type(it) is Tagged, it.note",
    "noted(x(2))": "it, it.note",
    "x(4).to(torch.float8_e4m3fn)": "it.float(), it.dtype == torch.float8_e4m3fn",
    "torch.complex(x(2), p(2)).conj()": "it.real, it.imag",
    "torch.empty(2, 3, device='meta')": "it.shape, it.is_meta",
    "x(2).untyped_storage()": "it.tolist()",
    "torch.Generator().manual_seed(7)": "it.initial_seed(), torch.rand(2, generator=it)",
    "torch.manual_seed(7).get_state()": "torch.Generator().set_state(it).initial_seed()",
    "x(2, 2).max(0)": "it.values, it.indices",
    "nn.utils.rnn.pack_sequence([x(1), x(2)], False)": "nn.utils.rnn.pad_packed_sequence(it)",
    "torch.Size([2, 3]), torch.device('sim:1'), torch.half, torch.channels_last": (
        "it[0].numel(), it[1].index, it[2] is torch.half, it[3] is torch.channels_last"
    ),
    "data.Subset(data.ConcatDataset([data.TensorDataset(x(3))]), [2, 0])": "it[0], it[1]",
    "data.DataLoader(data.TensorDataset(x(3)), 2)": "list(it)",
}


def x(*shape):
    return torch.arange(1.0, math.prod(shape) + 1).sin().view(shape)


def p(*shape):
    """Between 0 and 1."""
    return x(*shape).sigmoid()


def ids(*shape):
    return torch.arange(math.prod(shape)).view(shape) % 3


def noted(tensor):
    tensor.note = 5
    return tensor


NAMESPACE = {
    name: getattr(module, name)
    for module in (nn, optim, lr_scheduler, swa_utils, distributions)
    for name in dir(module)
    if name[0].isupper()
}
NAMESPACE |= {"torch": torch, "nn": nn, "data": data, "prune": prune, "parametrize": parametrize}
NAMESPACE["parametrizations"] = parametrizations
for helper in (x, p, ids, noted, partial, quantize_, Doubled, Tagged, Training, decay):
    NAMESPACE[helper.__name__] = helper


def entries(text):
    return re.split(r"\s*[;\n]\s*", text.strip())


def for_each_rank(make, use):
    ranks = "123" if "#" in make else "1"
    return {make.replace("#", rank): use.replace("#", rank) for rank in ranks}


def all_samples():
    """From the expression that makes each to the one that uses it."""
    samples = dict(OTHERS)
    for inputs, layers in LAYERS.items():
        for layer in entries(layers):
            samples |= for_each_rank(layer, f"it.eval()({inputs})")
    for layer in entries(LAZY_LAYERS):
        samples |= for_each_rank(layer, "it(x(2, 2, *[2] * #)).shape")
    trainings = entries(OPTIMIZERS)
    trainings += [f"partial(SGD, lr=0.1), lambda o: {schedule}" for schedule in entries(SCHEDULES)]
    trainings += ["SGD, scaler=torch.amp.GradScaler('cpu', 4.0, growth_interval=2)"]
    samples |= {f"Training({arguments})": "it.run()" for arguments in trainings}
    for value, families in DISTRIBUTIONS.items():
        samples |= dict.fromkeys(entries(families), f"it.log_prob({value})")
    return samples | dict.fromkeys(entries(TRANSFORMS), "it(p(1, 1))")


def evaluate(expression, it=None):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # some of these are deprecated, as in PyTorch
        return eval(expression, NAMESPACE | {"it": it})


def numbers_in(value):
    if isinstance(value, torch.Tensor):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [number for item in value for number in numbers_in(item)]
    return [float(value)]
