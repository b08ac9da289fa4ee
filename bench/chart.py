#!/usr/bin/env python3
"""Draws compare.py's results as a bar chart: Myriad beside the fastest peer, for each workload that has both.

It needs Python 3.9 or later, and matplotlib. See README.md.
"""
import argparse
import json
import math
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, StrMethodFormatter

sys.dont_write_bytecode = True  # leaves no __pycache__ in the checkout
from compare import TITLES, mode_of

# Mid-tones, which show on white and on black alike. The background is clear.
INK, OURS, THEIRS = "#777f89", "#2f81f7", "#c9772b"
STYLE = {"font.family": "sans-serif", "font.sans-serif": ["Helvetica", "Arial", "DejaVu Sans"], "font.size": 10,
         "text.color": INK, "axes.labelcolor": INK, "xtick.color": INK, "ytick.color": INK,
         "svg.fonttype": "none", "svg.hashsalt": "myriad"}  # text stays text, and the same results give the same file
UNLABELLED = ("tone-map", "msaa", "moving", "churn", "bundle")
BAR = 0.4  # of the distance between workloads


class Bar(NamedTuple):
    renderer: str
    mode: str
    ms: float

    def label(self) -> str:
        figure = f"{self.ms:,.0f}" if self.ms >= 100 else f"{self.ms:#.3g}" if self.ms >= 1 else f"{self.ms:.2f}"
        names = [self.mode] if self.renderer == "myriad" else [TITLES[self.renderer], self.mode]
        return f"{figure}  {', '.join(filter(None, names))}".strip()


class Pair(NamedTuple):
    workload: str
    ours: Bar
    theirs: Bar


def read_pairs(lines: Iterable[str]) -> list[Pair]:
    """Myriad's first cell of each workload, as in the table's ratios, and the fastest peer. A cell's last run counts."""
    results = map(json.loads, filter(str.strip, lines))
    cells = {(result["heading"], result["renderer"], result["arguments"]): result for result in results}
    workloads: dict[str, list[Bar]] = {}
    for (heading, renderer, _), cell in cells.items():
        if "failed" not in cell:
            mode = ", ".join(word for word in mode_of(cell) if word not in UNLABELLED)
            workloads.setdefault(heading, []).append(Bar(renderer, mode, cell["frame_ms"]))
    pairs = []
    for workload, bars in workloads.items():
        ours = [bar for bar in bars if bar.renderer == "myriad"]
        theirs = [bar for bar in bars if bar.renderer != "myriad"]
        if ours and theirs:
            pairs.append(Pair(workload, ours[0], min(theirs, key=lambda bar: bar.ms)))
    return pairs


def draw(pairs: list[Pair]) -> Figure:
    figure = Figure(figsize=(8.5, 1 + 0.46 * len(pairs)), layout="constrained")
    axes = figure.add_subplot(xscale="log")
    for name, color, shift, bars in (("Myriad", OURS, -BAR / 2, [pair.ours for pair in pairs]),
                                     ("the fastest peer run", THEIRS, BAR / 2, [pair.theirs for pair in pairs])):
        drawn = axes.barh([row + shift for row in range(len(bars))], [bar.ms for bar in bars], BAR,
                          color=color, label=name)
        axes.bar_label(drawn, [bar.label() for bar in bars], padding=4, fontsize=9)

    decades = [math.log10(bar.ms) for pair in pairs for bar in (pair.ours, pair.theirs)]
    axes.set_xlim(10 ** (math.ceil(min(decades)) - 1), 10 ** (max(decades) + 1))  # with room for the labels
    axes.set_xlabel("milliseconds a frame, on a logarithmic scale; shorter is faster")
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,g}"))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_yticks(range(len(pairs)), [pair.workload for pair in pairs])
    axes.set_ylim(len(pairs) - 0.5, -0.5)
    axes.tick_params(length=0)
    axes.grid(axis="x", color=INK, alpha=0.25)
    axes.set_axisbelow(True)
    axes.set_frame_on(False)
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, frameon=False)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="+", metavar="JSONL")
    parser.add_argument("-o", "--out", type=Path, required=True, metavar="FILE", help="an .svg or a .png")
    options = parser.parse_args()
    pairs = read_pairs(line for file in options.results for line in file.read_text(encoding="utf-8").splitlines())
    if not pairs:
        sys.exit("no workload has a figure for both Myriad and a peer")
    with matplotlib.rc_context(STYLE):
        draw(pairs).savefig(options.out, transparent=True, metadata={"Date": None})


if __name__ == "__main__":
    main()
