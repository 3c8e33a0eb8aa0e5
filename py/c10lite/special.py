"""The functions of `torch.special` that there are so far."""

from ._binding.publish import publish as _publish
from ._special import *  # noqa: F403

_publish(globals())
