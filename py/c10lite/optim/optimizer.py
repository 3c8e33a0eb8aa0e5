"""What all optimizers share: groups of parameters, their state, and saving and loading both."""

from __future__ import annotations

import copy
import functools
import warnings
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar

from .._devices.device import device
from .._tensor.gradients import RemovableHandle, check_callable
from .._tensor.tensor import Tensor
from .._threads.grad_mode import set_grad_enabled
from .._types.dtype import BY_NAME, dtype, get_default_dtype, promote_types

__all__ = [
    "Optimizer",
    "ParamsT",
    "register_optimizer_step_post_hook",
    "register_optimizer_step_pre_hook",
    "required",
]

StateDict = dict[str, Any]
_Hook = Callable[..., Any]
_Hooks = OrderedDict[object, _Hook]
ParamsT = Iterable[Tensor] | Iterable[dict[str, Any]] | Iterable[tuple[str, Tensor]]


class _Required:
    def __repr__(self) -> str:
        return "<required parameter>"

    def __reduce__(self) -> str:
        return "required"


required: Any = _Required()  # the default of an option that each group must give


_global_optimizer_pre_hooks: _Hooks = OrderedDict()
_global_optimizer_post_hooks: _Hooks = OrderedDict()


def register_optimizer_step_pre_hook(hook: _Hook) -> RemovableHandle:
    """`Optimizer.register_step_pre_hook` for all optimizers. It runs before their own hooks."""
    return _add_hook(_global_optimizer_pre_hooks, hook)


def register_optimizer_step_post_hook(hook: _Hook) -> RemovableHandle:
    """`Optimizer.register_step_post_hook` for all optimizers. It runs after their own hooks."""
    return _add_hook(_global_optimizer_post_hooks, hook)


def _add_hook(hooks: _Hooks, hook: _Hook, prepend: bool = False) -> RemovableHandle:
    check_callable(hook)
    hooks[key := object()] = hook
    hooks.move_to_end(key, last=not prepend)
    return RemovableHandle(functools.partial(hooks.pop, key, None))


