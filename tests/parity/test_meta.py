"""On the meta device, each op of the catalog gives the shapes and dtypes that PyTorch gives."""

from itertools import islice

import pytest
import torch
from torch.utils._pytree import tree_map_only

import c10lite
import catalog
from compare import attempt, tensors_in
from convert import Converter, name_of

SAMPLES_READ = 8  # making them takes longer than running them
REFUSED = {
    "linspace.tensor_overload": "the bounds are read as numbers",
    "logspace.tensor_overload": "the bounds are read as numbers",
    "as_strided.partial_views": "the moved sample is too small for its view",
}


def chosen_samples(entry):
    """The first is often trivial, so a later one joins it."""
    dtypes = catalog.dtypes(entry)
    dtype = torch.float32 if torch.float32 in dtypes else dtypes[-1]
    torch.manual_seed(0)
    samples = list(islice(entry.sample_inputs("cpu", dtype), SAMPLES_READ))
    return samples[:1] + samples[1:][-1:]


def on_meta(sample):
    keywords = {key: "meta" if key == "device" else item for key, item in sample.kwargs.items()}
    arguments = (sample.input, *sample.args), keywords
    return tree_map_only(torch.Tensor, lambda tensor: tensor.to("meta"), arguments)


def outline(result):
    return [
        (tuple(x.shape), name_of(x.dtype), x.is_meta)
        for x in tensors_in(result)
        if isinstance(x, (torch.Tensor, c10lite.Tensor))
    ]


def case_of(entry):
    name = catalog.full_name(entry)
    reason = REFUSED.get(name, "")
    refusal = pytest.mark.xfail(name in REFUSED, reason=reason, raises=RuntimeError, strict=True)
    return pytest.param(entry, id=name, marks=refusal)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("entry", [case_of(entry) for entry in catalog.entries()])
def test_shapes_and_dtypes(entry):
    form = catalog.forms(entry)[0]
    for sample in chosen_samples(entry):
        arguments = on_meta(sample)
        args, kwargs = Converter()(arguments)
        theirs = attempt(form, torch, *arguments)
        if not isinstance(theirs, Exception):
            assert outline(form(c10lite, *args, **kwargs)) == outline(theirs)
