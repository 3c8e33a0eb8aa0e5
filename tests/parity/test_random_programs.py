"""Random programs of views, writes and arithmetic, with two orders of gradients, beside PyTorch.

Their operands broadcast, and are also Python numbers and tensors of narrow dtypes. Every result is
float64, and PyTorch gets those tensors in float64, so any step in a narrower type shows.
"""

import math

import pytest
import torch
from hypothesis import assume, given, note
from hypothesis import strategies as st

import c10lite
from random_programs import INPUT_LENGTH, Program, joined_results, names_for, seeded, wave
from test_write_chains import SHARED, run_line

NARROW = ["float32", "float16", "bfloat16", "uint8", "int8", "int32"]
NUMBERS = [0.999, 1 - 1e-9, 1e-9, 0.1, 10.0, 3]


def narrow(library, shape, dtype):
    """Positive values that the dtype holds exactly, and whose sums and products it does not."""
    values = library.arange(math.prod(shape)).view(shape) * 37 % 60 + 67
    values = values if "int" in dtype else values / 64
    return values.to(library.float64 if library is torch else getattr(library, dtype))


def narrow_operand(p):
    """A 0-d tensor would take the dtype of one that has dimensions."""
    kept = p.shape[p.random.randint(0, len(p.shape)) :]
    shape = [size if p.chance(0.7) else 1 for size in kept]
    return f"narrow({shape}, {p.random.choice(NARROW)!r})"


def positive_operand(p, may_be_number=True):
    if may_be_number and p.chance(0.4):
        return repr(p.random.choice(NUMBERS))
    if p.chance(0.6):
        return narrow_operand(p)
    return f"({p.operand(p.shape, is_saved=True)}.sin() + 2)"


def fresh(p):
    """A copy, so that a later write leaves alone what an op has saved."""
    return f"{p.v}.clone()"


def made(p, expression):
    """Bounded, so that a chain of steps stays well conditioned, and in a known layout."""
    return f"{p.new} = ({expression}).atan().contiguous()"


def binary(p):
    operands = [f"({fresh(p)}.sin() + 1.5)", positive_operand(p)]
    p.random.shuffle(operands)
    sign = p.random.choice(["+", "-", "*", "/", "**"])
    return made(p, f"{operands[0]} {sign} {operands[1]}".join("()") + " / 50" * (sign == "**"))


def ternary(p):
    v, a, b = fresh(p), positive_operand(p, False), positive_operand(p, False)
    number = p.random.choice(NUMBERS)
    expressions = [
        f"{v}.addcmul({v}, {a}, value={number})",
        f"{v}.addcdiv({a}, {v}.cos() + 2, value={number})",
        f"{v}.addcdiv({v}, {b}, value={number})",
        f"{v}.lerp({p.operand(p.shape, is_saved=True)}, {number})",
        f"torch.add({a}, {v}, alpha={number})",
        f"torch.atan2({v}, {a})",
        f"torch.where({p.mask(p.shape)}, {v}, {a})",
    ]
    return made(p, p.random.choice(expressions))


def unary(p):
    name = p.random.choice(["sin", "tanh", "sigmoid", "erf", "exp", "expm1", "square"])
    return made(p, f"{fresh(p)}.{name}()")


def reduction(p):
    if not p.shape or 0 in p.shape:
        return None
    dim = p.dim()
    calls = [f"{name}({dim}, True)" for name in ("sum", "mean", "prod", "logsumexp")]
    calls += [f"{name}({dim})" for name in ("softmax", "log_softmax", "cumsum")]
    return made(p, f"{fresh(p)}.{p.random.choice(calls)}")


def product(p):
    if not p.shape:
        return None
    batch = [size if p.chance(0.5) else 1 for size in p.shape[:-2]]
    batch = [2] * p.chance(0.3) + batch
    if p.chance(0.5):
        return made(p, f"{fresh(p)} @ tiled(y, {[*batch, p.shape[-1], 2]})")
    return made(p, f"tiled(y, {[*batch, 2, p.shape[-2:][0]]}) @ {fresh(p)}")


class MixedProgram(Program):
    def add(self, line):
        self.names["narrow"] = lambda shape, dtype: narrow(c10lite, shape, dtype)
        super().add(line)


def derivatives(library, program):
    """The values, the gradients, and those again with the second ones."""
    x, y = (wave(library, [INPUT_LENGTH], phase).clone().requires_grad_() for phase in (1, 2))
    names = names_for(library, x, y)
    names["narrow"] = lambda shape, dtype: narrow(library, shape, dtype)
    for line in program.lines:
        run_line(line, names)
    result = joined_results(names)
    loss = (result * wave(library, result.shape, 3)).sum() + (x * y).square().sum()

    def gradients(output, **options):
        return library.cat(library.autograd.grad(output, (x, y), **options))

    first = gradients(loss, retain_graph=True)
    recorded = gradients(loss, create_graph=True)
    second = gradients((recorded * wave(library, recorded.shape, 4)).sum())
    return [values.tolist() for values in (result, first, recorded, second)]


@seeded(1500)
@given(st.randoms(use_true_random=True))
def test_values_and_two_orders_of_gradients_agree(random):
    steps = SHARED + [binary, binary, ternary, ternary, unary, reduction, product] * 3
    program = MixedProgram(random, steps, portable=True)
    note(str(program))
    expected = derivatives(torch, program)
    assume(all(math.isfinite(value) for values in expected for value in values))
    for ours, theirs in zip(derivatives(c10lite, program), expected, strict=True):
        assert ours == pytest.approx(theirs, rel=1e-10, abs=1e-11)
