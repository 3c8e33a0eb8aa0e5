"""Holds each op's value, gradient and tangent against float64, in every floating-point dtype.

The samples are op_db's, made awkward: with tiny or large elements, with numbers that a narrow
dtype cannot hold, and with operands of uint8. PyTorch in float64 is the judge, on the same inputs.
"""

import copy
from itertools import islice

import torch
from torch.testing._internal.opinfo.core import BinaryUfuncInfo
from torch.utils._pytree import tree_flatten, tree_unflatten

import c10lite
from compare import Difference, attempt, describe
from convert import Converter, name_of, to_torch
from derivatives import inexact
from judges import attention_dropout

DTYPES = [torch.float16, torch.bfloat16, torch.float32, torch.float64]
SAMPLES_PER_OP = 6
NUMBERS = [0.999, 1 - 1e-9, 1e-9, 1e5]
SCALES = {"tiny": 2.0**-11, "large": 2.0**7}  # squares leave float16's range
LARGEST_JUDGED = 1e30  # nearer to float32's limit, a step may overflow where the result does not

# The derivatives of these read the result, as PyTorch's do, so that a program may overwrite the
# input. A slope is then only as good as the rounding of the result allows.
READ_THEIR_RESULT = {
    *("exp", "exp2", "expm1", "sqrt", "rsqrt", "reciprocal", "tan", "tanh", "sigmoid"),
    *("softmax", "log_softmax", "special.softmax", "special.log_softmax", "nn.functional.softmin"),
    "nn.functional.scaled_dot_product_attention",
}


def is_real(value):
    return isinstance(value, torch.Tensor) and value.is_floating_point()


def parts(tensor):
    tensor = tensor.detach().resolve_conj()
    return torch.view_as_real(tensor) if tensor.is_complex() else tensor


def largest(tensor):
    return tensor.max().item() if tensor.numel() else 0


