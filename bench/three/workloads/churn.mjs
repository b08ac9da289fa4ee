import * as THREE from 'three/webgpu';
import { meshlet } from '../meshlet.mjs';
import { hash, lattice, times } from '../parts.mjs';
import { MATERIALS, box, materials } from './field.mjs';

const GROUP_SIZE = 256;

/** One Mesh for each object. They are kept in small groups, since `remove` searches and shifts all of a parent's children. */
function plain({ count, parent }, place) {
  const groups = times(Math.ceil(count / GROUP_SIZE), () => new THREE.Group()), meshes = [];
  for (const group of groups) parent.add(group);
  return {
    remove(cell) { meshes[cell].removeFromParent(); },
    add(cell) {
      const mesh = meshes[cell] = new THREE.Mesh(box, materials[cell % MATERIALS]);
      mesh.position.copy(place(cell));
      groups[Math.floor(cell / GROUP_SIZE)].add(mesh);
      mesh.updateMatrixWorld();
    },
  };
}

/**
 * One InstancedMesh for each material, as a pool: a new object takes a slot that an old one left, so no others move. As many
 * come as go, so no slot is empty when a frame is drawn. With `ranges` only the slots that changed are uploaded.
 */
const instanced = ({ ranges }) => ({ count, parent }, place) => {
  const slots = new Uint32Array(count), matrix = new THREE.Matrix4();
  const pools = materials.map((material, m) => {
    const mesh = new THREE.InstancedMesh(box, material, Math.ceil((count - m) / MATERIALS));
    parent.add(Object.assign(mesh, { frustumCulled: false }));
    return { mesh, free: [], used: 0 };
  });
  return {
    remove(cell) { pools[cell % MATERIALS].free.push(slots[cell]); },
    add(cell) {
      const pool = pools[cell % MATERIALS], { instanceMatrix } = pool.mesh, reused = pool.free.pop();
      slots[cell] = reused ?? pool.used++;
      pool.mesh.setMatrixAt(slots[cell], matrix.setPosition(place(cell)));
      if (ranges && reused !== undefined) instanceMatrix.addUpdateRange(16 * reused, 16);
      instanceMatrix.needsUpdate = true;
    },
  };
};

const churn = (makeCubes) => (context) => {
  const { count } = context, { place, turn } = lattice(context), cubes = makeCubes(context, place);
  for (let cell = 0; cell < count; cell++) cubes.add(cell);
  let draws = 0;
  return (frame) => {
    const leaving = new Set();
    while (leaving.size < Math.max(Math.floor(count / 100), 1)) leaving.add(Math.floor(hash(draws++) * count));
    for (const cell of leaving) cubes.remove(cell);
    for (const cell of leaving) cubes.add(cell);
    turn(frame);
  };
};

/** Tells a bundle that its contents change in every frame. */
const changing = (mode) => (context) => mode({ ...context, moving: true });

export const count = 1_000_000;
export const modes = {
  plain: churn(plain), instanced: churn(instanced({ ranges: false })), 'instanced-ranges': churn(instanced({ ranges: true })),
  meshlet: changing(meshlet(churn(plain))), 'meshlet-instanced': changing(meshlet(churn(instanced({ ranges: false })))),
};
