"""The limits that weights_only=True sets on a file, and the error for passing one."""

import pickle

MAX_INFLATION = 1032  # the most that deflate can reach: 258 bytes from two bits


class Refusal(pickle.UnpicklingError):
    """The file is sound, but holds something that will not be loaded."""


def untrusted(what: str, remedy: str = "save only tensors and plain data") -> Refusal:
    return Refusal(
        f"load: the file {what}, which weights_only=True does not allow. If you trust the file to "
        f"run any code, pass weights_only=False; or else {remedy}"
    )


class Allowance:
    """An amount of memory, which is spent before it is allocated."""

    def __init__(self, amount: float, purpose: str) -> None:
        self._left, self._purpose = amount, purpose

    def spend(self, amount: int) -> None:
        self._left -= amount
        if self._left < 0:
            raise untrusted(f"needs memory out of proportion to its size for {self._purpose}")


# An instruction makes at most one object, and an empty set is the largest. But these refer to one
# that is there already, from the stack and then from a container.
_SHARING = pickle.NONE + pickle.NEWTRUE + pickle.NEWFALSE + pickle.EMPTY_TUPLE + pickle.BININT1
_SHARING += pickle.BINGET + pickle.LONG_BINGET
INSTRUCTION_BYTES = [16 if code in _SHARING else 256 for code in range(256)]


def allowance_for_objects(file_bytes: float) -> Allowance:
    """The instructions of a pickle can use it up only if that is compressed."""
    return Allowance(MAX_INFLATION * file_bytes + 2**25, "the objects in its pickle")
