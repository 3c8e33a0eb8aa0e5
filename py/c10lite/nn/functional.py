"""The functions of neural networks. Most are generated from the op table."""

from .._binding.publish import publish as _publish
from .._functional import *  # noqa: F403
from ._convolution import conv1d as conv1d
from ._convolution import conv2d as conv2d
from ._dropout import dropout as dropout
from ._loss import binary_cross_entropy_with_logits as binary_cross_entropy_with_logits
from ._loss import cross_entropy as cross_entropy
from ._loss import l1_loss as l1_loss
from ._loss import mse_loss as mse_loss
from ._loss import nll_loss as nll_loss
from ._pooling import adaptive_avg_pool2d as adaptive_avg_pool2d
from ._pooling import max_pool2d as max_pool2d
from ._softmax import log_softmax as log_softmax
from ._softmax import softmax as softmax

_publish(globals())
