"""Writes .pt2 files for the tests in torch.export.save's layout, with NumPy alone.

    p = Program()
    batch = p.size("batch", max=64)
    x = p.input("x", [batch, 4])
    y = p.call("aten.linear", input=x, weight=p.parameter("fc.weight", array))
    p.returns(p.call("aten.add.Tensor", self=y, other=1).shaped([batch, 2]))
    p.save(path)

Nothing is checked or inferred, so an unsound file is as easy to make as a sound one. To damage one,
change what `members()` gives and pass that to `write_archive`.
"""

import io
import json
import math
import struct
import zlib
from collections import OrderedDict
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

DTYPES = {
    "uint8": 1,
    "int8": 2,
    "int16": 3,
    "int32": 4,
    "int64": 5,
    "float16": 6,
    "float32": 7,
    "float64": 8,
    "complex32": 9,
    "complex64": 10,
    "complex128": 11,
    "bool": 12,
    "bfloat16": 13,
}
CPU = {"type": "cpu", "index": None}
MODEL = "models/model.json"
WEIGHTS = "data/weights/model_weights_config.json"
CONSTANTS = "data/constants/model_constants_config.json"


class Raw(NamedTuple):
    """An argument as the file has it, such as Raw("as_memory_format", 2)."""

    kind: str
    content: object


def dtype(name):
    return Raw("as_scalar_type", DTYPES[name])


@dataclass(frozen=True)
class Size:
    """A symbolic size, in SymPy's srepr. It has + and * with numbers and other sizes."""

    srepr: str

    def _with(self, head, other):
        text = other.srepr if isinstance(other, Size) else f"Integer({other})"
        terms = (text, self.srepr) if head == "Mul" else (self.srepr, text)  # SymPy's order
        return Size(f"{head}({', '.join(terms)})")

    def __add__(self, other):
        return self._with("Add", other)

    def __mul__(self, other):
        return self._with("Mul", other)

    __radd__, __rmul__ = __add__, __mul__


def _size(size):
    if isinstance(size, Size):
        return {"as_expr": {"expr_str": size.srepr, "hint": None}}
    return {"as_int": size}


def tensor_meta(sizes, dtype="float32", strides=None, offset=0, requires_grad=False):
    if strides is None:
        strides = [math.prod(sizes[dim + 1 :]) for dim in range(len(sizes))]
    return {
        "dtype": DTYPES[dtype],
        "sizes": list(map(_size, sizes)),
        "requires_grad": requires_grad,
        "device": CPU,
        "strides": list(map(_size, strides)),
        "storage_offset": _size(offset),
        "layout": 7,
    }


@dataclass
class Value:
    """A named value of a graph. Its kind is "tensor", "int", "float" or "bool"."""

    name: str
    kind: str
    meta: dict
    is_shaped: bool = False

    def shaped(self, sizes, dtype="float32", **layout):
        """Records a tensor's metadata, which outputs need. By default it has no dimensions."""
        self.meta, self.is_shaped = tensor_meta(sizes, dtype, **layout), True
        return self


def _float(number):
    return number if math.isfinite(number) else json.dumps(number)


def _list(items):
    kinds = {item.kind if isinstance(item, Value) else type(item) for item in items}
    if kinds == {"tensor"}:
        return {"as_tensors": [{"name": item.name} for item in items]}
    if kinds & {"tensor", type(None)}:
        return {"as_optional_tensors": list(map(argument, items))}
    if "int" in kinds:
        named = [{"as_name": x.name} if isinstance(x, Value) else {"as_int": x} for x in items]
        return {"as_sym_ints": named}
    if float in kinds:
        return {"as_floats": list(map(_float, items))}
    return {"as_bools" if kinds == {bool} else "as_ints": list(items)}


