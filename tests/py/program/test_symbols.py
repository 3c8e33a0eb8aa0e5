"""Kernels that keep symbols get a program's sizes as expressions, and all others as numbers."""

import io

import pytest

import c10lite as torch
from pt2_writer import Program, tensor_meta


def halves():
    p = Program()
    h = p.size("h")
    p.size("u0", min=0)
    x = p.input("x", [4 * h])
    length = p.call("aten.sym_size.int", self=x, dim=0, gives="int")
    half = p.call("_operator.floordiv", a=length, b=2, gives="int")
    length.meta, half.meta = tensor_meta([4 * h, 2 * h])["sizes"]
    count = p.call("aten.item", self=p.input("n", [], "int64"), gives="int")
    rows = p.call("aten.reshape", self=x, shape=[2, half])
    p.returns(p.call("aten.repeat", self=rows, repeats=[count, 1]))
    return torch.export.load(io.BytesIO(p.to_bytes())).module()


@pytest.mark.parametrize(
    ("keep", "sizes"), [(False, ["[2, 6]", "[5, 1]"]), (True, ["[2, 2*h]", "[u0, 1]"])]
)
def test_a_mode_sees_the_sizes_in_the_form_that_it_asked_for(keep, sizes):
    seen = []

    class Mode(torch.DispatchMode):
        keep_symbols = keep

        def __torch_dispatch__(self, func, types, args=(), kwargs=None):
            seen.extend(str(arg) for arg in args if isinstance(arg, list))
            return func(*args, **kwargs)

    module, inputs = halves(), (torch.arange(12.0), torch.tensor(5))
    with Mode():
        result = module(*inputs)
    assert seen == sizes
    assert result.tolist() == [[0, 1, 2, 3, 4, 5], [6, 7, 8, 9, 10, 11]] * 5
