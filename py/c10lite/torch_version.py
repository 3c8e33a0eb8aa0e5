"""The class of PyTorch's `__version__`, which many checkpoints hold."""

import operator
import re
from collections.abc import Callable
from typing import Any

__all__ = ["TorchVersion"]

_VERSION = re.compile(r"(\d+(?:\.\d+)*)(?:\.?(dev|a|b|rc|post)(\d*))?(?:\+(.+))?")
_STAGES = ("dev", "a", "b", "rc", None, "post")


def _rank(version: object) -> tuple[Any, ...] | None:
    text = ".".join(map(str, version)) if isinstance(version, tuple | list) else version
    if not (isinstance(text, str) and (parts := _VERSION.fullmatch(text))):
        return None
    release = [int(number) for number in parts[1].split(".")]
    while release and release[-1] == 0:
        release.pop()
    return release, _STAGES.index(parts[2]), int(parts[3] or 0), parts[4] or ""


def _comparison(compare: Callable[[Any, Any], bool]) -> Callable[[str, object], bool]:
    def method(self: str, other: object) -> bool:
        ours, theirs = _rank(self), _rank(other)
        return compare(ours, theirs) if ours and theirs else compare(str(self), other)

    return method


class TorchVersion(str):
    """A string that compares as a version, with another or with a tuple: "2.13.0" > "2.9"."""

    __slots__ = ()
    __hash__ = str.__hash__
    __eq__ = _comparison(operator.eq)
    __ne__ = _comparison(operator.ne)
    __lt__ = _comparison(operator.lt)
    __le__ = _comparison(operator.le)
    __gt__ = _comparison(operator.gt)
    __ge__ = _comparison(operator.ge)
