"""Between Python's nested arguments and results, and the flat lists of tensors that C has."""

from __future__ import annotations

import json
import numbers
from collections import OrderedDict, deque, namedtuple
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NoReturn

from .._binding.boxing import unbox
from .._binding.native import FormatError, Handle, decode, lib
from .._tensor.lists import tensor
from .._tensor.tensor import Tensor
from ._ports import Port


class Record(OrderedDict[Any, Any]):
    """Stands for a result of a library's own class, such as a ModelOutput of transformers.

    A field is reached by its key, as an attribute, or by its position.
    """

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"the record has no field {name!r}, only {list(self)}")
        return self[name]

    def __getitem__(self, key: Any) -> Any:
        is_position = isinstance(key, slice) or (isinstance(key, int) and key not in self)
        return self.to_tuple()[key] if is_position else super().__getitem__(key)

    def to_tuple(self) -> tuple[Any, ...]:
        return tuple(self.values())


class _Node:
    """A place in a nest. `path` names it for errors, as in "batch['mask']"."""

    def __init__(self, path: str) -> None:
        self.path = path

    def flatten(self, value: Any, tensors: list[Tensor]) -> None:
        """Checks an argument, and appends its tensors."""
        raise NotImplementedError

    def build(self, tensors: Iterator[Tensor]) -> Any:
        """Makes a result of the next tensors."""
        raise NotImplementedError

    def example(self, make: Callable[[], Any]) -> Any:
        """An argument that fits, with make() for each port."""
        return make()

    def refuse(self, expected: str, value: object) -> NoReturn:
        raise TypeError(f"input {self.path} must be {expected}, not {type(value).__name__}")


class _TensorLeaf(_Node):
    def flatten(self, value: Any, tensors: list[Tensor]) -> None:
        if not isinstance(value, Tensor):
            self.refuse("a Tensor", value)
        tensors.append(value)

    def build(self, tensors: Iterator[Tensor]) -> Any:
        return next(tensors)


_NUMBER_KINDS: dict[type, tuple[str, type]] = {
    bool: ("a bool", bool),
    int: ("an int", numbers.Integral),
    float: ("a float", numbers.Real),
}


class _NumberLeaf(_Node):
    def __init__(self, path: str, port: Port) -> None:
        super().__init__(path)
        self.port = port

    def flatten(self, value: Any, tensors: list[Tensor]) -> None:
        noun, accepted = _NUMBER_KINDS[self.port.type]
        if not isinstance(value, accepted):
            self.refuse(noun, value)
        tensors.append(tensor(self.port.type(value), dtype=self.port.dtype, device="cpu"))

    def build(self, tensors: Iterator[Tensor]) -> Any:
        return self.port.type(next(tensors).item())


class _FixedLeaf(_Node):
    """A value that the export baked into the graph."""

    def __init__(self, path: str, value: object) -> None:
        super().__init__(path)
        self.value = value

    def flatten(self, value: Any, tensors: list[Tensor]) -> None:
        is_plain = value is None or isinstance(value, str | numbers.Number)
        # The reprs are for NaN.
        if not (is_plain and (value == self.value or repr(value) == repr(self.value))):
            given = repr(value) if is_plain else f"a {type(value).__name__}"
            raise ValueError(
                f"input {self.path} was fixed at {self.value!r} by the export, but is {given}"
            )

    def build(self, tensors: Iterator[Tensor]) -> Any:
        return self.value

    def example(self, make: Callable[[], Any]) -> Any:
        return self.value


class _Sequence(_Node):
    def __init__(self, path: str, children: list[_Node], pack: Callable[[Any], Any]) -> None:
        super().__init__(path)
        self.children, self.pack = children, pack

    def flatten(self, value: Any, tensors: list[Tensor]) -> None:
        if not isinstance(value, tuple | list | deque):
            self.refuse("a tuple or a list", value)
        if len(value) != (count := len(self.children)):
            raise ValueError(f"input {self.path} must have {count} items, not {len(value)}")
        for child, item in zip(self.children, value, strict=True):
            child.flatten(item, tensors)

    def build(self, tensors: Iterator[Tensor]) -> Any:
        return self.pack([child.build(tensors) for child in self.children])

    def example(self, make: Callable[[], Any]) -> Any:
        return self.pack([child.example(make) for child in self.children])


class _Mapping(_Node):
    def __init__(self, path: str, children: dict[Any, _Node], pack: type) -> None:
        super().__init__(path)
        self.children, self.pack = children, pack

    def _fields(self, value: Any) -> Mapping[Any, Any]:
        if isinstance(value, Mapping):
            return value
        if self.pack is not Record or not all(hasattr(value, str(key)) for key in self.children):
            self.refuse(f"a mapping with the keys {list(self.children)}", value)
        return {key: getattr(value, str(key)) for key in self.children}

    def flatten(self, value: Any, tensors: list[Tensor]) -> None:
        fields = self._fields(value)
        if self.children.keys() != set(fields):
            raise ValueError(
                f"input {self.path} must have the keys {list(self.children)}, not {list(fields)}"
            )
        for key, child in self.children.items():
            child.flatten(fields[key], tensors)

    def build(self, tensors: Iterator[Tensor]) -> Any:
        return self.pack({key: child.build(tensors) for key, child in self.children.items()})

    def example(self, make: Callable[[], Any]) -> Any:
        return self.pack({key: child.example(make) for key, child in self.children.items()})


# By the last part of the name that PyTorch has for the class.
_SEQUENCES: dict[str, type] = {"list": list, "immutable_list": list, "deque": deque}
_MAPPINGS: dict[str, type] = {
    **dict.fromkeys(("dict", "immutable_dict", "defaultdict"), dict),
    "OrderedDict": OrderedDict,
}


