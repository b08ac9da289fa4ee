// Writes sample.glb, a toy lighthouse on a plinth, beside this script: node assets/make-sample.mjs (Node 20.15 or later).
import { writeFileSync } from 'node:fs';
import { crc32, deflateSync } from 'node:zlib';

const { PI, sin, cos, hypot, atan2, min, max, round } = Math;
const range = (count) => Array.from({ length: count }, (_, index) => index);
const channels = (hex) => [hex >> 16, (hex >> 8) & 255, hex & 255];
const linear = (hex) => channels(hex).map((byte) => +(((byte / 255 + 0.055) / 1.055) ** 2.4).toFixed(4));
const mix = (from, to, share) => from.map((value, index) => value + (to[index] - value) * min(1, max(0, share)));
const around = (radius, angle, y) => [radius * sin(angle), y, radius * cos(angle)];

let seed = 11;
const random = () => (seed = (seed * 16807) % 2147483647) / 2147483647;

// The file.

const gltf = {
  asset: { version: '2.0', generator: 'Myriad make-sample.mjs' },
  scene: 0,
  scenes: [{ name: 'Lighthouse', nodes: [] }],
};
const binary = [];
const add = (list, entry) => (gltf[list] ??= []).push(entry) - 1;
const pad = (bytes, filler) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, filler)]);

function addView(bytes, target) {
  const byteOffset = binary.reduce((sum, part) => sum + part.length, 0);
  binary.push(pad(bytes, 0));
  return add('bufferViews', { buffer: 0, byteOffset, byteLength: bytes.length, target });
}

function addVectors(vectors) {
  const bufferView = addView(Buffer.from(new Float32Array(vectors.flat()).buffer), 34962);
  const extreme = (pick) => vectors[0].map((_, axis) => Math.fround(pick(...vectors.map((vector) => vector[axis]))));
  const type = `VEC${vectors[0].length}`;
  return add('accessors', { bufferView, type, componentType: 5126, count: vectors.length, min: extreme(min), max: extreme(max) });
}

/** A shape with no normals is shaded flat. */
function shape({ indices, ...vectors }) {
  const bufferView = addView(Buffer.from(new Uint16Array(indices).buffer), 34963);
  return {
    attributes: Object.fromEntries(Object.entries(vectors).map(([name, values]) => [name, addVectors(values)])),
    indices: add('accessors', { bufferView, type: 'SCALAR', componentType: 5123, count: indices.length }),
  };
}

function material(name, hex, { metallicFactor = 0, roughnessFactor = 0.55, baseColorTexture, ...rest } = {}) {
  const pbrMetallicRoughness = { baseColorFactor: [...linear(hex), 1], baseColorTexture, metallicFactor, roughnessFactor };
  return add('materials', { name, pbrMetallicRoughness, ...rest });
}

const meshes = new Map();
/** Adds a node below `parent`, or at the top. `look` is a shape and a material; a group has none. */
function place(parent, name, look = [], { at, size, turn } = {}) {
  const [primitive, paint] = look;
  const key = JSON.stringify(look);
  if (primitive && !meshes.has(key)) meshes.set(key, add('meshes', { primitives: [{ ...primitive, material: paint }] }));
  const rounded = (values) => values?.map((value) => +value.toFixed(5));
  const node = {
    name,
    mesh: meshes.get(key),
    translation: rounded(at),
    rotation: turn === undefined ? undefined : rounded([0, sin(turn / 2), 0, cos(turn / 2)]),
    scale: rounded(typeof size === 'number' ? [size, size, size] : size),
  };
  (parent ? (parent.children ??= []) : gltf.scenes[0].nodes).push(add('nodes', node));
  return node;
}

function save(file) {
  const words = (...values) => Buffer.from(new Uint32Array(values).buffer);
  const chunk = (type, data) => Buffer.concat([words(data.length), Buffer.from(type), data]);
  const data = Buffer.concat(binary);
  add('buffers', { byteLength: data.length });
  const body = Buffer.concat([chunk('JSON', pad(Buffer.from(JSON.stringify(gltf)), ' ')), chunk('BIN\0', data)]);
  writeFileSync(file, Buffer.concat([Buffer.from('glTF'), words(2, 12 + body.length), body]));
}

