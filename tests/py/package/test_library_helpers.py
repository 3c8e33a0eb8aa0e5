"""The small helpers of PyTorch that other libraries import."""

import copy
import os
import sys

import pytest

import c10lite as torch
from c10lite.quasirandom import SobolEngine
from c10lite.utils import _pytree
from c10lite.utils._contextlib import _DecoratorContextManager
from c10lite.utils._foreach_utils import _group_tensors_by_device_and_dtype
from c10lite.utils.weak import WeakIdKeyDictionary


def test_a_weak_dictionary_tells_equal_tensors_apart_and_keeps_none_alive():
    first, second = torch.ones(2), torch.ones(2)
    table = WeakIdKeyDictionary([(first, 1), (second, 2)])
    other = copy.copy(table)
    assert (table[first], table.pop(second), second in table) == (1, 2, False)
    del first
    assert (len(table), list(other.values())) == (0, [2])


def test_a_deep_copy_of_a_weak_dictionary_drops_its_dead_keys_too():
    key, value = torch.ones(2), [1]
    other = copy.deepcopy(WeakIdKeyDictionary([(key, value)]))
    assert other[key] == value
    assert other[key] is not value
    del key
    assert len(other) == 0


def test_a_context_manager_decorates_calls_and_each_step_of_a_generator():
    entered = []

    class Marking(_DecoratorContextManager):
        def __enter__(self):
            entered.append(self)

        def __exit__(self, *error):
            entered.remove(self)

    @Marking()
    def depths():
        yield len(entered)
        yield Marking()(lambda: len(entered))()

    assert [(depth, len(entered)) for depth in depths()] == [(1, 0), (2, 0)]


def test_lists_are_grouped_in_step():
    tensors = [torch.ones(1), torch.ones(1).double(), torch.ones(1)]
    groups = _group_tensors_by_device_and_dtype([tensors, "abc", []], with_indices=True)
    (_, letters, empty), indices = groups[torch.device("cpu"), torch.float32]
    assert (len(groups), letters, empty, indices) == (2, ["a", "c"], [], [0, 2])


def test_a_named_tuple_made_in_c_is_known():
    assert _pytree.is_structseq_instance(os.stat("."))
    assert not _pytree.is_structseq_instance((1, 2))


def test_the_current_dual_level():
    forward_ad = torch.autograd.forward_ad
    with forward_ad.dual_level():
        assert forward_ad._current_level == 0
    assert forward_ad._current_level == -1


def test_sobols_sequence_says_what_it_needs(monkeypatch):
    with pytest.raises(ValueError, match="dimension"):
        SobolEngine(SobolEngine.MAXDIM + 1)
    monkeypatch.setitem(sys.modules, "scipy.stats.qmc", None)
    with pytest.raises(ImportError, match="needs SciPy"):
        SobolEngine(2)
