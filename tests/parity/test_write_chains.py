"""Random chains of views, subscripts and writes beside PyTorch, with steps that break its rules."""

import re
from dataclasses import dataclass, field

import pytest
import torch
from hypothesis import given, note
from hypothesis import strategies as st

import c10lite
from random_programs import (
    INPUT_LENGTH,
    STEPS,
    WRITES,
    Program,
    chunk,
    joined_results,
    names_for,
    restride,
    save_result,
    seeded,
    subscript,
    wave,
)

# c10lite allows more than PyTorch in three ways. Two are left out here: PyTorch refuses a write to
# one of several views that an op made, and counts a change of strides as a write.
SHARED = [step for step in STEPS if step not in (chunk, restride)]
# The third is to read a view made under no_grad after a write to its base. It has no history.
ONLY_PYTORCH_REFUSES = "A view was created in no_grad mode and its base or another view"


def without_grad(p):
    line = p.random.choice([subscript, *WRITES])(p)
    return line and f"with torch.no_grad(): {line}"


def detach(p):
    return f"{p.new} = {p.v}.detach()"


def leaf(p):
    return f"{p.new} = {p.v}.detach().clone().requires_grad_()"


def save_input(p):
    return f"{p.new} = {p.v}.sin()"


RISKY = [without_grad, without_grad, detach, leaf, save_input, save_result]


@dataclass
class Outcome:
    lines_run: int = 0
    results: list = field(default_factory=list)  # the values, then the gradients
    error: str = ""


def run_line(line, names):
    """PyTorch takes a view for a leaf if its base gained history later, until it is asked for the
    view's grad_fn. Within `v[key] += w` it cannot be asked, so that is taken apart."""
    if update := re.fullmatch(r"(v\d+\[.*\]) ([-+*]=) (.*)", line):
        target, operator, operand = update.groups()
        steps = [f"part = {target}", f"part {operator} {operand}", f"{target} = part"]
    else:
        steps = [line]
    for step in steps:
        exec(step, names)
        for name in filter(re.compile(r"v\d+").fullmatch, names):
            _ = names[name].grad_fn


def run(library, program):
    x, y = (wave(library, [INPUT_LENGTH], phase).clone().requires_grad_() for phase in (1, 2))
    names, outcome = names_for(library, x, y), Outcome()
    try:
        for line in program.lines:
            run_line(line, names)
            outcome.lines_run += 1
        result = joined_results(names)
        outcome.results.append(result.tolist())
        (result * wave(library, result.shape, 3)).sum().backward()
        grads = [library.zeros_like(v) if v.grad is None else v.grad for v in (x, y)]
        outcome.results.append(library.cat(grads).tolist())
    except RuntimeError as error:
        outcome.error = str(error)
    return outcome


def compare(program):
    note(str(program))
    ours, theirs = run(c10lite, program), run(torch, program)
    if ONLY_PYTORCH_REFUSES in theirs.error:
        assert ours.lines_run >= theirs.lines_run, ours.error
        return
    assert ours.lines_run == theirs.lines_run, (ours.error, theirs.error)
    assert len(ours.results) == len(theirs.results), (ours.error, theirs.error)
    for own, other in zip(ours.results, theirs.results, strict=True):
        assert own == pytest.approx(other, rel=1e-9, abs=1e-11)


@seeded(400)
@given(st.randoms(use_true_random=True))
def test_gradients_agree(random):
    compare(Program(random, SHARED, portable=True))


@seeded(1000)
@given(st.randoms(use_true_random=True))
def test_the_same_steps_fail(random):
    compare(Program(random, SHARED + RISKY, portable=True))
