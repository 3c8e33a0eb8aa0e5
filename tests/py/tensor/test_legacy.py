import copy
import gc
import pickle
import weakref

import numpy as np
import pytest

import c10lite as torch
from exchange_cases import ALL_DTYPES

TYPES = {
    torch.BoolTensor: torch.bool,
    torch.ByteTensor: torch.uint8,
    torch.DoubleTensor: torch.float64,
    torch.FloatTensor: torch.float32,
    torch.IntTensor: torch.int32,
    torch.LongTensor: torch.int64,
}


@pytest.mark.parametrize(("make", "dtype"), [*TYPES.items(), (torch.Tensor, torch.float32)])
def test_from_data_or_sizes(make, dtype):
    for data in ([[1, 0]], ((1.0, 0.0),), np.array([[1, 0]]), torch.tensor([[1, 0]], dtype=dtype)):
        x = make(data)
        assert (type(x), x.dtype, x.tolist()) == (torch.Tensor, dtype, [[1, 0]])
    for args, shape in [((), (0,)), ((2,), (2,)), ((np.int64(2),), (2,)), ((2, 3), (2, 3))]:
        assert (make(*args).shape, make(*args).dtype) == (shape, dtype)
    assert make(torch.Size([2, 3])).shape == (2, 3)
    assert make([1], device="meta").is_meta
    assert torch.ones(1, dtype=torch.int16).type(make).dtype is dtype


def test_tensor_follows_the_default_dtype():
    torch.set_default_dtype(torch.float64)
    try:
        assert (torch.Tensor([1]).dtype, torch.Tensor(1).dtype) == (torch.float64, torch.float64)
    finally:
        torch.set_default_dtype(torch.float32)


def test_a_tensor_of_a_tensor_is_a_view():
    x = torch.ones(2, dtype=torch.float64, requires_grad=True)
    y = torch.Tensor(x)
    y.sum().backward()
    assert (y.data_ptr(), x.grad.tolist()) == (x.data_ptr(), [1, 1])


def test_mistakes():
    for args in [(2.0,), (True,), (None,), (2, 3.0), ([1], [2]), ("ab",), (torch.ones(1),)]:
        with pytest.raises(TypeError):
            torch.LongTensor(*args)
    with pytest.raises(ValueError, match="'FloatTensor' is not a tensor type"):
        torch.ones(1).type("FloatTensor")


def test_the_type_of_a_tensor():
    for kind, dtype in TYPES.items():
        x = torch.ones(1, dtype=dtype)
        assert x.type() == f"torch.{kind.__name__}"
        assert [each for each in TYPES if isinstance(x, each)] == [kind]
        assert x.type(kind) is x
    assert not isinstance(torch.ones(1, device="meta"), torch.FloatTensor)
    assert not isinstance(1.0, torch.FloatTensor)
    for name in ALL_DTYPES:
        for device in ("cpu", "meta"):
            x = torch.empty(1, dtype=getattr(torch, name), device=device)
            y = torch.ones(1).type(x.type())
            assert (y.dtype, y.device) == (x.dtype, x.device)


def test_variable():
    x = torch.ones(2)
    leaf = torch.autograd.Variable(x, requires_grad=True)
    assert (leaf.requires_grad, x.requires_grad, leaf.data_ptr()) == (True, False, x.data_ptr())
    assert not torch.autograd.Variable(leaf * 2).requires_grad
    assert isinstance(x, torch.autograd.Variable)
    with pytest.raises(TypeError, match="expected a Tensor, not list"):
        torch.autograd.Variable([1.0])


def test_attributes_stay_with_copies():
    x = torch.ones(1)
    x.notes, x.itself = [1], x
    assert not hasattr(x + 1, "notes")
    assert copy.copy(x).notes is x.notes
    for y in (copy.deepcopy(x), pickle.loads(pickle.dumps(x))):
        assert (y.notes, y.notes is x.notes, y.itself is y) == ([1], False, True)
    alive = weakref.ref(x)
    del x
    gc.collect()
    assert alive() is None


def test_a_size_holds_ints():
    size = torch.Size([torch.tensor(2), np.int32(3), True]) + (torch.tensor(4),)  # noqa: RUF005
    assert (size, {*map(type, size)}) == ((2, 3, 1, 4), {int})
    with pytest.raises(TypeError, match="float"):
        torch.Size([1.5])


def test_there_is_no_metal():
    assert (torch.backends.mps.is_available(), torch.backends.mps.is_built()) == (False, False)


def test_new_has_the_dtype_and_device_of_its_tensor():
    x = torch.ones(2, dtype=torch.int16)
    assert (x.new().shape, x.new(2, 3).shape, x.new([1, 2]).tolist()) == ((0,), (2, 3), [1, 2])
    assert isinstance(x.new(x.shape), torch.ShortTensor)
    assert x.to("meta").new([1]).is_meta
    with pytest.raises(TypeError, match="int16"):
        x.new(torch.ones(1))


def test_the_types_of_cuda_can_be_named():
    assert (torch.cuda.HalfTensor.dtype, torch.cuda.HalfTensor.is_cuda) == (torch.half, True)
    assert not isinstance(torch.ones(1), torch.cuda.FloatTensor)


def test_the_default_tensor_type_sets_the_default_dtype():
    try:
        torch.set_default_tensor_type("torch.DoubleTensor")
        assert torch.ones(1).dtype is torch.float64
        with pytest.raises(TypeError, match="floating-point"):
            torch.set_default_tensor_type(torch.LongTensor)
    finally:
        torch.set_default_tensor_type(torch.FloatTensor)


