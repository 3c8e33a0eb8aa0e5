"""Arguments for the sweep, as source text, so that a call that crashes can be pasted and run."""

import collections
import datetime
import io

import numpy as np

import c10lite as torch


class Subclass(torch.Tensor):
    pass


class Liar(list):
    """Its length is not the number of its items."""

    def __len__(self):
        return 1000


class Meddler:
    """A number that empties the list that it is in when it is read."""

    def __init__(self, home):
        self.home = home

    def __index__(self):
        self.home.clear()
        return 1

    def __float__(self):
        return float(self.__index__())


def meddled():
    items = [1] * 40
    items[0] = Meddler(items)
    return items


def containing_itself(*items):
    whole = [*items]
    whole += [whole, whole]
    return whole


def nested(depth):
    value = 1.0
    for _ in range(depth):
        value = [value]
    return value


def fail(*args, **kwargs):
    raise ArithmeticError


def with_grad(*shape):
    leaf = torch.ones(shape, requires_grad=True)
    leaf.grad = torch.ones(shape)
    return leaf


def identities(shape):
    return torch.eye(2).expand(shape).clone() if len(shape) > 1 else torch.ones(shape)


NAMESPACE = {
    **globals(),
    "BytesIO": io.BytesIO,
    "deque": collections.deque,
    "timedelta": datetime.timedelta,
    "np": np,
}


def lines(text):
    return [value.strip() for line in text.strip().splitlines() for value in line.split(";")]


# A size is tiny, or so large that its memory is refused at once.
ORDINARY = {
    "Tensor": lines("torch.ones(2, 2); torch.ones(2); with_grad(2, 2); torch.tensor([1, 0])"),
    "int": lines("0; 1; 1; 2; -1"),
    "float": lines("0.5; 1.0; 0.0"),
    "bool": lines("True; False"),
    "str": lines("'cpu'; 'mean'; 'none'; 'weight'; 'User0'; 'ij,jk'; 'a b é'"),
    "dtype": lines("torch.float32; torch.float64; torch.int64"),
    "device": lines("'cpu'; 'meta'; 'sim'; 0"),
    "memory_format": lines("torch.preserve_format; torch.contiguous_format; torch.channels_last"),
    "layout": lines("torch.strided"),
    "Generator": lines("torch.Generator()"),
    "Callable": lines("lambda *args, **kwargs: None; lambda first, *rest: first; fail"),
    "Module": lines("torch.nn.Linear(2, 2); torch.nn.BatchNorm1d(2)"),
    "Optimizer": lines("torch.optim.SGD([with_grad(2)], lr=1)"),
    "Params": lines("[with_grad(2, 2)]"),
    "Mapping": lines("{}; {'weight': torch.ones(2, 2)}"),
    "Storage": lines("torch.ones(2, 2).untyped_storage()"),
    "Stream": lines("torch.sim.Stream()"),
    "Event": lines("torch.sim.Event(True)"),
    "Distribution": lines("torch.distributions.Normal(with_grad(2), 1)"),
    "Categorical": lines("torch.distributions.Categorical(torch.ones(2))"),
    "Constraint": lines("torch.distributions.constraints.positive"),
    "Transform": lines("torch.distributions.ExpTransform()"),
    "Op": lines("torch.ops.aten.neg.default; 'aten::neg'"),
}

EXTREME = {
    "Tensor": lines("""
        torch.tensor(1.5); torch.tensor(1); torch.tensor(True); torch.empty(0); torch.empty(2, 0)
        torch.empty(0, 2); torch.empty(2, 0, 2, 2); torch.empty(0, 2, 2, 2); torch.empty(0).long()
        torch.empty(2**40, 0); torch.empty(0, 2**40); torch.empty(2**30, 2**30, 0)
        torch.empty(2**30, 2**30, device='meta'); torch.empty(2, 2, device='meta')
        torch.ones((1,) * 64); torch.ones(2, 2, 2); torch.ones(2, 2, 2, 2); with_grad(2, 2, 2, 2)
        torch.ones(1).expand(2, 2); torch.ones(3, 5).T[1::2, 1:]; with_grad(2) * 2
        torch.tensor([torch.nan, -torch.inf]); torch.tensor([[2**63 - 1, -(2**63)]] * 2)
        torch.tensor([2**62, 2**62]); torch.tensor([-1, 2], dtype=torch.int32); torch.eye(2).long()
        torch.eye(2).bool(); torch.tensor([255, 2], dtype=torch.uint8).view(torch.bool)
        torch.ones(2, 2).half(); torch.ones(2, 2).double(); torch.ones(2, dtype=torch.uint64)
        torch.ones(2, 2, dtype=torch.complex64); torch.ones(2, 2, device='sim')
        torch.from_numpy(np.frombuffer(bytes(8), np.float32))
        torch.inference_mode(torch.ones)(2, 2); torch.nn.Parameter(torch.ones(2))
        torch.eye(2).to_sparse(); torch.ones(2, 2).as_subclass(Subclass)
        torch.quantize_weight(torch.ones(2, 2), 4); torch.ones(2, 2).share_memory_()
        torch.ones(2, 2, device='sim:1'); torch.nn.UninitializedParameter()
    """),
    "int": lines("""
        3; -2; 64; 65; -65; 2**31 - 1; 2**31; -(2**31); 2**32; 2**40; 2**62; 2**63 - 1; -(2**63)
        2**63; 2**64; -(2**64); 10**400
    """),
    "float": lines("-1.0; 1e308; 5e-324; torch.inf; -torch.inf; torch.nan; 1j; 2**63; 10**400"),
    "str": lines(r"""
        ''; 'a\0b'; '\ud800'; '%s%n%s%n'; '😀' * 5000; '...->...'; 'sim:127'; 'cpu:-1'; '.'
        'test::op(Tensor(a!) x, int[99999999999] y) -> ()'; '(' * 5000
    """),
    "dtype": lines("""
        torch.bool; torch.uint8; torch.uint64; torch.bfloat16; torch.complex32; torch.complex128
        torch.float8_e4m3fn
    """),
    "device": lines("'sim:1'; 'sim:99'; -1; 2**31; torch.device.__new__(torch.device)"),
    "Storage": lines("""
        torch.UntypedStorage(0); torch.UntypedStorage(3); torch.UntypedStorage(8, device='meta')
        torch.ones(2, device='sim').untyped_storage()
    """),
    "Generator": lines("torch.default_generator; torch.Generator.__new__(torch.Generator)"),
    "Callable": lines("lambda *args: torch.empty(0); lambda *args: args; lambda *args: 2**64"),
}

ANYTHING = lines("""
    None; ...; object(); torch.Tensor; b'bytes'; bytearray(3); {1: 2}; {1}; iter([1, 2]); BytesIO()
    []; (); [[]]; [None]; [[1, 2], [3]]; [1, [2]]; [torch.ones(2), None, 1]; [1] * 65; deque([1])
    containing_itself(); containing_itself(1); containing_itself(torch.ones(1)); nested(2000)
    Liar([1, 2]); meddled(); range(2**40); range(2**70); slice(2**70, None, -1)
    (None,) * 70; np.ones((2, 2))[::-1]; np.array(['a']); np.array([None]); np.float16(1)
    np.uint64(2**64 - 1); Subclass.__new__(Subclass); torch.dtype.__new__(torch.dtype)
    torch.profiler.profile(); (with_grad(1) * 2).grad_fn; timedelta(0); torch.channels_last
""") + [value for values in (*ORDINARY.values(), *EXTREME.values()) for value in values]
