import operator
import pickle
import random
import subprocess
import sys

import pytest

import c10lite as torch
from c10lite import SymInt, dispatch, library

aten = torch.ops.aten


@pytest.fixture
def lib():
    with library.Library("symbols", "DEF") as made:
        yield made


def test_an_expression_has_the_number_that_python_gives_its_text():
    chance = random.Random(0)
    operators = [operator.add, operator.sub, operator.mul, operator.floordiv, operator.mod]

    def expression(depth):
        if depth == 0:
            return chance.choice([SymInt("h", 7), SymInt("w", -3), 5, -2])
        apply = chance.choice([*operators, torch.sym_min, torch.sym_max])
        a, b = (expression(chance.randrange(depth)) for _ in range(2))
        return apply(a, b) if b else a

    sizes = [x for x in (expression(4) for _ in range(500)) if isinstance(x, SymInt)]
    assert len(sizes) > 300
    for size in sizes:
        assert int(size) == eval(str(size), {"h": 7, "w": -3})
        assert str(pickle.loads(pickle.dumps(size))) == str(size)
        try:
            expected = eval(str(size), {"h": -1009, "w": 31})
        except ZeroDivisionError:
            with pytest.raises(ValueError, match="divides by zero"):
                size.evaluate(h=-1009, w=31)
        else:
            assert size.evaluate(h=-1009, w=31) == expected


def test_it_stands_for_its_number_elsewhere():
    h = SymInt("h", 3)
    assert str([4 * h + 1, -h, abs(h), h**2]) == "[4*h + 1, -1*h, max(h, -1*h), h*h]"
    assert [h / 2, 6 / h, h + 0.5, 2**h, float(h), [0] * h] == [1.5, 2, 3.5, 8, 3, [0, 0, 0]]
    assert (h == 3, h < h + 1, bool(h - 3), {3: "found"}[h]) == (True, True, False, "found")
    x = torch.arange(2 * h)
    assert x.view(h, -1).shape == torch.zeros(h, 2).shape == (3, 2)
    assert (x[:h] * h).tolist() == (h * x[:h]).tolist() == [0, 3, 6]
    assert aten.view(x, [h, 2]).shape == (3, 2)
    assert aten.add(x, x, alpha=h)[1].item() == x[h + 1].item() == 4
    assert aten.unsqueeze(x, h - 3).shape == (1, 6)


def test_bad_expressions_are_refused():
    h = SymInt("h", 3)
    with pytest.raises(ZeroDivisionError):
        h % 0
    with pytest.raises(ValueError, match="does not fit in 64 bits"):
        h * 2**62
    with pytest.raises(ValueError, match="at most 256 levels"):
        (h - 2) ** 10**12
    with pytest.raises(ValueError, match="does not fit in 64 bits"):
        2 ** (h * 2**40)
    with pytest.raises(TypeError, match="unsupported operand"):
        h + None
    with pytest.raises(TypeError, match="expected numbers"):
        torch.sym_max(h, "3")
    with pytest.raises(TypeError, match="must be a str"):
        SymInt(3, 3)


@pytest.mark.parametrize("key", ["CPU", "default"])
@pytest.mark.parametrize("keep", [False, True])
def test_a_kernel_gets_numbers_unless_it_keeps_symbols(lib, key, keep):
    lib.define("f(SymInt n, SymInt[2] sizes, SymInt? maybe, int plain) -> (SymInt, SymInt[], int)")
    seen = []

    def kernel(*args):
        seen.append(str(args))
        return args[0] + 1, args[1], args[0]

    lib.impl("f", kernel, key, keep_symbols=keep)
    h, f = SymInt("h", 3), torch.ops.symbols.f
    assert str(f(h, [2 * h, 1], None, h)) == ("(h + 1, [2*h, 1], 3)" if keep else "(4, [6, 1], 3)")
    f(1, h, h, 0)
    assert seen[0] == ("(h, [2*h, 1], None, 3)" if keep else "(3, [6, 1], None, 3)")
    assert seen[1] == ("(1, [h, h], h, 0)" if keep else "(1, [3, 3], 3, 0)")


