"""The functions of neural networks, most of them generated from the op table."""

from .._functional import *  # noqa: F403
from ._dropout import dropout as dropout
