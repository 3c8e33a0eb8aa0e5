"""Files that are foreign, old, damaged or past a limit."""

import contextlib
import io
import json
import random
import zipfile

import pytest

import c10lite as torch
from program_cases import floats, linear, medley
from program_runs import load, run
from pt2_writer import CONSTANTS, MODEL, WEIGHTS, Program, Raw, Size, Value, subgraph

HEADER = {"archive_format": b"pt2", "archive_version": b"0", "byteorder": b"little"}


def zipped(members, compression=zipfile.ZIP_STORED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, json.dumps(content) if isinstance(content, dict) else content)
    file.seek(0)
    return file


def test_a_file_of_pytorch_2_7():
    members = {"serialized_exported_program.json": b"{}", "serialized_state_dict.pt": b""}
    with pytest.raises(torch.FormatError, match=r"2\.9"):
        torch.export.load(zipped(members | {"version": b"8.7"}))


@pytest.mark.parametrize(
    ("members", "words"),
    [
        (
            HEADER | {MODEL: {}, "data/weights/model.pt": b"", "data/constants/model.pt": b""},
            r"2\.9",
        ),
        (HEADER | {"data/aotinductor/model/a.wrapper.so": b""}, "AOTInductor.*torch.export.save"),
        ({"data.pkl": b"", "constants.pkl": b"", "code/__torch__.py": b""}, "TorchScript.*export"),
        ({"data.pkl": b"", "data/0": b"", "version": b"3"}, r"torch\.save"),
    ],
    ids=["2.8", "AOTInductor", "TorchScript", "checkpoint"],
)
def test_another_kind_of_archive_is_refused_with_the_way_out(members, words):
    with pytest.raises(torch.FormatError, match=words):
        load(members)


def test_the_schemas_major_version_must_be_ours_and_unknown_keys_are_skipped():
    members = linear(floats([1, 2])).members()
    members[MODEL]["schema_version"]["minor"] = 99
    members[MODEL]["graph_module"]["graph"]["nodes"][0]["new"] = {"nested": [1, {"a": None}]}
    assert run(members, floats([1, 1])).item() == 3
    members[MODEL]["schema_version"]["major"] = 9
    members[MODEL]["graph_module"]["graph"] = "in a new form"
    with pytest.raises(torch.FormatError, match="9"):
        load(members)


def test_big_endian_and_compressed_files():
    members = linear(floats([1, 2])).members()
    with pytest.raises(torch.FormatError, match="endian"):
        load(members | {"byteorder": b"big"})
    with pytest.raises(torch.FormatError, match="compress"):
        torch.export.load(zipped({f"a/{k}": v for k, v in members.items()}, zipfile.ZIP_DEFLATED))


def test_a_file_that_is_open_as_text():
    with pytest.raises(TypeError, match="binary file, not StringIO"):
        torch.export.load(io.StringIO("PK"))


def test_what_is_no_file(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"absent\.pt2"):
        torch.export.load(tmp_path / "absent.pt2")
    with pytest.raises(OSError, match=tmp_path.name):
        torch.export.load(tmp_path)
    with pytest.raises(TypeError, match="a path or a binary file, not bytes"):
        torch.export.load(b"PK")
    (tmp_path / "empty").touch()
    with pytest.raises(torch.FormatError):
        torch.export.load(tmp_path / "empty")


@pytest.mark.parametrize("name", [MODEL, WEIGHTS, CONSTANTS, "data/weights/weight_0"])
def test_a_missing_member(name):
    members = medley().members()
    del members[name]
    with pytest.raises(torch.FormatError):
        load(members)


def test_a_truncated_file():
    content = linear(floats([1, 2])).to_bytes()
    for length in [*range(0, len(content), 37), len(content) - 1]:
        with pytest.raises(torch.FormatError):
            torch.export.load(io.BytesIO(content[:length]))


def places(document):
    """Each container in it, with each of its keys."""
    for key, value in document.items() if isinstance(document, dict) else enumerate(document):
        yield document, key
        if isinstance(value, dict | list):
            yield from places(value)


def test_any_part_of_the_json_may_be_spoiled():
    members = json.loads(json.dumps(medley().members(), default=lambda _: None))
    members = medley().members() | {name: members[name] for name in (MODEL, WEIGHTS, CONSTANTS)}
    choices = random.Random(0)
    spoilers = [None, -1, 2**63, 0.5, "", "x", [], [[]], {}, {"as_int": 1}, True]
    refusals = 0
    for container, key in [*places(members[MODEL]), *places(members[WEIGHTS])]:
        sound, container[key] = container[key], choices.choice(spoilers)
        try:
            program = load(members)
        except (torch.FormatError, NotImplementedError):
            refusals += 1
        else:
            # A spoiled count could make the loop endless, so the program is not run.
            with contextlib.suppress(torch.FormatError):
                program.module()
        container[key] = sound
    assert refusals > 300


