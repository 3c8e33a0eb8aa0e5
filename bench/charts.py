"""The chart of all cases, and the README's chart of the headline figures."""

import importlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from results import HEADLINE, Row, by_group, mean_and_lowest

# The charts have no background. These colours can be read on both white and black.
INK, BLUE, RED = "#747d87", "#3b8eea", "#e5534b"
PEER_COLOURS = {"PyTorch": BLUE, "ONNX Runtime": "#3fa45b", "llama.cpp": "#d98a1f"}


def ratio_axes(labels: Sequence[str], width: float, caption: str) -> Any:
    """A line for each label, and ratios on a logarithmic scale."""
    pyplot = importlib.import_module("matplotlib.pyplot")
    inked = ("text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color")
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "c10lite"})
    pyplot.rcParams.update(dict.fromkeys(inked, INK) | {"legend.frameon": False})
    _, axes = pyplot.subplots(figsize=(width, 0.3 * len(labels) + 0.7), layout="constrained")
    axes.axvline(1, color=INK, linewidth=1)
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter("{x:g}x")
    axes.xaxis.set_minor_formatter("")
    axes.set_xlabel(caption)
    axes.set_yticks(range(len(labels)), labels)
    axes.tick_params(axis="y", length=0)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.spines[["left", "top", "right"]].set_visible(False)
    return axes


def save(axes: Any, path: Path) -> None:
    axes.figure.savefig(path, transparent=True, metadata={"Date": None, "Creator": None})


def draw_cases(rows: Sequence[Row], path: Path) -> None:
    groups = by_group(rows)
    labels = [f"{x.title}, beside {x.beside}" for x in groups]
    axes = ratio_axes(labels, 11, "c10lite's advantage; each dot is a case, and a red bar a target")
    for place, (group, members) in enumerate(groups.items()):
        axes.plot([x.ratio for x in members], [place] * len(members), "o", color=BLUE, alpha=0.4)
        if group.least:
            axes.plot(group.least, place, "|", color=RED, markersize=14)
    save(axes, path)


def draw_headline(rows: Sequence[Row], path: Path) -> None:
    groups = by_group(rows, HEADLINE)
    axes = ratio_axes([x.title for x in groups], 8.5, "c10lite's advantage, as a geometric mean")
    bars = {}
    for place, (group, members) in enumerate(groups.items()):
        mean, _ = mean_and_lowest(members)
        bar = axes.barh(place, mean - 1, 0.6, left=1, color=PEER_COLOURS[group.beside])
        axes.text(max(mean, 1) * 1.05, place, f"{mean:.3g}x", verticalalignment="center")
        bars[f"beside {group.beside}"] = bar
    lowest, highest = axes.get_xlim()
    ticks = [x for x in (0.5, 1, 2, 5, 10, 20, 50, 100) if lowest <= x <= 1.3 * highest]
    axes.set(xticks=ticks, xlim=(lowest, 1.3 * highest))  # with room for the last figure
    axes.legend(bars.values(), bars, loc="lower right")
    save(axes, path)
