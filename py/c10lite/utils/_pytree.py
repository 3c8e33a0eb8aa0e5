"""Trees of containers, such as a dict of lists: taking their leaves out, and putting them back."""

from __future__ import annotations

import dataclasses
import json
from collections import OrderedDict, defaultdict, deque, namedtuple
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial, wraps
from types import UnionType
from typing import Any, NamedTuple, Protocol

from .._types.size import Size

PyTree = Any
Context = Any  # what rebuilding a container takes besides its children, such as a dict's keys
FlattenFunc = Callable[[Any], tuple[Sequence[Any], Context]]
UnflattenFunc = Callable[[Any, Context], Any]
FlattenWithKeysFunc = Callable[[Any], tuple[list[tuple["KeyEntry", Any]], Context]]
_IsLeaf = Callable[[PyTree], bool] | None
_Selector = type | tuple[type, ...] | UnionType | Callable[[Any], bool]


class KeyEntry(Protocol):
    """One step of a path to a leaf."""

    def get(self, parent: Any) -> Any: ...


KeyPath = tuple[KeyEntry, ...]


@dataclasses.dataclass(frozen=True)
class SequenceKey:
    idx: int

    def __str__(self) -> str:
        return f"[{self.idx}]"

    def get(self, sequence: Sequence[Any]) -> Any:
        return sequence[self.idx]


@dataclasses.dataclass(frozen=True)
class MappingKey:
    key: Any

    def __str__(self) -> str:
        return f"[{self.key!r}]"

    def get(self, mapping: Mapping[Any, Any]) -> Any:
        return mapping[self.key]


@dataclasses.dataclass(frozen=True)
class GetAttrKey:
    name: str

    def __str__(self) -> str:
        return f".{self.name}"

    def get(self, obj: object) -> Any:
        return getattr(obj, self.name)


def keystr(kp: KeyPath) -> str:
    return "".join(map(str, kp))


def key_get(obj: PyTree, kp: KeyPath) -> Any:
    for key in kp:
        obj = key.get(obj)
    return obj


class NodeDef(NamedTuple):
    type: Any
    flatten_fn: FlattenFunc
    unflatten_fn: UnflattenFunc
    flatten_with_keys_fn: FlattenWithKeysFunc | None


class _StoredForm(NamedTuple):
    name: str
    dump_context: Callable[[Context], Any]
    load_context: Callable[[Any], Context]


# By exact class, so that a subclass is a leaf. The function `namedtuple` stands for all of those.
SUPPORTED_NODES: dict[Any, NodeDef] = {}
_stored_forms: dict[Any, _StoredForm] = {}


def register_pytree_node(
    cls: Any,
    flatten_fn: FlattenFunc,
    unflatten_fn: UnflattenFunc,
    *,
    serialized_type_name: str | None = None,
    to_dumpable_context: Callable[[Context], Any] | None = None,
    from_dumpable_context: Callable[[Any], Context] | None = None,
    flatten_with_keys_fn: FlattenWithKeysFunc | None = None,
) -> None:
    """Makes a class a container. `flatten_fn` gives (children, context), and `unflatten_fn` takes
    the two. The next three are for treespec_dumps, and the last is for paths."""
    if (to_dumpable_context is None) != (from_dumpable_context is None):
        raise ValueError("give both to_dumpable_context and from_dumpable_context, or neither")
    definition = NodeDef(cls, flatten_fn, unflatten_fn, flatten_with_keys_fn)
    if SUPPORTED_NODES.setdefault(cls, definition) is not definition:
        raise ValueError(f"{cls} is already registered as a pytree node")
    if serialized_type_name is not None:
        _stored_forms[cls] = _StoredForm(
            serialized_type_name,
            to_dumpable_context or json.dumps,
            from_dumpable_context or json.loads,
        )


_register_pytree_node = register_pytree_node


def _deregister_pytree_node(cls: Any) -> None:
    del SUPPORTED_NODES[cls]
    _stored_forms.pop(cls, None)


def _with_keys(flatten: FlattenFunc, keys_of: Callable[[Any], Iterable[KeyEntry]]) -> Any:
    def flatten_with_keys(node: Any) -> tuple[list[tuple[KeyEntry, Any]], Context]:
        children, context = flatten(node)
        return list(zip(keys_of(node), children, strict=True)), context

    return flatten_with_keys


