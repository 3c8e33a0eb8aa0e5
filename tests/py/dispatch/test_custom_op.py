from collections.abc import Sequence

import numpy as np
import pytest

import c10lite as torch
from c10lite import Tensor, library


def define_sine():
    @library.custom_op("custom::sine", mutates_args=())
    def sine(x: Tensor, *, times: float = 1.0) -> Tensor:
        return torch.tensor(np.sin(x.cpu().numpy()) * times).to(x.device)

    return sine


def test_an_op_gains_a_derivative_and_a_fake_kernel():
    sine, x = define_sine(), torch.zeros(2, requires_grad=True)
    assert torch.ops.custom.sine(x).tolist() == [0, 0]
    with pytest.raises(NotImplementedError, match="derivative"):
        sine(x).sum().backward()
    found = library.opcheck(sine, (x,), raise_exception=False)
    assert [outcome == "SUCCESS" for outcome in found.values()] == [True, False, False]

    def save(ctx, inputs, keyword_only_inputs, output):
        ctx.save_for_backward(*inputs)
        ctx.times = keyword_only_inputs["times"]

    sine.register_autograd(
        lambda ctx, g: g * ctx.saved_tensors[0].cos() * ctx.times, setup_context=save
    )
    library.register_fake(sine)(lambda x, *, times: torch.empty_like(x))
    assert torch.vmap(torch.func.grad(sine))(x, times=3.0).tolist() == [3, 3]
    assert sine(x.to("meta")).is_meta
    assert set(library.opcheck(sine, (x,), {"times": 2.0}).values()) == {"SUCCESS"}
    sine.register_fake(lambda x, *, times: x.new_empty(3))
    with pytest.raises(RuntimeError, match="fails test_faketensor"):
        library.opcheck(sine, (x,))


def test_kernels_for_devices_and_a_new_definition():
    sine, x = define_sine(), torch.zeros(1, device="sim")
    sine.register_kernel("sim")(lambda x, *, times: x + 5)
    assert (sine(x).item(), sine(x.cpu()).item()) == (5, 0)
    assert define_sine()(x).item() == 0


def test_autocast_converts_the_arguments():
    sine, x = define_sine(), torch.zeros(1, dtype=torch.float16)
    sine.register_autocast("cpu", torch.float32)
    with torch.autocast("cpu"):
        assert sine(x).dtype == torch.float32
    assert sine(x).dtype == torch.float16


def test_writes_and_aliases_must_be_declared():
    def clear(x: Tensor) -> None:
        x.zero_()

    def same(x: Tensor) -> Tensor:
        return x.view(-1)

    x, declared = torch.ones(2), library.custom_op("custom::clear", clear, mutates_args=["x"])
    assert set(library.opcheck(declared, (x,)).values()) == {"SUCCESS"}
    with pytest.raises(RuntimeError, match="writes to 'x'"):
        library.opcheck(library.custom_op("custom::lie", clear, mutates_args=()), (x,))
    assert (declared(x), x.tolist()) == (None, [0, 0])
    with pytest.raises(RuntimeError, match="shares memory"):
        library.custom_op("custom::same", same, mutates_args=())(x)
    with library.Library("custom", "FRAGMENT") as lib:
        lib.define("view(Tensor x) -> Tensor")
        library.register_kernel("custom::view", None, same, lib=lib)
        with pytest.raises(RuntimeError, match="aliases 'x'"):
            library.opcheck("custom::view", (x,))


def test_every_type_reaches_the_kernel():
    def echo(
        a: Tensor | None,
        b: list[Tensor],
        c: Sequence[int],
        d: int | float | bool,
        e: list[Tensor | None],
        f: list[float] | None = None,
        g: str = "x",
        h: torch.dtype = torch.int8,
        i: torch.device = torch.device("cpu"),  # noqa: B008
        *,
        j: float = 1e-5,
        k: bool = True,
    ) -> "tuple[list[Tensor], int]":
        assert (a, d, e, f, g, h, i.type, j, k) == (
            None,
            2,
            [None],
            None,
            "x",
            torch.int8,
            "cpu",
            1e-5,
            True,
        )
        return [x + 1 for x in b], sum(c)

    assert library.infer_schema(echo, mutates_args=["a", "b"], op_name="echo") == (
        "echo(Tensor(a0!)? a, Tensor(a1!)[] b, SymInt[] c, Scalar d, Tensor?[] e, float[]? f=None, "
        'str g="x", ScalarType h=int8, Device i="cpu", *, float j=1e-05, bool k=True) '
        "-> (Tensor[], SymInt)"
    )
    op = library.custom_op("custom::echo", echo, mutates_args="unknown")
    [result], total = op(None, [torch.ones(1)], [1, 2], 2, [None])
    assert (result.item(), total) == (2, 3)


def test_an_op_with_no_tensor_argument():
    @library.custom_op("custom::count", mutates_args=())
    def count(n: int) -> Tensor:
        return torch.arange(n)

    assert count(2).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("signature", "written", "message"),
    [
        ("(x) -> None", (), "no annotation for .'x'"),
        ("(x: int)", (), "no annotation for .'return'"),
        ("(x: dict) -> None", (), "no type for"),
        ("(*x: int) -> None", (), "variadic"),
        ("(x: list[int] = []) -> None", (), "cannot be the default"),
        ("(x: int) -> None", ["x"], "names no tensor"),
        ("(x: int) -> None", "x", "a sequence of names"),
    ],
)
def test_a_function_with_no_schema(signature, written, message):
    exec(f"def f{signature}: pass", names := {})
    with pytest.raises(ValueError, match=message):
        library.infer_schema(names["f"], mutates_args=written)
