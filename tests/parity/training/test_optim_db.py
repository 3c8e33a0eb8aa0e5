"""The configurations, schedules and error cases of PyTorch's optim_db, in both libraries."""

import math
import re
import warnings
from functools import cache, cached_property, partial
from types import FunctionType

import numpy as np
import torch
from torch.testing._internal import common_optimizers
from torch.utils._pytree import tree_map_only

import c10lite
from run import COMPATIBILITY

HALVES = ("float16", "bfloat16")
# Of the largest element. A half type may round the other way, in each of several steps.
TOLERANCES = {"float64": 1e-13, "float32": 2e-6, "float16": 2e-3, "bfloat16": 2e-2}
TOLERANCES |= {"complex128": 1e-13, "complex64": 2e-6}
STEPS = 4  # before the state is carried over, and again after. RAdam changes at the sixth.


def name_of(dtype):
    return str(dtype).rpartition(".")[2]


def array_of(tensor):
    tensor = tensor.detach()
    return (tensor.float() if name_of(tensor.dtype) == "bfloat16" else tensor).numpy()


def moved(value, library):
    """A copy of a tree, with that library's tensors. Those that were one stay one."""

    @cache
    def move(tensor):
        result = library.tensor(array_of(tensor)).to(getattr(library, name_of(tensor.dtype)))
        return result.requires_grad_(tensor.requires_grad)

    return tree_map_only((torch.Tensor, c10lite.Tensor), move, value)


@cache
def noise(shape, dtype, seed):
    real, imaginary = np.random.default_rng(seed).standard_normal((2, *shape))
    values = torch.tensor(real + 1j * imaginary if "complex" in dtype else real)
    return values.to(getattr(torch, dtype))


def assert_alike(ours, theirs, tolerance, path="all"):
    if isinstance(theirs, dict):
        assert ours.keys() == theirs.keys(), path
        for key in theirs:
            assert_alike(ours[key], theirs[key], tolerance, f"{path}.{key}")
    elif isinstance(theirs, (list, tuple)):
        assert len(ours) == len(theirs), path
        for index, pair in enumerate(zip(ours, theirs, strict=True)):
            assert_alike(*pair, tolerance, f"{path}.{index}")
    elif hasattr(theirs, "shape"):
        ours, theirs = array_of(ours), array_of(theirs)
        assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype), path
        assert np.abs(ours - theirs).max() <= tolerance * np.abs(theirs).max(), path
    elif isinstance(theirs, float):
        assert math.isclose(ours, theirs, rel_tol=tolerance), path
    else:
        assert ours == theirs, path


class Run:
    def __init__(self, library, info, options, dtype, is_strided=False):
        self.library, self.name, self.dtype = library, info.name, dtype
        shapes = [(7, 5), (3, 4)] if info.name == "Muon" else [(2, 7, 5), (3,), ()]
        params = [self.noise(shape, 0) for shape in shapes]
        if is_strided:
            params = [library.stack([param, param], -1)[..., 0].detach() for param in params]
        self.params = [param.requires_grad_() for param in params]
        if dtype in ("float64", "complex128"):  # PyTorch may compute in the dtype of a tensor lr
            options = tree_map_only(torch.Tensor, torch.Tensor.double, options)
        if info.name == "LBFGS":  # at the minimum, its history would be rounding errors
            options = {"max_iter": 1 + ("line_search_fn" not in options), "max_eval": 9, **options}
        named = [(f"p{index}", param) for index, param in enumerate(self.params)]
        self.optimizer = getattr(library.optim, info.name)(named, **moved(options, library))
        self.schedules = []

    def noise(self, shape, seed):
        return moved(noise(tuple(shape), self.dtype, seed), self.library)

    def closure(self, seed):
        if self.name != "LBFGS":
            for param in self.params:
                param.grad = self.noise(param.shape, seed)
            return None
        self.optimizer.zero_grad()
        params = [param.float() if self.dtype in HALVES else param for param in self.params]
        loss = sum((x - self.noise(x.shape, 1)).abs().pow(4).sum() for x in params)
        loss.backward()
        return loss.detach()

    def step(self, seed):
        self.optimizer.step(lambda: self.closure(seed))
        for schedule in self.schedules:
            schedule.step(*[1.0] * ("Plateau" in type(schedule).__name__))

    def train(self, first, count=STEPS):
        for seed in range(first, first + count):
            self.step(seed)
        return self

    def snapshot(self):
        return moved([self.params, self.optimizer.state_dict()], self.library)

    def resume(self, snapshot):
        params, state = moved(snapshot, self.library)
        for own, param in zip(self.params, params, strict=True):
            own.detach().copy_(param.detach())
        self.optimizer.load_state_dict(state)
        return self.train(1 + STEPS).outcome()

    def outcome(self):
        saved = self.optimizer.state_dict()
        saved["state"] = {number: dict(state) for number, state in saved["state"].items()}
        for state in saved["state"].values():
            state.pop("al", None)  # LBFGS's scratch space
            state.update({key: float(state[key]) for key in state.keys() & {"t", "H_diag"}})
        return {"params": self.params, **saved}


