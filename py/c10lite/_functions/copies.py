"""Views as copies, and nonzero_static: ops of exported programs that libraries also call."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from .. import _ops, ops
from .._binding.error_names import NamingErrors
from .._binding.handles import TensorBase
from .._binding.publish import named
from .._types.options import memory_format

if TYPE_CHECKING:
    from .._tensor.tensor import Tensor

__all__ = [
    "alias_copy",
    "as_strided_copy",
    "detach_copy",
    "diagonal_copy",
    "expand_copy",
    "narrow_copy",
    "nonzero_static",
    "permute_copy",
    "select_copy",
    "slice_copy",
    "split_copy",
    "split_with_sizes_copy",
    "squeeze_copy",
    "t_copy",
    "transpose_copy",
    "unbind_copy",
    "unfold_copy",
    "unsqueeze_copy",
    "view_as_complex_copy",
    "view_as_real_copy",
    "view_copy",
]


def _check_out(name: str, results: Sequence[Tensor], outs: Any) -> None:
    if not isinstance(outs, list | tuple) or not all(isinstance(x, TensorBase) for x in outs):
        raise TypeError(f"{name}: out must have a tensor for each result")
    if len(outs) != len(results):
        raise RuntimeError(f"{name}: out has {len(outs)} tensors for {len(results)} results")
    for result, out in zip(results, outs, strict=True):
        if (out.dtype, out.device) != (result.dtype, result.device):
            found = f"{out.dtype} on {out.device}"
            raise RuntimeError(f"{name}: out is {found}, not {result.dtype} on {result.device}")
        if result.requires_grad:
            raise RuntimeError(f"{name}: out cannot be used with an input that requires grad")


def _write(name: str, results: Sequence[Tensor], outs: Any) -> None:
    _check_out(name, results, outs)
    with NamingErrors(name):
        for result, out in zip(results, outs, strict=True):
            (out if out.shape == result.shape else out.resize_(result.shape)).copy_(result)


def _call(name: str, op: Callable[..., Any], input: Tensor, out: Any) -> Any:
    if not isinstance(input, TensorBase):
        raise TypeError(f"{name}: expected a Tensor, not {type(input).__name__}")
    result = op(input)
    if out is None:
        return tuple(result) if isinstance(result, list) else result
    if isinstance(result, list):
        return _write(name, result, out)
    _write(name, [result], [out])
    return out


def _copying(view_name: str, view: Callable[[Tensor], Tensor] | None = None) -> Callable[..., Any]:
    """The op that copies a view. Where the table has none, `view` gives the view to copy."""
    name = f"{view_name}_copy"

    def copy_view(input: Tensor) -> Tensor:
        assert view is not None
        with NamingErrors(name):
            return view(input).clone(memory_format=memory_format.contiguous_format)

    op: Callable[..., Any] = copy_view if view else getattr(ops.aten, name)

    def function(input: Tensor, *args: Any, out: Any = None, **keywords: Any) -> Any:
        return _call(name, lambda x: op(x, *args, **keywords), input, out)

    return named(name, f"A contiguous copy of what {view_name} gives.", function)


alias_copy = _copying("alias", lambda input: input)
as_strided_copy = _copying("as_strided")
detach_copy = _copying("detach")
diagonal_copy = _copying("diagonal")
expand_copy = _copying("expand")
narrow_copy = _copying("narrow")
permute_copy = _copying("permute")
select_copy = _copying("select")
slice_copy = _copying("slice")
split_copy = _copying("split")
split_with_sizes_copy = _copying("split_with_sizes")
squeeze_copy = _copying("squeeze")
t_copy = _copying("t")
transpose_copy = _copying("transpose")
unbind_copy = _copying("unbind")
unfold_copy = _copying("unfold")
unsqueeze_copy = _copying("unsqueeze")
view_as_complex_copy = _copying("view_as_complex", lambda input: _ops.view_as_complex(input))
view_as_real_copy = _copying("view_as_real", lambda input: _ops.view_as_real(input))
view_copy = _copying("view")


def nonzero_static(
    input: Tensor, *, size: int, fill_value: int = -1, out: Tensor | None = None
) -> Tensor:
    """The first `size` rows of nonzero, where fill_value stands for those that it lacks."""
    op = ops.aten.nonzero_static
    rows: Tensor = _call(
        "nonzero_static", lambda x: op(x, size=size, fill_value=fill_value), input, out
    )
    return rows


class CopyMethods(TensorBase):
    """Those that Tensor has too."""

    __slots__ = ()
    narrow_copy = narrow_copy
    nonzero_static = nonzero_static
