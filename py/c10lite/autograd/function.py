"""Functions with derivatives of your own."""

from __future__ import annotations

import functools
from _thread import get_ident
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from .._binding.handles import (
    TensorBase,
    new_instance,
    register,
    result_class,
    watched,
    wrap,
    wrap_optional,
)
from .._binding.native import NONE, Handle, checked, context_for, ffi, lib, own
from .._tensor.gradients import new_reference
from .._threads.grad_mode import enable_grad, is_grad_enabled, no_grad, set_forward_grad_enabled

if TYPE_CHECKING:
    from .._tensor.tensor import Tensor

__all__ = ["Function", "FunctionCtx", "InplaceFunction", "once_differentiable"]


def _check_tensors(method: str, values: tuple[Any, ...], may_lack: bool = False) -> tuple[Any, ...]:
    for i, value in enumerate(values):
        if not isinstance(value, TensorBase) and not (may_lack and value is None):
            raise TypeError(f"{method}: argument {i} must be a Tensor, not {type(value).__name__}")
    return values


class _Marks:
    """What `forward` has declared. It must not outlive the call, since it holds the outputs."""

    def __init__(self) -> None:
        self.for_backward: tuple[Any, ...] = ()
        self.for_forward: tuple[Any, ...] = ()
        self.dirty: tuple[Any, ...] = ()
        self.constant: tuple[Any, ...] = ()
        self.materializes = True


class FunctionCtx:
    """What one call of a Function passes from `forward` to `backward`. It takes any attribute."""

    def __init__(self, needs_input_grad: tuple[bool, ...]) -> None:
        self.needs_input_grad = needs_input_grad
        self._marks = _Marks()
        self._saved_by_thread: dict[int, tuple[Any, ...]] = {}

    def save_for_backward(self, *tensors: Tensor | None) -> None:
        self._marks.for_backward = _check_tensors("save_for_backward", tensors, True)

    def save_for_forward(self, *tensors: Tensor | None) -> None:
        self._marks.for_forward = _check_tensors("save_for_forward", tensors, True)

    def mark_dirty(self, *tensors: Tensor) -> None:
        """Names the inputs that `forward` has changed in place. It must return them."""
        self._marks.dirty = _check_tensors("mark_dirty", tensors)

    def mark_non_differentiable(self, *tensors: Tensor) -> None:
        self._marks.constant = _check_tensors("mark_non_differentiable", tensors)

    def set_materialize_grads(self, value: bool) -> None:
        """With False, an output that has no gradient gives None and not zeros."""
        self._marks.materializes = bool(value)

    @property
    def saved_tensors(self) -> tuple[Any, ...]:
        try:
            return self._saved_by_thread[get_ident()]
        except KeyError:
            raise RuntimeError("saved_tensors can be read in backward and jvp only") from None


def _is_among(value: Any, tensors: tuple[Any, ...]) -> bool:
    return isinstance(_for_graph(value), TensorBase) and any(
        isinstance(other, TensorBase) and other._handle == value._handle for other in tensors
    )


def _for_graph(value: Any) -> Any:
    """None for a sparse tensor that needs no gradient, since the graph has only strided ones."""
    tensor: Any = value
    is_sparse = isinstance(value, TensorBase) and tensor.is_sparse
    return None if is_sparse and not tensor.requires_grad else value


def _handles(values: tuple[Any, ...]) -> list[Handle]:
    return [value._handle if isinstance(value, TensorBase) else NONE for value in values]


def _wrapped(handles: Handle, count: int) -> list[Any]:
    return [wrap_optional(handles[i]) for i in range(count)]


