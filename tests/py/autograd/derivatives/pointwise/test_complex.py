"""The derivatives of complex ops."""

import c10lite as torch
from gradients import check_expression, expressions, variable


@expressions(
    """torch.complex(x, x[0]); z.conj(); z.conj_physical(); z.clone().conj_physical_(); x.conj();
    z.resolve_conj(); z.real; x.real * 2; z.imag; torch.view_as_real(z); torch.view_as_real(z).mT;
    torch.view_as_complex(x); z + x; x.add(z, alpha=2j); z.sub(w, alpha=1 - 1j); z * w; z * x;
    x * 2j; z.clone().mul_(w); z / w; x / z; z / x; 2j / z; -z; z.sum(0); z.mean()"""
)
def test_against_finite_differences(expression):
    z, w = (variable(2, 2, seed=seed, dtype=torch.complex128) for seed in (1, 2))
    check_expression(expression, x=variable(2, 2), z=z, w=w)


@expressions(
    """z.sqrt(); z.rsqrt(); z.exp(); z.exp2(); z.expm1(); z.log(); z.log2(); z.log10(); z.log1p();
    z.sin(); z.cos(); z.tan(); z.asin(); z.acos(); z.atan(); z.sinh(); z.cosh(); z.tanh();
    z.sigmoid(); z.reciprocal(); z.square(); z**w; z**2; z**1j; 2**z; z**x; z.sgn(); z.angle();
    torch.polar(x, x[0]); z.lerp(w, z); z.addcmul(z, w, value=2j); z.addcdiv(z, w, value=2j);
    z.prod(); z.cumsum(0); z.var(0); z.std(); z.norm(); z.norm(1); z.norm(3)"""
)
def test_functions_against_finite_differences(expression):
    z, w = (variable(2, 2, seed=seed, dtype=torch.complex128) for seed in (1, 2))
    check_expression(expression, x=variable(2, 2), z=z, w=w)
