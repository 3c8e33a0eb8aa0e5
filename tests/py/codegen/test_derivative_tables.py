import re
import tomllib

from support import ROOT

LIBRARY = ROOT / "libc10lite"


def read(path):
    return tomllib.loads(path.read_text(encoding="utf-8"))


def listed_tables(folder):
    """Those that the build lists, so that one which it forgets counts for nothing."""
    for listing in (LIBRARY / "src" / folder).rglob("meson.build"):
        for name in re.findall(r"'(\w+\.toml)'", listing.read_text()):
            yield read(listing.parent / name)


def identifiers_of_ops():
    """But for those with a body, whose steps are differentiated."""
    tables = listed_tables("ops")  # those of ATen's spellings may have no rows
    rows = [row for table in tables for row in table.get("op", []) if "body" not in row]
    return {row["schema"].split("(")[0].strip().replace(".", "_").lower() for row in rows}


def identifiers_with_derivatives():
    found = set()
    for table in listed_tables("autograd/derivatives"):
        table.pop("define", None)
        table.pop("in_c", None)
        found.update(table.pop("composite", []), table.pop("constant", []), table)
    return found


def test_only_backward_kernels_and_optimizer_steps_lack_a_derivative():
    lacking = identifiers_of_ops() - identifiers_with_derivatives()
    others = {name for name in lacking if not name.endswith("_grad") and "_backward" not in name}
    assert others == {"adam_step_", "sgd_step_"}
