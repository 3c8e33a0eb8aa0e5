"""Probability distributions whose densities and samples can be differentiated."""

import sys
from types import ModuleType
from typing import TYPE_CHECKING

from .._binding.made_modules import spec_of as _spec_of
from . import constraints as constraints
from . import transforms as transforms
from . import utils as utils
from ._bounded import *  # noqa: F403
from ._choices import *  # noqa: F403
from ._combined import *  # noqa: F403
from ._counts import *  # noqa: F403
from ._gamma import *  # noqa: F403
from ._location_scale import *  # noqa: F403
from ._multivariate import *  # noqa: F403
from ._relaxed import *  # noqa: F403
from ._transformed import *  # noqa: F403
from .constraint_registry import biject_to as biject_to
from .constraint_registry import transform_to as transform_to
from .distribution import Distribution as Distribution
from .exp_family import ExponentialFamily as ExponentialFamily
from .kl import kl_divergence as kl_divergence
from .kl import register_kl as register_kl
from .transforms import *  # noqa: F403

# The module that PyTorch has for each distribution, by which programs import it.
_MODULES = {
    "bernoulli": "Bernoulli",
    "beta": "Beta",
    "binomial": "Binomial",
    "categorical": "Categorical",
    "cauchy": "Cauchy",
    "chi2": "Chi2",
    "continuous_bernoulli": "ContinuousBernoulli",
    "dirichlet": "Dirichlet",
    "exponential": "Exponential",
    "fishersnedecor": "FisherSnedecor",
    "gamma": "Gamma",
    "generalized_pareto": "GeneralizedPareto",
    "geometric": "Geometric",
    "gumbel": "Gumbel",
    "half_cauchy": "HalfCauchy",
    "half_normal": "HalfNormal",
    "independent": "Independent",
    "inverse_gamma": "InverseGamma",
    "kumaraswamy": "Kumaraswamy",
    "laplace": "Laplace",
    "lkj_cholesky": "LKJCholesky",
    "log_normal": "LogNormal",
    "logistic_normal": "LogisticNormal",
    "lowrank_multivariate_normal": "LowRankMultivariateNormal",
    "mixture_same_family": "MixtureSameFamily",
    "multinomial": "Multinomial",
    "multivariate_normal": "MultivariateNormal",
    "negative_binomial": "NegativeBinomial",
    "normal": "Normal",
    "one_hot_categorical": "OneHotCategorical OneHotCategoricalStraightThrough",
    "pareto": "Pareto",
    "poisson": "Poisson",
    "relaxed_bernoulli": "LogitRelaxedBernoulli RelaxedBernoulli",
    "relaxed_categorical": "ExpRelaxedCategorical RelaxedOneHotCategorical",
    "studentT": "StudentT",
    "transformed_distribution": "TransformedDistribution",
    "uniform": "Uniform",
    "von_mises": "VonMises",
    "weibull": "Weibull",
    "wishart": "Wishart",
}


def _add_module(name: str, class_names: list[str]) -> None:
    module = ModuleType(f"{__name__}.{name}")
    module.__spec__, module.__package__ = _spec_of(module.__name__), __name__
    vars(module).update(__all__=class_names, Distribution=Distribution)
    for class_name in class_names:
        family = vars(module)[class_name] = globals()[class_name]
        module.__file__ = sys.modules[family.__module__].__file__  # for inspect.getsource
        family.__module__ = module.__name__
    globals()[name] = sys.modules[module.__name__] = module


for _name, _class_names in _MODULES.items():
    _add_module(_name, _class_names.split())

# A type checker finds the names in the imports above.
if not TYPE_CHECKING:
    __all__ = ["Distribution", "ExponentialFamily", *" ".join(_MODULES.values()).split()]
    __all__ += ["biject_to", "kl_divergence", "register_kl", "transform_to", *transforms.__all__]
