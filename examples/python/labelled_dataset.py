"""A COCO data set of piles of shapes, drawn and annotated by the workers of a Dask cluster."""

import argparse
from pathlib import Path

import distributed
import myriad as my
import numpy as np

SHAPES = {1: "box", 2: "sphere", 3: "cone", 4: "torus"}


def make_piles(count: int) -> tuple[my.Scene, list[my.Camera]]:
    """Each picture has a world of its own."""
    random, scene, cameras = np.random.default_rng(1), my.Scene(), []
    meshes = {label: scene.add_mesh(getattr(my.shapes, name)()) for label, name in SHAPES.items()}
    scene.add(scene.add_mesh(my.shapes.plane(size=60)), color="tan")
    for _ in range(count):
        world = scene.add_world(ambient=random.uniform(0.1, 0.4, 3))
        sun = my.DirectionalLight(toward_light=random.uniform((-1, 0.6, -1), 1), casts_shadows=True)
        scene.add(light=sun, world=world)
        for label, mesh in meshes.items():
            places = random.uniform((-3, 0.5, -3), (3, 1.5, 3), (4, 3))
            turns, colors = random.normal(size=(4, 4)), random.random((4, 3)) ** 2
            scene.add_many(mesh, positions=places, rotations=turns, colors=colors, labels=label, world=world)
        turn = random.uniform(0, 2 * np.pi)
        cameras.append(my.Camera.perspective(eye=(7 * np.sin(turn), 5, 7 * np.cos(turn))).replace(world=world))
    return scene, cameras


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--folder", type=Path, default="dataset", help="that all workers can write to")
    parser.add_argument("--scheduler", help="the address of a cluster; with none, two workers start here")
    arguments = parser.parse_args()
    folder = arguments.folder.absolute()
    folder.mkdir(exist_ok=True)

    def save(index: int, shot: my.Capture, scene: my.Scene) -> my.coco.Entry:
        name = f"{index:06}.png"
        shot.save(folder / name)
        return my.coco.annotate(shot, name)

    scene, cameras = make_piles(arguments.count)
    local = {} if arguments.scheduler else {"n_workers": 2, "dashboard_address": None}
    with distributed.Client(arguments.scheduler, **local) as client:
        entries = my.dask.render_views(client, scene, cameras, (480, 360), process=save, ids=True, labels=True)
    my.coco.save(entries, SHAPES, folder / "instances.json")
    print(f"{len(entries)} pictures with {sum(len(entry['annotations']) for entry in entries)} objects are in {folder}")


if __name__ == "__main__":
    main()
