import pytest

import c10lite.distributed as dist


def test_back_ends():
    assert dist.Backend("GLOO") == dist.Backend.GLOO == "gloo"
    assert dist.is_gloo_available()
    with pytest.raises(ValueError, match="string"):
        dist.Backend(1)


def test_the_bitwise_reductions_are_only_names():
    assert isinstance(dist.ReduceOp.SUM, dist.ReduceOp.RedOpType)
    assert not isinstance(dist.ReduceOp.BAND, dist.ReduceOp)


def test_torchrun_is_known_by_its_variable(monkeypatch):
    monkeypatch.delenv("TORCHELASTIC_RUN_ID", raising=False)
    assert not dist.is_torchelastic_launched()
    monkeypatch.setenv("TORCHELASTIC_RUN_ID", "none")
    assert dist.is_torchelastic_launched()
