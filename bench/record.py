"""What a run has measured so far, which is saved after each job."""

import json
import sys
import traceback
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path

from results import Row, line

Job = Callable[[], Iterable[Row] | str]  # gives rows, or a finished table


@dataclass
class Record:
    """Each dict has the labels of jobs as its keys."""

    rows: dict[str, list[Row]] = field(default_factory=dict)
    tables: dict[str, str] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)

    @classmethod
    def load(cls, path: Path) -> "Record":
        saved = json.loads(path.read_text(encoding="utf-8"))
        rows = {label: [Row(**row) for row in rows] for label, rows in saved["rows"].items()}
        return cls(rows, saved["tables"], saved["failures"])

    def save(self, path: Path) -> None:
        unfinished = path.with_stem("unfinished")
        unfinished.write_text(json.dumps(vars(self), default=asdict), encoding="utf-8")
        unfinished.replace(path)

    def has(self, label: str) -> bool:
        return bool(self.rows.get(label) or self.tables.get(label))

    def rows_of(self, labels: Iterable[str]) -> list[Row]:
        return [row for label in labels for row in self.rows.get(label, [])]

    def run(self, label: str, job: Job) -> None:
        """Prints the job's outcome, which replaces an earlier one even if it is a failure."""
        for outcomes in (self.rows, self.tables, self.failures):
            outcomes.pop(label, None)
        try:
            if isinstance(result := job(), str):
                self.tables[label] = result
                print(f"\n{result}", flush=True)
            else:
                self.rows[label] = list(result)
                for row in self.rows[label]:
                    print(line(row.cells()), flush=True)
        except Exception as error:
            self.failures[label] = repr(error)
            print(f"Failed: {label}\n{traceback.format_exc()}", file=sys.stderr, flush=True)
