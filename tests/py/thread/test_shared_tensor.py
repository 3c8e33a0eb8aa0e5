"""Threads that change a tensor while others use it get values or exceptions, never a crash."""

import contextlib
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import c10lite as torch
from support import run_python

IN_USE = "while another thread is using it"

RACE = """
    import copy, itertools, pickle, sys, threading, time, warnings
    import c10lite as torch
    import c10lite.nn.functional as F

    warnings.simplefilter("ignore")
    sys.setswitchinterval(1e-5)
    sizes = itertools.cycle([(3,), (400, 300), (2, 2, 2, 2), (0,), (70_000,)])
    N = 1_000_000
    exec(sys.argv[1])
    deadline, returned = time.monotonic() + 0.4, set()

    def repeat(statement):
        code = compile(statement, statement, "exec")
        while time.monotonic() < deadline:
            try:
                exec(code)
                returned.add(statement)
            except (RuntimeError, IndexError, ValueError):
                pass

    threads = [threading.Thread(target=repeat, args=[each]) for each in sys.argv[2:]]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert returned
"""
READERS = [
    "x.exp(), x.sum(), torch.cat([x, x]), x[..., ::2].clone()",
    "x.shape, x.stride(), x[:2].tolist(), x.numel() < 99 and x.tolist(), repr(x)",
    "x.numpy().sum(), pickle.dumps(x), copy.deepcopy(x), torch.from_dlpack(x).sum()",
]
BACKWARD = "(x * x).sum().backward()"
PLAIN, LEAF = "x = torch.ones(3)", "x = torch.ones(70_000, requires_grad=True)"
LARGE_LEAF = "x = torch.ones(N, requires_grad=True)"
INDEX = "i = torch.zeros(70_000).long(); x = torch.ones(70_000, 2, requires_grad=True)"
UNMAP = "torch.cpu.empty_cache()"
SPOIL_INDEX = "i[-1] = 2**40; i[-1] = 0"

RACES = {
    "out": [PLAIN, "torch.neg(torch.ones(next(sizes)), out=x)", *READERS],
    "data": [PLAIN, *["x.data = torch.ones(next(sizes))"] * 2, *READERS],
    "dtype": [PLAIN, "x.data = x.double(); x.data = x.byte()", *READERS],
    "in-place views": [
        "with torch.inference_mode(): x = torch.ones(70_000)",
        "x.as_strided_([2], [1]); x.unsqueeze_(0); x.as_strided_([70_000], [1])",
        "x.tolist()",
        *READERS,
    ],
    "second __init__": [PLAIN, "x.__init__(*next(sizes))", *READERS],
    "data of a leaf": [
        LEAF,
        "x.data = torch.ones(next(sizes))",
        BACKWARD,
        "x[1:].sum().backward()",
    ],
    "grad": [LEAF, "x.grad = None; x.grad = torch.ones(70_000)", BACKWARD, "repr(x.grad)"],
    "data of a grad": [
        f"{LEAF}; x.grad = torch.ones(70_000)",
        "x.grad.data = torch.ones(1); x.grad.data = torch.ones(70_000)",
        *[BACKWARD] * 2,
    ],
    "data of a grad that requires grad": [
        f"{LARGE_LEAF}; x.grad = torch.ones(N)",
        f"x.grad = torch.ones(N, requires_grad=True); {BACKWARD}",
        f"x.grad.data = torch.empty(N); {UNMAP}",
    ],
    "data of what a hook was given": [
        f"{LARGE_LEAF}; kept = [torch.ones(N)]",
        "y = x.exp(); y.register_hook(lambda g: kept.__setitem__(0, g)); (y * 2).sum().backward()",
        f"kept[0].data = torch.empty(N); {UNMAP}",
    ],
    "data of what a hook gave": [
        f"{LARGE_LEAF}; kept = torch.ones(N)",
        "y = x.exp(); y.register_hook(lambda g: kept); y.sum().backward()",
        f"kept.data = torch.empty(N); {UNMAP}",
    ],
    "data of a function's gradient": [
        f"{LARGE_LEAF}; kept = torch.ones(N)"
        "; own = dict(forward=lambda _, x: x * 1, backward=lambda *_: kept)"
        "; Keeping = type('Keeping', (torch.autograd.Function,), own)",
        "Keeping.apply(x.exp()).sum().backward()",
        f"kept.data = torch.empty(N); {UNMAP}",
    ],
    "item of a list": [
        "items = [torch.ones(N)]",
        "torch.cat(items)",
        f"x = items[0]; items[0] = torch.ones(N); x.data = torch.ones(3); {UNMAP}",
    ],
    "history": [
        LEAF,
        "x.detach_(); x[1:].mul_(torch.ones(1, requires_grad=True)); x.detach_().requires_grad_()",
        "x.register_hook(torch.neg).remove(); x.retain_grad(); x.grad_fn",
        BACKWARD,
    ],
    "data of a base that has no history yet": [
        "x = torch.ones(70_000); weight = torch.ones(1, requires_grad=True)",
        "x.detach_(); x[1:].mul_(weight)",
        "x.data = torch.ones(70_000); x = torch.ones(70_000)",
    ],
    "input of a function": [
        f"{PLAIN}; own = dict(forward=lambda _, *xs: xs[0] * xs[1], backward=lambda *_: None)"
        "; Product = type('Product', (torch.autograd.Function,), own)",
        "Product.apply(torch.ones(1, requires_grad=True), x)",
        "x.__init__(*next(sizes))",
    ],
    "data of what a mode was given or gave": [
        f"{LARGE_LEAF}; kept = [torch.ones(N)]"
        "; keep = lambda value: kept.__setitem__(0, value) or value"
        "; own = dict(__torch_dispatch__=lambda _, op, t, a, k: keep(op(*a, **k)))"
        "; Keeping = type('Keeping', (torch.DispatchMode,), own)",
        f"with Keeping(): {BACKWARD}",
        f"kept[0].data = torch.empty(3); {UNMAP}",
    ],
    "index of a read": [INDEX, SPOIL_INDEX, "x[i]", "x[:, 0].gather(0, i)", "F.embedding(i, x)"],
    "index of a write": [INDEX, SPOIL_INDEX, "x.index_add(0, i, x)", "x.detach()[i] = 1"],
    "class": [
        INDEX,
        SPOIL_INDEX,
        "F.cross_entropy(x, i, x[0].data).backward()",
        "F.nll_loss(x, i)",
    ],
    "positions": [
        "x = torch.ones(70_000, 2); out = x.max(1)",
        "out[1].fill_(2**40)",
        "torch.max(x, 1, out=out)",
    ],
}


