"""What programs and other libraries rely on: subclasses, module paths, checks and registries."""

import copy
import math
import pickle

import pytest
from c10lite.distributions.normal import Normal

import c10lite as torch
from c10lite import distributions as D
from c10lite.distributions import constraints
from c10lite.distributions.utils import broadcast_all, lazy_property
from support import run_python


class Rayleigh(D.ExponentialFamily):
    """Written as for PyTorch, with nothing of this package's own."""

    arg_constraints = {"scale": constraints.positive}  # noqa: RUF012
    support = constraints.positive

    def __init__(self, scale, validate_args=None):
        (self.scale,) = broadcast_all(scale)
        super().__init__(self.scale.shape, validate_args=validate_args)

    def expand(self, batch_shape, _instance=None):
        new = self._get_checked_instance(Rayleigh, _instance)
        new.scale = self.scale.expand(batch_shape)
        super(Rayleigh, new).__init__(torch.Size(batch_shape), validate_args=False)
        return new

    def rsample(self, sample_shape=()):
        return self.scale * (-2 * torch.rand(self._extended_shape(sample_shape)).log()).sqrt()

    def log_prob(self, value):
        self._validate_sample(value)
        return (value / self.scale**2).log() - (value / self.scale) ** 2 / 2

    @property
    def _natural_params(self):
        return (-0.5 / self.scale**2,)

    def _log_normalizer(self, slope):
        return -(-2 * slope).log()

    @property
    def _mean_carrier_measure(self):
        return self.scale.log() + (math.log(2) - D.utils.euler_constant) / 2


def test_a_distribution_written_for_pytorch():
    d = Rayleigh(2.0).expand((3,))
    assert repr(d) == "Rayleigh(scale: c10lite.Size([3]))"
    assert D.Independent(d, 1).log_prob(d.sample((5,))).shape == (5,)
    entropy = 1 + math.log(2 / 2**0.5) + D.utils.euler_constant / 2
    with torch.inference_mode():
        assert d.entropy().tolist() == pytest.approx([entropy] * 3)
    assert D.kl_divergence(d, Rayleigh(1.0)).tolist() == pytest.approx([3 - math.log(4)] * 3)
    with pytest.raises(ValueError, match="Rayleigh: the parameter scale must be in GreaterThan"):
        Rayleigh(-1.0)
    with pytest.raises(NotImplementedError, match="Rayleigh has no cdf"):
        d.cdf(d.sample())


class Squashed(D.TransformedDistribution):
    def __init__(self, loc):
        self.loc = loc
        super().__init__(Normal(loc, 1), [D.TanhTransform(cache_size=1)])

    @lazy_property
    def center(self):
        return self.loc.tanh()


class Expandable(Squashed):
    def expand(self, batch_shape, _instance=None):
        new = self._get_checked_instance(Expandable, _instance)
        new.loc = self.loc.expand(batch_shape)
        return super().expand(batch_shape, _instance=new)


def test_a_subclass_with_its_own_init_needs_its_own_expand():
    with pytest.raises(NotImplementedError, match="needs its own expand"):
        Squashed(torch.zeros(2)).expand((3, 2))
    d = Expandable(torch.full((2,), 20.0))
    assert d.center.shape == (2,)
    wide = d.expand((3, 2))
    assert wide.loc.shape == wide.center.shape == wide.base_dist.batch_shape == (3, 2)
    assert wide.log_prob(wide.rsample()).isfinite().all()


def test_a_class_without_constraints_is_warned_of():
    with pytest.warns(UserWarning, match="arg_constraints"):
        D.Distribution()


def test_what_is_derived_under_no_grad_keeps_its_gradient():
    logits = torch.zeros(2, requires_grad=True)
    d = D.Categorical(logits=logits)
    with torch.no_grad():
        d.sample()
    d.probs[0].backward()
    assert logits.grad.tolist() == [0.25, -0.25]


def test_pytorch_s_module_paths_and_pickles():
    assert D.categorical.Categorical is D.Categorical
    d = D.LogNormal(torch.zeros(2), 1)
    assert b"c10lite.distributions.log_normal" in (stored := pickle.dumps(d))
    assert pickle.loads(stored).mean.tolist() == copy.deepcopy(d).mean.tolist() == d.mean.tolist()
    run_python("""
import sys, c10lite
assert "c10lite.distributions" not in sys.modules
import c10lite.distributions.studentT as module
assert module.StudentT(3.0).mean == 0
""")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Normal(0, -1), "scale must be in GreaterThan"),
        (lambda: Normal("0", 1), "not str"),
        (lambda: Normal(0, 1).log_prob(0.5), "must be a Tensor"),
        (lambda: Normal(torch.ones(2), 1).log_prob(torch.ones(3)), "does not broadcast"),
        (lambda: D.Dirichlet(torch.ones(2)).log_prob(torch.ones(1)), "must end in"),
        (lambda: D.Categorical(torch.ones(2)).log_prob(torch.tensor(2)), "IntegerInterval"),
        (lambda: D.Categorical(torch.tensor(1.0)), "probs needs 1 or more dimensions"),
        (lambda: D.Bernoulli(0.5, 0.0), "exactly one of probs and logits"),
        (lambda: D.Geometric(0.0), "probs must be in"),
        (lambda: D.MultivariateNormal(torch.ones(2), -torch.eye(2)), "PositiveDefinite"),
        (lambda: D.Independent(Normal(0, 1), 1), "cannot reinterpret"),
        (lambda: D.TransformedDistribution(Normal(0, 1), [None]), "expected a Transform"),
    ],
)
def test_a_mistake_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_checks_can_be_turned_off(monkeypatch):
    assert Normal(0, -1, validate_args=False).expand((2,)).log_prob(torch.tensor(0.0)).isnan().all()
    monkeypatch.setattr(D.Distribution, "_validate_args", True)
    D.Distribution.set_default_validate_args(False)
    assert Normal(0, -1).scale == -1
    assert D.VonMises(0, math.nan).sample().isnan()


def test_the_nearest_registered_divergence_is_chosen():
    left, right = (type(name, (Normal,), {})(0, 1) for name in ("Left", "Right"))
    assert D.kl_divergence(left, right) == 0
    D.register_kl(type(left), Normal)(lambda p, q: "by p")
    assert D.kl_divergence(left, right) == "by p"
    D.register_kl(Normal, type(right))(lambda p, q: "by q")
    with pytest.warns(RuntimeWarning, match=r"register_kl\(Left, Right\)"):
        assert D.kl_divergence(left, right) == "by p"
    with pytest.raises(NotImplementedError, match="of Left from Cauchy"):
        D.kl_divergence(left, D.Cauchy(0, 1))