class _Derivatives:
    """What C calls for one node."""

    def __init__(self, function: type[Function], ctx: FunctionCtx, inputs: tuple[Any, ...]) -> None:
        self.function, self.ctx = function, ctx
        self.takes_tensor = [isinstance(value, TensorBase) for value in inputs]
        # Attributes of ctx that were outputs. They would keep their own node alive, so they are
        # saved after the others, and are there during backward only.
        self.stashed: list[str] = []
        self.saved_classes: list[type[Tensor]] = []  # empty while nothing overrides
        self.saved_sparse: dict[int, Tensor] = {}  # by position

    def __call__(self, is_forward: int, pointer: int) -> None:
        args = ffi.cast("const c10l_derivative_args *", pointer)
        saved = _wrapped(args.saved, args.saved_count)
        for i, cls in enumerate(self.saved_classes[: len(saved)]):
            if saved[i] is not None and not isinstance(saved[i], cls):
                with enable_grad():  # or the view would not require grad
                    saved[i] = saved[i].as_subclass(cls)
        for i, tensor in self.saved_sparse.items():
            saved[i] = tensor
        own_count = len(saved) - len(self.stashed)
        by_thread, thread = self.ctx._saved_by_thread, get_ident()
        outer = by_thread.get(thread)
        by_thread[thread] = self.ctx._marks.for_forward if is_forward else (*saved[:own_count],)
        vars(self.ctx).update(zip(self.stashed, saved[own_count:], strict=True))
        try:
            method = self.function.jvp if is_forward else self.function._backward_method()
            returned = method(self.ctx, *_wrapped(args.given, args.given_count))
        finally:
            if outer is None:
                del by_thread[thread]
            else:
                by_thread[thread] = outer
            for name in self.stashed if not by_thread else ():
                vars(self.ctx).pop(name, None)
        self.store(args, returned, "jvp" if is_forward else "backward")

    def store(self, args: Handle, returned: Any, method: str) -> None:
        subject, count = f"{self.function.__name__}.{method}", args.result_count
        results = returned if isinstance(returned, tuple) else (returned,)
        if len(results) < count or any(extra is not None for extra in results[count:]):
            raise RuntimeError(f"{subject} must return {count} results, not {len(results)}")
        for i, result in enumerate(results[:count]):
            if method == "backward" and result is not None and not self.takes_tensor[i]:
                raise RuntimeError(f"{subject} gave a gradient for input {i}, which is no tensor")
            args.results[i] = new_reference(f"result {i} of {subject}", result)


def _record(
    function: type[Function], ctx: FunctionCtx, inputs: tuple[Any, ...], outputs: tuple[Any, ...]
) -> list[Any]:
    marks, derivatives = ctx._marks, _Derivatives(function, ctx, inputs)
    if not all(_is_among(tensor, outputs) for tensor in marks.dirty):
        raise RuntimeError(
            f"{function.__name__}.forward must return each tensor that it marks dirty"
        )
    derivatives.stashed = [name for name, value in vars(ctx).items() if _is_among(value, outputs)]
    saved = (
        *map(_for_graph, marks.for_backward),
        *[vars(ctx).pop(name) for name in derivatives.stashed],
    )
    derivatives.saved_sparse = {i: x for i, x in enumerate(marks.for_backward) if x is not saved[i]}
    if watched:
        derivatives.saved_classes = list(map(result_class, saved))
        for tensor in saved:
            if tensor is not None:
                register(tensor)  # so that it keeps its attributes too, if it lives on
    flags = [
        lib.C10L_OUTPUT_WRITTEN * _is_among(output, marks.dirty)
        | lib.C10L_OUTPUT_CONSTANT * _is_among(output, marks.constant)
        for output in outputs
    ]
    # An array keeps nothing alive, and another thread may give a tensor another handle.
    kept = _handles(inputs), _handles(outputs), _handles(saved)
    fields = {
        "struct_size": ffi.sizeof("c10l_custom_function"),
        "name": ffi.new("char[]", f"{function.__name__}Backward".encode()),
        "backward": lib.c10l_python_backward,
        "forward": lib.c10l_python_forward,
        "inputs": ffi.new("c10l_tensor *[]", kept[0]),
        "input_count": len(inputs),
        "outputs": ffi.new("c10l_tensor *[]", kept[1]),
        "output_count": len(outputs),
        "output_flags": ffi.new("c10l_output_flags[]", flags),
        "saved": ffi.new("c10l_tensor *[]", kept[2]),
        "saved_count": len(saved),
        "gives_none_for_zeros": not marks.materializes,
    }
    call = ffi.new("c10l_custom_function *", fields)
    call.context, call.deleter = context_for(derivatives)
    adopted = checked(own(lib.c10l_record_function, call))
    handles = [own(lib.c10l_tensor_list_get, adopted, i) for i in range(len(outputs))]
    return [
        output if handle == given else new_instance(result_class(output), wrap(handle))
        for output, given, handle in zip(outputs, fields["outputs"], handles, strict=True)
    ]


