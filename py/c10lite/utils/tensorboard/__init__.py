"""Logs for TensorBoard, which are written through the tensorboard package."""

try:
    import tensorboard as _tensorboard  # noqa: F401
except ModuleNotFoundError as error:
    message = "c10lite.utils.tensorboard needs the tensorboard package: pip install tensorboard"
    raise ModuleNotFoundError(message, name="tensorboard") from error

from .writer import FileWriter as FileWriter
from .writer import SummaryWriter as SummaryWriter
