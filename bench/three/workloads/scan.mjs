import * as THREE from 'three/webgpu';
import { meshlet } from '../meshlet.mjs';
import { addLights, displaced, matte, sphere } from '../parts.mjs';

const RADIUS = 100, BUMP = 0.5, WAVELENGTH = 4, ORBIT = RADIUS + 2, METRES_A_FRAME = 0.5, TILE_METRES = 16;

/** One Mesh. */
function plain({ parent }, geometry, material) {
  parent.add(new THREE.Mesh(geometry, material));
}

/** The geometry's triangles, sorted into the cells of a grid. The parts share its vertices. */
function tilesOf({ attributes: { position, normal }, index: { array: indices } }) {
  const cells = new Map(), vertex = new THREE.Vector3();
  for (let first = 0; first < indices.length; first += 3) {
    const { x, y, z } = vertex.fromBufferAttribute(position, indices[first]).divideScalar(TILE_METRES).floor();
    const key = x + 256 * (y + 256 * z);
    if (!cells.has(key)) cells.set(key, []);
    cells.get(key).push(indices[first], indices[first + 1], indices[first + 2]);
  }
  return [...cells.values()].map((own) => {
    const tile = new THREE.BufferGeometry().setAttribute('position', position).setAttribute('normal', normal).setIndex(own);
    const bounds = new THREE.Box3();
    for (const index of own) bounds.expandByPoint(vertex.fromBufferAttribute(position, index));
    return Object.assign(tile, { boundingSphere: bounds.getBoundingSphere(new THREE.Sphere()) });
  });
}

/**
 * A Mesh for each tile, which three.js culls to the frustum. Returns the function that hides the tiles beyond the horizon, as a
 * planet's renderer does. That part works only because the mesh is known to be a ball.
 */
function tiled({ parent, camera }, geometry, material) {
  const tiles = tilesOf(geometry).map((tile) => Object.assign(new THREE.Mesh(tile, material), { static: true }));
  const toHorizon = (radius) => Math.sqrt(radius ** 2 - (RADIUS - BUMP) ** 2), sight = toHorizon(ORBIT) + toHorizon(RADIUS + BUMP);
  parent.add(...tiles);
  return (frame) => {
    for (const tile of tiles) {
      // three.js uploads a mesh when it is first drawn. Drawing them all once keeps that out of the timed frames.
      tile.frustumCulled = frame > 0;
      tile.visible = frame === 0 || tile.geometry.boundingSphere.distanceToPoint(camera.position) < sight;
    }
  };
}

const scan = (addBall) => (context) => {
  const { count, scene, camera } = context, cuts = Math.max(1, Math.round(Math.sqrt(count / 20)));
  const wave = (metres) => Math.sin(2 * Math.PI * metres / WAVELENGTH);
  const geometry = displaced(sphere(cuts).scale(2 * RADIUS, 2 * RADIUS, 2 * RADIUS),
    ({ x, y, z }) => wave(x) * wave(y) * wave(z), BUMP / RADIUS);
  addLights(scene);
  const cull = addBall(context, geometry, matte(0xc8bca8));
  return (frame) => {
    const angle = METRES_A_FRAME * frame / ORBIT;
    camera.position.set(0, ORBIT * Math.cos(angle), -ORBIT * Math.sin(angle));
    camera.rotation.x = -angle - Math.acos(RADIUS / ORBIT);
    cull?.(frame);
  };
};

export const count = 5_000_000;
export const modes = { plain: scan(plain), tiled: scan(tiled), meshlet: meshlet(scan(plain)) };
