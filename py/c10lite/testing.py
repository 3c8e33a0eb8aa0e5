"""Comparisons for tests."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from ._exchange.numpy import is_numpy_value
from ._tensor.lists import tensor
from ._tensor.tensor import Tensor, is_tensor
from ._types.dtype import BY_NAME, as_dtype

__all__ = ["assert_allclose", "assert_close"]

# rtol and atol. Other dtypes are compared exactly.
_TOLERANCES = {
    "bfloat16": (1.6e-2, 1e-5),
    **dict.fromkeys(["float16", "complex32"], (1e-3, 1e-5)),
    **dict.fromkeys(["float32", "complex64"], (1.3e-6, 1e-5)),
    **dict.fromkeys(["float64", "complex128"], (1e-7, 1e-7)),
}
_OLDER_TOLERANCES = {"float16": (1e-3, 1e-3), "float32": (1e-4, 1e-5), "float64": (1e-5, 1e-8)}
_NUMBERS = (bool, int, float, complex)


def _is_number(value: Any) -> bool:
    return isinstance(value, _NUMBERS) or (is_numpy_value(value) and not hasattr(value, "__len__"))


def _is_sequence(value: object) -> bool:
    return isinstance(value, Sequence) and not isinstance(value, str)


def _as_tensor(value: Any) -> Tensor:
    if isinstance(value, Tensor):
        return value.detach()
    if not _is_number(value):
        return tensor(value)
    number = value.item() if is_numpy_value(value) else value
    kind = as_dtype(next(each for each in _NUMBERS if isinstance(number, each)))
    return tensor(number, dtype=kind)


def _pairs(actual: Any, expected: Any, path: str) -> Iterator[tuple[Any, Any, str]]:
    """The values to compare, with the way to each through the containers."""
    both, place = (actual, expected), f" at {path}" if path else ""
    if all(isinstance(each, Mapping) for each in both):
        if unpaired := actual.keys() ^ expected.keys():
            raise AssertionError(f"Only one side has the keys {sorted(unpaired, key=repr)}{place}")
        for key in actual:
            yield from _pairs(actual[key], expected[key], f"{path}[{key!r}]")
    elif all(map(_is_sequence, both)):
        if len(actual) != len(expected):
            raise AssertionError(f"The lengths differ{place}: {len(actual)} != {len(expected)}")
        for index, pair in enumerate(zip(*both, strict=True)):
            yield from _pairs(*pair, f"{path}[{index}]")
    elif actual is None or expected is None:
        if actual is not expected:
            raise AssertionError(f"Only one side is None{place}")
    elif any(all(map(is_kind, both)) for is_kind in (is_tensor, _is_number, is_numpy_value)):
        yield actual, expected, place
    else:
        kinds = " with ".join(type(each).__name__ for each in both)
        raise TypeError(f"assert_close: cannot compare {kinds}{place}")


def _mismatch(
    actual: Tensor, expected: Tensor, rtol: float | None, atol: float | None, equal_nan: bool
) -> str | None:
    if rtol is None or atol is None:
        defaults = [_TOLERANCES.get(each.dtype._name, (0.0, 0.0)) for each in (actual, expected)]
        rtol, atol = max(defaults)
    if actual.is_meta or expected.is_meta:
        return None
    actual, expected = actual.cpu(), expected.cpu()
    wide = BY_NAME["complex128" if actual.is_complex() or expected.is_complex() else "float64"]
    a, b = actual.to(wide), expected.to(wide)
    gaps = (a - b).abs()
    # Large integers that differ may be the same float64, with a gap of 0.
    close = actual == expected if actual.dtype is expected.dtype else a == b
    if rtol or atol:
        close |= gaps.isfinite() & (gaps <= atol + rtol * b.abs())
    if equal_nan:
        close |= (a != a) & (b != b)
    if close.all():
        return None
    position = int(gaps.masked_fill(close, -1).argmax())
    index = tuple(position // gaps.shape[d + 1 :].numel() % n for d, n in enumerate(gaps.shape))
    return (
        f"{int((~close).sum())} of {close.numel()} elements differ by more than rtol={rtol} and "
        f"atol={atol} allow. The furthest apart, at index {index}, are {actual[index].item()} and "
        f"{expected[index].item()}"
    )


def assert_close(
    actual: Any,
    expected: Any,
    *,
    rtol: float | None = None,
    atol: float | None = None,
    equal_nan: bool = False,
    check_device: bool = True,
    check_dtype: bool = True,
    check_stride: bool = False,
    msg: str | Callable[[str], str] | None = None,
) -> None:
    """Raises AssertionError unless |actual - expected| <= atol + rtol * |expected| throughout.

    The two are tensors, arrays or numbers, or sequences or dicts of those. The default tolerances
    depend on the dtype. `msg` replaces the message, or is a function that rewrites it.
    """
    if (rtol is None) != (atol is None):
        raise ValueError("assert_close: give both rtol and atol, or neither")
    try:
        for first, second, place in _pairs(actual, expected, ""):
            a, b = _as_tensor(first), _as_tensor(second)
            for name, is_checked, ours, theirs in (
                ("shapes", True, tuple(a.shape), tuple(b.shape)),
                ("dtypes", check_dtype and not _is_number(first), a.dtype, b.dtype),
                ("devices", check_device, a.device, b.device),
                ("strides", check_stride, a.stride(), b.stride()),
            ):
                if is_checked and ours != theirs:
                    raise AssertionError(f"The {name} differ{place}: {ours} != {theirs}")
            if problem := _mismatch(a, b, rtol, atol, equal_nan):
                raise AssertionError(f"The values are not close{place}: {problem}")
    except AssertionError as error:
        message = msg(str(error)) if callable(msg) else msg or str(error)
        raise AssertionError(message) from None


def assert_allclose(
    actual: Any,
    expected: Any,
    rtol: float | None = None,
    atol: float | None = None,
    equal_nan: bool = True,
    msg: str = "",
) -> None:
    """The older form of assert_close. It takes lists and other dtypes, and has wider tolerances."""
    a = actual if isinstance(actual, Tensor) else tensor(actual)
    b = expected if isinstance(expected, Tensor) else tensor(expected, dtype=a.dtype)
    if rtol is None and atol is None:
        rtol, atol = max(_OLDER_TOLERANCES.get(each.dtype._name, (0.0, 0.0)) for each in (a, b))
    assert_close(a, b, rtol=rtol, atol=atol, equal_nan=equal_nan, check_dtype=False, msg=msg)