def argument(value):
    match value:
        case Value(name, "tensor"):
            return {"as_tensor": {"name": name}}
        case Value(name, kind):
            return {f"as_sym_{kind}": {"as_name": name}}
        case Raw(kind, content):
            return {kind: content}
        case Graph():
            return {"as_graph": {"name": "subgraph", "graph": value.document()}}
        case None:
            return {"as_none": True}
        case float():
            return {"as_float": _float(value)}
        case list() | tuple():
            return _list(value)
    return {{bool: "as_bool", int: "as_int", str: "as_string"}[type(value)]: value}


def _target(name):
    if name.startswith(("_operator.", "torch.", "math.")):
        return name
    is_whole = name.startswith("higher_order.") or name.count(".") == 2
    return f"torch.ops.{name}" if is_whole else f"torch.ops.{name}.default"


class Graph:
    def __init__(self):
        self.inputs, self.outputs, self.nodes, self.values = [], [], [], []

    def value(self, kind="tensor", name=None):
        meta = tensor_meta([]) if kind == "tensor" else _size(Size("Symbol('u0', integer=True)"))
        self.values.append(Value(name or f"value_{len(self.values)}", kind, meta))
        return self.values[-1]

    def _results(self, gives):
        if isinstance(gives, tuple | list):
            return type(gives)(map(self._results, gives))
        return self.value(gives)

    def call(self, target, /, *unnamed, gives="tensor", **named):
        """Adds a node: "aten.relu", "aten.add.Tensor", "higher_order.cond" or "_operator.mul".

        `gives` has the kinds of its results, and the form in which they are returned: a tuple for
        several or none, and a list for one Tensor[].
        """
        results = self._results(gives)
        arguments = [*(("", value) for value in unnamed), *named.items()]
        node = {
            "target": _target(target),
            "inputs": [{"name": name, "arg": argument(x), "kind": 1} for name, x in arguments],
            "outputs": list(map(argument, results if isinstance(gives, tuple) else [results])),
            "metadata": {},
            "is_hop_single_tensor_return": False if target.startswith("higher_order.") else None,
            "name": f"node_{len(self.nodes)}",
        }
        self.nodes.append(node)
        return results

    def document(self):
        def metadata(kind):
            """The optimizer believes it, so none is made up for a tensor that is no output."""
            returned = set(map(id, self.outputs))
            return {
                x.name: x.meta if x.is_shaped or kind != "tensor" or id(x) in returned else {}
                for x in self.values
                if x.kind == kind
            }

        return {
            "inputs": list(map(argument, self.inputs)),
            "outputs": list(map(argument, self.outputs)),
            "nodes": self.nodes,
            "tensor_values": metadata("tensor"),
            "sym_int_values": metadata("int"),
            "sym_bool_values": metadata("bool"),
            "is_single_tensor_return": False,
            "custom_obj_values": {},
            "sym_float_values": metadata("float"),
        }


def subgraph(body, *operands):
    """The graph that body(graph, *inputs) builds. It returns a value, or a tuple of them."""
    graph = Graph()
    graph.inputs = list(map(replace, operands))
    for position, value in enumerate(graph.inputs):
        value.name = f"operand_{position}"
    graph.values += graph.inputs
    results = body(graph, *graph.inputs)
    graph.outputs = list(results) if isinstance(results, tuple) else [results]
    return graph


class Record(dict):
    """Nests as a class that a library registered with PyTorch, like transformers' outputs."""


_CONTAINERS = {
    tuple: "builtins.tuple",
    list: "builtins.list",
    dict: "builtins.dict",
    OrderedDict: "collections.OrderedDict",
    Record: "library.Record",
}


class Sparse(NamedTuple):
    """A member of `size` bytes that is a hole in the file, but for its `tail`."""

    size: int
    tail: bytes = b""


def _memory_of(array):
    while isinstance(array.base, np.ndarray):
        array = array.base
    return array


