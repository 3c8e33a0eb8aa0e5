"""The derivatives of the special functions, and of the other functions of one or two floats."""

from gradients import check_expression, expressions, variable


@expressions(
    """x.lgamma(); x.digamma(); p.polygamma(2); p.clone().polygamma_(1); (p + 2).mvlgamma(3);
    torch.special.zeta(3, p); x.i0(); torch.special.i0e(x); torch.special.i1(x);
    torch.special.i1e(x); x.erfc(); p.erfinv(); torch.special.erfcx(x); torch.special.ndtr(x);
    torch.special.log_ndtr(x); torch.special.ndtri(p); p.logit(); p.logit(0.4); x.xlogy(p);
    torch.special.xlog1py(x, p); torch.special.entr(p); x.asinh(); (p + 1).acosh(); p.atanh();
    x.sinc(); x.frac(); x.hypot(p); x.logaddexp(p); x.logaddexp2(p); x.fmax(p); x.fmin(p);
    p.copysign(x); x.ldexp(p); x.frexp()[0]; p.float_power(x)"""
)
def test_against_finite_differences(expression):
    p = variable(3, seed=1).detach().sigmoid().requires_grad_()
    check_expression(expression, x=variable(2, 3), p=p)
