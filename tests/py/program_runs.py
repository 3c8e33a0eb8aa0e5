"""Loading and running what pt2_writer makes, with no file."""

import io

import numpy as np

import c10lite as torch
from pt2_writer import archive_bytes


def load(program, **options):
    """From a Program, or from its members."""
    members = program if isinstance(program, dict) else program.members()
    return torch.export.load(io.BytesIO(archive_bytes(members)), **options)


def run(program, *inputs):
    """Arrays are passed as tensors."""
    module = load(program, trainable=False).module()
    return module(*(torch.tensor(x) if isinstance(x, np.ndarray) else x for x in inputs))
