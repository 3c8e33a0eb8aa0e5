"""__torch_function__: which override is called with what, in which order, and when none is."""

import gc
import inspect
import operator
import subprocess
import sys
import threading

import numpy as np
import pytest

import c10lite as torch
import c10lite.nn.functional as F
from c10lite import Tensor, overrides
from c10lite._dispatch.checking import IDLE_CALLS
from c10lite._dispatch.overridable import overridables
from support import run_python

calls = []


class Logged(Tensor):
    @classmethod
    def __torch_function__(cls, func, types, args=(), kwargs=None):
        calls.append(func)
        return super().__torch_function__(func, types, args, kwargs)


class Echo:
    """No tensor. Every call gives what the override was given."""

    @classmethod
    def __torch_function__(cls, func, types, args=(), kwargs=None):
        return func, types, args, kwargs or {}


class Recorder(overrides.TorchFunctionMode):
    def __init__(self, log):
        self.log = log

    def __torch_function__(self, func, types, args=(), kwargs=None):
        self.log.append((self, func))
        return func(*args, **(kwargs or {}))


def stop_checking():
    gc.collect()
    x = torch.ones(1)
    for _ in range(IDLE_CALLS):
        x.dim()
    assert Tensor.__add__.__code__.co_varnames[0] == "self"


@pytest.fixture(autouse=True)
def _no_calls_yet():
    calls.clear()


CALLS = [
    ("torch.add(t, x)", torch.add),
    ("torch.add(t, other=x)", torch.add),
    ("torch.add(t, t, out=x)", torch.add),
    ("t.add(x)", Tensor.add),
    ("t + x", Tensor.add),
    ("2 * x", Tensor.mul),
    ("2 / x", Tensor.__rtruediv__),
    ("operator.iadd(x, 1)", Tensor.add_),
    ("x == t", Tensor.__eq__),
    ("-x", Tensor.neg),
    ("x @ t", Tensor.matmul),
    ("x.T", Tensor.T.__get__),
    ("x.data", Tensor.data.__get__),
    ("x[0, 1:]", Tensor.__getitem__),
    ("x.view(4)", Tensor.view),
    ("x.contiguous()", Tensor.contiguous),
    ("x.double()", Tensor.double),
    ("x.new_zeros(3)", Tensor.new_zeros),
    ("x.new(3)", Tensor.new),
    ("x.norm()", Tensor.norm),
    ("torch.norm(x)", torch.norm),
    ("torch.max(x, 0).values", torch.max),
    ("torch.cat([t, x])", torch.cat),
    ("torch.stack(tensors=(t, x))", torch.stack),
    ("torch.einsum('ij,jk', t, x)", torch.einsum),
    ("torch.zeros_like(x, requires_grad=True)", torch.zeros_like),
    ("x.unbind()[1]", Tensor.unbind),
    ("F.linear(t, t, x)", F.linear),
    ("F.softmin(x, dim=0)", F.softmin),
    ("F.dropout(x, training=False)", F.dropout),
    ("F.mse_loss(t, x)", F.mse_loss),
    ("torch.linalg.vector_norm(x)", torch.linalg.vector_norm),
    ("torch.fft.fft(x)", torch.fft.fft),
    ("torch.nn.init.normal_(x)", torch.nn.init.normal_),
    ("torch.ops.aten.add(t, x)", torch.ops.aten.add),
    ("torch.ops.aten.neg.default(x)", torch.ops.aten.neg.default),
]


@pytest.mark.parametrize(("source", "func"), CALLS, ids=[source for source, _ in CALLS])
def test_the_outermost_function_is_overridden_once_and_the_class_is_kept(source, func):
    names = {"t": torch.ones(2, 2), "x": torch.ones(2, 2).as_subclass(Logged), "operator": operator}
    result = eval(source, globals(), names)
    assert calls == [func]
    assert type(result) is Logged


def test_queries_and_writes_are_overridden():
    x = torch.ones(2, 3).as_subclass(Logged)
    assert (x.shape, x.size(1), x.dtype, len(x)) == ((2, 3), 3, torch.float32, 2)
    x[0] = 2
    x.requires_grad = True
    assert calls == [
        *(Tensor.shape.__get__, Tensor.size, Tensor.dtype.__get__, Tensor.__len__),
        *(Tensor.__setitem__, Tensor.requires_grad.__set__),
    ]
    assert type(x.shape) is torch.Size