def _keys(spec: dict[str, Any]) -> list[Any] | None:
    """The keys of the children, if the class has any. Each class records them in its own way."""
    context = spec["context"]
    if isinstance(context, dict):  # a defaultdict
        context = context.get("dict_context")
    elif isinstance(context, str) and context.startswith("["):
        context = json.loads(context)
    if isinstance(context, list) and len(context) == 2 and isinstance(context[0], list):
        is_dataclass = spec["type"].rpartition(".")[2] not in _MAPPINGS
        context = context[0] if is_dataclass else context  # then come the fields that were None
    if not isinstance(context, list) or len(context) != len(spec["children_spec"]):
        return None
    return [tuple(key) if isinstance(key, list) else key for key in context]


def _texts(pointers: Handle, count: int) -> list[str]:
    return [decode(pointers[i]) for i in range(count)]


class _Reader:
    """Makes nodes of a c10l_nesting, whose tree is as untrusted as the rest of the file."""

    def __init__(self, nesting: Handle, ports: Sequence[Port]) -> None:
        self.root = json.loads(decode(nesting.tree))[1]
        self.leaves = deque(nesting.leaves + i for i in range(nesting.leaf_count))
        self.ports = deque(ports)
        self.tuple_fields = {
            decode(each.name): _texts(each.fields, each.field_count)
            for each in (nesting.tuple_classes + i for i in range(nesting.tuple_class_count))
        }
        self.tuple_types: dict[str, Any] = {}

    def _leaf(self, path: str) -> _Node:
        if (leaf := self.leaves.popleft()).tag != lib.C10L_TAG_TENSOR:
            return _FixedLeaf(path, unbox(leaf))
        port = self.ports.popleft()
        return _TensorLeaf(path) if port.type is Tensor else _NumberLeaf(path, port)

    def _tuple_type(self, spec: dict[str, Any]) -> Any:
        """The named tuple for it, or None."""
        if spec["type"] != "collections.namedtuple" or spec["context"] not in self.tuple_fields:
            return None
        if (name := spec["context"]) not in self.tuple_types:
            self.tuple_types[name] = namedtuple("Result", self.tuple_fields[name], rename=True)
            self.tuple_types[name].__name__ = name.rpartition(".")[2]
        return self.tuple_types[name]

    def node(self, spec: dict[str, Any], path: str) -> _Node:
        if spec["type"] is None:
            return self._leaf(path)
        kind, specs = spec["type"].rpartition(".")[2], spec["children_spec"]
        if (keys := _keys(spec)) is not None:
            pairs = zip(keys, specs, strict=True)
            fields = {key: self.node(child, _inside(path, key)) for key, child in pairs}
            if len(fields) != len(keys):
                raise ValueError("a key is repeated")
            return _Mapping(path, fields, _MAPPINGS.get(kind, Record))
        items = [self.node(child, _inside(path, index)) for index, child in enumerate(specs)]
        if (named := self._tuple_type(spec)) is not None and len(named._fields) == len(items):
            return _Sequence(path, items, partial(tuple.__new__, named))
        return _Sequence(path, items, _SEQUENCES.get(kind, tuple))

    def arguments(self, names: list[str]) -> list[_Node]:
        """The root is (args, kwargs). A file need not name the positional ones."""
        positional, keywords = self.root["children_spec"]
        specs = positional["children_spec"]
        if len(names) < len(specs):
            names = [f"args_{index}" for index in range(len(specs))]
        names = [*names[: len(specs)], *map(str, _keys(keywords) or ())]
        return list(map(self.node, specs + keywords["children_spec"], names))

    def finish(self) -> None:
        if self.leaves or self.ports:
            raise ValueError("it has too few leaves")


_LONGEST_PATH = 200  # so that long keys, deeply nested, take no quadratic memory


def _inside(path: str, key: object) -> str:
    return f"{path}[{key!r}]"[-_LONGEST_PATH:]


class Signature:
    """How forward's arguments become a program's inputs, and its outputs a result."""

    def __init__(self, program: Handle, inputs: Sequence[Port], outputs: Sequence[Port]) -> None:
        taken = lib.c10l_program_input_nesting(program)
        try:
            reader = _Reader(taken, inputs)
            self._arguments = reader.arguments(_texts(taken.names, taken.name_count))
            reader.finish()
            reader = _Reader(lib.c10l_program_output_nesting(program), outputs)
            self._result = reader.node(reader.root, "result")
            reader.finish()
        except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
            raise FormatError(
                f"load: the nesting of the program's inputs or outputs is damaged: {error}"
            ) from None
        self.names = [node.path for node in self._arguments]

    def _bind(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, ...]:
        later = self.names[len(args) :]
        if len(args) > len(self.names):
            problem = f"got {len(args)} positional arguments"
        elif extra := [name for name in kwargs if name not in later]:
            problem = f"got {'a second' if extra[0] in self.names else 'an unknown'} {extra[0]!r}"
        elif len(kwargs) < len(later):
            problem = f"lacks {[name for name in later if name not in kwargs]}"
        else:
            return (*args, *[kwargs[name] for name in later])
        raise TypeError(f"the program takes ({', '.join(self.names)}), but the call {problem}")

    def flatten(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> list[Tensor]:
        if kwargs or len(args) != len(self.names):
            args = self._bind(args, kwargs)
        tensors: list[Tensor] = []
        for index, node in enumerate(self._arguments):
            node.flatten(args[index], tensors)
        return tensors

    def build(self, outputs: Iterable[Tensor]) -> Any:
        return self._result.build(iter(outputs))

    def example(self, inputs: Iterable[Any]) -> list[Any]:
        """Positional arguments that hold these values, one for each port."""
        make = iter(inputs).__next__
        return [node.example(make) for node in self._arguments]
