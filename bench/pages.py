"""Writes a run's results into docs/performance.md and the README."""

import re
from collections.abc import Sequence
from pathlib import Path

import charts
import results
from record import Record


def fill(page: Path, parts: dict[str, str]) -> None:
    """Each part replaces what lies between <!-- NAME --> and <!-- end -->."""
    text = page.read_text(encoding="utf-8")
    for name, part in parts.items():
        found = re.search(rf"<!-- {name} -->(.*?)<!-- end -->", text, re.DOTALL)
        if not found:
            raise ValueError(f"{page} lacks <!-- {name} --> or its <!-- end -->")
        text = f"{text[: found.start(1)]}\n{part}\n{text[found.end(1) :]}"
    page.write_text(text, encoding="utf-8")


def fill_tables(root: Path, record: Record, labels: Sequence[str]) -> None:
    rows = record.rows_of(labels)
    parts = {
        "summary": results.summary(rows),
        "misses": results.misses(rows),
        "memory": results.programs(rows),
        **{
            x: record.tables.get(f"{x}:", "Not measured.") for x in ("accuracy", "sizes", "machine")
        },
    }
    headline = results.headline(rows)
    if missing := [label.rstrip(":") for label in labels if not record.has(label)]:
        warning = (
            f"**{len(missing)} of the benchmark's {len(labels)} parts failed or did not run.**"
        )
        parts["summary"] += f"\n\n{warning} The figures lack: {'; '.join(missing)}."
        headline += f"\n\n{warning}"
    fill(root / "docs/performance.md", parts)
    fill(root / "README.md", {"headline": headline})


def rewrite(root: Path, record: Record, labels: Sequence[str]) -> None:
    """Shows the jobs of those labels, and no others that the record has."""
    charts.draw_cases(record.rows_of(labels), root / "docs/performance.svg")
    charts.draw_headline(record.rows_of(labels), root / "docs/headline.svg")
    fill_tables(root, record, labels)
