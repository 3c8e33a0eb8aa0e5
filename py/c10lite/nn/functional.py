"""The functions of neural networks, generated from the op table."""

from .._functional import *  # noqa: F403
from .._functional import __all__ as __all__
