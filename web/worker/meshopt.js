/** @import { Part } from './messages.d.ts' */
import { MeshoptDecoder } from './codecs/meshopt_decoder.js';
import { words } from './parts.js';

// In the order of src/formats/gltf/codecs.hpp.
const MODES = ['ATTRIBUTES', 'TRIANGLES', 'INDICES'];
const FILTERS = ['NONE', 'OCTAHEDRAL', 'QUATERNION', 'EXPONENTIAL', 'COLOR'];

/** Answers whether the data was whole. @param {Part} target @param {Part} source @param {Part} settings */
function decode(target, source, settings) {
  const [count, stride, mode, filter] = words(settings);
  try {
    MeshoptDecoder.decodeGltfBuffer(target, count, stride, source, MODES[mode], FILTERS[filter]);
    return [Uint8Array.of(1)];
  } catch {
    return [Uint8Array.of(0)];
  }
}

export const load = () => MeshoptDecoder.ready.then(() => decode);
