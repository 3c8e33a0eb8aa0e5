"""How the weights of a file become tensors."""

import io

import numpy as np
import pytest

import c10lite as torch
from program_cases import floats, linear
from program_runs import load, run
from pt2_writer import DTYPES, WEIGHTS, Program, Sparse, tensor_meta, write_archive
from support import assert_matches

MEMORY = np.arange(120, dtype=np.float32)
LAYOUTS = {
    "dense": MEMORY.reshape(10, 12),
    "transposed": MEMORY.reshape(10, 12).T,
    "stepped": MEMORY[10:18:2],
    "expanded": np.broadcast_to(MEMORY[7:8], (4, 3)),
    "channels_last": MEMORY.reshape(2, 4, 5, 3).transpose(0, 3, 1, 2),
    "scalar": MEMORY[119:].reshape(()),
}


def mapped_from(tensor):
    """The path of the file in whose mapping the tensor lies."""
    with open("/proc/self/maps") as maps:
        for line in maps:
            start, end = (int(bound, 16) for bound in line.split()[0].split("-"))
            if start <= tensor.data_ptr() < end:
                return line.split()[-1]
    return None


@pytest.mark.parametrize("misalign", [0, 1, 4])
@pytest.mark.parametrize("kind", ["parameter", "buffer", "constant"])
def test_weights_keep_their_layout(tmp_path, kind, misalign):
    p = Program()
    weights = {name: getattr(p, kind)(name, array) for name, array in LAYOUTS.items()}
    p.returns({name: p.call("aten.neg", self=weight) for name, weight in weights.items()})
    program = torch.export.load(p.save(tmp_path / "model.pt2", misalign), trainable=False)
    tensors, results = program.state_dict | program.constants, program.module()()
    for name, array in LAYOUTS.items():
        assert tensors[name].stride() == tuple(stride // 4 for stride in array.strides)
        assert tensors[name].data_ptr() % 4 == 0
        assert_matches(tensors[name], array)
        assert_matches(results[name], -array)
    tensors["dense"][1, 0] = -1
    assert tensors["transposed"][0, 1] == tensors["stepped"][1] == -1


@pytest.mark.parametrize("name", [name for name in DTYPES if name not in ("bfloat16", "complex32")])
def test_each_dtype_has_its_own_number(name):
    p, array = Program(), np.array([0, 1, 1]).astype(name)
    assert_matches(run(p.returns(p.buffer("values", array))), array)


@pytest.mark.parametrize(
    ("name", "bits", "value"),
    [("bfloat16", np.int16(0x3FC0), 1.5), ("complex32", np.int32(0x4000_3C00), 1 + 2j)],
)
def test_the_dtypes_that_numpy_lacks(name, bits, value):
    p = Program()
    values = p.buffer("values", np.array([bits]))
    values.meta["dtype"] = DTYPES[name]
    result = run(p.returns(values))
    assert (result.dtype, result.item()) == (getattr(torch, name), value)


def test_an_empty_weight_is_a_member_of_no_bytes():
    p = Program()
    parts = [p.buffer("empty", np.zeros((0, 2), np.float32)), p.input("x", [1, 2])]
    assert run(p.returns(p.call("aten.cat", tensors=parts)), floats([1, 2])).tolist() == [[1, 2]]


def test_weights_lie_in_the_file_which_a_write_never_reaches(tmp_path):
    p = linear(np.ones((3, 2), np.float32))
    path = p.save(tmp_path / "modèle.pt2")
    program = torch.export.load(str(path), trainable=False)
    weights = [program.module().fc.weight for _ in range(2)]
    assert [mapped_from(weight) for weight in weights] == [str(path)] * 2
    weights[0].zero_()
    assert path.read_bytes() == p.to_bytes()
    assert torch.export.load(path).state_dict["fc.weight"].sum() == 6


def test_a_file_object_is_read_from_its_position_and_not_kept():
    file = io.BytesIO(b"prefix" + linear(floats([1, 2])).to_bytes())
    file.seek(6)
    module = torch.export.load(file).module()
    file.close()
    assert module(torch.ones(1, 2)).item() == 3


def test_a_file_over_4_gb(tmp_path):
    """The large weight is a hole, and the small one lies after it."""
    count = (1 << 30) + 16
    p = Program()
    large, small = p.buffer("large", floats(0)), p.buffer("small", floats(1, 2))
    large.meta.update(tensor_meta([count]))
    p.storages["data/weights/weight_0"] = Sparse(4 * count, floats(30, 40).tobytes())
    tail = p.call("aten.slice.Tensor", self=large, dim=0, start=-2, end=2**63 - 1)
    path = p.returns(p.call("aten.add.Tensor", self=tail, other=small)).save(tmp_path / "large.pt2")
    assert path.stat().st_size > 1 << 32
    assert torch.export.load(path).module()().tolist() == [31, 42]
    path.unlink()


def test_the_folder_may_have_any_name_and_other_members_are_skipped():
    file = io.BytesIO()
    members = linear(floats([1, 2])).members() | {
        "extra/notes.txt": b"x",
        "models/other.json": b"?",
    }
    write_archive(file, members, folder="my model.v2/")
    file.seek(0)
    assert torch.export.load(file).module()(torch.ones(1, 2)).item() == 3


def test_extra_files():
    members, extras = Program().members() | {"extra/a/b.txt": "é".encode()}, {"kept": ""}
    load(members, extra_files=extras)
    assert extras == {"kept": "", "a/b.txt": "é"}
    with pytest.raises(torch.FormatError, match="an extra file"):
        load(members | {"extra/c": b"\xff"}, extra_files={})


@pytest.mark.parametrize(
    "layout",
    [
        {"sizes": [1, 3]},
        {"sizes": [1, 2], "offset": 1},
        {"sizes": [1, 2], "offset": -1},
        {"sizes": [1, 2], "offset": 2**62},
        {"sizes": [1, 2], "strides": [2, 2]},
        {"sizes": [1, 2], "strides": [2, -1]},
        {"sizes": [1, 2], "strides": [1]},
        {"sizes": [1, 2], "dtype": "float64"},
        {"sizes": [-1, 2]},
        {"sizes": [2**62, 2**62], "strides": [0, 0]},
        {"sizes": [5, 2], "strides": [2**62, 1]},
        {"sizes": [1] * 65},
    ],
    ids=lambda layout: str(layout)[:50],
)
def test_a_weight_must_lie_within_its_member(layout):
    members = linear(floats([1, 2])).members()
    members[WEIGHTS]["config"]["fc.weight"]["tensor_meta"] = tensor_meta(**layout)
    with pytest.raises(torch.FormatError, match=r"fc\.weight"):
        load(members)


def test_a_pickled_weight_is_refused():
    members = linear(floats([1, 2])).members()
    members[WEIGHTS]["config"]["fc.weight"]["use_pickle"] = True
    with pytest.raises(NotImplementedError, match="pickle"):
        load(members)
