"""Finds what a pickle refers to, without running any of it."""

import pickle
import pickletools
from collections.abc import Iterator
from typing import Any, NamedTuple

from .allowance import INSTRUCTION_BYTES, allowance_for_objects
from .source import Readable, damaged


class Global(NamedTuple):
    module: str
    name: str


class Survey(NamedTuple):
    globals: set[Global]
    persistent_ids: list[Any]


def instructions(file: Readable, part: str) -> Iterator[tuple[pickletools.OpcodeInfo, Any]]:
    """Those of one pickle, each with its argument. The file is left at the pickle's end."""
    try:
        for instruction, argument, _ in pickletools.genops(file):  # type: ignore[arg-type]
            yield instruction, argument
    except ValueError as error:
        raise damaged(part, str(error)[:200]) from None


class _Machine:
    """Follows the stack and the memo. It knows literals, globals and tuples; all else is None."""

    def __init__(self) -> None:
        self.found = Survey(set(), [])
        self._stacks: list[list[Any]] = [[]]  # a mark begins another
        self._memo: dict[int, Any] = {}

    def run(self, instruction: pickletools.OpcodeInfo, argument: Any) -> None:
        name = instruction.name
        if name == "MARK":
            self._stacks.append([])
        elif name == "POP" and not self._stacks[-1]:
            self._stacks.pop()
        elif name == "MEMOIZE" or name.endswith("PUT"):
            self._memo[len(self._memo) if argument is None else argument] = self._stacks[-1][-1]
        else:
            result = self._result(name, argument, self._pop(instruction.stack_before))
            self._stacks[-1] += [result] * len(instruction.stack_after)

    def _pop(self, kinds: list[pickletools.StackObject]) -> list[Any]:
        operands, count = [], len(kinds)
        if pickletools.markobject in kinds:
            operands, count = self._stacks.pop(), kinds.index(pickletools.markobject)
        return [self._stacks[-1].pop() for _ in range(count)][::-1] + operands

    def _result(self, name: str, argument: Any, operands: list[Any]) -> Any:
        match name, operands:
            case "GET" | "BINGET" | "LONG_BINGET", _:
                return self._memo[argument]
            case "GLOBAL" | "INST", _:
                return self._note(*argument.split(" ", 1))
            case "STACK_GLOBAL", [str(module), str(attribute)]:
                return self._note(module, attribute)
            case "STACK_GLOBAL", _:
                raise pickle.UnpicklingError("the name of a global is no literal")
            case "BINPERSID", [persistent_id]:
                self.found.persistent_ids.append(persistent_id)
            case "TUPLE", _:
                return tuple(operands)
        return argument

    def _note(self, module: str, name: str) -> Global:
        self.found.globals.add(found := Global(module, name))
        return found


def survey(file: Readable, file_bytes: int) -> Survey:
    part = "the pickle in the file"
    machine, objects = _Machine(), allowance_for_objects(file_bytes)
    for instruction, argument in instructions(file, part):
        objects.spend(INSTRUCTION_BYTES[ord(instruction.code)])
        try:
            machine.run(instruction, argument)
        except (LookupError, pickle.UnpicklingError) as error:
            raise damaged(part, f"{instruction.name}: {error!r}") from None
    return machine.found