function png(side, colorAt) {
  const word = (value) => Buffer.from([value >>> 24, value >>> 16, value >>> 8, value]);
  const chunk = (type, data) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([word(data.length), body, word(crc32(body))]);
  };
  const rows = range(side).map((y) => range(side).flatMap((x) => colorAt((x + 0.5) / side, (y + 0.5) / side).map(round)));
  const filtered = rows.flatMap((row) => [1, ...row.map((value, index) => value - (row[index - 3] ?? 0))]);
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', Buffer.concat([word(side), word(side), Buffer.from([8, 2, 0, 0, 0])])),
    chunk('IDAT', deflateSync(Buffer.from(filtered), { level: 9 })),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

// Shapes.

/** Turns [radius, height] points, from the bottom up, about Y. A point given twice is a sharp edge. */
function lathe(profile, sides) {
  const mesh = { POSITION: [], NORMAL: [], indices: [] };
  profile.forEach(([radius, y], row) => {
    const before = profile[row - 1] ?? profile[row];
    const after = profile[row + 1] ?? profile[row];
    const lean = atan2(before[0] - after[0], after[1] - before[1]);
    for (const side of range(sides)) {
      const angle = (2 * PI * side) / sides;
      mesh.POSITION.push(around(radius, angle, y));
      mesh.NORMAL.push(around(cos(lean), angle, sin(lean)));
      if (after[0] === radius && after[1] === y) continue;
      const [left, right] = [row * sides + side, row * sides + ((side + 1) % sides)];
      if (radius > 0) mesh.indices.push(left, right, right + sides);
      if (after[0] > 0) mesh.indices.push(left, right + sides, left + sides);
    }
  });
  return mesh;
}

const sharp = (profile) => profile.flatMap((point) => [point, point]).slice(1, -1);
const faceted = ({ POSITION, indices }, move = (point) => point) => shape({ POSITION: POSITION.map(move), indices });
const arc = (radius, y, size, from, to, steps) =>
  range(steps + 1).map((step) => from + ((to - from) * step) / steps)
    .map((angle) => [+(radius + size * cos(angle)).toFixed(6), y + size * sin(angle)]);

/** A convex outline in XY, anticlockwise, pulled out from -0.5 to 0.5 along Z. */
function prism(outline) {
  const count = outline.length;
  const walls = range(count).flatMap((at) => [at, (at + 1) % count + count, at + count, at, (at + 1) % count, (at + 1) % count + count]);
  const ends = range(count - 2).flatMap((at) => [0, at + 2, at + 1, count, count + at + 1, count + at + 2]);
  return shape({ POSITION: [-0.5, 0.5].flatMap((z) => outline.map((point) => [...point, z])), indices: [...walls, ...ends] });
}

const block = prism([[-0.5, 0], [0.5, 0], [0.5, 1], [-0.5, 1]]);
const rod = shape(lathe(sharp([[0, 0], [1, 0], [1, 1], [0, 1]]), 24));
const ball = shape(lathe(arc(0, 0, 1, -PI / 2, PI / 2, 8), 14));

// Materials.

const white = material('White paint', 0xfaf3e3, { roughnessFactor: 0.4 });
const red = material('Red paint', 0xe0442e, { roughnessFactor: 0.35 });
const navy = material('Navy paint', 0x24395b, { roughnessFactor: 0.35 });
const yellow = material('Yellow paint', 0xf7b72c, { roughnessFactor: 0.35 });
const brass = material('Brass', 0xf5c66b, { metallicFactor: 1, roughnessFactor: 0.45 });
const copper = material('Copper', 0xf2a37c, { metallicFactor: 1, roughnessFactor: 0.5 });
const glow = material('Lamplight', 0x503810, { emissiveFactor: [1, 0.66, 0.16] });
const wood = material('Wood', 0xb07a48, { roughnessFactor: 0.7 });
const stone = material('Stone', 0x9a9aa6, { roughnessFactor: 0.9 });
const grass = material('Grass', 0x86bd4a, { roughnessFactor: 0.9 });
const needles = material('Needles', 0x2c8457, { roughnessFactor: 0.9 });

// The plinth and the sea.

const seaRadius = 1.5;
const islandCentre = [-0.12, -0.2];
const shoreAt = (angle) => 0.86 + 0.1 * sin(2 * angle - 1.2) + 0.05 * sin(3 * angle + 1) + 0.03 * sin(5 * angle);

