"""Runs the samples and error cases of PyTorch's module_db in both libraries.

The test holds the outcome against docs/compatibility.md. As a program, it runs the classes named.
"""

import copy
import inspect
import io
import re
import sys
import warnings
from collections import Counter
from fnmatch import fnmatch
from functools import cached_property

import pytest
import torch
from torch.nn.utils.rnn import PackedSequence
from torch.testing._comparison import default_tolerances
from torch.testing._internal.common_modules import FunctionInput, ModuleInput, module_db
from torch.utils._pytree import tree_leaves, tree_map

import c10lite
from compare import Difference, attempt, describe, errors, is_close, mismatch, widened
from convert import Converter, name_of, to_torch
from run import COMPATIBILITY, LEAST_OVERALL, Failure

ENTRIES = {entry.module_cls.__name__: entry for entry in module_db}
COMMON_ATTRIBUTES = vars(torch.nn.Module()).keys()
BASES = {"Module", "RNNBase", "RNNCellBase", *vars(c10lite.nn.modules.container)}
ATTENTION = "`nn.MultiheadAttention`, `nn.Transformer*`"
# Patterns for the failures that the documentation lists as known gaps, by how its rows begin.
KNOWN_GAPS = {
    "`nn.ConvTranspose*`": r"ConvTranspose.d \[complex32 .* not implemented for complex32..",
    "`nn.KLDivLoss`": r"KLDivLoss .* WRONG the gradient of argument 1 is NaN for 0",
    ATTENTION: r"(Multihead|Transformer)\w* \[float32 .* WRONG "
    r"the gradient of \S*in_proj_weight is off by under 1e-5 of its largest element",
}


def unpickled(value):
    torch.save(value, file := io.BytesIO())
    return c10lite.load(io.BytesIO(file.getvalue()), weights_only=False)


class SampleConverter(Converter):
    """A module or a function of PyTorch becomes ours."""

    def __call__(self, value):
        if isinstance(value, PackedSequence):
            return c10lite.nn.utils.rnn.PackedSequence(*map(self, value))
        if isinstance(value, torch.nn.Module) or inspect.isroutine(value):
            return unpickled(value)
        return super().__call__(value)

    def copy_of(self, theirs):
        return super().copy_of(theirs).detach().requires_grad_(theirs.requires_grad)


def arguments(given, library, change=lambda x: x):
    """Fresh leaves, so that a sample can be used again. A tensor that comes twice still does."""
    copies = {}

    def leaf(value):
        if not isinstance(value, torch.Tensor):
            return value
        fresh = change(value.detach().clone()).requires_grad_(value.requires_grad)
        return copies.setdefault(id(value), fresh)

    theirs = tree_map(leaf, (given.args, given.kwargs))
    return theirs if library is torch else SampleConverter()(theirs)


def construct(library, name, sample):
    args, kwargs = arguments(sample.constructor_input, library)
    return getattr(library.nn, name)(*args, **kwargs)


def call(library, module, sample):
    args, kwargs = arguments(sample.forward_input, library)
    return module(*args, **kwargs)


def outcome(library, module, sample, change=lambda x: x):
    """The results, the gradients, and the arguments and state after the call, by name."""
    args, kwargs = arguments(sample.forward_input, library, change)
    results = tree_leaves(module(*args, **kwargs))
    given = [x for x in tree_leaves((args, kwargs)) if isinstance(x, library.Tensor)]
    named = {f"argument {i}": x for i, x in enumerate(given)} | dict(module.named_parameters())
    found = {f"result {i}": x for i, x in enumerate(results)} | named | dict(module.named_buffers())
    roots = [x for x in results if x is not None and x.requires_grad]
    if roots:
        seeds = [seed_for(x) for x in roots]
        leaves = {name: x for name, x in named.items() if x.requires_grad}
        seeds = seeds if library is torch else Converter()(seeds)
        gradients = library.autograd.grad(roots, [*leaves.values()], seeds, allow_unused=True)
        found |= {f"the gradient of {name}": x for name, x in zip(leaves, gradients, strict=True)}
    if library is torch:
        return {name: x.detach() for name, x in found.items() if x is not None}
    return {name: to_torch(x) for name, x in found.items() if x is not None}


