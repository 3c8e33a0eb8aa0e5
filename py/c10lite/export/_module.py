"""A program as an nn.Module, whose tree of weights a session follows."""

from __future__ import annotations

from operator import attrgetter
from typing import TYPE_CHECKING, Any, NoReturn, Self

from .. import _ops
from .._binding.handles import wrap_list
from .._binding.locks import fork_safe_lock
from .._binding.native import FormatError, Handle, check, checked, lib, own
from .._tensor.tensor import Tensor
from .._types.dtype import BY_NAME
from ..nn.modules._members import KINDS, Table, revision
from ..nn.modules.module import Module
from ..nn.parameter import Parameter
from ._nesting import Signature
from ._weights import Weight, fetch

if TYPE_CHECKING:
    from ._program import ExportedProgram

_following = fork_safe_lock()  # for bringing a session up to date
_run = lib.c10l_session_run


class _Branch(Module):
    """A submodule of the exported model. It has the weights, but cannot be called."""

    _nn_constants: set[str]

    def __init__(self) -> None:
        super().__init__()
        self._nn_constants = set()

    def __setattr__(self, name: str, value: Any) -> None:
        # A plain dict would not tell of its changes.
        super().__setattr__(name, Table(value) if name in KINDS else value)
        if name in self._nn_constants:
            revision.advance()


def _plant(root: _Branch, weight: Weight, tensor: Tensor) -> None:
    *path, name = weight.name.split(".")
    owner = root
    for step in path:
        if step not in owner._modules:
            owner.add_module(step, _Branch())
        owner = owner._modules[step]
    if isinstance(tensor, Parameter):
        owner.register_parameter(name, tensor)
    elif weight.kind != lib.C10L_WEIGHT_CONSTANT:
        owner.register_buffer(name, tensor, weight.kind == lib.C10L_WEIGHT_BUFFER)
    elif hasattr(owner, name):
        raise KeyError(f"attribute {name!r} already exists")
    else:
        owner._nn_constants.add(name)
        setattr(owner, name, tensor)


class _Session:
    """A c10l_session, with what it was last told of a module's tree."""

    def __init__(
        self, program: Handle, device: Any, weights: list[Weight], call: Signature
    ) -> None:
        self.program, self.device, self.weights, self.signature = program, device, weights, call
        self.handle = checked(own(lib.c10l_session_new, program))
        self.tensors: dict[str, Tensor] = {}
        self.revision: object = None

    def fresh_state(self) -> dict[str, Tensor]:
        state = [weight for weight in self.weights if weight.is_state]
        return fetch(lib.c10l_session_weight, self.handle, state)

    def another(self) -> _Session:
        return _Session(self.program, self.device, self.weights, self.signature)

    def moved(self, root: ProgramModule) -> _Session:
        """A session whose graph makes its tensors on the module's device."""
        placement = root._placement
        code = lib.c10l_tensor_device(placement._handle)
        program = checked(own(lib.c10l_program_to, self.program, code))
        # The module has moved its own tensors, so the program's copies would only take up room.
        shared = [weight for weight in self.weights if not weight.is_state]
        for name, copy in fetch(lib.c10l_program_weight, program, shared).items():
            tensor = attrgetter(name)(root)
            if isinstance(tensor, Tensor) and _layout(tensor) == _layout(copy):
                copy.data = tensor.detach()
        return _Session(program, placement.device, self.weights, self.signature)

    def follow(self, root: Module) -> None:
        for name, _, _ in self.weights:
            tensor = attrgetter(name)(root)
            if not isinstance(tensor, Tensor):
                raise TypeError(
                    f"the program needs a Tensor as {name}, not {type(tensor).__name__}"
                )
            if tensor is not self.tensors.get(name):
                self.tensors.pop(name, None)  # in case of Ctrl-C
                check(lib.c10l_session_set_weight(self.handle, name.encode(), tensor._handle))
                self.tensors[name] = tensor

    def __deepcopy__(self, memo: dict[int, Any]) -> _Session:
        return self.another()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a program cannot be pickled: keep its file, and save its state dict")


def _layout(tensor: Tensor) -> tuple[Any, ...]:
    return tensor.shape, tensor.dtype, tensor.device


class ProgramModule(_Branch):
    """An exported model, as ExportedProgram.module() gives it.

    It has the model's parameters, buffers and constants under their names, and runs with whatever
    tensors are there. What its runs write to is its own; it shares the rest with the program.
    """

    def __init__(self, program: ExportedProgram) -> None:
        super().__init__()
        # `to` moves it, which tells the device even if there are no weights.
        self._placement = _ops.empty(0, dtype=BY_NAME["uint8"], device="cpu")
        self._nn_constants.add("_placement")
        self._session = session = _Session(
            program._handle, self._placement.device, program._weights, program._signature
        )
        session.tensors = program._tensors | session.fresh_state()
        for weight in session.weights:
            try:
                _plant(self, weight, session.tensors[weight.name])
            except KeyError as error:
                message = f"a module cannot have the weight {weight.name!r}: {error.args[0]}"
                raise FormatError(message) from None

    def _catch_up(self) -> _Session:
        with _following:
            current = revision.current
            if self._placement.device != self._session.device:
                self._session = self._session.moved(self)
            self._session.follow(self)
            self._session.revision = current
            return self._session

    def forward(self, /, *args: Any, **kwargs: Any) -> Any:
        session = self._session
        if session.revision is not revision.current:
            session = self._catch_up()
        inputs = session.signature.flatten(args, kwargs)
        outputs = own(_run, session.handle, [x._handle for x in inputs], len(inputs))
        return session.signature.build(wrap_list(outputs))

    def reset_state(self) -> None:
        """Gives what runs write to, such as a cache of keys, the values that the file has.

        Buffers and constants are replaced, so earlier results keep their values.
        """
        session = self._catch_up().another()
        for name, first in session.fresh_state().items():
            path, _, attribute = name.rpartition(".")
            owner = self.get_submodule(path)
            if isinstance(tensor := getattr(owner, attribute), Parameter):
                tensor.data = first.detach()
            else:
                setattr(owner, attribute, first)

    def train(self, mode: bool = True) -> Self:
        """Raises, as in PyTorch. So does eval()."""
        raise NotImplementedError(
            "a program stays in the mode that it was exported in, so it has no train() or eval()"
        )

    def extra_repr(self) -> str:
        return f"forward({', '.join(self._session.signature.names)})"

    def __copy__(self) -> Self:
        result = super().__copy__()
        result._session = self._session.another()
        return result
