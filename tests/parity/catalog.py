"""Which entries of PyTorch's op_db are run, in which dtypes, and through which forms."""

import operator
from functools import cache, reduce

import torch
from torch.autograd.forward_ad import unpack_dual
from torch.testing._internal.common_device_type import toleranceOverride
from torch.testing._internal.common_methods_invocations import op_db
from torch.testing._internal.opinfo.core import DecorateInfo
from torch.utils._pytree import tree_map_only

import c10lite
import factorizations

REALS = [
    *(torch.bool, torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64),
    *(torch.float16, torch.bfloat16, torch.float32, torch.float64),
]
WITH_COMPLEX = [*REALS, torch.complex64, torch.complex128]
EVERY_DTYPE = [*WITH_COMPLEX, torch.complex32, torch.uint16, torch.uint32, torch.uint64]

_WITH_COMPLEX = """
    add sub mul div abs conj real imag sum __radd__ __rsub__ __rmul__ __rdiv__ neg mean complex
    to_sparse
    view_as_real view_as_complex conj_physical resolve_conj true_divide sqrt rsqrt exp exp2
    expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh sigmoid reciprocal
    square pow __rpow__ sgn angle isnan isinf isfinite isclose allclose isreal where lerp
    addcmul addcdiv logical_and logical_or logical_xor logical_not resolve_neg masked_fill asinh
    acosh atanh sinc float_power ldexp positive rsub nn.functional.softsign
    nn.functional.tanhshrink prod cumsum var std linalg.vector_norm matmul __rmatmul__ mm bmm mv
    dot vdot addmm addmv addbmm baddbmm addr outer inner tensordot kron cross linalg.cross
    linalg.vecdot linalg.multi_dot linalg.diagonal linalg.vander matrix_exp einsum
    nn.functional.linear nn.functional.unfold cumprod nansum nanmean diff gradient trapezoid
    trapz cumulative_trapezoid cov corrcoef dist renorm std_mean var_mean linalg.cholesky
    linalg.cholesky_ex linalg.cond linalg.det linalg.eig linalg.eigh linalg.eigvals
    linalg.eigvalsh linalg.inv linalg.inv_ex linalg.lstsq linalg.lu linalg.lu_factor
    linalg.lu_factor_ex linalg.lu_solve linalg.matrix_norm linalg.matrix_power
    linalg.matrix_rank linalg.norm linalg.pinv linalg.qr linalg.slogdet linalg.solve
    linalg.solve_ex linalg.solve_triangular linalg.svd linalg.svdvals linalg.tensorinv
    linalg.tensorsolve cholesky cholesky_inverse cholesky_solve logdet lu lu_solve lu_unpack
    pca_lowrank pinverse qr svd svd_lowrank triangular_solve any all count_nonzero logaddexp
    logcumsumexp nn.functional.silu nn.functional.conv1d nn.functional.conv2d nn.functional.conv3d
    nn.functional.conv_transpose1d nn.functional.conv_transpose2d nn.functional.conv_transpose3d
    index_add index_put put scatter scatter_add scatter_reduce index_reduce"""
_FFTS = [
    f"fft.{i}{kind}fft{n}" for i in ("", "i") for kind in ("", "r", "h") for n in ("", "2", "n")
]
_IN_EVERY_DTYPE = """
    empty zeros ones full empty_like zeros_like ones_like full_like new_empty new_zeros new_ones
    new_full meshgrid view view_as reshape flatten unflatten squeeze unsqueeze transpose t T mT
    permute movedim expand expand_as broadcast_to narrow select split split_with_sizes chunk
    unbind diagonal as_strided unfold contiguous clone to fill zero_ cat stack repeat
    repeat_interleave flip roll tril triu nn.functional.pad eq ne equal __getitem__ index_select
    gather masked_select bool byte char short int long half bfloat16 float double cfloat cdouble
    chalf reshape_as item
    H mH argwhere as_strided_scatter atleast_1d atleast_2d atleast_3d block_diag
    broadcast_tensors cartesian_prod column_stack combinations constant_pad_nd diag diag_embed
    diagflat diagonal_scatter dsplit dstack empty_strided fliplr flipud hsplit hstack index_copy
    index_fill masked_scatter new_empty_strided nn.functional.channel_shuffle
    nn.functional.pixel_shuffle nn.functional.pixel_unshuffle ravel resize_ resize_as_ rot90
    scalar_tensor select_scatter slice slice_scatter take take_along_dim tensor_split tile vsplit
    vstack"""

# An op is run in the dtypes that PyTorch has for it, of REALS or of the wider set that it has here.
_WIDER_DTYPES = {
    **dict.fromkeys(_WITH_COMPLEX.split(), WITH_COMPLEX),
    **dict.fromkeys([*_FFTS, "stft", "istft"], WITH_COMPLEX),
    **dict.fromkeys(_IN_EVERY_DTYPE.split(), EVERY_DTYPE),
}