@pytest.mark.parametrize("statements", RACES.values(), ids=RACES)
def test_a_race_is_no_crash(statements):
    assert run_python(RACE, args=statements).stderr == ""


@pytest.fixture
def pause_in_op():
    """Has another thread call an op, and stay inside it until the end of the test."""
    inside, release = threading.Event(), threading.Event()

    def kernel(tensors):
        inside.set()
        release.wait()

    def pause(*tensors):
        pool.submit(torch.ops.test.pause, list(tensors))
        inside.wait()

    with torch.library.Library("test", "DEF") as library, torch.ThreadPool(1) as pool:
        library.define("pause(Tensor[] tensors) -> ()")
        library.impl("pause", kernel)
        yield pause
        release.set()


def test_only_a_tensor_that_is_in_use_keeps_its_layout(pause_in_op):
    used, other = torch.empty(0), torch.empty(0)
    pause_in_op(used)
    with pytest.raises(RuntimeError, match=f"neg: .*{IN_USE}"):
        torch.neg(torch.ones(2), out=used)
    with pytest.raises(RuntimeError, match=f"replace_data: .*{IN_USE}"):
        used.data = torch.ones(2)
    assert torch.neg(torch.empty(0), out=used).shape == (0,)
    assert torch.neg(torch.ones(2), out=other).tolist() == [-1, -1]


def test_a_view_in_use_holds_its_base_only_for_autograd(pause_in_op):
    plain, leaf = torch.ones(2), torch.ones(2, requires_grad=True)
    pause_in_op(plain[1:], leaf[1:])
    plain.data = torch.zeros(3)
    assert plain.tolist() == [0, 0, 0]
    with pytest.raises(RuntimeError, match=IN_USE):
        leaf.data = torch.zeros(3)


def test_the_argument_of_a_waiting_task_is_not_in_use():
    x, started, resized = torch.empty(0), threading.Event(), threading.Event()

    def read_later(tensor):
        started.set()
        resized.wait()
        return tensor.tolist()

    with torch.ThreadPool(1) as pool:
        future = pool.submit(read_later, x)
        started.wait()
        try:
            x.data = torch.ones(2)
        finally:
            resized.set()
    assert future.result() == [1, 1]


