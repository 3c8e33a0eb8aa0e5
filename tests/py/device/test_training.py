import importlib

import pytest

import c10lite as torch
from devices import LAST, TYPE, backend
from support import ROOT

with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(ROOT / "examples" / "char_model")
    train = importlib.import_module("train")


def losses_on(device):
    sizes, recipe = train.Sizes(width=16, heads=2, layers=2, context=8), train.Recipe(8, 4, 0.02)
    trainer = train.Trainer("the ferry left the island at six " * 4, sizes, recipe, device)
    return [trainer.step() for _ in range(recipe.steps)]


def test_the_demo_trains_on_a_side_stream_as_on_the_cpu():
    expected = losses_on("cpu")
    torch.library.reset_fallback_counts()
    with backend.stream(backend.Stream(LAST)):
        losses = losses_on(LAST)
    assert expected[-1] < expected[0]
    if TYPE == "sim":
        assert losses == expected
    else:
        assert losses == pytest.approx(expected, rel=1e-4)
        assert torch.library.fallback_counts() == {}
