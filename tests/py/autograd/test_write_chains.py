"""The derivatives of random chains of views, subscripts and writes, against finite differences."""

from hypothesis import given, note
from hypothesis import strategies as st

import c10lite as torch
from c10lite.autograd import forward_ad, gradcheck, gradgradcheck
from random_programs import (
    INPUT_LENGTH,
    STEPS,
    Program,
    joined_results,
    names_for,
    save_result,
    seeded,
    wave,
)

CLOSE = {"rtol": 1e-5, "atol": 1e-6}


def random_function(random):
    program = Program(random, STEPS)
    if program.chance(0.3):
        program.take(save_result)
    note(str(program))
    code = compile(str(program), "program", "exec")

    def function(x, y):
        names = names_for(torch, x, y)
        exec(code, names)
        return joined_results(names)

    return function


def inputs(first_phase=1):
    return [wave(torch, [INPUT_LENGTH], first_phase + i).clone() for i in range(2)]


@seeded(120)
@given(st.randoms(use_true_random=True))
def test_first_derivatives(random):
    function, variables = random_function(random), [x.requires_grad_() for x in inputs()]
    gradcheck(function, variables, fast_mode=True, check_forward_ad=True, **CLOSE)


@seeded(30)
@given(st.randoms(use_true_random=True))
def test_second_derivatives(random):
    function, variables = random_function(random), [x.requires_grad_() for x in inputs()]
    gradgradcheck(function, variables, fast_mode=True, check_forward_ad=True, **CLOSE)


@seeded(120)
@given(st.randoms(use_true_random=True))
def test_tangents_when_nothing_requires_grad(random):
    function, pairs = random_function(random), list(zip(inputs(), inputs(5), strict=True))
    ahead, behind = (function(*[x + step * dx for x, dx in pairs]) for step in (1e-6, -1e-6))
    with forward_ad.dual_level():
        result = function(*[forward_ad.make_dual(x, dx) for x, dx in pairs])
        tangent = forward_ad.unpack_dual(result).tangent
    tangent = torch.zeros_like(ahead) if tangent is None else tangent
    assert torch.allclose(tangent, (ahead - behind) / 2e-6, **CLOSE)
