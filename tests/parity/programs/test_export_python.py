"""Files from torch.export, called from Python in both libraries, as exported and decomposed."""

import collections
import dataclasses
import io
import itertools
from collections.abc import Mapping

import numpy as np
import pytest
import torch
from torch.export import Dim
from torch.utils import _pytree as pytree

import c10lite

# PyTorch's exporter warns of its own use of deprecated names.
pytestmark = pytest.mark.filterwarnings("ignore::FutureWarning", "ignore::DeprecationWarning")

Pair = collections.namedtuple("Pair", ["left", "right"])
pytree._register_namedtuple(Pair, serialized_type_name="parity.Pair")


@dataclasses.dataclass
class Batch:
    values: torch.Tensor
    mask: torch.Tensor | None = None


torch.export.register_dataclass(Batch, serialized_type_name="parity.Batch")


class Model(torch.nn.Module):
    def __init__(self):
        super().__init__()
        torch.manual_seed(0)
        self.layers = torch.nn.ModuleList([torch.nn.Linear(3, 3), torch.nn.Linear(3, 3)])
        self.layers[1].weight = self.layers[0].weight
        self.register_buffer("total", torch.zeros(3))
        self.register_buffer("table", torch.arange(3.0), persistent=False)
        self.scale = torch.tensor([1.0, 2.0, 3.0])


def rows(count):
    return torch.randn(count, 3)


