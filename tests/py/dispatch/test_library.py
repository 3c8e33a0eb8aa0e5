import gc
import re
import threading
from types import SimpleNamespace

import pytest

import c10lite as torch
from c10lite import dispatch, library


@pytest.fixture
def lib():
    with library.Library("test", "DEF") as made:
        yield made


def test_every_kind_of_argument_and_result_crosses_the_boxed_path(lib):
    params = "Tensor?[] a, int[2] b, float[] c, bool[] d, Scalar e, str f, ScalarType g, Device h"
    lib.define(f"echo({params}) -> ({params})")
    lib.impl("echo", lambda *args: args)
    x = torch.ones(1)
    given = ([x, None], 3, [0.5], [True], 1 - 2j, "é", torch.int8, "cpu")
    a, *rest = torch.ops.test.echo(*given)
    assert a[0] is x
    assert (a[1], rest) == (None, [[3, 3], [0.5], [True], 1 - 2j, "é", torch.int8, x.device])
    assert x._use_count() == 1


def test_defaults_keywords_and_overloads(lib):
    lib.define("scale(Tensor x, float by=2, *, Tensor? shift=None) -> Tensor")
    lib.define("test::scale.named(Tensor x, str how) -> ()")
    lib.impl("scale", lambda x, by, *, shift: x * by + (0 if shift is None else shift), "CPU")
    lib.impl("scale.named", lambda x, how: None, "cpu")
    scale, x = torch.ops.test.scale, torch.ones(())
    assert [scale(x).item(), scale(x, 3).item(), scale(by=1, x=x, shift=x).item()] == [2, 3, 2]
    assert scale(x, "twice") is None
    assert scale.overloads() == ["default", "named"]
    assert scale.named is dispatch.find_overload("test::scale.named")
    assert (str(scale.default), scale.named.overloadpacket) == ("test.scale.default", scale)
    with pytest.raises(TypeError, match=r"no overload of test.scale(.|\n)*'how' must be a str"):
        scale(x, None)


@pytest.mark.parametrize(
    ("args", "kwargs", "text"),
    [
        ((1.0, [1]), {}, "argument 'x' must be a Tensor, not float"),
        ((torch.ones(1),), {}, "argument 'dims' is missing"),
        ((torch.ones(1), [1, "2"]), {}, "argument 'dims', item 1, must be an int, not str"),
        ((torch.ones(1), [1], True), {}, "takes at most 2 positional arguments, but 3"),
        ((torch.ones(1), [1]), {"dims": [1]}, "argument 'dims' was given twice"),
        ((torch.ones(1), [1]), {"colour": 1}, "argument 'colour' is unknown"),
        ((torch.ones(1), [1]), {"keep": 1}, "argument 'keep' must be a bool, not int"),
    ],
)
def test_a_wrong_argument_is_named(lib, args, kwargs, text):
    lib.define("f(Tensor x, int[] dims, *, bool keep=False) -> Tensor")
    with pytest.raises(TypeError, match=re.escape(f"test::f: {text}")):
        torch.ops.test.f(*args, **kwargs)


def test_mistakes_in_definitions_and_kernels_are_named(lib):
    with pytest.raises(RuntimeError, match="expected a name at column 15 of 'test::f"):
        lib.define("f(Tensor) -> Tensor")
    with pytest.raises(RuntimeError, match="no op named 'test::f'"):
        lib.impl("f", print)
    with pytest.raises(AttributeError, match="no op named 'test::f'"):
        torch.ops.test.f()
    lib.define("f(Tensor x) -> (Tensor, int)")
    with pytest.raises(ValueError, match="'GPU' is not a dispatch key"):
        lib.impl("f", print, "GPU")
    lib.impl("f", print, "Meta")
    x = torch.ones(1)
    with pytest.raises(
        NotImplementedError, match="test::f: no kernel for the key CPU; it has kernels for Meta"
    ):
        torch.ops.test.f(x)
    for returned, text in [(x, "2 results, not Tensor"), ((x, x), "result 1 must be an int, not")]:
        with lib.impl("f", lambda x, r=returned: r, "CPU"), pytest.raises(TypeError, match=text):
            torch.ops.test.f(x)
    assert x._use_count() == 1


def test_a_kernels_exception_comes_out_through_a_composite_in_c():
    error = LookupError("mine")

    def refuse(*args):
        raise error

    with library.impl("aten::matmul", "CPU", refuse), pytest.raises(LookupError) as caught:
        torch.mm(torch.ones(1, 1), torch.ones(1, 1))
    assert caught.value is error
    assert torch.mm(torch.ones(1, 1), torch.ones(1, 1)).item() == 1


