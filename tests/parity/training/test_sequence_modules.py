"""Recurrent layers, packed sequences, attention and the Transformer, beside PyTorch's."""

import io
import itertools

import pytest
import torch

import c10lite

pytestmark = pytest.mark.filterwarnings("ignore:.*(nested.tensor|mismatched|oneDNN)")

LENGTHS = [2, 5, 1, 4]
STEPS, BATCH, WIDTH = 6, len(LENGTHS), 8


def ours(value):
    if isinstance(value, torch.Tensor):
        return c10lite.from_dlpack(value.detach().clone())
    if isinstance(value, dict):
        return {name: ours(each) for name, each in value.items()}
    return type(value)(map(ours, value)) if isinstance(value, list | tuple) else value


def leaves(value):
    if isinstance(value, list | tuple):
        return [leaf for each in value for leaf in leaves(each)]
    return [value]


def assert_same(got, expected, **tolerance):
    for a, b in zip(leaves(got), leaves(expected), strict=True):
        if b is None:
            assert a is None
        else:
            torch.testing.assert_close(torch.from_dlpack(a.detach()), b.detach(), **tolerance)


def make(library, expression):
    return eval(expression, {name: getattr(library.nn, name) for name in dir(library.nn)})


def twins(expression):
    """Ours and PyTorch's, in float64 and with the same weights, none of them zero."""
    torch.manual_seed(0)
    mine, theirs = (make(library, expression).double() for library in (c10lite, torch))
    for parameter in theirs.parameters():
        torch.nn.init.uniform_(parameter, -0.5, 0.5)
    assert repr(mine) == repr(theirs)
    assert list(mine.state_dict()) == list(theirs.state_dict())
    mine.load_state_dict(ours(dict(theirs.state_dict())))
    return mine, theirs


def compare(expression, call, *inputs, **masks):
    """call(library, module, *inputs, **masks) has the same results and gradients."""
    results = []
    for library, module in zip((c10lite, torch), twins(expression), strict=True):
        given, options = ours((inputs, masks)) if library is c10lite else (inputs, masks)
        given = [x.clone().requires_grad_() for x in given]
        outputs = leaves(call(library, module, *given, **options))
        loss = sum(x.sin().sum() for x in outputs if x is not None and x.requires_grad)
        results.append([outputs, library.autograd.grad(loss, [*given, *module.parameters()])])
    assert_same(*results)


def forward(library, module, *inputs, **masks):
    return module(*inputs, **masks)


def random(*shape):
    return torch.randn(shape, dtype=torch.float64)


def padding(lengths=LENGTHS, steps=STEPS):
    return torch.arange(steps) >= torch.tensor(lengths)[:, None]


@pytest.mark.parametrize(
    "kind", ["RNN(8, 5, 2, 'relu'", "GRU(8, 5, 2", "LSTM(8, 5, 2, proj_size=3"]
)
@pytest.mark.parametrize("layout", ["steps first", "batch first", "unbatched", "packed"])
@pytest.mark.parametrize("directions", [1, 2])
def test_recurrent_layers(kind, layout, directions):
    first = layout != "steps first"
    expression = f"{kind}, bias={first}, batch_first={first}, bidirectional={directions == 2})"
    batch = () if layout == "unbatched" else (BATCH,)
    widths = (3, 5) if "LSTM" in kind else (5,)

    def call(library, module, x, *states):
        if layout == "packed":
            x = library.nn.utils.rnn.pack_padded_sequence(x, LENGTHS, True, enforce_sorted=False)
        return module(x), module(x, states if len(states) == 2 else states[0])

    x = random(*batch, STEPS, WIDTH) if first else random(STEPS, BATCH, WIDTH)
    compare(expression, call, x, *(random(2 * directions, *batch, width) for width in widths))


@pytest.mark.parametrize(
    "cell", ["RNNCell(8, 5)", "RNNCell(8, 5, False, 'relu')", "GRUCell(8, 5)", "LSTMCell(8, 5)"]
)
@pytest.mark.parametrize("batch", [(), (3,)])
def test_cells(cell, batch):
    compare(cell, lambda _, module, x: module(x, module(x)), random(*batch, WIDTH))


@pytest.mark.parametrize("batch_first", [False, True])
@pytest.mark.parametrize("lengths", [LENGTHS, [6, 3, 3, 1]])
@pytest.mark.parametrize("features", [(), (2, 3)])
def test_packing_and_padding(batch_first, lengths, features):
    def call(library, module, x):
        rnn = library.nn.utils.rnn
        packed = rnn.pack_padded_sequence(x, lengths, batch_first, lengths != LENGTHS)
        padded = rnn.pad_packed_sequence(packed, batch_first, -2.0, 7)
        parts = rnn.unpack_sequence(packed)
        return (
            (packed, packed.float(), padded, parts, rnn.pack_sequence(parts, False)),
            rnn.pad_sequence(parts, batch_first, 3.0, "left"),
            rnn.unpad_sequence(padded[0].clone(), padded[1], batch_first),
        )

    shape = (BATCH, STEPS) if batch_first else (STEPS, BATCH)
    compare("Identity()", call, random(*shape, *features))


