"""One set of cases for the build's parser of schemas and for the library's."""

import pytest

from schema import TableError, parse_schema
from schema_readings import as_the_build_reads, as_the_library_reads

# A parameter, and then its type and its default as both must read them.
PARAMETERS = {
    "Tensor x": ("Tensor",),
    "Tensor(a) x": ("Tensor(a)",),
    "Tensor(a -> *) x": ("Tensor(a)",),
    "Tensor( b ! ) ? x = None": ("Tensor(b!)?", None),
    "Tensor! x": ("Tensor!",),
    "Tensor(a!)[] x": ("Tensor(a!)[]",),
    "Tensor?[] x=[]": ("Tensor?[]", []),
    "Tensor[]? x=None": ("Tensor[]?", None),
    "SymInt x=-9223372036854775808": ("SymInt", -(2**63)),
    "DeviceIndex x=+1": ("int", 1),
    "int x=Mean": ("int", 1),
    "int[2] x=3": ("int[2]", [3, 3]),
    "SymInt[2] x=[]": ("SymInt[2]", []),
    "int[1]? x=[-2, -1]": ("int[1]?", [-2, -1]),
    "float x=1": ("float", 1.0),
    "float? x=1.": ("float?", 1.0),
    "float[] x=[0.5,-1e3, inf]": ("float[]", [0.5, -1000.0, float("inf")]),
    "bool? x=None": ("bool?", None),
    "SymBool x=True": ("bool", True),
    "bool[3] x=[True, False, True]": ("bool[3]", [True, False, True]),
    "bool[2] x=False": ("bool[2]", [False, False]),
    "Scalar x=1": ("Scalar", 1),
    "Scalar x=1e-05": ("Scalar", 1e-5),
    "Scalar? x=False": ("Scalar?", False),
    "Scalar[] x": ("Scalar[]",),
    "Scalar[] x=[]": ("Scalar[]", []),
    r"str x='a, (b] -> \'c\'\n'": ("str", "a, (b] -> 'c'\n"),
    'str? x=""': ("str?", ""),
    "ScalarType x=long": ("ScalarType", "int64"),
    "ScalarType? x=bfloat16": ("ScalarType?", "bfloat16"),
    "ScalarType x=4": ("ScalarType", "int64"),
    "ScalarType x=11": ("ScalarType", "bool"),
    "Device x='cpu'": ("Device", "cpu"),
    "Generator? x=None": ("Generator?", None),
    "MemoryFormat x=contiguous_format": ("MemoryFormat", "contiguous_format"),
    "MemoryFormat x=0": ("MemoryFormat", "contiguous_format"),
    "MemoryFormat? x=channels_last_3d": ("MemoryFormat?", "channels_last_3d"),
    "Layout x=strided": ("Layout", "strided"),
    "Layout? x=0": ("Layout?", "strided"),
}
RESULTS = {
    "()": [],
    "Tensor": ["Tensor"],
    "Tensor(a)[]": ["Tensor(a)[]"],
    "(Tensor(a!) same, Tensor? maybe)": ["Tensor(a!) same", "Tensor? maybe"],
    "(SymInt, float ratio, bool, Scalar)": ["SymInt", "float ratio", "bool", "Scalar"],
    f"({', '.join(['int'] * 8)})": ["int"] * 8,
}
BAD_PARAMETERS = [
    *("Matrix x", "Tensor", "Tensorx", "Tensor(ab) x", "Tensor(a -> b) x", "int(a) x", "int! x"),
    *("int?[] x", "str[] x", "Layout[] x", "int[0] x", "int[65] x", "int[] x=1", "int[] x=[1 2]"),
    *(
        "int[] x=[1,]",
        "Scalar[] x=[1]",
        "Scalar[2] x=1",
        "Tensor x=None",
        "Tensor x=1",
        "int x=1.5",
    ),
    *("int x=9223372036854775808", "int x=True", "bool x=1", "float x=z", "str x=a", "str x='a"),
    *("ScalarType x=real", "ScalarType x=12", "MemoryFormat x=4", "Layout x=sparse", "int x=", "*"),
    *("int x,", "int x int y", "int x, int x", "int x=1, int y", "*, int x, *, int y"),
    ", ".join(f"int x{i}" for i in range(33)),
]
BAD_SCHEMAS = [
    *(f"f({text}) -> ()" for text in BAD_PARAMETERS),
    *(
        "f",
        "f()",
        "f() ->",
        "f.default() -> ()",
        "f.() -> ()",
        "f() -> Tensor x y",
        "f() -> (int,)",
    ),
    *("f() -> int x=1", "f(Tensor(a) x) -> Tensor(a!)", "f(Tensor(a!)[] x) -> Tensor(a!)[]"),
    f"f() -> ({', '.join(['int'] * 9)})",
]
readers = pytest.mark.parametrize("read", [as_the_build_reads, as_the_library_reads])


@readers
@pytest.mark.parametrize(("text", "expected"), PARAMETERS.items(), ids=PARAMETERS)
def test_a_parameter_is_read(read, text, expected):
    kind, *default = expected
    params, _ = read(f"f.name(int first, {text}, *, int last) -> ()")
    assert repr(params) == repr([["int first"], [f"{kind} x", *default], ["* int last"]])


@readers
@pytest.mark.parametrize(("text", "expected"), RESULTS.items(), ids=RESULTS)
def test_results_are_read(read, text, expected):
    assert read(f" f ( Tensor(a!) x )->{text} ")[1] == [[each] for each in expected]


@readers
@pytest.mark.parametrize("text", BAD_SCHEMAS)
def test_a_mistake_is_refused(read, text):
    with pytest.raises(TableError if read is as_the_build_reads else RuntimeError):
        read(text)


@pytest.mark.parametrize("text", PARAMETERS)
def test_the_build_writes_a_schema_as_it_has_read_it(text):
    op = parse_schema(f"f({text}) -> ()")
    assert parse_schema(str(op)) == op
