import * as THREE from 'three/webgpu';
import { ClusteredLighting } from 'three/addons/lighting/ClusteredLighting.js';
import { meshlet } from '../meshlet.mjs';
import { hash, hue, lattice, times } from '../parts.mjs';
import { instanced, plain } from './field.mjs';

const CUBES = 100_000, INTENSITY = 20, RANGE = 6;
const STRIDE = [0.8191725133961645, 0.6710436067037893, 0.5497004779019703];  // steps that fill a cube evenly
// With the addon's 24 slices over the whole depth range, far clusters hold more than its 64 lights, and it drops the rest.
const TILES_HIGH = 36, SLICES = 48, LIGHTS_IN_CLUSTER = 64;

/** Every mode uses the ClusteredLighting addon: without it, each light is a uniform and a piece of every shader. */
const lamps = (addCubes) => (context) => {
  const { count, height, renderer, scene, camera } = context, field = { ...context, count: CUBES };
  const { width, place, turn } = lattice(field);
  addCubes(field, place);
  renderer.lighting = new ClusteredLighting(count, Math.ceil(height / TILES_HIGH), SLICES, LIGHTS_IN_CLUSTER);
  Object.assign(camera, { near: 1, far: 0.9 * width }).updateProjectionMatrix();  // clips no cube, and wastes no slice

  const lights = times(count, (i) => {
    const light = new THREE.PointLight(hue(hash(i)), INTENSITY, RANGE);
    scene.add(light);
    return { light, home: new THREE.Vector3(...STRIDE.map((step) => ((i + 1) * step % 1 - 0.5) * width)) };
  });
  return (frame) => {
    lights.forEach(({ light, home }, i) => {
      const angle = 0.05 * frame + 0.1 * (i + 1);
      light.position.set(home.x + Math.cos(angle), home.y, home.z + Math.sin(angle));
      light.updateMatrixWorld();
    });
    turn(frame);
  };
};

export const count = 10_000;
export const modes = {
  plain: lamps(plain), instanced: lamps(instanced), meshlet: meshlet(lamps(plain)), 'meshlet-instanced': meshlet(lamps(instanced)),
};
