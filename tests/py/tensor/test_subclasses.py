"""Making, printing, copying, storing and training the instances of Tensor's subclasses."""

import copy
import io
import pickle

import pytest

import c10lite as torch
from c10lite import Tensor, nn


class Sub(Tensor):
    pass


class Tagged(Tensor):
    __slots__ = ("slot",)

    def __new__(cls, data, tag):
        return Tensor._make_subclass(cls, data)

    def __init__(self, data, tag):
        self.tag, self.slot = tag, 7


class WithState(Tensor):
    def __getstate__(self):
        return {"packed": self.tag}

    def __setstate__(self, state):
        self.tag = [*state["packed"], "unpacked"]


class Delegating(Tensor):
    def __reduce_ex__(self, protocol):
        return super().__reduce_ex__(protocol)


def through_checkpoint(value):
    torch.save(value, file := io.BytesIO())
    file.seek(0)
    with torch.serialization.safe_globals([Sub, Tagged, WithState, Delegating]):
        return torch.load(file)


COPIES = [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x)), through_checkpoint]


def test_the_constructor_takes_sizes_data_or_a_tensor():
    source = torch.arange(2.0)
    assert (Sub(2, 3).shape, Sub().shape, Sub([1, 2]).tolist()) == ((2, 3), (0,), [1, 2])
    assert Sub(source).data_ptr() == source.data_ptr()
    assert (type(Tensor(Sub(1))), type(torch.tensor(Sub(1)))) == (Tensor, Tensor)
    with pytest.raises(TypeError):
        Sub([1], unknown=2)


@pytest.mark.parametrize("duplicate", COPIES)
def test_a_reduction_may_be_passed_on_to_the_base_class(duplicate):
    original = Delegating([[1, 2], [3, 4]]).T.requires_grad_()
    original.tag = "kept"
    result = duplicate(original)
    assert (type(result), result.tag, result.requires_grad) == (Delegating, "kept", True)
    assert result.tolist() == [[1, 3], [2, 4]]


def test_an_initializer_may_pass_the_data_on():
    class Old(Tensor):
        def __init__(self, name, data):
            super().__init__(data)
            self.name = name

    assert (Old("a", [1, 2]).tolist(), Old("a", [1]).name) == ([1, 2], "a")


def test_as_subclass_keeps_the_history_and_make_subclass_cuts_it():
    leaf = torch.ones(2, requires_grad=True)
    (leaf.as_subclass(Sub) * 3).sum().backward()
    assert leaf.grad.tolist() == [3, 3]
    cut = Tensor._make_subclass(Sub, leaf * 2, True)
    cut.sum().backward()
    assert (cut.is_leaf, type(cut.grad), type(cut.as_subclass(Tensor))) == (True, Tensor, Tensor)
    with pytest.raises(TypeError, match="Tensor"):
        leaf.as_subclass(int)


def test_assigning_the_class_is_enough():
    x = torch.ones(1)
    x.__class__ = Sub
    assert type(x + 1) is Sub


def test_printing_names_the_class():
    assert repr(Sub([[1, 2], [3, 4]])) == "Sub([[1., 2.],\n     [3., 4.]])"
    assert repr(nn.Parameter(Sub([1]))) == "Parameter(Sub([1.], requires_grad=True))"


@pytest.mark.parametrize("copier", COPIES)
def test_copies_keep_the_class_and_the_attributes(copier):
    made = copier(Tagged(torch.arange(3.0), ["a"]).requires_grad_())
    assert (type(made), made.tag, made.slot, made.tolist()) == (Tagged, ["a"], 7, [0, 1, 2])
    assert made.requires_grad
    assert type(made + 1) is Tagged
    assert type(copier(Sub([1]))) is Sub


@pytest.mark.parametrize("copier", COPIES)
def test_copies_use_the_state_methods(copier):
    x = WithState([1])
    x.tag = ["a"]
    assert copier(x).tag == ["a", "unpacked"]


@pytest.mark.parametrize("copier", COPIES)
def test_a_parameter_of_a_subclass_stays_both(copier):
    made = copier(nn.Parameter(Sub([1])))
    assert (type(made), isinstance(made, nn.Parameter), made.requires_grad) == (Sub, True, True)


def test_a_module_trains_a_parameter_of_a_subclass():
    layer = nn.Linear(2, 1, bias=False)
    layer.weight = nn.Parameter(Sub([[1, 2]]))
    result = layer.double()(torch.ones(1, 2, dtype=torch.float64))
    result.backward()
    torch.optim.SGD(layer.parameters(), lr=0.5).step()
    assert (type(result), type(layer.weight), layer.weight.tolist()) == (Sub, Sub, [[0.5, 1.5]])


def test_a_subclass_of_parameter_gives_plain_tensors_unless_it_overrides():
    class Quiet(nn.Parameter):
        pass

    class Loud(nn.Parameter):
        @classmethod
        def __torch_function__(cls, func, types, args=(), kwargs=None):
            if func is torch.neg:
                return "loud"
            return super().__torch_function__(func, types, args, kwargs)

    assert type(-Quiet(torch.ones(1))) is Tensor
    assert torch.neg(copy.deepcopy(Loud(torch.ones(1)))) == "loud"
    assert type(Loud(torch.ones(1)) + 1) is Tensor


def test_a_custom_function_gets_and_gives_the_class():
    class Double(torch.autograd.Function):
        @staticmethod
        def forward(ctx, x):
            ctx.save_for_backward(x)
            return x * 2

        @staticmethod
        def backward(ctx, grad):
            assert type(ctx.saved_tensors[0]) is Sub
            return grad * 2

    x = Sub([1]).requires_grad_()
    result = Double.apply(x + 0)
    result.backward()
    assert (type(result), x.grad.tolist()) == (Sub, [2])


@pytest.mark.parametrize(
    "make",
    [
        lambda: nn.Sequential(nn.Conv1d(2, 2, 1), nn.BatchNorm1d(2), nn.MaxPool1d(2), nn.GELU()),
        lambda: nn.TransformerEncoderLayer(4, 2, 4),
        lambda: nn.LSTM(4, 2),
    ],
)
def test_layers_keep_the_class(make):
    result = make()(torch.ones(3, 2, 4).as_subclass(Sub))
    assert type(result[0]) is Sub


def test_a_fused_optimizer_step_does_not_get_past_an_override():
    class Frozen(Tensor):
        @classmethod
        def __torch_function__(cls, func, types, args=(), kwargs=None):
            if func.__name__ == "sgd_step_":
                raise PermissionError
            return super().__torch_function__(func, types, args, kwargs)

    weight = nn.Parameter(Frozen([1]))
    weight.backward()
    with pytest.raises(PermissionError):
        torch.optim.SGD([weight], lr=1).step()


def test_what_needs_torch_dispatch_is_refused():
    class Wrapper(Tensor):
        @classmethod
        def __torch_dispatch__(cls, func, types, args=(), kwargs=None):
            raise AssertionError

    x = torch.ones(1)
    for make in (Wrapper, lambda: x.as_subclass(Wrapper), lambda: setattr(x, "__class__", Wrapper)):
        with pytest.raises(NotImplementedError, match="Wrapper defines __torch_dispatch__"):
            make()
    with pytest.raises(NotImplementedError, match="_make_wrapper_subclass"):
        Tensor._make_wrapper_subclass(Sub, (1,))
