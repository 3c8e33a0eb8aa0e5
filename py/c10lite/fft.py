"""`torch.fft`: discrete Fourier transforms, and the frequencies of their bins."""

from ._binding.publish import publish as _publish
from ._fft import *  # noqa: F403

_publish(globals())
