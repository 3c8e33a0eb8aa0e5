import pytest

import c10lite as torch
import c10lite.nn.functional as F
from gradients import check_derivatives, variable

ARGUMENTS = torch.tensor([[1, 2, 2], [2, 1, 0], [0, 0, 0]]), [5, 4, 2], [3, 2, 0]


@pytest.mark.parametrize("reduction", ["none", "mean"])
def test_derivatives(reduction):
    check_derivatives(
        lambda x: F.ctc_loss(x.log_softmax(2), *ARGUMENTS, reduction=reduction), variable(5, 3, 3)
    )


def test_as_in_pytorch_the_gradient_is_that_of_the_logits():
    logits = variable(5, 3, 3)
    log_probs = logits.log_softmax(2)
    gradients = torch.autograd.grad(F.ctc_loss(log_probs, *ARGUMENTS), [logits, log_probs])
    torch.testing.assert_close(*gradients)
