#!/usr/bin/env python3
"""Times Myriad from Python, and the same boxes in pygfx, MuJoCo and PyVista. Each case prints a line of JSON."""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

SECONDS = 3
FIRST_PICTURE = """
import time
start = time.perf_counter()
import myriad as my
imported = time.perf_counter()
scene = my.Scene()
scene.add(scene.add_mesh(my.shapes.sphere()))
my.render(scene, size=(640, 480)).color
print(imported - start, time.perf_counter() - start)
"""

Draw = Callable[[], Any]


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return round(time.perf_counter() - start, 4)


def time_frames(draw: Draw, arguments: argparse.Namespace) -> dict[str, float]:
    first = seconds_of(draw)
    if first < SECONDS:
        for _ in range(5):
            draw()
    frames, start = 0, time.perf_counter()
    while frames < 3 or time.perf_counter() - start < SECONDS:
        picture = draw()
        frames += 1
    frame = (time.perf_counter() - start) / frames
    if arguments.npy:
        np.save(arguments.npy, picture)
    return {"first_frame_s": first, "frame_ms": round(1000 * frame, 3)}


def wall(count: int) -> tuple[Any, float]:
    """The places and the side of boxes on a square of 20, which a camera at z = 20 sees whole with 60 degrees."""
    across = int(np.ceil(count**0.5))
    rows, columns = np.divmod(np.arange(count), across)
    return np.column_stack([columns, rows, 0 * rows]) * 20 / across - (10, 10, 0), 10 / across


def boxes_in_myriad(arguments: argparse.Namespace) -> Draw:
    import myriad as my

    places, side = wall(arguments.count)
    scene = my.Scene()
    box, paint = scene.add_mesh(my.shapes.box(side)), scene.add_material()
    for place in places:
        scene.add(box, paint, position=place)
    camera = my.Camera.perspective(eye=(0, 0, 20), fov=np.radians(60))
    return lambda: my.render(scene, camera, arguments.size, msaa=arguments.msaa).color


def boxes_in_pygfx(arguments: argparse.Namespace) -> Draw:
    import pygfx
    from rendercanvas.offscreen import RenderCanvas

    places, side = wall(arguments.count)
    scene = pygfx.Scene().add(pygfx.AmbientLight(), pygfx.DirectionalLight())
    box, paint = pygfx.box_geometry(side, side, side), pygfx.MeshStandardMaterial()
    for place in places:
        scene.add(mesh := pygfx.Mesh(box, paint))
        mesh.local.position = place
    camera = pygfx.PerspectiveCamera(60)
    camera.local.z = 20
    canvas = RenderCanvas(size=arguments.size, pixel_ratio=1)
    renderer = pygfx.WgpuRenderer(canvas, pixel_ratio=1)
    canvas.request_draw(lambda: renderer.render(scene, camera))
    return lambda: np.asarray(canvas.draw())


def boxes_in_mujoco(arguments: argparse.Namespace) -> Draw:
    import mujoco

    places, side = wall(arguments.count)
    spec = mujoco.MjSpec()
    spec.visual.global_.offwidth, spec.visual.global_.offheight = arguments.size
    spec.visual.quality.offsamples = 4 * arguments.msaa
    spec.worldbody.add_camera(pos=(0, 0, 20), fovy=60)
    for place in places:
        spec.worldbody.add_geom(
            type=mujoco.mjtGeom.mjGEOM_BOX, size=[side / 2] * 3, pos=place, contype=0, conaffinity=0
        )
    model = spec.compile()
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    renderer = mujoco.Renderer(model, *arguments.size[::-1], max_geom=arguments.count + 10)

    def draw() -> Any:
        renderer.update_scene(data, 0)
        return renderer.render()

    return draw


def boxes_in_pyvista(arguments: argparse.Namespace) -> Draw:
    import pyvista

    places, side = wall(arguments.count)
    plotter = pyvista.Plotter(off_screen=True, window_size=arguments.size)
    plotter.enable_anti_aliasing("msaa", 4) if arguments.msaa else plotter.disable_anti_aliasing()
    # `add_mesh` takes longer with each actor, so this uses VTK's own call, and one mapper for all.
    mapper = pyvista.DataSetMapper(pyvista.Cube(x_length=side, y_length=side, z_length=side))
    for place in places:
        actor = pyvista.Actor(mapper)
        actor.position = place
        plotter.renderer.AddActor(actor)
    plotter.camera_position = (0, 0, 20), (0, 0, 0), (0, 1, 0)
    plotter.camera.view_angle = 60
    plotter.camera.clipping_range = 1, 40

    def draw() -> Any:
        plotter.render()
        return plotter.screenshot()

    return draw


def boxes(arguments: argparse.Namespace) -> dict[str, float]:
    __import__(arguments.renderer)
    start = time.perf_counter()
    draw = globals()[f"boxes_in_{arguments.renderer}"](arguments)
    return {"add_s": round(time.perf_counter() - start, 4), **time_frames(draw, arguments)}


def start(arguments: argparse.Namespace) -> dict[str, float]:
    """The middle of five new interpreters."""
    times = [subprocess.check_output([sys.executable, "-c", FIRST_PICTURE]).split() for _ in range(5)]
    return dict(zip(("import_s", "first_picture_s"), np.median(np.array(times, float), axis=0).round(3).tolist()))