_OPERATORS = {
    "div": "truediv",
    "floor_divide": "floordiv",
    "remainder": "mod",
    "bitwise_not": "invert",
    "bitwise_left_shift": "lshift",
    "bitwise_right_shift": "rshift",
    **{f"bitwise_{name}": name for name in ("and", "or", "xor")},
    **{name: name for name in ("add", "sub", "mul", "pow", "matmul", "neg", "abs")},
    **{name: name for name in ("eq", "ne", "lt", "le", "gt", "ge")},
}


def _method(name):
    return lambda _, tensor, *args, **kwargs: getattr(tensor, name)(*args, **kwargs)


def _function(name):
    def call(library, *args, **kwargs):
        return reduce(getattr, name.split("."), library)(*args, **kwargs)

    return call


def _stably(call):
    """PyTorch leaves the order of equal values open unless it is asked; c10lite never does."""

    def stable_call(library, tensor, *args, **kwargs):
        if library is torch:
            kwargs = {**dict(zip(("dim", "descending"), args, strict=False)), **kwargs}
            return call(library, tensor, **{**kwargs, "stable": True})
        return call(library, tensor, *args, **kwargs)

    return stable_call


def _copied_to_out(name):
    """Over a single dimension, PyTorch 2.13 leaves the `out` of these transforms unwritten."""

    def call(library, *args, out=None, **kwargs):
        if library is torch and out is not None:
            return out.copy_(_function(name)(library, *args, **kwargs))
        return _function(name)(library, *args, out=out, **kwargs)

    return call


def _msort_stably(call):
    def stable_call(library, tensor, **kwargs):
        if library is torch and not kwargs:
            return torch.sort(tensor, dim=0, stable=True).values
        return call(library, tensor, **kwargs)

    return stable_call


def _with_wide_weights(call):
    """PyTorch sums the weights of cov in their own dtype, and c10lite in that of the result."""

    def wide_call(library, tensor, **kwargs):
        is_wide = library is torch and tensor.dtype in (torch.float64, torch.complex128)
        if is_wide and (weights := kwargs.get("aweights")) is not None:
            kwargs["aweights"] = weights.double() if weights.is_floating_point() else weights
        return call(library, tensor, **kwargs)

    return wide_call


def _without_wrapping(call):
    """Sums and differences of 8-bit samples wrap around in PyTorch, and not in c10lite."""

    def wide_call(library, *args, **kwargs):
        def widen(tensor):
            wide = args[0].dtype if args[0].is_floating_point() else torch.int64
            return tensor.to(wide) if tensor.dtype in (torch.uint8, torch.int8) else tensor

        if library is torch:
            args, kwargs = tree_map_only(torch.Tensor, widen, (args, kwargs))
        return call(library, *args, **kwargs)

    return wide_call


def _by_prefixes(call):
    """PyTorch's own slopes of logcumsumexp lose digits, and its tangents of large inputs all."""

    def log_of_sum(prefix, dim):
        peak = prefix.detach().real.amax(dim, True)
        return peak + (prefix - peak).exp().sum(dim, True).log()

    def exact_call(library, tensor, dim, **kwargs):
        if library is not torch or not (
            tensor.requires_grad or unpack_dual(tensor).tangent is not None
        ):
            return call(library, tensor, dim, **kwargs)
        lines = torch.atleast_1d(tensor)
        prefixes = [lines.narrow(dim, 0, i + 1) for i in range(lines.shape[dim])]
        return torch.cat([log_of_sum(x, dim) for x in prefixes], dim).reshape(tensor.shape)

    return exact_call


# Entries for which PyTorch is asked in another way, so that it can judge what c10lite promises.
_WRAPPERS = {
    "sort": _stably,
    "argsort": _stably,
    "msort": _msort_stably,
    "logcumsumexp": _by_prefixes,
    "cov": _with_wide_weights,
    **dict.fromkeys(["gradient", "trapz", "trapezoid", "cumulative_trapezoid"], _without_wrapping),
}


def _operator(name):
    return lambda _, *args: getattr(operator, f"__{name}__")(*args)


def _sparse_parts(_, tensor, *args):
    """A sparse result is compared through the strided tensors and the numbers that it gives."""
    sparse = tensor.to_sparse(*args)
    facts = sparse.is_coalesced(), sparse.sparse_dim(), sparse.dense_dim(), sparse._nnz()
    return sparse.indices(), sparse.values(), sparse.to_dense(), *facts