def test_a_module_that_is_in_use_is_not_half_converted(pause_in_op):
    model = torch.nn.Sequential(torch.nn.Linear(2, 2), torch.nn.Linear(2, 2))
    model(torch.ones(2)).sum().backward()
    pause_in_op(model[1].weight)
    with pytest.raises(RuntimeError, match=IN_USE):
        model.double()
    assert {(p.dtype, p.grad.dtype) for p in model.parameters()} == {(torch.float32,) * 2}


@pytest.mark.parametrize("device", ["cpu", "sim"])
def test_a_hook_may_assign_what_its_own_backward_was_given(device):
    weight = torch.ones(2, device=device, requires_grad=True)
    weight.register_hook(lambda grad: setattr(weight, "data", weight.data - grad))
    (weight * 3).sum().backward(inputs=[weight])
    assert weight.tolist() == [-2, -2]


def test_a_backward_inside_an_addition_to_the_same_gradient_is_refused():
    add = torch.ops.aten.add_

    class Meddling(torch.DispatchMode):
        def __torch_dispatch__(self, op, types, args=(), kwargs=None):
            if op in [getattr(add, name) for name in add.overloads()]:
                with torch.enable_grad():
                    weight.sum().backward()
            return op(*args, **(kwargs or {}))

    weight = torch.ones(2, requires_grad=True)
    weight.grad = torch.zeros(2)
    with pytest.raises(RuntimeError, match="has reached that gradient"), Meddling():
        weight.sum().backward()


def is_in_use(tensor):
    """Whether another thread is refused when it gives the tensor other memory."""
    with ThreadPoolExecutor(1) as pool:
        error = pool.submit(lambda: setattr(tensor, "data", tensor.detach().clone())).exception()
    assert error is None or IN_USE in str(error)
    return error is not None


@pytest.mark.parametrize("device", ["cpu", "sim"])
def test_what_a_mode_has_seen_stays_in_use_to_the_end_of_the_call(device):
    """With the weight on the CPU, backward goes on after the device's worker has finished."""
    seen, verdicts = [], []

    class Keeping(torch.DispatchMode):
        def __torch_dispatch__(self, op, types, args=(), kwargs=None):
            result = op(*args, **kwargs)
            if op.overloadpacket is torch.ops.aten.mul:
                seen.extend([*args, result])
            return result

    weight = torch.ones(2, requires_grad=True)
    weight.register_hook(lambda _: verdicts.extend(map(is_in_use, seen)))
    loss = (weight.to(device) * torch.ones(2, device=device)).sum()
    with Keeping():
        loss.backward()
    assert verdicts == [True] * 3
    assert not any(map(is_in_use, seen))


def test_what_a_kernel_gave_stays_in_use_to_the_end_of_the_call():
    given, verdicts = [], []

    def kernel(x):
        given.append(x.clone())
        return given[-1]

    def inner(x):
        torch.ops.test.step(x)
        verdicts.append(is_in_use(given[0]))

    with torch.library.Library("test", "DEF") as library:
        library.define("step(Tensor x) -> Tensor")
        library.impl("step", kernel)
        library.define("whole(Tensor x) -> ()")
        library.impl("whole", inner)
        torch.ops.test.whole(torch.ones(2))
    assert (verdicts, is_in_use(given[0])) == ([True], False)


def test_a_pickle_has_one_layout_while_the_data_changes():
    statements = [
        PLAIN,
        "x.data = torch.ones(2, 2); x.data = torch.ones(5).long()",
        "try: pickle.loads(pickle.dumps(x))\nexcept ValueError as error: raise SystemError(error)",
        "assert x.tolist() in ([1] * 3, [[1, 1]] * 2, [1] * 5)",
    ]
    assert run_python(RACE, args=statements).stderr == ""


def test_only_one_thread_consumes_a_capsule():
    capsules = [torch.ones(1).__dlpack__() for _ in range(2000)]
    barrier = threading.Barrier(3)

    def consume():
        barrier.wait()
        count = 0
        for capsule in capsules:
            with contextlib.suppress(RuntimeError):
                count += torch.from_dlpack(capsule).numel()
        return count

    with ThreadPoolExecutor(3) as pool:
        counts = [pool.submit(consume) for _ in range(3)]
    assert sum(count.result() for count in counts) == len(capsules)
