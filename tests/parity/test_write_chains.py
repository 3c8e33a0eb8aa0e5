"""Random chains of views, subscripts and writes beside PyTorch, with steps that break its rules."""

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
    joined_results,
    names_for,
    save_result,
    seeded,
    subscript,
    wave,
)

# PyTorch refuses to write to one of several views that an op made. c10lite differentiates it.
ONLY_PYTORCH_REFUSES = "is the output of a function that returns multiple views"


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
    seen: list = field(default_factory=list)  # one entry for each line that ran, then the results
    error: str = ""


def run(library, program):
    x, y = (wave(library, [INPUT_LENGTH], phase).clone().requires_grad_() for phase in (1, 2))
    names, outcome = names_for(library, x, y), Outcome()
    try:
        for line in program.lines:
            exec(line, names)
            outcome.seen.append(line)
        result = joined_results(names)
        outcome.seen.append(result.tolist())
        (result * wave(library, result.shape, 3)).sum().backward()
        grads = [library.zeros_like(v) if v.grad is None else v.grad for v in (x, y)]
        outcome.seen.append(library.cat(grads).tolist())
    except RuntimeError as error:
        outcome.error = str(error)
    return outcome


def compare(program):
    note(str(program))
    ours, theirs = run(c10lite, program), run(torch, program)
    if ONLY_PYTORCH_REFUSES not in theirs.error:
        assert len(ours.seen) == len(theirs.seen), (ours.error, theirs.error)
    for own, other in zip(ours.seen, theirs.seen, strict=False):
        assert own == pytest.approx(other, rel=1e-9, abs=1e-11)


@seeded(1000)
@given(st.randoms(use_true_random=True))
def test_gradients_agree(random):
    compare(Program(random, STEPS, portable=True))


@seeded(2000)
@given(st.randoms(use_true_random=True))
def test_the_same_steps_fail(random):
    compare(Program(random, STEPS + RISKY, portable=True))
