"""Draws with the installed wheels, as a typed program. It prints nothing if all is well."""

import ctypes
import sys
from pathlib import Path

import numpy as np

# As PyTorch and others do, before Myriad's own copy is loaded.
ctypes.CDLL("libstdc++.so.6", ctypes.RTLD_GLOBAL)

import myriad as my

scene = my.Scene()
scene.spawn(my.load("sample.glb"))
my.Stage(scene).follow(scene, camera := my.frame_scene(scene, (160, 90)), (settings := my.ViewSettings()).shadows)
shot = my.render(scene, camera, (160, 90), view=settings)
assert np.abs(shot.color.astype(int) - my.read_image("by-program.png")).mean() < 0.5 < shot.color.std()

Path("triangle.obj").write_text("v 0 0 0\nv 1.5 0 0\nv 0 1 0\nf 1 2 3\n")
node = scene.spawn(my.load("triangle.obj"), position=(1, 0, 0))
assert node.world_bounds.max[0] == 2.5

mapped = {line.split(maxsplit=5)[-1] for line in Path("/proc/self/maps").read_text().splitlines()}
needed = [file for file in mapped if any(name in file for name in ("libvulkan.", "wgpu", "assimp", "lvp"))]
assert len(needed) == 4 and all(file.startswith(sys.prefix) for file in needed), needed
assert not [file for file in mapped if "SDL" in file]