def _by_position(
    forward: Callable[..., Any], takes_ctx: bool, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> tuple[Any, ...]:
    """The inputs, in the order of their gradients. `setup_context` gets the defaults too."""
    from inspect import signature  # slow to import

    bound = signature(forward).bind(*[None] * takes_ctx, *args, **kwargs)
    if bound.kwargs or not takes_ctx:
        bound.apply_defaults()
    if bound.kwargs:
        raise TypeError(f"{forward.__qualname__} must take {', '.join(bound.kwargs)} by position")
    return bound.args[takes_ctx:]


class Function:
    """Subclass it with the static methods `forward` and `backward`, and call `apply`.

    `forward` takes a FunctionCtx first, unless the class has `setup_context`.
    """

    @staticmethod
    def forward(*args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError("a Function must define forward")

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Any) -> Any:
        raise NotImplementedError("setup_context is not defined")

    @staticmethod
    def backward(ctx: Any, *grad_outputs: Any) -> Any:
        """Takes a gradient for each output, and returns one or None for each input."""
        raise NotImplementedError("this Function defines no backward")

    vjp = backward

    @staticmethod
    def jvp(ctx: Any, *grad_inputs: Any) -> Any:
        """Takes a tangent for each input, and returns one or None for each output."""
        raise NotImplementedError("this Function defines no jvp, which forward-mode AD needs")

    @classmethod
    def _backward_method(cls) -> Callable[..., Any]:
        return cls.vjp if cls.backward is Function.backward else cls.backward

    @classmethod
    def apply(cls, *args: Any, **kwargs: Any) -> Any:
        takes_ctx = cls.setup_context is Function.setup_context
        if kwargs or not takes_ctx:
            args = _by_position(cls.forward, takes_ctx, args, kwargs)
        inputs = tuple(map(_for_graph, args))
        ctx = FunctionCtx(
            tuple(isinstance(x, TensorBase) and lib.c10l_requires_grad(x._handle) for x in inputs)
        )
        try:
            with no_grad(), set_forward_grad_enabled(False):
                if takes_ctx:
                    returned = cls.forward(ctx, *args)
                else:
                    returned = cls.forward(*args)
                    cls.setup_context(ctx, args, returned)
            is_several = isinstance(returned, tuple)
            outputs = _record(cls, ctx, inputs, returned if is_several else (returned,))
        finally:
            ctx._marks = _Marks()
        return tuple(outputs) if is_several else outputs[0]

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        raise RuntimeError(f"call {type(self).__name__}.apply(...), not an instance")


class InplaceFunction(Function):
    """An older base class. Here too, `forward` calls `mark_dirty` for what it writes."""

    def __init__(self, inplace: bool = False) -> None:
        self.inplace = inplace


class Undifferentiable(Function):
    """Passes on its first `count` arguments, and ties them to the rest."""

    @staticmethod
    def forward(ctx: Any, count: int, *tensors: Any) -> Any:
        return tensors[:count]

    @staticmethod
    def backward(ctx: Any, *grad_outputs: Any) -> Any:
        raise RuntimeError("a backward that is marked @once_differentiable has no derivative")


def once_differentiable(backward: Callable[..., Any]) -> Callable[..., Any]:
    """Marks a `backward` that autograd cannot see through, so that a second derivative raises."""

    @functools.wraps(backward)
    def guarded(ctx: FunctionCtx, *grads: Any) -> Any:
        with no_grad():
            returned = backward(ctx, *grads)
        if not is_grad_enabled():
            return returned
        results = returned if isinstance(returned, tuple) else (returned,)
        return Undifferentiable.apply(len(results), *results, *grads, *ctx.saved_tensors)

    return guarded
