"""What libraries ask before they choose mixed precision."""

from ..._devices.accelerator import module_of_type

__all__ = ["amp_definitely_not_available"]


def amp_definitely_not_available() -> bool:
    return not module_of_type("cuda").is_available()
