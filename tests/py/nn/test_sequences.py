import copy
import pickle

import pytest

import c10lite as torch
import c10lite.nn.functional as F
from c10lite import nn
from c10lite.nn.attention import SDPBackend, sdpa_kernel
from c10lite.nn.utils import rnn
from c10lite.testing import assert_close

LENGTHS = [2, 4, 1]


def sequences():
    return [torch.randn(length, 4) for length in LENGTHS]


@pytest.mark.parametrize("kind", ["RNN", "GRU", "LSTM"])
def test_a_layer_is_its_cell_at_each_step(kind):
    layer, cell = getattr(nn, kind)(4, 3), getattr(nn, f"{kind}Cell")(4, 3)
    cell.load_state_dict({name[:-3]: value for name, value in layer.state_dict().items()})
    for x in (torch.randn(5, 4), torch.randn(5, 2, 4)):
        state = None
        for step, output in zip(x, layer(x)[0], strict=True):
            state = cell(step, state)
            assert_close(output, state[0] if kind == "LSTM" else state)


def test_packed_sequences_give_what_each_gives_alone():
    layer, parts = nn.LSTM(4, 3, 2, bidirectional=True, proj_size=2), sequences()
    first = torch.randn(4, 3, 2), torch.randn(4, 3, 3)
    packed, last = layer(rnn.pack_sequence(parts, enforce_sorted=False), first)
    for i, output in enumerate(rnn.unpack_sequence(packed)):
        expected = layer(parts[i], (first[0][:, i], first[1][:, i]))
        assert_close((output, (last[0][:, i], last[1][:, i])), expected)


def test_the_layout_of_a_packed_sequence():
    padded = torch.tensor([[1, 2, 0], [3, 4, 5]])
    packed = rnn.pack_padded_sequence(padded, [2, 3], batch_first=True, enforce_sorted=False)
    assert [field.tolist() for field in packed] == [[3, 1, 4, 2, 5], [2, 2, 1], [1, 0], [1, 0]]
    assert packed.to("cpu") is packed
    assert packed.double().data.dtype == torch.float64
    assert packed.to("meta").sorted_indices.is_meta
    again, lengths = rnn.pad_packed_sequence(pickle.loads(pickle.dumps(packed)), True, -1, 4)
    assert (again.tolist(), lengths.tolist()) == ([[1, 2, -1, -1], [3, 4, 5, -1]], [2, 3])


def test_a_layer_follows_its_weights():
    layer, x = nn.GRU(4, 3, bias=False), torch.randn(2, 4)
    twin = copy.deepcopy(layer)
    layer.weight_ih_l0 = nn.Parameter(torch.zeros(9, 4))
    layer.flatten_parameters()
    assert layer.all_weights[0][0] is layer._flat_weights[0] is layer.weight_ih_l0
    assert not layer.double()(x.double())[0].any()
    layer.load_state_dict(twin.state_dict(), assign=True)
    assert_close(layer(x), twin(x))

    raw = layer.weight_hh_l0  # as weight dropout does
    del layer.weight_hh_l0
    layer._flat_weights = [layer.weight_ih_l0, raw * 0]
    layer(x)[0].sum().backward()
    assert not raw.grad.any()


def test_dropout_between_layers_is_for_training():
    layer, x = nn.RNN(4, 3, 2, bias=False, dropout=1.0), torch.randn(2, 4)
    assert not layer(x)[0].any()
    assert layer.eval()(x)[0].all()
    with pytest.warns(UserWarning, match="between layers"):
        nn.GRU(4, 3, dropout=0.5)


def test_attention_leaves_out_padding():
    attention, parts = nn.MultiheadAttention(4, 2, batch_first=True).eval(), sequences()
    x = rnn.pad_sequence(parts, batch_first=True, padding_value=9)
    with torch.no_grad():
        output, _ = attention(x, x, x, torch.arange(4) >= torch.tensor(LENGTHS)[:, None])
    assert output.is_contiguous()
    for part, row in zip(parts, output, strict=True):
        assert_close(row[: len(part)], attention(part, part, part)[0])


@pytest.mark.parametrize("norm_first", [False, True])
def test_a_causal_decoder_does_not_look_ahead(norm_first):
    model = nn.Transformer(4, 2, 1, 2, 8, norm_first=norm_first).eval()
    src, tgt = torch.randn(3, 2, 4), torch.randn(5, 2, 4)
    whole = model(src, tgt, tgt_mask=model.generate_square_subsequent_mask(5))
    assert_close(whole[:2], model(src, tgt[:2], tgt_mask=torch.ones(2, 2).triu(1).bool()))


def test_copies_of_a_layer_keep_an_activation_module():
    decoder = nn.TransformerDecoder(nn.TransformerDecoderLayer(4, 2, 8, activation=nn.GELU()), 2)
    assert [type(layer.activation) for layer in decoder.layers] == [nn.GELU] * 2


