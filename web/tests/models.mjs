// Small glTF files whose pictures are known: unlit surfaces that face +Z.
import draco3d from 'draco3d';
import { MeshoptEncoder } from 'meshoptimizer';
import { PNG } from 'pngjs';

/** @typedef {{positions: Float32Array, uvs: Float32Array, indices: Uint32Array}} Geometry */
/** @typedef {{json: Record<string, any>, binary: Buffer}} Model */

/** A square of so many cells a side, with a gentle dome if it has more than one. */
export function square(cells = 1) {
  const side = cells + 1;
  const corners = Array.from({ length: side * side }, (_, at) => [(at % side) / cells, Math.floor(at / side) / cells]);
  const indices = corners.flatMap(([u, v], at) => (u < 1 && v < 1 ? [at, at + side, at + 1, at + 1, at + side, at + side + 1] : []));
  return {
    positions: new Float32Array(corners.flatMap(([u, v]) => [u, 1 - v, u * (1 - u) * v * (1 - v)])),
    uvs: new Float32Array(corners.flat()),
    indices: new Uint32Array(indices),
  };
}

const bytesOf = (/** @type {ArrayBufferView} */ view) => Buffer.from(view.buffer, view.byteOffset, view.byteLength);
const padded = (/** @type {Buffer} */ bytes, fill = 0) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, fill)]);

/** Returns the place of the bytes. @param {Model} model @param {ArrayBufferView} bytes */
function append(model, bytes) {
  const range = { buffer: 0, byteOffset: model.binary.length, byteLength: bytes.byteLength };
  model.binary = Buffer.concat([model.binary, padded(bytesOf(bytes))]);
  model.json.buffers[0].byteLength = model.binary.length;
  return range;
}

/** @param {Model} model @param {ArrayBufferView} bytes */
const addView = (model, bytes) => model.json.bufferViews.push(append(model, bytes)) - 1;

/** @param {Model} model @param {string} extension */
function require(model, extension) {
  model.json.extensionsUsed.push(extension);
  (model.json.extensionsRequired ??= []).push(extension);
}

/** With no bytes for its accessors yet. @param {number[]} color @param {Geometry} geometry @returns {Model} */
function outline(color, { positions, indices }) {
  const count = positions.length / 3;
  const json = {
    asset: { version: '2.0' },
    extensionsUsed: ['KHR_materials_unlit'],
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, indices: 2, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorFactor: [...color, 1] }, extensions: { KHR_materials_unlit: {} } }],
    accessors: [
      { type: 'VEC3', componentType: 5126, count, min: [0, 0, 0], max: [1, 1, 0.0625] },
      { type: 'VEC2', componentType: 5126, count },
      { type: 'SCALAR', componentType: 5125, count: indices.length },
    ],
    bufferViews: [],
    buffers: [{}],
  };
  return { json, binary: Buffer.alloc(0) };
}

/** @param {number[]} color Linear. */
export function plain(color, geometry = square()) {
  const model = outline(color, geometry);
  Object.values(geometry).forEach((values, index) => (model.json.accessors[index].bufferView = addView(model, values)));
  return model;
}

/** @param {number[]} color */
export async function withMeshopt(color, geometry = square(4)) {
  await MeshoptEncoder.ready;
  const model = outline(color, geometry);
  require(model, 'EXT_meshopt_compression');
  let byteOffset = 0;
  Object.values(geometry).forEach((values, index) => {
    const { count } = model.json.accessors[index];
    const [byteStride, mode] = [values.byteLength / count, index < 2 ? 'ATTRIBUTES' : 'TRIANGLES'];
    const range = append(model, MeshoptEncoder.encodeGltfBuffer(bytesOf(values), count, byteStride, mode));
    const extensions = { EXT_meshopt_compression: { ...range, byteStride, count, mode } };
    model.json.accessors[index].bufferView = index;
    model.json.bufferViews.push({ buffer: 1, byteOffset, byteLength: values.byteLength, extensions });
    byteOffset += values.byteLength;
  });
  model.json.buffers.push({ byteLength: byteOffset, extensions: { EXT_meshopt_compression: { fallback: true } } });
  return model;
}