UNDEFINED = Value("undefined", "tensor", {})


def used_before_it_is_made(p, x):
    p.returns(p.call("aten.neg", self=p.call("aten.neg", self=x)))
    p.nodes.reverse()


def an_effect_on_its_own_result(p, x):
    op = Raw("as_operator", "torch.ops.aten.neg.default")
    p.call("higher_order.with_effects", x, op, x, gives=("tensor", "tensor"))
    p.nodes[0]["inputs"][2]["arg"] = p.nodes[0]["outputs"][1]


def made_twice(p, x):
    p.returns(p.call("aten.neg", self=x))
    p.nodes *= 2


def from_an_outer_graph(p, x):
    body = subgraph(lambda g: g.call("aten.neg", self=x))
    p.returns(p.call("higher_order.wrap_with_set_grad_enabled", False, body))


def branches_that_differ(p, x):
    p.returns(
        p.call(
            "higher_order.cond",
            True,
            subgraph(lambda g, x: x, x),
            subgraph(lambda g, x: (), x),
            [x],
        )
    )


@pytest.mark.parametrize(
    "build",
    [
        lambda p, x: p.returns(UNDEFINED),
        lambda p, x: p.returns(p.value()),
        lambda p, x: p.call("aten.neg", self=UNDEFINED),
        lambda p, x: p.call("aten.neg"),
        lambda p, x: p.call("aten.neg", self=x, unknown=1),
        lambda p, x: p.call("aten.neg", self=Raw("as_something_new", 1)),
        lambda p, x: p.call("aten.ones", size=[1], dtype=Raw("as_scalar_type", 99)),
        lambda p, x: p.call("_operator.add", a=1, gives="int"),
        lambda p, x: p.call("higher_order.cond", True, subgraph(lambda g, x: x, x), [x]),
        lambda p, x: p.call(
            "higher_order.wrap_with_set_grad_enabled", True, subgraph(lambda g, x: x, x)
        ),
        lambda p, x: p.writes_back("buffer", "absent", x),
        lambda p, x: p.input_specs.clear(),
        used_before_it_is_made,
        made_twice,
        an_effect_on_its_own_result,
        from_an_outer_graph,
        branches_that_differ,
    ],
)
def test_an_unsound_graph_is_refused_at_the_load(build):
    p = Program()
    build(p, p.input("x", [2]))
    with pytest.raises((torch.FormatError, NotImplementedError)):
        load(p)


@pytest.mark.parametrize(
    "build",
    [
        lambda p, x: p.call("aten.neg", self="text"),
        lambda p, x: p.call("aten.neg", self=x, gives=("tensor", "tensor")),
        lambda p, x: p.call("aten.view", self=x, size=x),
        lambda p, x: p.call("_operator.add", a=x, b=1, gives="int"),
        lambda p, x: p.call("aten.view", self=x, size=[p.call("aten.neg", self=x, gives="int")]),
    ],
)
def test_a_value_of_the_wrong_type_fails_at_its_node(build):
    p = Program()
    p.returns(build(p, p.input("x", [2])))
    with pytest.raises((TypeError, ValueError, RuntimeError), match="node 'node_"):
        run(p, floats(1, 2))


@pytest.mark.parametrize(
    "text",
    ["Mul(Integer(2)", "Add(Integer(1), " * 100_000 + "Symbol('s')" + ")" * 100_000],
    ids=["cut short", "too deep"],
)
def test_a_size_that_we_cannot_read_is_unknown(text):
    p = Program()
    p.size("s")
    p.input("x", [Size(text)])
    assert load(p).inputs[0].sizes[0].text == "?"


def nested_regions(depth):
    def wrap(g, x, left):
        if left == 0:
            return g.call("aten.neg", self=x)
        body = subgraph(lambda g, x: wrap(g, x, left - 1), x)
        return g.call("higher_order.wrap_with_set_grad_enabled", False, body, x)

    p = Program()
    return p.returns(wrap(p, p.input("x", [1]), depth))


def test_nesting_has_a_limit():
    assert run(nested_regions(10), floats(1)).item() == -1
    with pytest.raises(torch.FormatError, match=r"nest|deep"):
        load(nested_regions(100))
    with pytest.raises(torch.FormatError, match=r"nest|deep"):
        load(Program().members() | {MODEL: b'{"unknown": ' + b"[" * 1_000_000})


def test_the_count_of_nodes_has_a_limit():
    p = Program()
    p.nodes = [0] * (2**20 + 1)
    with pytest.raises(torch.FormatError, match="more than 1048576 nodes"):
        load(p)


def test_a_long_chain_of_aliases_and_many_weights_load_in_linear_time():
    p, count = Program(), 10_000
    y = p.buffer("total", floats(0))
    for index in range(count):
        p.constant(f"c{index}", floats(index))
        y = p.call("aten.add_.Tensor", self=y, other=1)
    assert run(p.returns(y)).item() == count
