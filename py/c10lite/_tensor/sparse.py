"""Sparse tensors in coordinate (COO) form: two strided tensors and a size, for the coo_* ops.

Their history is that of their values, so a gradient reaches only the elements that are stored.
"""

from __future__ import annotations

import builtins
import math
import textwrap
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NoReturn, Self, SupportsIndex

from .. import _ops
from .._binding.arguments import DeviceLike, integer, ints
from .._binding.handles import SparseError, call_without_override, sparse_error
from .._types import dtype as _dtype
from .._types import options
from .._types.size import Size
from . import printing, sparse_joins
from .lists import as_tensor
from .tensor import Tensor

__all__ = ["dsmm", "sparse_coo_tensor", "spmm"]

_INDEX_TYPE = _dtype.BY_NAME["int64"]


class SparseTensor(Tensor):
    """Stores some slices of a tensor, each with its index. All others are zero."""

    __slots__ = ("_coordinates", "_is_coalesced", "_size", "_stored")
    __array_priority__ = 1000
    __copy__ = __deepcopy__ = None  # type: ignore[assignment]  # they go by __reduce_ex__
    __torch_function__ = staticmethod(call_without_override)
    is_sparse = True
    layout = options.layout.sparse_coo

    def __new__(cls, *args: Any) -> Self:
        return object.__new__(cls)

    def __init__(
        self, indices: Tensor, values: Tensor, size: Sequence[int], is_coalesced: bool
    ) -> None:
        self._coordinates, self._stored = indices, values
        self._size, self._is_coalesced = Size(size), is_coalesced

    def _with_values(self, values: Tensor) -> SparseTensor:
        indices = self._coordinates.to(values.device)
        return SparseTensor(indices, values, self._size, self._is_coalesced)

    @property
    def _parts(self) -> sparse_joins.Parts:
        return self._coordinates, self._stored

    def _wrap_sparse_dim(self, name: str, dim: builtins.int) -> builtins.int:
        if not -self.ndim <= integer(dim) < self.ndim:
            raise IndexError(f"{name}: dimension {dim} is out of range for {list(self._size)}")
        if dim % self.ndim >= self.sparse_dim():
            raise sparse_error(f"{name} of a dense dimension")
        return dim % self.ndim

    @property
    def _handle(self) -> NoReturn:
        raise SparseError("expected a strided tensor, but got a sparse one")

    @property
    def shape(self) -> Size:
        return self._size

    def size(self, dim: builtins.int | None = None) -> Any:
        if dim is not None and not -self.ndim <= dim < self.ndim:
            raise IndexError(f"size: dimension {dim} is out of range for {list(self._size)}")
        return self._size if dim is None else self._size[dim]

    def dim(self) -> builtins.int:
        return len(self._size)

    def numel(self) -> builtins.int:
        return math.prod(self._size)

    ndimension = dim
    nelement = numel

    def sparse_dim(self) -> builtins.int:
        return self._coordinates.size(0)

    def _nnz(self) -> builtins.int:
        return self._stored.size(0)

    def _indices(self) -> Tensor:
        return self._coordinates.detach()

    def _values(self) -> Tensor:
        return self._stored.detach()

    def _require_coalesced(self, name: str) -> None:
        if not self._is_coalesced:
            raise RuntimeError(f"{name}: the sparse tensor is uncoalesced; call coalesce() first")

    def indices(self) -> Tensor:
        """A column of coordinates for each stored slice."""
        self._require_coalesced("indices")
        return self._indices()

    def values(self) -> Tensor:
        """A view of the stored slices. Unlike _values(), it has their history."""
        self._require_coalesced("values")
        return self._stored[...]

    def is_coalesced(self) -> builtins.bool:
        """Whether the indices are known to be distinct and in row-major order."""
        return self._is_coalesced

    def _coalesced_(self, coalesced: builtins.bool) -> Self:
        """Sets what is_coalesced says. Unlike PyTorch, it checks the claim."""
        if coalesced and not _is_in_order(self._coordinates):
            raise RuntimeError("_coalesced_: the indices are not distinct and in order")
        self._is_coalesced = bool(coalesced)
        return self

    def coalesce(self) -> SparseTensor:
        """self if it is coalesced, or else with its indices sorted and equal ones summed."""
        if self._is_coalesced:
            return self
        return SparseTensor(*_ops.coo_coalesce(self._coordinates, self._stored), self._size, True)

    def to_dense(self) -> Tensor:
        return _ops.coo_to_dense(self._coordinates, self._stored, self._size)

    def detach(self) -> SparseTensor:
        return self._with_values(self._stored.detach())

    def clone(self) -> SparseTensor:  # type: ignore[override]
        parts = self._coordinates.clone(), self._stored.clone()
        return SparseTensor(*parts, self._size, self._is_coalesced)

    def t(self) -> SparseTensor:
        if self.ndim < 2:
            return self.clone()
        if (self.sparse_dim(), self.dense_dim()) != (2, 0):
            found = f"{self.sparse_dim()} and {self.dense_dim()}"
            raise RuntimeError(f"t: expected 2 sparse dimensions and no dense one, but got {found}")
        parts = self._coordinates.flip(0), self._stored.clone()
        return SparseTensor(*parts, self._size[::-1], self._nnz() < 2)

    T = property(t)

    @property
    def mT(self) -> SparseTensor:
        if self.sparse_dim() < 2 or self.dense_dim():
            raise sparse_error("mT without two sparse dimensions at the end")
        return self.transpose(-2, -1)

    def transpose(self, dim0: builtins.int, dim1: builtins.int) -> SparseTensor:
        first, second = (self._wrap_sparse_dim("transpose", dim) for dim in (dim0, dim1))
        order = [*range(self.ndim)]
        order[first], order[second] = second, first
        indices, size = (
            self._coordinates[order[: self.sparse_dim()]],
            [self._size[x] for x in order],
        )
        return SparseTensor(indices, self._stored.clone(), size, self._nnz() < 2)

    def unsqueeze(self, dim: builtins.int) -> SparseTensor:  # type: ignore[override]
        return _stack([self], dim, "unsqueeze")

    def index_select(self, dim: builtins.int, index: Tensor) -> SparseTensor:  # type: ignore[override]
        size, dim = [*self._size], self._wrap_sparse_dim("index_select", dim)
        if not isinstance(index, Tensor) or index.ndim != 1 or index.dtype is not _INDEX_TYPE:
            raise IndexError("index_select: the index must be a vector of int64")
        if ((index < -size[dim]) | (index >= size[dim])).any():
            raise IndexError(f"index_select: an index is out of range for the size {size[dim]}")
        parts = sparse_joins.pick(self._parts, dim, index + (index < 0) * size[dim])
        size[dim] = len(index)
        return SparseTensor(*parts, size, False)

    def __getitem__(self, index: Any) -> Tensor:
        """The result is strided if no sparse dimension is left."""
        if isinstance(index, (builtins.bool, Tensor)) or not isinstance(index, SupportsIndex):
            raise sparse_error("__getitem__ of anything but an int")
        length = self._size[self._wrap_sparse_dim("__getitem__", 0)]
        if not -length <= integer(index) < length:
            raise IndexError(f"index {index} is out of range for the size {length}")
        chosen = self._coordinates[0] == integer(index) % length
        values = self._stored[chosen]
        if self.sparse_dim() == 1:
            return values.sum(0, dtype=self.dtype)
        indices = self._coordinates[1:, chosen]
        return SparseTensor(indices, values, self._size[1:], self._is_coalesced)

    def __iter__(self) -> Iterator[Tensor]:
        return map(self.__getitem__, range(len(self)))

    def sum(self, dim: Any = None, *, dtype: _dtype.dtype | None = None) -> Tensor:  # type: ignore[override]
        from ..sparse import sum

        return sum(self, dim, dtype)

    def __mul__(self, other: Any) -> Any:
        if isinstance(other, (builtins.int, builtins.float, complex)):
            return self._with_values(self._stored * other)
        if not isinstance(other, SparseTensor):
            raise sparse_error("mul by anything but a number or a sparse tensor")
        _require_alike("mul", [self, other])
        parts = sparse_joins.multiply_elements(self.coalesce()._parts, other.coalesce()._parts)
        return SparseTensor(*parts, self._size, True)

    __rmul__ = __mul__

    def __matmul__(self, other: Any) -> Any:
        return _matmul(self, other) if isinstance(other, Tensor) else NotImplemented

    def __rmatmul__(self, other: Any) -> Any:
        return _matmul(other, self) if isinstance(other, Tensor) else NotImplemented

    def __add__(self, other: Any) -> Any:
        """The sum with a strided tensor is strided."""
        if not isinstance(other, Tensor) or other.is_sparse:
            raise sparse_error("add of anything but a strided tensor")
        if other.shape != self._size:
            shapes = f"{list(self._size)} and {list(other.shape)}"
            raise RuntimeError(f"add: a sparse sum needs one shape, not {shapes}")
        return other + self.to_dense()

    __radd__ = __add__

    @property
    def grad(self) -> Any:
        """The gradient at the stored indices, as a sparse tensor, or None."""
        grad = self._stored.grad
        if grad is None or self._is_coalesced:
            return None if grad is None else self._with_values(grad)
        # Slices with one index have one gradient, which must count once.
        distinct, places, _ = _ops.unique_dim(self._coordinates, 1, True, True)
        once = grad.new_empty(distinct.size(1), *grad.shape[1:]).index_put([places], grad)
        return SparseTensor(distinct, once, self._size, True)

    @grad.setter
    def grad(self, value: Tensor | None) -> None:
        if value is not None:
            raise sparse_error("assigning grad")
        self._stored.grad = None

    def __reduce_ex__(self, protocol: SupportsIndex, /) -> tuple[Any, ...]:
        make = partial(
            sparse_coo_tensor, requires_grad=self.requires_grad, is_coalesced=self._is_coalesced
        )
        parts = self._indices(), self._values(), tuple(self._size)
        return make, parts, vars(self) or None

    def __repr__(self) -> str:  # type: ignore[override]
        parts = [
            label + textwrap.indent(printing.to_string(part), " " * len(label)).lstrip()
            for label, part in (("indices=", self._indices()), ("values=", self._values()))
        ]
        facts = [f"size={tuple(self._size)}", f"nnz={self._nnz()}", f"layout={self.layout}"]
        if (node := self.grad_fn) is not None:
            facts.append(f"grad_fn=<{node.name()}>")
        elif self.requires_grad:
            facts.append("requires_grad=True")
        fields = ",\n".join([*parts, ", ".join(facts)])
        return f"tensor({textwrap.indent(fields, ' ' * len('tensor(')).lstrip()})"