def test_symbols_survive_autograd_the_version_counter_and_the_profiler(lib):
    seen = []

    def kernel(x, diagonal):
        seen.append(str(diagonal))
        return x

    lib.impl("aten::tril_", kernel, "CPU", keep_symbols=True)
    x = torch.ones(2, 2, requires_grad=True)
    y = x.clone()
    with torch.profiler.profile():
        aten.tril_(y, SymInt("k", 1) - 1)
    y.sum().backward()
    assert (seen, y._version, x.grad.tolist()) == (["k - 1"], 1, [[1, 0], [1, 1]])


def test_a_registered_derivative_gets_numbers_and_passes_symbols_on(lib):
    lib.define("times(Tensor x, SymInt n) -> (Tensor, SymInt)")
    lib.impl("times", lambda x, n: (x * n, n), "CPU", keep_symbols=True)

    def setup(ctx, inputs, output):
        assert type(inputs[1]) is type(output[1]) is int
        ctx.n = inputs[1]

    def backward(ctx, grad, _):
        return grad * ctx.n, None

    library.register_autograd("symbols::times", backward, setup_context=setup, lib=lib)
    x = torch.ones((), requires_grad=True)
    y, n = torch.ops.symbols.times(x, SymInt("n", 3))
    y.backward()
    assert (str(n), x.grad.item()) == ("n", 3)


@pytest.mark.parametrize("keep", [False, True])
def test_modes_and_fallbacks_can_keep_symbols(keep):
    seen = []

    class Mode(torch.DispatchMode):
        keep_symbols = keep

        def __torch_dispatch__(self, func, types, args=(), kwargs=None):
            seen.append(str(args[1:]))
            return func(*args, **kwargs)

    def fallback(keys, op, *args):
        seen.append(str(args[1:]))
        return op.redispatch(keys, *args)

    x, size = torch.ones(6), [SymInt("h", 3), -1]
    with Mode():
        assert aten.view(x, size).shape == (3, 2)
    registration = library.fallback("User0", fallback, with_keyset=True, keep_symbols=keep)
    with registration, dispatch.include_keys("User0"):
        assert aten.view(x, size).shape == (3, 2)
    assert seen == ["([h, -1],)" if keep else "([3, -1],)"] * 2


def test_a_mode_is_given_a_symbol_that_equals_the_default(lib):
    lib.define("g(SymInt n=1, SymInt[] stride=[1]) -> str")

    class Mode(torch.DispatchMode):
        keep_symbols = True

        def __torch_dispatch__(self, func, types, args=(), kwargs=None):
            return str(args)

    one, g = SymInt("s", 1), torch.ops.symbols.g
    with Mode():
        assert [g(1, [1]), g(one), g(1, [one])] == ["()", "(s,)", "(1, [s])"]


@pytest.mark.parametrize("keep", [False, True])
def test_the_cpu_fallback_can_be_called_in_both_forms(lib, keep):
    lib.define("grow(Tensor x, SymInt n) -> (Tensor, SymInt)")
    lib.impl("grow", lambda x, n: (x.repeat(n), n * len(x)), "CPU", keep_symbols=True)
    x = torch.ones(2, device="sim")

    def fallback(op, *args, **kwargs):
        return library.cpu_fallback(op, args, kwargs, keep_symbols=keep)

    lib.fallback(fallback, "sim", keep_symbols=True)
    y, length = torch.ops.symbols.grow(x, SymInt("n", 3))
    assert (y.device, y.tolist(), str(length)) == (x.device, [1] * 6, "n*2" if keep else "6")
    assert aten.tril(x.expand(2, 2), SymInt("k", 0)).tolist() == [[1, 0], [1, 1]]


def test_importing_the_package_does_not_import_it():
    code = "import sys, c10lite; assert 'c10lite._dispatch.sym_int' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
