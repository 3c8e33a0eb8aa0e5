"""save_model and load_model, which store tied weights under one name."""

import math

import pytest

import c10lite as torch
from c10lite import nn
from c10lite.safetensors import load_file, load_model, safe_open, save_file, save_model


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.safetensors"


def language_model(tied=True):
    model = nn.ModuleDict({"head": nn.Linear(3, 5), "embed": nn.Embedding(5, 3)})
    if tied:
        model["head"].weight = model["embed"].weight
    return model


def assert_same_state(model, expected):
    torch.testing.assert_close(
        model.state_dict(), expected.state_dict(), rtol=0, atol=0, equal_nan=True
    )


def test_tied_weights_are_stored_once(path):
    model, fresh, metadata = language_model(), language_model(), {"step": "3"}
    save_model(model, path, metadata)
    with safe_open(path) as file:
        assert file.keys() == ["embed.weight", "head.bias"]
        assert file.metadata() == {"step": "3", "head.weight": "embed.weight"}
    assert metadata == {"step": "3"}
    assert load_model(fresh, path) == (set(), [])
    path.write_bytes(b"")
    assert_same_state(fresh, model)
    assert fresh["head"].weight is fresh["embed"].weight


@pytest.mark.parametrize("left_out", ["embed.weight", "head.weight", None])
def test_either_name_will_do_and_so_will_both(path, left_out):
    model, fresh = language_model(), language_model()
    model["embed"].weight.data[0, 0] = math.nan
    save_file({name: x for name, x in model.state_dict().items() if name != left_out}, path)
    assert load_model(fresh, path) == (set(), [])
    assert_same_state(fresh, model)


def test_a_file_that_does_not_fit(path):
    save_model(language_model(tied=False), path)
    with pytest.raises(RuntimeError, match=r"ModuleDict\. Unexpected key\(s\): \['head.weight'\]"):
        load_model(language_model(), path)
    save_model(language_model(), path)
    with pytest.raises(RuntimeError, match=r"Missing key\(s\): \['head.weight'\]"):
        load_model(language_model(tied=False), path)
    save_file({"head.bias": torch.ones(5), "extra": torch.ones(1)}, path)
    outcome = load_model(language_model(), path, strict=False)
    assert outcome == ({"embed.weight", "head.weight"}, ["extra"])


# Views of a tensor of shape (4, 4), and the names that must be stored.
VIEWS = {
    "a part and the whole": (lambda x: {"a": x[1], "b": x, "c": x[3]}, "b"),
    "a transpose": (lambda x: {"a": x.T, "b": x}, "a"),
    "parts that do not meet": (lambda x: {"a": x[:2], "b": x[2:]}, "ab"),
    "parts that overlap": (lambda x: {"a": x[:3], "b": x[1:]}, "ab"),
    "columns": (lambda x: {"a": x[:, ::3], "b": x[:, 1], "c": x[:, 1]}, "ab"),
    "an expansion": (lambda x: {"a": x[0].expand(1, 4), "b": x[0, :2]}, "a"),
    "nothing": (lambda x: {"a": x[:0], "b": x[:0], "c": x}, "abc"),
}


@pytest.mark.parametrize("case", VIEWS)
def test_a_view_is_left_out_only_if_another_holds_all_of_it(path, case):
    make_views, stored = VIEWS[case]
    model, fresh = nn.Module(), nn.Module()
    for module in (model, fresh):
        for name, view in make_views(torch.randn(4, 4)).items():
            module.register_buffer(name, view)
    save_model(model, path)
    assert "".join(load_file(path)) == stored
    load_model(fresh, path)
    assert_same_state(fresh, model)
