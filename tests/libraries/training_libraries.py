"""Libraries for training, metrics, control, graphs and probabilistic models, on made-up data.

The two sides draw different random numbers, so a case that samples returns whether it came near
the known answer. Each case imports its own library, so that one's failure spares the others.
"""

import pickle
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from harness import fill_weights, generator, let_torchvision_import, main, randn
from torch import nn
from torch.nn import functional as F
from torch.utils.data import DataLoader, TensorDataset


def labelled():
    features = randn(48, 6)
    return features, features[:, :3].argmax(1)


def loader():
    return DataLoader(TensorDataset(*labelled()), batch_size=16)


def classifier():
    return fill_weights(nn.Sequential(nn.Linear(6, 12), nn.Tanh(), nn.Linear(12, 3)))


def descend(model, loss, steps=4):
    optimizer, losses = torch.optim.SGD(model.parameters(), lr=0.05), []
    for _ in range(steps):
        optimizer.zero_grad()
        losses.append(loss())
        losses[-1].backward()
        optimizer.step()
    return losses, dict(model.named_parameters())


def lightning_fit_and_resume():
    import lightning
    from lightning.pytorch.callbacks import EarlyStopping, LearningRateMonitor, ModelCheckpoint
    from lightning.pytorch.utilities.model_summary import ModelSummary
    from torchmetrics import Accuracy

    class Model(lightning.LightningModule):
        def __init__(self, rate):
            super().__init__()
            self.save_hyperparameters()
            self.net, self.accuracy = classifier(), Accuracy("multiclass", num_classes=3)
            self.example_input_array = randn(2, 6)

        def forward(self, features):
            return self.net(features)

        def training_step(self, batch):
            return F.cross_entropy(self(batch[0]), batch[1])

        def validation_step(self, batch):
            self.accuracy(self(batch[0]), batch[1])
            self.log_dict({"loss": self.training_step(batch), "accuracy": self.accuracy})

        def configure_optimizers(self):
            optimizer = torch.optim.AdamW(self.parameters(), self.hparams.rate)
            return [optimizer], [torch.optim.lr_scheduler.StepLR(optimizer, 1, 0.8)]

    def fit(folder, epochs, start=None):
        saver = ModelCheckpoint(monitor="loss")
        trainer = lightning.Trainer(
            max_epochs=epochs,
            default_root_dir=folder,
            gradient_clip_val=0.5,
            accumulate_grad_batches=2,
            callbacks=[saver, EarlyStopping("loss"), LearningRateMonitor()],
        )
        trainer.fit(Model(0.02), loader(), loader(), ckpt_path=start)
        return trainer, saver.best_model_path

    lightning.seed_everything(0)
    with TemporaryDirectory() as folder:
        trainer, path = fit(folder, 4, fit(folder, 2)[1])
        model = Model.load_from_checkpoint(path)
        scores = trainer.validate(model, loader())
        predictions = trainer.predict(model, DataLoader(labelled()[0], batch_size=16))
    return model.state_dict(), scores, predictions, trainer.global_step, str(ModelSummary(model))


def lightning_two_processes():
    import lightning

    class Model(lightning.LightningModule):
        def __init__(self):
            super().__init__()
            self.net = classifier()

        def train_dataloader(self):
            share = (x[self.global_rank :: 2] for x in labelled())
            return DataLoader(TensorDataset(*share), batch_size=8)

        def training_step(self, batch):
            loss = F.cross_entropy(self.net(batch[0]), batch[1])
            self.log("loss", loss, on_step=False, on_epoch=True, sync_dist=True)
            return loss

        def configure_optimizers(self):
            return torch.optim.SGD(self.parameters(), 0.1)

    with TemporaryDirectory() as folder:
        trainer = lightning.Trainer(
            max_epochs=2,
            default_root_dir=folder,
            accelerator="cpu",
            devices=2,
            strategy="ddp_fork",
            use_distributed_sampler=False,
        )
        trainer.fit(model := Model())
    return model.state_dict(), trainer.callback_metrics


def lightning_fabric():
    from lightning import Fabric

    fabric, model = Fabric(accelerator="cpu", precision="64-true"), classifier()
    model, optimizer = fabric.setup(model, torch.optim.Adam(model.parameters()))
    for features, labels in fabric.setup_dataloaders(loader()):
        optimizer.zero_grad()
        fabric.backward(F.cross_entropy(model(features), labels))
        optimizer.step()
    with TemporaryDirectory() as folder:
        fabric.save(Path(folder, "state"), {"model": model, "optimizer": optimizer})
        return fabric.load(Path(folder, "state"))


