import pickle

import pytest

import c10lite as torch


@pytest.mark.parametrize("module", [torch, torch.nn, torch.nn.functional, torch.return_types])
def test_a_pickle_of_a_function_or_class_names_no_private_module(module):
    named = [getattr(module, name) for name in dir(module) if name[0] != "_"]
    named = [x for x in named if callable(x) and hasattr(x, "__qualname__")]
    assert named
    assert [x for x in named if b"._" in pickle.dumps(x)] == []
    assert all(pickle.loads(pickle.dumps(x)) is x for x in named)


def test_a_named_result_prints_a_line_for_each_field():
    text = "c10lite.return_types.max(\nvalues=tensor(1.),\nindices=tensor(0))"
    assert repr(torch.ones(1).max(0)) == text
