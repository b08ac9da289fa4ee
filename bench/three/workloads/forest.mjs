import * as THREE from 'three/webgpu';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { TURN, addCopies, circle, instancedModes, randomPoint } from '../open.mjs';
import { hash, matte, times } from '../parts.mjs';

const crown = () => mergeGeometries(times(1000, (leaf) => {
  const center = randomPoint(4 * leaf).multiply({ x: 4, y: 5, z: 4 }).add({ x: 0, y: 6, z: 0 });
  const across = randomPoint(4 * leaf + 1).normalize(), normal = across.clone().cross(randomPoint(4 * leaf + 2)).normalize();
  const pose = new THREE.Matrix4().makeBasis(across, normal.clone().cross(across), normal).setPosition(center);
  return new THREE.PlaneGeometry(0.4, 0.4).applyMatrix4(pose);
}));

function ovalLeaf() {
  const isInside = (texel) => Math.hypot((texel % 64 - 31.5) / 22, (Math.floor(texel / 64) - 31.5) / 31) < 1;
  const texels = Uint8Array.from(times(64 * 64, (texel) => [70, 140, 50, isInside(texel) ? 255 : 0]).flat());
  const image = new THREE.DataTexture(texels, 64, 64);
  image.minFilter = THREE.LinearMipmapLinearFilter;
  image.magFilter = THREE.LinearFilter;
  return Object.assign(image, { generateMipmaps: true, colorSpace: THREE.SRGBColorSpace, needsUpdate: true });
}

export const count = 100_000;
export const modes = instancedModes((context) => {
  const side = 7 * Math.sqrt(context.count), brown = matte(new THREE.Color(0.2, 0.1, 0.05));
  const place = (i) => randomPoint(i).multiplyScalar(side).setY(0);
  addCopies(context, crown(), matte(0xffffff, { map: ovalLeaf(), alphaTest: 0.5, side: THREE.DoubleSide }),
    (i) => ({ position: place(i), turn: TURN * hash(i) }));
  addCopies(context, new THREE.CylinderGeometry(0.2, 0.2, 12, 12), brown, (i) => ({ position: place(i) }));
  context.parent.add(new THREE.Mesh(new THREE.PlaneGeometry(side, side).rotateX(-TURN / 4), brown));
  return circle(context, 0.3 * side, 60);
});
