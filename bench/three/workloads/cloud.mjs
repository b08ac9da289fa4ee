import * as THREE from 'three/webgpu';
import { circle } from '../open.mjs';
import { hash } from '../parts.mjs';

const POINTS_IN_A_MESH = 10_000_000;

function hills(first, end) {
  const [position, color] = [0, 1].map(() => new THREE.BufferAttribute(new Float32Array(3 * (end - first)), 3));
  for (let i = first; i < end; i++) {
    const x = 1000 * (hash(3 * i) - 0.5), z = 1000 * (hash(3 * i + 2) - 0.5), hill = Math.sin(x / 70) * Math.cos(z / 50);
    position.setXYZ(i - first, x, 30 * hill + hash(3 * i + 1), z);
    color.setXYZ(i - first, 0.5 + 0.4 * hill, 0.5, 0.5 - 0.4 * hill);
  }
  return new THREE.BufferGeometry().setAttribute('position', position).setAttribute('color', color);
}

export const count = 50_000_000;
export const modes = {
  plain(context) {
    const material = new THREE.PointsMaterial({ vertexColors: true });
    for (let first = 0; first < context.count; first += POINTS_IN_A_MESH) {
      context.parent.add(new THREE.Points(hills(first, Math.min(first + POINTS_IN_A_MESH, context.count)), material));
    }
    return circle(context, 600, 300);
  },
};
