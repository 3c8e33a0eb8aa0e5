import pytest

import c10lite as torch
import c10lite.nn.functional as F
from c10lite import nn
from c10lite.utils.flop_counter import FlopCounterMode


def total(function, *shapes, backward=False):
    inputs = [torch.ones(shape, requires_grad=True) for shape in shapes]
    with FlopCounterMode(display=False) as counter:
        result = function(*inputs)
        if backward:
            result.sum().backward()
    return counter.get_total_flops()


@pytest.mark.parametrize(
    ("function", "shapes", "products"),
    [
        (F.linear, [(2, 3, 4), (5, 4)], 2 * 3 * 4 * 5),
        (torch.matmul, [(2, 3, 4), (2, 4, 5)], 2 * 3 * 4 * 5),
        (torch.addmm, [(5,), (3, 4), (4, 5)], 3 * 4 * 5),
        (lambda x, y: torch.einsum("...ij,...jk", x, y), [(2, 3, 4), (2, 4, 5)], 2 * 3 * 4 * 5),
        (F.conv1d, [(2, 3, 6), (5, 3, 3)], 2 * 5 * 4 * 9),
        (lambda x, w: F.conv2d(x, w, groups=2), [(1, 4, 5, 5), (6, 2, 3, 3)], 6 * 9 * 18),
        (F.conv_transpose2d, [(1, 4, 5, 5), (4, 2, 3, 3)], 4 * 25 * 18),
    ],
)
def test_backward_costs_twice_the_forward(function, shapes, products):
    assert total(function, *shapes) == 2 * products
    assert total(function, *shapes, backward=True) == 6 * products


def test_attention_and_recurrences():
    shapes = (1, 2, 3, 4), (1, 2, 5, 4), (1, 2, 5, 4)
    product = 2 * 2 * 3 * 5 * 4
    assert total(F.scaled_dot_product_attention, *shapes) == 2 * product
    assert total(F.scaled_dot_product_attention, *shapes, backward=True) == 7 * product
    assert total(nn.GRU(4, 5), (3, 2, 4)) == 2 * 6 * 15 * (4 + 5)
    assert total(lambda x: nn.LSTM(4, 4)(x)[0], (8, 4, 4), backward=True) == 6 * 32 * 16 * 8
    assert total(nn.GRUCell(4, 5), (2, 4)) == 2 * 2 * 15 * (4 + 5)
    assert total(torch.exp, (3,)) == 0


def test_both_passes_count_for_their_modules(capsys):
    model = nn.Sequential(nn.Linear(4, 5), nn.Sequential(nn.Linear(5, 1)))
    with FlopCounterMode() as counter:
        model(torch.ones(3, 4) @ torch.ones(4, 4)).sum().backward()
    model(torch.ones(3, 4))
    assert {name: sum(ops.values()) for name, ops in counter.get_flop_counts().items()} == {
        "Global": 426,
        "Sequential": 330,
        "Sequential.0": 240,
        "Sequential.1": 90,
        "Sequential.1.0": 90,
    }
    printed = capsys.readouterr().out
    assert "Sequential.1 " in printed
    assert "Sequential.1.0" not in printed
    assert not nn.modules.module._has_any_global_hook()
