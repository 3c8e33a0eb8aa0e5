"""Finds the steps of a formula that must run wide: on operands of at least float32, with integer
parameters promoted, and numbers kept as doubles. src/ops/core/precision.h does it at run time.

A kernel rounds once, so a step that stands alone needs nothing. Steps run wide where one would
otherwise compute with what another has rounded.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

# The beginnings of topics. Other ops move elements, or keep their steps' results to themselves.
ROUNDING_TOPICS = ("pointwise/", "reduce/", "linalg/matmul", "nn/norm/softmax")
COMPARING_TOPICS = ("pointwise/compare", "pointwise/logical")
EXACT_TOPICS = (
    "pointwise/complex",
    "reduce/extremum",
    "reduce/histogram",
    "reduce/sort",
    "reduce/search",
    "reduce/selection",
    "reduce/unique",
)

# These give a real tensor itself, so an integer parameter is promoted after them as it is without.
CONJUGATIONS = ("conj", "conjugate")

# Tensors of these names choose elements, and are never promoted.
SELECTORS = ("mask", "condition", "index", "indices")


class Role(Enum):
    PARAMETER = auto()  # of the formula
    CHOICE = auto()  # one of its inputs, as where paths meet
    EXACT = auto()  # passes elements on as they are
    ROUNDING = auto()
    COMPARING = auto()  # computes with its operands, but gives nothing that was rounded
    CONVERSION = auto()  # the formula chose a dtype itself


def role_of(topic: str, op_name: str) -> Role:
    if op_name in CONJUGATIONS:
        return Role.CHOICE
    if op_name == "to":
        return Role.CONVERSION
    if topic.startswith(COMPARING_TOPICS):
        return Role.COMPARING
    is_rounding = topic.startswith(ROUNDING_TOPICS) and not topic.startswith(EXACT_TOPICS)
    return Role.ROUNDING if is_rounding else Role.EXACT


@dataclass(eq=False)
class Origin:
    """A node in the flow of a formula's tensors. A loop makes a cycle."""

    role: Role
    inputs: list["Origin"] = field(default_factory=list)
    may_be_number: bool = False
    is_wide: bool = False
    wide_if: str = ""  # a C condition under which it is, if it is not always

    @property
    def is_parameter(self) -> bool:
        return any(origin.role is Role.PARAMETER for origin in self.reach({Role.CHOICE}))

    def reach(self, through: set[Role]) -> Iterator["Origin"]:
        """Itself, and what flows into it by nodes of those roles."""
        seen, waiting = {self}, [self]
        while waiting:
            yield (origin := waiting.pop())
            if origin.role in through:
                waiting += [each for each in origin.inputs if each not in seen]
                seen.update(origin.inputs)

    def roundings(self) -> list["Origin"]:
        """The steps whose rounding shows in this value."""
        reached = self.reach({Role.CHOICE, Role.EXACT, Role.ROUNDING})
        return [origin for origin in reached if origin.role is Role.ROUNDING]

    def earlier_roundings(self) -> list["Origin"]:
        return [step for origin in self.inputs for step in origin.roundings()]

    @property
    def gives_wide(self) -> bool:
        return any(step.is_wide for step in self.roundings())


def mark_wide(steps: list[Origin]) -> None:
    for step in steps:
        if step.role in (Role.ROUNDING, Role.COMPARING):
            earlier = step.earlier_roundings()
            for each in [step, *earlier] if earlier or step.may_be_number else []:
                each.is_wide = True
    # An op such as scatter needs its other tensors to have the dtype of one that is wide.
    for step in steps:
        if step.role is Role.EXACT and len(step.inputs) > 1:
            step.is_wide = any(origin.gives_wide for origin in step.inputs)
