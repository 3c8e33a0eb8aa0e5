"""The base of the optimizers that update each parameter on its own, by a rule."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from types import SimpleNamespace
from typing import Any, ClassVar

from .._binding.handles import wrap
from .._binding.native import NONE, lib, own
from .._more_ops import view_as_real
from .._ops import empty_like, full, where
from .._tensor.tensor import Tensor
from .._threads.grad_mode import enable_grad, no_grad
from .._types.dtype import BY_NAME, dtype
from ._options import Check, count, number
from .optimizer import Optimizer, ParamsT, _get_scalar_dtype, _params_in, _require_keys, _widened

Update = Callable[[Tensor, Tensor], None]  # takes a parameter and its gradient
Options = SimpleNamespace  # a group's options, checked

# What a checkpoint from an older PyTorch may lack, with what it was then.
_LATER_OPTIONS = {
    **dict.fromkeys(("foreach", "fused")),
    **dict.fromkeys(("amsgrad", "capturable", "centered", "decoupled_weight_decay"), False),
    **dict.fromkeys(("differentiable", "maximize", "nesterov"), False),
}
_LEAST_FLOAT16 = 2.0**-24


class State(SimpleNamespace):
    """A parameter's state as a rule sees it, with an attribute for each key."""

    step: int  # counts from 1
    is_new: bool  # whether this step has made any of it
    param_dtype: dtype


class RuleOptimizer(Optimizer):
    """A subclass lists its options and its state, and defines `_move`."""

    _checks: ClassVar[Mapping[str, Check]]
    _moments: ClassVar[tuple[str, ...]]  # the keys of the state that follows the parameter's dtype
    _switches: ClassVar[Mapping[str, str]] = {}  # for a moment, the option without which it is idle
    _takes_complex: ClassVar[bool] = True

    def __init__(self, params: ParamsT, defaults: dict[str, Any]) -> None:
        if defaults.get("fused") and defaults["foreach"]:
            raise RuntimeError("`fused` and `foreach` cannot both be True")
        self._options(defaults)
        super().__init__(params, defaults)

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        """Updates each parameter that has a gradient. Returns what `closure`, run first, does."""
        loss = None
        if closure is not None:
            with enable_grad():
                loss = closure()
        # Options may be set at any time, and a bad one must not stop a step halfway.
        updates = [self._make_update(group) for group in self.param_groups]
        with no_grad():
            for group, update in zip(self.param_groups, updates, strict=True):
                for param in group["params"]:
                    # Quicker than `param.grad`, which must give the same object each time.
                    if (grad := own(lib.c10l_grad, param._handle)) != NONE:
                        update(param, wrap(grad))
        return loss

    def _move(self, options: Options, param: Tensor, grad: Tensor, state: State) -> None:
        """Updates `param` and the state in place, to go down `grad`, which it must not change.

        All tensors are real, and of one dtype that is no half type. For `differentiable`, it
        writes to no tensor that an earlier op may have saved, such as the result of `sqrt`.
        """
        raise NotImplementedError

    def _first_values(self, options: Options, param: Tensor) -> dict[str, float]:
        """The keys that the parameter's state needs, each with the number that it starts as."""
        idle = [name for name, switch in self._switches.items() if not getattr(options, switch)]
        return {name: 0 for name in (*self._scalars, *self._moments) if name not in idle}

    def _shape_of(self, moment: str, param: Tensor) -> Sequence[int]:
        return param.shape

    def _mend(self, options: Options, state: dict[str, Any]) -> None:
        """Makes up for what loaded state has lost by being kept in float16."""

    def _options(self, group: dict[str, Any]) -> Options:
        options = Options(differentiable=bool(group.get("differentiable")))
        values = vars(options)
        for name, check in self._checks.items():
            values[name] = check(name, group[name])
        if options.differentiable:
            _refuse_learned_options(group, self._checks)
        return options

    def _make_update(self, group: dict[str, Any]) -> Update:
        """Checks the group, and binds its options."""
        options = self._options(group)
        if not self._takes_complex and any(
            param.is_complex() and param.grad is not None for param in group["params"]
        ):
            raise RuntimeError(f"{type(self).__name__} does not support complex parameters")
        return self._bind(options)

    def _bind(self, options: Options) -> Update:
        """A subclass that has a fused op returns a call of that."""
        update = partial(self._update, options)
        return enable_grad()(update) if options.differentiable else update

    def _update(self, options: Options, param: Tensor, grad: Tensor) -> None:
        first_values = self._first_values(options, param)
        kept = self.state[param] if first_values else {}
        made = self._missing_state(first_values, param, kept)
        tensors = {name: made[name] if name in made else kept[name] for name in first_values}
        moments = {name: as_real(tensors[name]) for name in self._moments if name in tensors}
        # A half type is computed in float32 and rounded once.
        stored = [as_real(param), *moments.values()]
        wide = _widened(stored[0].dtype)
        working = [tensor.to(wide, copy=options.differentiable) for tensor in stored]

        state = State(**tensors | dict(zip(moments, working[1:], strict=True)))
        state.is_new, state.param_dtype = bool(made), param.dtype
        if "step" in tensors:
            state.step = int(tensors["step"].item()) + 1
        grad = as_real(grad).to(wide, copy=options.differentiable)
        self._move(options, working[0], -grad if getattr(options, "maximize", 0) else grad, state)

        for tensor, result in zip(stored, working, strict=True):
            if options.differentiable or tensor.dtype is not wide:
                tensor.copy_(result)
        if "step" in tensors:
            tensors["step"].add_(1)
        kept.update(made)

    def _missing_state(
        self, first_values: dict[str, float], param: Tensor, kept: dict[str, Any]
    ) -> dict[str, Tensor]:
        return {
            name: self._new_state(name, value, param)
            for name, value in first_values.items()
            if kept.get(name) is None
        }

    def _new_state(self, name: str, value: float, param: Tensor) -> Tensor:
        if name in self._scalars:
            return scalar_state(value)
        shape, kind = self._shape_of(name, param), moment_dtype(param)
        is_alike = shape == param.shape
        moment = empty_like(param, dtype=kind) if is_alike else param.new_empty(shape, dtype=kind)
        as_real(moment).fill_(value)
        return moment

    def _validate_group(self, group: dict[str, Any]) -> None:
        self._options(group)

    def _validate_loaded(self) -> None:
        numbers = {param: number for number, param in enumerate(_params_in(self.param_groups))}
        for index, group in enumerate(self.param_groups):
            try:
                # OneCycleLR, which sets "min_lr", may go below 0 after the last step of a run.
                options = self._options({**group, "lr": 0} if "min_lr" in group else group)
            except KeyError as error:
                raise ValueError(
                    f"saved group {index} has no option {error}, which {type(self).__name__} needs"
                ) from None
            for param in group["params"]:
                subject = f"the saved state of parameter {numbers[param]}"
                _require_keys(subject, state := self.state.get(param, {}))
                if state:
                    self._accept_state(subject, options, param, state)

    def _accept_state(
        self, subject: str, options: Options, param: Tensor, state: dict[str, Any]
    ) -> None:
        needed = self._first_values(options, param).keys() - self._switches.keys()
        for name in self._moments:
            if name in needed or state.get(name) is not None:
                _check_moment(subject, state, name, self._shape_of(name, param), param)
        for name in self._scalars:
            check = count if name == "step" else number
            state[name] = scalar_state(check(f"{name!r} in {subject}", state.get(name)))
        self._mend(options, state)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        for name, value in _LATER_OPTIONS.items():
            if name in self.defaults or name in self._checks:
                for group in self.param_groups:
                    group.setdefault(name, value)
        for param in _params_in(self.param_groups):
            if isinstance(kept := self.state.get(param), dict):
                for name in self._moments:
                    if isinstance(moment := kept.get(name), Tensor) and moment.dtype is param.dtype:
                        kept[name] = moment.to(moment_dtype(param))


