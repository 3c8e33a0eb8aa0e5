"""Forms that give the derivatives of another form, for compare.Call to hold against PyTorch's."""

import copy

import numpy as np
import torch
from torch.utils._pytree import tree_flatten, tree_unflatten

import c10lite
from compare import Call, Difference, attempt, describe, tensors_in
from convert import Converter


def noise(library, like, seed):
    """The same numbers in both libraries."""
    rng = np.random.default_rng(seed)
    values = rng.standard_normal(tuple(like.shape))
    if like.is_complex():
        values = values + 1j * rng.standard_normal(tuple(like.shape))
    return library.from_numpy(np.asarray(values)).to(like)


def inexact(library, result):
    tensors = [x for x in tensors_in(result) if isinstance(x, library.Tensor)]
    return [x for x in tensors if x.is_floating_point() or x.is_complex()]


def gradients(library, outputs, inputs, seed, create_graph=False):
    """For seeded gradients of the outputs, which it returns too. Nothing counts as zeros."""
    outputs = [output for output in outputs if output.requires_grad]
    given = [
        noise(library, x, seed + i).requires_grad_(create_graph) for i, x in enumerate(outputs)
    ]
    if not outputs:
        return [library.zeros_like(x) for x in inputs], given
    options = {"create_graph": create_graph, "materialize_grads": True}
    return list(library.autograd.grad(outputs, inputs, given, **options)), given


def first(library, function, variables):
    outputs = inexact(library, function(*[x.requires_grad_() for x in variables]))
    return [*(x.requires_grad for x in outputs), *gradients(library, outputs, variables, 0)[0]]


def second(library, function, variables):
    """With the first ones again, since they take another path when they are to be recorded."""
    outputs = inexact(library, function(*[x.requires_grad_() for x in variables]))
    firsts, given = gradients(library, outputs, variables, 0, create_graph=True)
    return [*firsts, *gradients(library, firsts, variables + given, 1000)[0]]


def forward(library, function, variables):
    forward_ad = library.autograd.forward_ad
    with forward_ad.dual_level():
        duals = [
            forward_ad.make_dual(x.clone(), noise(library, x, i)) for i, x in enumerate(variables)
        ]
        pairs = [forward_ad.unpack_dual(x) for x in inexact(library, function(*duals))]
    return [library.zeros_like(primal) if tangent is None else tangent for primal, tangent in pairs]


MODES = {"grad": first, "gradgrad": second, "jvp": forward}


class Problem:
    """A form as a function of those tensors of a sample that require grad."""

    def __init__(self, form, args, kwargs, is_in_place):
        self.form, self.is_in_place = form, is_in_place
        values, self.structure = tree_flatten((args, kwargs))
        self.varying = [i for i, x in enumerate(values) if getattr(x, "requires_grad", False)]
        self.values = [x.detach() if isinstance(x, torch.Tensor) else x for x in values]

    def function(self, library, values):
        def call(*variables):
            changed = dict(zip(self.varying, variables, strict=True))
            merged = [changed.get(i, value) for i, value in enumerate(values)]
            args, kwargs = tree_unflatten(merged, self.structure)
            if self.is_in_place:
                args = (args[0].clone(), *args[1:])
            if library is c10lite:
                c10lite.manual_seed(0)
            return self.form(library, *args, **kwargs)

        return call, [values[i].detach() for i in self.varying]

    def runs_in_torch(self):
        function, variables = self.function(torch, copy.deepcopy(self.values))
        variables = [x.requires_grad_() for x in variables]
        return not isinstance(attempt(lambda _: function(*variables), torch, (), {}), Exception)

    def call(self, mode):
        def form(library, *values):
            results = MODES[mode](library, *self.function(library, values))
            return [x if isinstance(x, bool) else x.detach().clone() for x in results]

        return Call(form, self.values, {})

    def passes_no_gradient(self):
        """By PyTorch's convention for a draw, which finite differences would contradict."""
        results = attempt(first, torch, self.function(torch, copy.deepcopy(self.values)), {})
        if isinstance(results, Exception):
            return False
        return not any(x.any() for x in results if isinstance(x, torch.Tensor))

    def check(self, mode, is_random):
        """Where PyTorch has no derivative, or other random numbers, finite differences judge."""
        call = self.call(mode)
        if not (call.torch_raised or is_random) or isinstance(call.ours, Exception):
            return call.check()
        if mode == "jvp" and not is_random and self.passes_no_gradient():
            if any((tangent != 0).any() for tangent in call.ours):
                raise Difference("a tangent where PyTorch passes no gradient", True)
            return None
        function, variables = self.function(c10lite, Converter()(self.values))
        variables = [x.clone().requires_grad_() for x in variables]
        try:
            if mode == "gradgrad":
                c10lite.autograd.gradgradcheck(function, variables, fast_mode=True)
            else:
                options = {"fast_mode": True, "check_forward_ad": mode == "jvp"}
                c10lite.autograd.gradcheck(function, variables, **options)
        except Exception as error:
            is_wrong = isinstance(error, c10lite.autograd.GradcheckError)
            raise Difference(f"finite differences: {describe(error)}", is_wrong) from None
        return None
