"""Libraries for science, tables, time series, probability and optimization, on made-up data.

The two sides draw different random numbers, so a case that samples returns whether it came near
the known answer. Each case imports its own library, so that one's failure spares the others.
"""

import os
from contextlib import chdir
from tempfile import TemporaryDirectory

import numpy as np
import torch
from harness import fill_weights, generator, let_torchvision_import, main, randn
from torch import nn
from torch.nn import functional as F
from training_libraries import classifier, descend, labelled, loader

os.environ.update(KERAS_BACKEND="torch", DDE_BACKEND="pytorch", SCIPY_ARRAY_API="1")
os.environ.update(RAY_USAGE_STATS_ENABLED="0")
os.environ.update(TORCHDYNAMO_DISABLE="1")  # PyTorch would compile for minutes


def gradients(loss, model):
    loss.backward()
    return loss, {name: weight.grad for name, weight in model.named_parameters()}


def keras_fit_and_save():
    import keras
    from keras import layers

    image, words = keras.Input((8, 8, 2)), keras.Input((5,), dtype="int32")
    seen = layers.Conv2D(4, 3, strides=2, padding="same", activation="relu")(image)
    seen = layers.MaxPooling2D()(layers.BatchNormalization()(layers.SeparableConv2D(4, 2)(seen)))
    seen = layers.GlobalAveragePooling2D()(
        layers.UpSampling2D()(layers.Conv2DTranspose(3, 2)(seen))
    )
    read = layers.Embedding(9, 4, mask_zero=True)(words)
    read = layers.LayerNormalization()(layers.MultiHeadAttention(2, 2)(read, read))
    read = layers.GRU(3)(layers.Bidirectional(layers.LSTM(2, return_sequences=True))(read))
    scores = layers.Dense(3, activation="softmax")(layers.concatenate([seen, read]))
    model = keras.Model([image, words], scores)
    for i, weight in enumerate(model.trainable_weights):
        weight.assign(randn(*weight.shape, name=str(i)) * 0.5)
    inputs = [randn(48, 8, 8, 2).numpy(), generator("words").integers(1, 9, (48, 5))]
    optimizer = keras.optimizers.AdamW(0.01, epsilon=1e-3, clipnorm=1.0)
    model.compile(optimizer, "sparse_categorical_crossentropy", metrics=["accuracy"])
    run = model.fit(inputs, labelled()[1].numpy(), 18, 2, validation_split=0.25, shuffle=False)
    with TemporaryDirectory() as folder:
        model.save(f"{folder}/model.keras")
        loaded = keras.saving.load_model(f"{folder}/model.keras")
    wrapped = keras.Sequential([layers.TorchModuleWrapper(classifier()), layers.Dropout(0.0)])
    wrapped.compile("sgd", keras.losses.SparseCategoricalCrossentropy(True), jit_compile=True)
    history = wrapped.fit(loader(), shuffle=False).history
    keras.backend.clear_session()
    return run.history, loaded.predict(inputs), history


def scikit_learn_on_tensors():
    import sklearn
    from sklearn import decomposition, discriminant_analysis, linear_model, metrics, preprocessing

    sklearn.set_config(array_api_dispatch=True)
    x, y = labelled()
    scalers = preprocessing.StandardScaler(), preprocessing.MinMaxScaler()
    chances = discriminant_analysis.LinearDiscriminantAnalysis().fit(x, y).predict_proba(x)
    return (
        [scaler.fit_transform(x) for scaler in scalers],
        decomposition.PCA(3, svd_solver="full").fit_transform(x),
        linear_model.Ridge(solver="svd").fit(x, x[:, 0] ** 2).predict(x),
        linear_model.LogisticRegression().fit(x.double(), y).coef_,
        [chances, metrics.log_loss(y, chances), metrics.confusion_matrix(y, chances.argmax(1))],
        [metrics.f1_score(y, y.flip(0), average="macro"), metrics.pairwise.rbf_kernel(x)],
    )