def add(arguments: argparse.Namespace) -> dict[str, float]:
    import myriad as my

    random = np.random.default_rng(1)
    places, colors = random.random((2, arguments.count, 3))

    def in_a_loop(scene: my.Scene, box: my.Mesh, paint: my.Material) -> None:
        for place in places:
            scene.add(box, paint, position=place)

    ways: dict[str, Callable[[my.Scene, my.Mesh, my.Material], object]] = {
        "loop_s": in_a_loop,
        "loop_keeping_nodes_s": lambda scene, box, paint: [scene.add(box, paint, position=place) for place in places],
        "add_many_s": lambda scene, *look: scene.add_many(*look, positions=places),
        "add_many_with_colors_s": lambda scene, *look: scene.add_many(*look, positions=places, colors=colors),
    }

    def time_way(name: str) -> float:
        scene = my.Scene()
        box, paint = scene.add_mesh(my.shapes.box()), scene.add_material()
        return seconds_of(lambda: ways[name](scene, box, paint))

    return {name: float(np.median([time_way(name) for _ in range(3)])) for name in ways}


def moving(arguments: argparse.Namespace) -> dict[str, float]:
    """Cubes in a cube, seen from among them. Each frame sets every position, and reads the picture back."""
    import myriad as my

    random = np.random.default_rng(1)
    reach = 2 * arguments.count ** (1 / 3)
    places = random.uniform(-reach, reach, (arguments.count, 3)).astype(arguments.dtype)
    steps = [places + np.array((0, step / 8, 0), places.dtype) for step in range(4)]
    scene = my.Scene()
    nodes = scene.add_many(scene.add_mesh(my.shapes.box()), positions=places, colors=random.random(places.shape))
    camera = my.Camera.perspective(eye=(0, 0, 0), target=(1, 0.2, -1), fov=np.radians(60))
    waiting: list[my.Captures] = []

    def draw() -> Any:
        steps.append(steps.pop(0))
        nodes.positions = steps[0]
        if not arguments.overlap:
            return my.render(scene, camera, arguments.size, msaa=arguments.msaa).color
        waiting.append(my.render_views(scene, [camera], arguments.size, msaa=arguments.msaa))
        return (waiting.pop(0) if len(waiting) > 1 else waiting[0]).color[0]

    return time_frames(draw, arguments)


def views(arguments: argparse.Namespace) -> dict[str, float]:
    """The tables of `myriad bench views --read-back`, posed from arrays."""
    import myriad as my

    things, random, scene = 20, np.random.default_rng(1), my.Scene()
    scene.ambient = (1 / np.pi,) * 3
    scene.add(light=my.DirectionalLight((0.6, 1, 0.8)))
    meshes = [
        scene.add_mesh(make()) for make in (my.shapes.box, my.shapes.sphere, my.shapes.cylinder, my.shapes.capsule)
    ]
    paint, first = scene.add_material(), scene.add_world()
    scene.add(meshes[0], paint, (0, -0.025, 0), scale=(1.6, 0.05, 1.6), color="#a9845c", world=first)
    for thing in range(things):
        scene.add(meshes[thing % 4], paint, scale=random.uniform(0.12, 0.22), color=random.random(3), world=first)
    worlds = [first, *scene.copy_world(first, arguments.count - 1)]
    nodes = my.NodeArray(node for world in worlds for node in world.nodes[1:])
    eyes = [(1.3 * np.sin(turn), 1.15, 1.3 * np.cos(turn)) for turn in random.uniform(0, 2 * np.pi, len(worlds))]
    cameras = [my.Camera.perspective(eye=eye, target=(0, 0.05, 0), fov=np.radians(45)) for eye in eyes]
    for camera, world in zip(cameras, worlds):
        camera.world = world
    radius, phase = 0.7 * np.sqrt(random.random(len(nodes))), random.uniform(0, 2 * np.pi, len(nodes))
    steps = []
    for step in range(8):
        sine, cosine = np.sin(phase + step / 50), np.cos(phase + step / 50)
        places = np.column_stack([radius * sine, 0 * sine + 0.12, radius * cosine])
        steps.append((places, np.column_stack([0.6 * sine, 0.8 * sine, 0 * sine, cosine]).astype(np.float32)))
    waiting: list[my.Captures] = []

    def draw() -> Any:
        steps.append(steps.pop(0))
        nodes.set_poses(*steps[0])
        waiting.append(my.render_views(scene, cameras, arguments.size, msaa=arguments.msaa, automatic_levels=True))
        return (waiting.pop(0) if len(waiting) > 1 else waiting[0]).color[:32]

    times = time_frames(draw, arguments)
    return {**times, "views_per_s": round(1000 * len(cameras) / times["frame_ms"])}


def main() -> None:
    cases = {start: 0, add: 10**6, boxes: 10**4, moving: 10**6, views: 4096}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", choices=[case.__name__ for case in cases])
    parser.add_argument(
        "--renderer", default="myriad", choices=["myriad", "pygfx", "mujoco", "pyvista"], help="for boxes"
    )
    parser.add_argument("--count", type=int)
    parser.add_argument("--size", type=lambda text: tuple(map(int, text.split("x"))))
    parser.add_argument("--msaa", action="store_true")
    parser.add_argument("--dtype", default="float32", help="of the positions, for moving")
    parser.add_argument("--overlap", action="store_true", help="for moving: takes each picture during the next step")
    parser.add_argument("--npy", help="saves the last picture")
    arguments = parser.parse_args()
    case = globals()[arguments.case]
    arguments.count = arguments.count or cases[case]
    arguments.size = arguments.size or ((64, 64) if case is views else (1920, 1080))
    print(json.dumps({"case": " ".join(sys.argv[1:]), **case(arguments)}))


if __name__ == "__main__":
    main()
