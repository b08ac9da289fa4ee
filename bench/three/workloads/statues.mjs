import * as THREE from 'three/webgpu';
import { TURN, addCopies, bumpyRing, circle, instancedModes } from '../open.mjs';
import { hash, matte } from '../parts.mjs';

export const count = 10_000;
export const modes = instancedModes((context) => {
  const side = Math.ceil(Math.sqrt(context.count)), metres = (cell) => 4 * (Math.floor(cell) - side / 2);
  addCopies(context, bumpyRing(500, 0), matte(new THREE.Color(0.6, 0.5, 0.4)),
    (i) => ({ position: new THREE.Vector3(metres(i % side), 1.5, metres(i / side)), turn: TURN * hash(i) }));
  return circle(context, 1.2 * side, 12);
});