def scipy_on_tensors():
    from scipy import cluster, fft, integrate, signal, special, stats
    from scipy.spatial.transform import Rotation

    x = randn(32, 3).double()
    return (
        [fft.rfft(x), fft.fftn(x), fft.dct(x), signal.fftconvolve(x, x[:4])],
        [special.logsumexp(x, 0), special.erf(x), special.gammainc(x.abs(), x.exp())],
        [stats.zscore(x), stats.skew(x), stats.entropy(x.abs()), stats.rankdata(x)],
        [stats.ttest_ind(x, x + 1).pvalue, stats.pearsonr(x[:, 0], x[:, 1]).pvalue],
        [cluster.vq.whiten(x), integrate.simpson(x), Rotation.from_rotvec(x).as_matrix()],
    )


def botorch_optimization():
    from botorch.acquisition import LogExpectedImprovement, qLogNoisyExpectedImprovement
    from botorch.fit import fit_gpytorch_mll
    from botorch.models import SingleTaskGP
    from botorch.optim import optimize_acqf
    from gpytorch.mlls import ExactMarginalLogLikelihood

    x = torch.from_numpy(generator("points").random((14, 2)))
    y = 1 - (x - 0.5).square().sum(1, keepdim=True)
    model = SingleTaskGP(x, y)
    fit_gpytorch_mll(ExactMarginalLogLikelihood(model.likelihood, model))
    exact, bounds = (
        LogExpectedImprovement(model, y.max()),
        torch.tensor([[0.0, 0], [1, 1]]).double(),
    )
    best = [
        optimize_acqf(gain, bounds, q=1, num_restarts=2, raw_samples=32)[0]
        for gain in (exact, qLogNoisyExpectedImprovement(model, x))
    ]
    return model.posterior(x / 2).mean, [(point - 0.5).norm() < 0.15 for point in best]


def sobol_sequence():
    engine = torch.quasirandom.SobolEngine(40)
    points = [engine.draw(3), engine.fast_forward(5).draw(2), engine.reset().draw_base2(3)]
    scrambled = torch.quasirandom.SobolEngine(3, scramble=True).draw(8, dtype=torch.float64)
    return points, engine.num_generated, repr(engine), (8 * scrambled).floor().sort(0).values


def opacus_private_training():
    from opacus import PrivacyEngine

    results = []
    for mode in ("hooks", "functorch", "ghost"):
        model, loss = classifier(), nn.CrossEntropyLoss()
        model, optimizer, *others = PrivacyEngine().make_private(
            module=model,
            optimizer=torch.optim.SGD(model.parameters(), 0.1),
            criterion=loss,
            data_loader=loader(),
            noise_multiplier=0.0,
            max_grad_norm=0.5,
            grad_sample_mode=mode,
        )
        assert sum(len(labels) for _, labels in others[-1])
        for features, labels in loader():
            optimizer.zero_grad()
            (others[0] if mode == "ghost" else loss)(model(features), labels).backward()
            optimizer.step()
        results.append(model.state_dict())
    return results


def tabnet_fit():
    from pytorch_tabnet.tab_model import TabNetClassifier

    x, y = (each.numpy() for each in labelled())
    model = TabNetClassifier(n_steps=2)
    model.fit(x, y, eval_set=[(x, y)], max_epochs=2, batch_size=16, virtual_batch_size=8)
    with TemporaryDirectory() as folder:
        model.load_model(model.save_model(f"{folder}/model"))
    network = fill_weights(model.network).train()
    return gradients(network(labelled()[0])[0].square().mean(), network)


