"""Collectives that autograd follows."""

from .functional import all_gather, all_reduce

__all__ = ["all_gather", "all_reduce"]
