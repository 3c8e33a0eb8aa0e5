"""Every name of op_db is run, in all its variants, unless docs/compatibility.md leaves it out."""

import re
from fnmatch import fnmatch

from torch.testing._internal.common_methods_invocations import op_db

import catalog
from run import COMPATIBILITY


def is_match(entry, pattern):
    return fnmatch(entry.name, pattern) or catalog.full_name(entry) == pattern


def test_only_the_listed_names_are_left_out():
    text = COMPATIBILITY.read_text(encoding="utf-8")
    table = text.partition("## Names that are left out")[2].partition("##")[0]
    patterns = re.findall(r"`([^`]+)`", "".join(re.findall(r"^\|[^|]*", table, re.MULTILINE)))
    run = {catalog.full_name(entry) for entry in catalog.entries()}
    left_out = [entry for entry in op_db if catalog.full_name(entry) not in run]
    unlisted = [x for x in left_out if not any(is_match(x, each) for each in patterns)]
    # Some variants are for other devices alone.
    assert [catalog.full_name(x) for x in unlisted if x.supported_dtypes("cpu")] == []
    assert [each for each in patterns if not any(is_match(x, each) for x in left_out)] == []

    names = {entry.name for entry in catalog.entries()}
    assert f"{len(names)} of the {len({entry.name for entry in op_db})} names" in text
