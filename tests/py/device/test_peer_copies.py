"""Which way a copy between two GPUs takes, and what else the host's CUDA runtime watches for."""

import pytest

from host_cuda import ON_HOST, PREAMBLE, needs_toolkit
from support import run_python

pytestmark = needs_toolkit

COPIES = """
    x = torch.arange(6.0, device="cuda:0").view(2, 3)
    whole = torch.zeros(3, 4, dtype=torch.float16, device="cuda:1")
    whole[:, ::2] = x.T
    back = x.to("cuda:1").to("cuda:0", torch.int64)
    assert host.host_cuda_last_error() == 0
    print(host.host_cuda_bytes_to_host())
    assert whole.tolist() == [[0, 0, 3, 0], [1, 0, 4, 0], [2, 0, 5, 0]]
    assert back.tolist() == [[0, 1, 2], [3, 4, 5]]
    """


@pytest.mark.parametrize(
    ("machine", "bytes_to_host"), [("", 0), ("no_peer_access", 72), ("too_many_peers", 72)]
)
def test_copies_go_through_the_host_only_without_peer_access(machine, bytes_to_host):
    settings = {**ON_HOST, "C10LITE_HOST_CUDA": machine, "C10LITE_FALLBACK": "error"}
    assert int(run_python(PREAMBLE + COPIES, env=settings).stdout) == bytes_to_host


def test_another_library_may_have_enabled_peer_access():
    enable = "assert host.host_cuda_enable_peer(0, 1) == host.host_cuda_enable_peer(1, 0) == 0"
    assert int(run_python(PREAMBLE + enable + COPIES, env=ON_HOST).stdout) == 0


@pytest.mark.parametrize(
    "use",
    [
        "torch.empty(30 << 20, device='cuda:1')",
        "torch.empty(1000).pin_memory()",
        "torch.cuda.empty_cache(); torch.cuda.current_stream().query()",
    ],
)
def test_the_host_runtime_refuses_to_allocate_or_free_while_a_stream_is_held(use):
    code = f"""
    flag = torch.zeros((), dtype=torch.int32).pin_memory()
    torch.empty(1).pin_memory()
    torch.ops.cuda.hold(flag, "cuda")
    with pytest.raises(RuntimeError, match="while a stream is held"):
        {use}
    flag.fill_(1)
    """
    run_python(PREAMBLE + code, env=ON_HOST)