# What a sparse tensor has in common with its values.
_OF_VALUES = """
    device dtype get_device grad_fn is_inference is_leaf requires_grad retain_grad retains_grad
""".split()  # noqa: SIM905
# Members of Tensor that are right as they are, since they only use those above.
_INHERITED = """
    __class__ __format__ __hash__ __len__ __torch_dispatch__ dense_dim element_size is_complex
    is_cpu is_cuda is_floating_point is_ipu is_maia is_meta is_mps is_mtia is_signed is_vulkan
    is_xla is_xpu itemsize matmul mm ndim requires_grad_ to_sparse to_sparse_bsc to_sparse_bsr
    to_sparse_csc to_sparse_csr
""".split()  # noqa: SIM905
# These convert the values, and the indices follow them to another device.
_CONVERSIONS = """
    bfloat16 bool byte cdouble cfloat char cpu cuda double float half int long short to
""".split()  # noqa: SIM905


def _of_values(name: str) -> property:
    return property(
        lambda self: getattr(self._stored, name),
        lambda self, value: setattr(self._stored, name, value),
    )


def _conversion(name: str) -> Callable[..., SparseTensor]:
    def convert(self: SparseTensor, *args: Any, **keywords: Any) -> SparseTensor:
        values = getattr(self._stored, name)(*args, **keywords)
        return self if values is self._stored else self._with_values(values)

    return convert


