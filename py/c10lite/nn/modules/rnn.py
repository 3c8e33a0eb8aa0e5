"""Recurrent layers, which run over whole sequences, and their cells, which take one step."""

from __future__ import annotations

import numbers
import warnings
from collections.abc import Callable, Sequence
from typing import Any, overload

from ... import _ops
from ..._binding.arguments import DeviceLike
from ..._tensor.tensor import Tensor
from ..._types.dtype import dtype as DType
from ...amp.autocast_mode import is_autocast_enabled
from .. import init
from ..parameter import Parameter
from ..utils.rnn import PackedSequence
from ._settings import changed, check_depth, check_ndim
from ._weights import add_weights
from .module import Module

__all__ = ["GRU", "LSTM", "RNN", "GRUCell", "LSTMCell", "RNNBase", "RNNCell", "RNNCellBase"]

_Pair = tuple[Tensor, Tensor]
_Shape = tuple[int, int, int]

# The number of gates of each mode, whose op has the same name in lower case.
_GATES = {"LSTM": 4, "GRU": 3, "RNN_TANH": 1, "RNN_RELU": 1}


def _check_types(kind: type, **settings: object) -> None:
    for name, value in settings.items():
        if not isinstance(value, kind):
            raise TypeError(f"{name} must be of type {kind.__name__}, not {type(value).__name__}")


def _check_dropout(dropout: float, num_layers: int) -> None:
    if isinstance(dropout, bool) or not isinstance(dropout, numbers.Real) or not 0 <= dropout <= 1:
        raise ValueError(f"dropout must be a probability, but is {dropout!r}")
    if dropout and num_layers == 1:
        message = "dropout applies between layers, so it has no effect with num_layers=1"
        warnings.warn(message, stacklevel=4)


class _Recurrent(Module):
    """What layers and cells share."""

    input_size: int
    hidden_size: int

    def reset_parameters(self) -> None:
        """All become uniform within 1 / sqrt(hidden_size) of zero."""
        bound = self.hidden_size**-0.5 if self.hidden_size else 0
        for weight in self.parameters():
            init.uniform_(weight, -bound, bound)

    def _describe(self, **defaults: object) -> str:
        """The sizes, and the settings that are not at their defaults."""
        return ", ".join([f"{self.input_size}, {self.hidden_size}", *changed(self, **defaults)])


