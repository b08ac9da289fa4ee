"""A million points of an attractor, each an ordinary ball in the colour of its speed. Writes million_points.png."""

import argparse

import myriad as my
import numpy as np

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--count", type=int, default=1_000_000)
parser.add_argument("--show", action="store_true", help="in a window too")
arguments = parser.parse_args()

# Many short paths through Lorenz's equations.
points = np.random.default_rng(1).normal((0, 0, 25), 8, (arguments.count // 200, 3))
kept, speeds = [], []
for step in range(1200):
    x, y, z = points.T
    velocity = np.column_stack([10 * (y - x), x * (28 - z) - y, x * y - 8 / 3 * z])
    points = points + 0.004 * velocity
    if step >= 1000:
        kept.append(points)
        speeds.append(np.linalg.norm(velocity, axis=1))
share = np.clip(np.concatenate(speeds) / 200, 0, 1)[:, np.newaxis]

scene = my.Scene(up="z")
ball = scene.add_mesh(my.shapes.sphere(radius=0.06))
scene.add_many(ball, positions=np.concatenate(kept), colors=(1 - share) * (0.02, 0.1, 0.8) + share * (1, 0.4, 0.02))
camera = my.frame_scene(scene, (1280, 720), toward_eye=(0.7, 0.2, 1))
my.render(scene, camera, (1280, 720), automatic_levels=True).save("million_points.png")
if arguments.show:
    my.show(scene, camera=camera)
