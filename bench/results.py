"""Measurements, their targets, and the tables and the chart that show them."""

import importlib
import re
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

PEERS = {
    "torch": "PyTorch",
    "numpy": "NumPy",
    "onnxruntime": "ONNX Runtime",
    "llama_cpp_python": "llama.cpp",
}


@dataclass(frozen=True)
class Group:
    title: str
    beside: str
    mean: float = 0  # the target for the geometric mean
    least: float = 0  # and for each case


GROUPS = {
    "from C": Group("Add of 16 floats from C", "libtorch", least=8),
    "small": Group("Small ops from Python", "PyTorch", 1.5, 1),
    "fork-join": Group("Fork-join", "libgomp or pthreadpool", least=3),
    "kernels": Group("Elementwise, reductions and copies", "PyTorch or NumPy", 1.5, 0.9),
    "matmul": Group("Matmul", "PyTorch or NumPy", 1.1, 0.9),
    "peak": Group("Matmul of 1024³", "the FMA peak", least=0.85),
    "bandwidth": Group("One row times bfloat16", "read bandwidth", least=0.85),
    "more": Group("Special functions, scans, searches and other layers", "PyTorch", 1, 0.5),
    "linalg": Group("Factorizations and solvers", "PyTorch", 1, 0.5),
    "cliffs": Group("Unusual dtypes, layouts and calls", "PyTorch", least=0.7),
    "spectral": Group("Fourier transforms", "PyTorch or NumPy", least=0.7),
    "layers": Group("Attention and conv2d", "PyTorch", least=1),
    "loading": Group("An epoch of a DataLoader", "PyTorch", least=1),
    "programs": Group("Whole programs", "PyTorch", least=1.3),
    "exported": Group("Exported encoders and image models", "ONNX Runtime", 1.2, 1),
    "exported, int8": Group("MiniLM with int8 weights", "ONNX Runtime", 1.2, 1),
    "decoder": Group("SmolLM2-135M in float32, int8 and int4", "llama.cpp", 1.3, 1),
    "decoding": Group("Its decoding", "read bandwidth", least=0.7),
    "first result": Group("From process start to a first result", "ONNX Runtime", least=3),
    "node": Group("Overhead of a program's node", "200 ns", least=1),
    "scaling": Group("A second thread, idle machine", "one thread", least=1.5),
    "scaling, busy": Group("A second thread, one core busy", "one thread", least=0.8),
    "import": Group("Import, time", "PyTorch", least=40),
    "import memory": Group("Import, memory", "PyTorch", least=10),
    "libraries": Group("Libraries on the stand-in: encode and generate", "PyTorch", least=1.2),
    "libraries, start": Group("Their start, to a first embedding", "PyTorch", least=1.5),
    "libraries, memory": Group("Their peak memory", "PyTorch", least=1.67),
    "libraries, size": Group("Their environment's size", "PyTorch"),
    "all-reduce": Group("All-reduce from C, 2 ranks", "Open MPI", least=1.5),
    "all-reduce, Python": Group("All-reduce from Python, 2 ranks", "Gloo", least=20),
}


@dataclass(frozen=True)
class Row:
    """What each side took in each round."""

    group: str
    name: str
    threads: int
    ours: Sequence[float]
    peer: str
    theirs: Sequence[float]
    unit: str = "s"

    @property
    def ratios(self) -> list[float]:
        return sorted(peer / own for own, peer in zip(self.ours, self.theirs, strict=True))

    @property
    def ratio(self) -> float:
        return statistics.median(self.ratios)

    def cells(self) -> list[str]:
        ours, theirs = (amount(statistics.median(x), self.unit) for x in (self.ours, self.theirs))
        spread = f"{self.ratios[0]:.2f} to {self.ratios[-1]:.2f}"
        peer = f"{PEERS.get(self.peer, self.peer)}, {theirs}"
        return [
            f"{self.group}: {self.name}",
            str(self.threads),
            ours,
            peer,
            f"{self.ratio:.2f}",
            spread,
        ]


ROW_HEADER = ["Case", "Threads", "c10lite", "Beside", "Ratio", "Spread"]


def amount(value: float, unit: str) -> str:
    for prefix in ("", "m", "µ", "n") if unit == "s" else ("",):
        if value >= 1 or prefix == "n" or unit != "s":
            break
        value *= 1000
    return f"{value:.3g} {prefix}{unit}" if value < 999 else f"{value:.0f} {prefix}{unit}"


def line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def table(header: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    return "\n".join([line(header), "|---" * len(header) + "|", *map(line, lines)])


def by_group(rows: Sequence[Row]) -> dict[Group, list[Row]]:
    found = {group: [row for row in rows if row.group == key] for key, group in GROUPS.items()}
    return {group: members for group, members in found.items() if members}


def summary(rows: Sequence[Row]) -> str:
    lines = []
    for group, members in by_group(rows).items():
        ratios = [row.ratio for row in members]
        mean, least = statistics.geometric_mean(ratios), min(ratios)
        wanted = {"mean": group.mean, "each": group.least}
        target = ", ".join(f"{kind} {value}" for kind, value in wanted.items() if value)
        verdict = "Yes" if mean >= group.mean and least >= group.least else "**No**"
        figures = [
            str(len(ratios)),
            f"{mean:.2f}",
            f"{least:.2f}",
            target,
            verdict if target else "",
        ]
        lines.append([group.title, group.beside, *figures])
    return table(["Work", "Beside", "Cases", "Geometric mean", "Lowest", "Target", "Met"], lines)


def misses(rows: Sequence[Row]) -> str:
    return table(ROW_HEADER, [row.cells() for row in rows if row.ratio < GROUPS[row.group].least])


def draw_chart(rows: Sequence[Row], path: Path) -> None:
    pyplot = importlib.import_module("matplotlib.pyplot")
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "c10lite"})
    groups = by_group(rows)
    figure, axes = pyplot.subplots(figsize=(9, 0.32 * len(groups) + 1), layout="constrained")
    for place, members in enumerate(groups.values()):
        ratios = [row.ratio for row in members]
        axes.plot(ratios, [place] * len(ratios), "o", color="tab:blue", alpha=0.4)
    targets = [(group.least, place) for place, group in enumerate(groups) if group.least]
    axes.plot(*zip(*targets, strict=True), "|", color="tab:red", markersize=14, label="Target")
    axes.axvline(1, color="gray", linewidth=1)
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter("{x:g}x")
    axes.set_xlabel("c10lite's advantage; each dot is a case")
    axes.set_yticks(range(len(groups)), [f"{x.title}, beside {x.beside}" for x in groups])
    axes.invert_yaxis()
    axes.legend()
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def fill_page(page: Path, parts: dict[str, str]) -> None:
    """Each part replaces what lies between <!-- NAME --> and <!-- end -->."""
    text = page.read_text(encoding="utf-8")
    text = re.sub(
        r"<!-- (\w+) -->.*?<!-- end -->",
        lambda found: f"<!-- {found[1]} -->\n{parts[found[1]]}\n<!-- end -->",
        text,
        flags=re.DOTALL,
    )
    page.write_text(text, encoding="utf-8")
