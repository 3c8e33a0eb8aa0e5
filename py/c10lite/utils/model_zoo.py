"""The older home of `hub.load_state_dict_from_url`."""

from typing import Any

from ..hub import load_state_dict_from_url as load_url

__all__ = ["load_url"]


def __getattr__(name: str) -> Any:
    if name != "tqdm":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from tqdm import tqdm  # type: ignore[import-untyped]  # torchvision takes it from here

    return tqdm
