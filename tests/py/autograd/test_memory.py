import pytest

from support import run_python

# In a new process, since free memory from other tests would hide a leak.
TRAINING = """
    import ctypes, gc, pathlib, re
    import c10lite as torch
    import c10lite.nn.functional as F

    gc.disable()
    torch.manual_seed(0)
    table, weight = (torch.randn(8, 8, requires_grad=True) for _ in range(2))
    optimizer = torch.optim.AdamW([table, weight], lr=0.01)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, 40_000)

    def step():
        ids = torch.randint(8, (2, 4))
        x = F.embedding(ids, table)
        x = x + F.scaled_dot_product_attention(x, x, x, is_causal=True)
        logits = F.linear(F.gelu(F.layer_norm(x, [8])), weight)
        loss = F.cross_entropy(logits.view(-1, 8), ids.view(-1))
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_([table, weight], 1.0)
        optimizer.step()
        schedule.step()
        return loss

    def resident_bytes():
        torch.cpu.empty_cache()  # gives back the heap's free pages, over which malloc wanders
        # The counts in statm and status can lag behind.
        rollup = pathlib.Path("/proc/self/smaps_rollup").read_text()
        return 1024 * int(re.search(r"Anonymous: *([0-9]+)", rollup)[1])

    def growth_over(count, work):
        before = resident_bytes()
        for _ in range(count):
            work()
        return resident_bytes() - before

    def growth(work):
        # A leak shows in each stretch, and a table of the interpreter that doubles only in one.
        growth_over(200, work)
        return min(growth_over(10_000, work) for _ in range(2))

    first = step().item()
    malloc = ctypes.CDLL(None).malloc
    print(growth(step), growth(lambda: malloc(32)))
    assert step().item() < first / 10
"""
FLAT_BYTES = 64 << 10


@pytest.mark.uninstrumented("ASan keeps freed memory")
def test_resident_memory_is_flat_over_10000_steps():
    training, small_leak = map(int, run_python(TRAINING).stdout.split())
    assert training <= FLAT_BYTES
    assert small_leak > FLAT_BYTES, "the measure cannot see a leak of 32 bytes a step"
