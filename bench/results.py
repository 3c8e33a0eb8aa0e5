"""Measurements, their targets, and the tables that show them."""

import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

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
    "programs": Group("Whole programs: training and inference", "PyTorch", least=1.3),
    "programs, memory": Group("Whole programs: peak memory above the imports", "PyTorch"),
    "from C": Group("Add of 16 floats from C", "libtorch", least=8),
    "small": Group("Ops on 16 floats from Python", "PyTorch", 1.5, 1),
    "kernels": Group(
        "Elementwise, reductions and copies, 64K to 16M", "PyTorch or NumPy", 1.5, 0.9
    ),
    "matmul": Group("Matmul", "PyTorch or NumPy", 1.1, 0.9),
    "peak": Group("Matmul of 1024³ on one thread", "the FMA peak", least=0.85),
    "bandwidth": Group("One row times 512 MiB of bfloat16", "read bandwidth", least=0.85),
    "more": Group("Special functions, scans, searches and other layers", "PyTorch", 1, 0.5),
    "linalg": Group("Factorizations and solvers", "PyTorch", 1, 0.5),
    "cliffs": Group("Unusual dtypes, layouts and calls", "PyTorch", least=0.7),
    "spectral": Group("Fourier transforms", "PyTorch or NumPy", least=0.7),
    "layers": Group("Attention and conv2d, forward and backward", "PyTorch", least=1),
    "loading": Group("An epoch of a DataLoader, with 0 and 2 workers", "PyTorch", least=1),
    "exported": Group("Exported MiniLM, ResNet, ViT and Whisper's encoder", "ONNX Runtime", 1.2, 1),
    "exported, int8": Group("Exported MiniLM with int8 weights", "ONNX Runtime", 1.2, 1),
    "decoder": Group("Exported SmolLM2-135M in float32, int8 and int4", "llama.cpp", 1.3, 1),
    "decoding": Group("Exported SmolLM2-135M, decoding", "read bandwidth", least=0.7),
    "first result": Group("Loading MiniLM and running it once, from C", "ONNX Runtime", least=3),
    "node": Group("Overhead of a node in an exported program", "a budget of 200 ns", least=1),
    "fork-join": Group("An empty fork and join of 2 threads", "libgomp or pthreadpool", least=3),
    "scaling": Group("GELU of 256K on 2 threads, idle machine", "one thread", least=1.5),
    "scaling, busy": Group("GELU of 256K on 2 threads, one core busy", "one thread", least=0.8),
    "import": Group("Import: time", "PyTorch", least=40),
    "import memory": Group("Import: memory", "PyTorch", least=10),
    "libraries": Group("sentence-transformers and transformers: throughput", "PyTorch", least=1.2),
    "libraries, start": Group(
        "sentence-transformers: time to a first embedding", "PyTorch", least=1.5
    ),
    "libraries, memory": Group("sentence-transformers: peak memory", "PyTorch", least=1.67),
    "libraries, size": Group("sentence-transformers: size with dependencies", "PyTorch"),
    "all-reduce": Group("All-reduce of 4 KiB to 16 MiB from C, 2 ranks", "Open MPI", least=1.5),
    "all-reduce, Python": Group("All-reduce of 4 KiB from Python, 2 ranks", "Gloo", least=20),
    "all-reduce, Python, large": Group("All-reduce of 16 MiB from Python, 2 ranks", "Gloo"),
}
HEADLINE = (
    "programs",
    "small",
    "import",
    "libraries, start",
    "libraries, memory",
    "libraries",
    "exported",
    "exported, int8",
    "decoder",
)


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

    def figures(self) -> list[str]:
        """Each side's median, and the ratio."""
        medians = (amount(statistics.median(x), self.unit) for x in (self.ours, self.theirs))
        return [*medians, f"{self.ratio:.2f}"]

    def cells(self) -> list[str]:
        ours, theirs, ratio = self.figures()
        spread = f"{self.ratios[0]:.2f} to {self.ratios[-1]:.2f}"
        peer = f"{PEERS.get(self.peer, self.peer)}, {theirs}"
        return [f"{self.group}: {self.name}", str(self.threads), ours, peer, ratio, spread]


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


def by_group(rows: Sequence[Row], keys: Iterable[str] = GROUPS) -> dict[Group, list[Row]]:
    found = {GROUPS[key]: [row for row in rows if row.group == key] for key in keys}
    return {group: members for group, members in found.items() if members}


def mean_and_lowest(rows: Sequence[Row]) -> tuple[float, float]:
    ratios = [row.ratio for row in rows]
    return statistics.geometric_mean(ratios), min(ratios)


def headline(rows: Sequence[Row]) -> str:
    lines = [
        [
            group.title,
            group.beside,
            str(len(members)),
            *map("{:.2f}".format, mean_and_lowest(members)),
        ]
        for group, members in by_group(rows, HEADLINE).items()
    ]
    return table(["Work", "Beside", "Cases", "Geometric mean", "Lowest"], lines)


def summary(rows: Sequence[Row]) -> str:
    lines = []
    for group, members in by_group(rows).items():
        mean, least = mean_and_lowest(members)
        wanted = {"mean": group.mean, "each": group.least}
        target = ", ".join(f"{kind} {value}" for kind, value in wanted.items() if value)
        verdict = "Yes" if mean >= group.mean and least >= group.least else "**No**"
        figures = [str(len(members)), f"{mean:.2f}", f"{least:.2f}"]
        lines.append([group.title, group.beside, *figures, target, verdict if target else ""])
    return table(["Work", "Beside", "Cases", "Geometric mean", "Lowest", "Target", "Met"], lines)


def misses(rows: Sequence[Row]) -> str:
    lists = {
        "With a ratio under 1": [x for x in rows if x.ratio < 1],
        "At 1 or above, but under a target": [
            x for x in rows if 1 <= x.ratio < GROUPS[x.group].least
        ],
    }
    return "\n\n".join(
        f"<details><summary>{title}: {len(listed)} of {len(rows)} cases</summary>\n\n"
        f"{table(ROW_HEADER, map(Row.cells, listed))}\n\n</details>"
        for title, listed in lists.items()
    )


def programs(rows: Sequence[Row]) -> str:
    """The time and the memory of each whole program, on two threads."""
    times = {x.name: x for x in rows if x.group == "programs" and x.threads == 2}
    lines = [
        [peak.name, *times[peak.name].figures(), *peak.figures()]
        for peak in rows
        if peak.group == "programs, memory" and peak.name in times
    ]
    return table(["Program", "Time", "PyTorch's", "Ratio", "Memory", "PyTorch's", "Ratio"], lines)
