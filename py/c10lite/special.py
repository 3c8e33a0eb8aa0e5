"""The functions of `torch.special`, but for its polynomials and most of its Bessel functions."""

from ._binding.publish import publish as _publish
from ._special import *  # noqa: F403

_publish(globals())
