from ranks import layouts, run_ranks
from support import ROOT


@layouts(2, "ab")
def test_the_demo_model_follows_one_process_with_the_whole_batch(layout):
    program = f"""
    sys.path.insert(0, {str(ROOT / "examples" / "char_model")!r})
    from model import Sizes
    from train import Recipe, Trainer
    join()
    text = "the quick brown fox jumps over the lazy dog. " * 20
    alone, shared = (Trainer(text, Sizes(), Recipe(steps=20, batch=4)) for _ in range(2))
    with torch.no_grad():
        next(shared.model.parameters()).add_(rank)
    shared.model = torch.nn.parallel.DistributedDataParallel(shared.model, bucket_cap_mb=0.1)
    draw = shared.draw_batch
    shared.draw_batch = lambda: [x.chunk(2)[rank] for x in draw()]
    expected = torch.tensor([alone.step() for _ in range(20)])
    losses = torch.tensor([shared.step() for _ in range(20)])
    dist.all_reduce(losses, dist.ReduceOp.AVG)
    torch.testing.assert_close(losses, expected, rtol=1e-4, atol=0)
    assert expected[-1] < expected[0] / 2
    from collective_cases import all_equal
    assert all(all_equal(p.detach()) for p in shared.model.parameters())
    """
    run_ranks(program, layout)


def test_gradients_are_averaged_however_backward_reaches_the_parameters():
    program = """
    from types import SimpleNamespace
    join()

    class Model(torch.nn.Linear):
        def forward(self, x):
            return SimpleNamespace(loss=super().forward(x).sum())

    model = torch.nn.parallel.DistributedDataParallel(Model(1, 1))
    weight, x = model.module.weight, torch.tensor([rank + 1.0], requires_grad=True)
    def check(expected):
        assert weight.grad.item() == expected
        model.zero_grad()

    (weight.sum() + model(x).loss).backward()
    check(2.5)
    model(x).loss.backward(inputs=[weight])
    check(1.5)
    (slope,) = torch.autograd.grad(model(x).loss, x, create_graph=True)
    (slope * x).backward()
    check(1.5)
    if rank == 0:  # neither of these stores a parameter's gradient, so no rank waits
        torch.autograd.grad(model(x).loss, weight)
        model(x).loss.backward(inputs=[x])
    dist.barrier()
    """
    run_ranks(program, 2)


def test_unused_parameters_accumulation_buffers_and_nested_outputs():
    program = """
    import copy
    from c10lite import nn
    from c10lite.nn.parallel import DistributedDataParallel
    join()

    class Model(nn.Module):
        def __init__(self):
            super().__init__()
            self.always, self.once, self.never = (nn.Parameter(torch.ones(())) for _ in range(3))
            self.wide = nn.Parameter(torch.ones((), dtype=torch.float64))
            self.register_buffer("calls", torch.tensor(10 * rank))

        def forward(self, x):
            self.calls += 1 + rank
            return {"y": [self.always * self.wide * x * (self.once if rank else 1)], "name": "y"}

    model = DistributedDataParallel(inner := Model())
    assert inner.calls == 0 and "module.always" in model.state_dict()
    with model.no_sync():
        model(rank + 1)["y"][0].backward()
    assert inner.always.grad == rank + 1
    (model(rank + 1)["y"][0] + model(10)["y"][0]).backward()
    assert (inner.always.grad, inner.wide.grad, inner.once.grad) == (13, 13, 7)
    assert inner.never.grad is None and inner.calls == 3 + rank

    model = copy.deepcopy(model)
    for _ in range(2):
        model.zero_grad()
        model(4 * rank)["y"][0].backward()
        assert model.module.always.grad == 2
    with pytest.raises(RuntimeError, match="of rank 1 differ"):
        DistributedDataParallel(nn.Linear(2 + rank, 3 - rank, bias=False))
    """
    run_ranks(program, 2)


def test_sync_batch_norm_refuses_to_train_on_one_ranks_statistics():
    program = """
    join()
    norm, x = torch.nn.SyncBatchNorm(2), torch.randn(3, 2)
    with pytest.raises(NotImplementedError, match="several ranks"):
        norm(x)
    assert norm.eval()(x).shape == x.shape
    """
    run_ranks(program, 2)
