"""Pruning: a forward pre-hook makes `weight` the product of `weight_orig` and `weight_mask`.

An amount is a number of entries or slices, or as a float, a share of those not yet pruned.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from numbers import Integral, Real
from typing import Any, ClassVar, TypeVar

from ... import _ops
from ..._tensor.tensor import Tensor
from ..._threads.grad_mode import no_grad
from ..modules.module import Module
from ._recomputed import pop_hook, restore
from .convert_parameters import parameters_to_vector

__all__ = [
    "BasePruningMethod",
    "CustomFromMask",
    "Identity",
    "L1Unstructured",
    "LnStructured",
    "PruningContainer",
    "RandomStructured",
    "RandomUnstructured",
    "custom_from_mask",
    "global_unstructured",
    "identity",
    "is_pruned",
    "l1_unstructured",
    "ln_structured",
    "random_structured",
    "random_unstructured",
    "remove",
]

_Module = TypeVar("_Module", bound=Module)


def _scores_for(tensor: Tensor, scores: Tensor | None) -> Tensor:
    if scores is not None and scores.shape != tensor.shape:
        raise AssertionError(
            f"prune: the scores have shape {list(scores.shape)}, not {list(tensor.shape)}"
        )
    return tensor if scores is None else scores


class BasePruningMethod(ABC):
    """A subclass defines `compute_mask`, and a PRUNING_TYPE, which says what that is shown.

    "unstructured" sees the remaining entries, "structured" the remaining slices along its `dim`,
    and "global" the whole tensor.
    """

    PRUNING_TYPE: ClassVar[str]
    _tensor_name: str

    @abstractmethod
    def compute_mask(self, t: Tensor, default_mask: Tensor) -> Tensor:
        """A copy of default_mask with more zeros, chosen by the scores t."""

    def apply_mask(self, module: Module) -> Tensor:
        original: Tensor = getattr(module, f"{self._tensor_name}_orig")
        mask: Tensor = getattr(module, f"{self._tensor_name}_mask")
        return original * mask.to(original.dtype)

    def __call__(self, module: Module, inputs: Any) -> None:
        setattr(module, self._tensor_name, self.apply_mask(module))

    @classmethod
    def apply(
        cls,
        module: Module,
        name: str,
        *args: Any,
        importance_scores: Tensor | None = None,
        **kwargs: Any,
    ) -> BasePruningMethod:
        """Prunes the parameter by cls(*args, **kwargs), after whatever has pruned it before."""
        method = cls(*args, **kwargs)
        method._tensor_name = name
        hooks = module._forward_pre_hooks
        earlier = [x for x in hooks.values() if getattr(x, "_tensor_name", None) == name]
        tensor = getattr(module, name) if earlier else module.get_parameter(name)
        if earlier:
            method = PruningContainer(*_steps(earlier[0]), method)
        with no_grad():
            default = getattr(module, f"{name}_mask").clone() if earlier else _ops.ones_like(tensor)
            mask = method.compute_mask(_scores_for(tensor, importance_scores), default)
        if earlier:
            pop_hook(hooks, BasePruningMethod, "_tensor_name", name)
        else:
            module.register_parameter(f"{name}_orig", tensor)
            del module._parameters[name]
        module.register_buffer(f"{name}_mask", mask)
        method(module, ())
        module.register_forward_pre_hook(method)
        return method

    def prune(
        self, t: Tensor, default_mask: Tensor | None = None, importance_scores: Tensor | None = None
    ) -> Tensor:
        """A pruned copy of a tensor."""
        mask = _ops.ones_like(t) if default_mask is None else default_mask
        return t * self.compute_mask(_scores_for(t, importance_scores), mask)

    def remove(self, module: Module) -> None:
        parameter = module.get_parameter(f"{self._tensor_name}_orig")
        parameter.data = self.apply_mask(module).detach()
        restore(module, self._tensor_name, parameter, "_orig", "_mask")


def _steps(method: BasePruningMethod) -> Iterable[BasePruningMethod]:
    return method if isinstance(method, PruningContainer) else [method]


class PruningContainer(BasePruningMethod):
    """The methods that have pruned one tensor, in turn."""

    def __init__(self, *args: BasePruningMethod) -> None:
        self._pruning_methods: tuple[BasePruningMethod, ...] = ()
        for method in args:
            self.add_pruning_method(method)

    def add_pruning_method(self, method: BasePruningMethod) -> None:
        if not isinstance(method, BasePruningMethod):
            raise TypeError(f"prune: expected a pruning method, not {type(method).__name__}")
        if vars(self).setdefault("_tensor_name", method._tensor_name) != method._tensor_name:
            raise ValueError(f"prune: expected a method for {self._tensor_name!r}")
        self._pruning_methods += (method,)

    def __len__(self) -> int:
        return len(self._pruning_methods)

    def __iter__(self) -> Iterator[BasePruningMethod]:
        return iter(self._pruning_methods)

    def __getitem__(self, idx: int) -> Any:
        return self._pruning_methods[idx]

    def compute_mask(self, t: Tensor, default_mask: Tensor) -> Tensor:
        """Applies the last method to what the mask has left."""
        method, mask = self[-1], default_mask.to(t.dtype, copy=True)
        left: Any = ...
        if method.PRUNING_TYPE == "unstructured":
            left = mask == 1
        elif method.PRUNING_TYPE == "structured":
            left = (*[slice(None)] * (method.dim % t.ndim), _slices(mask, method.dim).any(1))
        elif method.PRUNING_TYPE != "global":
            raise ValueError(f"prune: there is no PRUNING_TYPE {method.PRUNING_TYPE!r}")
        mask[left] = method.compute_mask(t[left], mask[left]).to(mask.dtype)
        return mask


def _slices(tensor: Tensor, dim: int) -> Tensor:
    """As the rows of a matrix."""
    if tensor.ndim < 2:
        raise ValueError(f"prune: slices need 2 or more dimensions, not {list(tensor.shape)}")
    return tensor.movedim(dim, 0).flatten(1)


class _ByAmount(BasePruningMethod):
    amount: Any

    def __init__(self, amount: float) -> None:
        if not isinstance(amount, Real):
            raise TypeError(f"prune: the amount must be a number, not {type(amount).__name__}")
        if not (amount >= 0 and (isinstance(amount, Integral) or amount <= 1)):
            raise ValueError(f"prune: the amount must be a count, or from 0 to 1, not {amount}")
        self.amount = amount

    def _lowest(self, scores: Tensor) -> Tensor:
        """The indices to prune."""
        total = scores.numel()
        count = self.amount if isinstance(self.amount, Integral) else round(self.amount * total)
        if int(count) > total:
            raise ValueError(f"prune: the amount is {count}, but only {total} are left")
        return scores.reshape(-1).topk(int(count), largest=False).indices

    def _without_entries(self, scores: Tensor, mask: Tensor) -> Tensor:
        return mask.reshape(-1).index_fill(0, self._lowest(scores), 0).view(mask.shape)


class Identity(BasePruningMethod):
    """Prunes nothing."""

    PRUNING_TYPE = "unstructured"

    def compute_mask(self, t: Tensor, default_mask: Tensor) -> Tensor:
        return default_mask


class RandomUnstructured(_ByAmount):
    """Prunes entries at random."""

    PRUNING_TYPE = "unstructured"

    def compute_mask(self, t: Tensor, default_mask: Tensor) -> Tensor:
        return self._without_entries(_ops.rand(t.numel(), device=t.device), default_mask)


class L1Unstructured(_ByAmount):
    """Prunes the entries nearest to zero."""

    PRUNING_TYPE = "unstructured"

    def compute_mask(self, t: Tensor, default_mask: Tensor) -> Tensor:
        return self._without_entries(t.abs(), default_mask)


class RandomStructured(_ByAmount):
    """Prunes slices along dim at random."""

    PRUNING_TYPE = "structured"

    def __init__(self, amount: float, dim: int = -1) -> None:
        super().__init__(amount)
        self.dim = dim

    def compute_mask(self, t: Tensor, default_mask: Tensor) -> Tensor:
        scores = _ops.rand(len(_slices(t, self.dim)), device=t.device)
        return default_mask.index_fill(self.dim, self._lowest(scores), 0)


class LnStructured(_ByAmount):
    """Prunes the slices along dim with the least n-norm."""

    PRUNING_TYPE = "structured"

    def __init__(self, amount: float, n: float | str, dim: int = -1) -> None:
        super().__init__(amount)
        self.n, self.dim = n, dim

    def compute_mask(self, t: Tensor, default_mask: Tensor) -> Tensor:
        _slices(t, self.dim)  # refuses too few dimensions
        others = [dim for dim in range(t.ndim) if dim != self.dim % t.ndim]
        return default_mask.index_fill(self.dim, self._lowest(t.norm(self.n, others)), 0)


class CustomFromMask(BasePruningMethod):
    """Prunes where the mask is zero."""

    PRUNING_TYPE = "global"

    def __init__(self, mask: Tensor) -> None:
        self.mask = mask

    def compute_mask(self, t: Tensor, default_mask: Tensor) -> Tensor:
        return default_mask * _scores_for(default_mask, self.mask).to(default_mask.dtype)


def identity(module: _Module, name: str) -> _Module:
    """Adds a mask of ones, so that the module can load a pruned one's state."""
    Identity.apply(module, name)
    return module


