import numpy as np
import pytest

import c10lite as torch
from gradients import check_derivatives, variable

GATES = {"lstm": 4, "gru": 3, "rnn_tanh": 1, "rnn_relu": 1}


def operands(kind, dtype=torch.float64, steps=5):
    """The input, the first state, and the weights and biases of one layer."""
    gates = GATES[kind] * 3
    shapes = [(steps, 2, 4), (1, 2, 3), (gates, 4), (gates, 3), (gates,), (gates,)]
    return [variable(*shape, seed=i, dtype=dtype) for i, shape in enumerate(shapes)]


def run(kind, x, state, *params):
    states = [state, state] if kind == "lstm" else state
    return getattr(torch, kind)(x, states, params, True, 1, 0.0, False, False, False)


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def in_numpy(kind, x, state, w_ih, w_hh, b_ih, b_hh):
    hidden = cell = state[0]
    for step in x:
        given, kept = step @ w_ih.T + b_ih, hidden @ w_hh.T + b_hh
        gates = np.split(given + kept, GATES[kind], 1)
        if kind == "lstm":
            cell = sigmoid(gates[1]) * cell + sigmoid(gates[0]) * np.tanh(gates[2])
            hidden = sigmoid(gates[3]) * np.tanh(cell)
        elif kind == "gru":
            new = np.tanh(given[:, 6:] + sigmoid(gates[0]) * kept[:, 6:])
            hidden = (1 - sigmoid(gates[1])) * new + sigmoid(gates[1]) * hidden
        else:
            hidden = np.tanh(gates[0]) if kind == "rnn_tanh" else np.maximum(gates[0], 0)
        yield hidden


@pytest.mark.parametrize("kind", GATES)
@pytest.mark.parametrize("dtype", [torch.float16, torch.float32, torch.float64])
def test_against_numpy(kind, dtype):
    given = [x.detach() for x in operands(kind, dtype)]
    output, last, *_ = run(kind, *given)
    expected = list(in_numpy(kind, *(x.double().numpy() for x in given)))
    tolerance = max(torch.finfo(dtype).eps, 1e-5)
    assert output.dtype == last.dtype == dtype
    np.testing.assert_allclose(output.numpy(), expected, rtol=tolerance, atol=1e-5)
    assert torch.equal(last[0], output[-1])
    assert run(kind, *(x.to("meta") for x in given))[0].shape == output.shape


@pytest.mark.parametrize("kind", GATES)
def test_the_fused_steps_have_the_derivatives_of_the_separate_ones(kind):
    check_derivatives(lambda *given: run(kind, *given), *operands(kind, steps=2))

    def derivatives(dtype):
        given = operands(kind, dtype)
        loss = sum(x.sin().sum() for x in run(kind, *given))
        first = torch.autograd.grad(loss, given, retain_graph=True)
        recorded = torch.autograd.grad(loss, given, create_graph=True)
        return *first, *torch.autograd.grad(sum(x.sin().sum() for x in recorded), given)

    for fused, exact in zip(derivatives(torch.float32), derivatives(torch.float64), strict=True):
        assert (fused - exact).abs().max() < 1e-3 * exact.abs().max()


@pytest.mark.parametrize("layer", [torch.nn.LSTM, torch.nn.GRU, torch.nn.RNN])
def test_a_lone_sequence_gives_what_it_gives_in_a_batch(layer):
    model, x = layer(4, 263), torch.randn(3, 8, 4, requires_grad=True)
    results = [model(x)[0][:, 0], model(x[:, :1])[0][:, 0]]
    torch.testing.assert_close(*results)
    torch.testing.assert_close(*(torch.autograd.grad(y.sum(), x) for y in results))


def test_packed_sequences_end_where_they_end():
    x, state, *params = operands("gru", torch.float32)
    data, sizes = torch.cat([x[:4].flatten(0, 1), x[4, :1]]), torch.tensor([2, 2, 2, 2, 1])
    _, last = torch.gru(data, sizes, state, params, True, 1, 0.0, False, False)
    dense, _ = run("gru", x, state, *params)
    assert torch.allclose(last[0], torch.stack([dense[4, 0], dense[3, 1]]), atol=1e-6)
    with pytest.raises(RuntimeError, match=r"never grow.* 9 rows"):
        torch.gru(data, sizes.flip(0), state, params, True, 1, 0.0, False, False)


def test_dropout_falls_between_the_layers():
    x, state, _, *params = operands("rnn_tanh")
    given = x[..., :3], state.repeat(2, 1, 1), [params[0], *params] * 2, True, 2, 1.0, True
    output, _ = torch.rnn_tanh(*given, False, False)
    assert torch.equal(output, run("rnn_tanh", 0 * x[..., :3], state, params[0], *params)[0])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda x, h, *w: (x[:0], h, *w), "no step"),
        (lambda x, h, *w: (x[0], h, *w), r"3 dimensions, but has shape \[2, 4\]"),
        (lambda x, h, *w: (x[..., :3], h, *w), r"a step of float64 \[2, 3\].* \[12, 4\]"),
        (lambda x, h, *w: (x, h[:, :1], *w), r"shape \[1, 2, features\], not \[1, 1, 3\]"),
        (lambda x, h, *w: (x, h, *w[:3]), "expected 4 weights and biases, not 3"),
        (lambda x, h, *w: (x, h, *w[:3], w[3][:1]), r"bias must have shape \[12\], but has \[1\]"),
        (lambda x, h, *w: (x.float(), h, *w), "float32 .* float64"),
    ],
)
def test_errors_name_the_values(change, message):
    with pytest.raises(RuntimeError, match=f"^lstm.*{message}"):
        run("lstm", *change(*operands("lstm")))


def test_a_projection_must_give_the_hidden_state_its_width():
    x, cell, w_ih, w_hh, *_ = operands("lstm", steps=1)
    states, params = [cell[..., :2], cell], [w_ih, w_hh[:, :2], w_hh]
    with pytest.raises(RuntimeError, match=r"projection must have shape \[2, 3\].* \[12, 3\]"):
        torch.lstm(x, states, params, False, 1, 0.0, False, False, False)
