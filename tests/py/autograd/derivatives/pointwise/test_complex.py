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