def random_unstructured(module: _Module, name: str, amount: float) -> _Module:
    RandomUnstructured.apply(module, name, amount)
    return module


def l1_unstructured(
    module: _Module, name: str, amount: float, importance_scores: Tensor | None = None
) -> _Module:
    L1Unstructured.apply(module, name, amount, importance_scores=importance_scores)
    return module


def random_structured(module: _Module, name: str, amount: float, dim: int) -> _Module:
    RandomStructured.apply(module, name, amount, dim)
    return module


def ln_structured(
    module: _Module,
    name: str,
    amount: float,
    n: float | str,
    dim: int,
    importance_scores: Tensor | None = None,
) -> _Module:
    LnStructured.apply(module, name, amount, n, dim, importance_scores=importance_scores)
    return module


def custom_from_mask(module: _Module, name: str, mask: Tensor) -> _Module:
    CustomFromMask.apply(module, name, mask)
    return module


def global_unstructured(
    parameters: Iterable[tuple[Module, str]],
    pruning_method: type[BasePruningMethod],
    importance_scores: Mapping[tuple[Module, str], Tensor] | None = None,
    **kwargs: Any,
) -> None:
    """Prunes the parameters, given as pairs of a module and a name, as if they were one."""
    if pruning_method.PRUNING_TYPE != "unstructured":
        raise TypeError(f"global_unstructured: {pruning_method.__name__} is not unstructured")
    method = pruning_method(**kwargs)
    method._tensor_name = ""
    scores, masks, places = [], [], [(module, name) for module, name in parameters]
    for module, name in places:
        tensor = getattr(module, name).detach()
        scores.append(_scores_for(tensor, (importance_scores or {}).get((module, name))))
        masks.append(getattr(module, f"{name}_mask", _ops.ones_like(tensor)))
    mask = PruningContainer(method).compute_mask(*map(parameters_to_vector, (scores, masks)))
    for place, old, new in zip(places, masks, mask.split([x.numel() for x in masks]), strict=True):
        custom_from_mask(*place, new.view(old.shape))


def remove(module: _Module, name: str) -> _Module:
    """Makes the pruned tensor a parameter again. Its zeros stay, but training may change them."""
    hook = pop_hook(module._forward_pre_hooks, BasePruningMethod, "_tensor_name", name)
    if hook is None:
        raise ValueError(f"prune: {name!r} of {module._get_name()} is not pruned")
    hook.remove(module)
    return module


def is_pruned(module: Module) -> bool:
    """Whether it or a module below it is."""
    hooks = (hook for each in module.modules() for hook in each._forward_pre_hooks.values())
    return any(isinstance(hook, BasePruningMethod) for hook in hooks)
