"""The special functions, activations and complex math beside PyTorch's, above their grains."""

import torch

from test_large import (
    COLUMNS,
    COMPLEX,
    FLOATS,
    INTEGERS,
    NUMBERS,
    ROWS,
    agree,
    cases,
    layouts,
    three_threads_and_a_seed,  # noqa: F401
    values,
)

WIDE = [torch.float32, torch.float64]


@cases(
    (
        FLOATS,
        """x.asinh(); x.acosh(); x.atanh(); x.erfc(); (x / 4).erfinv(); x.frac(); x.frexp();
        x.lgamma(); x.abs().digamma(); x.i0(); t.special.i0e(x); t.special.i1(x); t.special.i1e(x);
        t.special.entr(x); (x / 4).logit(0.125); F.mish(x); F.selu(x); F.celu(x, 2);
        F.hardswish(x); F.hardsigmoid(x); F.logsigmoid(x); F.glu(x[1:], 0); F.glu(x[:, 1:]);
        F.prelu(x, x[0]); F.prelu(x.expand(2, -1, -1), x[:, 0]); x.ldexp(x.int())""",
    ),
    (
        WIDE,
        """t.special.erfcx(x); t.special.log_ndtr(x); t.special.ndtri(x / 4); x.abs().polygamma(1);
        x.abs().polygamma(2); t.special.zeta(x + 6, x.abs() + 1)""",
    ),
    (NUMBERS, "x.signbit(); F.relu6(2 * x); F.hardtanh(x, 1, 2)"),
    (
        COMPLEX,
        """x.exp(); x.log(); x.sqrt(); x.tanh(); x.sgn(); x.angle(); x ** x; x.cumsum(0); x.var(1);
        x.std(0); x.norm(2, 1); x[:7].prod(0); x.isnan(); x.isclose(x.flip(0), 1)""",
    ),
)
def test_one_operand(expression, dtype):
    for x in layouts(dtype):
        agree(expression, x=x)


@cases(
    (
        FLOATS,
        """x.hypot(y); x.logaddexp(y); x.logaddexp2(y); x.xlogy(y); t.special.xlog1py(x, y);
        y.copysign(x); x.nextafter(y); x.log().fmax(y); y.fmin(x.log())""",
    ),
    (INTEGERS, "x.gcd(y); x.lcm(y); x.fmax(y)"),
)
def test_two_operands(expression, dtype):
    others = [(ROWS, COLUMNS), (COLUMNS,), (ROWS, 1)]
    for x, shape in zip(layouts(dtype), others, strict=True):
        agree(expression, x=x, y=values(dtype, *shape, low=1))


@cases(
    (
        WIDE,
        """F.mish(x); F.selu(x); F.hardswish(x); F.hardsigmoid(x); F.relu6(x); F.glu(x[1:], 0);
        F.glu(x[:, 1:]); F.prelu(x, x[0] / 64)""",
    )
)
def test_fused_gradients(expression, dtype):
    gradient = f"t.autograd.grad((x.requires_grad_(), {expression})[1].sin().sum(), x)"
    for x in layouts(dtype):
        agree(gradient, x=x)
