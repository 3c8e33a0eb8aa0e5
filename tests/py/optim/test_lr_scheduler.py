import warnings

import numpy as np
import pytest

import c10lite as torch
from c10lite.optim import SGD, lr_scheduler
from c10lite.optim.lr_scheduler import CosineAnnealingLR, LambdaLR, LRScheduler, StepLR

EPOCHS = np.arange(14)[:, None]
BASES = np.array([1.0, 0.5])


def two_groups():
    return SGD([{"params": torch.ones(1), "lr": lr} for lr in BASES.tolist()])


def rates(*schedules):
    seen = []
    for epoch in range(len(EPOCHS)):
        assert schedules[-1].last_epoch == epoch
        seen.append([group["lr"] for group in schedules[0].optimizer.param_groups])
        assert schedules[-1].get_last_lr() == seen[-1]
        for schedule in schedules:
            schedule.step()
    return np.array(seen)


def cosine(period, floor):
    return floor + (BASES - floor) * (1 + np.cos(np.pi * EPOCHS / period)) / 2


def test_step_lr():
    np.testing.assert_array_equal(rates(StepLR(two_groups(), 3, 0.5)), BASES * 0.5 ** (EPOCHS // 3))


@pytest.mark.parametrize("period", [1, 4, 20])
def test_cosine_annealing_goes_down_and_up_again(period):
    schedule = CosineAnnealingLR(two_groups(), period, eta_min=0.125)
    np.testing.assert_allclose(rates(schedule), cosine(period, 0.125), rtol=1e-13)


def test_lambda_lr_takes_one_function_or_one_each():
    np.testing.assert_array_equal(rates(LambdaLR(two_groups(), float)), BASES * EPOCHS)
    schedule = LambdaLR(two_groups(), [float, lambda epoch: epoch**2])
    np.testing.assert_array_equal(rates(schedule), BASES * EPOCHS ** [1, 2])


@pytest.mark.parametrize(
    ("name", "arguments", "factors"),
    [
        ("StepLR", (5, 0.5), 0.5 ** (EPOCHS // 5)),
        ("MultiStepLR", ([2, 5, 5], 0.5), 0.5 ** ((EPOCHS >= 2) + 2 * (EPOCHS >= 5))),
        ("ExponentialLR", (0.5,), 0.5**EPOCHS),
        ("MultiplicativeLR", (lambda epoch: 2,), 2**EPOCHS),
        ("ConstantLR", (0.25, 3), np.where(EPOCHS < 3, 0.25, 1)),
        ("LinearLR", (0.2, 0.6, 4), np.interp(EPOCHS, [0, 4], [0.2, 0.6])),
        ("PolynomialLR", (10, 2), np.maximum(0, 1 - EPOCHS / 10) ** 2),
        ("CosineAnnealingLR", (20,), np.cos(np.pi * EPOCHS / 40) ** 2),
        ("CosineAnnealingWarmRestarts", (4,), np.cos(np.pi * (EPOCHS % 4) / 8) ** 2),
        (
            "CyclicLR",
            (0, [1, 0.5], 2, 6, "triangular2"),
            np.interp(EPOCHS, [0, 2, 8, 10, 16], [0, 1, 0, 0.5, 0]),
        ),
        (
            "OneCycleLR",
            ([1, 0.5], 20, None, None, 0.25, "linear"),
            np.interp(EPOCHS, [0, 4, 19], [0.04, 1, 4e-6]),
        ),
    ],
)
def test_a_schedule_follows_its_curve(name, arguments, factors):
    kind = getattr(lr_scheduler, name)
    np.testing.assert_allclose(rates(kind(two_groups(), *arguments)), BASES * factors, atol=1e-14)
    if name != "MultiplicativeLR":  # it has no closed form
        with warnings.catch_warnings(action="ignore"):
            (schedule := kind(two_groups(), *arguments)).step(7)
        np.testing.assert_allclose(schedule.get_last_lr(), BASES * factors[7])


def test_sequences_and_chains_nest():
    optimizer = two_groups()
    halving = lr_scheduler.ChainedScheduler([StepLR(optimizer, 1, 0.5), StepLR(optimizer, 2, 0.5)])
    inner = lr_scheduler.SequentialLR(optimizer, [LambdaLR(optimizer, float), halving], [3])
    outer = lr_scheduler.SequentialLR(optimizer, [StepLR(optimizer, 99), inner], [7])
    factors = [*[1] * 7, 0, 1, 2, 1, 1 / 2, 1 / 8, 1 / 16]
    np.testing.assert_array_equal(rates(outer), np.outer(factors, BASES))


def test_a_plateau_cuts_a_tensor_rate_in_place():
    optimizer, seen = SGD([torch.ones(1)], rate := torch.tensor(1.0)), []
    schedule = lr_scheduler.ReduceLROnPlateau(optimizer, "min", 0.5, 1, cooldown=1, min_lr=0.375)
    for metric in (3, 2, 2, 2, 2, 2, 2):
        schedule.step(metric)
        seen.append(schedule.get_last_lr()[0])
    assert [x.item() for x in seen] == [1, 1, 1, 0.5, 0.5, 0.5, 0.375]
    assert rate.item() == 0.375


def test_schedules_chain():
    optimizer = two_groups()
    seen = rates(StepLR(optimizer, 3, 0.5), CosineAnnealingLR(optimizer, 20))
    np.testing.assert_allclose(seen, cosine(20, 0) * 0.5 ** (EPOCHS // 3), rtol=1e-13)


def test_a_subclass_gives_get_lr():
    class Linear(LRScheduler):
        def get_lr(self):
            return [base + self.last_epoch for base in self.base_lrs]

    np.testing.assert_array_equal(rates(Linear(two_groups())), BASES + EPOCHS)


def test_last_epoch_resumes_from_the_initial_rates():
    optimizer = two_groups()
    with pytest.raises(KeyError, match="initial_lr"):
        LambdaLR(optimizer, float, last_epoch=4)
    rates(StepLR(optimizer, 1))
    assert LambdaLR(optimizer, float, last_epoch=4).get_last_lr() == [5, 2.5]


def test_a_callable_object_is_saved_by_its_attributes():
    class Constant:
        def __init__(self, factor):
            self.factor = factor

        def __call__(self, epoch):
            return self.factor

    saved = LambdaLR(two_groups(), [Constant(3), lambda epoch: 5]).state_dict()
    assert saved["lr_lambdas"] == [{"factor": 3}, None]
    schedule = LambdaLR(two_groups(), [Constant(1), lambda epoch: 4])
    schedule.load_state_dict(saved)
    schedule.step()
    assert schedule.get_last_lr() == [3, 2]


def test_a_failed_step_is_not_counted():
    optimizer = two_groups()
    schedule = LambdaLR(optimizer, float)
    optimizer.add_param_group({"params": torch.ones(1)})
    with pytest.raises(ValueError, match="2 rates for 3 parameter groups"):
        schedule.step()
    assert (schedule.last_epoch, optimizer.param_groups[0]["lr"]) == (0, 0)


@pytest.mark.parametrize(
    ("action", "kind", "text"),
    [
        (lambda o: StepLR(o.param_groups, 1), TypeError, "expected an Optimizer"),
        (lambda o: StepLR(o, 0), ValueError, "step_size"),
        (lambda o: CosineAnnealingLR(o, 0), ValueError, "T_max"),
        (lambda o: LambdaLR(o, [float]), ValueError, "expected 2 lr_lambdas"),
        (lambda o: lr_scheduler.OneCycleLR(o, 1), ValueError, "give total_steps"),
        (lambda o: lr_scheduler.OneCycleLR(o, 1, 9).step(10), UserWarning, "deprecated"),
        (lambda o: lr_scheduler.CyclicLR(o, 0, 1, mode="x"), ValueError, "mode must be one of"),
        (lambda o: lr_scheduler.SequentialLR(o, [StepLR(o, 1)], [1]), ValueError, "0 milestones"),
        (
            lambda o: lr_scheduler.ChainedScheduler([StepLR(two_groups(), 1)], o),
            ValueError,
            "another",
        ),
        (lambda o: LRScheduler(o), NotImplementedError, "get_lr"),
        (
            lambda o: StepLR(o, 1).load_state_dict(CosineAnnealingLR(o, 1).state_dict()),
            KeyError,
            "has no 'step_size'",
        ),
        (
            lambda o: StepLR(SGD([torch.ones(1)]), 1).load_state_dict(StepLR(o, 1).state_dict()),
            ValueError,
            "for 2 parameter groups, not 1",
        ),
    ],
)
def test_bad_arguments_are_named(action, kind, text):
    with pytest.raises(kind, match=text):
        action(two_groups())