/** @param {number[]} color */
export async function withDraco(color, geometry = square(4)) {
  const draco = await draco3d.createEncoderModule({});
  const [mesh, builder, encoded] = [new draco.Mesh(), new draco.MeshBuilder(), new draco.DracoInt8Array()];
  const count = geometry.positions.length / 3;
  builder.AddFacesToMesh(mesh, geometry.indices.length / 3, geometry.indices);
  const attributes = {
    POSITION: builder.AddFloatAttribute(mesh, draco.POSITION, count, 3, geometry.positions),
    TEXCOORD_0: builder.AddFloatAttribute(mesh, draco.TEX_COORD, count, 2, geometry.uvs),
  };
  const length = new draco.Encoder().EncodeMeshToDracoBuffer(mesh, encoded);
  const model = outline(color, geometry);
  require(model, 'KHR_draco_mesh_compression');
  const bufferView = addView(model, Int8Array.from({ length }, (_, at) => encoded.GetValue(at)));
  model.json.meshes[0].primitives[0].extensions = { KHR_draco_mesh_compression: { bufferView, attributes } };
  return model;
}

/** Gives the model an image, shown without filtering: embedded, or named by a URI. @param {Model} model @param {Buffer | string} image */
export function textured(model, image, mimeType = 'image/png') {
  const source = { source: 0 };
  if (mimeType === 'image/webp') require(model, 'EXT_texture_webp');
  Object.assign(model.json, {
    images: [typeof image === 'string' ? { uri: image } : { bufferView: addView(model, image), mimeType }],
    samplers: [{ magFilter: 9728, minFilter: 9728 }],
    textures: [{ sampler: 0, ...(mimeType === 'image/webp' ? { extensions: { EXT_texture_webp: source } } : source) }],
  });
  model.json.materials[0].pbrMetallicRoughness.baseColorTexture = { index: 0 };
  return model;
}

/** Adds a clip that slides the model to and fro. @param {Model} model @param {string} name */
export function animated(model, name) {
  const { accessors } = model.json;
  /** @param {string} type @param {number[]} values */
  const keys = (type, values) => accessors.push({ type, componentType: 5126, count: 3, bufferView: addView(model, new Float32Array(values)) }) - 1;
  const samplers = [{ input: keys('SCALAR', [0, 10, 20]), output: keys('VEC3', [0, 0, 0, 5, 0, 0, 0, 0, 0]) }];
  model.json.animations = [{ name, samplers, channels: [{ sampler: 0, target: { node: 0, path: 'translation' } }] }];
  return model;
}

/** @param {Model} model */
export function glb({ json, binary }) {
  const words = (/** @type {number[]} */ ...values) => bytesOf(new Uint32Array(values));
  const text = padded(Buffer.from(JSON.stringify(json)), 32);
  const chunks = Buffer.concat([words(text.length), Buffer.from('JSON'), text, words(binary.length), Buffer.from('BIN\0'), binary]);
  return Buffer.concat([Buffer.from('glTF'), words(2, 12 + chunks.length), chunks]);
}

/** The JSON alone, which names its buffer by this URI. @param {Model} model @param {string} uri */
export const gltf = ({ json }, uri) => Buffer.from(JSON.stringify({ ...json, buffers: [{ ...json.buffers[0], uri }] }));

/** @param {number} width @param {number} height @param {(x: number, y: number) => number[]} rgba */
export function png(width, height, rgba, gamma = 0) {
  const image = Object.assign(new PNG({ width, height }), { gamma });
  for (let at = 0; at < width * height; at++) image.data.set(rgba(at % width, Math.floor(at / width)), 4 * at);
  return PNG.sync.write(image);
}