class RoundingRun(Run):
    """What a half type should give: PyTorch's step in float32, rounded where ours is stored."""

    def __init__(self, info, options, dtype):
        super().__init__(torch, info, options, dtype)
        if info.name == "Adafactor":
            self.optimizer.param_groups[0]["eps"] = (torch.finfo(getattr(torch, dtype)).eps, 1e-3)

    def noise(self, shape, seed):
        return super().noise(shape, seed).float()

    def round(self, tensors):
        for tensor in tensors:
            tensor.detach().copy_(tensor.detach().to(getattr(torch, self.dtype)))

    def closure(self, seed):
        self.round(self.params)  # LBFGS moves them between its calls
        loss = super().closure(seed)
        self.round(param.grad for param in self.params)
        return loss

    def step(self, seed):
        super().step(seed)
        self.round(self.params)
        if self.dtype == "bfloat16" and self.name != "LBFGS":
            for state in self.optimizer.state.values():
                self.round(state[key] for key in state.keys() - {"step", "eta", "mu", "mu_product"})


class Sample:
    """One configuration in one dtype. Its checks share the runs."""

    def __init__(self, info, options, dtype):
        self.arguments, self.is_half = (info, options, dtype), dtype in HALVES
        self.tolerance = TOLERANCES[dtype]
        if info.name == "LBFGS" and not self.is_half:
            # Its history is differences of gradients, which cancel the more, the shorter a step is.
            self.tolerance *= max(100, 1 / float(options.get("lr", 1)))

    def finish(self, run):
        middle = run.train(1).snapshot()
        return middle, run.train(1 + STEPS).outcome()

    @cached_property
    def ours(self):
        return self.finish(Run(c10lite, *self.arguments))

    @cached_property
    def theirs(self):
        """Always dense, as PyTorch's fused kernels are wrong for a tensor with gaps."""
        run = RoundingRun(*self.arguments) if self.is_half else Run(torch, *self.arguments)
        return self.finish(run)

    def check(self, ours):
        theirs = self.theirs[1]
        if self.is_half:
            ours, theirs = ([outcome["params"], outcome["state"]] for outcome in (ours, theirs))
            ours = tree_map_only(c10lite.Tensor, c10lite.Tensor.float, ours)
        assert_alike(ours, theirs, self.tolerance)

    def dense(self):
        self.check(self.ours[1])

    def strided(self):
        self.check(Run(c10lite, *self.arguments, is_strided=True).train(1, 2 * STEPS).outcome())

    def from_pytorch(self):
        self.check(Run(c10lite, *self.arguments).resume(self.theirs[0]))

    def to_pytorch(self):
        """PyTorch casts numbers such as NAdam's as it loads, so both runs must be resumed."""
        ends = [Run(torch, *self.arguments).resume(run[0]) for run in (self.ours, self.theirs)]
        assert_alike(*ends, self.tolerance)