def ours(value):
    if isinstance(value, Batch):
        return Batch(ours(value.values))
    if isinstance(value, torch.Tensor):
        return c10lite.tensor(value.numpy())
    if isinstance(value, dict):
        return {key: ours(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [ours(item) for item in value]
    return value


def assert_same(actual, expected, strict=True):
    if isinstance(expected, torch.Tensor):
        actual, expected = actual.detach().numpy(), expected.detach().numpy()
        np.testing.assert_allclose(actual, expected, rtol=1e-5, atol=1e-6, strict=True)
    elif isinstance(expected, Batch):
        assert_same(actual["values"] if strict else actual.values, expected.values)
    elif isinstance(expected, Mapping | tuple | list | collections.deque):
        assert not strict or type(actual).__name__ == type(expected).__name__
        assert not strict or getattr(actual, "_fields", 0) == getattr(expected, "_fields", 0)
        if isinstance(expected, Mapping):
            assert list(actual) == list(expected)
            actual, expected = actual.values(), expected.values()
        for pair in zip(actual, expected, strict=True):
            assert_same(*pair, strict)
    else:
        assert (type(actual), actual) == (type(expected), expected)


class Both:
    def __init__(self, is_decomposed, forward, args, kwargs=None, sizes=None):
        model = type("Model", (Model,), {"forward": forward})()
        program = torch.export.export(model, args, kwargs, dynamic_shapes=sizes)
        file = io.BytesIO()
        torch.export.save(program.run_decompositions() if is_decomposed else program, file)
        with torch.serialization.safe_globals([Pair, Batch]):  # for the pickled example inputs
            self.programs = [x.export.load(io.BytesIO(file.getvalue())) for x in (c10lite, torch)]
        self.ours, self.theirs = (program.module() for program in self.programs)

    def agree(self, *args, **kwargs):
        """In the results, and in the inputs and the state afterwards."""
        our_args, our_kwargs = ours(args), ours(kwargs)
        results = self.ours(*our_args, **our_kwargs), self.theirs(*args, **kwargs)
        assert_same(*results)
        assert_same([our_args, our_kwargs], [args, kwargs], strict=False)
        assert_same(*(dict(sorted(x.state_dict().items())) for x in (self.ours, self.theirs)))
        return results

    def refuse(self, *args, **kwargs):
        with pytest.raises((AssertionError, RuntimeError, ValueError, TypeError)):
            self.theirs(*args, **kwargs)
        with pytest.raises((RuntimeError, ValueError, TypeError)):
            self.ours(*ours(args), **ours(kwargs))


@pytest.fixture(params=[False, True], ids=["exported", "decomposed"])
def export(request):
    return lambda *args, **kwargs: Both(request.param, *args, **kwargs)


def test_the_tree_and_its_gradients(export):
    def forward(self, x):
        return self.layers[1](self.layers[0](x).tanh()) * self.scale + self.table + self.total

    both = export(forward, (rows(2),))
    for result in both.agree(rows(2)):
        result.square().sum().backward()
    for listing in "named_parameters", "named_buffers", "named_modules":
        names = [{name for name, _ in getattr(x, listing)()} for x in (both.ours, both.theirs)]
        assert names[0] - {"layers.1.weight"} == names[1] - {"layers.1.weight", "_guards_fn"}
    for table in "state_dict", "constants":
        assert_same(*(dict(sorted(getattr(x, table).items())) for x in both.programs))
    # PyTorch's loader unties the weights, and so has the gradient in two parts.
    parts = {both.theirs.get_parameter(f"layers.{i}.weight") for i in range(2)}
    total = sum(part.grad for part in parts if part.grad is not None)
    assert_same(both.ours.get_parameter("layers.0.weight").grad, total)


def test_keywords_and_nests(export):
    def forward(self, x, pair, *, table, batch):
        y = x + pair.left * pair.right[0] - table["a"] / table["b"]
        return {
            "pair": Pair(y, [y + 1, None]),
            3: (collections.OrderedDict(z=y * 2), collections.deque([y * 3])),
            "batch": Batch(y + batch.values),
        }

    def arguments():
        table = {"a": rows(2), "b": rows(2)}
        return (rows(2), Pair(rows(2), [rows(2)])), {"table": table, "batch": Batch(rows(2))}

    both = export(forward, *arguments())
    args, kwargs = arguments()
    both.agree(*args, **kwargs)
    both.agree(*args, batch=kwargs["batch"], table=dict(reversed(kwargs["table"].items())))
    both.refuse(*args, table=kwargs["table"])


def test_extra_files(tmp_path):
    program = torch.export.export(torch.nn.ReLU(), (rows(2),))
    torch.export.save(program, tmp_path / "a.pt2", extra_files={"labels.txt": "cat\ndog"})
    found = [{"labels.txt": ""}, {"labels.txt": ""}]
    for library, extra_files in zip((c10lite, torch), found, strict=True):
        library.export.load(tmp_path / "a.pt2", extra_files=extra_files)
    assert found[0] == found[1] == {"labels.txt": "cat\ndog"}


def test_variadic_arguments(export):
    def forward(self, *tensors, **named):
        return tensors[0] - tensors[1] * named["u"]

    export(forward, (rows(2), rows(2)), {"u": rows(2)}).agree(rows(2), rows(2), u=rows(2))


def test_constants(export):
    def forward(self, x, count, flag, factor, mode, nothing):
        return x * count * factor if flag else x, count, nothing, 0.5, True

    both = export(forward, (rows(2), 3, True, 1.5, "sum", None))
    both.agree(rows(2), 3, True, 1.5, "sum", None)
    both.refuse(rows(2), 4, True, 1.5, "sum", None)
    both.refuse(rows(2), 3, True, 1.5, "mean", None)


def test_dynamic_ints(export):
    def forward(self, x, count):
        return x.repeat(count, 1), count * x.shape[0] // 2, count / 4

    both = export(forward, (rows(2), 4), sizes=({0: Dim.DYNAMIC}, Dim.DYNAMIC))
    both.agree(rows(5), 3)
    both.agree(rows(2), 7)


def test_writes_to_inputs_and_buffers(export):
    def forward(self, x, y):
        x[0].mul_(2)
        y.add_(x)
        self.total += y.sum(0)
        return self.total * 2

    both = export(forward, (rows(2), rows(2)))
    assert [port.is_written for port in both.programs[0].inputs] == [True, True]
    for _ in range(3):
        both.agree(rows(2), rows(2))


def test_while_loop(export):
    def forward(self, x, count):
        def step(done, x):
            return done + 1, self.layers[0](x).tanh()

        return torch.while_loop(lambda done, x: done < count, step, (torch.tensor(0), x))

    with torch.no_grad():
        both = export(forward, (rows(2), torch.tensor(2)), sizes=({0: Dim("batch")}, None))
        for count in 0, 1, 5:
            both.agree(rows(4), torch.tensor(count))


def test_sizes_that_go_together(export):
    def forward(self, x, y, z):
        return x + y[1:] + z[::2]

    size = Dim("size", min=3, max=8)
    sizes = {0: size}, {0: size + 1}, {0: 2 * size}
    both = export(forward, (rows(4), rows(5), rows(8)), sizes=sizes)
    for size in 3, 8:
        both.agree(rows(size), rows(size + 1), rows(2 * size))
    for counts in (2, 3, 4), (9, 10, 18), (4, 4, 8), (4, 5, 7):
        both.refuse(*map(rows, counts))


def test_guards(export):
    def forward(self, x, y):
        if x.shape[0] % 4 == 0 and x.shape[0] > y.shape[0]:
            return x.sum(0) + y
        return y

    both = export(forward, (rows(8), rows(3)), sizes=({0: Dim.AUTO}, {0: Dim.AUTO}))
    for first, second in itertools.product((4, 6, 12), (3, 5)):
        fits = first % 4 == 0 and first > second
        (both.agree if fits else both.refuse)(rows(first), rows(second))
