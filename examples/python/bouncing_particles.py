"""Balls that NumPy throws and bounces, in a window. Drag to orbit, click to pick, and press Space to throw them again."""

import argparse

import myriad as my
import numpy as np

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--count", type=int, default=100_000)
parser.add_argument("--frames", type=int, help="to quit after, and save the last as bouncing_particles.png")
arguments = parser.parse_args()

RADIUS = 0.025
random = np.random.default_rng(1)
positions = random.normal((0, 3, 0), 0.5, (arguments.count, 3))
velocities = random.normal(0, 1.5, (arguments.count, 3))

scene = my.Scene()
scene.add(scene.add_mesh(my.shapes.plane(size=30)), color="gainsboro")
scene.add(light=my.DirectionalLight(toward_light=(1, 3, 2), casts_shadows=True))
balls = scene.add_many(scene.add_mesh(my.shapes.sphere(radius=RADIUS)), colors=random.random((arguments.count, 3)) ** 3)


def update(tick: my.Tick) -> None:
    seconds = min(tick.seconds, 1 / 30)
    if tick.input.pressed("space"):
        velocities[:, 1] += random.uniform(3, 8, len(balls))
    velocities[:, 1] -= 9.81 * seconds
    positions[:] += velocities * seconds
    landed = positions[:, 1] < RADIUS
    positions[landed, 1] = RADIUS
    velocities[landed] *= (0.8, -0.7, 0.8)
    balls.positions = positions
    if tick.frame + 1 == arguments.frames:
        my.render(scene, tick.camera, tick.size).save("bouncing_particles.png")
        tick.quit()


my.show(scene, update, camera=my.Camera.perspective(eye=(6, 4, 9), target=(0, 1.5, 0)), title="Particles")
