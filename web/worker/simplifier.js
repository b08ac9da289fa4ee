// The other half of src/geometry/browser/meshoptimizer.cpp.
/** @import { Part } from './messages.d.ts' */
import { MeshoptEncoder } from './codecs/meshopt_encoder.js';
import { MeshoptSimplifier } from './codecs/meshopt_simplifier.js';
import { floats, part, words } from './parts.js';

/** The most that a float holds. */
const ANY_ERROR = 3.4028234663852886e38;
const FLAGS = /** @type {const} */ (['Sparse', 'Prune', 'Permissive']);

/** @type {Record<string, (...parts: Part[]) => Part[]>} */
const functions = {
  positionRemap: (positions) => [part(MeshoptSimplifier.generatePositionRemap(floats(positions), 3))],

  simplifyScale: (positions) => [part(Float32Array.of(MeshoptSimplifier.getScale(floats(positions), 3)))],

  cacheOrder(triangles) {
    // The package renumbers the vertices as well, which is undone.
    const indices = words(triangles).slice();
    const [numbers, count] = MeshoptEncoder.reorderMesh(indices, true, false);
    const originals = new Uint32Array(count);
    numbers.forEach((number, vertex) => number < count && (originals[number] = vertex));
    return [part(indices.map((number) => originals[number]))];
  },

  simplify(indices, positions, attributes, weights, locks, settings) {
    const [target, ...chosen] = words(settings);
    const [result] = MeshoptSimplifier.simplifyWithAttributes(
      words(indices), floats(positions), 3, floats(attributes), floats(weights).length, [...floats(weights)],
      locks.length > 0 ? locks : null, target, ANY_ERROR, FLAGS.filter((_, index) => chosen[index]),
    );
    return [part(result)];
  },

  simplifySloppy: (indices, positions, target) => [
    part(MeshoptSimplifier.simplifySloppy(words(indices), floats(positions), 3, null, words(target)[0], ANY_ERROR)[0]),
  ],
};

export const load = () => Promise.all([MeshoptEncoder.ready, MeshoptSimplifier.ready]).then(() => functions);
