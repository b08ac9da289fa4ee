#!/usr/bin/env python3
"""Runs the cells of cells.txt in Myriad and its peers, one at a time, and prints a Markdown table.

Each cell's result is also a line of JSON in OUT/results.jsonl, beside its log. See README.md.
"""
import argparse
import contextlib
import json
import os
import re
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
TITLES = {"myriad": "Myriad", "three": "three.js", "ogre": "Ogre-Next"}


def read_cells(file):
    heading = ""
    for line in map(str.strip, file.read_text(encoding="utf-8").splitlines()):
        if line.startswith("["):
            heading = line.strip("[]")
        elif line and not line.startswith("#"):
            limit, renderer, arguments = line.split(maxsplit=2)
            yield {"heading": heading, "renderer": renderer, "arguments": arguments, "limit_s": float(limit)}


def describe(cell):
    return "{heading}: {renderer} {arguments}".format(**cell)


def is_crowd(cell):
    return cell["arguments"].startswith("crowd")


def with_overrides(words, overrides):
    """The cell's arguments, with these flags in place of any that it has itself."""
    for flag, value in overrides.items():
        if value is not None:
            at = words.index(flag) if flag in words else len(words)
            words[at:at + 2] = [flag, value]
    return words


def command_of(cell, options, stem):
    start, picture = {
        "myriad": ([*shlex.split(options.myriad), "bench", "--json"], "png"),
        "three": (["node", "--max-old-space-size=100000", str(HERE / "three" / "bench.mjs")], "png"),
        "ogre": ([*shlex.split(options.ogre), "--pieces", str(HERE / "ogre-next")], "ppm"),
    }[cell["renderer"]]
    overrides = {"--count": options.count, "--frames": options.frames, "--size": options.size,
                 "--model": options.model if is_crowd(cell) else None,
                 f"--{picture}": f"{stem}.{picture}" if options.pictures else None}
    return start + with_overrides(shlex.split(cell["arguments"]), overrides)


def run(cell, options):
    """What the driver printed, or why there is no figure."""
    if cell["renderer"] == "ogre" and not options.ogre:
        return {"failed": "not set up"}
    if cell["renderer"] != "myriad" and is_crowd(cell) and not options.model:
        return {"failed": "no --model"}
    stem = options.out / re.sub(r"\W+", "-", "{renderer} {arguments}".format(**cell))
    with open(f"{stem}.log", "wb") as log:
        try:
            driver = subprocess.Popen(command_of(cell, options, stem), stdin=subprocess.DEVNULL,
                                      stdout=subprocess.PIPE, stderr=log, start_new_session=True)
        except FileNotFoundError as error:
            return {"failed": f"no {error.filename}"}
        try:
            output, _ = driver.communicate(timeout=cell["limit_s"])
        except subprocess.TimeoutExpired:
            return {"failed": f"over {cell['limit_s']:g} s"}
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(driver.pid, signal.SIGKILL)
            driver.wait()
    lines = [line for line in output.splitlines() if line.startswith(b"{")]
    if driver.returncode != 0 or not lines:
        print(Path(f"{stem}.log").read_text(errors="replace")[-600:], file=sys.stderr)
        return {"failed": f"exit status {driver.returncode}"}
    return json.loads(lines[-1])


def mode_of(cell):
    """The arguments that the heading does not already say."""
    return re.sub(r"^\w+|--(count|frames|rays|shadows) \S+|--mode |--", "", cell["arguments"]).split()


def table(results):
    def figure(value):
        return "" if value is None else f"{value:,.0f}" if value >= 100 else f"{value:.2f}"

    rows = [["workload", "renderer", "mode", "ms a frame", "of it CPU", "times Myriad's", "set-up s",
             "to first frame s", "peak MB"], ["---"] * 3 + ["---:"] * 6]
    ours = {}  # each workload's first cell
    for result in results:
        if result["renderer"] == "myriad" and "frame_ms" in result:
            ours.setdefault(result["heading"], result["frame_ms"])
    for result in results:
        row = [result["heading"], TITLES[result["renderer"]], ", ".join(mode_of(result))]
        if "failed" in result:
            rows.append(row + [result["failed"]] + [""] * 5)
            continue
        ratio = result["frame_ms"] / ours[result["heading"]] if result["heading"] in ours else None
        first = None
        if "first_frame_s" in result:
            first = result["setup_s"] + result.get("prepare_s", 0) + result["first_frame_s"]
        rows.append(row + [figure(value) for value in (
            result["frame_ms"], result.get("cpu_ms"), ratio, result["setup_s"], first, result["peak_rss_mb"])])
    adapters = sorted({result["adapter"] for result in results if "adapter" in result})
    return "".join(f"| {' | '.join(row)} |\n" for row in rows) + f"\nAdapters: {'; '.join(adapters)}"


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("only", nargs="*", metavar="PATTERN", help="run the cells that match any of these regular expressions")
    add("--list", action="store_true", help="print the cells as patterns see them, and run nothing")
    add("--table", type=Path, nargs="+", metavar="JSONL", help="print the table of earlier results, and run nothing")
    add("--cells", type=Path, default=HERE / "cells.txt")
    add("--out", type=Path, default=HERE.parent / "build" / "bench", help="the folder for results (build/bench)")
    add("--pictures", action="store_true", help="save each cell's last frame there")
    add("--myriad", default=os.environ.get("BENCH_MYRIAD"), metavar="COMMAND",
        help="the program ($BENCH_MYRIAD, or else ./run myriad)")
    add("--ogre", default=os.environ.get("BENCH_OGRE", ""), metavar="COMMAND",
        help="Ogre-Next's driver, with its --media and --plugin ($BENCH_OGRE)")
    add("--model", default=os.environ.get("BENCH_MODEL"), metavar="GLB",
        help="the crowd's skinned, animated model ($BENCH_MODEL); without one, only Myriad runs the crowd")
    for flag in ("--count", "--frames", "--size"):
        add(flag, help="give this to every cell, for a quick trial")
    return parser.parse_intermixed_args()


def main():
    options = parse_options()
    if options.table:
        print(table([json.loads(line) for file in options.table for line in file.read_text().splitlines()]))
        return 0
    cells = [cell for cell in read_cells(options.cells) if re.search("|".join(options.only), describe(cell))]
    if not cells:
        sys.exit("no cell matches; see --list")
    if options.list:
        print("\n".join(map(describe, cells)))
        return 0
    if not options.myriad:
        program = [str(HERE.parent / "run"), "myriad"]
        options.myriad = shlex.join(program)
        if any(cell["renderer"] == "myriad" for cell in cells):  # so that no cell's limit pays for the build
            subprocess.run([*program, "--version"], stdout=sys.stderr, check=True)

    options.out.mkdir(parents=True, exist_ok=True)
    results = []
    with open(options.out / "results.jsonl", "a", encoding="utf-8") as saved:
        for cell in cells:
            start = time.monotonic()
            result = {**run(cell, options), **cell, "wall_s": round(time.monotonic() - start, 1)}
            results.append(result)
            print(json.dumps(result), file=saved, flush=True)
            print(f"{describe(cell)}: {result.get('failed') or format(result['frame_ms'], '.2f') + ' ms'}",
                  file=sys.stderr, flush=True)
    print(table(results))
    return int(any("failed" in result for result in results))


if __name__ == "__main__":
    sys.exit(main())
