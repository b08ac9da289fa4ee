#!/usr/bin/env python3
"""The scenes of `myriad bench views` in MuJoCo's own renderer, which draws one view at a time and reads it back."""

from __future__ import annotations

import argparse
import time
from pathlib import Path

import mujoco
import numpy as np

THINGS = 20
SECONDS = 3


def table_xml(random: np.random.Generator) -> str:
    things = []
    for thing in range(THINGS):
        half = (0.12 + 0.1 * random.random()) / 2
        shape = [
            f'type="box" size="{half} {half} {half}"',
            f'type="sphere" size="{half}"',
            f'type="cylinder" size="{half} {half}"',
            f'type="capsule" size="{half / 2} {half / 2}"',
        ][thing % 4]
        red, green, blue = random.random(3)
        things.append(f'<body mocap="true"><geom {shape} rgba="{red} {green} {blue} 1"/></body>')
    return f"""<mujoco><worldbody>
        <light directional="true" dir="-0.6 0.8 -1"/>
        <geom type="box" size="0.8 0.8 0.025" pos="0 0 -0.025" rgba="0.66 0.52 0.36 1"/>{"".join(things)}
    </worldbody></mujoco>"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", default="64x64")
    parser.add_argument("--depth", action="store_true")
    parser.add_argument("--shadows", action="store_true")
    parser.add_argument("--model", type=Path, help="an MJCF file, in place of the table")
    parser.add_argument("--npy", type=Path, help="saves the last picture")
    arguments = parser.parse_args()
    width, height = map(int, arguments.size.split("x"))

    random = np.random.default_rng(1)
    camera = mujoco.MjvCamera()
    if arguments.model:
        model = mujoco.MjModel.from_xml_path(str(arguments.model))
        camera.lookat, camera.distance, camera.elevation = [0, 0, 0.66], 1.8, -14
    else:
        model = mujoco.MjModel.from_xml_string(table_xml(random))
        camera.lookat, camera.distance, camera.elevation = [0, 0, 0.05], 1.7, -40
    model.vis.global_.offwidth, model.vis.global_.offheight = width, height
    model.vis.quality.offsamples, model.vis.quality.shadowsize = 0, max(128, 2 * width)
    shown = mujoco.MjvOption()
    shown.geomgroup[0] = not arguments.model  # a robot has its meshes in that group again, to collide
    data = mujoco.MjData(model)
    renderer = mujoco.Renderer(model, height, width)
    renderer.scene.flags[mujoco.mjtRndFlag.mjRND_SHADOW] = arguments.shadows
    renderer.scene.flags[mujoco.mjtRndFlag.mjRND_REFLECTION] = False

    places = random.uniform([-0.6, -0.6, 0.12], [0.6, 0.6, 0.12], (256, model.nmocap, 3))
    hinges = model.jnt_qposadr[model.jnt_type == mujoco.mjtJoint.mjJNT_HINGE]
    angles = random.uniform(-0.4, 0.4, (256, len(hinges)))
    views, start = 0, time.perf_counter()
    while (seconds := time.perf_counter() - start) < SECONDS:
        data.mocap_pos[:] = places[views % 256]
        data.qpos[hinges] = angles[views % 256]
        camera.azimuth = views * 137 % 360
        mujoco.mj_kinematics(model, data)
        mujoco.mj_camlight(model, data)
        renderer.update_scene(data, camera, shown)
        picture = renderer.render()
        if arguments.depth:
            renderer.enable_depth_rendering()
            renderer.render()
            renderer.disable_depth_rendering()
        views += 1
    print(f"MuJoCo {mujoco.__version__}: {views / seconds:.0f} views a second")
    if arguments.npy:
        np.save(arguments.npy, picture)
    renderer.close()


if __name__ == "__main__":
    main()
