import copy

import pytest

from c10lite import nn


class Join(nn.Module):
    def forward(self, text, end="."):
        return text + end


def test_hooks_run_in_order_and_replace_values():
    join = Join()
    join.register_forward_pre_hook(lambda module, args: args[0] + "b")
    join.register_forward_pre_hook(lambda module, args: (args[0] + "a",), prepend=True)
    join.register_forward_pre_hook(lambda module, args: None)
    join.register_forward_hook(lambda module, args, output: output + args[0])
    join.register_forward_hook(lambda module, args, output: output + "c", prepend=True)
    join.register_forward_hook(lambda module, args, output: None)
    assert (join("_", end="!"), join.forward("_")) == ("_ab!c_ab", "_.")


def test_hooks_with_kwargs():
    join = Join()
    join.register_forward_pre_hook(
        lambda module, args, kwargs: (args, {"end": kwargs["end"] * 2}), with_kwargs=True
    )
    join.register_forward_hook(lambda *given: given, with_kwargs=True)
    assert join("a", end="!") == (join, ("a",), {"end": "!!"}, "a!!")
    join.register_forward_pre_hook(lambda *_: "a", with_kwargs=True)
    with pytest.raises(RuntimeError, match=r"\(args, kwargs\)"):
        join("a", end="!")
    with pytest.raises(TypeError, match="callable"):
        join.register_forward_hook(None)


def test_a_hook_is_removed_even_by_itself():
    join = Join()
    with join.register_forward_pre_hook(lambda *_: "b"):
        assert join("a") == "b."
    handle = join.register_forward_hook(lambda *_: handle.remove() or "once")
    assert [join("a"), join("a")] == ["once", "a."]
    handle.remove()


def test_always_call_runs_once_despite_an_error():
    join, seen = Join(), []
    join.register_forward_hook(lambda *given: seen.append(given[2]), always_call=True)
    join.register_forward_hook(lambda *_: 1 / 0)
    join.register_forward_hook(lambda *_: seen.append("skipped"))
    join.register_forward_hook(lambda *_: seen.append("last"), always_call=True)
    with pytest.raises(TypeError):
        join(1)
    with pytest.raises(ZeroDivisionError):
        join("a")
    assert seen == [None, "last", "a.", "last"]
    join.register_forward_hook(lambda *_: {}["key"], always_call=True)
    with pytest.warns(UserWarning, match="KeyError"), pytest.raises(TypeError):
        join(1)


def test_a_copied_handle_belongs_to_the_copy():
    join = Join()
    join.handle = join.register_forward_hook(lambda *_: "hooked")
    twin = copy.deepcopy(join)
    assert twin("a") == "hooked"
    twin.handle.remove()
    assert (join("a"), twin("a")) == ("hooked", "a.")
