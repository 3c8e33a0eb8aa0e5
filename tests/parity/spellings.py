"""The overloads of ATen that a program can reach, as the generator resolves them."""

from aten_lines import resolve
from op_table import load_table
from support import ROOT

TABLE = load_table(sorted((ROOT / "libc10lite/src/ops").rglob("*.toml")))
_SPELLINGS = resolve(TABLE)
REACHABLE = _SPELLINGS.lines | _SPELLINGS.own


def stem(name):
    """What an overload shares with its in-place and out forms: "and" for "__iand__.Scalar"."""
    name = name.partition(".")[0]
    return name.removeprefix("__i").strip("_") if name.startswith("__") else name.rstrip("_")