def seed_for(result):
    """Quarters, which every dtype holds exactly."""
    generator = torch.Generator().manual_seed(0)
    quarters = torch.randint(-4, 5, tuple(result.shape), generator=generator) / 4
    return quarters.to(getattr(torch, name_of(result.dtype)))


def require_equal(what, ours, theirs):
    if ours != theirs:
        raise Difference(f"{what} is {ours}, not {theirs}")


def check_structure(ours, theirs):
    require_equal("the repr", repr(ours), repr(theirs))
    require_equal("the state", list(ours.state_dict()), list(theirs.state_dict()))
    for name, value in vars(theirs).items():
        is_plain = isinstance(value, int | float | str | tuple | None)
        if is_plain and name[0] != "_" and name not in COMMON_ATTRIBUTES:
            require_equal(name, getattr(ours, name, "missing"), value)


def jittered(value):
    """In float64, and moved by up to 2 ULP of float32."""
    if widened(value).dtype == value.dtype:
        return value
    steps = torch.randint(3, value.shape, dtype=torch.float64) - 1
    return widened(value) * (1 + 2 * torch.finfo(torch.float32).eps * steps)


class Exact:
    """PyTorch's outcome in float64, which is computed only if something differs."""

    def __init__(self, module, sample):
        self.module, self.sample = module, sample
        self.state = {key: tensor.clone() for key, tensor in module.state_dict().items()}

    def outcome(self, change):
        wide = copy.deepcopy(self.module)
        wide.load_state_dict(tree_map(change, self.state), assign=True)
        return outcome(torch, wide._apply(widened), self.sample, change)

    @cached_property
    def outcomes(self):
        with torch.random.fork_rng():
            return [self.outcome(change) for change in [widened] + [jittered] * 8]

    def settles(self, name, ours, theirs):
        """By the rule that the ops have, in compare.Call.is_nearer."""
        exact, *moved = (each[name] for each in self.outcomes)
        allowed = torch.stack([errors(x, exact) for x in (theirs, *moved)]).nan_to_num(0, 0).amax(0)
        rtol, atol = default_tolerances(theirs.dtype)
        agrees = is_close(ours, theirs, rtol, atol) | is_close(ours, exact, rtol, atol)
        return bool((agrees | (errors(ours, exact) <= allowed)).all())


def summarize(ours, theirs):
    """How two tensors differ, in words that bound a known gap."""
    if not mismatch(ours, theirs.masked_fill(ours.isnan() & (theirs == 0), torch.nan)):
        return "is NaN for 0"
    if errors(ours, theirs).max() <= 1e-5 * theirs.abs().max():
        return "is off by under 1e-5 of its largest element"
    return f"differs: {mismatch(ours, theirs)}"


def check_outcome(ours, theirs, exact):
    require_equal("what there is", list(ours), list(theirs))
    problems = []
    for name, expected in theirs.items():
        require_equal(name, *((x.shape, x.dtype) for x in (ours[name], expected)))
        if mismatch(ours[name], expected) and not exact.settles(name, ours[name], expected):
            problems.append(f"{name} {summarize(ours[name], expected)}")
    if problems:
        raise Difference("; ".join(problems))


def turn_off_dropout(module):
    """The libraries draw other random numbers."""
    for each in module.modules():
        if "Dropout" in type(each).__name__:
            each.p = 0.0
        elif isinstance(getattr(each, "dropout", None), float):
            each.dropout = 0.0


def check_sample(name, sample, dtype, is_training, is_unpickled):
    ours, theirs = (construct(library, name, sample) for library in (c10lite, torch))
    check_structure(ours, theirs)
    for library, module in ((c10lite, ours), (torch, theirs)):
        module.to(getattr(library, name_of(dtype))).train(is_training)
        turn_off_dropout(module)
        if name.startswith("Lazy"):
            call(library, module, sample)
    for tensor in theirs.state_dict().values():  # since norms start as the identity
        if tensor.is_floating_point():
            tensor.mul_(torch.rand_like(tensor) + 0.5).add_(torch.rand_like(tensor) / 16)
    if is_unpickled:
        ours = unpickled(theirs)
    else:
        ours.load_state_dict(Converter()(theirs.state_dict()))
    exact = Exact(theirs, sample)
    check_outcome(outcome(c10lite, ours, sample), outcome(torch, theirs, sample), exact)
    check_structure(ours, theirs)


