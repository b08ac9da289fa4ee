"""MuJoCo worlds into PyTorch: a small network learns to read an arm's joints from pictures. Writes robot_worlds.png."""

import argparse

import mujoco
import myriad as my
import numpy as np
import torch

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--worlds", type=int, default=256)
parser.add_argument("--steps", type=int, default=200)
arguments = parser.parse_args()

model = mujoco.MjModel.from_xml_string("""
<mujoco>
  <asset>
    <texture name="tiles" type="2d" builtin="checker" rgb1=".3 .35 .4" rgb2=".2 .25 .3" width="64" height="64"/>
    <material name="floor" texture="tiles" texrepeat="6 6"/>
  </asset>
  <worldbody>
    <light directional="true" dir="0.3 0.5 -1"/>
    <camera name="front" pos="0 -1.7 1" xyaxes="1 0 0 0 0.35 1"/>
    <geom type="plane" size="3 3 0.1" material="floor"/>
    <body pos="0 0 0.05">
      <joint axis="0 1 0"/>
      <geom type="capsule" fromto="0 0 0 0 0 0.4" size="0.06" rgba="0.9 0.5 0.1 1"/>
      <body pos="0 0 0.4">
        <joint axis="0 1 0"/>
        <geom type="capsule" fromto="0 0 0 0 0 0.35" size="0.05" rgba="0.2 0.6 0.9 1"/>
      </body>
    </body>
  </worldbody>
</mujoco>
""")
states = [mujoco.MjData(model) for _ in range(arguments.worlds)]
worlds = my.mujoco.Worlds(model, arguments.worlds)
cameras = worlds.cameras("front")

torch.manual_seed(1)
layers = torch.nn.Conv2d(3, 16, 8, 4), torch.nn.ReLU(), torch.nn.Flatten(), torch.nn.Linear(16 * 15 * 15, 2)
network = torch.nn.Sequential(*layers)
optimiser = torch.optim.Adam(network.parameters(), 1e-3)
for step in range(arguments.steps):
    angles = 2 * torch.rand(len(states), 2) - 1
    for state, own in zip(states, angles.numpy()):
        state.qpos[:] = own
        mujoco.mj_kinematics(model, state)
    worlds.update(states)
    shots = my.render_views(worlds.scene, cameras, (64, 64))
    pictures = torch.from_numpy(shots.color)[..., :3].permute(0, 3, 1, 2)  # no copy so far

    loss = torch.nn.functional.mse_loss(network(pictures / 255 - 0.4), angles)
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
    if step % 20 == 0:
        print(f"step {step}: off by {loss.item() ** 0.5:.2f} radians")

my.save_png(np.concatenate(shots.color[:8], axis=1), "robot_worlds.png")