def test_an_encoder_clears_trailing_padding_only_in_inference():
    encoder = nn.TransformerEncoder(nn.TransformerEncoderLayer(4, 2, 8, batch_first=True), 1).eval()
    x, padding = torch.randn(1, 3, 4), torch.tensor([[False, False, True]])
    assert encoder(x, None, padding)[0, 2].all()
    with torch.no_grad():
        assert not encoder(x, None, padding)[0, 2].any()
        assert encoder(x, None, padding.flip(1)).all()


def test_under_autocast():
    x, mask = torch.randn(3, 2, 4), torch.zeros(2, 3, dtype=torch.bool)
    with torch.autocast("cpu", torch.bfloat16):
        hidden, _ = nn.LSTM(4, 4)(nn.Linear(4, 4)(x))
        output = nn.Transformer(4, 2, 1, 1, 8)(hidden, x, src_key_padding_mask=mask)
    assert hidden.dtype == torch.bfloat16
    assert output.isfinite().all()


def test_shapes_on_the_meta_device():
    with torch.device("meta"):
        packed = rnn.pack_sequence(sequences(), enforce_sorted=False)
        x, lengths = rnn.pad_packed_sequence(nn.GRU(4, 6)(rnn.pack_sequence(sequences()[1:]))[0])
        output = nn.Transformer(6, 2, 1, 1, 8)(x, x, tgt_mask=torch.zeros(4, 4))
    assert (packed.data.shape, output.shape, lengths.tolist()) == ((7, 4), (4, 2, 6), [4, 1])


def test_the_choice_of_a_kernel_changes_nothing():
    inputs = torch.randn(3, 1, 2, 5, 4).unbind()
    expected = F.scaled_dot_product_attention(*inputs)
    with sdpa_kernel([SDPBackend.MATH, SDPBackend.CUDNN_ATTENTION], set_priority=True):
        assert torch.equal(F.scaled_dot_product_attention(*inputs), expected)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        ("nn.LSTM(4, 0)", ValueError, "hidden_size"),
        ("nn.LSTM(4, 3, 2**31)", ValueError, "at most 10000"),
        ("nn.TransformerEncoder(nn.ReLU(), 2**31)", ValueError, "at most 10000"),
        ("nn.LSTM(4, 3.0)", TypeError, "hidden_size"),
        ("nn.LSTM(4, 3, dropout=2)", ValueError, "probability"),
        ("nn.LSTM(4, 3, proj_size=3)", ValueError, "proj_size"),
        ("nn.GRU(4, 3, proj_size=2)", ValueError, "only an LSTM"),
        ("nn.RNN(4, 3, 1, 'gelu')", ValueError, "nonlinearity"),
        ("nn.RNNBase('QRNN', 4, 3)", ValueError, "mode"),
        ("nn.GRU(4, 3)(x[None])", ValueError, "2 or 3 dimensions"),
        ("nn.GRU(4, 3)(x.double())", ValueError, "float64"),
        ("nn.GRU(5, 3)(x)", RuntimeError, "input_size=5"),
        ("nn.GRU(4, 3)(x[0], torch.zeros(1, 1, 3))", RuntimeError, "hidden size"),
        ("nn.LSTM(4, 3)(x, (torch.zeros(1, 2, 3), x))", RuntimeError, "cell size"),
        ("nn.GRUCell(4, 3)(x[0], x)", ValueError, "1 or 2 dimensions"),
        ("nn.RNNCell(4, 3, nonlinearity='gelu')(x[0])", RuntimeError, "nonlinearity"),
        ("rnn.pack_padded_sequence(x, [1, 2])", RuntimeError, "enforce_sorted"),
        ("rnn.pack_padded_sequence(x, [4, 2])", RuntimeError, "from 1 to 3"),
        ("rnn.pack_padded_sequence(x, [2, 0])", RuntimeError, "from 1 to 3"),
        ("rnn.pack_padded_sequence(x, [2])", RuntimeError, "batch of 2"),
        ("rnn.pack_padded_sequence(x, [[2, 1]])", RuntimeError, "one dimension"),
        ("rnn.pack_padded_sequence(x[:0], [])", RuntimeError, "no batch"),
        ("rnn.pad_packed_sequence(rnn.pack_sequence([x]), total_length=2)", ValueError, "has 3"),
        ("rnn.PackedSequence(x)", AssertionError, "batch_sizes"),
        ("nn.MultiheadAttention(5, 2)", AssertionError, "2 heads"),
        ("nn.MultiheadAttention(4, 0)", ValueError, "positive"),
        ("nn.TransformerEncoderLayer(4, 2, 8, activation='elu')", RuntimeError, "activation"),
        ("nn.Transformer(4, 2, 1, 1, 8)(x, x[:, :1])", RuntimeError, "batch size"),
        ("sdpa_kernel('math').__enter__()", AssertionError, "SDPBackend"),
    ],
)
def test_refusals(call, error, words):
    with pytest.raises(error, match=words):
        eval(call, {**globals(), "x": torch.zeros(3, 2, 4)})
