"""A file past a limit is refused before it is read or copied."""

import pytest

from safetensors_writer import pack
from support import run_python

LIMIT = 10**8

# There is room to map the file, and for 16 MB more.
OPEN_UNDER_A_CAP = """
    import re, resource, sys
    from pathlib import Path

    import c10lite as torch
    from c10lite.safetensors import load_file

    def used(kind):
        status = Path("/proc/self/status").read_text()
        return 1024 * int(re.search(rf"{kind}:\\s*(\\d+)", status)[1])

    path, room = sys.argv[1], 16 << 20
    cap = used("VmSize") + int(sys.argv[2]) + room
    resource.setrlimit(resource.RLIMIT_AS, (cap, resource.RLIM_INFINITY))
    peak = used("VmHWM")
    try:
        load_file(path)
    except (torch.FormatError, MemoryError) as error:
        print(error)
    assert used("VmHWM") < peak + room
"""


def one_tensor(shape, end):
    return pack({"a": {"dtype": "U8", "shape": shape, "data_offsets": [0, end]}})


def refusal(path, start, size, room_to_map):
    with open(path, "wb") as file:
        file.write(start)
        file.truncate(size)
    message = run_python(OPEN_UNDER_A_CAP, args=[path, room_to_map]).stdout
    path.unlink()
    return message


@pytest.mark.parametrize(
    ("name", "start", "message"),
    [
        ("long.safetensors", (LIMIT + 1).to_bytes(8, "little"), "over the limit of 100 MB"),
        ("long.json", b'{"weight_map":', "over the limit of 100 MB"),
        ("deep.safetensors", pack(b'{"a":{"x":' + b"[" * 10**6), "more than 64 levels"),
        ("dimensions.safetensors", one_tensor([1] * 10**6, 1), "more than 64 dimensions"),
        ("bytes.safetensors", one_tensor([2**32, 2**32], 0), "overflows"),
        ("claim.safetensors", one_tensor([2**60], 2**60), "cut short"),
    ],
    ids=["header", "index", "depth", "dimensions", "bytes", "claim"],
)
def test_past_a_limit(tmp_path, name, start, message):
    assert message in refusal(tmp_path / name, start, 2 * LIMIT, room_to_map=2 * LIMIT)


def test_a_sound_file_that_is_too_large_to_map(tmp_path):
    start = one_tensor([LIMIT], LIMIT)
    message = refusal(tmp_path / "large.safetensors", start, len(start) + LIMIT, room_to_map=0)
    assert "cannot map the file" in message