def pytorch_forecasting_fit():
    import lightning
    import pandas as pd
    import pytorch_forecasting as pf

    steps = np.arange(60)
    table = pd.DataFrame({"time": steps % 30, "shop": (steps // 30).astype(str)})
    table["sales"] = np.sin(steps) + 3
    data = pf.TimeSeriesDataSet(
        table,
        "time",
        "sales",
        ["shop"],
        max_encoder_length=8,
        max_prediction_length=3,
        static_categoricals=["shop"],
        time_varying_known_reals=["time"],
        time_varying_unknown_reals=["sales"],
        target_normalizer=pf.GroupNormalizer(groups=["shop"], transformation="softplus"),
    )
    batches, results = data.to_dataloader(train=False, batch_size=20), []
    quiet = {"logger": False, "enable_checkpointing": False}
    for kind in (pf.TemporalFusionTransformer, pf.DeepAR, pf.NHiTS):
        model = fill_weights(kind.from_dataset(data, hidden_size=8, dropout=0.0, optimizer="sgd"))
        for layer in model.modules():
            if isinstance(layer, nn.Dropout):
                layer.p = 0.0  # one of NHiTS ignores the argument
        trainer = lightning.Trainer(max_epochs=1, **quiet)
        trainer.fit(model, batches, batches)
        forecast = model.predict(batches, trainer_kwargs=quiet)
        results.append((model.state_dict(), None if kind is pf.DeepAR else forecast))  # it samples
    return results


def neuralforecast_fit():
    import pandas as pd
    from neuralforecast import NeuralForecast, models

    table = pd.DataFrame({"unique_id": 1, "ds": range(40), "y": np.sin(range(40))})
    options = {"h": 4, "input_size": 8, "max_steps": 2, "windows_batch_size": 8, "logger": False}
    kinds = models.NHITS(mlp_units=[[8, 8]] * 3, **options), models.TFT(hidden_size=8, **options)
    forecaster = NeuralForecast(list(kinds), freq=1)
    forecaster.fit(table)
    for model in forecaster.models:
        fill_weights(model)
    return forecaster.predict()[["NHITS", "TFT"]].to_numpy()


def pomegranate_models():
    from pomegranate.distributions import Normal
    from pomegranate.gmm import GeneralMixtureModel
    from pomegranate.hmm import DenseHMM

    def parts():
        return [Normal([mean, 0.0], torch.eye(2)) for mean in (-1.0, 1.0)]

    x = randn(4, 12, 2)
    mixture = GeneralMixtureModel(parts(), max_iter=3).fit(x.flatten(0, 1))
    chain = DenseHMM(parts(), [[0.6, 0.3], [0.3, 0.6]], [0.5, 0.5], [0.1, 0.1], max_iter=3).fit(x)
    return mixture.predict_proba(x[0]), chain.predict_proba(x), chain.viterbi(x)


def torchrl_dqn():
    from tensordict.nn import TensorDictModule, TensorDictSequential
    from torchrl import data, envs, modules, objectives

    game = envs.TransformedEnv(envs.GymEnv("CartPole-v1"), envs.StepCounter())
    game.set_seed(0)
    net = fill_weights(modules.MLP(4, 2, num_cells=[8]))
    policy = TensorDictSequential(
        TensorDictModule(net, ["observation"], ["action_value"]),
        modules.QValueModule(spec=game.action_spec),
    )
    buffer = data.ReplayBuffer(storage=data.LazyTensorStorage(20))
    buffer.extend(game.rollout(8, policy).detach())
    loss = objectives.DQNLoss(policy, action_space=game.action_spec)
    return buffer[:].to_dict(), gradients(loss(buffer[:])["loss"], net), buffer.sample(2).shape


def chronos_forecast():
    from chronos.chronos_bolt import ChronosBoltModelForForecasting, ChronosBoltPipeline
    from transformers import T5Config

    config = T5Config(d_model=8, d_kv=4, d_ff=8, num_layers=1, num_heads=2)
    config.decoder_start_token_id = 0
    config.chronos_config = {
        "context_length": 32,
        "prediction_length": 4,
        "input_patch_size": 4,
        "input_patch_stride": 4,
        "quantiles": [0.1, 0.5, 0.9],
    }
    pipeline = ChronosBoltPipeline(fill_weights(ChronosBoltModelForForecasting(config)).eval())
    return pipeline.predict_quantiles([randn(30), randn(9)], prediction_length=6)


def tensordict_containers():
    from tensordict import TensorDict, tensorclass
    from tensordict.nn import TensorDictModule, TensorDictSequential

    @tensorclass
    class Sample:
        features: torch.Tensor
        labels: torch.Tensor

    x, y = labelled()
    data = TensorDict({"x": x, "more": {"y": y}}, [48])
    model = TensorDictSequential(TensorDictModule(classifier(), ["x"], ["scores"]))
    weights = TensorDict.from_module(model)
    with (weights.data * 2).to_module(model):
        doubled = model(data.clone())["scores"]
    with TemporaryDirectory() as folder:
        data.memmap(folder)
        loaded = TensorDict.load_memmap(folder).clone()
    shaped = torch.stack([data, data]).permute(1, 0).reshape(4, 24)[1:, ::5]
    parts = loaded, shaped, torch.cat(data.split(20)), data[y > 0], data.consolidate()
    loaded.update_(data.apply(torch.zeros_like))
    return [part.to_dict() for part in parts], doubled, Sample(x, y, batch_size=[48])[3].features


def tianshou_dqn():
    import gymnasium
    from tianshou import data, env
    from tianshou.algorithm.modelfree.dqn import DQN, DiscreteQLearningPolicy
    from tianshou.algorithm.optim import AdamOptimizerFactory
    from tianshou.utils.net.common import Net
    from tianshou.utils.torch_utils import policy_within_training_step

    games = env.DummyVectorEnv([lambda: gymnasium.make("CartPole-v1")])
    net = fill_weights(Net(state_shape=4, action_shape=2, hidden_sizes=[8]))
    policy = DiscreteQLearningPolicy(model=net, action_space=games.action_space[0])
    learner = DQN(policy=policy, optim=AdamOptimizerFactory(lr=0.01), target_update_freq=2)
    buffer = data.VectorReplayBuffer(64, 1)
    collector = data.Collector(learner, games, buffer)
    collector.reset(gym_reset_kwargs={"seed": 0})
    collector.collect(n_step=30)
    with policy_within_training_step(policy):
        return [learner.update(buffer, 0).loss for _ in range(3)], net.state_dict()


def zuko_flows():
    import zuko

    results = []
    for kind in (zuko.flows.NSF, zuko.flows.MAF, zuko.flows.NAF, zuko.flows.CNF, zuko.flows.GF):
        flow = fill_weights(kind(3, 2, hidden_features=[8])).double()
        given = flow(randn(2).double())  # in float32, rounding decides the steps of CNF's solver
        assert given.sample((2,)).shape == (2, 3)
        results.append(gradients(given.log_prob(randn(5, 3).double()).mean(), flow))
    return results


def normflows_flows():
    import normflows as nf

    steps = [
        nf.flows.AffineCouplingBlock(nf.nets.MLP([1, 8, 2])),
        nf.flows.AutoregressiveRationalQuadraticSpline(2, 1, 8),
        nf.flows.LULinearPermute(2),
        nf.flows.ActNorm(2),
    ]
    steps[2].permutation._permutation.copy_(torch.tensor([1, 0]))
    flow = fill_weights(nf.NormalizingFlow(nf.distributions.DiagGaussian(2), steps))
    return gradients(flow.forward_kld(randn(9, 2)), flow), flow.sample(3)[0].shape


def nflows_flows():
    from nflows import distributions, flows, transforms

    spline = transforms.MaskedPiecewiseRationalQuadraticAutoregressiveTransform
    steps = [spline(2, 8, tails="linear"), transforms.LULinear(2), transforms.SVDLinear(2, 2)]
    flow = flows.Flow(transforms.CompositeTransform(steps), distributions.StandardNormal([2]))
    return gradients(fill_weights(flow).log_prob(randn(9, 2)).mean(), flow), flow.sample(3).shape


def torchsde_solvers():
    import torchsde

    class Process(nn.Module):
        noise_type, sde_type = "diagonal", "ito"

        def __init__(self):
            super().__init__()
            self.drift = fill_weights(nn.Linear(2, 2))

        def f(self, t, y):
            return self.drift(y)

        def g(self, t, y):
            return 1e-6 * y.sin()  # too faint to show

    results = []
    for solve in (torchsde.sdeint, torchsde.sdeint_adjoint):
        for method in ("euler", "milstein", "srk"):
            path = solve(
                sde := Process(), randn(3, 2), torch.tensor([0, 1.0]), method=method, dt=0.2
            )
            results.append(gradients(path.square().sum(), sde))
    return results


def tensorly_and_opt_einsum():
    import opt_einsum
    import tensorly as tl
    from tensorly import decomposition as d

    tl.set_backend("pytorch")
    x = randn(4, 5, 6).double()
    return (
        tl.cp_to_tensor(d.parafac(x, 2, n_iter_max=5)),
        tl.cp_to_tensor(d.non_negative_parafac(x.abs(), 2, n_iter_max=5)),
        tl.tucker_to_tensor(d.tucker(x, [2, 2, 2], n_iter_max=5)),
        tl.tt_to_tensor(d.tensor_train(x, [1, 2, 2, 1])),
        opt_einsum.contract("abc,dbc,def->aef", x, x, x),
    )


def optimal_transport():
    import ot
    from geomloss import SamplesLoss

    x, y = randn(8, 2).double().requires_grad_(), randn(8, 2, name="other").double()
    mass, cost = torch.full((8,), 1 / 8).double(), ot.dist(x, y)
    losses = [
        ot.emd2(mass, mass, cost),
        ot.sinkhorn2(mass, mass, cost, 1.0),
        ot.solve(cost, reg=1.0, unbalanced=1.0).value,
        ot.wasserstein_1d(x[:, 0], y[:, 0]),
        ot.gromov.gromov_wasserstein2(ot.dist(x), ot.dist(y), mass, mass),
        *(SamplesLoss(kind, blur=0.5)(x, y) for kind in ("sinkhorn", "energy", "gaussian")),
    ]
    return [(loss, torch.autograd.grad(loss, x, retain_graph=True)) for loss in losses]


def geoopt_manifolds():
    import geoopt

    results = []
    kinds = geoopt.Sphere, geoopt.PoincareBall, geoopt.Lorentz, geoopt.Stiefel
    for manifold in (*(kind() for kind in kinds), geoopt.SymmetricPositiveDefinite()):
        start = manifold.projx(randn(3, 3) / 4 + torch.eye(3) / 2)
        point = geoopt.ManifoldParameter(start, manifold=manifold)
        optimizer = geoopt.optim.RiemannianAdam([point], 0.01)
        for _ in range(3):
            optimizer.zero_grad()
            (point * randn(3, 3, name="target")).sum().backward()
            optimizer.step()
        results.append((point, repr(point).splitlines()[0]))
    return results


def deepxde_poisson():
    import deepxde as dde

    line = dde.geometry.Interval(-1, 1)
    ends = dde.icbc.DirichletBC(line, lambda x: 0, lambda x, is_end: is_end)
    data = dde.data.PDE(line, lambda x, y: dde.grad.hessian(y, x) + 2, ends, 8, 2, "uniform")
    model = dde.Model(data, fill_weights(dde.nn.FNN([1, 8, 1], "tanh", "Glorot uniform")))
    model.compile("adam", lr=0.01)
    model.train(iterations=5)
    dde.optimizers.set_LBFGS_options(maxiter=3)
    model.compile("L-BFGS")
    model.train()
    return model.predict(data.train_x)


def snntorch_neurons():
    import snntorch as snn
    from snntorch import functional, surrogate, utils

    hidden = snn.Leaky(0.9, spike_grad=surrogate.fast_sigmoid(), init_hidden=True)
    last = snn.Synaptic(0.8, 0.9, init_hidden=True, output=True)
    net = fill_weights(nn.Sequential(nn.Linear(6, 8), hidden, nn.Linear(8, 3), last))
    x, y = labelled()

    def loss():
        utils.reset(net)
        return functional.ce_rate_loss()(torch.stack([net(x)[0] for _ in range(4)]), y)

    return descend(net, loss, steps=2)


def adversarial_examples():
    import foolbox
    import torchattacks

    model = nn.Sequential(nn.Conv2d(3, 2, 3), nn.Tanh(), nn.Flatten(), nn.Linear(8, 3))
    x = randn(4, 3, 4, 4).sigmoid()
    y, wrapped = fill_weights(model).eval()(x).argmax(1), foolbox.PyTorchModel(model, (0, 1))
    ours = foolbox.attacks.LinfPGD(steps=3, random_start=False), foolbox.attacks.L2DeepFoolAttack()
    others = torchattacks.FGSM(model), torchattacks.CW(model, steps=4), torchattacks.MIFGSM(model)
    return [run(wrapped, x, y, epsilons=0.1) for run in ours], [run(x, y) for run in others]


def shap_explainers():
    import shap

    x = labelled()[0]
    kinds = shap.GradientExplainer, shap.DeepExplainer
    return [kind(classifier(), x[:8]).shap_values(x[8:10]) for kind in kinds]


def other_optimizers():
    import pytorch_optimizer
    import schedulefree
    from torch_ema import ExponentialMovingAverage

    names = "AdaBelief AdamP Adan Lamb Lion MADGRAD Prodigy Ranger Shampoo StableAdamW AdaFactor"
    kinds = [getattr(pytorch_optimizer, name) for name in names.split()]
    results, (x, y) = {}, labelled()
    for kind in (*kinds, schedulefree.AdamWScheduleFree, schedulefree.SGDScheduleFree):
        model = classifier()
        optimizer = kind(model.parameters(), lr=0.01)
        average = ExponentialMovingAverage(model.parameters(), 0.9)
        getattr(optimizer, "train", int)()
        for _ in range(3):
            optimizer.zero_grad()
            F.cross_entropy(model(x), y).backward()
            optimizer.step()
            average.update()
        results[kind.__name__] = model.state_dict(), average.shadow_params
    return results


def torcheval_metrics():
    from torcheval import metrics as m

    x, y = labelled()
    kinds = m.MulticlassAUROC, m.MulticlassAUPRC, m.MulticlassF1Score, m.MulticlassConfusionMatrix
    results = [kind(num_classes=3).update(x[:, 1:4], y).compute() for kind in kinds]
    kinds = m.BinaryAUROC, m.BinaryBinnedAUROC, m.BinaryPrecisionRecallCurve, m.R2Score
    return results, [kind().update(x[:, 0].sigmoid(), y % 2).compute() for kind in kinds]


def jaxtyping_annotations():
    from jaxtyping import Float, Int

    kinds = Float[torch.Tensor, "rows 6"], Int[torch.Tensor, "rows"], Float[torch.Tensor, "3"]
    return [isinstance(value, kind) for value in labelled() for kind in kinds]


def pennylane_circuits():
    import pennylane as qml

    def circuit(inputs, weights):
        qml.AngleEmbedding(inputs, range(2))
        qml.StronglyEntanglingLayers(weights, range(2))
        return [qml.expval(qml.PauliZ(wire)) for wire in range(2)]

    results = []
    for device, method in (("qubit", "backprop"), ("qubit", "adjoint"), ("mixed", "backprop")):
        node = qml.QNode(circuit, qml.device(f"default.{device}", wires=2), diff_method=method)
        layer = fill_weights(qml.qnn.TorchLayer(node, {"weights": (2, 2, 3)}))
        results.append(gradients(layer(randn(3, 2)).sum(), layer))
    return results


def darts_forecast():
    from darts import TimeSeries
    from darts.models import TCNModel

    model = TCNModel(8, 2, n_epochs=1).fit(TimeSeries.from_values(randn(30).numpy()))
    fill_weights(model.model)
    with TemporaryDirectory() as folder:
        model.save(f"{folder}/model")
        return TCNModel.load(f"{folder}/model", trusted=True).predict(3).values()


def laplace_approximations():
    from laplace import Laplace

    results = []
    for weights, form in (("last_layer", "kron"), ("all", "full"), ("all", "diag")):
        posterior = Laplace(classifier(), "classification", weights, form)
        posterior.fit(loader())
        results.append((posterior(randn(3, 6)), posterior.log_marginal_likelihood()))
    return results


def backpack_extensions():
    from backpack import backpack, extend
    from backpack.extensions import BatchGrad, DiagGGNExact, DiagHessian

    model, (x, y) = extend(classifier()), labelled()
    with backpack(BatchGrad(), DiagGGNExact(), DiagHessian()):
        extend(nn.CrossEntropyLoss())(model(x), y).backward()
    return [(each.grad_batch, each.diag_ggn_exact, each.diag_h) for each in model.parameters()]


def higher_inner_loop():
    import higher

    model, (x, y) = classifier(), labelled()
    adam = torch.optim.Adam(model.parameters(), 0.01, eps=1e-3)
    with higher.innerloop_ctx(model, adam, copy_initial_weights=False) as (inner, optimizer):
        optimizer.step(F.cross_entropy(inner(x), y))
        return gradients(F.cross_entropy(inner(x), y), model)


def neuraloperator_fourier_layers():
    from neuralop.models import FNO, TFNO

    results = []
    for kind in (FNO, TFNO):
        model = kind(n_modes=(4, 4), in_channels=1, out_channels=1, hidden_channels=4, n_layers=1)
        for name, weight in fill_weights(model).named_parameters():
            if weight.is_complex():
                weight.data.copy_(torch.view_as_complex(randn(*weight.shape, 2, name=name)))
        results.append(gradients(model(randn(2, 1, 8, 8)).square().mean(), model))
    return results


def torchquad_integrals():
    import torchquad

    torchquad.set_up_backend("torch", torch_enable_cuda=False)
    rules = torchquad.Simpson(), torchquad.GaussLegendre()
    return [rule.integrate(lambda x: x.sin().sum(1), 2, 121, [[0, 1], [0, 1]]) for rule in rules]


def pykan_splines():
    from kan import KAN

    model = fill_weights(KAN([2, 2, 1], auto_save=False))
    return model(randn(9, 2))


def sbi_and_pyod():
    from pyod.models.deep_svdd import DeepSVDD
    from sbi.inference import NPE
    from sbi.utils import BoxUniform

    prior = BoxUniform(-torch.ones(2), torch.ones(2))
    causes = prior.sample((50,))
    with TemporaryDirectory() as folder, chdir(folder):  # it writes logs
        inference = NPE(prior).append_simulations(causes, causes + randn(50, 2) / 9)
        inference.train(max_num_epochs=1)
    scores = DeepSVDD(6, epochs=1).fit(labelled()[0].numpy()).decision_scores_
    return inference.build_posterior().sample((5,), x=causes[0]).shape, scores.shape


if __name__ == "__main__":
    let_torchvision_import()
    main(
        [
            keras_fit_and_save,
            scikit_learn_on_tensors,
            scipy_on_tensors,
            botorch_optimization,
            sobol_sequence,
            opacus_private_training,
            tabnet_fit,
            pytorch_forecasting_fit,
            neuralforecast_fit,
            pomegranate_models,
            torchrl_dqn,
            chronos_forecast,
            tensordict_containers,
            tianshou_dqn,
            zuko_flows,
            normflows_flows,
            nflows_flows,
            torchsde_solvers,
            tensorly_and_opt_einsum,
            optimal_transport,
            geoopt_manifolds,
            deepxde_poisson,
            snntorch_neurons,
            adversarial_examples,
            shap_explainers,
            other_optimizers,
            torcheval_metrics,
            jaxtyping_annotations,
            pennylane_circuits,
            darts_forecast,
            laplace_approximations,
            backpack_extensions,
            higher_inner_loop,
            neuraloperator_fourier_layers,
            torchquad_integrals,
            pykan_splines,
            sbi_and_pyod,
        ]
    )
