#!/usr/bin/env python3
"""Times file to PNG, as a whole process on the software driver, in Myriad and in F3D, and prints a Markdown table.

F3D needs a display and Myriad ignores one, so run it as: xvfb-run -a bench/f3d.py MODEL...
The display's own start is not counted. Look at the pictures in OUT: a program that draws nothing is fast.
"""
import argparse
import json
import math
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOV = 30


def viewpoint(model, options):
    """An eye and a target from which a lens of FOV degrees just holds the model's bounding sphere."""
    report = subprocess.run([*shlex.split(options.myriad), "inspect", str(model), "--json"], capture_output=True,
                            check=True)
    bounds = json.loads(report.stdout)["bounds"]
    target = [(low + high) / 2 for low, high in zip(bounds["min"], bounds["max"])]
    distance = math.dist(bounds["max"], target) / math.sin(math.radians(FOV / 2))
    eye = [middle + distance * share for middle, share in zip(target, (0.48, 0.36, 0.8))]
    return (",".join(map(str, point)) for point in (eye, target))


def commands(model, options):
    """F3D without its settings files has a few lamps, and no environment, shadows, tone curve or anti-aliasing."""
    eye, target = viewpoint(model, options)
    ours = [*shlex.split(options.myriad), "render", str(model), "--size", options.size]
    return {
        "f3d": [*shlex.split(options.f3d), str(model), "--dry-run", "--resolution", options.size.replace("x", ","),
                f"--camera-position={eye}", f"--camera-focal-point={target}", f"--camera-view-angle={FOV}"],
        "like": [*ours, f"--eye={eye}", f"--target={target}", f"--fov={FOV}", "--sun=1,2,3", "--ambient", "0.1",
                 "--environment", "none", "--shadows", "off", "--tone-map", "none", "--no-msaa", "--background",
                 "#333333"],
        "default": ours,
    }


def seconds_of(command, picture, environment):
    picture.unlink(missing_ok=True)
    start = time.perf_counter()
    result = subprocess.run([*command, "--output", str(picture)], env=environment, capture_output=True, text=True,
                            check=False)
    seconds = time.perf_counter() - start
    if result.returncode != 0 or not picture.exists():
        sys.exit(f"{shlex.join(command)} made no picture:\n{result.stdout}{result.stderr}")
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models", nargs="+", type=Path)
    parser.add_argument("--myriad", default=shlex.quote(str(ROOT / "build/default/bin/myriad")))
    parser.add_argument("--f3d", default="f3d")
    parser.add_argument("--driver", default=str(ROOT / ".env/share/vulkan/icd.d/lvp_icd.x86_64.json"))
    parser.add_argument("--size", default="1280x720")
    parser.add_argument("--runs", type=int, default=5, help="timed runs of each, after one that is not")
    parser.add_argument("--cold", action="store_true", help="without Mesa's cache of compiled shaders, for both")
    parser.add_argument("--out", type=Path, default=ROOT / "build/bench/f3d")
    options = parser.parse_args()

    options.out.mkdir(parents=True, exist_ok=True)
    cache = options.out.resolve() / "shader-cache"
    shutil.rmtree(cache, ignore_errors=True)
    environment = {**os.environ, "VK_DRIVER_FILES": options.driver, "LIBGL_ALWAYS_SOFTWARE": "1",
                   "MESA_SHADER_CACHE_DIR": str(cache), "MESA_SHADER_CACHE_DISABLE": str(options.cold).lower()}
    print("| model | F3D | Myriad, like F3D | times faster | Myriad's default |")
    print("| --- | --- | --- | --- | --- |")
    for model in options.models:
        times = {}
        contenders = commands(model, options)
        for _ in range(1 + options.runs):  # in turns, so that a busy moment falls on all alike
            for name, command in contenders.items():
                picture = options.out / f"{model.stem}-{name}.png"
                times.setdefault(name, []).append(seconds_of(command, picture, environment))
        f3d, like, default = (statistics.median(runs[1:]) for runs in times.values())
        print(f"| {model.stem} | {f3d:.2f} s | {like:.2f} s | {f3d / like:.1f} | {default:.2f} s |", flush=True)


if __name__ == "__main__":
    main()