def check_error(name, case):
    def provoke(library):
        module = construct(library, name, case.module_error_input)
        if case.error_on.name == "FORWARD_ERROR":
            call(library, module, case.module_error_input)

    ours, theirs = (attempt(provoke, library, (), {}) for library in (c10lite, torch))
    assert isinstance(theirs, case.error_type), theirs
    if not isinstance(ours, case.error_type):
        done = "raises nothing" if ours is None else f"raises {describe(ours)}"
        raise Difference(f"{done}, where PyTorch raises {describe(theirs)}", False)


def cases(name):
    """Each one's name, with a check and its arguments."""
    entry = ENTRIES[name]
    torch.manual_seed(0)
    for dtype in sorted(entry.dtypes, key=str):
        for mode, is_training in (("train", True), ("eval", False)):
            samples = entry.module_inputs_func(entry, "cpu", dtype, True, is_training)
            for i, sample in enumerate(samples):
                is_unpickled = dtype == torch.float32 and is_training and i % 2 == 0
                options = (sample, dtype, is_training, is_unpickled)
                yield f"{name_of(dtype)} {mode} {i}", check_sample, options
    if entry.module_error_inputs_func:
        for i, case in enumerate(entry.module_error_inputs_func(entry, "cpu", dtype, False, True)):
            yield f"error {i}", check_error, (case,)


def run(names):
    counts, failures = Counter(), []
    with warnings.catch_warnings(action="ignore"):
        for name in names:
            for case, check, options in cases(name):
                counts[name] += 1
                try:
                    check(name, *options)
                except Difference as difference:
                    failures.append(Failure(name, case, difference.text, difference.is_silent))
                except Exception as error:
                    failures.append(Failure(name, case, f"raises {describe(error)}", False))
    return counts, failures


def section():
    return COMPATIBILITY.read_text(encoding="utf-8").partition("\n## Modules")[2].split("\n## ")[0]


def test_module_db():
    names = [name for name in ENTRIES if hasattr(c10lite.nn, name)]
    counts, failures = run(names)
    gaps = {row: [x for x in failures if re.fullmatch(p, str(x))] for row, p in KNOWN_GAPS.items()}
    known = [failure for found in gaps.values() for failure in found]
    assert not "\n".join(str(x) for x in failures if x not in known)
    assert 1 - len(failures) / counts.total() >= LEAST_OVERALL
    del gaps[ATTENTION]  # PyTorch's rounding, and so this count, depends on the processor
    figures = [
        f"{len(names)} of the {len(ENTRIES)} classes",
        f"{counts.total():,} cases, over {LEAST_OVERALL:.1%} pass",
        *(f"| {row} | {len(found)} |" for row, found in gaps.items()),
    ]
    assert [figure for figure in figures if figure not in section()] == []


def test_only_the_listed_classes_are_left_out():
    patterns = re.findall(r"`nn\.([\w*]+)`", re.search(r"^Left out.*", section(), re.M)[0])
    theirs = set(torch.nn.modules.__all__)
    listed = {name for name in theirs if any(fnmatch(name, each) for each in patterns)}
    assert {name for name in theirs if not hasattr(c10lite.nn, name)} == listed


