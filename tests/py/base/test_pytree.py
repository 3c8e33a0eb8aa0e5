import dataclasses
import pickle
from collections import OrderedDict, defaultdict, deque, namedtuple

import pytest

from c10lite.utils import _pytree as pytree

Point = namedtuple("Point", "x y")
TREE = [0, {"b": (1, None), "a": []}, Point(2, 3), defaultdict(list, k=4), deque([5], 3)]


def test_a_tree_comes_back_from_its_leaves():
    leaves, spec = pytree.tree_flatten(TREE)
    assert (leaves, spec.num_leaves, spec.num_children) == ([0, 1, None, 2, 3, 4, 5], 7, 5)
    assert repr(pytree.tree_unflatten(leaves, spec)) == repr(TREE)
    assert pickle.loads(pickle.dumps(spec)) in {spec}
    assert spec != pytree.tree_structure(tuple(TREE))
    assert repr(spec.child(1).child(0)) == "TreeSpec(tuple, None, [*,\n  *])"
    with pytest.raises(ValueError, match="6 leaves for a tree with 7"):
        spec.unflatten(leaves[1:])


def test_paths_lead_to_their_leaves():
    pairs, _ = pytree.tree_flatten_with_path(TREE)
    assert all(pytree.key_get(TREE, path) is leaf for path, leaf in pairs)
    named = pytree.tree_map_with_path(lambda path, _: pytree.keystr(path), TREE)
    assert (named[1]["b"][1], named[2].y) == ("[1]['b'][1]", "[2].y")


def test_maps():
    assert pytree.tree_map(max, {"a": 1, "b": 4}, OrderedDict(b=2, a=3)) == {"a": 3, "b": 4}
    assert pytree.tree_map_only(int | float, str, [1, None]) == ["1", None]
    assert pytree.tree_map(len, [(1, 2)], is_leaf=lambda node: type(node) is tuple) == [2]
    seen = []
    assert pytree.tree_map_only_(bool, seen.append, tree := [1, True]) is tree
    assert seen == [True]
    assert pytree.tree_all_only(int, lambda x: x < 6, TREE)
    assert not pytree.tree_all(bool, TREE)
    for other in ((1,), [1, 2], 1):
        with pytest.raises(ValueError, match="the trees differ"):
            pytree.tree_map(max, [1], other)


def test_a_registered_class_is_a_container():
    class Output(OrderedDict):
        pass

    @dataclasses.dataclass
    class Batch:
        ids: object
        mask: object = None

    tree = Output(batch=Batch(1))
    assert pytree.tree_is_leaf(tree)
    pytree.register_dataclass(Batch, serialized_type_name="tests.Batch")
    pytree.register_pytree_node(
        Output,
        pytree._dict_flatten,
        lambda values, keys: Output(zip(keys, values, strict=True)),
        serialized_type_name="tests.Output",
        flatten_with_keys_fn=pytree._dict_flatten_with_keys,
    )
    [(path, leaf)], spec = pytree.tree_flatten_with_path(tree)
    assert (pytree.keystr(path), leaf) == ("['batch'].ids", 1)
    assert pytree.treespec_loads(pytree.treespec_dumps(spec)).unflatten([2]) == {"batch": Batch(2)}
    with pytest.raises(ValueError, match="already registered"):
        pytree.register_dataclass(Batch)
