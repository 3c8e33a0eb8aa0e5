"""Optimizers, and schedules for their learning rates.

A pickle names a class by its module, so these modules and the attributes of their classes are a
stored format.
"""

from . import lr_scheduler as lr_scheduler
from .adam import Adam as Adam
from .adamw import AdamW as AdamW
from .optimizer import Optimizer as Optimizer
from .sgd import SGD as SGD
