"""Modules that take the shapes of their parameters from their first input."""

from __future__ import annotations

from typing import Any

from ..._tensor.tensor import Tensor
from ..parameter import is_lazy

__all__ = ["LazyModuleMixin"]


class LazyModuleMixin:
    """Goes in front of a Module with uninitialized parameters or buffers.

    The subclass defines `initialize_parameters`, which gets the arguments of the first call and
    materializes them. The module then turns into a `cls_to_become`, if that is set. Loading a state
    dict materializes them too.
    """

    cls_to_become: type[Any] | None = None

    def __init__(self: Any, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._load_hook = self._register_load_state_dict_pre_hook(self._lazy_load_hook)
        self._initialize_hook = self.register_forward_pre_hook(
            self._infer_parameters, with_kwargs=True
        )

    def initialize_parameters(self, *args: Any, **kwargs: Any) -> None:
        raise NotImplementedError(f"{type(self).__name__} has no initialize_parameters method")

    def has_uninitialized_params(self: Any) -> bool:
        return any(map(is_lazy, [*self._parameters.values(), *self._buffers.values()]))

    def _lazy_load_hook(self: Any, state_dict: dict[str, Any], prefix: str, *_: Any) -> None:
        for name, tensor in [*self._parameters.items(), *self._buffers.items()]:
            source = state_dict.get(prefix + name)
            if is_lazy(tensor) and isinstance(source, Tensor) and not is_lazy(source):
                tensor.materialize(source.shape)

    def _infer_parameters(
        self, module: Any, args: tuple[Any, ...], kwargs: dict[str, Any] | None = None
    ) -> None:
        module.initialize_parameters(*args, **(kwargs or {}))
        if module.has_uninitialized_params():
            raise RuntimeError(f"{module._get_name()} has left a parameter uninitialized")
        module._initialize_hook.remove()
        module._load_hook.remove()
        del module._initialize_hook, module._load_hook
        if module.cls_to_become is not None:
            module.__class__ = module.cls_to_become

    def _replicate_for_data_parallel(self) -> Any:
        raise RuntimeError("a lazy module cannot be replicated before its first call")
