"""Makes the public functions look for overrides, but only while there may be one.

While a mode is entered, or an instance of an overriding class lives, each function's code is
exchanged for code that checks its arguments. The function stays the same object, wherever a program
has stored it. At all other times nothing is checked, so plain tensors pay nothing.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from functools import cache, partial
from operator import call
from types import CodeType, FunctionType
from typing import Any
from weakref import ref

from .._binding.handles import watched
from .._binding.late_import import import_lock
from .._binding.publish import copy_function
from .._tensor.tensor import Tensor
from .operators import OpOverload, OpOverloadPacket
from .overridable import Overridable, overridables
from .overriding import (
    ORDINARY,
    Args,
    DisableTorchFunctionSubclass,
    Function,
    Keywords,
    call_overrides,
    declined,
    find_overriders,
    has_mode,
    overrides,
    state,
)

# Checking ends this many calls after the last reason for it has gone. They cost about as much as a
# switch, so a program that makes and drops one instance after another loses little.
IDLE_CALLS = 2000

# The operators that an override sees as a method, as in PyTorch.
_METHOD_NAMES = {
    **{name: name for name in ("add", "sub", "mul", "pow", "matmul", "neg", "abs")},
    **{name: name for name in ("ne", "lt", "le", "gt", "ge")},
    **{f"i{name}": f"{name}_" for name in ("add", "sub", "mul", "pow")},
    **{f"r{name}": f"bitwise_{name}" for name in ("and", "or", "xor")},
    **{"radd": "add", "rmul": "mul", "truediv": "div", "itruediv": "div_", "pos": "positive"},
    **{"mod": "remainder", "imod": "remainder_", "ifloordiv": "floor_divide_"},
}
_METHODS = {f"torch.Tensor.__{name}__": method for name, method in _METHOD_NAMES.items()}
_BINARY = """
    add sub mul truediv floordiv mod pow matmul lshift rshift and or xor eq ne lt le gt ge
""".split()  # noqa: SIM905
_OPERATORS = {f"torch.Tensor.__{form}{name}__" for name in _BINARY for form in ("", "r", "i")}
# Their argument is data, so only modes see them.
_CONSTRUCTORS = ("torch.tensor", "torch.as_tensor", "torch.sparse_coo_tensor")

_is_checking = False
_idle_calls = 0


def dispatch(entry: Overridable, overriders: list[Any], args: Args, kwargs: Keywords) -> Any:
    func, is_operator = entry.public, entry.name in _OPERATORS
    method = _METHODS.get(entry.name)
    if method and all(map(_is_operand, args)):  # only the operator takes arrays, or declines
        func = getattr(Tensor, method)
    result = call_overrides(func, overriders, args, kwargs)
    if result is NotImplemented and not is_operator:
        raise declined(entry.name, overriders)
    return result


def _is_operand(value: object) -> bool:
    return isinstance(value, (Tensor, int, float, complex)) or overrides(type(value))


def _check(entry: Overridable, unchecked: Function, args: Args, kwargs: Keywords) -> Any:
    if not watched:
        _count_idle_call()
    values = (*args, *kwargs.values()) if kwargs else args
    for value in values:
        if type(value) not in ORDINARY:
            overriders = find_overriders(values)
            break
    else:
        overriders = []
    if overriders or (state.modes and has_mode()):
        return dispatch(entry, overriders, args, kwargs)
    return unchecked(*args, **kwargs)


def _check_constructor(
    entry: Overridable, unchecked: Function, args: Args, kwargs: Keywords
) -> Any:
    if has_mode():
        return dispatch(entry, [], args, kwargs)
    with DisableTorchFunctionSubclass():
        return _check(entry, unchecked, args, kwargs)


def _check_operator(_: Overridable, unchecked: Function, args: Args, kwargs: Keywords) -> Any:
    """For the __call__ of one of `torch.ops`, which is itself what an override is given."""
    op = args[0]
    return _check(Overridable(op.__name__, op, op), partial(unchecked, op), args[1:], kwargs)


@cache
def _template(cells: int) -> CodeType:
    """Calls its constant `...`. Code must have as many free variables as its function has cells."""
    names = "".join(f"cell{i}, " for i in range(cells))
    source = f"""def outer({names}):
        def checking(*args, **kwargs):
            if False: [{names}]
            check = ...
            return check(args, kwargs)
        return checking.__code__"""
    namespace: dict[str, Any] = {"__name__": __name__}
    exec(compile(source, __file__, "exec"), namespace)
    code: CodeType = namespace["outer"](*range(cells))
    return code


def _checking_code(function: FunctionType, check: Function) -> CodeType:
    template = _template(len(function.__closure__ or ()))
    constants = tuple(check if each is ... else each for each in template.co_consts)
    return template.replace(co_consts=constants, co_name=function.__name__)


def _steps(entry: Overridable, check: Function) -> tuple[Function, Function]:
    """The one that turns a function's checking on, and the one that turns it off."""
    function: Any = entry.function
    if not isinstance(function, FunctionType):  # a property whose getter is in C has it exchanged
        reset = entry.public.__self__.__init__  # type: ignore[attr-defined]
        return partial(reset, lambda x: check(entry, function, (x,), {})), partial(reset, function)
    unchecked = copy_function(function, function.__qualname__)
    unchecked.__annotations__ = function.__annotations__
    vars(function).setdefault("__wrapped__", unchecked)  # for inspect.signature
    code = _checking_code(function, partial(check, entry, unchecked))
    assign = partial(setattr, function, "__code__")
    return partial(assign, code), partial(assign, unchecked.__code__)


def _all_steps() -> Iterator[tuple[Function, Function]]:
    for entry in overridables().values():
        yield _steps(entry, _check_constructor if entry.name in _CONSTRUCTORS else _check)
    for cls in (OpOverload, OpOverloadPacket):
        yield _steps(Overridable(cls.__name__, cls.__call__, cls.__call__), _check_operator)


@cache
def _switches() -> tuple[tuple[Function, ...], ...]:
    """All steps that turn checking on, and all that turn it off."""
    return tuple(zip(*_all_steps(), strict=True))


def _run(steps: tuple[Function, ...]) -> None:
    """It runs no bytecode, so Ctrl-C cannot stop it half way."""
    deque(map(call, steps), maxlen=0)


def watch(reason: object) -> None:
    """Has the public functions check for as long as this object lives."""
    global _is_checking, _idle_calls
    key = id(reason)
    with import_lock:  # the first switch imports, so a lock of its own could deadlock with `fork`
        if type(reason).__weakrefoffset__:  # any other gets only the idle calls
            watched[key] = ref(reason, partial(watched.pop, key))
        _idle_calls = 0
        if not _is_checking:
            _run(_switches()[0])
            _is_checking = True


def _count_idle_call() -> None:
    global _is_checking, _idle_calls
    _idle_calls += 1  # a count that another thread overwrites only delays the end
    if _idle_calls >= IDLE_CALLS:
        with import_lock:
            if not watched:
                _is_checking = False
                _run(_switches()[1])