def check_derivatives(info, options):
    """Of a step from a state in the middle of a run, by the parameters and their gradients."""
    results = []
    for library in (c10lite, torch):
        run = Run(library, info, {**options, "differentiable": False}, "float64").train(1, 6)
        grads = [run.noise(param.shape, 7).requires_grad_() for param in run.params]
        params = [param.clone() for param in run.params]
        optimizer = type(run.optimizer)(params, **moved(options, library))
        for param, source, grad in zip(params, run.params, grads, strict=True):
            # PyTorch would work out the corrections for bias in the dtype of "step".
            state = run.optimizer.state[source]
            optimizer.state[param] = {key: value.double() for key, value in state.items()}
            param.grad = grad.clone()
        optimizer.step()
        loss = sum(param.square().sum() for param in params)
        inputs = [*run.params, *grads]
        results.append([params, library.autograd.grad(loss, inputs, materialize_grads=True)])
    assert_alike(*results, 1e-11)


def check_schedules(info, makers):
    results = []
    for library in (c10lite, torch):
        run = Run(library, info, {"lr": 0.01}, "float64")
        names = vars(library.optim.lr_scheduler)
        run.schedules = [FunctionType(x.__code__, dict(names))(run.optimizer) for x in makers]
        results.append([run.train(1, 25).outcome(), [x.state_dict() for x in run.schedules]])
    assert_alike(*results, 1e-9)


def check_error(info, case):
    given = case.optimizer_error_input
    params = [torch.ones(2, 3, requires_grad=True)] if given.params is None else given.params
    params, options = moved([params, given.kwargs], c10lite)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        try:
            optimizer = getattr(c10lite.optim, info.name)(params, **options)
            if case.error_on.name == "STEP_ERROR":
                for param in params:
                    param.grad = c10lite.ones_like(param)
                optimizer.step()
        except case.error_type:
            return
    raise AssertionError("no error")


def cases_of(info):
    """For each, the kind of comparison, a name, and a check."""
    for dtype in (x for x in TOLERANCES if info.supports_complex or "complex" not in x):
        samples = common_optimizers._get_optim_inputs_including_global_cliquey_kwargs(
            "cpu", getattr(torch, dtype), info
        )
        for index, options in enumerate(sample.kwargs for sample in samples):
            if options.get("differentiable"):
                if dtype == "float64":
                    yield "Derivatives", f"grad {index}", partial(check_derivatives, info, options)
            elif not ("complex" in dtype and options.get("fused")):  # PyTorch has no such kernel
                sample = Sample(info, options, dtype)
                checks = {sample.dense: "Steps", sample.strided: "Steps"}
                if not sample.is_half:
                    checks |= dict.fromkeys((sample.from_pytorch, sample.to_pytorch), "State dicts")
                for check, kind in checks.items():
                    yield kind, f"{dtype} {check.__name__} {index}", check
    for index, makers in enumerate(info.scheduler_inputs):
        yield "Schedules", f"schedule {index}", partial(check_schedules, info, makers)
    for index, case in enumerate(info.optim_error_inputs_func(device="cpu", dtype=torch.float32)):
        yield "Errors", f"error {index}", partial(check_error, info, case)


def test_the_documented_cases_pass_and_no_others_fail():
    counts, failures, left_out = {}, {}, 0
    for info in common_optimizers.optim_db:
        for kind, name, check in cases_of(info):
            if info.name == "SparseAdam":
                left_out += 1
                continue
            counts.setdefault(kind, [0, 0])[0] += 1
            try:
                with warnings.catch_warnings(action="ignore"):
                    check()
                counts[kind][1] += 1
            except Exception as error:
                failures[info.name, name] = repr(error)

    text = COMPATIBILITY.read_text(encoding="utf-8").partition("## Optimizers")[2]
    text = text.partition("\n## ")[0]
    rows = re.findall(r"^\| `(\w+)` \| ([\d, ]+) \|", text, re.MULTILINE)
    listed = {(name, f"error {x}") for name, numbers in rows for x in numbers.split(", ")}
    assert {case: why for case, why in failures.items() if case not in listed} == {}
    assert listed == failures.keys()
    for kind, (total, passed) in counts.items():
        assert re.search(rf"^\| {kind} \|.*\| {total:,} \| {passed:,} \|$", text, re.MULTILINE)
    total, passed = np.sum(list(counts.values()), axis=0)
    assert passed / total >= 0.995
    assert f"{passed / total:.2%}" in text
    assert f"{left_out} cases of `SparseAdam` are left out" in text