def spread_out(samples):
    """A few that have elements, from all parts of the list."""
    full = [
        x for x in samples if (is_real(x.input) and x.input.numel()) or isinstance(x.input, list)
    ]
    return islice(full, 0, None, max(1, len(full) // SAMPLES_PER_OP))


def variations(entry, values):
    """Lists like `values`, by name."""

    def replaced(position, value):
        return [value if i == position else old for i, old in enumerate(values)]

    tensors = [i for i, value in enumerate(values) if is_real(value)]
    yield "as it is", values
    for name, scale in SCALES.items():
        yield name, [value * scale if is_real(value) else value for value in values]
    operands = tensors if isinstance(entry, BinaryUfuncInfo) or entry.name == "lerp" else []
    for i in operands + [i for i, value in enumerate(values) if isinstance(value, float)]:
        for number in NUMBERS:
            yield f"argument {i} is {number}", replaced(i, number)
    for i in tensors if len(tensors) > 1 else []:
        narrow = (torch.arange(values[i].numel()) * 37 % 100 + 150).to(torch.uint8)
        yield f"argument {i} is uint8", replaced(i, narrow.view(values[i].shape))


def weights(library, like, seed):
    """Few bits each, so the same in every dtype."""
    steps = library.arange(like.numel(), device=like.device) * 7 + seed
    return ((steps % 13 - 6.5) / 8).to(like.dtype).view(like.shape)


def value(library, function, variables):
    return inexact(library, function(*variables))


def gradient(library, function, variables):
    outputs = inexact(library, function(*[x.requires_grad_() for x in variables]))
    given = [weights(library, x, i) for i, x in enumerate(outputs)]
    return library.autograd.grad(outputs, variables, given, materialize_grads=True)


def tangent(library, function, variables):
    """Along the first tensor alone, since the parts from several are rounded before their sum."""
    forward_ad = library.autograd.forward_ad
    with forward_ad.dual_level():
        dual = forward_ad.make_dual(variables[0].clone(), weights(library, variables[0], 0))
        pairs = map(forward_ad.unpack_dual, inexact(library, function(dual, *variables[1:])))
        return [library.zeros_like(primal) if slope is None else slope for primal, slope in pairs]


MODES = {"value": value, "gradient": gradient, "tangent": tangent}


class Trial:
    """One variation of a sample in one dtype."""

    def __init__(self, entry, form, structure, values, varying, dtype):
        self.entry, self.form, self.structure, self.dtype = entry, form, structure, dtype
        self.values = [x.to(dtype) if is_real(x) else x for x in values]
        self.varying = [i for i in varying if is_real(values[i])]
        self.wide_values = [
            x.double() if is_real(x) or (i in varying and isinstance(x, torch.Tensor)) else x
            for i, x in enumerate(self.values)
        ]

    def run(self, library, mode, values):
        values = copy.deepcopy(values) if library is torch else Converter()(values)

        def function(*variables):
            changed = dict(zip(self.varying, variables, strict=True))
            merged = [changed.get(i, old) for i, old in enumerate(values)]
            args, kwargs = tree_unflatten(merged, self.structure)
            return self.form(library, *args, **kwargs)

        variables = [values[i].detach() for i in self.varying]
        return attempt(MODES[mode], library, (function, variables), {})

    def check(self, mode):
        """Whether there was something to judge. Raises a Difference."""
        narrow = self.run(torch, "value", self.values)
        if isinstance(narrow, Exception) or not narrow:
            return False
        wide = self.run(torch, "value", self.wide_values)
        if isinstance(wide, Exception) or len(wide) != len(narrow):  # some results stay uint8
            return False
        exact = wide if mode == "value" else self.run(torch, mode, self.wide_values)
        if isinstance(exact, Exception) or not exact:
            return False
        ours = self.run(c10lite, mode, self.values)
        if isinstance(ours, Exception):
            raise Difference(f"raises {describe(ours)}", False)
        for position, (mine, wanted) in enumerate(zip(ours, exact, strict=True)):
            self.check_result(mode, position, parts(to_torch(mine.detach())), parts(wanted))
        return True

    def check_result(self, mode, position, ours, exact):
        limits = max(torch.finfo(self.dtype), torch.finfo(ours.dtype), key=lambda x: x.eps)
        is_judged = exact.abs() < min(limits.max, LARGEST_JUDGED)

        def errors_of(values):
            return (values.double() - exact).abs().nan_to_num(nan=torch.inf).where(is_judged, 0)

        sizes = exact.abs().where(is_judged, 0) + limits.tiny
        step_error = torch.finfo(torch.promote_types(self.dtype, torch.float32)).eps
        # One rounding, or two for a derivative, and the errors of steps in at least float32.
        allowed = 2 * limits.eps * sizes + 64 * step_error * largest(sizes)
        excess = errors_of(ours) - allowed
        if largest(excess) <= 0:
            return
        if mode != "value" and largest(excess) <= 64 * step_error * self.cancelling_terms():
            return
        for values in self.references(mode):
            theirs = self.run(torch, mode, values)
            if not isinstance(theirs, Exception) and largest(excess) <= 4 * largest(
                errors_of(parts(theirs[position]))
            ):
                return
        found, wanted = (x.flatten()[excess.argmax()].item() for x in (ours, exact))
        raise Difference(f"result {position} has {found!r}, not {wanted!r}")

    def cancelling_terms(self):
        """The size of the terms in a slope that is nearly 0, as that of x / abs(x) is."""
        results = self.run(torch, "value", self.wide_values)
        inputs = [largest(self.wide_values[i].abs()) for i in self.varying]
        return max(largest(x.abs().nan_to_num(0, 0)) for x in results) / (min(inputs) or 1)

    def references(self, mode):
        """Arguments for which PyTorch's error shows how badly the problem is conditioned."""
        if self.dtype != torch.float64:
            yield [x.float() if is_real(x) else x for x in self.wide_values]
        if self.entry.name in READ_THEIR_RESULT and mode != "value":
            yield self.values


def trials(entry, form):
    """Each with a name."""
    torch.manual_seed(0)
    differentiable = entry.supports_autograd
    samples = list(entry.sample_inputs("cpu", torch.float64, requires_grad=differentiable))
    for number, sample in enumerate(spread_out(samples)):
        values, structure = tree_flatten(((sample.input, *sample.args), sample.kwargs))
        varying = [
            i
            for i, x in enumerate(values)
            if is_real(x) and (x.requires_grad or not differentiable)
        ]
        values = [x.detach() if is_real(x) else x for x in values]
        for name, changed in variations(entry, values):
            if attention_dropout(*tree_unflatten(changed, structure)):
                continue
            for dtype in DTYPES:
                trial = Trial(entry, form, structure, changed, varying, dtype)
                if trial.varying:
                    yield f"{name_of(dtype)} {number}, {name}", trial
