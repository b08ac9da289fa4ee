import * as THREE from 'three/webgpu';
import { CSMShadowNode } from 'three/addons/csm/CSMShadowNode.js';
import { MeshoptEncoder, MeshoptSimplifier } from 'meshoptimizer';
import { meshlet } from '../meshlet.mjs';
import { addGround, addLights, displaced, hash, matte, sphere, times } from '../parts.mjs';

const PITCH = 20, PROPS = 15, PROP_RING = 8, TALLEST = 60;
const CASCADES = 4, SHADOW_METRES = 300, SHADOW_TEXELS = 2048;
const SPLIT_WIDTHS = 1;  // for the camera, a chunk nearer than this many of its own widths gives way to its quarters
const CHUNKS_ACROSS_CASCADE = 3;
const SHADOWED = { castShadow: true, receiveShadow: true };

/** Ever coarser copies of the geometry, each with half the triangles, in vertex cache order, and with its error in metres. */
async function detailLevels(geometry) {
  await Promise.all([MeshoptSimplifier.ready, MeshoptEncoder.ready]);
  const source = Uint32Array.from(geometry.index.array), { array: positions } = geometry.attributes.position, levels = [];
  for (let triangles = source.length / 3; triangles >= 8; triangles >>= 1) {
    const [indices, error] = MeshoptSimplifier.simplify(source, positions, 3, 3 * triangles, 1, ['ErrorAbsolute']);
    const [renumbered] = MeshoptEncoder.reorderMesh(indices, true, false);
    levels.push({ geometry: geometry.clone().setIndex([...indices].map((index) => renumbered.indexOf(index))), error });
  }
  return levels;
}

/** The matrix of a block's building. */
function building({ id, x, z }) {
  const height = 10 + (TALLEST - 10) * hash(id);
  return [new THREE.Matrix4().makeScale(14, height, 14).setPosition(x, height / 2, z)];
}

/** The matrices of a block's props, evenly spaced in angle on a square around the building. */
const props = ({ x, z }) => times(PROPS, (k) => {
  const cos = Math.cos(2 * Math.PI * k / PROPS), sin = Math.sin(2 * Math.PI * k / PROPS);
  const radius = PROP_RING / Math.max(Math.abs(cos), Math.abs(sin));
  return new THREE.Matrix4().setPosition(x + radius * cos, 0.5, z + radius * sin);
});

/**
 * A quadtree over one kind of object, down to single blocks. Each chunk holds the matrices of everything in it, as a view of
 * one array that the leaves fill in order.
 */
function quadtree(blocks, matricesOf, geometry) {
  const floats = new Float32Array(16 * blocks.length * matricesOf(blocks[0]).length), box = new THREE.Box3();
  let end = 0;
  geometry.computeBoundingBox();
  return (function chunkOf(inside, width) {
    const begin = end, bounds = new THREE.Box3(), quarters = [];
    if (width > 1) {
      const half = width / 2, quarterOf = ({ column, row }) => (column & half ? 1 : 0) + (row & half ? 2 : 0);
      for (const part of times(4, (q) => inside.filter((block) => quarterOf(block) === q))) {
        if (part.length) quarters.push(chunkOf(part, half));
      }
      for (const quarter of quarters) bounds.union(quarter.bounds);
    } else {
      for (const matrix of matricesOf(inside[0])) {
        matrix.toArray(floats, end);
        end += 16;
        bounds.union(box.copy(geometry.boundingBox).applyMatrix4(matrix));
      }
    }
    return { metres: width * PITCH, bounds, quarters, matrices: floats.subarray(begin, end) };
  })(blocks, THREE.MathUtils.ceilPowerOfTwo(Math.sqrt(blocks.length)));
}

function chunkMesh({ matrices, bounds }, geometry, material, layer) {
  const mesh = new THREE.InstancedMesh(geometry, material, 0);
  mesh.layers.set(layer);
  return Object.assign(mesh, {
    instanceMatrix: new THREE.InstancedBufferAttribute(matrices, 16), count: matrices.length / 16,
    boundingSphere: bounds.getBoundingSphere(new THREE.Sphere()), ...SHADOWED, static: true,
  });
}

/**
 * Returns the function that picks a view's chunks of one kind of object for an eye. Each is one InstancedMesh on the view's
 * layer, made when first needed, at the coarsest level within the view's tolerance. three.js then culls them to the frustum.
 */
function chunkPicker({ root, levels, material, size }, { layer, reach, tolerance, widest }) {
  const meshes = levels.map(() => new Map());
  return function pick(eye, chunk = root) {
    const distance = chunk.bounds.distanceToPoint(eye);
    if (distance > reach || tolerance(distance) > size) return [];
    if (chunk.quarters.length && chunk.metres > widest(distance)) return chunk.quarters.flatMap((quarter) => pick(eye, quarter));
    const level = levels.findLastIndex(({ error }) => error <= tolerance(distance));
    if (!meshes[level].has(chunk)) meshes[level].set(chunk, chunkMesh(chunk, levels[level].geometry, material, layer));
    return Object.assign(meshes[level].get(chunk), { renderOrder: distance });  // front to back
  };
}