def register_dataclass(
    cls: Any,
    *,
    field_names: list[str] | None = None,
    drop_field_names: list[str] | None = None,
    serialized_type_name: str | None = None,
) -> None:
    """The children are the fields that are not None. The dropped ones come back as None."""
    dropped = drop_field_names or []
    fields = field_names or [field.name for field in dataclasses.fields(cls) if field.init]

    def flatten(node: Any) -> tuple[list[Any], Context]:
        kept = [name for name in fields if name not in dropped and getattr(node, name) is not None]
        absent = [name for name in dict.fromkeys(fields + dropped) if name not in kept]
        return [getattr(node, name) for name in kept], [kept, absent]

    def unflatten(children: Iterable[Any], context: Context) -> Any:
        return cls(**_dict_unflatten(children, context[0]), **dict.fromkeys(context[1]))

    register_pytree_node(
        cls,
        flatten,
        unflatten,
        serialized_type_name=serialized_type_name,
        flatten_with_keys_fn=_with_keys(flatten, lambda node: map(GetAttrKey, flatten(node)[1][0])),
    )


def _sequence_flatten(node: Iterable[Any]) -> tuple[list[Any], Context]:
    return list(node), None


def _dict_flatten(node: Mapping[Any, Any]) -> tuple[list[Any], Context]:
    return list(node.values()), list(node)


def _dict_unflatten(values: Iterable[Any], context: Context) -> dict[Any, Any]:
    return dict(zip(context, values, strict=True))


def _list_unflatten(values: Iterable[Any], context: Context) -> list[Any]:
    return list(values)


_dict_flatten_with_keys = _with_keys(_dict_flatten, partial(map, MappingKey))
_list_flatten = _sequence_flatten
_list_flatten_with_keys = _with_keys(_list_flatten, lambda node: map(SequenceKey, range(len(node))))


def _register_builtin(cls: Any, flatten: FlattenFunc, unflatten: UnflattenFunc) -> None:
    def keys_of(node: Any) -> Iterable[KeyEntry]:
        if cls is namedtuple:
            return map(GetAttrKey, node._fields)
        return (
            map(MappingKey, node) if isinstance(node, dict) else map(SequenceKey, range(len(node)))
        )

    name = "torch.Size" if cls is Size else f"{cls.__module__}.{cls.__name__}"
    has_plain_context = cls not in (namedtuple, defaultdict)
    register_pytree_node(
        cls,
        flatten,
        unflatten,
        serialized_type_name=name if has_plain_context else None,
        flatten_with_keys_fn=_with_keys(flatten, keys_of),
    )


_register_builtin(tuple, _sequence_flatten, lambda items, _: tuple(items))
_register_builtin(list, _list_flatten, _list_unflatten)
_register_builtin(Size, _sequence_flatten, lambda items, _: tuple(items))  # they may be no ints
_register_builtin(deque, lambda node: (list(node), node.maxlen), deque)
_register_builtin(namedtuple, lambda node: (list(node), type(node)), lambda items, cls: cls(*items))
_register_builtin(dict, _dict_flatten, _dict_unflatten)
_register_builtin(OrderedDict, _dict_flatten, lambda *parts: OrderedDict(_dict_unflatten(*parts)))
_register_builtin(
    defaultdict,
    lambda node: (list(node.values()), [node.default_factory, list(node)]),
    lambda values, context: defaultdict(context[0], _dict_unflatten(values, context[1])),
)
_DICTS = (dict, OrderedDict, defaultdict)


def is_namedtuple_class(cls: object) -> bool:
    return isinstance(cls, type) and issubclass(cls, tuple) and hasattr(cls, "_fields")


def is_namedtuple_instance(obj: object) -> bool:
    return is_namedtuple_class(type(obj))


def is_namedtuple(obj: object) -> bool:
    return is_namedtuple_class(obj) or is_namedtuple_instance(obj)


def is_structseq_instance(obj: object) -> bool:
    """Whether it is a named tuple made in C, such as `os.stat_result`. The ops' results are not."""
    return isinstance(obj, tuple) and hasattr(type(obj), "n_sequence_fields")


def _get_node_type(tree: PyTree) -> Any:
    is_plain_namedtuple = type(tree) not in SUPPORTED_NODES and is_namedtuple_instance(tree)
    return namedtuple if is_plain_namedtuple else type(tree)


def _definition(tree: PyTree, is_leaf: _IsLeaf = None) -> NodeDef | None:
    """None for a leaf."""
    if is_leaf is not None and is_leaf(tree):
        return None
    return SUPPORTED_NODES.get(_get_node_type(tree))


