"""Intel's MKL, which c10lite does not call."""

__all__ = ["is_available"]


def is_available() -> bool:
    return False
