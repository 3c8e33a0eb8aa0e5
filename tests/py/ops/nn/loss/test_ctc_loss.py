import itertools
import math

import numpy as np
import pytest

import c10lite as torch
import c10lite.nn.functional as F
from nn_checks import assert_close
from support import random_array

TARGETS = torch.tensor([[1, 2, 2], [2, 1, 9], [9, 9, 9], [1, 9, 9]])
STEPS, COUNTS = [5, 4, 3, 1], [3, 2, 0, 1]


def scores(dtype=np.float64):
    return torch.from_numpy(random_array((5, 4, 3), dtype)).log_softmax(2)


def by_all_alignments(log_probs, target):
    steps, classes = log_probs.shape
    total = sum(
        math.exp(log_probs[range(steps), path].sum())
        for path in itertools.product(range(classes), repeat=steps)
        if [label for label, _ in itertools.groupby(path) if label] == target
    )
    return -math.log(total)


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_it_sums_over_all_alignments(dtype):
    x = scores(dtype)
    labels = [row[:count] for row, count in zip(TARGETS.tolist(), COUNTS, strict=True)]
    wide = x.double().numpy()
    losses = np.array([by_all_alignments(wide[: STEPS[i], i], labels[i]) for i in range(4)])
    joined = torch.tensor([label for row in labels for label in row], dtype=torch.int32)
    batch_first = x.transpose(0, 1).contiguous().transpose(0, 1)
    assert_close(F.ctc_loss(x, TARGETS, STEPS, COUNTS, reduction="none"), losses, dtype)
    assert_close(torch.ctc_loss(batch_first, joined, STEPS, COUNTS, 0, 2), losses.sum(), dtype)
    mean = (losses / np.maximum(COUNTS, 1)).mean()
    assert_close(F.ctc_loss(x, TARGETS, torch.tensor(STEPS), torch.tensor(COUNTS)), mean, dtype)
    assert_close(F.ctc_loss(x[:, 1], TARGETS[1], (4,), (2,), reduction="none"), losses[1], dtype)
    last_blank = F.ctc_loss(x.roll(-1, 2), TARGETS - 1, STEPS, COUNTS, blank=2, reduction="none")
    assert_close(last_blank, losses, dtype)


@pytest.mark.parametrize("zero_infinity", [False, True])
def test_a_target_that_does_not_fit(zero_infinity):
    x = scores().requires_grad_()
    losses = F.ctc_loss(x, TARGETS, [3, 4, 0, 0], COUNTS, 0, "none", zero_infinity)
    losses.sum().backward()
    lost = 0 if zero_infinity else math.inf
    assert losses[[0, 2, 3]].tolist() == [lost, 0, lost]
    assert (x.grad[:3, 0] == 0 if zero_infinity else x.grad[:3, 0].isnan()).all()
    assert x.grad[:, 1].isfinite().all()
    assert not x.grad[3:, 0].any()


def test_a_long_sequence_keeps_the_accuracy_of_float32():
    torch.manual_seed(0)
    x, labels = torch.randn(3000, 1, 8).log_softmax(2), torch.randint(1, 8, (1, 100))
    narrow, wide = x.clone().requires_grad_(), x.double().requires_grad_()
    for each in (narrow, wide):
        F.ctc_loss(each, labels, [3000], [100], reduction="sum").backward()
    assert (narrow.grad - wide.grad).abs().max() < 1e-5


def test_no_sequences_and_the_meta_device():
    assert F.ctc_loss(scores()[:, :0], TARGETS[:0], [], [], reduction="none").shape == (0,)
    x = scores().to("meta").requires_grad_()
    F.ctc_loss(x, TARGETS, STEPS, COUNTS).backward()
    assert x.grad.shape == x.shape


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"blank": 3}, "blank is 3, but there are 3 classes"),
        (
            {"input_lengths": [5, 6, 1, 1]},
            "input length of sequence 1 is 6, but must be from 0 to 5",
        ),
        ({"target_lengths": [4, 0, 0, 0]}, "target length of sequence 0 is 4"),
        ({"target_lengths": [1, -1, 0, 0]}, "target length of sequence 1 is -1"),
        ({"target_lengths": [3, 3, 0, 0]}, "a label of sequence 1 is 9"),
        ({"target_lengths": [1, 1]}, r"target_lengths to be int64 of shape \[4\]"),
        ({"input_lengths": torch.ones(4)}, "lengths must be integers"),
        ({"targets": torch.ones(7, dtype=torch.int64)}, "add up to 6, but there are 7"),
        ({"targets": TARGETS[:2]}, r"targets of shape \[2, 3\]"),
    ],
)
def test_bad_arguments(change, message):
    arguments = {"targets": TARGETS, "input_lengths": STEPS, "target_lengths": COUNTS}
    with pytest.raises(RuntimeError, match=f"ctc_loss.*{message}"):
        F.ctc_loss(scores(), **arguments | change)