class _HookTable:
    """An attribute that is made at its first use, since wrappers of optimizers skip `__init__`."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, optimizer: object, owner: type | None = None) -> _Hooks:
        hooks: _Hooks = OrderedDict()
        return hooks if optimizer is None else vars(optimizer).setdefault(self.name, hooks)


class Optimizer:
    """The base of optimizers. A subclass passes its options as `defaults`, and defines `step`.

    `params` holds tensors, pairs of a name and a tensor, or groups: dicts with those under
    "params", and with any options that differ from the defaults.
    """

    _scalars: ClassVar[tuple[str, ...]] = ("step",)  # the keys of state that is never moved or cast
    _optimizer_step_pre_hooks = _HookTable()
    _optimizer_step_post_hooks = _HookTable()
    _optimizer_state_dict_pre_hooks = _HookTable()
    _optimizer_state_dict_post_hooks = _HookTable()
    _optimizer_load_state_dict_pre_hooks = _HookTable()
    _optimizer_load_state_dict_post_hooks = _HookTable()

    def __init__(self, params: ParamsT, defaults: dict[str, Any]) -> None:
        if isinstance(params, Tensor):
            raise TypeError("params must be an iterable of Tensors or of dicts, not one Tensor")
        self._patch_step_function()
        self.defaults = defaults
        self.state: defaultdict[Any, Any] = defaultdict(dict)
        self.param_groups: list[dict[str, Any]] = []
        items: list[Any] = list(params)
        if not items:
            raise ValueError("the optimizer got an empty parameter list")
        for group in items if isinstance(items[0], dict) else [{"params": items}]:
            self.add_param_group(group)

    def add_param_group(self, param_group: dict[str, Any]) -> None:
        """Adds more parameters. The dict gets the options that it lacks, and becomes the group."""
        if not isinstance(param_group, dict):
            raise TypeError(f"a parameter group must be a dict, not {type(param_group).__name__}")
        params, names = _split_names(param_group["params"])
        if not self.defaults.get("differentiable") and not all(
            param.is_leaf or param.retains_grad for param in params
        ):
            raise ValueError("can't optimize a non-leaf Tensor; use detach().requires_grad_()")
        group = {**param_group, "params": params}
        if names:
            group["param_names"] = names
        for name, default in self.defaults.items():
            if group.setdefault(name, default) is required:
                raise ValueError(f"the parameter group gives no value for the required {name!r}")
        if self.param_groups and ("param_names" in group) != (
            "param_names" in self.param_groups[0]
        ):
            raise ValueError("either all parameter groups have names, or none has")
        if not set(params).isdisjoint(_params_in(self.param_groups)):
            raise ValueError("some parameters appear in more than one parameter group")
        if len(set(params)) < len(params):
            warnings.warn(
                "a parameter group has duplicate parameters, which each step updates repeatedly",
                stacklevel=2,
            )
        self._validate_group(group)
        param_group.update(group)
        self.param_groups.append(param_group)

    def zero_grad(self, set_to_none: bool = True) -> None:
        """Drops the gradient of each parameter, or else fills it with zeros."""
        for param in _params_in(self.param_groups):
            if set_to_none:
                param.grad = None
            elif (grad := param.grad) is not None:
                param.grad = grad.detach_().zero_()

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        """Updates the parameters. `closure` computes the gradients first, and returns the loss."""
        raise NotImplementedError(f"{type(self).__name__} does not define step")

    def register_step_pre_hook(self, hook: _Hook) -> RemovableHandle:
        """hook(optimizer, args, kwargs) may return another (args, kwargs). args[0] is `self`."""
        return _add_hook(self._optimizer_step_pre_hooks, hook)

    def register_step_post_hook(self, hook: _Hook) -> RemovableHandle:
        """hook(optimizer, args, kwargs) runs after each step."""
        return _add_hook(self._optimizer_step_post_hooks, hook)

    def register_state_dict_pre_hook(self, hook: _Hook, prepend: bool = False) -> RemovableHandle:
        """hook(optimizer) runs before a state dict is made."""
        return _add_hook(self._optimizer_state_dict_pre_hooks, hook, prepend)

    def register_state_dict_post_hook(self, hook: _Hook, prepend: bool = False) -> RemovableHandle:
        """hook(optimizer, state_dict) may change the new state dict, or return another."""
        return _add_hook(self._optimizer_state_dict_post_hooks, hook, prepend)

    def register_load_state_dict_pre_hook(
        self, hook: _Hook, prepend: bool = False
    ) -> RemovableHandle:
        """hook(optimizer, state_dict) gets a shallow copy, and may change it or return another."""
        return _add_hook(self._optimizer_load_state_dict_pre_hooks, hook, prepend)

    def register_load_state_dict_post_hook(
        self, hook: _Hook, prepend: bool = False
    ) -> RemovableHandle:
        """hook(optimizer) runs after a state dict has been loaded."""
        return _add_hook(self._optimizer_load_state_dict_post_hooks, hook, prepend)

    def state_dict(self) -> dict[str, Any]:
        """The state and the groups, with each parameter as a number. Tensors are not copied."""
        for hook in [*self._optimizer_state_dict_pre_hooks.values()]:
            hook(self)
        numbers: dict[Tensor, int] = {}
        for number, param in enumerate(_params_in(self.param_groups)):
            numbers.setdefault(param, number)
        state = {
            numbers.get(key, key): copy.copy(value)
            for key, value in self.state.items()
            if key in numbers or not isinstance(key, Tensor)
        }
        groups = [
            {**group, "params": [numbers[param] for param in group["params"]]}
            for group in self.param_groups
        ]
        result = {"state": state, "param_groups": groups}
        return self._passed_through(self._optimizer_state_dict_post_hooks, result)

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        """Takes a copy of the options and the state, or else raises and changes nothing.

        Parameters are matched by position. Their state gets their device and dtype, except that
        no state is rounded to a half type: it gets float32 instead.
        """
        _require_keys("the state dict", state_dict)
        state_dict = self._passed_through(self._optimizer_load_state_dict_pre_hooks, {**state_dict})
        _require_keys("the state dict", state_dict, "state", "param_groups")
        _require_keys("the saved state", state_dict["state"])
        groups, params = self._match_groups(state_dict["param_groups"])
        state: defaultdict[Any, Any] = defaultdict(dict)
        for key, saved in state_dict["state"].items():
            if key in params:
                state[params[key]] = _copy_for(params[key], saved, self._scalars)
            elif isinstance(key, int):
                raise ValueError(f"there is saved state for parameter {key}, which is in no group")
            else:
                state[key] = copy.deepcopy(saved)

        before = dict(self.__dict__)
        try:
            self.__setstate__({"state": state, "param_groups": groups})
            self._validate_loaded()
        except BaseException:
            self.__dict__ = before
            raise
        for hook in [*self._optimizer_load_state_dict_post_hooks.values()]:
            hook(self)

    def _passed_through(self, hooks: _Hooks, state_dict: StateDict) -> StateDict:
        for hook in [*hooks.values()]:
            if (result := hook(self, state_dict)) is not None:
                state_dict = result
        return state_dict

    def _match_groups(self, saved_groups: Any) -> tuple[list[dict[str, Any]], dict[Any, Tensor]]:
        """The saved groups over this optimizer's parameters, and the parameter for each number."""
        if len(saved_groups) != len(self.param_groups):
            raise ValueError(
                f"the state dict has {len(saved_groups)} parameter groups, "
                f"but the optimizer has {len(self.param_groups)}"
            )
        groups: list[dict[str, Any]] = []
        params: dict[Any, Tensor] = {}
        for index, (saved, own) in enumerate(zip(saved_groups, self.param_groups, strict=True)):
            _require_keys(f"saved group {index}", saved, "params")
            if len(saved["params"]) != len(own["params"]):
                raise ValueError(
                    f"saved group {index} has {len(saved['params'])} parameters, "
                    f"but the optimizer's has {len(own['params'])}"
                )
            for number, param in zip(saved["params"], own["params"], strict=True):
                if params.setdefault(number, param) is not param:
                    raise ValueError(f"the saved groups use the number {number} for two parameters")
            names = {"param_names": own["param_names"]} if "param_names" in own else {}
            groups.append({**names, **copy.deepcopy(dict(saved)), "params": own["params"]})
        return groups, params

    def _validate_group(self, group: dict[str, Any]) -> None:
        """Raises if a group that is about to be added has bad options."""

    def _validate_loaded(self) -> None:
        """Raises if what has just been loaded is of no use, which undoes the loading."""

    def _accelerator_graph_capture_health_check(self) -> None:
        """Subclasses ask whether a graph is being captured, which never happens here."""

    _cuda_graph_capture_health_check = _accelerator_graph_capture_health_check

    @staticmethod
    def _group_tensors_by_device_and_dtype(
        tensorlistlist: Sequence[Sequence[Any]], with_indices: bool = False
    ) -> dict[tuple[device, dtype], tuple[list[list[Any]], list[int]]]:
        """Splits parallel lists by the kinds of the first one's tensors. An empty list stays so."""
        places = defaultdict(list)
        for index, tensor in enumerate(tensorlistlist[0] if tensorlistlist else ()):
            places[tensor.device, tensor.dtype].append(index)
        return {
            kind: (
                [[items[index] for index in indices if items] for items in tensorlistlist],
                indices if with_indices else [],
            )
            for kind, indices in places.items()
        }

    def _patch_step_function(self) -> None:
        """Gives this class a `step` that runs the hooks, whoever has defined it."""
        cls = type(self)
        if getattr(cls.step, "_hooked_class", None) is not cls:
            cls.step = _with_hooks(cls, cls.step)  # type: ignore[method-assign]

    def __getstate__(self) -> dict[str, Any]:
        """A copy or a pickle has no hooks."""
        tables = [name for name, x in vars(Optimizer).items() if isinstance(x, _HookTable)]
        return {name: value for name, value in vars(self).items() if name not in tables}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """For pickle and load_state_dict. A subclass may extend it to update an older state."""
        self.__dict__.update(state)
        self._patch_step_function()

    def __repr__(self) -> str:
        lines = []
        for index, group in enumerate(self.param_groups):
            lines.append(f"\nParameter Group {index}\n")
            lines += [f"    {name}: {group[name]}\n" for name in sorted(group) if name != "params"]
        return f"{type(self).__name__} ({''.join(lines)})"


