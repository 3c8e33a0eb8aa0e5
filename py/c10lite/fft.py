"""The functions of `torch.fft` that there are so far."""

from ._binding.publish import publish as _publish
from ._fft import *  # noqa: F403

_publish(globals())