function seaColor(u, v) {
  const [x, z] = [u, v].map((share, axis) => (2 * share - 1) * seaRadius - islandCentre[axis]);
  const angle = atan2(x, z);
  const offshore = hypot(x, z) - shoreAt(angle);
  const wavy = offshore + 0.012 * sin(11 * angle) + 0.008 * sin(19 * angle + 2);
  const inside = (edge, distance) => (edge - distance) / 0.01 + 0.5;
  let color = channels(0x1769b0);
  for (const [edge, hex] of [[0.62, 0x1b82c4], [0.4, 0x27a0d2], [0.22, 0x4cc3d9], [0.06, 0xe9fbfa]]) {
    color = mix(color, channels(hex), inside(edge, wavy));
  }
  for (const [distance, crests] of [[0.14, 7], [0.31, 9], [0.51, 12]]) {
    const width = 0.012 * sin(crests * angle + 40 * distance) - 0.004;
    color = mix(color, channels(0xd5f4f7), inside(width, Math.abs(wavy - distance)));
  }
  return color;
}

add('images', { name: 'Sea', mimeType: 'image/png', bufferView: addView(png(384, seaColor)) });
const sea = material('Sea', 0xffffff, { roughnessFactor: 0.3, baseColorTexture: { index: add('textures', { source: 0 }) } });
const disc = lathe([[seaRadius, 0], [0, 0]], 72);
const TEXCOORD_0 = disc.POSITION.map(([x, , z]) => [x, z].map((value) => value / seaRadius / 2 + 0.5));
place(null, 'Sea', [shape({ ...disc, TEXCOORD_0 }), sea]);
place(null, 'Plinth', [shape(lathe(sharp([[0, -0.2], [1.6, -0.2], [1.6, -0.14], [1.54, -0.1], [1.54, 0]]), 72)), navy]);
place(null, 'Rim', [shape(lathe(arc(1.52, 0, 0.035, -PI / 2, 1.2 * PI, 6), 72)), brass]);

// The island.

const ground = 0.24;
const island = place(null, 'Island', [], { at: [islandCentre[0], 0, islandCentre[1]] });
const toShore = (roughness) => ([x, y, z]) => {
  const scale = shoreAt(atan2(x, z)) * (1 + roughness * (random() - 0.5));
  return [x * scale, y, z * scale];
};
place(island, 'Cliff', [faceted(lathe([[1.02, -0.02], [0.95, 0.1], [0.85, ground - 0.03]], 26), toShore(0.1)), stone]);
const turf = [[0.8, ground - 0.06], [0.93, ground - 0.05], [0.93, ground - 0.02], [0.86, ground], [0, ground]];
place(island, 'Turf', [faceted(lathe(turf, 26), toShore(0)), grass]);

const boulder = faceted(lathe([[0.9, -0.3], [1, 0.3], [0.6, 0.8], [0, 0.95]], 5));
for (const [angle, offshore, size] of [[-0.5, 0.05, 0.14], [-0.68, 0.12, 0.08], [0.75, 0.16, 0.06], [1.5, 0.04, 0.13],
  [1.72, 0.12, 0.09], [1.9, 0.36, 0.07], [2.7, 0.05, 0.12], [4.2, 0.03, 0.12]]) {
  place(island, 'Boulder', [boulder, stone], { at: around(shoreAt(angle) + offshore, angle, 0), size, turn: 7 * angle });
}

const crown = faceted(lathe([[0, 0.18], [0.34, 0.18], [0.15, 0.5], [0.26, 0.47], [0.09, 0.76], [0.17, 0.73], [0, 1.05]], 7));
for (const [x, z, size] of [[-0.6, 0.3, 0.42], [-0.62, -0.05, 0.58], [-0.48, -0.42, 0.48], [0.22, -0.45, 0.6], [0.52, -0.28, 0.44]]) {
  const pine = place(island, 'Pine', [], { at: [x, ground, z], size, turn: 9 * x });
  place(pine, 'Trunk', [rod, wood], { size: [0.06, 0.2, 0.06] });
  place(pine, 'Crown', [crown, needles]);
}

const jetty = place(island, 'Jetty', [], { turn: 0.2 });
for (const plank of range(7)) {
  place(jetty, 'Plank', [block, wood], { at: [0, 0.09, 0.93 + 0.068 * plank], size: [0.22, 0.02, 0.058] });
}
for (const post of range(4)) {
  place(jetty, 'Post', [rod, wood], { at: [post % 2 ? 0.12 : -0.12, 0, post < 2 ? 1.06 : 1.34], size: [0.018, 0.17, 0.018] });
}
for (const step of range(3)) {
  place(jetty, 'Step', [block, white], { at: [0, 0, 0.87 - 0.05 * step], size: [0.17 - 0.002 * step, 0.15 + 0.048 * step, 0.07] });
}

// The lighthouse.