ATTENTION_MASKS = [
    {},
    {"key_padding_mask": padding(), "average_attn_weights": False},
    {"key_padding_mask": padding(), "attn_mask": torch.ones(3, STEPS).triu(2).bool()},
    {"key_padding_mask": random(BATCH, STEPS), "attn_mask": random(BATCH * 2, 3, STEPS)},
]


@pytest.mark.parametrize(
    "options",
    ["", "bias=False, batch_first=True", "kdim=3, vdim=5", "add_bias_kv=True, add_zero_attn=True"],
)
def test_attention(options):
    widths = (8, 3, 5) if "kdim" in options else (8, 8, 8)
    inputs = [random(n, BATCH, width) for n, width in zip((3, STEPS, STEPS), widths, strict=True)]
    inputs = [x.transpose(0, 1) for x in inputs] if "batch_first" in options else inputs
    expression = f"MultiheadAttention(8, 2, {options})"
    for masks, need_weights in itertools.product(ATTENTION_MASKS, (False, True)):
        compare(expression, forward, *inputs, need_weights=need_weights, **masks)
    compare(expression, forward, *(x[0, :1] for x in inputs))


CAUSAL = torch.nn.Transformer.generate_square_subsequent_mask(3, dtype=torch.float64)
TRANSFORMER_MASKS = [
    {},
    {"tgt_mask": CAUSAL, "src_mask": random(STEPS, STEPS), "memory_mask": random(3, STEPS)},
    {"tgt_mask": CAUSAL.T.bool(), "src_mask": torch.ones(STEPS, STEPS).triu(1).bool()},
    {"tgt_mask": CAUSAL, "tgt_is_causal": True, "tgt_key_padding_mask": padding([3, 1, 2, 3], 3)},
    {"src_key_padding_mask": padding(), "memory_key_padding_mask": padding()},
]


@pytest.mark.parametrize(
    "options", ["'gelu'", "lambda x: x.tanh(), norm_first=True, bias=False", "batch_first=True"]
)
@pytest.mark.parametrize("masks", TRANSFORMER_MASKS)
def test_transformer(options, masks):
    inputs = random(STEPS, BATCH, WIDTH), random(3, BATCH, WIDTH)
    inputs = [x.transpose(0, 1) for x in inputs] if "batch_first" in options else inputs
    compare(f"Transformer(8, 2, 2, 2, 5, 0.0, {options})", forward, *inputs, **masks)


@pytest.mark.parametrize("layer", ["2", "1", "2, norm_first=True"])
@pytest.mark.parametrize("mask", [padding(), padding().flip(1)])
def test_what_an_encoder_gives_for_padding_in_inference(layer, mask):
    layer = f"TransformerEncoderLayer(8, {layer}, batch_first=True)"
    mine, theirs = twins(f"TransformerEncoder({layer}, 2, LayerNorm(8))")
    x = random(BATCH, STEPS, WIDTH)
    with torch.no_grad(), c10lite.no_grad():
        assert_same(mine.eval()(ours(x), None, ours(mask)), theirs.eval()(x, None, mask))


WHOLE = ["LSTM(8, 8, 2)", "RNN(8, 8)", "Transformer(8, 2, 1, 1, 5, 0.0)"]


def run(module, x):
    return module(x, x) if hasattr(module, "encoder") else module(x)


@pytest.mark.parametrize("expression", WHOLE)
def test_a_module_that_pytorch_pickled(expression):
    theirs, file, x = twins(expression)[1], io.BytesIO(), random(STEPS, BATCH, WIDTH)
    torch.save(theirs, file)
    file.seek(0)
    assert_same(run(c10lite.load(file, weights_only=False), ours(x)), run(theirs, x))


@pytest.mark.parametrize(
    "expression",
    ["LSTM(64, 99, proj_size=50)", "GRUCell(64, 99)", "Transformer(256, 2, 1, 1, 300)",
     "MultiheadAttention(512, 2, kdim=9, add_bias_kv=True)"],
)  # fmt: skip
def test_the_spread_of_first_weights(expression):
    spreads = []
    for library in (c10lite, torch):
        library.manual_seed(0)
        module = make(library, expression)
        spreads.append([x.detach().square().mean().sqrt().item() for x in module.parameters()])
    assert spreads[0] == pytest.approx(spreads[1], rel=0.15)
