"""A long text that a program's file refers to many times must not cost its length each time."""

import pytest

from c10lite import FormatError
from c10lite._binding.native import checked, encode_path, lib, own
from pt2_writer import Program, Raw, Size

COUNT = 10_000


def load(program, tmp_path):
    return checked(own(lib.c10l_program_load, encode_path(program.save(tmp_path / "model.pt2"))))


@pytest.mark.parametrize("user", ["outputs", "as_strided"])
def test_a_long_size(tmp_path, user):
    program, size = Program(), Size("Integer(1)" + " " * 100_000)
    x = program.input("x", [1]).shaped([size], strides=[size])
    for _ in range(100 * (user == "as_strided")):
        program.call("aten.as_strided", self=x, size=[1], stride=[1])
    with pytest.raises(FormatError, match="long expressions for sizes too often"):
        load(program.returns([x] * (100 if user == "outputs" else 1)), tmp_path)


def test_a_long_name_of_a_node_with_many_steps(tmp_path):
    """A copy of the name for each would take 100 GB."""
    program = Program()
    x = program.input("x", [1])
    _, *copies = program.call(
        "higher_order.auto_functionalized_v2",
        Raw("as_operator", "torch.ops.aten.neg_.default"),
        _self_base_index=0,
        _all_bases=[x] * COUNT,
        gives=("tensor",) * (1 + COUNT),
    )
    program.nodes[0]["name"] = "n" * 10**7
    assert lib.c10l_program_output_count(load(program.returns(copies[0]), tmp_path)) == 1
