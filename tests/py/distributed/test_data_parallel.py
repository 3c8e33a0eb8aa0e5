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


@layouts(2, "ab")
def test_a_bucket_is_averaged_while_backward_goes_on(layout):
    program = """
    join()
    layers = [torch.nn.Linear(1, 1, bias=False) for _ in range(2)]
    model = torch.nn.Sequential(*layers)
    model = torch.nn.parallel.DistributedDataParallel(model, bucket_cap_mb=1e-6)

    # Backward stops between the layers until the last one's bucket has been exchanged.
    started, all_reduce = [], dist.all_reduce
    dist.all_reduce = lambda *a, **k: started.append(all_reduce(*a, **k)) or started[-1]
    def await_first_bucket(grad):
        [work] = started
        while not work.is_completed():
            time.sleep(0.01)
    layers[0].weight.register_hook(await_first_bucket)
    model(torch.tensor([rank + 1.0])).backward()
    assert len(started) == 2
    for layer, other in (layers, layers[::-1]):
        torch.testing.assert_close(layer.weight.grad, 1.5 * other.weight)

    # An idle model changes nothing. Beside one in use, it takes the promise of a static graph.
    another = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(1, 1))
    started.clear()
    model(torch.ones(1)).backward()
    another(torch.ones(1))
    model._set_static_graph()
    started.clear()
    model(torch.ones(1)).backward()
    assert len(started) == 2
    """
    run_ranks(program, layout)


def test_a_gradient_that_changes_after_its_bucket_has_started_is_averaged_again():
    program = """
    from c10lite.utils.checkpoint import checkpoint
    join()

    class Model(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.first, self.shared = (torch.nn.Parameter(torch.ones(())) for _ in range(2))

        def forward(self, x, nests):
            x = x * self.first
            if nests:
                return checkpoint(lambda x: x * self.shared, x, use_reentrant=True) * self.shared
            return x * self.shared

    model = torch.nn.parallel.DistributedDataParallel(inner := Model(), bucket_cap_mb=1e-6)
    model(rank + 1, True).backward()
    assert (inner.first.grad, inner.shared.grad) == (1.5, 3)

    def fail(grad):
        raise KeyError
    with inner.first.register_hook(fail), pytest.raises(KeyError):
        model(rank + 1, False).backward()
    model.zero_grad()
    inner.shared.register_post_accumulate_grad_hook(lambda p: p.grad.square_() is None or None)
    model(rank + 1, False).backward()
    assert (inner.first.grad, inner.shared.grad) == (1.5, 2.5)
    """
    run_ranks(program, 2)


def test_two_models_whose_ranks_use_different_parameters():
    program = """
    join()

    class Model(torch.nn.Module):
        def __init__(self, skipping_rank):
            super().__init__()
            self.always, self.maybe = (torch.nn.Parameter(torch.ones(())) for _ in range(2))
            self.skips = rank == skipping_rank

        def forward(self, x):
            return x * self.always * (1 if self.skips else self.maybe)

    wrap = torch.nn.parallel.DistributedDataParallel
    for finds in (True, False):
        first, second = (wrap(Model(skipping), find_unused_parameters=finds) for skipping in (0, 1))
        second(first(rank + 1)).backward()
        assert [p.grad for p in (*first.parameters(), *second.parameters())] == [1.5, 1, 1.5, 0.5]
    """
    run_ranks(program, 2)


def test_an_unused_parameter_does_not_reorder_buckets_and_sync_batch_norm():
    program = """
    join()

    class Model(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.first, self.norm = torch.nn.Linear(1, 1), torch.nn.SyncBatchNorm(1)
            self.head = torch.nn.Linear(1, 1)

        def forward(self, x):
            x = self.norm(self.first(x))
            return (self.head(x) if rank else x).sum()

    wrap = torch.nn.parallel.DistributedDataParallel
    model = wrap(Model(), bucket_cap_mb=1e-6, find_unused_parameters=True)
    model(torch.randn(4, 1)).backward()
    assert model.module.head.bias.grad == 2
    """
    run_ranks(program, 2)