def test_a_method_is_not_its_function():
    class Summed(Tensor):
        @classmethod
        def __torch_function__(cls, func, types, args=(), kwargs=None):
            if func is torch.sum:
                return args[0].sum().item() + 100
            return super().__torch_function__(func, types, args, kwargs)

    assert torch.sum(Summed([1, 2])) == 103


def test_every_public_function_reaches_a_mode_as_itself():
    class Stop(overrides.TorchFunctionMode):
        def __torch_function__(self, func, types, args=(), kwargs=None):
            return func

    x, entries = torch.ones(1), overridables().values()
    with Stop():
        seen = [(entry, entry.public(x)) for entry in entries if not entry.name.endswith("__")]
    assert len(seen) > 1200
    assert [entry.name for entry, func in seen if func is not entry.public] == []


def test_subclasses_come_before_their_bases_and_the_rest_from_left_to_right():
    order = []

    class A(Tensor):
        @classmethod
        def __torch_function__(cls, func, types, args=(), kwargs=None):
            order.append((cls, types))
            return NotImplemented

    class B(A):
        pass

    class C(Tensor):
        __torch_function__ = vars(A)["__torch_function__"]

    with pytest.raises(TypeError, match=r"torch\.cat.*NotImplemented"):
        torch.cat([C(1), A(1), torch.ones(1), B(1), A(1)])
    assert order == [(cls, (C, B, A)) for cls in (C, B, A)]


def test_unrelated_subclasses_do_not_mix_and_related_ones_give_the_lowest():
    class Other(Tensor):
        pass

    class Lower(Other):
        pass

    assert type(Other([1]) + Lower([1])) is Lower
    with pytest.raises(TypeError, match="unsupported operand"):
        Other([1]) + Logged([1])
    with pytest.raises(TypeError, match=r"torch\.add"):
        torch.add(Other([1]), Logged([1]))


def test_operators_still_take_arrays_and_leave_other_objects_their_turn():
    class Right:
        def __radd__(self, other):
            return "right"

    x = Logged([1.0])
    assert x + Right() == "right"
    assert (x + np.ones(1, np.float32)).tolist() == [2]
    assert operator.ne(x, None) is True


FIRST_CALLS = [
    ("torch.add(t, e, alpha=2)", "torch.add, (t, e), {'alpha': 2}"),
    ("torch.mean(e)", "torch.mean, (e,), {}"),
    ("torch.sum(e, dim=0)", "torch.sum, (e,), {'dim': 0}"),
    ("torch.max(e, 0)", "torch.max, (e, 0), {}"),
    ("torch.cat([t, e])", "torch.cat, ([t, e],), {}"),
    ("torch.neg(t, out=e)", "torch.neg, (t,), {'out': e}"),
    ("torch.linalg.inv(e)", "torch.linalg.inv, (e,), {}"),
    ("F.cross_entropy(e, t)", "F.cross_entropy, (e, t), {}"),
    ("F.linear(t, t, e)", "F.linear, (t, t, e), {}"),
    ("F.relu(e)", "F.relu, (e,), {}"),
    ("t + e", "Tensor.add, (t, e), {}"),
    ("e - t", "Tensor.__rsub__, (t, e), {}"),
    ("t[e]", "Tensor.__getitem__, (t, e), {}"),
]


@pytest.mark.parametrize(("source", "expected"), FIRST_CALLS)
def test_an_object_that_is_no_tensor_overrides_its_first_call(source, expected):
    stop_checking()
    names = {"t": torch.ones(1), "e": Echo()}
    func, types, args, kwargs = eval(source, globals(), names)
    assert (func, args, kwargs) == eval(expected, globals(), names)
    assert types == (Echo,)


def test_an_object_that_is_no_tensor_is_then_seen_by_every_function():
    echo = Echo()
    torch.neg(echo)
    assert F.softmin(echo, 1) == (F.softmin, (Echo,), (echo, 1), {})
    with torch._C.DisableTorchFunctionSubclass(), pytest.raises(TypeError, match="not Echo"):
        torch.neg(echo)


