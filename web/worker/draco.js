/** @import { DecoderModule } from 'draco3d' */
/** @import { Part } from './messages.d.ts' */
import createDecoder from './codecs/draco_decoder.js';
import { part, words } from './parts.js';

/** By glTF's codes: Draco's name for the type, and its size. */
const TYPES = /** @type {const} */ ({
  5120: ['DT_INT8', 1], 5121: ['DT_UINT8', 1], 5122: ['DT_INT16', 2], 5123: ['DT_UINT16', 2],
  5125: ['DT_UINT32', 4], 5126: ['DT_FLOAT32', 4],
});

/**
 * Has Draco write so many bytes, and copies them out of its memory.
 * @param {DecoderModule} draco @param {number} size @param {(address: number) => unknown} write
 */
function copied(draco, size, write) {
  const address = size < 2 ** 30 ? draco._malloc(size) : 0;
  if (!address) throw new Error('there is not enough memory for the Draco data');
  const bytes = write(address) === false ? undefined : draco.HEAPU8.slice(address, address + size);
  draco._free(address);
  if (!bytes) throw new Error('the Draco data does not fit its accessors');
  return bytes;
}

/** Cuts or pads each row to another size. @param {Part} rows @param {number} from @param {number} to */
function resized(rows, from, to) {
  if (from === to) return rows;
  const result = new Uint8Array((rows.length / from) * to);
  for (let row = 0; row * from < rows.length; row++) {
    result.set(rows.subarray(row * from, row * from + Math.min(from, to)), row * to);
  }
  return result;
}

/**
 * Answers with the count of vertices, the indices, and each attribute.
 * @param {DecoderModule} draco @param {Part} bytes @param {Uint32Array} wanted An id, a type and a width for each.
 */
function decode(draco, bytes, wanted) {
  const [decoder, buffer, mesh] = [new draco.Decoder(), new draco.DecoderBuffer(), new draco.Mesh()];
  try {
    buffer.Init(new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length), bytes.length);
    const isCloud = decoder.GetEncodedGeometryType(buffer) === draco.POINT_CLOUD;
    const status = isCloud ? decoder.DecodeBufferToPointCloud(buffer, mesh) : decoder.DecodeBufferToMesh(buffer, mesh);
    if (!status.ok()) throw new Error(`cannot decode the Draco data: ${status.error_msg()}`);
    const indexBytes = 12 * mesh.num_faces();
    const parts = [
      part(Uint32Array.of(mesh.num_points())),
      copied(draco, indexBytes, (address) => decoder.GetTrianglesUInt32Array(mesh, indexBytes, address)),
    ];
    for (let at = 0; at < wanted.length; at += 3) {
      const [id, component, width] = wanted.subarray(at, at + 3);
      const attribute = decoder.GetAttributeByUniqueId(mesh, id);
      if (!Reflect.get(attribute, 'ptr')) throw new Error(`the Draco data has no attribute ${id}`);
      const [type, size] = TYPES[/** @type {keyof typeof TYPES} */ (component)];
      const stride = size * attribute.num_components();
      const total = stride * mesh.num_points();
      const rows = copied(draco, total, (address) =>
        decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, draco[type], total, address));
      parts.push(resized(rows, stride, size * width));
    }
    return parts;
  } finally {
    for (const object of [mesh, buffer, decoder]) draco.destroy(object);
  }
}

export async function load() {
  const draco = await createDecoder({ locateFile: () => new URL('./codecs/draco_decoder.wasm', import.meta.url).href });
  return (/** @type {Part} */ bytes, /** @type {Part} */ wanted) => decode(draco, bytes, words(wanted));
}
