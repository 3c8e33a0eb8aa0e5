"""Devices that have no back end here, which can be named but not used."""

import copy
import io
import pickle

import pytest

import c10lite as torch


@pytest.mark.parametrize("name", ["mps", "xpu", "xla"])
def test_one_is_parsed_printed_compared_and_stored(name):
    device = torch.device(f"{name}:1")
    assert (device.type, device.index, torch.device(name).index) == (name, 1, None)
    assert (str(device), repr(device)) == (f"{name}:1", f"device(type='{name}', index=1)")
    assert len({device, torch.device(name, 1), torch.device(device), torch.device(name)}) == 2
    assert torch.device("cpu") != device != torch.device("cpu")
    torch.save(device, file := io.BytesIO())
    file.seek(0)
    assert pickle.loads(pickle.dumps(device)) == copy.deepcopy(device) == torch.load(file) == device


@pytest.mark.parametrize("args", [("mps:",), ("mps:-1",), ("mps:0", 1), ("mps", -1), ("mpz",)])
def test_a_bad_name_is_refused(args):
    with pytest.raises(RuntimeError):
        torch.device(*args)


def test_using_one_raises():
    mps, x = torch.device("mps"), torch.ones(1)
    uses = [
        lambda: x.to(mps),
        lambda: x.to("mps"),
        lambda: torch.zeros(1, device=mps),
        lambda: torch.set_default_device(mps),
        lambda: torch.set_autocast_enabled("mps", True),
        mps.__enter__,
    ]
    for use in uses:
        with pytest.raises(NotImplementedError, match=r"no back end .*'mps'"):
            use()
    assert not any((x.is_mps, x.is_xpu, x.is_nested, x.is_quantized))


def test_autocast_is_off_for_one():
    with torch.autocast("mps", enabled=False):
        assert not torch.is_autocast_enabled("mps")
    with pytest.warns(UserWarning, match="no xpu device"), torch.autocast("xpu"):
        assert not torch.is_autocast_enabled("xpu")