def _with_hooks(cls: type[Optimizer], step: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(step)
    def hooked(*args: Any, **kwargs: Any) -> Any:
        optimizer = args[0]
        if type(optimizer) is not cls:  # it came through the subclass's, which runs the hooks
            return step(*args, **kwargs)
        if _global_optimizer_pre_hooks or optimizer._optimizer_step_pre_hooks:
            args, kwargs = _run_pre_hooks(optimizer, args, kwargs)
        result = step(*args, **kwargs)
        if _global_optimizer_post_hooks or optimizer._optimizer_step_post_hooks:
            own = optimizer._optimizer_step_post_hooks
            for hook in [*own.values(), *_global_optimizer_post_hooks.values()]:
                hook(optimizer, args, kwargs)
        return result

    vars(hooked).update(hooked=True, _hooked_class=cls)
    return hooked


def _run_pre_hooks(optimizer: Optimizer, args: Any, kwargs: Any) -> tuple[Any, Any]:
    own = optimizer._optimizer_step_pre_hooks
    for hook in [*_global_optimizer_pre_hooks.values(), *own.values()]:
        match hook(optimizer, args, kwargs):
            case tuple((new_args, new_kwargs)):
                args, kwargs = new_args, new_kwargs
            case other if other is not None:
                raise RuntimeError(f"a pre-hook must return None or (args, kwargs), not {other!r}")
    return args, kwargs


def _params_in(groups: list[dict[str, Any]]) -> list[Tensor]:
    return [param for group in groups for param in group["params"]]


def _split_names(given: Any) -> tuple[list[Tensor], list[str]]:
    """The checked parameters of a group, and their names if they have any."""
    if isinstance(given, (set, frozenset)):
        raise TypeError("the order of a set changes between runs; give the parameters as a list")
    items = [given] if isinstance(given, Tensor) else list(given)
    names = [item[0] for item in items if isinstance(item, tuple)]
    params = [item[1] if isinstance(item, tuple) else item for item in items]
    if 0 < len(names) < len(params):
        raise ValueError("either all parameters have names, or none has")
    for param in params:
        if not isinstance(param, Tensor):
            raise TypeError(f"a parameter must be a Tensor, not {type(param).__name__}")
    return params, names


def _require_keys(subject: str, value: object, *keys: str) -> None:
    if not isinstance(value, Mapping):
        raise TypeError(f"{subject} must be a dict, not {type(value).__name__}")
    for key in keys:
        if key not in value:
            raise KeyError(f"{subject} has no {key!r}")


def _copy_for(param: Tensor, value: Any, scalars: tuple[str, ...], key: object = None) -> Any:
    """A deep copy of saved state, cast for the parameter, but for the keys in `scalars`."""
    if isinstance(value, Mapping):
        return {name: _copy_for(param, item, scalars, name) for name, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(_copy_for(param, item, scalars) for item in value)
    if not isinstance(value, Tensor):
        return copy.deepcopy(value)
    if key in scalars:
        return value.detach().clone()
    is_same_kind = (value.is_floating_point() and param.is_floating_point()) or (
        value.is_complex() and param.is_complex()
    )
    must_cast = is_same_kind and value.dtype is not param.dtype
    wanted = _widened(param.dtype) if must_cast else value.dtype
    return value.detach().to(param.device, wanted, copy=True)


def _use_grad_for_differentiable(step: Callable[..., Any]) -> Callable[..., Any]:
    """Decorates a subclass's `step`, which then has grad mode only if it is `differentiable`."""

    @functools.wraps(step)
    def in_grad_mode(self: Optimizer, *args: Any, **kwargs: Any) -> Any:
        with set_grad_enabled(bool(self.defaults["differentiable"])):
            return step(self, *args, **kwargs)

    return in_grad_mode


def _default_to_fused_or_foreach(
    params: list[Tensor], differentiable: bool, use_fused: bool = False
) -> tuple[bool, bool]:
    """Tells a subclass that neither way is any faster, as each `_foreach` function is a loop."""
    return False, False


def _get_scalar_dtype(is_fused: bool | None = None) -> dtype:
    """The dtype for a count of steps."""
    is_wide = get_default_dtype() is BY_NAME["float64"] and not is_fused
    return BY_NAME["float64" if is_wide else "float32"]


def _widened(given: dtype) -> dtype:
    """Single precision in place of a half type. The step itself refuses float8."""
    return given if given.itemsize == 1 else promote_types(given, BY_NAME["float32"])
