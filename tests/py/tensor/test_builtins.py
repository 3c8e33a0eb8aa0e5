"""The binding's builtins, beside the general ways that they stand in for."""

import gc
import itertools
import weakref

import numpy as np
import pytest

import c10lite as torch
from c10lite._tensor import lists

DTYPES = [value for value in vars(torch).values() if isinstance(value, torch.dtype)]


def outcome(function, *args):
    try:
        made = function(*args)
    except (TypeError, ValueError, RuntimeError, OverflowError) as error:
        return type(error), str(error)
    return made.dtype, made.shape, repr(lists.tolist(made))


@pytest.mark.parametrize(
    "data",
    [
        7,
        [True, False],
        [[1, True], (-1, 255)],
        [1, 2.5, -0.0, float("nan"), 1e300],
        [2**24 + 1, 2**53 + 2**29 + 1, -(2**63)],
        [1, 2**63],
        [[1, 2], [3]],
        [[1, 2], 3],
        [1, [2, 3]],
        [1, "2"],
        [1, 2j],
        [torch.tensor(1, dtype=torch.int8), torch.tensor([[200]], dtype=torch.uint8)],
        [torch.tensor(0.1, dtype=torch.float16), 3, True],
        [torch.tensor(0.1, dtype=torch.float64, requires_grad=True), 0.1],
        [torch.tensor(1, dtype=torch.uint16), 2],
        [torch.tensor(-300), torch.tensor(True)],
        [torch.ones(2), torch.zeros(2)],
    ],
    ids=repr,
)
def test_tensor_of_lists_agrees_with_the_general_way(data):
    for dtype in [None, *dict.fromkeys(DTYPES)]:
        quick = outcome(lambda kind: torch.tensor(data, dtype=kind), dtype)
        assert quick == outcome(lists._from_nested, data, dtype), dtype


def test_tolist_and_item_agree_with_the_general_way():
    for dtype in DTYPES:
        x = (torch.arange(24).view(2, 3, 4) * 0.75).to(dtype).permute(2, 0, 1)[1:]
        assert repr(x.tolist()) == repr(lists.tolist(x))
        assert repr(x[1, 1, 1].item()) == repr(lists.item(x[1, 1, 1]))
    assert torch.tensor([2**64 - 1], dtype=torch.uint64).tolist() == [2**64 - 1]


def test_shapes_stay_right_among_more_than_are_remembered():
    shapes = [sizes for ndim in range(9) for sizes in itertools.product((0, 1, 2), repeat=ndim)]
    for sizes in shapes[::7] * 2:
        shape = torch.empty(sizes, device="meta").shape
        assert (type(shape), shape, hash(shape)) == (torch.Size, sizes, hash(sizes))


def test_the_getters_follow_each_change_of_the_tensor():
    x = torch.empty(0)
    assert (x.shape, x.dtype) == ((0,), torch.float32)
    torch.add(torch.ones(2, 3), 1, out=x)
    assert x.shape == (2, 3)
    assert x.t_().shape == (3, 2)
    x.data = torch.ones(5, dtype=torch.float64)
    assert (x.shape, x.dtype, x.to(torch.float32).dtype) == ((5,), torch.float64, torch.float32)


def test_a_slot_that_holds_no_handle_is_refused():
    x = torch.ones(1)
    x._handle = 4096
    for use in (
        len,
        bool,
        torch.Tensor.tolist,
        torch.Tensor.numpy,
        lambda t: t[0],
        lambda t: t.view(1),
    ):
        with pytest.raises(TypeError, match="no valid handle"):
            use(x)


def test_a_getter_takes_one_tensor():
    with pytest.raises(TypeError, match="one Tensor"):
        torch.Tensor.shape.fget()


def test_an_interrupt_in_a_bound_is_raised_once():
    class Bound:
        calls = 0

        def __index__(self):
            self.calls += 1
            raise KeyboardInterrupt

    bound = Bound()
    with pytest.raises(KeyboardInterrupt):
        torch.ones(3, 3)[0, bound:]
    assert bound.calls == 1


def test_an_array_keeps_its_memory_and_then_lets_go():
    source = np.arange(6.0)
    alive = weakref.ref(source)
    x = torch.from_numpy(source)[::2]
    array = x.numpy()
    x.data = torch.ones(9, dtype=torch.float64)
    del source, x
    gc.collect()
    assert alive() is not None
    assert array.tolist() == [0, 2, 4]
    del array
    torch.from_numpy(np.ones(1))
    assert alive() is None
