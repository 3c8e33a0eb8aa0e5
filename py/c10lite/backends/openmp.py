"""OpenMP, in whose place c10lite has a pool of threads of its own."""

__all__ = ["is_available"]


def is_available() -> bool:
    return False