# For the classes and options that module_db has no sample of: by the arguments of the call.
FURTHER_SAMPLES = {
    "x": """Identity(3); Flatten(0, 1); Unflatten(1, (2, -1)); Hardsigmoid(); RReLU(0.25, 0.25);
        Dropout(); Dropout2d(); Dropout3d(); AlphaDropout(); FeatureAlphaDropout(0.2, True);
        ChannelShuffle(2); PixelShuffle(2); PixelUnshuffle(2); Unfold((2, 3), 2, 1, 3);
        Upsample(5); Upsample(None, (1.5, 2), 'bicubic', True, True); UpsamplingNearest2d(None, 2);
        UpsamplingBilinear2d((3, 9)); SyncBatchNorm(4, momentum=None); LazyLinear(2);
        LazyBatchNorm2d(bias=False); LazyInstanceNorm2d();
        Conv2d(4, 2, 3, 2, 1, 1, 2, False, 'reflect');
        Conv2d(4, 2, (4, 3), 1, 'same', (1, 2), padding_mode='circular');
        Conv2d(4, 2, 2, 1, 'valid', padding_mode='replicate');
        ConvTranspose2d(4, 6, 3, 3, 1, 2, 2, False, 2); MaxPool2d(2, return_indices=True)""",
    "x[0]": "Dropout1d(); LazyBatchNorm1d(); LazyInstanceNorm1d(); Fold((3, 3), (1, 2))",
    "x[None]": "LazyBatchNorm3d(); LazyInstanceNorm3d()",
    "x, (3, 2, 14, 13)": "ConvTranspose2d(4, 2, 3, 2); LazyConvTranspose2d(2, 3, 2)",
    "x, x.sin()": "CosineSimilarity(); CosineSimilarity(-1, 0.1); PairwiseDistance(1, 0.1, True)",
    "x, x.sin(), x.cos()": """TripletMarginLoss(2, 1, swap=True); TripletMarginWithDistanceLoss();
        TripletMarginWithDistanceLoss(distance_function=torch.nn.CosineSimilarity(), swap=True)""",
    "*F.max_pool1d(x[0], 2, return_indices=True)": "MaxUnpool1d(2)",
    "*F.max_pool2d(x, 4, 3, return_indices=True), (6, 5)": "MaxUnpool2d(4, 3)",
    "*F.max_pool3d(x, 2, 2, 1, return_indices=True)": "MaxUnpool3d(2, 2, 1)",
    "ids.view(2, 3)": "EmbeddingBag(6, 3); EmbeddingBag(6, 3, 0.5, 1, mode='max', padding_idx=5)",
    "ids, ids[:3], x[0, 0, 0]": "EmbeddingBag(6, 3, mode='sum')",
    "x[0, 0], ids": "AdaptiveLogSoftmaxWithLoss(6, 7, [2, 5], 2.0, True); NLLLoss2d()",
    "x[0, 0, 0], ids[4]": "AdaptiveLogSoftmaxWithLoss(6, 7, [2], 2.0)",
}
FURTHER_CASES = [
    (*layer.strip().removesuffix(")").split("(", 1), given)
    for given, layers in FURTHER_SAMPLES.items()
    for layer in layers.split(";")
]


@pytest.mark.filterwarnings("ignore:.*deprecated")
@pytest.mark.parametrize(("name", "options", "given"), FURTHER_CASES)
def test_further_samples(name, options, given):
    torch.manual_seed(0)
    names = {"torch": torch, "F": torch.nn.functional, "FunctionInput": FunctionInput}
    names |= {"x": torch.randn(3, 4, 6, 6, requires_grad=True), "ids": torch.arange(6)}
    sample = ModuleInput(*(eval(f"FunctionInput({text})", names) for text in (options, given)))
    for is_training, is_unpickled in ((True, False), (False, True)):
        check_sample(name, sample, torch.float32, is_training, is_unpickled)


def test_every_layer_is_tried():
    tried = {*ENTRIES, *(name for name, _, _ in FURTHER_CASES)}
    # The samples of Transformer run this one.
    assert set(c10lite.nn.modules.__all__) - tried - BASES <= {"TransformerDecoder"}


def test_classes_are_where_pytorch_has_them_with_its_arguments():
    def facts(library, name):
        cls = getattr(library.nn, name)
        parameters = [
            p for x in (cls.__init__, cls.forward) for p in inspect.signature(x).parameters.values()
        ]
        bases = {base.__name__ for base in cls.__mro__} & set(torch.nn.modules.__all__)
        return cls.__module__.partition(".")[2], bases, [(p.name, p.kind) for p in parameters]

    names = set(c10lite.nn.modules.__all__) - BASES - {"RNN"}  # PyTorch's takes *args
    assert {x: facts(c10lite, x) for x in names} == {x: facts(torch, x) for x in names}


if __name__ == "__main__":
    counts, failures = run(sys.argv[1:] or [x for x in ENTRIES if hasattr(c10lite.nn, x)])
    print(*failures, f"{len(counts)} classes, {counts.total()} cases", sep="\n")
    sys.exit(bool(failures))
