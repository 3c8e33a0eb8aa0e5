"""The intra-op pool, and the size of the inter-op one."""

from collections.abc import Callable
from operator import index
from typing import TypeVar

from .._binding.native import check, ffi, hold, lib

T = TypeVar("T")


def get_num_threads() -> int:
    """The number of threads that work on one op."""
    return int(lib.c10l_get_num_threads())


def set_num_threads(count: int, /) -> None:
    """Sets the number of threads that work on one op, for all threads and at any time."""
    check(lib.c10l_set_num_threads(index(count)))


def get_num_interop_threads() -> int:
    """The number of launched tasks that run at once."""
    return int(lib.c10l_get_num_interop_threads())


def set_num_interop_threads(count: int, /) -> None:
    """Sets the number of launched tasks that run at once, at any time."""
    check(lib.c10l_set_num_interop_threads(index(count)))


def in_parallel_region() -> bool:
    """Whether this thread is in a body that parallel_for has split among threads."""
    return bool(lib.c10l_in_parallel_region())


def get_thread_num() -> int:
    """In such a body, a number below the thread count that no other thread there has. Else 0."""
    return int(lib.c10l_get_thread_num())


def parallel_for(begin: int, end: int, grain: int, fn: Callable[[int, int], object]) -> None:
    """Does the work of fn(begin, end) as calls on disjoint ranges, under the caller's state.

    Where Python has a GIL, the calls overlap only while they are in ops. After the first
    exception, which the caller gets, no more ranges are started.
    """
    bounds = index(begin), index(end), index(grain)
    check(lib.c10l_parallel_for(*bounds, lib.c10l_python_range, hold(fn)))


def parallel_reduce(
    begin: int,
    end: int,
    grain: int,
    identity: T,
    fn: Callable[[int, int, T], T],
    combine: Callable[[T, T], T],
) -> T:
    """Combines fn(block_begin, block_end, identity) over blocks of the range, pairwise in order.

    The blocks do not depend on the thread count, so neither does the result. All of them get the
    same `identity` object, which `fn` must not change.
    """
    bounds = index(begin), index(end), index(grain)
    partials = {bounds[0]: identity}  # by where their ranges begin

    def step(is_block: int, first: int, second: int) -> None:
        if is_block:
            partials[first] = fn(first, second, identity)
        else:
            partials[first] = combine(partials[first], partials.pop(second))

    value = ffi.new("int64_t *")
    steps = lib.c10l_python_map, lib.c10l_python_combine, hold(step)
    check(lib.c10l_parallel_reduce(*bounds, value, ffi.sizeof("int64_t"), *steps))
    return partials[bounds[0]]
