"""The build back end: meson-python's, but that a wheel is tagged for every Python 3.

meson-python takes any native file for an extension of one interpreter. Ours use no Python header.
"""

import subprocess
import sys
from pathlib import Path
from typing import Any

import mesonpy
from mesonpy import (
    build_editable,
    build_sdist,
    get_requires_for_build_editable,
    get_requires_for_build_sdist,
    get_requires_for_build_wheel,
)

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_editable",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
]


def build_wheel(
    wheel_directory: str,
    config_settings: dict[str, Any] | None = None,
    metadata_directory: str | None = None,
) -> str:
    name = mesonpy.build_wheel(wheel_directory, config_settings, metadata_directory)
    retag = [
        sys.executable,
        "-m",
        "wheel",
        "tags",
        "--python-tag=py3",
        "--abi-tag=none",
        "--remove",
    ]
    return subprocess.check_output([*retag, Path(wheel_directory, name)], text=True).strip()
