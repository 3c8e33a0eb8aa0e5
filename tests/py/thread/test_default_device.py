"""The device of factories that are given none."""

import io
import pickle
import threading

import numpy as np
import pytest

import c10lite as torch

FACTORIES = {
    "zeros": lambda **given: torch.zeros(2, **given),
    "randn": lambda **given: torch.randn(2, **given),
    "arange": lambda **given: torch.arange(3, **given),
    "eye": lambda **given: torch.eye(2, **given),
    "hann_window": lambda **given: torch.hann_window(4, **given),
    "list": lambda **given: torch.tensor([1, 2], **given),
    "ranges": lambda **given: torch.tensor([range(2)], **given),
    "array": lambda **given: torch.as_tensor(np.ones(2), **given),
    "layer": lambda **given: torch.nn.Linear(2, 2, **given).weight,
}


@pytest.mark.parametrize("default", ["meta", "sim:1"])
@pytest.mark.parametrize("make", FACTORIES.values(), ids=FACTORIES)
def test_a_factory_follows_it_unless_it_is_given_a_device(make, default):
    with torch.device(default) as entered:
        assert make().device == entered == torch.get_default_device()
        assert make(device="cpu").is_cpu
        with torch.device("cpu"):
            assert make().is_cpu
    assert make().is_cpu


def test_work_on_existing_tensors_stays_where_they_are():
    x, saved = torch.tensor([3.0, 1.0, 2.0], requires_grad=True), io.BytesIO()
    torch.save(x, saved)
    with torch.device("meta"):
        assert x[[2, 0]].tolist() == [2, 3]
        assert torch.ones_like(x).tolist() == [1, 1, 1]
        assert torch.quantile(x, 0.5).item() == 2
        assert torch.nn.functional.one_hot(x.long()).sum().item() == 3
        x.diag().trace().backward()
        assert x.grad.tolist() == [1, 1, 1]
        assert torch.load(io.BytesIO(saved.getvalue())).tolist() == [3, 1, 2]
        assert pickle.loads(pickle.dumps(x)).tolist() == [3, 1, 2]
        assert torch.zeros(3, out=torch.empty(3, device="cpu")).is_cpu
        assert torch.get_rng_state().is_cpu
        assert torch.Tensor(2).is_cpu


def test_it_belongs_to_the_thread_and_follows_the_current_device():
    seen = []

    def run():
        seen.append(str(torch.ones(1).device))

    def set_and_run():
        torch.set_default_device("sim")
        with torch.sim.device(1):
            run()
        torch.set_default_device(None)
        run()

    with torch.device("meta"):
        for target in (run, torch.propagate_state(run), set_and_run):
            thread = threading.Thread(target=target)
            thread.start()
            thread.join()
    assert seen == ["cpu", "meta", "sim:1", "cpu"]
    assert not callable(torch.device("cpu"))
