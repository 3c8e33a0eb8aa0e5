"""Each schedule's rates, options of groups and state, against PyTorch's."""

import inspect
import io
import math
from functools import partial

import pytest
import torch

import c10lite

pytestmark = pytest.mark.filterwarnings("ignore:.*(lr_scheduler.step|epoch)")
LIBRARIES = (c10lite, torch)


def sequence(kinds, optimizer):
    parts = [kinds.LinearLR(optimizer, 0.1), kinds.CosineAnnealingLR(optimizer, 5)]
    parts += [
        kinds.CosineAnnealingWarmRestarts(optimizer, 2),
        kinds.LambdaLR(optimizer, partial(math.erfc)),
    ]
    return kinds.SequentialLR(optimizer, parts, [3, 8, 13])


def chain(kinds, optimizer):
    return kinds.ChainedScheduler([kinds.ConstantLR(optimizer), kinds.StepLR(optimizer, 2, 0.9)])


def nested(kinds, optimizer):
    return kinds.SequentialLR(
        optimizer, [chain(kinds, optimizer), kinds.PolynomialLR(optimizer)], [7]
    )


PLAIN = [
    ("StepLR", {"step_size": 3, "gamma": 0.7}),
    ("MultiStepLR", {"milestones": [0, 2, 9, 9], "gamma": 0.5}),
    ("ExponentialLR", {"gamma": 0.9}),
    ("ConstantLR", {"factor": 0.25, "total_iters": 6}),
    ("LinearLR", {"start_factor": 0.1, "end_factor": 0.8, "total_iters": 7}),
    ("LinearLR", {"start_factor": 1.0, "end_factor": 0.0}),
    ("PolynomialLR", {"total_iters": 9, "power": 2.5}),
    ("CosineAnnealingLR", {"T_max": 4, "eta_min": 1e-3}),
    ("CosineAnnealingWarmRestarts", {"T_0": 3}),
    ("CosineAnnealingWarmRestarts", {"T_0": 2, "T_mult": 2, "eta_min": 1e-3}),
    ("LambdaLR", {"lr_lambda": [partial(math.cos), partial(math.erf)]}),
    ("MultiplicativeLR", {"lr_lambda": partial(math.erf)}),
    ("CyclicLR", {"base_lr": 0.01, "max_lr": [0.1, 0.2], "step_size_up": 3}),
    (
        "CyclicLR",
        {
            "base_lr": 0.1,
            "max_lr": 1,
            "step_size_up": 2,
            "step_size_down": 3,
            "mode": "triangular2",
        },
    ),
    (
        "CyclicLR",
        {"base_lr": 0.1, "max_lr": 1, "step_size_up": 3, "mode": "exp_range", "gamma": 0.9},
    ),
    (
        "CyclicLR",
        {
            "base_lr": 0,
            "max_lr": 1,
            "step_size_up": 2,
            "scale_fn": lambda x: 1 / x,
            "cycle_momentum": False,
        },
    ),
    ("OneCycleLR", {"max_lr": [0.1, 0.2], "total_steps": 25}),
    (
        "OneCycleLR",
        {
            "max_lr": 1,
            "epochs": 5,
            "steps_per_epoch": 5,
            "three_phase": True,
            "anneal_strategy": "linear",
        },
    ),
    ("OneCycleLR", {"max_lr": 1, "total_steps": 25, "pct_start": 0.5, "cycle_momentum": False}),
    ("SWALR", {"swa_lr": [0.01, 0.5], "anneal_epochs": 7}),
    ("SWALR", {"swa_lr": 0.01, "anneal_epochs": 0, "anneal_strategy": "linear"}),
    ("SWALR", {"swa_lr": 0.01, "anneal_strategy": "linear"}),
]
ALL = [
    *PLAIN,
    ("ReduceLROnPlateau", {"patience": 1, "cooldown": 2, "min_lr": [0, 2e-3]}),
    (
        "ReduceLROnPlateau",
        {"mode": "max", "patience": 0, "threshold": 0.3, "threshold_mode": "abs", "eps": 1e-4},
    ),
    *((maker.__name__, maker) for maker in (sequence, chain, nested)),
]


def kind_of(library, name):
    return getattr(library.optim.swa_utils if name == "SWALR" else library.optim.lr_scheduler, name)


def start(library, case, optimizer="SGD", rate=float):
    groups = [{"params": library.ones(1), "lr": rate(lr)} for lr in (0.1, 0.03)]
    optimizer = getattr(library.optim, optimizer)(groups)
    if callable(case[1]):
        return case[1](library.optim.lr_scheduler, optimizer)
    return kind_of(library, case[0])(optimizer, **case[1])