class TreeSpec:
    """The structure of a tree. That of a leaf has the type None."""

    def __init__(self, type: Any, context: Context, children_specs: Iterable[TreeSpec]) -> None:
        self.type, self.context, self.children_specs = type, context, list(children_specs)
        self.num_children = len(self.children_specs)
        self.num_nodes: int = 1 + sum(child.num_nodes for child in self.children_specs)
        self.num_leaves: int = (type is None) + sum(c.num_leaves for c in self.children_specs)

    def is_leaf(self) -> bool:
        return self.type is None

    def children(self) -> list[TreeSpec]:
        return list(self.children_specs)

    def child(self, index: int) -> TreeSpec:
        return self.children_specs[index]

    def unflatten(self, leaves: Iterable[Any]) -> PyTree:
        leaves = list(leaves)
        if len(leaves) != self.num_leaves:
            raise ValueError(f"got {len(leaves)} leaves for a tree with {self.num_leaves}: {self}")
        return self._build(iter(leaves))

    def _build(self, leaves: Iterator[Any]) -> PyTree:
        if self.type is None:
            return next(leaves)
        children = [child._build(leaves) for child in self.children_specs]
        return SUPPORTED_NODES[self.type].unflatten_fn(children, self.context)

    def flatten_up_to(self, tree: PyTree) -> list[PyTree]:
        """The subtrees in the places of this one's leaves. Dicts match in any order."""
        if self.type is None:
            return [tree]
        pairs = zip(self.children_specs, self._matching_children(tree), strict=True)
        return [subtree for spec, child in pairs for subtree in spec.flatten_up_to(child)]

    def _matching_children(self, tree: PyTree) -> Sequence[PyTree]:
        if self.type in _DICTS and type(tree) in _DICTS:
            keys = self.context[1] if self.type is defaultdict else self.context
            if tree.keys() != set(keys):
                raise ValueError(f"the trees differ: expected the keys {keys}, not {list(tree)}")
            return [tree[key] for key in keys]
        if (definition := _definition(tree)) is None or definition.type != self.type:
            found = type(tree).__name__
            raise ValueError(f"the trees differ: expected a {self.type.__name__}, not a {found}")
        children, context = definition.flatten_fn(tree)
        if (count := len(children)) != self.num_children:
            raise ValueError(f"the trees differ: expected {self.num_children} items, not {count}")
        if self.type is not deque and context != self.context:
            raise ValueError(f"the trees differ: expected {self.context!r}, not {context!r}")
        return children

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TreeSpec) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.type, *self.children_specs))

    def __repr__(self, indent: int = 0) -> str:
        if self.type is None:
            return "*"
        separator = ",\n" + " " * (indent + 2)
        children = separator.join(child.__repr__(indent + 2) for child in self.children_specs)
        return f"TreeSpec({self.type.__name__}, {self.context}, [{children}])"


PyTreeSpec = TreeSpec


class LeafSpec(TreeSpec):
    def __init__(self) -> None:
        super().__init__(None, None, ())


_LEAF = LeafSpec()


def treespec_leaf() -> TreeSpec:
    return _LEAF


def tree_is_leaf(tree: PyTree, is_leaf: _IsLeaf = None) -> bool:
    return _definition(tree, is_leaf) is None


def _flatten_into(leaves: list[Any], tree: PyTree, is_leaf: _IsLeaf) -> TreeSpec:
    if (definition := _definition(tree, is_leaf)) is None:
        leaves.append(tree)
        return _LEAF
    children, context = definition.flatten_fn(tree)
    return TreeSpec(definition.type, context, [_flatten_into(leaves, x, is_leaf) for x in children])


def tree_flatten(tree: PyTree, is_leaf: _IsLeaf = None) -> tuple[list[Any], TreeSpec]:
    """Whatever is no container is a leaf, None too. So is anything for which `is_leaf` is true."""
    leaves: list[Any] = []
    return leaves, _flatten_into(leaves, tree, is_leaf)


def tree_unflatten(leaves: Iterable[Any], treespec: TreeSpec) -> PyTree:
    if not isinstance(treespec, TreeSpec):
        raise TypeError(f"tree_unflatten: expected a TreeSpec, not {type(treespec).__name__}")
    return treespec.unflatten(leaves)


def tree_structure(tree: PyTree, is_leaf: _IsLeaf = None) -> TreeSpec:
    return tree_flatten(tree, is_leaf)[1]


def tree_iter(tree: PyTree, is_leaf: _IsLeaf = None) -> Iterator[Any]:
    if (definition := _definition(tree, is_leaf)) is None:
        yield tree
    else:
        for child in definition.flatten_fn(tree)[0]:
            yield from tree_iter(child, is_leaf)


def tree_leaves(tree: PyTree, is_leaf: _IsLeaf = None) -> list[Any]:
    return list(tree_iter(tree, is_leaf))


def arg_tree_leaves(*args: PyTree, **kwargs: PyTree) -> list[Any]:
    return tree_leaves((args, kwargs))


def tree_leaves_with_path(tree: PyTree, is_leaf: _IsLeaf = None) -> list[tuple[KeyPath, Any]]:
    if (definition := _definition(tree, is_leaf)) is None:
        return [((), tree)]
    if definition.flatten_with_keys_fn is None:
        raise ValueError(f"{definition.type} was registered with no flatten_with_keys_fn")
    return [
        ((key, *path), leaf)
        for key, child in definition.flatten_with_keys_fn(tree)[0]
        for path, leaf in tree_leaves_with_path(child, is_leaf)
    ]