def test_plain_tensors_run_the_unchecked_code_unless_an_instance_lives():
    stop_checking()
    signature, parameter = inspect.signature(torch.add), torch.nn.Parameter(torch.ones(1))
    assert type(parameter + 1) is Tensor
    assert Tensor.__add__.__code__.co_varnames[0] == "self"
    kept = Logged(1)
    for _ in range(2 * IDLE_CALLS):
        parameter.dim()
    assert type(kept + 1) is Logged
    assert inspect.signature(torch.add) == signature
    del kept
    stop_checking()


def test_defining_a_subclass_imports_and_changes_nothing():
    program = """if True:
        import sys, c10lite as torch
        class Sub(torch.Tensor): pass
        torch.nn.Linear(1, 1)(torch.ones(1)).sum().backward()
        assert not any(name.endswith(("checking", "overriding")) for name in sys.modules)"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_modes_nest_innermost_first_and_come_before_subclasses():
    log, x = [], Logged([1.0])
    with Recorder(log) as outer, Recorder(log) as inner:
        result = F.softmin(x, 0)
        torch.tensor([1])
    order = [(inner, F.softmin), (outer, F.softmin), (inner, torch.tensor), (outer, torch.tensor)]
    assert (log, calls, type(result)) == (order, [F.softmin], Logged)


def test_a_mode_survives_its_exception_and_may_decline():
    class Picky(overrides.TorchFunctionMode):
        def __torch_function__(self, func, types, args=(), kwargs=None):
            if func is torch.zeros:
                raise KeyError
            return NotImplemented

    with Picky():
        with pytest.raises(KeyError):
            torch.zeros(1)
        with pytest.raises(TypeError, match=r"torch\.ones.*the mode"):
            torch.ones(1)
    assert torch.ones(1).item() == 1


def test_disabling_and_modes_belong_to_the_thread():
    log, x, seen = [], Logged([1.0]), []
    thread = threading.Thread(target=lambda: seen.append(type(-x)))
    with Recorder(log):
        with torch._C.DisableTorchFunction():
            assert type(+torch.abs(x)) is Tensor
            thread.start()
            thread.join()
        assert (log, seen) == ([], [Logged])
        with torch._C.DisableTorchFunctionSubclass():
            assert type(torch.abs(x)) is Tensor
    assert [func for _, func in log] == [torch.abs]


def test_threads_that_make_instances_race_the_end_of_checking():
    wrong = []

    def work():
        plain = torch.ones(1)
        for _ in range(10):
            wrong.extend({type(plain.as_subclass(Logged) + 1)} - {Logged})
            for _ in range(IDLE_CALLS):
                plain.dim()

    threads = [threading.Thread(target=work) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert wrong == []


def test_a_program_makes_its_own_functions_overridable():
    @overrides.wrap_torch_function(lambda a, b=None: (a,))
    def twice(a, b=None):
        return a * 2

    echo = Echo()
    assert twice(3, echo) == 6
    assert twice(echo, b=1) == (twice, (Echo,), (echo,), {"b": 1})
    assert type(twice(Logged(1))) is Logged
    assert calls == [twice]
    with pytest.raises(TypeError, match="no implementation found for 'len'"):
        overrides.handle_torch_function(len, (1,), [])


def test_the_questions_of_overrides():
    plain, parameter, x = torch.ones(1), torch.nn.Parameter(), Logged(1)
    assert not overrides.has_torch_function((plain, parameter, 1, None))
    assert overrides.has_torch_function_variadic(plain, x)
    assert overrides.has_torch_function_unary(Echo())
    with overrides.BaseTorchFunctionMode():
        assert overrides.has_torch_function_unary(plain)
    assert list(map(overrides.is_tensor_like, (plain, Echo(), 1))) == [True, True, False]
    assert Tensor.grad.__get__ in overrides.get_default_nowrap_functions()
    functions = (torch.add, Tensor.add, Tensor.T.__get__, F.softmin, torch.ops.aten.add, len)
    assert list(map(overrides.resolve_name, functions)) == [
        *("torch.add", "torch.Tensor.add", "torch.Tensor.T.__get__"),
        *("torch.nn.functional.softmin", "aten.add", None),
    ]


def test_a_method_that_a_library_adds_is_not_overridden():
    """In a new process, since the list of what can be overridden is made only once."""
    run_python("""
        import c10lite as torch

        torch.Tensor.added = lambda self, other: "ran"
        first, second = (type(name, (torch.Tensor,), {})(1) for name in "AB")
        assert first.added(second) == "ran"
    """)
