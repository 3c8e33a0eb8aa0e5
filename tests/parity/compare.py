"""Runs one call in both libraries, and says how the outcomes differ."""

import copy
import warnings
from dataclasses import dataclass

import torch
from torch.testing._comparison import default_tolerances
from torch.utils._pytree import tree_map

import c10lite
from convert import Converter, name_of, share_storage, to_torch


@dataclass
class Difference(Exception):
    """`is_silent` means that c10lite gave a result, and that it is not PyTorch's."""

    text: str
    is_silent: bool = True


def attempt(form, library, args, kwargs):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return form(library, *args, **kwargs)
        except Exception as error:
            return error


def describe(error):
    return f"{type(error).__name__}({str(error).partition(chr(10))[0][:160]!r})"


def errors(values, exact):
    """Of each element. Equal infinities and NaNs have none."""
    wide = torch.complex128 if exact.is_complex() else torch.float64
    values, exact = values.to(wide), exact.to(wide)
    agree = (values == exact) | (values.isnan() & exact.isnan())
    return (values - exact).abs().masked_fill(agree, 0).nan_to_num(torch.inf, torch.inf)


def is_close(values, expected, rtol, atol):
    return errors(values, expected) <= atol + rtol * errors(
        expected, torch.zeros_like(expected)
    ).nan_to_num(0, 0)


def widened(value):
    if isinstance(value, torch.Tensor) and (value.is_floating_point() or value.is_complex()):
        return value.to(torch.complex128 if value.is_complex() else torch.float64)
    if isinstance(value, torch.dtype) and value.is_floating_point:
        return torch.float64
    return value


def tensors_in(result):
    return list(result) if isinstance(result, (list, tuple)) else [result]


