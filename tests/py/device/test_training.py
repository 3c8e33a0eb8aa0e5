import importlib
from contextlib import contextmanager

import numpy as np
import pytest

import c10lite as torch
import c10lite.nn.functional as F
from c10lite import nn
from devices import LAST, TYPE, backend
from program_cases import layers
from program_runs import load
from pt2_writer import Program
from support import ROOT

with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(ROOT / "examples" / "char_model")
    train = importlib.import_module("train")

VOCABULARY, LENGTH, WIDTH, HEADS = 11, 6, 16, 2


@contextmanager
def wholly_on_the_device():
    """On a side stream. sim has few kernels, and so may fall back."""
    torch.library.reset_fallback_counts()
    with backend.stream(backend.Stream(LAST)):
        yield
    assert TYPE == "sim" or torch.library.fallback_counts() == {}


def losses_on(device):
    sizes, recipe = train.Sizes(width=16, heads=2, layers=2, context=8), train.Recipe(8, 4, 0.02)
    trainer = train.Trainer("the ferry left the island at six " * 4, sizes, recipe, device)
    return [trainer.step() for _ in range(recipe.steps)]


def assert_follows(losses, expected):
    assert expected[-1] < expected[0]
    assert losses == (expected if TYPE == "sim" else pytest.approx(expected, rel=1e-4))


def test_the_demo_trains_on_a_side_stream_as_on_the_cpu():
    with wholly_on_the_device():
        losses = losses_on(LAST)
    assert_follows(losses, losses_on("cpu"))


class Encoder(nn.Module):
    """Token 0 is padding."""

    def __init__(self):
        super().__init__()
        self.tokens = nn.Embedding(VOCABULARY, WIDTH, padding_idx=0)
        self.layer = nn.TransformerEncoderLayer(WIDTH, HEADS, 2 * WIDTH, 0.1, batch_first=True)
        self.head = nn.Linear(WIDTH, VOCABULARY)

    def forward(self, tokens):
        return self.head(self.layer(self.tokens(tokens), src_key_padding_mask=tokens == 0))

    def optimizer(self):
        return torch.optim.SGD(self.parameters(), 0.1, momentum=0.9, weight_decay=0.01)


class Gpt(nn.Module):
    def __init__(self):
        super().__init__()
        self.tokens, self.positions = nn.Embedding(VOCABULARY, WIDTH), nn.Embedding(LENGTH, WIDTH)
        self.norms = nn.ModuleList(nn.LayerNorm(WIDTH) for _ in range(3))
        self.split, self.join = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.mlp = nn.Sequential(nn.Linear(WIDTH, 32), nn.GELU(), nn.Linear(32, WIDTH))
        self.dropout = nn.Dropout(0.1)
        self.head = nn.Linear(WIDTH, VOCABULARY, bias=False)
        self.tokens.weight = self.head.weight

    def attend(self, x):
        parts = self.split(x).split(WIDTH, -1)
        heads = (part.unflatten(-1, (HEADS, -1)).transpose(1, 2) for part in parts)
        mixed = F.scaled_dot_product_attention(*heads, dropout_p=0.2, is_causal=True)
        return self.join(mixed.transpose(1, 2).flatten(2))

    def forward(self, tokens):
        x = self.tokens(tokens) + self.positions(torch.arange(LENGTH, device=tokens.device))
        x = x + self.dropout(self.attend(self.norms[0](x)))
        x = x + self.dropout(self.mlp(self.norms[1](x)))
        return self.head(self.norms[2](x))

    def optimizer(self):
        return torch.optim.AdamW(self.parameters(), 0.01)


def train_transformer(kind, device, half=None, first_scale=2.0**8):
    """Gives the losses, and the last scale of the loss, which only float16 has."""
    torch.manual_seed(0)
    model, device_type = kind().to(device), torch.device(device).type
    text = torch.randint(1, VOCABULARY, (3, LENGTH + 1))
    text[0, -3:] = 0
    text = text.to(device)
    optimizer, losses = model.optimizer(), []
    scaler = torch.amp.GradScaler(device_type, first_scale, enabled=half is torch.float16)
    for _ in range(5):
        with torch.autocast(device_type, half, enabled=half is not None):
            logits = model(text[:, :-1])
            loss = F.cross_entropy(logits.flatten(0, 1), text[:, 1:].flatten(), ignore_index=0)
        assert logits.dtype is (half or torch.float32)
        optimizer.zero_grad()
        scaler.scale(loss).backward()
        scaler.unscale_(optimizer)
        nn.utils.clip_grad_norm_(model.parameters(), 0.5)
        scaler.step(optimizer)
        scaler.update()
        losses.append(loss.item())
    return losses, scaler.get_scale()