def flat(value, path=""):
    if isinstance(value, (list, tuple)):
        value = dict(enumerate(value))
    if isinstance(value, dict):
        return {k: v for key, item in value.items() for k, v in flat(item, f"{path}.{key}").items()}
    return {f"{path} as a tensor": value.item()} if hasattr(value, "shape") else {path: value}


def history(schedule, steps):
    seen = []
    for _ in range(steps):
        groups = schedule.optimizer.state_dict()["param_groups"]
        seen.append(flat([schedule.get_last_lr(), groups, schedule.state_dict()]))
        takes_metric = "Plateau" in type(schedule).__name__
        schedule.step(*[math.sin(schedule.last_epoch)] if takes_metric else [])
    return flat(seen)


def assert_same(ours, theirs, tolerance=1e-12):
    assert ours.keys() ^ theirs.keys() == set()
    for key, value in theirs.items():
        if ours[key] != value:
            assert math.isclose(ours[key], value, rel_tol=tolerance, abs_tol=tolerance / 100), key


def through_a_file(value, source, target, **options):
    source.save(value, file := io.BytesIO())
    return target.load(io.BytesIO(file.getvalue()), **options)


@pytest.mark.parametrize("optimizer", ["SGD", "Adam"])
@pytest.mark.parametrize("case", ALL, ids=lambda case: case[0])
def test_each_step(case, optimizer):
    assert_same(*(history(start(library, case, optimizer), 18) for library in LIBRARIES))


@pytest.mark.parametrize("case", ALL, ids=lambda case: case[0])
def test_a_tensor_rate_is_filled(case):
    seen = []
    for library in LIBRARIES:
        schedule = start(library, case, rate=library.tensor)
        rates = [group["lr"] for group in schedule.optimizer.param_groups]
        seen.append(history(schedule, 12))
        assert [id(group["lr"]) for group in schedule.optimizer.param_groups] == [*map(id, rates)]
    assert_same(*seen, 1e-5)


@pytest.mark.parametrize("last_epoch", [0, 4, 7])
@pytest.mark.parametrize("case", PLAIN, ids=lambda case: case[0])
def test_resuming_by_last_epoch(case, last_epoch):
    seen = []
    for library in LIBRARIES:
        history(first := start(library, case), 4)
        second = kind_of(library, case[0])(first.optimizer, **case[1], last_epoch=last_epoch)
        seen.append(history(second, 8))
    assert_same(*seen)


@pytest.mark.parametrize("case", PLAIN, ids=lambda case: case[0])
def test_a_jump_to_an_epoch(case):
    seen = {library: [] for library in LIBRARIES}
    for library in LIBRARIES:
        schedule = start(library, case)
        for epoch in (5, 2, 14, 6.5 if "Restarts" in case[0] else 6, 0):
            schedule.step(epoch)
            seen[library].append(history(schedule, 2))
    assert_same(*map(flat, seen.values()))


@pytest.mark.parametrize("libraries", [LIBRARIES, LIBRARIES[::-1]])
@pytest.mark.parametrize("case", ALL, ids=lambda case: case[0])
def test_a_state_dict_moves_between_the_libraries(case, libraries):
    source, target = (start(library, case) for library in libraries)
    history(source, 5)
    saved = through_a_file([source.optimizer.state_dict(), source.state_dict()], *libraries)
    target.optimizer.load_state_dict(saved[0])
    target.load_state_dict(saved[1])
    assert_same(history(target, 9), history(source, 9))


@pytest.mark.parametrize("libraries", [LIBRARIES, LIBRARIES[::-1]])
@pytest.mark.parametrize("case", [x for x in ALL if "scale_fn" not in str(x)], ids=lambda x: x[0])
def test_a_pickle_moves_between_the_libraries(case, libraries):
    history(source := start(libraries[0], case), 5)
    target = through_a_file(source, *libraries, weights_only=False)
    assert isinstance(target.optimizer, libraries[1].optim.SGD)
    assert_same(history(target, 9), history(source, 9))


@pytest.mark.parametrize("name", [*torch.optim.lr_scheduler.__all__, "SWALR"])
def test_the_arguments_are_the_same(name):
    signatures = (inspect.signature(kind_of(library, name)) for library in LIBRARIES)
    ours, theirs = (
        [(p.name, p.kind, p.default) for p in x.parameters.values()] for x in signatures
    )
    assert ours == theirs
