"""The tests of derivatives check each op's tangent. These are about the rest."""

import pytest

import c10lite as torch
from c10lite.autograd import grad, set_forward_grad_enabled
from c10lite.autograd.forward_ad import dual_level, make_dual, unpack_dual
from gradients import variable


def dual(values, tangents):
    return make_dual(torch.tensor(values, dtype=torch.float64), torch.tensor(tangents))


def tangent_of(tensor):
    tangent = unpack_dual(tensor).tangent
    return None if tangent is None else tangent.tolist()


def test_a_tangent_lasts_to_the_end_of_its_level():
    with dual_level():
        x = dual([1, 2], [1, 0.5])
        y = x * x
        primal, tangent = unpack_dual(y)
        assert (primal.tolist(), tangent.tolist()) == ([1, 4], [2, 2])
        assert [tangent_of(z) for z in (primal, primal[0], y.detach(), y.data)] == [None] * 4
        assert (y.requires_grad, tangent.requires_grad) == (False, False)
    assert tangent_of(y) is None
    with dual_level():
        assert tangent_of(y * 2) is None


def test_the_forward_grad_flag_governs_it_and_grad_mode_does_not():
    with dual_level():
        x = dual([3], [1.0])
        with torch.no_grad():
            assert tangent_of(x * x) == [6]
        with set_forward_grad_enabled(False):
            assert tangent_of(x * x) is None
        with torch.inference_mode():
            assert tangent_of(x * x) is None


def test_a_write_through_a_view_gives_its_base_a_tangent():
    with dual_level():
        base = torch.ones(2, 2, dtype=torch.float64)
        column = base[:, 0]
        base[1] *= dual([2, 3], [4.0, 5.0])
        assert (tangent_of(base), tangent_of(column)) == ([[0, 0], [4, 5]], [0, 4])
        column.fill_(7)
        assert tangent_of(base) == [[0, 0], [0, 5]]


def test_results_do_not_share_a_tangent_with_their_inputs():
    with dual_level():
        x = dual([1], [1.0])
        (x + 1).mul_(5)
        assert tangent_of(x) == [1]


def test_a_hessian_times_a_vector_in_both_orders():
    x, v = variable(3), variable(3, seed=1).detach()
    expected = 6 * x * v
    with dual_level():
        x_dual = make_dual(x, v)
        y = (x_dual**3).sum()
        (over_forward,) = grad(unpack_dual(y).tangent, x, retain_graph=True)
        over_backward = unpack_dual(grad(y, x_dual)[0]).tangent
    assert over_forward.allclose(expected)
    assert over_backward.allclose(expected)


def test_misuse_is_refused():
    x = torch.ones(2)
    with pytest.raises(RuntimeError, match="no dual level"):
        make_dual(x, x)
    with dual_level():
        with pytest.raises(RuntimeError, match="nested"), dual_level():
            pass
        with pytest.raises(RuntimeError, match=r"shape \[2\], but the tangent \[1\]"):
            make_dual(x, x[:1])
        with pytest.raises(ValueError, match="floating-point"):
            make_dual(x.long(), x)
        with pytest.raises(RuntimeError, match="dual tensor already"):
            make_dual(make_dual(x, x), x)
        with pytest.raises(NotImplementedError, match="out="):
            torch.exp(make_dual(x, x), out=torch.empty(2))


def test_an_op_with_no_formula_raises():
    with torch.library.Library("opaque", "DEF") as library, dual_level():
        library.define("twice(Tensor x) -> Tensor")
        library.impl("twice", lambda x: x * 2, "CPU")
        with pytest.raises(NotImplementedError, match="forward-mode AD"):
            torch.ops.opaque.twice(dual([1], [1.0]))
