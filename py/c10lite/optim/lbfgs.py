"""Limited-memory BFGS."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from .._ops import cat, zeros_like
from .._tensor.tensor import Tensor
from .._threads.grad_mode import enable_grad, no_grad
from ._line_search import Point, strong_wolfe
from ._options import Check, count, non_negative, number
from ._rule import Options, as_real
from .optimizer import Optimizer, ParamsT, _require_keys, _widened

__all__ = ["LBFGS"]

_CHECKS: dict[str, Check] = {
    "lr": non_negative,
    **dict.fromkeys(("max_iter", "max_eval", "history_size"), count),
    **dict.fromkeys(("tolerance_grad", "tolerance_change"), number),
}
# For each remembered iteration: how the gradient changed, how the parameters did, and the
# reciprocal of the product of those.
_HISTORY = ("old_dirs", "old_stps", "ro")
_LEAST_CURVATURE = 1e-10  # an iteration with less would make the Hessian's estimate indefinite
_LEAST_MOVE = 1e-9  # of any element, at which a line search ends


class LBFGS(Optimizer):
    """A quasi-Newton method over all parameters as one vector, so it has one group.

    A step takes up to `max_iter` iterations, and calls its closure for each. `line_search_fn` is
    None or "strong_wolfe". The state is that of the first parameter, and never of a half type.
    """

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 1,
        max_iter: int = 20,
        max_eval: int | None = None,
        tolerance_grad: float = 1e-7,
        tolerance_change: float = 1e-9,
        history_size: int = 100,
        line_search_fn: str | None = None,
    ) -> None:
        if max_eval is None:
            max_eval = max_iter * 5 // 4
        defaults = {
            "lr": lr,
            "max_iter": max_iter,
            "max_eval": max_eval,
            "tolerance_grad": tolerance_grad,
            "tolerance_change": tolerance_change,
            "history_size": history_size,
            "line_search_fn": line_search_fn,
        }
        super().__init__(params, defaults)

    @property
    def _params(self) -> list[Tensor]:
        return list(self.param_groups[0]["params"])

    @no_grad()
    def step(self, closure: Callable[[], Any]) -> Any:  # type: ignore[override]
        """`closure` computes fresh gradients and returns the loss. Its first result is returned."""
        options = _options(self.param_groups[0])
        state = self.state[self._params[0]]
        state.setdefault("n_iter", 0)
        last_call = state.setdefault("func_evals", 0) + options.max_eval

        def evaluate() -> tuple[Any, Tensor]:
            with enable_grad():
                loss = closure()
            state["func_evals"] += 1
            return loss, self._gather_flat_grad()

        first_loss, grad = evaluate()
        loss = float(first_loss)
        if _largest(grad) <= options.tolerance_grad:
            return first_loss
        for iteration in range(1, options.max_iter + 1):
            direction, length = _begin_iteration(options, state, loss, grad)
            start = Point(0, loss, float(grad.dot(direction)), grad)
            if start.slope > -options.tolerance_change:
                break
            if options.line_search_fn:
                origin = [param.clone() for param in self._params]
                probe = partial(self._probe, evaluate, origin, direction)
                tries = last_call - state["func_evals"]
                resolution = _LEAST_MOVE / (_largest(direction) or 1)
                length, loss, _, grad = strong_wolfe(probe, start, length, tries, resolution)
                state["t"] = length
            self._add_grad(length, direction)
            if iteration == options.max_iter:
                break
            if not options.line_search_fn:
                new_loss, grad = evaluate()
                loss = float(new_loss)
            if (
                state["func_evals"] >= last_call
                or _largest(grad) <= options.tolerance_grad
                or _largest(direction) * length <= options.tolerance_change
                or abs(loss - start.loss) < options.tolerance_change
            ):
                break
        return first_loss

    def _gather_flat_grad(self) -> Tensor:
        grads = [zeros_like(param) if param.grad is None else param.grad for param in self._params]
        flat = cat([as_real(grad).flatten() for grad in grads])
        return flat.to(_widened(flat.dtype))

    def _add_grad(self, length: float, direction: Tensor) -> None:
        params = [as_real(param) for param in self._params]
        parts = direction.split([param.numel() for param in params])
        for param, part in zip(params, parts, strict=True):
            param.add_(part.view(param.shape), alpha=length)

    def _probe(
        self,
        evaluate: Callable[[], tuple[Any, Tensor]],
        origin: list[Tensor],
        direction: Tensor,
        length: float,
    ) -> Point:
        """Visits a point on the line, and comes back."""
        try:
            self._add_grad(length, direction)
            loss, grad = evaluate()
            return Point(length, float(loss), float(grad.dot(direction)), grad)
        finally:
            for param, value in zip(self._params, origin, strict=True):
                param.copy_(value)

    def _validate_group(self, group: dict[str, Any]) -> None:
        if self.param_groups:
            raise ValueError("LBFGS takes only one parameter group")
        _options(group)

    def _validate_loaded(self) -> None:
        _require_keys("saved group 0", self.param_groups[0], *self.defaults)
        _options(self.param_groups[0])
        _require_keys("the saved state", state := self.state.get(self._params[0], {}))
        if not state.get("n_iter"):
            return
        keys = ("func_evals", "d", "t", "H_diag", "prev_flat_grad", *_HISTORY)
        _require_keys("the saved state", state, *keys)
        number("'t' in the saved state", state["t"])
        if len({len(state[name]) for name in _HISTORY}) != 1:
            raise ValueError(f"in the saved state, the lists {_HISTORY} differ in length")
        size = sum(as_real(param).numel() for param in self._params)
        for vector in (state["d"], state["prev_flat_grad"], *state["old_dirs"], *state["old_stps"]):
            if not isinstance(vector, Tensor) or vector.shape != (size,):
                raise ValueError(f"the saved state must have vectors of {size} elements")


def _options(group: dict[str, Any]) -> Options:
    if (search := group["line_search_fn"]) not in (None, "strong_wolfe"):
        raise RuntimeError(f"line_search_fn must be None or 'strong_wolfe', not {search!r}")
    checked = {name: check(name, group[name]) for name, check in _CHECKS.items()}
    return Options(**checked, line_search_fn=search)


def _largest(vector: Tensor) -> float:
    return float(vector.abs().amax()) if vector.numel() else 0


def _begin_iteration(
    options: Options, state: dict[str, Any], loss: float, grad: Tensor
) -> tuple[Tensor, float]:
    """Gives the direction, and how far to go along it at first."""
    if state["n_iter"] == 0:
        state.update({name: [] for name in _HISTORY}, H_diag=1)
        direction, length = -grad, options.lr / max(1, float(grad.abs().sum()))
    else:
        _remember(options, state, grad)
        direction, length = _descent(state, grad), options.lr
    state["n_iter"] += 1
    state.update(d=direction, t=length, prev_flat_grad=grad, prev_loss=loss)
    return direction, length


def _remember(options: Options, state: dict[str, Any], grad: Tensor) -> None:
    """Adds the last iteration to the history. It makes new lists, as state dicts share them."""
    change, move = grad - state["prev_flat_grad"], (state["d"] * float(state["t"])).to(grad.dtype)
    if (curvature := change.dot(move)) > _LEAST_CURVATURE:
        for name, newest in zip(_HISTORY, (change, move, 1 / curvature), strict=True):
            items = [*state[name], newest]
            state[name] = items[max(0, len(items) - options.history_size) :]
        state["H_diag"] = curvature / change.dot(change)


def _descent(state: dict[str, Any], grad: Tensor) -> Tensor:
    """The two-loop recursion, for the estimate of the inverse Hessian times `-grad`."""
    history = [
        (change.to(grad.dtype), move.to(grad.dtype), float(scale))  # loaded state may be narrower
        for change, move, scale in zip(*(state[name] for name in _HISTORY), strict=True)
    ]
    direction, weights = -grad, []
    for change, move, scale in reversed(history):
        weights.append(scale * float(move.dot(direction)))
        direction.sub_(change, alpha=weights[-1])
    direction.mul_(state["H_diag"])
    for change, move, scale in history:
        direction.add_(move, alpha=weights.pop() - scale * float(change.dot(direction)))
    return direction
