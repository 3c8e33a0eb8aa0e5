"""Unpickles with weights_only=True: the file chooses neither the code that runs nor its memory."""

from __future__ import annotations

import _compat_pickle
import codecs
import io
import pickle
import struct
from collections import Counter, OrderedDict
from collections.abc import Callable, Iterable
from types import MethodType
from typing import Any, ClassVar

from .. import nn
from .._binding.native import FormatError
from .._types.size import Size
from .allowance import INSTRUCTION_BYTES, Refusal, untrusted
from .counterparts import PLAIN_NAMES, find_counterpart, lacking, make_device, make_layout
from .safe_globals import safe_globals_by_name
from .tensors import MAKERS, TensorMaker
from .unpickler import find_plain, has_standin, is_pytorchs, run

_BLOCKED_MODULES = ("nt", "os", "posix", "sys")  # even if they are declared safe
_MAX_KEY_DEPTH = 100  # hashing a tuple recurses in C, with no check of the stack

# PyTorch lacks bytes and frozenset here, but files of c10lite 0.1.0 have always opened with them.
_PLAIN_DATA: dict[str, Any] = {
    "_codecs.encode": codecs.encode,
    "builtins.bytearray": bytearray,
    "builtins.bytes": bytes,
    "builtins.complex": complex,
    "builtins.frozenset": frozenset,
    "builtins.set": set,
    "collections.Counter": Counter,
    "collections.OrderedDict": OrderedDict,
}
_PLAIN_CALLS = (*_PLAIN_DATA.values(), Size)

# It runs no code but ours and what was declared safe, so these too come from the file.
_DAMAGE = (pickle.UnpicklingError, EOFError, struct.error, RecursionError, ArithmeticError)
_MISUSE = (AttributeError, LookupError, TypeError, ValueError)


def modern_name(module: str, name: str) -> tuple[str, str]:
    """Protocol 2 has the names of Python 2."""
    renamed = (_compat_pickle.IMPORT_MAPPING.get(module, module), name)
    return _compat_pickle.NAME_MAPPING.get((module, name), renamed)


def _is_among(value: object, candidates: Iterable[object]) -> bool:
    """`in` would compare a tensor from the file, element by element."""
    return id(value) in map(id, candidates)


def _find_declared(module: str, name: str, declared: dict[str, Any]) -> Any:
    if module in _BLOCKED_MODULES:
        return None
    if (full_name := f"{module}.{name}") in declared:
        return declared[full_name]
    if module == "c10lite.nn":  # where release 0.1.0 had its classes
        module = "torch.nn.modules.module"
    ours = find_counterpart(module, name) if is_pytorchs(module) else None
    return ours if _is_among(getattr(ours, "__wrapped__", ours), declared.values()) else None


def is_safe(module: str, name: str) -> bool:
    full_name = f"{module}.{name}"
    if full_name in _PLAIN_DATA or full_name in PLAIN_NAMES or full_name in MAKERS:
        return True
    return _find_declared(module, name, safe_globals_by_name()) is not None


def _refusal_of(module: str, name: str) -> Refusal:
    full_name = f"{module}.{name}"
    may_import = has_standin() and module not in ("torch", "torch._utils")  # dtypes and tensors
    if is_pytorchs(module) and not may_import and find_counterpart(module, name) is None:
        return lacking(full_name)
    if module in _BLOCKED_MODULES:
        return untrusted(f"needs {full_name} from a blocked module")
    return untrusted(f"needs {full_name}", "declare that safe with serialization.safe_globals")


_Step = Callable[[Any], None]


def _step(code: int, check: _Step | None) -> _Step:
    """One instruction of pickle's own, which is paid for and checked before it runs."""
    execute, cost = pickle._Unpickler.dispatch[code], INSTRUCTION_BYTES[code]

    def step(unpickler: Any) -> None:
        unpickler.objects.spend(cost)
        if check is not None:
            check(unpickler)
        execute(unpickler)

    return step


def _dispatch_table(checks: dict[bytes, _Step]) -> dict[int, _Step]:
    """A key of `checks` may have several instructions."""
    by_code = {code: check for codes, check in checks.items() for code in codes}
    return {code: _step(code, by_code.get(code)) for code in pickle._Unpickler.dispatch}


