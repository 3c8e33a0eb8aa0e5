"""Under the CPU's autocast, each op gives the dtypes that PyTorch's does."""

import itertools
import warnings

import torch
from torch.utils._pytree import tree_map_only

import c10lite
import catalog
from compare import tensors_in
from convert import Converter, name_of

SAMPLES_PER_OP = 4

# PyTorch composes these of products and other ops, and their dtypes follow from how it does.
FLOAT32_HERE = "corrcoef cov linalg.det linalg.matrix_power linalg.pinv linalg.solve_ex"
OTHER_DTYPES = {
    *FLOAT32_HERE.split(),
    "pca_lowrank",
    "svd_lowrank",
    "tensordot",
    "nn.functional.pad",
}


def result_dtypes(library, form, args, kwargs):
    with warnings.catch_warnings(), library.autocast("cpu"):
        warnings.simplefilter("ignore")
        try:
            results = tensors_in(form(library, *args, **kwargs))
        except (RuntimeError, TypeError, ValueError) as error:
            return error
    return [name_of(result.dtype) for result in results if library.is_tensor(result)]


def comparisons(entry):
    """Our dtypes and PyTorch's, for each sample that it takes, in float32 and in bfloat16."""
    form = catalog.forms(entry)[0]
    samples = itertools.islice(entry.sample_inputs("cpu", torch.float32), SAMPLES_PER_OP)
    for sample, dtype in itertools.product(samples, [torch.float32, torch.bfloat16]):
        given = tree_map_only(
            torch.Tensor,
            lambda x, dtype=dtype: x.to(dtype if x.dtype == torch.float32 else x.dtype, copy=True),
            ((sample.input, *sample.args), sample.kwargs),
        )
        ours = result_dtypes(c10lite, form, *Converter()(given))
        theirs = result_dtypes(torch, form, *given)
        if not isinstance(theirs, Exception):
            yield entry.name, ours, theirs


def test_every_op_gives_pytorchs_dtypes():
    torch.manual_seed(0)
    entries = [entry for entry in catalog.entries() if torch.float32 in catalog.dtypes(entry)]
    found = [comparison for entry in entries for comparison in comparisons(entry)]
    assert len(found) > 3000
    assert {name for name, ours, theirs in found if ours != theirs} == OTHER_DTYPES