def torchmetrics_scores():
    import torchmetrics
    from torchmetrics import audio, clustering, image, retrieval, text

    scores, labels = randn(48, 3, name="scores").softmax(1), labelled()[1]
    names = """AUROC Accuracy AveragePrecision CalibrationError CohenKappa ConfusionMatrix F1Score
        JaccardIndex MatthewsCorrCoef Precision ROC Recall"""
    metrics = torchmetrics.MetricCollection(
        {name: getattr(torchmetrics, name)("multiclass", num_classes=3) for name in names.split()}
    )
    for batch in zip(scores.split(16), labels.split(16), strict=True):
        metrics.update(*batch)
    results = pickle.loads(pickle.dumps(metrics)).compute()
    x, y = randn(2, 48)
    names = "ExplainedVariance KendallRankCorrCoef MeanSquaredError PearsonCorrCoef R2Score"
    for name in [*names.split(), "SpearmanCorrCoef"]:
        results[name] = getattr(torchmetrics, name)()(x + y, y)
    picture, noise = randn(2, 2, 3, 24, 24).sigmoid()
    return results, [
        image.StructuralSimilarityIndexMeasure()(picture + noise / 4, picture),
        image.PeakSignalNoiseRatio(1.0)(noise, picture),
        audio.SignalDistortionRatio(filter_length=8)(x + y, y),
        clustering.AdjustedRandScore()(scores.argmax(1), labels),
        retrieval.RetrievalNormalizedDCG()(x, y > 0, indexes=labels),
        text.BLEUScore(2)(["the cat sat down"], [["the cat sat up"]]),
        text.Perplexity()(scores[None], labels[None]),
    ]


def stable_baselines3_ppo():
    from stable_baselines3 import PPO
    from stable_baselines3.common.policies import ActorCriticPolicy

    class Greedy(ActorCriticPolicy):
        def forward(self, obs):
            return super().forward(obs, deterministic=True)

    results = []
    for task in ("CartPole-v1", "Pendulum-v1"):
        agent = PPO(Greedy, task, n_steps=32, batch_size=16, n_epochs=2, seed=0)
        fill_weights(agent.policy)
        with TemporaryDirectory() as folder:
            agent.learn(64).save(Path(folder, "agent"))
            agent = PPO.load(Path(folder, "agent"))
        states = randn(5, *agent.observation_space.shape).numpy()
        results += [agent.policy.state_dict(), agent.predict(states, deterministic=True)[0]]
    return results


def stable_baselines3_sampling():
    from stable_baselines3 import DQN, PPO, SAC

    replay = {"learning_starts": 8, "batch_size": 8, "buffer_size": 64}
    agents = [
        PPO("MlpPolicy", "Pendulum-v1", n_steps=16, batch_size=8, n_epochs=1, use_sde=True),
        DQN("MlpPolicy", "CartPole-v1", **replay),
        SAC("MlpPolicy", "Pendulum-v1", **replay),
    ]
    return [[x.isfinite().all() for x in agent.learn(16).policy.parameters()] for agent in agents]


def skorch_grid_search():
    from sklearn.model_selection import GridSearchCV
    from skorch import NeuralNetClassifier
    from skorch.callbacks import GradientNormClipping, LRScheduler

    features, labels = (x.numpy() for x in labelled())
    callbacks = [LRScheduler("StepLR", step_size=1, gamma=0.9), GradientNormClipping(1.0)]
    net = NeuralNetClassifier(
        classifier(), criterion=nn.CrossEntropyLoss, max_epochs=3, callbacks=callbacks
    )
    search = GridSearchCV(net, {"lr": [0.01, 0.5]}, cv=2, error_score="raise")
    net = pickle.loads(pickle.dumps(search.fit(features, labels).best_estimator_))
    return search.best_params_, net.history[:, "valid_loss"], net.predict_proba(features)


def ignite_engines():
    from ignite.engine import Events, create_supervised_evaluator, create_supervised_trainer
    from ignite.handlers import ModelCheckpoint
    from ignite.metrics import Accuracy, ConfusionMatrix, Loss

    model = classifier()
    optimizer = torch.optim.SGD(model.parameters(), 0.1, momentum=0.9)
    trainer = create_supervised_trainer(model, optimizer, F.cross_entropy)
    with TemporaryDirectory() as folder:
        saver = ModelCheckpoint(folder)
        trainer.add_event_handler(Events.EPOCH_COMPLETED, saver, {"model": model})
        trainer.run(loader(), max_epochs=2)
        saved = torch.load(saver.last_checkpoint)
    metrics = {"accuracy": Accuracy(), "loss": Loss(F.cross_entropy), "table": ConfusionMatrix(3)}
    return saved, create_supervised_evaluator(model, metrics).run(loader()).metrics


