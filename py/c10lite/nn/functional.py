"""The functions of neural networks, most of them generated from the op table."""

from .._functional import *  # noqa: F403
from ._convolution import conv1d as conv1d
from ._convolution import conv2d as conv2d
from ._pooling import adaptive_avg_pool2d as adaptive_avg_pool2d
from ._pooling import max_pool2d as max_pool2d
