import c10lite as torch
import c10lite.nn.functional as F
from gradients import check_expression, variable
from sample_statistics import worst_deviation


def test_hard_samples_are_classes_drawn_by_their_probabilities():
    torch.manual_seed(0)
    logits = torch.tensor([[1.0], [2], [5]]).log().half().expand(3, 50_000)
    samples = F.gumbel_softmax(logits, 0.5, hard=True, dim=0)
    assert torch.equal(samples, F.one_hot(samples.argmax(0)).T.half())
    assert worst_deviation(samples.argmax(0).numpy(), [1, 2, 5]) < 5.5


def test_hard_samples_have_the_gradient_of_soft_ones():
    x, grad, gradients = variable(3, 4), variable(3, 4, seed=1), []
    check_expression("F.gumbel_softmax(x, 0.7)", x=x)
    for hard in (False, True):
        torch.manual_seed(0)
        gradients += torch.autograd.grad(F.gumbel_softmax(x, 0.7, hard), x, grad)
    assert torch.equal(*gradients)
