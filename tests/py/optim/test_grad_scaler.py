"""Scaling the loss, and the older spellings of `amp`."""

import copy
import importlib
import math

import pytest

import c10lite as torch


def start(device="cpu", **options):
    weight = torch.zeros(1, device=device, requires_grad=True)
    return weight, torch.optim.SGD([weight], lr=1), torch.amp.GradScaler(device, 8.0, **options)


@pytest.mark.parametrize("device", ["cpu", "sim"])
def test_bad_steps_are_skipped_and_the_scale_adapts(device):
    (weight, optimizer, scaler), seen = start(device, growth_interval=2), []
    for gradient in (1, 2, math.inf, math.nan, 4):
        optimizer.zero_grad()
        scaler.scale(weight * gradient).backward()
        scaler.step(optimizer)
        scaler.update()
        seen.append((weight.item(), scaler.get_scale()))
    assert seen == [(-1, 8), (-3, 16), (-3, 8), (-3, 4), (-7, 4)]
    (loaded := torch.amp.GradScaler(device)).load_state_dict(scaler.state_dict())
    assert loaded.state_dict() == copy.deepcopy(scaler).state_dict() == scaler.state_dict()
    assert loaded.state_dict()["_growth_tracker"] == 1


def test_calls_out_of_order_are_refused():
    weight, optimizer, scaler = start()
    with pytest.raises(AssertionError, match="nothing is scaled yet"):
        scaler.step(optimizer)
    scaler.scale([weight])[0].backward()
    with pytest.raises(AssertionError, match=r"call step\(\) first"):
        scaler.update()
    for call in (scaler.unscale_, scaler.step):
        call(optimizer)
        with pytest.raises(RuntimeError, match=f"{call.__name__}.. has already been called"):
            call(optimizer)
    assert weight.item() == -1


def test_a_float16_gradient_is_refused_before_any_is_unscaled():
    weight, optimizer, scaler = start()
    optimizer.add_param_group({"params": (half := weight.detach().half().requires_grad_())})
    scaler.scale(weight + half).backward()
    with pytest.raises(ValueError, match="float16"):
        scaler.step(optimizer)
    assert weight.grad.item() == 8


@pytest.mark.skipif(torch.cuda.is_available(), reason="it is about a missing device")
def test_a_scaler_for_a_missing_device_changes_nothing():
    weight, optimizer, _ = start()
    with pytest.warns(UserWarning, match="no cuda device"):
        scaler = torch.cuda.amp.GradScaler()
    scaler.scale(weight).backward()
    scaler.step(optimizer)
    scaler.update()
    assert (weight.item(), scaler.get_scale(), scaler.state_dict()) == (-1, 1, {})


def test_the_older_spellings_name_their_device():
    assert importlib.import_module("c10lite.cuda.amp").autocast(False).device == "cuda"
    with torch.cpu.amp.autocast():
        assert (torch.ones(1, 1) @ torch.ones(1, 1)).dtype is torch.bfloat16
    assert torch.cpu.amp.GradScaler(4.0).scale(torch.ones(())).item() == 4
    assert not hasattr(torch.sim, "amp")