class Program(Graph):
    def __init__(self):
        super().__init__()
        self.input_specs, self.output_specs, self.guards = [], [], []
        self.ranges, self.storages, self.tuple_fields = {}, {}, {}
        self.configs = {"weights": {}, "constants": {}}
        self.user_inputs, self.in_spec, self.argument_names = {}, None, None
        self.out_spec = self._tree((), [])
        self._paths = {}

    def size(self, name, min=2, max=None):
        self.ranges[name] = {"min_val": min, "max_val": max}
        return Size(f"Symbol('{name}', positive=True, integer=True)")

    def _add_input(self, name, value, spec):
        self.inputs.append(value)
        self.input_specs.append(spec)
        self.user_inputs[name] = value
        return value

    def input(self, name, sizes, dtype="float32"):
        value = self.value(name=name).shaped(sizes, dtype)
        return self._add_input(name, value, {"user_input": {"arg": argument(value)}})

    def int_input(self, name, size):
        value = self.value("int", name)
        value.meta = _size(size)
        return self._add_input(name, value, {"user_input": {"arg": argument(value)}})

    def fixed_input(self, name, constant):
        """An argument that the export baked in."""
        spec = {"constant_input": {"name": name, "value": argument(constant)}}
        return self._add_input(name, constant, spec)

    def _weight(self, folder, name, array, kind, **spec):
        """Arrays over the same memory get one member, and keep their strides."""
        memory = _memory_of(array)
        prefix = "weight" if folder == "weights" else "tensor"
        fresh = f"{prefix}_{len(self.configs[folder])}"
        path, _ = self._paths.setdefault((folder, id(memory)), (fresh, memory))
        self.storages[f"data/{folder}/{path}"] = memory.tobytes("A")
        value = self.value(name=f"{kind[0]}_{name.replace('.', '_')}").shaped(
            array.shape,
            array.dtype.name,
            strides=[stride // array.itemsize for stride in array.strides],
            offset=(array.ctypes.data - memory.ctypes.data) // array.itemsize,
        )
        self.configs[folder][name] = {
            "path_name": path,
            "is_param": kind == "parameter",
            "use_pickle": False,
            "tensor_meta": value.meta,
        }
        self.inputs.append(value)
        self.input_specs.append({kind: {"arg": {"name": value.name}, f"{kind}_name": name, **spec}})
        return value

    def parameter(self, name, array, requires_grad=True):
        value = self._weight("weights", name, array, "parameter")
        value.meta["requires_grad"] = requires_grad
        return value

    def buffer(self, name, array, persistent=True):
        folder = "weights" if persistent else "constants"
        return self._weight(folder, name, array, "buffer", persistent=persistent)

    def constant(self, name, array):
        return self._weight("constants", name, array, "tensor_constant")

    def _tree(self, nest, leaves):
        kind, context = _CONTAINERS.get(type(nest)), "null"
        if hasattr(nest, "_fields"):
            kind, context = "collections.namedtuple", f"library.{type(nest).__name__}"
            self.tuple_fields[context] = {"field_names": nest._fields}
        if kind is None:
            leaves.append(nest)
            return {"type": None, "context": None, "children_spec": []}
        if isinstance(nest, dict):
            context, nest = json.dumps(list(nest)), nest.values()
        children = [self._tree(child, leaves) for child in nest]
        return {"type": kind, "context": context, "children_spec": children}

    def takes(self, positional, keywords=None):
        """How forward's arguments, in two dicts by name, nest the inputs in the order of making.

        By default each input is a positional argument.
        """
        self.in_spec = self._tree((tuple(positional.values()), keywords or {}), [])
        self.argument_names = [*positional, *(keywords or {})]

    def writes_back(self, kind, name, value):
        """A decomposed graph's write to a "buffer", "parameter" or "user_input". Before returns."""
        self.outputs.append(value)
        spec = {"arg": {"name": value.name}, f"{kind}_name": name}
        self.output_specs.append({f"{kind}_mutation": spec})

    def returns(self, nest):
        leaves = []
        self.out_spec = self._tree(nest, leaves)
        self.outputs += leaves
        self.output_specs += [{"user_output": {"arg": argument(leaf)}} for leaf in leaves]
        return self

    def _model(self):
        if self.in_spec is None:
            self.takes(self.user_inputs)
        call = {
            "inputs": [],
            "outputs": [],
            "in_spec": json.dumps([1, self.in_spec]),
            "out_spec": json.dumps([1, self.out_spec]),
            "forward_arg_names": self.argument_names,
        }
        return {
            "graph_module": {
                "graph": self.document(),
                "signature": {"input_specs": self.input_specs, "output_specs": self.output_specs},
                "module_call_graph": [{"fqn": "", "signature": call}],
                "metadata": {},
                "treespec_namedtuple_fields": self.tuple_fields,
            },
            "opset_version": {"aten": 10},
            "range_constraints": self.ranges,
            "schema_version": {"major": 8, "minor": 20},
            "verifiers": ["TRAINING"],
            "torch_version": "2.13.0",
            "guards_code": self.guards,
        }

    def members(self):
        """The archive's content by path: bytes, or a dict that becomes JSON."""
        return {
            **self.storages,
            WEIGHTS: {"config": self.configs["weights"]},
            CONSTANTS: {"config": self.configs["constants"]},
            MODEL: self._model(),
            "data/sample_inputs/model.pt": b"",
            "archive_format": b"pt2",
            "archive_version": b"0",
            ".data/version": b"6\n",
            "byteorder": b"little",
        }

    def to_bytes(self, misalign=0):
        return archive_bytes(self.members(), misalign)

    def save(self, path, misalign=0):
        with open(path, "wb") as file:
            write_archive(file, self.members(), misalign)
        return path


_MOST = 0xFFFFFFFF  # in a 32-bit field, says that zip64's field has the number
_FLAGS = 0x0808  # names are UTF-8, and sizes follow the data


def _write_member(file, name, content, misalign):
    """Returns its entry for the central directory."""
    if isinstance(content, dict):
        content = json.dumps(content).encode()
    size, data = content if isinstance(content, Sparse) else (len(content), content)
    start, checksum = file.tell(), zlib.crc32(data)
    padding = (misalign - start - 34 - len(name)) % 64
    file.write(struct.pack("<4sHH18xHH", b"PK\3\4", 0, _FLAGS, len(name), 4 + padding) + name)
    file.write(struct.pack("<2sH", b"FB", padding) + b"Z" * padding)
    file.seek(size - len(data), io.SEEK_CUR)
    descriptor = "<4sIQQ" if size >= _MOST else "<4sIII"
    file.write(data + struct.pack(descriptor, b"PK\7\x08", checksum, size, size))

    wide = [number for number in (size, size, start) if number >= _MOST]
    extra = struct.pack(f"<HH{len(wide)}Q", 1, 8 * len(wide), *wide) if wide else b""
    fields = checksum, min(size, _MOST), min(size, _MOST), len(name), len(extra), min(start, _MOST)
    return struct.pack("<4s4xH6xIIIHH10xI", b"PK\1\2", _FLAGS, *fields) + name + extra


def write_archive(file, members, misalign=0, folder="archive/"):
    """Each member's data starts `misalign` bytes after a multiple of 64."""
    entries = [
        _write_member(file, (folder + name).encode(), content, misalign)
        for name, content in members.items()
    ]
    start, count, size = file.tell(), len(entries), sum(map(len, entries))
    file.write(b"".join(entries))
    file.write(struct.pack("<4sQHH8xQQQQ", b"PK\6\6", 44, 45, 45, count, count, size, start))
    file.write(struct.pack("<4s4xQI", b"PK\6\7", start + size, 1))
    few = min(count, 0xFFFF)
    file.write(struct.pack("<4s4xHHII2x", b"PK\5\6", few, few, size, min(start, _MOST)))


def archive_bytes(members, misalign=0, folder="archive/"):
    file = io.BytesIO()
    write_archive(file, members, misalign, folder)
    return file.getvalue()