def tree_flatten_with_path(
    tree: PyTree, is_leaf: _IsLeaf = None
) -> tuple[list[tuple[KeyPath, Any]], TreeSpec]:
    return tree_leaves_with_path(tree, is_leaf), tree_structure(tree, is_leaf)


def tree_map(
    func: Callable[..., Any], tree: PyTree, *rests: PyTree, is_leaf: _IsLeaf = None
) -> PyTree:
    """A tree of `func`'s results. It gets each leaf, and what `rests` have in that place."""
    leaves, spec = tree_flatten(tree, is_leaf)
    places = zip(leaves, *map(spec.flatten_up_to, rests), strict=True)
    return spec.unflatten([func(*values) for values in places])


def tree_map_(
    func: Callable[..., Any], tree: PyTree, *rests: PyTree, is_leaf: _IsLeaf = None
) -> PyTree:
    """Calls `func` for its effects, and gives the tree itself."""
    leaves, spec = tree_flatten(tree, is_leaf)
    for values in zip(leaves, *map(spec.flatten_up_to, rests), strict=True):
        func(*values)
    return tree


def tree_map_with_path(
    func: Callable[..., Any], tree: PyTree, *rests: PyTree, is_leaf: _IsLeaf = None
) -> PyTree:
    paths = (path for path, _ in tree_leaves_with_path(tree, is_leaf))
    return tree_map(lambda *values: func(next(paths), *values), tree, *rests, is_leaf=is_leaf)


def _predicate(selector: _Selector) -> Callable[[Any], bool]:
    if isinstance(selector, type | tuple | UnionType):
        return lambda value: isinstance(value, selector)
    if not callable(selector):
        raise TypeError(f"expected a type, a tuple of them or a predicate, not {selector!r}")
    return selector


def map_only(type_or_types_or_pred: _Selector, /) -> Callable[[Callable[[Any], Any]], Any]:
    """Decorates a function so that it gives back any other value as it is."""
    is_selected = _predicate(type_or_types_or_pred)
    return lambda func: wraps(func)(lambda value: func(value) if is_selected(value) else value)


def tree_map_only(
    selector: _Selector, /, func: Callable[[Any], Any], tree: PyTree, is_leaf: _IsLeaf = None
) -> PyTree:
    return tree_map(map_only(selector)(func), tree, is_leaf=is_leaf)


def tree_map_only_(
    selector: _Selector, /, func: Callable[[Any], Any], tree: PyTree, is_leaf: _IsLeaf = None
) -> PyTree:
    return tree_map_(map_only(selector)(func), tree, is_leaf=is_leaf)


def tree_all(pred: Callable[[Any], bool], tree: PyTree, is_leaf: _IsLeaf = None) -> bool:
    return all(map(pred, tree_iter(tree, is_leaf)))


def tree_any(pred: Callable[[Any], bool], tree: PyTree, is_leaf: _IsLeaf = None) -> bool:
    return any(map(pred, tree_iter(tree, is_leaf)))


def tree_all_only(
    selector: _Selector, /, pred: Callable[[Any], bool], tree: PyTree, is_leaf: _IsLeaf = None
) -> bool:
    return all(map(pred, filter(_predicate(selector), tree_iter(tree, is_leaf))))


def tree_any_only(
    selector: _Selector, /, pred: Callable[[Any], bool], tree: PyTree, is_leaf: _IsLeaf = None
) -> bool:
    return any(map(pred, filter(_predicate(selector), tree_iter(tree, is_leaf))))


def _dumpable(spec: TreeSpec) -> dict[str, Any]:
    if spec.type is None:
        return {"type": None, "context": None, "children_spec": []}
    if spec.type not in _stored_forms:
        raise NotImplementedError(f"treespec_dumps: a {spec.type.__name__} has no stored form")
    form, children = _stored_forms[spec.type], list(map(_dumpable, spec.children_specs))
    return {
        "type": form.name,
        "context": form.dump_context(spec.context),
        "children_spec": children,
    }


def _loaded(stored: dict[str, Any]) -> TreeSpec:
    if stored["type"] is None:
        return _LEAF
    for cls, form in _stored_forms.items():
        if form.name == stored["type"]:
            children = map(_loaded, stored["children_spec"])
            return TreeSpec(cls, form.load_context(stored["context"]), children)
    raise NotImplementedError(f"treespec_loads: no class is registered as {stored['type']!r}")


def treespec_dumps(treespec: TreeSpec) -> str:
    """PyTorch's JSON form."""
    return json.dumps([1, _dumpable(treespec)])


def treespec_loads(serialized: str) -> TreeSpec:
    protocol, stored = json.loads(serialized)
    if protocol != 1:
        raise ValueError(f"treespec_loads: the protocol is {protocol!r}, and only 1 is known")
    return _loaded(stored)
