"""State dicts and pickles of optimizers and their schedules."""

import copy
import itertools
import pickle
import re

import numpy as np
import pytest

import c10lite as torch
from c10lite import optim
from c10lite.optim import lr_scheduler
from support import random_array

OPTIMIZERS = [
    lambda groups: optim.SGD(groups, lr=0.01, momentum=0.9, dampening=0.1),
    lambda groups: optim.Adam(groups, lr=0.01, amsgrad=True, weight_decay=0.1),
    lambda groups: optim.AdamW(groups, lr=0.01),
]
OTHERS = [
    "Adadelta",
    "Adafactor",
    "Adagrad",
    "Adamax",
    "ASGD",
    "NAdam",
    "RAdam",
    "RMSprop",
    "Rprop",
]


def harmonic(epoch):
    return 1 / (1 + epoch)


SCHEDULES = [
    lambda optimizer: lr_scheduler.StepLR(optimizer, 2, 0.5),
    lambda optimizer: lr_scheduler.CosineAnnealingLR(optimizer, 5),
    lambda optimizer: lr_scheduler.LambdaLR(optimizer, harmonic),
]
OTHER_SCHEDULES = [
    lambda optimizer: lr_scheduler.CosineAnnealingWarmRestarts(optimizer, 2, 2),
    lambda optimizer: lr_scheduler.CyclicLR(optimizer, 0.01, 0.1, 2, mode="exp_range", gamma=0.9),
    lambda optimizer: lr_scheduler.OneCycleLR(optimizer, 0.1, 10),
    lambda optimizer: lr_scheduler.SequentialLR(
        optimizer, [x(optimizer) for x in SCHEDULES], [2, 6]
    ),
    lambda optimizer: optim.swa_utils.SWALR(optimizer, 0.1),
]


class Run:
    def __init__(self, make_optimizer, make_schedule=SCHEDULES[0], dtype=np.float32):
        self.params = [torch.from_numpy(random_array(shape, dtype)) for shape in [(5, 3), (3,)]]
        weight, bias = (param.requires_grad_() for param in self.params)
        self.optimizer = make_optimizer([{"params": weight}, {"params": bias, "lr": 0.05}])
        self.schedule = make_schedule(self.optimizer)

    def train(self, steps):
        weight, bias = self.params
        for _ in range(steps):
            self.optimizer.zero_grad()
            (weight * bias).tanh().sum().backward()
            self.optimizer.step()
            self.schedule.step()
        return self

    def saved(self):
        params = [param.detach() for param in self.params]
        return pickle.dumps([params, self.optimizer.state_dict(), self.schedule.state_dict()])

    def values(self):
        return plain(pickle.loads(self.saved()))


def plain(value):
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [plain(item) for item in value]
    return (value.dtype, value.tolist()) if isinstance(value, torch.Tensor) else value


@pytest.mark.parametrize(
    ("make_optimizer", "make_schedule"),
    [
        *itertools.product(OPTIMIZERS, SCHEDULES),
        *((getattr(optim, name), SCHEDULES[0]) for name in OTHERS),
        *((OPTIMIZERS[2], make) for make in OTHER_SCHEDULES),
    ],
)
def test_a_resumed_run_has_the_same_bits(make_optimizer, make_schedule):
    stopped = Run(make_optimizer, make_schedule).train(3)
    params, optimizer_state, schedule_state = pickle.loads(stopped.saved())
    resumed = Run(make_optimizer, make_schedule)
    for param, saved in zip(resumed.params, params, strict=True):
        param.detach().copy_(saved)
    resumed.optimizer.load_state_dict(optimizer_state)
    resumed.schedule.load_state_dict(schedule_state)

    twins = [resumed, copy.deepcopy(stopped), Run(make_optimizer, make_schedule)]
    vars(twins[2]).update(pickle.loads(pickle.dumps(vars(stopped))))
    expected = stopped.train(5).values()
    assert [twin.train(5).values() for twin in twins] == [expected] * 3


def test_a_state_dict_has_numbers_for_parameters():
    saved = Run(OPTIMIZERS[1]).train(2).optimizer.state_dict()
    assert [group["params"] for group in saved["param_groups"]] == [[0], [1]]
    assert list(saved["state"][1]) == ["step", "exp_avg", "exp_avg_sq", "max_exp_avg_sq"]
    assert plain(saved["state"][1]["step"]) == (torch.float32, 2)


