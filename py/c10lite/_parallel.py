"""The intra-op pool."""

from ._native import check, lib


def get_num_threads() -> int:
    """The number of threads that work on one op."""
    return int(lib.c10l_get_num_threads())


def set_num_threads(count: int, /) -> None:
    """Sets the number of threads that work on one op, for all threads and at any time."""
    check(lib.c10l_set_num_threads(count))
