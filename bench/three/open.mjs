// What the workloads with everything in view are made of, as in cli/bench/open_scenes.cpp.
import * as THREE from 'three/webgpu';
import { meshlet } from './meshlet.mjs';
import { addLights, hash, matte, times } from './parts.mjs';

export const TURN = 2 * Math.PI;

/** In a cube of side 1 about the origin. */
export const randomPoint = (n) => new THREE.Vector3(...times(3, (axis) => hash(3 * n + axis) - 0.5));
export const randomColor = (n) => new THREE.Color(...randomPoint(n + 77_777_777).multiplyScalar(0.75).addScalar(0.525));

/** Lights the scene, and returns the function that takes the camera round the origin. */
export function circle({ scene, camera }, radius, height) {
  addLights(scene);
  Object.assign(camera, { far: 20 * radius }).updateProjectionMatrix();
  return (frame) => {
    camera.position.setFromCylindricalCoords(radius, 0.002 * frame, height);
    camera.lookAt(0, 0, 0);
  };
}

/** One InstancedMesh. `describe(i)` gives a copy's `position`, and perhaps its `turn` about Y and its `color`. */
export function addCopies({ parent, count }, geometry, material, describe) {
  const copies = new THREE.InstancedMesh(geometry, material, count), pose = new THREE.Matrix4();
  for (let i = 0; i < count; i++) {
    const { position, turn = 0, color } = describe(i);
    copies.setMatrixAt(i, pose.makeRotationY(turn).setPosition(position));
    if (color) copies.setColorAt(i, color);
  }
  copies.frustumCulled = false;
  parent.add(copies);
}

export const instancedModes = (build) => ({ instanced: build, 'meshlet-instanced': meshlet(build) });

export const balls = (opacity) => (context) => {
  const side = 6 * Math.cbrt(context.count), blends = opacity < 1;
  addCopies(context, new THREE.SphereGeometry(0.5, 16, 11), matte(0xffffff, { opacity, transparent: blends, depthWrite: !blends }),
    (i) => ({ position: randomPoint(i).multiplyScalar(side), color: randomColor(i) }));
  return circle(context, 1.2 * side, 0.3 * side);
};

/** A torus 2.8 m across, with two sizes of bumps, in `steps` by `steps` quads. */
export function bumpyRing(steps, phase) {
  const positions = new Float32Array(3 * steps ** 2), indices = [];
  const vertex = (along, around) => along % steps * steps + around % steps;
  for (let own = 0; own < steps ** 2; own++) {
    const along = Math.floor(own / steps), around = own % steps, x = TURN * along / steps, y = TURN * around / steps;
    const tube = 0.4 + 0.04 * Math.sin(9 * x + phase) * Math.sin(7 * y) + 0.008 * Math.sin(61 * x) * Math.sin(47 * y + phase);
    const fromAxis = 1 + tube * Math.cos(y), opposite = vertex(along + 1, around + 1);
    positions.set([fromAxis * Math.cos(x), fromAxis * Math.sin(x), tube * Math.sin(y)], 3 * own);
    indices.push(own, vertex(along + 1, around), opposite, own, opposite, vertex(along, around + 1));
  }
  const ring = new THREE.BufferGeometry().setAttribute('position', new THREE.BufferAttribute(positions, 3)).setIndex(indices);
  ring.computeVertexNormals();
  return ring;
}
