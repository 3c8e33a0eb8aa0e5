"""What the tests of derivatives share."""

import pytest

import c10lite as torch
from c10lite.autograd import gradcheck, gradgradcheck
from support import random_array


def variable(*shape, seed=0, dtype=torch.float64):
    """Seeded normal values in a leaf that requires grad."""
    values = torch.from_numpy(random_array(shape, "float64", seed))
    if dtype.is_complex:
        values = torch.complex(values, torch.from_numpy(random_array(shape, "float64", seed + 99)))
    return values.to(dtype).requires_grad_()


def check_derivatives(function, *inputs):
    """First and second derivatives, in both modes, against finite differences."""
    options = {"rtol": 1e-5, "atol": 1e-6, "check_forward_ad": True}
    gradcheck(function, inputs, **options)
    gradgradcheck(function, inputs, fast_mode=True, **options)


def expressions(text):
    """Runs a test for each `expression` in the text, in which semicolons separate them."""
    return pytest.mark.parametrize("expression", [" ".join(x.split()) for x in text.split(";")])


def check_expression(expression, **values):
    """check_derivatives for an expression in `torch`, `F` and the named values that it uses."""
    code = compile(expression, expression, "eval")
    used = {name: value for name, value in values.items() if name in code.co_names}

    def function(*args):
        torch.manual_seed(0)
        names = {"torch": torch, "F": torch.nn.functional, **dict(zip(used, args, strict=True))}
        return eval(code, names)

    check_derivatives(function, *used.values())