class _WeightsUnpickler(pickle._Unpickler):
    """The unpickler in C has no way to check instructions, and trusts the sizes in them."""

    stack: list[Any]  # from the last mark on
    metastack: list[list[Any]]  # what lies under each mark

    def __init__(self, maker: TensorMaker, **options: Any) -> None:
        super().__init__(io.BytesIO(maker.storages.container.pickled), **options)
        self.objects = maker.objects
        self._maker, self._declared = maker, safe_globals_by_name()
        self._safe = {id(value): value for value in self._declared.values()}

    def find_class(self, module: str, name: str) -> Any:
        module, name = modern_name(module, name)
        full_name = f"{module}.{name}"
        found = _PLAIN_DATA.get(full_name) or find_plain(full_name, self._maker)
        if found is None:
            if (found := _find_declared(module, name, self._declared)) is None:
                raise _refusal_of(module, name)
            self._safe[id(found)] = found
        return found

    def persistent_load(self, pid: Any) -> Any:
        return self._maker.storages.load(pid)

    def _refuse(self) -> None:
        raise untrusted("makes an object that is no plain data")

    def _check_keys(self, keys: Iterable[object]) -> None:
        """A tuple that holds another twice, and so on down, would take for ever to hash.

        So each is paid for as if it were made anew wherever it occurs.
        """
        tuples = [(key, 1) for key in keys if isinstance(key, tuple)]
        while tuples:
            key, depth = tuples.pop()
            if depth > _MAX_KEY_DEPTH:
                raise untrusted(f"has a key of more than {_MAX_KEY_DEPTH} nested tuples")
            self.objects.spend(INSTRUCTION_BYTES[pickle.TUPLE[0]] + 8 * len(key))
            tuples += [(item, depth + 1) for item in key if isinstance(item, tuple)]

    def _check_plain_call(self, function: Any, arguments: tuple[Any, ...]) -> None:
        """Given a number or a tensor, these would allocate as much as it says."""
        match arguments:
            case ():
                return
            case (float() | int(), float() | int()) if function is complex:
                return
            case (str(data), "latin1" | "latin-1") if function in (codecs.encode, bytearray):
                pass
            case (bytes(data),) if function is bytearray:
                pass
            case (dict(data),) if function in (Counter, OrderedDict):
                self._check_keys(data)
            case (list(data) | tuple(data),) if function in (set, frozenset):
                self._check_keys(data)
            case (list(data) | tuple(data),) if function is Size and _are_all(data, int):
                pass
            case (list(data),) if function is OrderedDict and _are_all(data, list | tuple):
                self._check_keys([key for key, _ in data])
            case _:
                raise FormatError(f"load: a call of {function.__name__} in the pickle is damaged")
        self._maker.count_copy(data)

    def _check_call(self) -> None:
        function, arguments = self.stack[-2], self.stack[-1]
        if type(arguments) is not tuple:
            raise pickle.UnpicklingError("the arguments of a call are no tuple")
        if isinstance(function, MethodType) and function.__self__ is self._maker:
            return
        if _is_among(function, _PLAIN_CALLS):
            self._check_plain_call(function, arguments)
        elif function is nn.Parameter:
            self.stack[-2] = self._maker.parameter
        elif not (id(function) in self._safe or _is_among(function, (make_device, make_layout))):
            self._refuse()

    def _check_new_object(self) -> None:
        if id(self.stack[-2]) not in self._safe or type(self.stack[-1]) is not tuple:
            self._refuse()

    def _check_state(self) -> None:
        """On anything else, BUILD could change a class or a dtype for the whole process."""
        target, state = self.stack[-2], self.stack[-1]
        if type(target) is OrderedDict and isinstance(state, dict):
            if "__setstate__" in state:  # which a second BUILD would call
                self._refuse()
            self._maker.count_copy(state)
        elif id(type(target)) not in self._safe:
            self._refuse()

    def _require_target(self, target: object, *classes: type) -> None:
        if type(target) not in classes:
            raise untrusted(f"adds items to a {type(target).__name__}")

    def _check_append(self) -> None:
        self._require_target(self.stack[-2], list)

    def _check_appends(self) -> None:
        self._require_target(self.metastack[-1][-1], list)

    def _check_item(self) -> None:
        self._require_target(self.stack[-3], dict, OrderedDict, Counter)
        self._check_keys([self.stack[-2]])

    def _check_items(self) -> None:
        self._require_target(self.metastack[-1][-1], dict, OrderedDict, Counter)
        self._check_keys(self.stack[::2])

    def _check_members(self) -> None:
        self._require_target(self.metastack[-1][-1], set)
        self._check_keys(self.stack)

    def _check_marked_keys(self) -> None:
        self._check_keys(self.stack)

    dispatch: ClassVar[dict[int, _Step]] = _dispatch_table(
        {
            pickle.NEWOBJ_EX + pickle.OBJ + pickle.INST: _refuse,
            pickle.EXT1 + pickle.EXT2 + pickle.EXT4: _refuse,
            pickle.BYTEARRAY8 + pickle.NEXT_BUFFER + pickle.READONLY_BUFFER: _refuse,
            pickle.REDUCE: _check_call,
            pickle.NEWOBJ: _check_new_object,
            pickle.BUILD: _check_state,
            pickle.APPEND: _check_append,
            pickle.APPENDS: _check_appends,
            pickle.SETITEM: _check_item,
            pickle.SETITEMS: _check_items,
            pickle.ADDITEMS: _check_members,
            pickle.DICT + pickle.FROZENSET: _check_marked_keys,
        }
    )


def _are_all(values: Iterable[object], kind: Any) -> bool:
    return all(isinstance(value, kind) for value in values)


def unpickle_weights(maker: TensorMaker, options: dict[str, Any]) -> Any:
    return run(_WeightsUnpickler(maker, **options), maker, _DAMAGE + _MISUSE)
