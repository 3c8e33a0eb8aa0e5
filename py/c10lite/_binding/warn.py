"""Giving the C library's warnings as from the innermost line outside this package."""

import os
import sys
import warnings
from contextlib import suppress
from itertools import count
from typing import Any

PACKAGE_FOLDER = os.path.dirname(os.path.dirname(__file__))


class _Probe(Warning):
    """It is raised if its stack level lies in this package, and is otherwise ignored."""


def _first_level_outside() -> int:
    """The caller's `stacklevel` for that line. Python 3.11 can only be asked level by level."""
    import re  # slow to import

    in_package = re.compile(r"c10lite(\.|$)")
    probes = [("error", None, _Probe, in_package, 0), ("ignore", None, _Probe, None, 0)]
    # filterwarnings() would also make Python forget which warnings it has already shown.
    filters: Any = warnings.filters
    filters[:0] = probes
    try:
        for level in count(1):
            with suppress(_Probe):
                warnings.warn("", _Probe, stacklevel=level + 1)
                break
        return level
    finally:
        for probe in probes:
            with suppress(ValueError):  # another thread may have reset the filters
                filters.remove(probe)


def warn_from_c(message: bytes) -> None:
    text = message.decode(errors="backslashreplace")
    if sys.version_info >= (3, 12):
        warnings.warn(text, skip_file_prefixes=(PACKAGE_FOLDER + os.sep,))
    else:
        warnings.warn(text, stacklevel=_first_level_outside())