def graphs():
    from torch_geometric.data import Data
    from torch_geometric.loader import DataLoader

    edges = torch.from_numpy(generator("edges").integers(0, 12, (4, 2, 30)))
    features, labels = (x.split(12) for x in labelled())
    items = [Data(x, index, y=y) for x, index, y in zip(features, edges, labels, strict=True)]
    return next(iter(DataLoader(items, batch_size=4)))


def train_on_graphs(model, edges, batch):
    fill_weights(model)
    return descend(model, lambda: F.cross_entropy(model(batch.x, edges), batch.y))


def torch_geometric_models():
    from torch_geometric import nn as gnn

    batch = graphs()
    models = [cls(6, 8, 2, 3) for cls in (gnn.GCN, gnn.GAT, gnn.GraphSAGE, gnn.GIN, gnn.EdgeCNN)]
    models += [gnn.TransformerConv(6, 3, 2), gnn.ChebConv(6, 3, 2), gnn.GATv2Conv(6, 3, 2)]
    pools = [gnn.global_mean_pool, gnn.global_max_pool, fill_weights(gnn.Set2Set(6, 2))]
    return (
        [train_on_graphs(model, batch.edge_index, batch) for model in models],
        [pool(batch.x, batch.batch) for pool in pools],
        gnn.aggr.MeanAggregation()(batch.x, ptr=batch.ptr),
        fill_weights(gnn.TopKPooling(6))(batch.x, batch.edge_index, batch=batch.batch),
        [graph.to_dict() for graph in batch.to_data_list()],
    )


def torch_geometric_utilities():
    from torch_geometric import transforms, utils

    batch = graphs()
    steps = [transforms.ToUndirected(), transforms.AddSelfLoops(), transforms.LocalDegreeProfile()]
    return (
        transforms.Compose(steps)(batch[0]).to_dict(),
        utils.to_dense_adj(batch.edge_index, batch.batch),
        utils.to_dense_batch(batch.x, batch.batch),
        utils.k_hop_subgraph(0, 2, batch.edge_index),
        utils.softmax(batch.x, ptr=batch.ptr),
    )


def torch_geometric_edge_index():
    from torch_geometric import EdgeIndex
    from torch_geometric.nn import SAGEConv

    batch = graphs()
    edges = EdgeIndex(batch.edge_index, sparse_size=(48, 48)).sort_by("col", stable=True)[0]
    return edges.get_csc()[0], repr(edges), train_on_graphs(SAGEConv(6, 3, "max"), edges, batch)


def pyro_variational():
    import pyro
    from pyro import distributions as dist
    from pyro.infer import SVI, Predictive, Trace_ELBO, TraceEnum_ELBO, autoguide, config_enumerate

    data = randn(20) + 2

    @config_enumerate
    def mixture():
        weights = pyro.sample("weights", dist.Dirichlet(torch.ones(2)))
        means = pyro.sample("means", dist.Normal(torch.tensor([0.0, 3.0]), 2).to_event(1))
        scale = pyro.sample("scale", dist.LogNormal(0.0, 1.0))
        with pyro.plate("data", 20):
            choice = pyro.sample("choice", dist.Categorical(weights))
            pyro.sample("seen", dist.Normal(means[choice], scale), obs=data)

    def location():
        mean = pyro.sample("mean", dist.Normal(0.0, 10.0))
        with pyro.plate("data", 20):
            pyro.sample("seen", dist.Normal(mean, 1.0), obs=data)

    guide = autoguide.AutoDelta(
        pyro.poutine.block(mixture, hide=["choice"]), autoguide.init_to_mean
    )
    svi = SVI(mixture, guide, pyro.optim.Adam({"lr": 0.05}), TraceEnum_ELBO(max_plate_nesting=1))
    results = [[svi.step() for _ in range(8)], guide.median()]
    for family in (autoguide.AutoNormal, autoguide.AutoMultivariateNormal):
        pyro.clear_param_store()
        guide = family(location, init_loc_fn=autoguide.init_to_mean)
        svi = SVI(location, guide, pyro.optim.ClippedAdam({"lr": 0.1}), Trace_ELBO())
        for _ in range(80):
            svi.step()
        draws = Predictive(location, guide=guide, num_samples=20)()["mean"]
        results.append((draws.mean() - data.mean()).abs() < 0.5)
    return results