def test_typename():
    values = (torch.ones(1), 1, len, None, torch.nn.Linear(1, 1))
    names = ["torch.FloatTensor", "int", "len", "NoneType", f"{torch.nn.Linear.__module__}.Linear"]
    assert list(map(torch.typename, values)) == names


def test_a_function_for_each_element():
    x = torch.arange(4).view(2, 2).T
    assert x.apply_(lambda a: a * 2).tolist() == [[0, 4], [2, 6]]
    assert x.map_(torch.tensor([1, 2]), lambda a, b: a + b).tolist() == [[1, 6], [3, 8]]
    with pytest.raises(ZeroDivisionError):
        x.apply_(lambda a: 1 // (a - 8))
    assert x.map2_(x, x, lambda a, b, c: a + b - c).tolist() == [[1, 6], [3, 8]]
    with pytest.raises(RuntimeError, match="requires grad"):
        torch.ones(1, requires_grad=True).apply_(abs)


def test_the_base_of_a_view():
    x = torch.nn.Parameter(torch.ones(4))
    assert x[1:][1:]._base is x
    assert (x._base, x._is_view(), x[0]._is_view()) == (None, False, True)
    assert torch.ones(2, 3)[0]._base.shape == (2, 3)


def test_size_and_contiguous_take_all_their_forms():
    x = torch.ones(2, 3)
    assert (x.size(), x.size(-2), x.size(dim=1), x.size(None)) == ((2, 3), 2, 3, (2, 3))
    assert x.contiguous() is x
    assert x.T.contiguous().stride() == (2, 1)
    for dim in (2, -3):
        with pytest.raises(IndexError):
            x.size(dim)
    for bad in (lambda: x.size(0, 1), lambda: x.size(axis=0), lambda: x.contiguous(1)):
        with pytest.raises(TypeError):
            bad()


@pytest.mark.parametrize(
    ("name", "shapes", "factors"),
    [
        ("add", [(2, 3)], {"alpha": 2}),
        ("sub", [(2, 3)], {"alpha": np.float64(2)}),
        ("addcmul", [(2, 3), (3,)], {"value": -0.5}),
        ("addcdiv", [(2, 3), (3,)], {"value": torch.tensor(3.0)}),
        ("addmm", [(2, 4), (4, 3)], {"beta": 2, "alpha": -3}),
        ("addmm", [(2, 4), (4, 3)], {"beta": torch.tensor(2.0)}),
        ("addmv", [(3, 4), (4,)], {"beta": 2, "alpha": -3}),
        ("addr", [(2,), (3,)], {"beta": 0, "alpha": -3}),
        ("addbmm", [(5, 2, 4), (5, 4, 3)], {"beta": 2, "alpha": -3}),
        ("baddbmm", [(5, 2, 4), (5, 4, 3)], {"beta": 2, "alpha": -3}),
    ],
)
def test_factors_may_come_before_the_tensors(name, shapes, factors):
    function, tensors = getattr(torch, name), [torch.rand(shape) + 1 for shape in shapes]
    x = torch.rand_like(function(torch.ones(3), *tensors))
    expected, args = function(x, *tensors, **factors), [*factors.values(), *tensors]
    in_order = [args[0], x, *args[1:]] if "beta" in factors else [x, *args]
    out = torch.empty_like(x)
    assert function(*in_order, out=out) is out
    assert getattr(x, name)(*args).equal(expected)
    assert out.equal(expected)
    assert getattr(x, f"{name}_")(*args) is x
    assert x.equal(expected)


def test_other_extra_arguments_are_refused():
    x = torch.ones(2)
    for args in [(x, x), (x, 2), (1, 2, x)]:
        with pytest.raises(TypeError, match="add_: takes 2 positional arguments"):
            x.add_(*args)
    with pytest.raises(TypeError, match="'alpha' was given twice"):
        x.add_(2, x, alpha=3)
    assert x.tolist() == [1, 1]


def test_range_includes_its_end():
    assert (torch.range(1, 3).tolist(), torch.range(1, 3).dtype) == ([1, 2, 3], torch.float32)
    assert torch.range(1, 0, -0.5, requires_grad=True).tolist() == [1, 0.5, 0]
    assert torch.range(0, 5, 2, dtype=torch.int64).tolist() == [0, 2, 4]
    assert torch.range(2, 2, out=torch.empty(0, dtype=torch.int32)).tolist() == [2]
    assert [len(torch.range(0, end, 0.1)) for end in (0.3, 1)] == [3, 11]  # as PyTorch rounds
    for args in [(0, 1, 0), (1, 0), (0, torch.inf), (torch.nan, 1)]:
        with pytest.raises(RuntimeError, match="range: steps"):
            torch.range(*args)


def test_resize_keeps_the_elements_and_their_history():
    x = torch.arange(6.0, requires_grad=True)
    y = x.resize(2, 3).T.resize_as(x)
    assert y.tolist() == [0, 3, 1, 4, 2, 5]
    assert torch.autograd.grad(y[1], x)[0].tolist() == [0, 0, 0, 1, 0, 0]
    with pytest.raises(RuntimeError):
        x.resize(4)


def test_older_keywords():
    assert torch.Tensor(size=(2, 3)).shape == torch.LongTensor(size=[2, 3]).shape == (2, 3)
    with pytest.raises(TypeError, match="not both"):
        torch.Tensor(2, size=(2,))
    with pytest.warns(UserWarning, match="volatile"):
        assert torch.autograd.Variable(torch.ones(1), volatile=True).tolist() == [1]