const tower = place(island, 'Lighthouse', [], { at: [-0.17, ground, 0.02], turn: 0.55 });
const gallery = 1.05;
const radiusAt = (y) => 0.27 - 0.09 * y;
place(tower, 'Footing', [rod, stone], { size: [0.31, 0.04, 0.31] });
for (const band of range(5)) {
  const profile = [band, band + 1].map((edge) => (gallery * edge) / 5).map((y) => [radiusAt(y), y]);
  place(tower, 'Band', [shape(lathe(profile, 40)), band % 2 ? red : white]);
}
place(tower, 'Door', [block, navy], { at: [0, 0.04, 0.255], size: [0.1, 0.15, 0.04] });
for (const y of [0.49, 0.9]) {
  place(tower, 'Frame', [block, navy], { at: [0, y - 0.012, radiusAt(y) - 0.01], size: [0.074, 0.099, 0.03] });
  place(tower, 'Window', [block, glow], { at: [0, y, radiusAt(y) - 0.005], size: [0.05, 0.075, 0.03] });
}
const top = place(tower, 'Lantern', [], { at: [0, gallery, 0] });
place(top, 'Gallery', [shape(lathe(sharp([[0.17, -0.04], [0.27, 0.02], [0.27, 0.05], [0, 0.05]]), 40)), navy]);
place(top, 'Rail', [shape(lathe(arc(0.25, 0.15, 0.01, -PI, PI, 5), 32)), brass]);
place(top, 'Lamp', [rod, glow], { at: [0, 0.05, 0], size: [0.125, 0.25, 0.125] });
for (const post of range(14)) {
  place(top, 'Baluster', [rod, brass], { at: around(0.25, (post * PI) / 7, 0.05), size: [0.006, 0.1, 0.006] });
}
for (const bar of range(8)) {
  place(top, 'Bar', [rod, navy], { at: around(0.127, (bar * PI) / 4, 0.05), size: [0.008, 0.25, 0.008] });
}
place(top, 'Eaves', [rod, navy], { at: [0, 0.29, 0], size: [0.17, 0.02, 0.17] });
place(top, 'Dome', [shape(lathe(arc(0, 0.31, 0.15, 0, PI / 2, 6), 24)), copper]);
place(top, 'Finial', [ball, brass], { at: [0, 0.48, 0], size: 0.028 });

// The keeper's cottage.

const cottage = place(island, 'Cottage', [], { at: [0.42, ground, 0.17], turn: 0.1 });
place(cottage, 'Walls', [prism([[-0.17, 0], [0.17, 0], [0.17, 0.21], [0, 0.36], [-0.17, 0.21]]), white], { size: [1, 1, 0.42] });
const slope = prism([[0.21, 0.17], [0.225, 0.195], [0, 0.395], [0, 0.355]]);
for (const turn of [0, PI]) place(cottage, 'Roof', [slope, red], { size: [1, 1, 0.48], turn });
place(cottage, 'Chimney', [block, stone], { at: [0.07, 0.28, -0.11], size: [0.06, 0.17, 0.06] });
place(cottage, 'Door', [block, navy], { at: [-0.06, 0, 0.21], size: [0.08, 0.16, 0.015] });
for (const [x, z, turn] of [[0.07, 0.21, 0], [0.17, 0.1, PI / 2], [0.17, -0.1, PI / 2]]) {
  const window = place(cottage, 'Window', [], { at: [x, 0.065, z], turn });
  place(window, 'Frame', [block, navy], { size: [0.09, 0.09, 0.012] });
  place(window, 'Pane', [block, glow], { at: [0, 0.012, 0], size: [0.066, 0.066, 0.018] });
}

// Boats.

const hull = faceted(lathe([[0.6, -0.01], [1, 0.07], [0.85, 0.07], [0.8, 0.045], [0, 0.045]], 8), ([x, y, z]) => [0.2 * x, y, 0.075 * z]);
const sail = prism([[0, 0], [1, 0], [0, 1]]);
for (const [at, turn, paint, size] of [[[1.0, 0, 0.55], 0.9, yellow, 1.1], [[-0.85, 0, 0.88], 0.2 + PI, red, 0.85]]) {
  const boat = place(null, 'Boat', [], { at, turn, size });
  place(boat, 'Hull', [hull, paint]);
  place(boat, 'Mast', [rod, wood], { size: [0.007, 0.43, 0.007] });
  place(boat, 'Mainsail', [sail, white], { at: [0.012, 0.1, 0], size: [0.18, 0.32, 0.004] });
  place(boat, 'Jib', [sail, paint], { at: [-0.012, 0.1, 0], size: [0.14, 0.26, 0.004], turn: PI });
}

save(new URL('sample.glb', import.meta.url));