def pyro_nuts():
    import pyro
    from pyro import distributions as dist
    from pyro.infer import MCMC, NUTS

    def coin():
        bias = pyro.sample("bias", dist.Beta(1.0, 1.0))
        pyro.sample("heads", dist.Binomial(100, bias), obs=torch.tensor(70.0))

    chain = MCMC(NUTS(coin), num_samples=40, warmup_steps=40, disable_progbar=True)
    chain.run()
    chain.summary()
    return (chain.get_samples()["bias"].mean() - 0.7).abs() < 0.1


def pyro_densities():
    from pyro import distributions as dist

    x = randn(3).sigmoid()
    families = [dist.HalfCauchy(x), dist.HalfNormal(x), dist.Gamma(x, 2.0), dist.StudentT(3.0, x)]
    families += [dist.Uniform(0.0, x + 1), dist.Beta(x, 2.0), dist.InverseGamma(x, 1.0)]
    families += [dist.MultivariateNormal(x, x.diag()), dist.MultivariateStudentT(3.0, x, x.diag())]
    counts = [dist.ZeroInflatedPoisson(x, gate=x), dist.BetaBinomial(x, x, 5), dist.Geometric(x)]
    counts += [dist.GammaPoisson(x, x), dist.Poisson(x), dist.DirichletMultinomial(x, 3)]
    flow = fill_weights(dist.transforms.spline(3))
    families.append(dist.TransformedDistribution(dist.Normal(x, 1.0).to_event(1), [flow]))
    return (
        [family.expand([2, 3]).log_prob(x) for family in families],
        [family.log_prob(torch.ones(3)) for family in counts],
        [family.sample([2]).shape for family in families + counts],
    )


def gpytorch_regression():
    import gpytorch
    from gpytorch import kernels

    x = randn(24, 1)
    y = x[:, 0].sin() + randn(24, name="noise") / 10

    class Exact(gpytorch.models.ExactGP):
        def __init__(self, kernel):
            super().__init__(x, y, gpytorch.likelihoods.GaussianLikelihood())
            self.mean, self.kernel = gpytorch.means.ConstantMean(), kernels.ScaleKernel(kernel)

        def forward(self, x):
            return gpytorch.distributions.MultivariateNormal(self.mean(x), self.kernel(x))

    def fit(kernel):
        model = Exact(kernel)
        evidence = gpytorch.mlls.ExactMarginalLogLikelihood(model.likelihood, model)
        steps = descend(model, lambda: -evidence(model(x), y))
        with torch.no_grad(), gpytorch.settings.fast_pred_var():
            posterior = model.eval().likelihood(model(randn(5, 1, name="new")))
            return steps, posterior.mean, posterior.variance, posterior.sample().shape

    grid = kernels.GridInterpolationKernel(kernels.RBFKernel(), 16, grid_bounds=[(-4, 4)])
    return [
        fit(kernels.RBFKernel()),
        fit(kernels.MaternKernel() + kernels.PeriodicKernel()),
        fit(grid),
    ]


def gpytorch_classification():
    import gpytorch
    from gpytorch import variational

    x = randn(24, 2)

    class Approximate(gpytorch.models.ApproximateGP):
        def __init__(self):
            belief = variational.CholeskyVariationalDistribution(6, mean_init_std=0)
            super().__init__(variational.VariationalStrategy(self, x[:6], belief))
            self.mean, self.kernel = gpytorch.means.ZeroMean(), gpytorch.kernels.RBFKernel()

        def forward(self, x):
            return gpytorch.distributions.MultivariateNormal(self.mean(x), self.kernel(x))

    model, likelihood = Approximate(), gpytorch.likelihoods.BernoulliLikelihood()
    bound = gpytorch.mlls.VariationalELBO(likelihood, model, len(x))
    steps = descend(model, lambda: -bound(model(x), (x[:, 0] > 0).float()))
    return steps, likelihood(model.eval()(x)).probs


if __name__ == "__main__":
    let_torchvision_import()
    main(
        [
            lightning_fit_and_resume,
            lightning_two_processes,
            lightning_fabric,
            torchmetrics_scores,
            stable_baselines3_ppo,
            stable_baselines3_sampling,
            skorch_grid_search,
            ignite_engines,
            torch_geometric_models,
            torch_geometric_utilities,
            torch_geometric_edge_index,
            pyro_variational,
            pyro_nuts,
            pyro_densities,
            gpytorch_regression,
            gpytorch_classification,
        ]
    )