def test_pytorchs_arguments_ignored_tensors_and_what_is_refused():
    program = """
    import copy
    from c10lite.nn.parallel import DistributedDataParallel
    join()
    layer = torch.nn.BatchNorm1d(1)
    torch.nn.init.constant_(layer.bias, rank)
    own = ["bias", "running_mean"]
    DistributedDataParallel._set_params_and_buffers_to_ignore_for_model(layer, own)
    model = DistributedDataParallel(layer, None, None, 0, True, True, dist.new_group())
    assert model.device == torch.device("cpu")
    for _ in range(2):
        (model(torch.full((2, 1), float(rank))).sum() * rank).backward()
    assert (layer.bias, layer.bias.grad) == (rank, 4 * rank)
    assert layer.running_mean.item() == pytest.approx(0.19 * rank)
    with pytest.raises(RuntimeError, match="only one of the default process group"):
        copy.deepcopy(model)
    for missing in (model.join, lambda: model.register_comm_hook(None, print)):
        with pytest.raises(NotImplementedError, match="has no"):
            missing()
    """
    run_ranks(program, 2)


def test_the_state_that_release_0_1_0_pickled_opens_and_trains():
    program = """
    join()
    layer = torch.nn.Linear(1, 1)
    state = torch.nn.ModuleDict({"module": layer}).__getstate__() | {
        "broadcast_buffers": True,
        "process_group": None,
        "bucket_bytes_cap": 2**20,
        "require_backward_grad_sync": True,
        "_buffers_may_differ": False,
        "_is_syncing": False,
        "_trained": list(layer.parameters()),
    }
    model = object.__new__(torch.nn.parallel.DistributedDataParallel)
    model.__setstate__(state)
    model(torch.tensor([rank + 1.0])).backward()
    assert layer.weight.grad == 1.5
    """
    run_ranks(program, 2)


def test_device_ids_move_the_inputs_and_a_subgroup_has_its_own_first_rank():
    program = """
    from c10lite.nn.parallel import DistributedDataParallel
    join()
    pair = dist.new_group([1, 2])
    layer = torch.nn.Linear(1, 1, device=f"sim:{rank % 2}")
    torch.nn.init.constant_(layer.weight, rank)
    for wrong in ([1 - rank % 2], [0, 1], ["cpu"]):
        with pytest.raises(ValueError, match="device_ids must be None or name the one"):
            DistributedDataParallel(layer, wrong)
    if rank > 0:
        model = DistributedDataParallel(layer, [rank % 2], rank % 2, process_group=pair)
        model(input=torch.tensor([float(rank)])).backward()
        assert (layer.weight.item(), layer.weight.grad.item()) == (1, 1.5)
    """
    run_ranks(program, 3)


def test_sync_batch_norm_follows_one_process_with_the_whole_batch():
    program = """
    import copy
    join()
    torch.manual_seed(0)
    alone = torch.nn.Sequential(torch.nn.Conv1d(2, 3, 1), torch.nn.BatchNorm1d(3)).double()
    shared = torch.nn.SyncBatchNorm.convert_sync_batchnorm(copy.deepcopy(alone))
    shared = torch.nn.parallel.DistributedDataParallel(shared)
    x, weights = torch.randn(5, 2, 4).double() + 1000, torch.randn(5, 3, 4)
    own = [slice(0, 4), slice(4, 5), slice(5, 5)][rank]
    expected, output = alone(x), shared(x[own])
    torch.testing.assert_close(output, expected[own])
    (expected * weights).sum().backward()
    (3 * output * weights[own]).sum().backward()
    torch.testing.assert_close(shared.module.state_dict(), alone.state_dict())
    torch.testing.assert_close(*([p.grad for p in m.parameters()] for m in (shared, alone)))
    if rank == 0:  # it then needs no other rank
        torch.testing.assert_close(shared.module.eval()(x), alone.eval()(x))
    """
    run_ranks(program, 3)


def test_gradients_pass_through_collectives():
    program = """
    from c10lite.distributed.nn.functional import all_gather, all_reduce
    join()
    x = torch.tensor(rank + 1.0, requires_grad=True)
    first, second = all_gather(x)
    (first * second * (rank + 1) + all_reduce(x).square()).backward()
    assert x.grad == 3 * (2 - rank) + 12
    """
    run_ranks(program, 2)
