"""How the benchmark keeps its results and shows them. Nothing is timed here."""

import shutil

import pytest

from support import ROOT

with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(ROOT / "bench")
    import pages
    import results
    from record import Record


def row(group, name, ratio):
    return results.Row(group, name, 2, [1.0, 2.0], "torch", [ratio, 2 * ratio])


def fails():
    yield row("small", "half done", 1)
    raise EOFError("the worker died")


def test_a_failure_replaces_only_its_own_result(tmp_path):
    record = Record()
    record.run("kept", lambda: [row("small", "add", 2)])
    record.run("sizes:", lambda: "a table")
    record.run("lost", lambda: [row("small", "sum", 3)])
    record.run("lost", fails)
    record.save(tmp_path / "results.json")
    assert Record.load(tmp_path / "results.json") == Record(
        {"kept": [row("small", "add", 2)]},
        {"sizes:": "a table"},
        {"lost": "EOFError('the worker died')"},
    )
    record.run("lost", lambda: [row("small", "sum", 4)])
    assert record.has("lost")
    assert not record.failures


def test_every_loss_and_every_miss_is_listed():
    losses, misses = results.misses(
        [
            row("kernels", "meets its target", 0.95),
            row("import", "wins", 30),
            row("kernels", "fine", 1),
        ]
    ).split("</details>", 1)
    assert "meets its target" in losses
    assert "wins" in misses
    assert "fine" not in losses + misses


def test_the_pages_show_the_given_jobs_and_name_those_missing(tmp_path):
    (tmp_path / "docs").mkdir()
    page = shutil.copy(ROOT / "docs/performance.md", tmp_path / "docs/performance.md")
    readme = tmp_path / "README.md"
    readme.write_text("before <!-- headline -->stale<!-- end --> after")
    rows = [row("programs", "a", 2), row("programs", "b", 8)]
    record = Record({"ours": rows, "a user's": [row("programs", "c", 0.5)]})
    pages.fill_tables(tmp_path, record, ["ours", "import:"])
    for text in (readme.read_text("utf-8"), page.read_text("utf-8")):
        assert "| PyTorch | 2 | 4.00 | 2.00 |" in text
        assert "1 of the benchmark's 2 parts failed" in text
    assert "The figures lack: import." in page.read_text("utf-8")
    assert "stale" not in readme.read_text("utf-8")
    assert readme.read_text("utf-8").endswith("<!-- end --> after")
