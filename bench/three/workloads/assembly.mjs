import * as THREE from 'three/webgpu';
import { TURN, bumpyRing, circle, randomColor, randomPoint } from '../open.mjs';
import { hash, matte } from '../parts.mjs';

const RING_STEPS = 24;

/** `start(context)` returns the function that adds one part, from its geometry, pose and colour. */
const assembly = (start) => (context) => {
  const side = 5 * Math.cbrt(context.count), add = start(context);
  for (let i = 0; i < context.count; i++) {
    const pose = new THREE.Matrix4().makeRotationY(TURN * hash(i)).setPosition(randomPoint(i).multiplyScalar(side));
    add(bumpyRing(RING_STEPS, TURN * hash(i)), pose, randomColor(i));
  }
  return circle(context, 1.2 * side, 0.3 * side);
};

const plain = ({ parent }) => (geometry, pose, color) => {
  const part = Object.assign(new THREE.Mesh(geometry, matte(color)), { static: true });
  part.applyMatrix4(pose);
  parent.add(part);
};

function batched({ parent, count }) {
  const batch = new THREE.BatchedMesh(count, count * RING_STEPS ** 2, 6 * count * RING_STEPS ** 2, matte(0xffffff));
  parent.add(batch);
  return (geometry, pose, color) => {
    const id = batch.addInstance(batch.addGeometry(geometry));
    batch.setMatrixAt(id, pose).setColorAt(id, color);
  };
}

export const count = 50_000;
export const modes = { plain: assembly(plain), batched: assembly(batched) };
