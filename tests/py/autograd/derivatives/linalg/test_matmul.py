"""The derivatives of matrix products."""

from gradients import check_expression, expressions, variable


@expressions(
    """a @ b; a @ v; v @ b; v @ v; t @ b; t @ v; v @ t.mT; a @ t.mT; t[:, None] @ t.mT; a @ a.T;
    a[:, :0] @ b[:0]; a.mm(b); t.bmm(t.mT); a.mv(v); v.dot(a[0]); v.outer(a[:, 0]);
    torch.addmm(v[:2], a, b); torch.addmm(v[0], a, b, beta=0.5, alpha=-2); (a @ b).addmm_(a, b);
    F.linear(a, b.T); F.linear(t, a, v[:2]); F.linear(v, a, v[:2]); F.linear(t, v);
    F.linear(t[:0], a, v[:2]); torch.einsum('bij,jk->kbi', t, b); torch.einsum('ii', b[:2]);
    torch.einsum('...j,j,ij->...', t, v, a); torch.einsum('ij,ij->i', a, b.T)"""
)
def test_against_finite_differences(expression):
    values = {"a": (2, 3), "b": (3, 2), "v": (3,), "t": (2, 2, 3)}
    check_expression(
        expression,
        **{name: variable(*shape, seed=i) for i, (name, shape) in enumerate(values.items())},
    )