class RNNBase(_Recurrent):
    """Stacked layers of one mode: "LSTM", "GRU", "RNN_TANH" or "RNN_RELU".

    The input is (steps, [batch,] input_size), or a PackedSequence. A state is
    (num_layers * directions, [batch,] width), and zeros if it is not given.
    """

    def __init__(
        self,
        mode: str,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        bias: bool = True,
        batch_first: bool = False,
        dropout: float = 0.0,
        bidirectional: bool = False,
        proj_size: int = 0,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__()
        if mode not in _GATES:
            raise ValueError(f"the mode must be one of {', '.join(_GATES)}, not {mode!r}")
        _check_types(bool, bias=bias, batch_first=batch_first)
        _check_types(int, input_size=input_size, hidden_size=hidden_size)
        sizes = {"input_size": input_size, "hidden_size": hidden_size, "num_layers": num_layers}
        for name, size in sizes.items():
            if size < 1:
                raise ValueError(f"{name} must be greater than zero, but is {size}")
        if proj_size and mode != "LSTM":
            raise ValueError("only an LSTM takes a proj_size")
        if not 0 <= proj_size < hidden_size:
            raise ValueError(f"proj_size must be from 0 to {hidden_size - 1}, but is {proj_size}")
        check_depth(num_layers)
        _check_dropout(dropout, num_layers)

        self.mode, self.input_size, self.hidden_size = mode, input_size, hidden_size
        self.num_layers, self.bias, self.batch_first = num_layers, bias, batch_first
        self.dropout, self.bidirectional, self.proj_size = float(dropout), bidirectional, proj_size
        self._all_weights: list[list[str]] = []
        for layer in range(num_layers):
            for side in ("", "_reverse") if bidirectional else ("",):
                shapes = {f"{name}_l{layer}{side}": shape for name, shape in self._shapes(layer)}
                add_weights(self, device, dtype, **shapes)
                self._all_weights.append(list(shapes))
        self._flat_weights_names = [name for names in self._all_weights for name in names]
        self.reset_parameters()

    def _shapes(self, layer: int) -> list[tuple[str, tuple[int, ...]]]:
        """The weights of one direction of a layer, in the order in which the ops take them."""
        gates, width = _GATES[self.mode] * self.hidden_size, self.proj_size or self.hidden_size
        features = width * self._directions if layer else self.input_size
        biases = [("bias_ih", (gates,)), ("bias_hh", (gates,))] if self.bias else []
        projection = [("weight_hr", (width, self.hidden_size))] if self.proj_size else []
        return [
            ("weight_ih", (gates, features)),
            ("weight_hh", (gates, width)),
            *biases,
            *projection,
        ]

    @property
    def _directions(self) -> int:
        return 2 if self.bidirectional else 1

    @property
    def all_weights(self) -> list[list[Parameter]]:
        """A list for each direction of each layer."""
        return [[getattr(self, name) for name in names] for names in self._all_weights]

    @property
    def _flat_weights(self) -> list[Any]:
        """Looked up at each use, so it follows weights that are replaced or parametrized."""
        return [getattr(self, name, None) for name in self._flat_weights_names]

    @_flat_weights.setter
    def _flat_weights(self, weights: list[Any]) -> None:
        for name, weight in zip(self._flat_weights_names, weights, strict=True):
            if weight is not getattr(self, name, None):
                setattr(self, name, weight)

    def flatten_parameters(self) -> None:
        """Has nothing to do, since the ops read each weight where it lies."""

    _init_flat_weights = _update_flat_weights = flatten_parameters

    def __getstate__(self) -> dict[str, Any]:
        """PyTorch needs the list of weights, and renews an entry that is out of date."""
        weights = [self._parameters.get(name) for name in self._flat_weights_names]
        return {**super().__getstate__(), "_flat_weights": weights}

    def __setstate__(self, state: dict[str, Any]) -> None:
        caches = ("_flat_weights", "_flat_weight_refs")  # which PyTorch pickles
        super().__setstate__({name: value for name, value in state.items() if name not in caches})

    def check_input(self, input: Tensor, batch_sizes: Tensor | None) -> None:
        dtype = getattr(self, self._flat_weights_names[0]).dtype
        if input.dtype != dtype and not is_autocast_enabled(input.device.type):
            raise ValueError(f"the input is {input.dtype}, but the weights are {dtype}")
        ndim = 3 if batch_sizes is None else 2
        if input.ndim != ndim or input.shape[-1] != self.input_size:
            raise RuntimeError(
                f"the input must have {ndim} dimensions and end in input_size={self.input_size}, "
                f"but has shape {list(input.shape)}"
            )

    def get_expected_hidden_size(self, input: Tensor, batch_sizes: Tensor | None) -> _Shape:
        batch = input.shape[0 if self.batch_first else 1] if batch_sizes is None else batch_sizes[0]
        return self.num_layers * self._directions, int(batch), self.proj_size or self.hidden_size

    def check_hidden_size(
        self, hx: Tensor, expected_hidden_size: _Shape, msg: str = "Expected hidden size {}, got {}"
    ) -> None:
        if hx.shape != expected_hidden_size:
            raise RuntimeError(msg.format(expected_hidden_size, list(hx.shape)))

    def check_forward_args(self, input: Tensor, hidden: Any, batch_sizes: Tensor | None) -> None:
        self.check_input(input, batch_sizes)
        self.check_hidden_size(hidden, self.get_expected_hidden_size(input, batch_sizes))

    def permute_hidden(self, hx: Any, permutation: Tensor | None) -> Any:
        """Reorders the batch of a state."""
        if permutation is None:
            return hx
        return self._map_state(lambda state: state.index_select(1, permutation), hx)

    def _map_state(self, function: Callable[[Tensor], Tensor], hx: Any) -> Any:
        """hx is a pair for an LSTM, and otherwise a tensor."""
        return tuple(map(function, hx)) if self.mode == "LSTM" else function(hx)

    def _run_batch(self, input: Tensor, batch_sizes: Tensor | None, hx: Any) -> tuple[Tensor, Any]:
        if hx is None:
            shape = self.get_expected_hidden_size(input, batch_sizes)
            hx = input.new_zeros(shape)
            if self.mode == "LSTM":
                hx = hx, input.new_zeros((*shape[:2], self.hidden_size))
        self.check_forward_args(input, hx, batch_sizes)
        op = getattr(_ops, self.mode.lower())
        stack = self.bias, self.num_layers, self.dropout, self.training, bool(self.bidirectional)
        if batch_sizes is None:
            output, *states = op(input, hx, self._flat_weights, *stack, self.batch_first)
        else:
            output, *states = op(input, batch_sizes, hx, self._flat_weights, *stack)
        return output, tuple(states) if self.mode == "LSTM" else states[0]

    def _run(self, input: Tensor | PackedSequence, hx: Any) -> tuple[Any, Any]:
        if isinstance(input, PackedSequence):
            if hx is not None:
                self.check_forward_args(input.data, hx, input.batch_sizes)
                hx = self.permute_hidden(hx, input.sorted_indices)
            output, hx = self._run_batch(input.data, input.batch_sizes, hx)
            return input._replace(data=output), self.permute_hidden(hx, input.unsorted_indices)
        check_ndim(self, input, (2, 3))
        if input.ndim == 3:
            return self._run_batch(input, None, hx)
        batch_dim = 0 if self.batch_first else 1
        hx = None if hx is None else self._map_state(lambda state: state.unsqueeze(1), hx)
        output, hx = self._run_batch(input.unsqueeze(batch_dim), None, hx)
        return output.squeeze(batch_dim), self._map_state(lambda state: state.squeeze(1), hx)

    def extra_repr(self) -> str:
        return self._describe(
            proj_size=0, num_layers=1, bias=True, batch_first=False, dropout=0, bidirectional=False
        )


class _OneState(RNNBase):
    @overload
    def forward(self, input: Tensor, hx: Tensor | None = None) -> _Pair: ...
    @overload
    def forward(
        self, input: PackedSequence, hx: Tensor | None = None
    ) -> tuple[PackedSequence, Tensor]: ...
    def forward(self, input: Any, hx: Any = None) -> Any:
        """The last layer's output at each step, and every layer's final state."""
        return self._run(input, hx)


class RNN(_OneState):
    """Elman's layers, with the nonlinearity "tanh" or "relu". The rest is as for RNNBase."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        nonlinearity: str = "tanh",
        *args: Any,
        **kwargs: Any,
    ) -> None:
        if nonlinearity not in ("tanh", "relu"):
            raise ValueError(f"the nonlinearity must be 'tanh' or 'relu', not {nonlinearity!r}")
        mode = f"RNN_{nonlinearity.upper()}"
        super().__init__(mode, input_size, hidden_size, num_layers, *args, **kwargs)
        self.nonlinearity = nonlinearity


class GRU(_OneState):
    """Layers of gated recurrent units. The arguments are those of RNNBase, without the mode."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__("GRU", *args, **kwargs)


class LSTM(RNNBase):
    """Layers of long short-term memory. The arguments are those of RNNBase, without the mode.

    Its state is a pair (hidden, cell). With a proj_size, the hidden one is projected to that width.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__("LSTM", *args, **kwargs)

    def get_expected_cell_size(self, input: Tensor, batch_sizes: Tensor | None) -> _Shape:
        return (*self.get_expected_hidden_size(input, batch_sizes)[:2], self.hidden_size)

    def check_forward_args(self, input: Tensor, hidden: Any, batch_sizes: Tensor | None) -> None:
        super().check_forward_args(input, hidden[0], batch_sizes)
        expected = self.get_expected_cell_size(input, batch_sizes)
        self.check_hidden_size(hidden[1], expected, "Expected cell size {}, got {}")

    @overload
    def forward(self, input: Tensor, hx: _Pair | None = None) -> tuple[Tensor, _Pair]: ...
    @overload
    def forward(
        self, input: PackedSequence, hx: _Pair | None = None
    ) -> tuple[PackedSequence, _Pair]: ...
    def forward(self, input: Any, hx: Any = None) -> Any:
        """The last layer's output at each step, and every layer's final states."""
        return self._run(input, hx)


class RNNCellBase(_Recurrent):
    """One step of one layer with num_chunks gates. The input is ([batch,] input_size)."""

    weight_ih: Parameter
    weight_hh: Parameter
    bias_ih: Parameter | None
    bias_hh: Parameter | None

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool,
        num_chunks: int,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__()
        self.input_size, self.hidden_size, self.bias = input_size, hidden_size, bias
        gates = num_chunks * hidden_size
        offsets = (gates,) if bias else None
        add_weights(
            self, device, dtype, weight_ih=(gates, input_size), weight_hh=(gates, hidden_size)
        )
        add_weights(self, device, dtype, bias_ih=offsets, bias_hh=offsets)
        self.reset_parameters()

    def _step(self, op: Callable[..., Any], input: Tensor, hx: Any, is_pair: bool = False) -> Any:
        check_ndim(self, input, (1, 2))
        if hx is None:
            zeros = input.new_zeros((*input.shape[:-1], self.hidden_size))
            hx = (zeros, zeros) if is_pair else zeros
        for state in hx if is_pair else (hx,):
            check_ndim(self, state, (1, 2))
        weights = self.weight_ih, self.weight_hh, self.bias_ih, self.bias_hh
        if input.ndim == 2:
            return op(input, hx, *weights)
        if is_pair:
            return tuple(new[0] for new in op(input[None], [old[None] for old in hx], *weights))
        return op(input[None], hx[None], *weights)[0]

    def extra_repr(self) -> str:
        return self._describe(bias=True)


class RNNCell(RNNCellBase):
    """One step of an RNN."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool = True,
        nonlinearity: str = "tanh",
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__(input_size, hidden_size, bias, 1, device, dtype)
        self.nonlinearity = nonlinearity

    def forward(self, input: Tensor, hx: Tensor | None = None) -> Tensor:
        if self.nonlinearity not in ("tanh", "relu"):
            raise RuntimeError(
                f"the nonlinearity must be 'tanh' or 'relu', not {self.nonlinearity!r}"
            )
        op = _ops.rnn_tanh_cell if self.nonlinearity == "tanh" else _ops.rnn_relu_cell
        hidden: Tensor = self._step(op, input, hx)
        return hidden

    def extra_repr(self) -> str:
        return self._describe(bias=True, nonlinearity="tanh")


class _GatedCell(RNNCellBase):
    _gates: int

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool = True,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__(input_size, hidden_size, bias, self._gates, device, dtype)


class GRUCell(_GatedCell):
    """One step of a GRU."""

    _gates = _GATES["GRU"]

    def forward(self, input: Tensor, hx: Tensor | None = None) -> Tensor:
        hidden: Tensor = self._step(_ops.gru_cell, input, hx)
        return hidden


class LSTMCell(_GatedCell):
    """One step of an LSTM. It takes and gives a pair (hidden, cell)."""

    _gates = _GATES["LSTM"]

    def forward(self, input: Tensor, hx: Sequence[Tensor] | None = None) -> _Pair:
        states: _Pair = self._step(_ops.lstm_cell, input, hx, is_pair=True)
        return states