def as_real(tensor: Tensor) -> Tensor:
    """A complex number is optimized as two real ones."""
    return view_as_real(tensor) if tensor.is_complex() else tensor


def moment_dtype(param: Tensor) -> dtype:
    """Small moments would vanish in float16, and large ones overflow. bfloat16 has the range."""
    return param.dtype if param.dtype is BY_NAME["bfloat16"] else _widened(param.dtype)


def scalar_state(value: float) -> Tensor:
    """As PyTorch keeps a count: on the CPU, and never of a half type, which would stop counting."""
    return full((), value, dtype=_get_scalar_dtype(), device="cpu")


def apply_decay(options: Options, param: Tensor, grad: Tensor) -> Tensor:
    """Gives the gradient with the weight decay in it, or if that is decoupled, shrinks `param`."""
    if options.weight_decay == 0:
        return grad
    if getattr(options, "decoupled_weight_decay", False):
        param.mul_(1 - options.lr * options.weight_decay)
        return grad
    return grad.add(param, alpha=options.weight_decay)


def average_squares(average: Tensor, values: Tensor, decay: float) -> Tensor:
    return average.mul_(decay).addcmul_(values, values, value=1 - decay)


def restore_lost_squares(
    mean: Tensor, square: Tensor, step: float, beta1: float, beta2: float
) -> None:
    """State that was kept in float16 can have a square of 0 beside a mean that is not.

    A step would divide that mean by eps alone. So the square becomes that of a steady gradient with
    the same mean, which moves the weight by about lr.
    """
    if step > 0 and beta1 < 1 and mean.dtype is square.dtype is BY_NAME["float32"]:
        is_lost = (square == 0) & (mean.abs() >= _LEAST_FLOAT16)
        steady = mean.square() * ((1 - beta2**step) / (1 - beta1**step) ** 2)
        where(is_lost, steady, square, out=square)


def _refuse_learned_options(group: dict[str, Any], names: Mapping[str, Check]) -> None:
    for name in names:
        values = group[name] if isinstance(group[name], (tuple, list)) else [group[name]]
        if any(isinstance(value, Tensor) and value.requires_grad for value in values):
            raise NotImplementedError(f"a differentiable step has no gradient for {name}")


def _check_moment(
    subject: str, state: dict[str, Any], name: str, shape: Sequence[int], param: Tensor
) -> None:
    if name not in state:
        raise ValueError(f"{subject} has no {name!r}")
    moment = state[name]
    if not isinstance(moment, Tensor):
        kind = f"{type(moment).__module__}.{type(moment).__name__}"
        raise TypeError(f"in {subject}, {name!r} must be a c10lite.Tensor, not {kind}")
    if moment.shape != tuple(shape) or moment.dtype not in (param.dtype, _widened(param.dtype)):
        raise ValueError(
            f"in {subject}, {name!r} is {moment.dtype} of shape {list(moment.shape)}, "
            f"but the parameter is {param.dtype} of shape {list(param.shape)}"
        )
