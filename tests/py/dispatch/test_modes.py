import pytest

import c10lite as torch
import c10lite.nn.functional as F
from support import run_python


class Log(torch.DispatchMode):
    def __init__(self, calls=None, label=""):
        self.calls, self.label = [] if calls is None else calls, label

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        self.calls.append((self.label + func.__name__, args, kwargs))
        self.result = func(*args, **kwargs)
        return self.result

    def names(self):
        return [name.removesuffix(".default") for name, _, _ in self.calls]


def test_a_mode_sees_the_very_arguments_and_gives_the_very_result():
    x, y = torch.ones(2), torch.ones(2)
    with Log() as log:
        total = x + 2
        assert total is log.result
        torch.cat([x, y])
        torch.add(x, y, alpha=3, out=y)
        x.sum(0, True)
    assert log.names() == ["add", "cat", "add.out", "sum"]
    (_, add_args, add_kwargs), (_, (parts,), _), (_, _, out_kwargs), (_, sum_args, _) = log.calls
    assert add_args[0] is x
    assert (add_args[1:], add_kwargs) == ((2,), {})
    assert list(map(id, parts)) == [id(x), id(y)]
    assert (out_kwargs["alpha"], out_kwargs["out"] is y) == (3, True)
    assert sum_args[1:] == ([0], True)
    assert (y.tolist(), y._version) == ([4, 4], 1)


def test_modes_nest_and_may_replace_an_op():
    class AddAsSub(torch.DispatchMode):
        def __torch_dispatch__(self, func, types, args=(), kwargs=None):
            return torch.sub(*args) if func is torch.ops.aten.add.default else func(*args, **kwargs)

    x, calls = torch.tensor(5), []
    with Log(calls, "outer ") as log, AddAsSub(), Log(calls, "inner "):
        result = x + 1
    assert (result.item(), log.names()) == (4, ["inner add", "outer sub"])


def test_a_mode_may_look_inside_a_composite():
    class Deep(Log):
        def __torch_dispatch__(self, func, types, args=(), kwargs=None):
            with self:
                result = func.decompose(*args, **kwargs)
            if result is NotImplemented:
                return super().__torch_dispatch__(func, types, args, kwargs)
            return result

    x = torch.ones(2, 2)
    with Log() as shallow:
        F.normalize(x)
    with Deep() as deep:
        F.normalize(x)
    assert (shallow.names(), deep.names()) == (["normalize"], ["norm", "clamp", "div"])


def test_a_mode_stays_on_its_thread_unless_the_state_is_carried():
    x = torch.ones(1)
    with Log() as log:
        torch.launch(torch.neg, x).result()
        torch.launch(torch.abs, x, propagate_state=False).result()
        later = torch.propagate_state(torch.exp)
    later(x)
    x.sqrt()
    assert log.names() == ["neg", "exp"]


def test_errors_pass_through_and_leave_the_mode_in_place():
    x = torch.ones(2)
    with Log() as log:
        with pytest.raises(IndexError, match="select: index 5"):
            x.select(0, 5)
        x.neg()
    assert log.names() == ["select", "neg"]
    with torch.DispatchMode(), pytest.raises(NotImplementedError, match="__torch_dispatch__"):
        x.neg()


def test_a_wrong_result_is_refused():
    class Nothing(torch.DispatchMode):
        def __torch_dispatch__(self, func, types, args=(), kwargs=None):
            return None

    with Nothing(), pytest.raises(TypeError, match="ones: the kernel's result 0 must be a Tensor"):
        torch.ones(1)


def on(device):
    x = torch.ones(2, 4, 6, device=device)
    ids = torch.arange(3, device=device)
    return [
        (x.transpose(0, 2) + torch.tensor(1.0)).half() > 2,
        torch.cat([x, x.long()], 1).tril()[:, ids, None],
        F.embedding(ids, x[0]).softmax(-1) @ x.mT,
        F.layer_norm(F.gelu(x), [6]).clone().add_(1).masked_fill(x > 0, 0),
        F.scaled_dot_product_attention(x, x, x[..., :5], is_causal=True),
        F.normalize(F.linear(x, x[0], x[0, :, 0])).permute(2, 0, 1).reshape(-1),
        torch.neg(x, out=torch.empty(0, device=device)),
        x.sum((0, 2), keepdim=True),
        *x.max(1),
    ]


def test_the_meta_device_gives_the_layouts_that_the_cpu_does():
    for meta, real in zip(on("meta"), on("cpu"), strict=True):
        assert (meta.is_meta, meta.data_ptr()) == (True, 0)
        assert (meta.shape, meta.stride(), meta.dtype) == (real.shape, real.stride(), real.dtype)


def test_meta_tensors_take_no_memory_and_cannot_be_read():
    huge = torch.ones(1 << 30, 1 << 20, device="meta")
    assert repr(huge.T @ huge) == "tensor(..., device='meta', size=(1048576, 1048576))"
    for read in (huge.cpu, huge.tolist, huge.sum().item):
        with pytest.raises(NotImplementedError, match="meta tensor has no data"):
            read()
    with pytest.raises(RuntimeError, match="same device, but found meta and cpu"):
        huge + torch.ones(1)
    with pytest.raises(RuntimeError, match="do not broadcast"):
        huge + huge.T
    with pytest.raises(RuntimeError, match="cannot be expanded"):
        huge.copy_(torch.ones(3))


def test_reading_values_is_not_changed_by_a_mode():
    class Halve(torch.DispatchMode):
        def __torch_dispatch__(self, func, types, args=(), kwargs=None):
            return func(*args, **kwargs).half()

    x = torch.full((2, 2), 1e6)
    with Halve():
        assert x.numpy().tolist() == x.tolist() == [[1e6, 1e6]] * 2


def test_a_mode_sees_the_very_objects_however_they_reach_the_op():
    x, index, weight = torch.ones(2, 2), torch.tensor([1]), torch.nn.Parameter(torch.ones(2, 2))
    with Log() as log:
        x[(index,)]
        F.linear(x, weight)
        snapshot = torch.ThreadLocalState()
    late = torch.ones(1)
    torch.launch(snapshot(torch.neg), late).result()
    indexed, linear, negated = (args for _, args, _ in log.calls)
    assert list(map(id, [indexed[0], *indexed[1], *linear, *negated])) == list(
        map(id, [x, index, x, weight, late])
    )


def test_a_mode_that_has_gone_leaves_no_cost_behind():
    run_python("""
        import gc, types
        import c10lite as torch

        class Mode(torch.DispatchMode):
            def __torch_dispatch__(self, func, types, args, kwargs):
                return func(*args, **kwargs)

        x = torch.ones(1)
        for _ in range(3):
            with Mode():
                assert isinstance(torch.Tensor._handle, property)
                x.neg()
            gc.collect()  # any call lets the interpreter drop what C has let go of
            x.neg()
            assert isinstance(torch.Tensor._handle, types.MemberDescriptorType)
    """)