class Call:
    """One form with one sample. It works on copies, so that the sample can be used again.

    `judge(ours, theirs, call)` may stand in for the comparison of values; it returns None to leave
    that be. `tolerances` has those of PyTorch's that differ from its defaults, by dtype.
    """

    def __init__(self, form, args, kwargs, judge=None, tolerances=None):
        self.form, self.judge, self.tolerances = form, judge, tolerances or {}
        self.args, self.kwargs = args, kwargs
        self.was_judged_in_float64 = False
        their_arguments = copy.deepcopy((args, kwargs))
        converter = Converter()
        self.ours = attempt(
            lambda library: self.call_ours(converter, their_arguments), None, (), {}
        )
        self.inputs = converter.pairs
        self.theirs = attempt(form, torch, *their_arguments)

    def call_ours(self, converter, their_arguments):
        args, kwargs = converter(their_arguments)
        return self.form(c10lite, *args, **kwargs)

    @property
    def torch_raised(self):
        return isinstance(self.theirs, Exception)

    def check(self):
        """Raises a Difference if there is one."""
        ours, theirs = self.ours, self.theirs
        if self.torch_raised:
            if not isinstance(ours, Exception):
                raise Difference(f"gives a result where PyTorch raises {describe(theirs)}", False)
            if not isinstance(ours, type(theirs)):
                raise Difference(f"raises {describe(ours)}, not {describe(theirs)}", False)
            return
        if isinstance(ours, Exception):
            raise Difference(f"raises {describe(ours)}", False)
        if len(tensors_in(ours)) != len(tensors_in(theirs)):
            raise Difference(f"gives {len(tensors_in(ours))} results")
        for field in getattr(type(theirs), "__match_args__", ()):
            if not hasattr(ours, field):
                raise Difference(f"the result has no field {field!r}", False)
        for i, pair in enumerate(zip(tensors_in(ours), tensors_in(theirs), strict=True)):
            self.check_result(i, *pair)
        self.check_inputs()

    def check_result(self, position, ours, theirs):
        if not isinstance(theirs, torch.Tensor):
            if type(ours) is not type(theirs) or ours != theirs:
                raise Difference(f"gives {ours!r}, not {theirs!r}")
            return
        if not isinstance(ours, c10lite.Tensor):
            raise Difference(f"gives a {type(ours).__name__}, not a tensor")
        for what, mine, expected in (
            ("shape", tuple(ours.shape), tuple(theirs.shape)),
            ("dtype", name_of(ours.dtype), name_of(theirs.dtype)),
            ("is_meta", ours.is_meta, theirs.is_meta),
        ):
            if mine != expected:
                raise Difference(f"result {position} has {what} {mine}, not {expected}")
        self.check_aliasing(ours, theirs)
        if not theirs.is_meta:
            self.check_values(position, to_torch(ours), theirs.resolve_conj().resolve_neg())

    def check_aliasing(self, ours, theirs):
        if theirs.is_conj():  # a lazy view, for which c10lite has a copy
            return
        for their_input, our_input in self.inputs:
            if (theirs is their_input) != (ours is our_input):
                raise Difference(f"is{' not' * (ours is not our_input)} its argument itself")
            shares = share_storage(theirs, their_input)
            if theirs.numel() and shares != share_storage(ours, our_input):
                raise Difference(f"is a {'copy' if shares else 'view'}")
            if theirs.numel() and shares and layout(ours) != layout(theirs):
                raise Difference(f"is a view with {layout(ours)}, not {layout(theirs)}")

    def check_values(self, position, ours, theirs):
        verdict = self.judge and self.judge(ours, theirs, self)
        if verdict is not None:
            if not verdict:
                raise Difference(f"result {position} breaks its op's rule: {ours}")
            return
        problem = mismatch(ours, theirs, **self.tolerances.get(theirs.dtype, {}))
        if problem and not self.is_nearer(position, ours, theirs):
            raise Difference(f"result {position}: {problem}")

    def is_nearer(self, position, ours, theirs):
        """float64 settles each element that differs: ours must be close to that, or the nearer."""
        if theirs.dtype in (torch.float64, torch.complex128) or widened(theirs) is theirs:
            return False
        exact = attempt(
            self.form, torch, *tree_map(widened, copy.deepcopy((self.args, self.kwargs)))
        )
        if isinstance(exact, Exception):
            return False
        exact = tensors_in(exact)[position].resolve_conj()
        self.was_judged_in_float64 = True
        rtol, atol = default_tolerances(theirs.dtype)
        tolerance = self.tolerances.get(theirs.dtype, {"rtol": rtol, "atol": atol})
        their_errors = errors(theirs, exact)
        is_nearer = (errors(ours, exact) <= their_errors) & (their_errors < torch.inf)
        is_right = is_close(ours, exact.to(theirs.dtype), **tolerance)
        passes = is_close(ours, theirs, **tolerance) | is_right | is_nearer
        if passes.all():
            return True
        return bool((passes | (errors(ours, exact) <= self.sensitivity(position, exact))).all())

    def sensitivity(self, position, exact):
        """How far each element moves with the inputs' rounding, as a sum that cancels does."""
        generator = torch.Generator().manual_seed(0)

        def jittered(value):
            if not isinstance(value, torch.Tensor) or widened(value) is value:
                return widened(value)
            steps = torch.randint(3, value.shape, generator=generator, dtype=torch.float64) - 1
            return widened(value) * (1 + 2 * torch.finfo(torch.float32).eps * steps)

        moves = torch.zeros(exact.shape, dtype=torch.float64)
        for _ in range(8):
            moved = attempt(
                self.form, torch, *tree_map(jittered, copy.deepcopy((self.args, self.kwargs)))
            )
            if (
                not isinstance(moved, Exception)
                and tensors_in(moved)[position].shape == exact.shape
            ):
                moves = moves.maximum(errors(tensors_in(moved)[position], exact).nan_to_num(0, 0))
        return moves

    def check_inputs(self):
        """An argument changes only where PyTorch changes it."""
        for theirs, ours in self.inputs:
            is_result = any(share_storage(theirs, x) for x in self.their_tensors())
            if (
                not is_result
                and not theirs.is_meta
                and (problem := mismatch(to_torch(ours), theirs))
            ):
                raise Difference(f"an argument differs afterwards: {problem}")

    def their_tensors(self):
        return [x for x in tensors_in(self.theirs) if isinstance(x, torch.Tensor)]


def layout(tensor):
    strides = [step for step, size in zip(tensor.stride(), tensor.shape, strict=True) if size > 1]
    return f"strides {strides} and offset {tensor.storage_offset()}"


def mismatch(ours, theirs, **tolerance):
    """What torch.testing finds, or None."""
    if theirs.dtype == torch.complex32:
        ours, theirs = torch.view_as_real(ours), torch.view_as_real(theirs.resolve_conj())
    if torch.equal(ours, theirs):
        return None
    try:
        torch.testing.assert_close(ours, theirs, equal_nan=True, **tolerance)
    except AssertionError as error:
        return " ".join(str(error).split())
    return None
