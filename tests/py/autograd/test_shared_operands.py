"""The gradient of an operand that a batch shares is not made for each entry of the batch."""

import pytest

import c10lite as torch
import c10lite.nn.functional as F
from gradients import check_expression, expressions, variable
from support import run_python

PEAK_GROWTH = """
    import resource
    import c10lite as torch
    import c10lite.nn.functional as F

    def leaf(*shape):
        return torch.rand(shape, requires_grad=True)

    torch.set_num_threads(2)
    W, x, attend = leaf(512, 512), leaf(1000, 1, 512), F.scaled_dot_product_attention
    loss = ({}).sum()
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    loss.backward()
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before >> 10)
"""


@pytest.mark.uninstrumented("ASan keeps freed memory")
@expressions("""
    W @ x.mT; x @ W[None]; W[None, None] @ x.view(10, 100, 512, 1);
    x.view(500, 2, 1, 512) @ leaf(2, 512, 512); torch.einsum('ij,bkj->bik', W, x);
    torch.cdist(W, x); torch.cdist(x, W[None], p=1); attend(x, W, W);
    attend(x, W[None], W[None], dropout_p=0.5); attend(x[None], W[None, None], W[None, None]);
    attend(*[leaf(1000, 512, 1)] * 3, attn_mask=W)
""")
def test_backward_takes_little_memory(expression):
    """A gradient of W for each entry would take 1,000 MiB."""
    assert int(run_python(PEAK_GROWTH.format(expression)).stdout) < 100


@expressions("""
    a @ b; b.mT @ a.mT; a[0, 0] @ b; a @ b[0, 0]; a[0, 0, 0] @ b; a @ b[0, 0, :, 0]; a[:0] @ b;
    a @ b[:, :0]; torch.cdist(a, b.mT); torch.cdist(a, b.mT, p=3); torch.cdist(a[0, 0], b.mT, p=1);
    torch.cdist(a, b.mT, compute_mode='use_mm_for_euclid_dist')
""")
def test_each_factor_may_be_shared_along_another_dimension(expression):
    check_expression(expression, a=variable(2, 1, 2, 3), b=variable(1, 3, 3, 2, seed=1))


@pytest.mark.parametrize(
    "options", [{}, {"dropout_p": 0.3}, {"is_causal": True}, {"enable_gqa": True}]
)
def test_attention_in_parts_gives_the_gradients_of_the_whole(options):
    heads = 2 if options.get("enable_gqa") else 4
    query, key = variable(3, 21, 4, 2, 64), variable(3, 1, heads, 300, 64, seed=1)
    value, mask = variable(heads, 300, 64, seed=2), variable(21, 1, 2, 300, seed=3)

    def gradients(*inputs):
        torch.manual_seed(0)
        output = F.scaled_dot_product_attention(query, *inputs, **options)
        return torch.autograd.grad(output.square().sum(), (query, key, value, mask))

    expanded = [x.expand(3, 21, *x.shape[-3:]) for x in (key, value, mask)]
    for shared, whole in zip(gradients(key, value, mask), gradients(*expanded), strict=True):
        assert torch.allclose(shared, whole, rtol=1e-10, atol=1e-12)
