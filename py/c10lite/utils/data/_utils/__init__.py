"""The parts of a DataLoader. Programs import some of them by these names."""

from . import collate as collate
from . import fetch as fetch
from . import pin_memory as pin_memory
from . import worker as worker
