import argparse
import os
import pickle
import tracemalloc
from collections import Counter, OrderedDict, defaultdict

import pytest

import c10lite as torch
from c10lite import serialization
from c10lite._binding.native import lib
from checkpoint_cases import FORMATS, loaded, reloaded, rezipped, saved, with_pickle

NAMESPACE = argparse.Namespace(lr=0.1)


@pytest.fixture(autouse=True)
def _no_safe_globals_are_left():
    yield
    serialization.clear_safe_globals()


def assert_refused(data, message):
    with pytest.raises((pickle.UnpicklingError, torch.FormatError), match=message):
        loaded(data)


@pytest.mark.parametrize("save", FORMATS.values(), ids=FORMATS)
def test_a_safe_global_loads_and_all_else_stays_barred(save):
    with serialization.safe_globals([argparse.Namespace]):
        result = loaded(save(argparse.Namespace(x=torch.arange(2))))
        assert_refused(save([NAMESPACE, range(2)]), "needs builtins.range.*safe_globals")
    assert result.x.tolist() == [0, 1]
    assert_refused(save(NAMESPACE), "argparse.Namespace")


def test_blocks_and_additions_do_not_undo_each_other():
    serialization.add_safe_globals([argparse.Namespace])
    block = serialization.safe_globals([argparse.Namespace, range])
    with block:
        with block:
            pass
        assert serialization.get_safe_globals() == [argparse.Namespace, range]
    assert (serialization.get_safe_globals(), reloaded(NAMESPACE)) == (
        [argparse.Namespace],
        NAMESPACE,
    )
    serialization.clear_safe_globals()
    assert serialization.get_safe_globals() == []
    with pytest.raises(TypeError, match="classes, functions, or pairs"):
        serialization.add_safe_globals(["argparse.Namespace"])


def test_a_safe_global_under_another_name():
    with serialization.safe_globals([(argparse.Namespace, "old.Options")]):
        assert loaded(with_pickle(b"cold\nOptions\n)\x81}Vlr\nF0.1\nsb.")) == NAMESPACE
        assert_refused(saved(NAMESPACE), "argparse.Namespace")


def test_what_stays_barred_though_it_is_declared_safe():
    with serialization.safe_globals([os.getcwd, defaultdict, argparse.Namespace]):
        assert_refused(saved(os.getcwd), "posix.getcwd from a blocked module")
        assert_refused(saved(defaultdict(None, a=1)), "adds items to a defaultdict")
        assert_refused(with_pickle(b"cargparse\nNamespace\nN}Vx\nK\1s\x86b."), "no plain data")


class Scaled(torch.Tensor):
    __slots__ = ("scale",)


def test_a_safe_subclass_of_tensor_sets_only_its_own_slots():
    def with_slot(name):
        meta = (
            b"ctorch._utils\n_rebuild_meta_tensor_no_storage\ncmy\nScaled\n(ctorch\nint8\n))\x89t"
        )
        state = b"N}V" + name + b"\nK\2s\x86"
        return with_pickle(b"ctorch._tensor\n_rebuild_from_type_v2\n(" + meta + state + b"tR.")

    with serialization.safe_globals([(Scaled, "my.Scaled")]):
        result = loaded(with_slot(b"scale"))
        assert_refused(with_slot(b"_handle"), "it sets '_handle'")
    assert (type(result), result.scale) == (Scaled, 2)


@pytest.mark.parametrize("is_zip", [True, False])
@pytest.mark.parametrize("protocol", [2, 4])
def test_the_unsafe_globals_are_listed_and_not_run(tmp_path, protocol, is_zip):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    value = [torch.ones(1), {1}, NAMESPACE, argparse.Action, range(1), MakesFolder()]
    torch.save(value, path := tmp_path / "model.pt", pickle, protocol, is_zip)
    with serialization.safe_globals([argparse.Action]):
        found = serialization.get_unsafe_globals_in_checkpoint(path)
    assert found == ["argparse.Namespace", "builtins.range", "posix.mkdir"]
    assert not (tmp_path / "made").exists()


def test_the_environment_can_choose_the_trust(monkeypatch):
    monkeypatch.setenv("TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD", "1")
    assert reloaded(NAMESPACE) == NAMESPACE
    with pytest.raises(pickle.UnpicklingError):
        reloaded(NAMESPACE, weights_only=True)
    monkeypatch.setenv("TORCH_FORCE_WEIGHTS_ONLY_LOAD", "yes")
    with pytest.raises(pickle.UnpicklingError):
        reloaded(NAMESPACE, weights_only=False)


def number(value):
    return b"L%d\n" % value


def view(shape, strides, pending=b"", count=1, dtype=b"float32"):
    """A pickled tensor over a storage of `count` floats."""
    storage = b"(Vstorage\nctorch\nFloatStorage\nV0\nVcpu\n" + number(count) + b"tQ"
    layout = b"".join(b"(" + b"".join(map(number, each)) + b"t" for each in (shape, strides))
    rest = b"\x89Nctorch\n" + dtype + b"\n}" + (pending and b"V" + pending + b"\n\x88s")
    return b"ctorch._utils\n_rebuild_tensor_v3\n(" + storage + b"K\0" + layout + rest + b"tR"


def storage_bytes(tensors):
    handles = [tensor._handle for tensor in tensors]
    return sum({lib.c10l_storage_id(x): lib.c10l_storage_bytes(x) for x in handles}.values())


EXPANDED = view([50 * 10**6], [0])


