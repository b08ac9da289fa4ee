#!/usr/bin/env python3
"""Times each feature at a small size, a usual one and ten times that, and prints a Markdown table."""

from __future__ import annotations

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from functools import partial
from pathlib import Path

HERE = Path(__file__).resolve().parent
BIN = HERE.parent / "build" / "default" / "bin"
MODELS = ("boxes.scene.json", "nodes.glb", "ground.glb", "ground.obj")
# Workloads of `myriad bench` for a browser's main thread. A software GPU takes seconds for each frame of the largest.
BROWSER = {"field": 10_000, "churn": 10_000, "lamps": 100, "unique": 1000, "crowd": 100}
# Past these, a row is marked. Ten times the items may take a little more than ten times as long, as caches run out.
MOST_GROWTH = 15
MOST_UNEVEN = 3
NOISE_MS = 1

Measure = dict[str, float]


def run(command: list[str]) -> tuple[str, float, float]:
    """Returns what the command printed, its milliseconds, and its peak memory in MB."""
    start = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{' '.join(command)} failed")
    return output, 1000 * (time.monotonic() - start), usage.ru_maxrss / 1024


def measure(programs: Path, size: str, case: str, count: str) -> dict[str, Measure]:
    """Runs a case in a process of its own, and then the program on each model that it wrote."""
    found: dict[str, Measure] = {}
    with tempfile.TemporaryDirectory() as folder:
        output, _, peak = run([str(programs / "myriad-sweep"), case, count, *size.split("x"), folder])
        for line in map(json.loads, output.splitlines()):
            found[line.pop("measure")] = {**line, "peak_mb": peak}
        for file in sorted(Path(folder).iterdir()):
            if file.name in MODELS:
                for verb, *flags in (["inspect"], ["render", "--size", size, "-o", f"{folder}/out.png"]):
                    _, ms, peak = run([str(programs / "myriad"), verb, str(file), *flags])
                    found[f"`myriad {verb} {file.name}`"] = {"ms": ms, "peak_mb": peak}
    return found


def measure_in_browser(workload: str, count: str) -> dict[str, Measure]:
    command = ["node", str(HERE / "browser" / "bench.mjs"), workload, "--count", count, "--frames", "10", "--warm-up", "3"]
    found = json.loads(run(command)[0])
    return {"main thread": {"ms": found["main_thread_ms"], "slowest_ms": found["slowest_ms"], "peak_mb": found["page_mb"]}}


def row(case: str, name: str, counts: list[str], sizes: list[Measure]) -> str:
    _, usual, large = sizes
    marks = []
    if large["ms"] > MOST_GROWTH * usual["ms"] + NOISE_MS:
        marks.append(f"grows {large['ms'] / usual['ms']:.0f}x")
    if any(size.get("slowest_ms", 0) > MOST_UNEVEN * size["ms"] + NOISE_MS for size in sizes):
        marks.append("uneven")
    times = [f"{size['ms']:.2f}" + (f" ({size['slowest_ms']:.1f})" if "slowest_ms" in size else "") for size in sizes]
    return "| " + " | ".join([case, f"{int(counts[1]):,}", name, *times, f"{large['peak_mb']:.0f}", ", ".join(marks)]) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", help="only the cases that match one")
    parser.add_argument("--size", default="1920x1080", help="of the pictures")
    parser.add_argument("--programs", type=Path, default=BIN, help="the folder of myriad and myriad-sweep")
    parser.add_argument("--browser", action="store_true", help="add the cases in Chromium; see browser/README.md")
    arguments = parser.parse_args()

    cases = [(case, counts, partial(measure, arguments.programs, arguments.size, case))
             for case, *counts in map(str.split, run([str(arguments.programs / "myriad-sweep")])[0].splitlines())]
    if arguments.browser:
        cases += [(f"browser-{workload}", [str(usual // 10), str(usual), str(10 * usual)],
                   partial(measure_in_browser, workload)) for workload, usual in BROWSER.items()]

    print("| case | usual count | measure | small, ms (slowest) | usual | ten times | peak MB | |")
    print("| --- | ---: | --- | ---: | ---: | ---: | ---: | --- |")
    for case, counts, measure_at in cases:
        if not arguments.patterns or any(re.search(pattern, case) for pattern in arguments.patterns):
            measures: dict[str, list[Measure]] = defaultdict(list)
            for count in counts:
                for name, found in measure_at(count).items():
                    measures[name].append(found)
            for name, sizes in measures.items():
                print(row(case, name, counts, sizes), flush=True)


if __name__ == "__main__":
    main()