@pytest.mark.parametrize("kind", [Encoder, Gpt])
def test_a_transformer_with_dropout_trains_as_on_the_cpu(kind):
    with wholly_on_the_device():
        losses, _ = train_transformer(kind, LAST)
    assert_follows(losses, train_transformer(kind, "cpu")[0])


@pytest.mark.parametrize("half", [torch.bfloat16, torch.float16])
@pytest.mark.parametrize("kind", [Encoder, Gpt])
def test_a_transformer_trains_under_autocast(kind, half):
    with wholly_on_the_device():
        losses, _ = train_transformer(kind, LAST, half)
    expected, _ = train_transformer(kind, "cpu")
    assert losses == pytest.approx(expected, rel=2 * torch.finfo(half).eps)


def test_steps_whose_gradients_overflow_are_skipped():
    with wholly_on_the_device():
        losses, scale = train_transformer(Gpt, LAST, torch.float16, first_scale=2.0**40)
    assert scale == 2.0**35
    assert np.isfinite(losses).all()


def transformer_program():
    """From int64 tokens of shape [2, LENGTH] to their logits."""
    p, rng, rows = Program(), np.random.default_rng(0), [2, LENGTH]

    def weight(*sizes):
        return p.parameter(f"w{len(p.values)}", rng.uniform(-0.5, 0.5, sizes).astype("f"))

    def op(name, /, sizes=(*rows, WIDTH), **arguments):
        return p.call(f"aten.{name}", **arguments).shaped(sizes)

    def linear(x):
        return op("linear", input=x, weight=weight(WIDTH, WIDTH), bias=weight(WIDTH))

    by_token, by_head = [*rows, HEADS, WIDTH // HEADS], [2, HEADS, LENGTH, WIDTH // HEADS]

    def heads(x):
        x = op("view", by_token, self=linear(x), size=by_token)
        return op("transpose.int", by_head, self=x, dim0=1, dim1=2)

    table = weight(VOCABULARY, WIDTH)
    x = op("embedding", weight=table, indices=p.input("tokens", rows, "int64"))
    y = op("layer_norm", input=x, normalized_shape=[WIDTH], weight=weight(WIDTH))
    inputs = {name: heads(y) for name in ("query", "key", "value")}
    y = op("scaled_dot_product_attention", by_head, **inputs, is_causal=True)
    y = op("transpose.int", by_token, self=y, dim0=1, dim1=2)
    x = op("add.Tensor", self=x, other=linear(op("reshape", self=y, shape=[*rows, WIDTH])))
    x = op("add.Tensor", self=x, other=linear(op("gelu", self=linear(x))))
    return p.returns(op("linear", [*rows, VOCABULARY], input=x, weight=table))


def third_run(module, x):
    """The result and the names of the ops, once the optimizer has had its two runs."""
    with torch.no_grad():
        module(x), module(x)
        with torch.profiler.profile() as profile:
            result = module(x)
    return result.cpu(), {event.name for event in profile.events()}


@pytest.mark.parametrize(
    ("program", "x"),
    [
        (transformer_program, torch.arange(2 * LENGTH).view(2, -1) % VOCABULARY),
        (layers, torch.linspace(-1, 0.5, 8).view(1, 2, 2, 2)),
    ],
    ids=["transformer", "convolutional"],
)
def test_an_exported_program_runs_without_the_steps_that_are_the_cpus(program, x):
    module = load(program(), trainable=False).module()
    expected, optimized = third_run(module, x)
    _, plain = third_run(load(program(), trainable=False, skipped_passes="all").module(), x)
    with wholly_on_the_device():
        result, on_device = third_run(module.to(LAST), x.to(LAST))
    np.testing.assert_allclose(result, expected, rtol=1e-5, atol=1e-5)
    assert optimized - plain
    assert not on_device & (optimized - plain)