# Entries whose samples are not the arguments of the function or method of their name.
_ADAPTERS = {
    **factorizations.ADAPTERS,
    "T": lambda _, tensor: tensor.T,
    "mT": lambda _, tensor: tensor.mT,
    "H": lambda _, tensor: tensor.H,
    "mH": lambda _, tensor: tensor.mH,
    "slice": _function("ops.aten.slice.Tensor"),
    "__rdiv__": _method("__rtruediv__"),
    "uniform": _method("uniform_"),
    **{name: _method(f"{name}_") for name in ("cauchy", "exponential", "geometric", "log_normal")},
    # Its gradient is right only in front of a log_softmax, in both libraries.
    "nn.functional.ctc_loss": lambda library, scores, *args, **kwargs: (
        library.nn.functional.ctc_loss(scores.log_softmax(2), *args, **kwargs)
    ),
    "normal.in_place": _method("normal_"),
    "normal.number_mean": lambda library, std, mean, **kw: library.normal(mean, std, **kw),
    "fill": lambda _, tensor, value: tensor.clone().fill_(value),
    "to_sparse": _sparse_parts,
    "zero_": _method("zero_"),
    "where": lambda library, tensor, mask, *args, **kw: library.where(mask, tensor, *args, **kw),
    **{name: _copied_to_out(name) for name in ("fft.ihfft2", "fft.ihfftn")},
    "einsum": lambda library, tensors, equation: library.einsum(equation, tensors),
    "resize_": lambda _, tensor, size: tensor.clone().resize_(size),
    "resize_as_": lambda _, tensor, other: tensor.clone().resize_as_(other),
    "nn.functional.embedding_bag": lambda library, weight, indices, **kwargs: (
        library.nn.functional.embedding_bag(indices, weight, **kwargs)
    ),
    "nn.functional.embedding": lambda library, weight, indices, **kwargs: (
        library.nn.functional.embedding(indices, weight, **kwargs)
    ),
}


def full_name(entry):
    return ".".join(filter(None, (entry.name, entry.variant_test_name)))


def _has_function(name):
    return callable(
        reduce(lambda owner, part: getattr(owner, part, None), name.split("."), c10lite)
    )


def _is_offered(entry):
    name = entry.name
    if entry.variant_test_name == "reduce" and name == "sparse.mm":  # its samples are CSR
        return False
    return full_name(entry) in _ADAPTERS or _has_function(name) or hasattr(c10lite.Tensor, name)


@cache
def entries():
    """Those whose name is a function or a method of c10lite, so a new op needs no line here."""
    return [entry for entry in op_db if _is_offered(entry) and dtypes(entry)]


def dtypes(entry):
    promised = _WIDER_DTYPES.get(entry.name, REALS)
    return [dtype for dtype in promised if dtype in entry.supported_dtypes("cpu")]


def is_differentiable(entry):
    return entry.supports_autograd and torch.float64 in dtypes(entry)


def tolerances(entry):
    """What op_db allows the op on the CPU in all of its common tests, by dtype."""
    return {
        dtype: tolerance._asdict()
        for info in entry.decorators
        if isinstance(info, DecorateInfo)
        and (info.cls_name, info.test_name, info.device_type) == ("TestCommon", None, None)
        for decorator in info.decorators
        if isinstance(decorator, toleranceOverride)
        for dtype, tolerance in decorator.d.items()
    }


def _main_form(entry):
    """A function of a library and a sample's arguments."""
    if adapter := _ADAPTERS.get(full_name(entry)):
        return adapter
    is_function = callable(getattr(torch, entry.name, None)) or "." in entry.name
    return _function(entry.name) if is_function else _method(entry.name)


def _other_forms(entry):
    """The further ways to call it, by name. `out=` is apart, since it needs a result first."""
    name = entry.name.rpartition(".")[2]
    forms = {}
    if full_name(entry) in _ADAPTERS and name != "where":
        return forms
    for label, method in (("method", name), ("in place", f"{name}_")):
        if callable(getattr(torch.Tensor, method, None)):
            forms[label] = _method(method)
    for alias in entry.aliases:
        if _has_function(alias.name):
            forms[alias.name] = _function(alias.name)
    if entry.name.startswith("nn.") and entry.inplace_variant and "dropout" not in name:
        forms["inplace=True"] = lambda *args, **kw: _main_form(entry)(*args, **kw, inplace=True)
    if symbol := _OPERATORS.get(name):
        forms["operator"] = _operator(symbol)
        if hasattr(operator, f"i{symbol}") and name != "matmul":
            forms["in-place operator"] = _operator(f"i{symbol}")
    return forms


def forms(entry):
    """The main form, and the others by name."""
    wrap = _WRAPPERS.get(entry.name, lambda form: form)
    return wrap(_main_form(entry)), {name: wrap(form) for name, form in _other_forms(entry).items()}