def test_endless_recursion_is_an_exception(lib):
    lib.define("f() -> ()")
    lib.impl("f", lambda: torch.ops.test.f())
    with pytest.raises(RecursionError):
        torch.ops.test.f()


def test_a_written_argument_is_guarded_counted_and_returned(lib):
    lib.define("double_(Tensor(a!) x) -> Tensor(a!)")

    @library.impl("test::double_", "CPU", lib=lib)
    def double(x):
        with dispatch.below_inplace_or_view():
            x.mul_(2)

    x = torch.ones(1)
    assert torch.ops.test.double_(x) is x
    assert (x.item(), x._version) == (2, 1)
    with torch.inference_mode():
        frozen = torch.ones(1)
    with pytest.raises(RuntimeError, match="test::double_: an inference tensor"):
        torch.ops.test.double_(frozen)


def test_fallbacks_redispatch_and_fall_through():
    log = []

    def logger(keyset, op, *args, **kwargs):
        log.append((op.name(), keyset))
        return op.redispatch(keyset, *args, **kwargs)

    x = torch.ones(1)
    with library.fallback("User0", logger, with_keyset=True), dispatch.include_keys("User0"):
        with library.impl(torch.ops.aten.neg, "User0", library.fallthrough_kernel):
            assert (-x + 3).item() == 2
        with library.fallback("User0", library.fallthrough_kernel):
            x.abs()
    assert log == [("aten::add", ("ADInplaceOrView", "CPU"))]


def test_registrations_are_undone_by_handle_or_with_their_library():
    definition = library.define("test::g", "() -> int")
    first = library.impl("test::g", "default", lambda: 1)
    temporary = library.Library("test", "IMPL")
    temporary.impl("g", lambda: 2)
    g = torch.ops.test.g
    assert g() == 2
    del temporary
    gc.collect()
    assert g() == 1
    first.remove()
    first.remove()
    definition.remove()
    with pytest.raises(RuntimeError, match="no longer defined"):
        g()
    with library.define("test::g(int n) -> int"), library.impl("test::g", "default", abs):
        assert g(-4) == 4


def test_kernels_change_while_other_threads_call(lib):
    lib.define("which() -> int")
    lib.impl("which", lambda: 0)
    stop = threading.Event()

    def call_until_stopped():
        seen = {torch.ops.test.which()}
        while not stop.is_set():
            seen.add(torch.ops.test.which())
        return seen

    with torch.ThreadPool(2) as pool:
        callers = [pool.submit(call_until_stopped) for _ in range(2)]
        for _ in range(100):
            lib.impl("which", lambda: 1, "CPU").remove()
        stop.set()
    assert all(caller.result() <= {0, 1} for caller in callers)


def test_built_in_ops_are_in_the_same_table():
    x, out = torch.ones(2), torch.empty(2)
    assert torch.ops.aten.add(x, 1, alpha=2).tolist() == [3, 3]
    assert torch.ops.aten.add(x, x, out=out) is out
    values, indices = torch.ops.aten.max.dim(torch.tensor([1, 5]), 0)
    assert (values.item(), indices.item()) == (5, 1)
    assert "add_clamp" in dir(torch.ops.aten)


def test_explain_shows_the_keys_and_kernels_without_calling(lib):
    x = torch.ones(1)
    with library.fallback("User1", print), dispatch.include_keys("User1"):
        lines = dispatch.explain(torch.ops.aten.add_, x, 1).splitlines()
    assert lines[4:] == [
        "  key set:   User1, ADInplaceOrView, CPU",
        "  1. User1: fallback",
        "  2. ADInplaceOrView: version counter",
        "  3. CPU: built-in kernel",
    ]
    assert x.item() == 1
    assert dispatch.explain("exp", x.to("meta")).endswith("1. Meta: shape function\n")
    assert dispatch.explain(torch.mm, x, x).endswith("1. CPU: built-in composite\n")
    lib.define("bare(Tensor x) -> ()")
    assert "no kernel" in dispatch.explain("test::bare", x)


def test_a_registration_is_released_once_whoever_undoes_it(monkeypatch):
    released = []
    library = torch.library.Library("once", "FRAGMENT")
    first, second = library.define("first() -> ()"), library.define("second() -> ()")
    monkeypatch.setattr(
        torch.library._registration, "ffi", SimpleNamespace(release=released.append)
    )
    first.remove()
    first.remove()
    library._destroy()
    second.remove()
    assert len(released) == len(set(map(id, released))) == 2