def _refusal(name: str, member: object) -> object:
    def refuse(*_: object, **__: object) -> NoReturn:
        raise sparse_error(name)

    return property(refuse, refuse) if isinstance(member, property) else refuse


def _complete_class() -> None:
    """Every other method, operator and property of Tensor raises an error that names it."""
    for name in _OF_VALUES:
        setattr(SparseTensor, name, _of_values(name))
    for name in _CONVERSIONS:
        setattr(SparseTensor, name, _conversion(name))
    for base in Tensor.__mro__[:-2]:  # the last two have only slots
        for name, member in vars(base).items():
            is_own = name in vars(SparseTensor) or name in _INHERITED or name == "__dict__"
            if not is_own and hasattr(type(member), "__get__"):
                setattr(SparseTensor, name, _refusal(name, member))


_complete_class()


def _is_in_order(indices: Tensor) -> bool:
    return indices.is_meta or _ops.unique_dim(indices, 1)[0].equal(indices)


def _extents(indices: Tensor) -> list[int]:
    """The least sizes that hold the indices. coo_check refuses a bad shape or a negative index."""
    if indices.ndim != 2:
        return []
    return [max(int(row.amax()) + 1, 0) if len(row) else 0 for row in indices]


def sparse_coo_tensor(
    indices: Any,
    values: Any,
    size: Sequence[int] | None = None,
    *,
    dtype: _dtype.dtype | None = None,
    device: DeviceLike | None = None,
    requires_grad: bool = False,
    check_invariants: bool | None = None,
    is_coalesced: bool | None = None,
) -> SparseTensor:
    """Has values[i] at the index indices[:, i]. By default its size is the least that holds them.

    The indices are always checked, whatever check_invariants says.
    """
    if any(isinstance(each, SparseTensor) for each in (indices, values)):
        raise sparse_error("sparse_coo_tensor")
    values = _ops.atleast_1d(as_tensor(values, dtype, device))[...]
    indices = as_tensor(indices, device=values.device).long().detach()
    if size is None:
        size = [*_extents(indices), *values.shape[1:]]
    _ops.coo_check(indices, values, size)
    if is_coalesced and not _is_in_order(indices):
        raise RuntimeError("sparse_coo_tensor: is_coalesced needs distinct indices in order")
    is_coalesced = len(values) < 2 if is_coalesced is None else bool(is_coalesced)
    made = SparseTensor(indices, values, ints(size)[0], is_coalesced)
    return made.requires_grad_() if requires_grad else made


