"""Apple's Metal back end, which c10lite lacks. Programs ask for it when they choose a device."""

__all__ = ["is_available", "is_built"]


def is_available() -> bool:
    return False


def is_built() -> bool:
    return False