def test_a_negated_or_conjugated_view_takes_only_its_storage():
    x = loaded(with_pickle(view([50 * 10**6], [0], b"neg") + b".", torch.ones(1)))
    assert (x.shape, x[-1].item(), storage_bytes([x])) == ((50 * 10**6,), -1, 4)

    overlapping = view([250] * 3, [1] * 3, b"conj", 2000, b"complex64")
    views = loaded(with_pickle(b"(" + overlapping * 100 + b"l.", torch.arange(2000.0)))
    assert (views[-1][1, 1, 1].item(), storage_bytes(views)) == (6 - 7j, 8000)


def test_a_tensor_by_way_of_the_cpu_takes_only_its_storage():
    maker = b"ctorch._utils\n_rebuild_device_tensor_from_cpu_tensor\n("
    data = with_pickle(maker + EXPANDED + b"ctorch\nfloat64\nVxla:0\n\x88tR.", torch.ones(1))
    x = loaded(data, {"xla:0": "cpu"})
    assert (x.dtype, x.requires_grad, x[-1].item(), storage_bytes([x])) == (
        torch.float64,
        True,
        1,
        8,
    )
    with pytest.raises(RuntimeError, match="saved on xla:0"):
        loaded(data)


def test_copies_of_a_storage_in_every_dtype_are_refused():
    dtypes = [b"int8", b"int16", b"int32", b"int64", b"float32"]
    views = b"".join(view([1], [1], b"neg", 10**5, dtype) for dtype in dtypes)
    assert_refused(with_pickle(b"(" + views + b"l.", torch.ones(10**5)), "copies of its storages")


def repeated(shared, use):
    """Keeps one object in the memo, and uses it a thousand times."""
    return pickle.dumps(shared, 2)[:-1] + b"q\xff0(" + use * 1000 + b"l."


def copies(function, shared):
    return repeated(shared, b"c" + function + b"\nh\xff\x85R")


NUMBERS = list(range(5000))
TABLE = dict.fromkeys(map(str, NUMBERS))
DOUBLING = b")" + b"2\x86" * 60  # a tuple of two of the same, sixty times over
META = b"ctorch._utils\n_rebuild_meta_tensor_no_storage\n(ctorch\nint8\n"
GREEDY = {
    "sets": copies(b"builtins\nset", NUMBERS),
    "sizes": copies(b"torch\nSize", NUMBERS),
    "counters": copies(b"collections\nCounter", TABLE),
    "ordered dicts": copies(b"collections\nOrderedDict", TABLE),
    "bytearrays": copies(b"builtins\nbytearray", bytes(10**5)),
    "bytes": repeated("x" * 10**5, b"c_codecs\nencode\nh\xffVlatin1\n\x86R"),
    "attributes of dicts": repeated(TABLE, b"ccollections\nOrderedDict\n)Rh\xffb"),
    "attributes of parameters": repeated(
        TABLE, b"ctorch._utils\n_rebuild_parameter_with_state\n(" + EXPANDED + b"\x89Nh\xfftR"
    ),
    "a set of a tensor": b"cbuiltins\nset\n" + EXPANDED + b"\x85R.",
    "a size of a tensor": b"ctorch\nSize\n" + EXPANDED + b"\x85R.",
    "a tensor as a pair": b"ccollections\nOrderedDict\n]" + EXPANDED + b"a\x85R.",
    "a tensor as arguments": b"cbuiltins\ncomplex\n" + EXPANDED + b"R.",
    "a tensor as state": b"ccollections\nOrderedDict\n)R" + EXPANDED + b"b.",
    "a tensor as a shape": META + EXPANDED + b")\x89tR.",
    "a tensor as an index": EXPANDED + view([50 * 10**6], [0], dtype=b"int32") + b"K\0s.",
    "a string as a stride": META + number(10**8) + b"\x85Vx\n\x85\x89tR.",
    "a legacy constructor": b"ctorch\nFloatTensor\n" + number(10**8) + b"\x85R.",
    "a parameter of a tuple": b"ctorch.nn.parameter\nParameter\n" + DOUBLING + b"\x85R.",
    "a device that never prints": b"ctorch\ndevice\n" + DOUBLING + b"\x85R.",
    "a key that never hashes": b"}" + DOUBLING + b"Ns.",
    "a member that never hashes": b"(" + DOUBLING + b"\x91.",
    "a key that overflows the stack": b"})" + b"\x85" * 50000 + b"Ns.",
}


@pytest.mark.parametrize("name", GREEDY)
def test_a_small_pickle_cannot_take_much_memory(name):
    data = with_pickle(GREEDY[name], torch.ones(1))
    tracemalloc.start()
    try:
        assert_refused(data, "damaged|weights_only=True does not allow")
        assert tracemalloc.get_traced_memory()[1] < 2**23
    finally:
        tracemalloc.stop()


def test_a_compressed_pickle_cannot_make_objects_without_end():
    data = rezipped(with_pickle(b"(" + pickle.EMPTY_SET * 10**6 + b"l."))
    assert len(data) < 2000
    assert_refused(data, "out of proportion to its size for the objects")


def test_the_limits_leave_room_for_sound_files():
    key = tuple(range(20))
    values = [bytearray(10**5), set(range(256)), torch.Size([1] * 10**4), Counter(range(10**4))]
    values += [[0] * 10**5, [OrderedDict({key: n}) for n in range(2000)]]
    for save in FORMATS.values():
        assert loaded(save(values)) == values
