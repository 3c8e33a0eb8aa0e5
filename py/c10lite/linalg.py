"""Products, norms, factorizations and solvers, as in `torch.linalg`. The last two need a LAPACK."""

from . import _linalg
from ._binding.native import LinAlgError as LinAlgError
from ._binding.publish import publish as _publish
from ._linalg import *  # noqa: F403

__all__ = ["LinAlgError"]
__all__ += _linalg.__all__

_publish(globals())
