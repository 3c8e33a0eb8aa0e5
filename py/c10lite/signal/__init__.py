"""`torch.signal`: windows, with SciPy's names."""

from . import windows as windows