/** The camera tolerates an error of one pixel, and takes small chunks near and large ones far. */
function cameraView(camera, height) {
  const pixelAtOneMetre = 2 * Math.tan(THREE.MathUtils.degToRad(camera.fov / 2)) / height;
  return { layer: 0, reach: Infinity, tolerance: (distance) => distance * pixelAtOneMetre, widest: (distance) => distance / SPLIT_WIDTHS };
}

/** A view for a cascade, which tolerates an error of one of its texels. */
function cascadeView({ camera, corner }, i) {
  const width = camera.right - camera.left;
  camera.layers.set(i + 1);
  return { layer: i + 1, reach: corner + TALLEST, tolerance: () => width / SHADOW_TEXELS, widest: () => width / CHUNKS_ACROSS_CASCADE };
}

/** Adds the sun, and returns each cascade's camera and how far from the eye its farthest corner is. */
function addSun({ renderer, scene, camera, shadows: wanted }) {
  const sun = addLights(scene);
  if (wanted === 'off') return [];
  sun.castShadow = true;
  sun.shadow.mapSize.setScalar(SHADOW_TEXELS);
  sun.shadow.normalBias = 0.05;
  const shadows = new CSMShadowNode(sun, { cascades: CASCADES, maxFar: SHADOW_METRES, lightMargin: TALLEST * Math.SQRT2 });
  sun.shadow.shadowNode = shadows;
  renderer.render(scene, camera);  // the cascades come into being in the first frame
  return shadows.lights.map(({ shadow: { camera } }, i) => {
    camera.far = camera.right - camera.left + shadows.lightMargin;
    camera.updateProjectionMatrix();
    return { camera, corner: shadows.frustums[i].vertices.far[0].length() };
  });
}

/** One Mesh for each object. */
function plain({ parent }, blocks, kinds) {
  for (const block of blocks) {
    for (const { matricesOf, geometry, material } of kinds) {
      for (const matrix of matricesOf(block)) {
        const mesh = Object.assign(new THREE.Mesh(geometry, material), SHADOWED);
        matrix.decompose(mesh.position, mesh.quaternion, mesh.scale);
        parent.add(mesh);
      }
    }
  }
}

/** One InstancedMesh for each kind of object. */
function instanced({ parent }, blocks, kinds) {
  for (const { matricesOf, geometry, material } of kinds) {
    const each = matricesOf(blocks[0]).length, mesh = new THREE.InstancedMesh(geometry, material, each * blocks.length);
    for (const block of blocks) matricesOf(block).forEach((matrix, k) => mesh.setMatrixAt(each * block.id + k, matrix));
    parent.add(Object.assign(mesh, SHADOWED, { frustumCulled: false }));
  }
}

/** Instanced chunks with levels of detail, picked by hand for each view. Returns the function that picks them. */
async function chunked({ parent, camera, height }, blocks, kinds, cascades) {
  const views = [cameraView(camera, height), ...cascades.map(cascadeView)], chunks = new THREE.Group(), pickers = [];
  for (const { matricesOf, geometry, material, size, simplify } of kinds) {
    const root = quadtree(blocks, matricesOf, geometry), levels = simplify ? await detailLevels(geometry) : [{ geometry, error: 0 }];
    pickers.push(...views.map((view) => chunkPicker({ root, levels, material, size }, view)));
  }
  parent.add(chunks);
  return () => { chunks.children = pickers.flatMap((pick) => pick(camera.position)); };
}

const city = (addObjects) => async (context) => {
  const { count, scene, camera } = context, blockCount = Math.ceil(count / (PROPS + 1));
  const side = Math.ceil(Math.sqrt(blockCount)), coordinate = (cell) => (cell - (side >> 1) + 0.5) * PITCH;
  const blocks = times(blockCount, (id) => {
    const column = id % side, row = Math.floor(id / side);
    return { column, row, id, x: coordinate(column), z: coordinate(row) };
  });
  const prop = displaced(sphere(16), ({ x, y, z }) => Math.sin(16 * x) * Math.sin(16 * y) * Math.sin(16 * z));
  const kinds = [
    { matricesOf: building, geometry: new THREE.BoxGeometry(), material: matte(0xc8bca8), size: 14 },
    { matricesOf: props, geometry: prop, material: matte(0x4c9a40), size: 1, simplify: true },
  ];
  addGround(scene, (side + 1) * PITCH);
  camera.position.y = 2;
  const pick = await addObjects(context, blocks, kinds, addSun(context));
  return (frame) => {
    camera.position.z = -0.5 * frame;
    pick?.();
  };
};

export const count = 1_000_000;
export const modes = {
  chunked: city(chunked), plain: city(plain), meshlet: meshlet(city(plain)), 'meshlet-instanced': meshlet(city(instanced)),
};