def test_loading_copies_and_casts():
    source = Run(OPTIMIZERS[2]).train(2)
    before = source.values()
    for dtype, kept in [
        (np.float64, torch.float64),
        (np.float32, torch.float32),
        (np.float16, torch.float32),
    ]:
        target = Run(OPTIMIZERS[2], dtype=dtype)
        target.optimizer.load_state_dict(source.optimizer.state_dict())
        state = target.train(1).optimizer.state[target.params[0]]
        assert state["exp_avg"].dtype is kept
        assert plain(state["step"]) == (torch.float32, 3)
    assert source.values() == before

    params = [torch.empty_like(param, device="meta") for param in source.params]
    elsewhere = optim.AdamW([{"params": param} for param in params])
    elsewhere.load_state_dict(source.optimizer.state_dict())
    assert elsewhere.state[params[0]]["exp_avg"].is_meta
    assert elsewhere.state[params[0]]["step"].is_cpu


def test_an_older_checkpoint_loads():
    source, target = Run(OPTIMIZERS[2]).train(2), Run(OPTIMIZERS[2])
    saved = source.optimizer.state_dict()
    for index, group in enumerate(saved["param_groups"]):
        saved["state"][index]["step"] = 2
        for name in ("amsgrad", "maximize", "fused", "differentiable", "decoupled_weight_decay"):
            del group[name]
    target.optimizer.load_state_dict(saved)
    assert plain(target.optimizer.state_dict()) == plain(source.optimizer.state_dict())


@pytest.mark.parametrize(
    ("damage", "kind", "text"),
    [
        (lambda d: d.pop("state"), KeyError, "has no 'state'"),
        (lambda d: d.update(state=[]), TypeError, "must be a dict"),
        (lambda d: d["param_groups"].pop(), ValueError, "has 1 parameter groups"),
        (lambda d: d["param_groups"][1]["params"].append(2), ValueError, "has 2 parameters"),
        (lambda d: d["param_groups"][1].update(params=[0]), ValueError, "for two parameters"),
        (lambda d: d["param_groups"][1].pop("betas"), ValueError, "no option 'betas'"),
        (lambda d: d["param_groups"][1].update(lr=-1), ValueError, "lr must be"),
        (lambda d: d["state"].update({7: {}}), ValueError, "parameter 7, which is in no group"),
        (lambda d: d["state"].update({1: 5}), TypeError, "parameter 1 must be a dict"),
        (lambda d: d["state"][1].pop("exp_avg"), ValueError, "parameter 1 has no 'exp_avg'"),
        (lambda d: d["state"][1].pop("step"), TypeError, "'step' in the saved state"),
        (lambda d: d["state"][1].update(step=-1), ValueError, "must be a count"),
        (lambda d: d["state"][1].update(exp_avg=np.ones(3)), TypeError, "not numpy.ndarray"),
        (lambda d: d["state"][1].update(exp_avg=torch.arange(3)), ValueError, "int64"),
        (lambda d: d["state"][1].update(max_exp_avg_sq=torch.ones(4)), ValueError, r"shape \[4\]"),
    ],
)
def test_a_bad_state_dict_changes_nothing(damage, kind, text):
    saved = Run(OPTIMIZERS[1]).train(2).optimizer.state_dict()
    damage(saved)
    target = Run(OPTIMIZERS[1]).train(1)
    groups = target.optimizer.param_groups
    with pytest.raises(kind, match=text):
        target.optimizer.load_state_dict(saved)
    assert target.optimizer.param_groups is groups
    assert target.train(1).values() == Run(OPTIMIZERS[1]).train(2).values()


def test_a_run_that_ended_below_a_rate_of_zero_loads():
    def make_schedule(optimizer):
        return lr_scheduler.OneCycleLR(optimizer, 0.1, 5, anneal_strategy="linear")

    saved = Run(OPTIMIZERS[2], make_schedule).train(5).optimizer.state_dict()
    (target := Run(OPTIMIZERS[2]).optimizer).load_state_dict(saved)
    assert target.param_groups[0]["lr"] == saved["param_groups"][0]["lr"] < 0


def test_the_state_of_another_kind_is_refused():
    with pytest.raises(ValueError, match="no option 'momentum', which SGD needs"):
        Run(OPTIMIZERS[0]).optimizer.load_state_dict(Run(OPTIMIZERS[1]).optimizer.state_dict())


def test_pickles_name_public_modules():
    kinds = [optim.Optimizer, optim.SGD, optim.Adam, optim.AdamW]
    assert [kind.__module__ for kind in kinds] == [
        f"c10lite.optim.{name}" for name in ("optimizer", "sgd", "adam", "adamw")
    ]
    data = pickle.dumps(Run(OPTIMIZERS[2]).train(1).schedule)
    assert b"c10lite.optim.lr_scheduler" in data
    assert not re.search(rb"c10lite[\w.]*\._", data)
