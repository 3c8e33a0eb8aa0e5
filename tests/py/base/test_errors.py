import re

import pytest

import c10lite as torch
import c10lite.nn.functional as F

x = torch.ones(2, 3)
short = torch.ones(4)

CASES = [
    (lambda: x.sum(True), TypeError, "sum: argument 'dim' must be an int, not bool"),
    (lambda: x.max(True), TypeError, "max: argument 'dim' must be an int, not bool"),
    (
        lambda: torch.where(x > 0, x.int(), 2**40),
        RuntimeError,
        "where: value 1099511627776 cannot be converted to int32",
    ),
    (
        lambda: x.to(torch.uint8).clamp(max=-1),
        RuntimeError,
        "clamp: max is -1, below any value of uint8",
    ),
    (
        lambda: torch.neg(x, out=short[:2]),
        RuntimeError,
        "neg: `out` has shape [2] and cannot grow to [2, 3]",
    ),
    (lambda: x @ 3, TypeError, "unsupported operand"),
    (lambda: x + torch.ones(4), RuntimeError, "add: shapes [2, 3] and [4] do not broadcast"),
    (
        lambda: x.view(4, -1),
        RuntimeError,
        "view: shape [4, -1] is invalid for a tensor of shape [2, 3]",
    ),
    (
        lambda: x.transpose(0, 2),
        IndexError,
        "transpose: dimension out of range (expected to be in range of [-2, 1], but got 2)",
    ),
    (lambda: x.size(5), IndexError, "size: dimension out of range"),
    (
        lambda: x.select(1, -4),
        IndexError,
        "select: index -4 is out of bounds for dimension 1 with size 3",
    ),
    (
        lambda: torch.empty(2**40, 2**40),
        RuntimeError,
        "empty: the size in bytes of shape [1099511627776, 1099511627776] of float32 overflows",
    ),
    (
        lambda: torch.zeros(2**58),
        torch.OutOfMemoryError,
        "zeros: out of memory: cannot allocate 1152921504606846976 bytes",
    ),
    (lambda: torch.ones(-1), RuntimeError, "ones: negative size -1"),
    (
        lambda: torch.ones(2, 2**64),
        OverflowError,
        "ones: argument 'size', item 1, does not fit in 64 bits",
    ),
    (lambda: torch.column_stack(range(2**70)), OverflowError, "'tensors' has more than 2147483648"),
    (lambda: F.interpolate(x, None, range(2**40)), OverflowError, "has more than 2147483648"),
    (lambda: torch.ops.aten.flip(x, range(2**40)), OverflowError, "'dims' has more than"),
    (lambda: torch.ones(2.0), TypeError, "ones: argument 'size' must be an int, not float"),
    (lambda: torch.ones(), TypeError, "ones: expected one list of ints"),
    (
        lambda: torch.ones(1, dtype="float"),
        TypeError,
        "ones: argument 'dtype' must be a dtype, not str",
    ),
    (lambda: torch.ones(1, device="gpu"), RuntimeError, "expected one of cpu, meta, cuda"),
    (
        lambda: torch.ones(1, device="cuda"),
        RuntimeError,
        "'cuda' device",
    ),
    (lambda: torch.ones(1, names=["n"]), TypeError, "names"),
    (lambda: torch.exp([1.0]), TypeError, "exp: argument 'input' must be a Tensor, not list"),
    (lambda: torch.exp(x, out=1), TypeError, "exp: argument 'out' must be a Tensor, not int"),
    (
        lambda: torch.add(x, "1"),
        TypeError,
        "add: argument 'other' must be a Tensor or a number, not str",
    ),
    (lambda: x + "1", TypeError, "unsupported operand"),
    (lambda: x + 2**64, OverflowError, "does not fit in 64 bits"),
    (lambda: x.clamp(), RuntimeError, "clamp: at least one of 'min' and 'max'"),
    (lambda: x.clamp([0]), TypeError, "clamp: argument 'min' must be a number, not list"),
    (
        lambda: x.unsqueeze(None),
        TypeError,
        "unsqueeze: argument 'dim' must be an int, not NoneType",
    ),
    (
        lambda: x.unsqueeze(x.select(0, 0).select(0, 0)),
        TypeError,
        "unsqueeze: argument 'dim' must be an int, not Tensor",
    ),
    (
        lambda: x.masked_fill(x, 0),
        RuntimeError,
        "masked_fill: mask must be a bool tensor, not float32",
    ),
    (
        lambda: x.half().masked_fill(x > 0, -1e9),
        RuntimeError,
        "-1e+09 cannot be converted to float16",
    ),
    (lambda: ~x, NotImplementedError, "bitwise_not: not implemented for float32"),
    (lambda: x.bool() - x.bool(), NotImplementedError, "sub: bool tensors cannot be subtracted"),
    (lambda: F.gelu(x, approximate="tanh\0"), ValueError, "null character"),
    (lambda: x.item(), RuntimeError, "item: a tensor with 6 elements"),
    (lambda: bool(x), RuntimeError, "6 elements is ambiguous"),
    (lambda: torch.Tensor(1.0), TypeError, "Tensor: expected sizes or a sequence, not float"),
    (lambda: torch.neg(object.__new__(torch.Tensor)), TypeError, "neg: argument 'input'"),
    (
        lambda: torch.set_num_threads(0),
        RuntimeError,
        "set_num_threads: expected 1 to 1024 threads, got 0",
    ),
]


@pytest.mark.parametrize(("action", "kind", "text"), CASES, ids=[case[2][:50] for case in CASES])
def test_a_mistake_is_named(action, kind, text):
    with pytest.raises(kind, match=re.escape(text)):
        action()
    assert x.tolist() == [[1, 1, 1]] * 2
    assert x._use_count() == 1


def test_running_out_of_memory_is_both_kinds_of_error():
    assert issubclass(torch.OutOfMemoryError, RuntimeError)
    assert issubclass(torch.OutOfMemoryError, MemoryError)


@pytest.mark.parametrize(
    "take",
    [
        torch.Size,
        torch.nn.ParameterList,
        lambda items: torch.profiler.profile(activities=items),
        lambda items: torch.signal.windows.general_cosine(1, a=items),
    ],
)
def test_a_range_that_no_memory_holds_is_not_gone_through(take):
    with pytest.raises(MemoryError):
        take(range(2**62))