def to_sparse(tensor: Tensor, sparse_dim: int | None, layout: object) -> SparseTensor:
    if layout not in (None, options.layout.sparse_coo):
        raise NotImplementedError(f"to_sparse: the only layout is sparse_coo, not {layout!r}")
    if not isinstance(tensor, SparseTensor):
        sparse_dim = tensor.ndim if sparse_dim is None else sparse_dim
        indices, values = _ops.coo_from_dense(tensor, sparse_dim)
        return SparseTensor(indices, values, tensor.shape, True)
    if sparse_dim not in (None, tensor.sparse_dim()):
        raise sparse_error("to_sparse with another sparse_dim")
    return tensor


def _require_alike(name: str, tensors: Sequence[SparseTensor]) -> None:
    if len(kinds := {(tuple(x.shape), x.sparse_dim()) for x in tensors}) > 1:
        raise RuntimeError(f"{name}: expected one shape and sparse_dim, not {sorted(kinds)}")


def _stack(tensors: Sequence[Any], dim: int, name: str = "stack") -> SparseTensor:
    if not all(isinstance(each, SparseTensor) for each in tensors):
        raise sparse_error(f"{name} with a strided tensor")
    _require_alike(name, tensors)
    size = [*tensors[0].shape]
    if not -len(size) - 1 <= integer(dim) <= len(size):
        raise IndexError(f"{name}: dimension {dim} is out of range for {size}")
    if (dim := dim % (len(size) + 1)) > tensors[0].sparse_dim():
        raise sparse_error(f"{name} among dense dimensions")
    size.insert(dim, len(tensors))
    indices = [
        _ops.cat([rows[:dim], rows.new_full((1, rows.size(1)), place), rows[dim:]])
        for place, rows in enumerate(each._coordinates for each in tensors)
    ]
    return SparseTensor(_ops.cat(indices, 1), _ops.cat([x._stored for x in tensors]), size, False)


def _product(name: str, left: object, right: object) -> Tensor:
    if not (isinstance(left, Tensor) and isinstance(right, Tensor)):
        kinds = f"{type(left).__name__} and {type(right).__name__}"
        raise TypeError(f"{name}: expected two tensors, not {kinds}")
    if not left.ndim == right.ndim == 2 or left.size(1) != right.size(0):
        shapes = f"{list(left.shape)} and {list(right.shape)}"
        raise RuntimeError(f"{name}: a sparse product needs two matrices that fit, not {shapes}")
    if isinstance(left, SparseTensor) and isinstance(right, SparseTensor):
        if left.dense_dim() or right.dense_dim():
            raise sparse_error(f"{name} with a dense dimension")
        if left.dtype is not right.dtype:
            raise RuntimeError(f"{name}: expected one dtype, not {left.dtype} and {right.dtype}")
        terms = sparse_joins.multiply_matrices(left._parts, right._parts)
        return SparseTensor(*terms, (left.size(0), right.size(1)), False).coalesce()
    if isinstance(left, SparseTensor):
        return _ops.coo_mm(left._coordinates, left._stored, left._size, right)
    return _product(name, right.t(), left.t()).t().contiguous()


def _matmul(left: Any, right: Any) -> Tensor:
    """A strided vector stands for a column on the right, and for a row on the left."""
    if isinstance(right, Tensor) and not right.is_sparse and right.ndim == 1:
        return _product("matmul", left, right.unsqueeze(1)).squeeze(1)
    if isinstance(left, Tensor) and not left.is_sparse and left.ndim == 1:
        return _product("matmul", left.unsqueeze(0), right).squeeze(0)
    return _product("matmul", left, right)


def spmm(input: Tensor, mat2: Tensor) -> Tensor:
    """Another name for mm."""
    return _ops.mm(input, mat2)


dsmm = spmm

# The functions of the rows with `sparse = true`, for a call in which a tensor is sparse.
OPS: dict[str, Callable[..., Tensor]] = {
    "clone": SparseTensor.clone,
    "detach": SparseTensor.detach,
    "matmul": _matmul,
    "mm": partial(_product, "mm"),
    "stack": _stack,
    "t": SparseTensor.t,
}
