import re
import tomllib

from support import ROOT

LIBRARY = ROOT / "libc10lite"


def read(path):
    return tomllib.loads(path.read_text(encoding="utf-8"))


def identifiers_of_ops():
    rows = [row for path in (LIBRARY / "src" / "ops").glob("*.toml") for row in read(path)["op"]]
    return {row["schema"].split("(")[0].strip().replace(".", "_") for row in rows}


def identifiers_with_derivatives():
    """Of the tables that the build lists, so that one which it forgets counts for nothing."""
    listed = re.search(
        r"derivative_families = \[(.*?)\]", (LIBRARY / "meson.build").read_text(), re.S
    )
    found = set()
    for family in re.findall(r"\w+", listed[1]):
        table = read(LIBRARY / "src" / "autograd" / "derivatives" / f"{family}.toml")
        table.pop("define", None)
        found.update(table.pop("composite", []), table.pop("constant", []), table)
    return found


def test_only_backward_kernels_and_optimizer_steps_lack_a_derivative():
    lacking = identifiers_of_ops() - identifiers_with_derivatives()
    assert {name for name in lacking if "_backward" not in name} == {"adam_step_", "sgd_step_"}
