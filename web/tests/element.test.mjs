// <myriad-viewer>, and through it, reading files in a browser.
/** @import { Page } from 'playwright-core' */
/** @import { ModelInfo } from '../element/myriad-viewer.ts' */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { animated, glb, gltf, plain, png, square, textured, withDraco, withMeshopt } from './models.mjs';
import { drag, eventually, look, setUp, showsInMiddle, swipe } from './visitor.mjs';

const [RED, GREEN, BLUE, GROUND] = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [0x1e, 0x21, 0x26]];
const WHITE = [1, 1, 1];
const { put, visit, url } = await setUp();
put({ 'red.glb': glb(plain([1, 0, 0])), 'green.glb': glb(plain([0, 1, 0])), 'blue.glb': glb(plain([0, 0, 1])) });

/** @param {import('playwright-core').BrowserContextOptions} [options] */
async function visitWith(body = '<myriad-viewer></myriad-viewer>', options = {}) {
  put({
    'page.html': `<!doctype html><link rel="icon" href="data:,">
      <style>body { margin: 0; display: flex } myriad-viewer { flex: 1; height: 100vh }</style>
      <script type="module" src="site/element/myriad-viewer.js"></script>${body}`,
  });
  return visit('page.html', { viewport: { width: 160, height: 120 }, ...options });
}

/** @param {Page} page @param {string} src @returns {Promise<Partial<ModelInfo> & {error?: string, progress: number[]}>} */
const load = (page, src) =>
  page.evaluate((address) => new Promise((resolve) => {
    const viewer = document.getElementsByTagName('myriad-viewer')[0];
    /** @type {number[]} */
    const progress = [];
    viewer.addEventListener('progress', ({ loaded }) => progress.push(loaded));
    viewer.addEventListener('load', ({ detail }) => resolve({ ...detail, progress }));
    viewer.addEventListener('error', ({ message }) => resolve({ error: message, progress }));
    viewer.src = address;
  }), src);

/** @param {Page} page @param {Record<string, string>} attributes */
const set = (page, attributes) =>
  page.evaluate((all) => Object.entries(all).forEach(([name, value]) => document.querySelector('myriad-viewer')?.setAttribute(name, value)), attributes);

const codecsIn = (/** @type {string[]} */ requests) => [...new Set(requests.flatMap((path) => /codecs\/(.*)/.exec(path)?.[1] ?? []))].sort();

test('codecs are fetched on first need, and decode in a worker', async () => {
  put({
    'meshopt.glb': glb(await withMeshopt([0, 1, 0])),
    'draco.glb': glb(await withDraco([0, 0, 1])),
    'dense.glb': glb(plain([1, 0, 0], square(20))),
  });
  const { page, problems, requests } = await visitWith();
  const { progress, ...model } = await load(page, 'red.glb');
  assert.deepEqual(model, { name: 'red', nodes: 2, triangles: 2, animations: [], warnings: [] });
  assert.deepEqual(progress, [...new Set(progress)].sort((a, b) => a - b));
  assert.deepEqual([progress[0], progress.at(-1)], [0, 100]);
  await showsInMiddle(page, RED);
  assert.deepEqual(codecsIn(requests.splice(0)), []);

  assert.equal((await load(page, 'meshopt.glb')).triangles, 32);
  await showsInMiddle(page, GREEN);
  assert.deepEqual(codecsIn(requests.splice(0)), ['meshopt_decoder.js']);

  assert.equal((await load(page, 'draco.glb')).triangles, 32);
  await showsInMiddle(page, BLUE);
  assert.deepEqual(codecsIn(requests.splice(0)), ['draco_decoder.js', 'draco_decoder.wasm']);

  await load(page, 'dense.glb');
  await eventually(async () => assert.deepEqual(codecsIn(requests), ['meshopt_encoder.js', 'meshopt_simplifier.js']));
  const ownRequests = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
  assert.deepEqual(codecsIn(ownRequests), []);
  assert.deepEqual(problems, []);
});

test('images keep their stored values', async () => {
  const { page, problems } = await visitWith();
  /** A picture that is red on the left and blue on the right. @param {string} type @param {number} quality */
  const encode = async (type, quality) => Buffer.from(await page.evaluate(async (options) => {
    const canvas = new OffscreenCanvas(64, 32);
    const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext('2d'));
    ['red', 'blue'].forEach((fillStyle, half) => Object.assign(pen, { fillStyle }).fillRect(32 * half, 0, 32, 32));
    return [...new Uint8Array(await (await canvas.convertToBlob(options)).arrayBuffer())];
  }, { type, quality }));
  const jpeg = await encode('image/jpeg', 1);
  const upsideDown = Buffer.from('ffe1002245786966' + '00004d4d002a00000008' + '0001011200030000000100030000' + '00000000', 'hex');
  const halves = (/** @type {number} */ width) => (/** @type {number} */ x) => (x < width / 2 ? [201, 103, 57, 0] : [13, 77, 250, 3]);
  const faint = [[201, 103, 57], [13, 77, 250]];
  /** @type {[string, Buffer, string, number[][], number][]} */
  const cases = [
    ['PNG with nearly no alpha', png(2, 1, halves(2)), 'image/png', faint, 0],
    ['PNG with a gamma', png(2, 1, halves(2), 1), 'image/png', faint, 0],
    ['PNG wider than one read-back', png(4500, 2, halves(4500)), 'image/png', faint, 0],
    ['lossless WebP', await encode('image/webp', 1), 'image/webp', [RED, BLUE], 0],
    ['lossy WebP', await encode('image/webp', 0.9), 'image/webp', [RED, BLUE], 4],
    ['JPEG with an orientation tag', Buffer.concat([jpeg.subarray(0, 2), upsideDown, jpeg.subarray(2)]), 'image/jpeg', [RED, BLUE], 4],
  ];
  for (const [name, image, type, colors, tolerance] of cases) {
    const model = textured(plain(WHITE), image, type);
    Object.assign(model.json.samplers[0], { wrapS: 33071, wrapT: 33071 });
    put({ [`${name}.glb`]: glb(model) });
    await load(page, 'green.glb');
    await showsInMiddle(page, GREEN);
    assert.deepEqual(await load(page, `${name}.glb`).then(({ error, warnings }) => error ?? warnings), []);
    await eventually(async () => {
      const { at } = await look(page);
      const seen = [...at(0.38), ...at(0.65)];
      assert.ok(colors.flat().every((value, index) => Math.abs(value - seen[index]) <= tolerance), `${name} shows ${seen}`);
    });
  }
  assert.deepEqual(problems, []);
});

test('a file reaches its own folder tree, and images in a usual folder beside it', async () => {
  const image = png(1, 1, () => [0, 0, 255, 255]);
  const model = (/** @type {string} */ texture, buffer = 'dätä%20%231/a%3Fb.bin') => gltf(textured(plain(WHITE), texture), buffer);
  const outside = ['../secret.png', '..%2Fsecret.png', '%2e%2e/secret.png', 'a/../../secret.png', '..\\secret.png', '../models2/secret.png', '../textures/../secret.png'];
  put({
    'shop/models/dätä #1/a?b.bin': plain(WHITE).binary,
    'shop/textures/blue.png': image,
    'shop/secret.png': image,
    'shop/models/good.gltf': model('../textures/blue.png'),
    'shop/models/buffer.gltf': model('../textures/blue.png', '../textures/secret.bin'),
    'shop/models/absolute.gltf': model('../textures/blue.png', `${url}shop/secret.bin`),
    'shop/models/document.scene.json': JSON.stringify({ nodes: [{ components: [{ component: 'prefab_link', path: '../secret.json' }] }] }),
    ...Object.fromEntries(outside.map((path, index) => [`shop/models/${index}.gltf`, model(path)])),
  });
  const { page, problems, requests } = await visitWith();
  assert.equal((await load(page, 'shop/models/good.gltf')).error, undefined);
  await showsInMiddle(page, BLUE);
  for (const name of [...outside.keys()].map((index) => `${index}.gltf`).concat('buffer.gltf', 'document.scene.json')) {
    assert.match((await load(page, `shop/models/${name}`)).error ?? '', /leads outside .*\/shop\/models\//, name);
  }
  assert.match((await load(page, 'shop/models/absolute.gltf')).error ?? '', /only relative paths/);
  assert.deepEqual(requests.filter((path) => path.includes('secret')), []);

  await set(page, { src: '', root: 'shop' });
  assert.equal((await load(page, 'shop/models/0.gltf')).error, undefined);
  assert.ok(requests.includes('shop/secret.png'));
  assert.deepEqual(problems, []);
});

test('a scene document brings its prefabs and models, and its camera', async () => {
  const model = textured(plain(WHITE), 'green.png');
  const drawn = { component: 'mesh_renderer', mesh: 'parts/square.gltf', material: 'lit-shadow' };
  const camera = { component: 'camera', eye: { x: 0.5, y: 0.5, z: 1 }, center: { x: 0.5, y: 0.5 }, fovYDegrees: 20 };
  put({
    'level/one.scene.json': JSON.stringify({ nodes: [{ components: [camera] }, { components: [{ component: 'prefab_link', path: 'wall.prefab.json' }] }] }),
    'level/wall.prefab.json': JSON.stringify({ guid: 'wall', root: { components: [drawn] } }),
    'level/parts/square.gltf': gltf(model, 'square.bin'),
    'level/parts/square.bin': model.binary,
    'level/parts/green.png': png(1, 1, () => [0, 255, 0, 255]),
  });
  const { page, problems } = await visitWith();
  assert.equal((await load(page, 'level/one.scene.json')).error, undefined);
  await eventually(async () => assert.equal((await look(page)).share(GREEN), 1));

  put({ 'level/two.scene.json': JSON.stringify({ nodes: [{ components: [{ ...drawn, mesh: 'teapot' }] }] }) });
  assert.match((await load(page, 'level/two.scene.json')).error ?? '', /no mesh is named "teapot"/);
  await set(page, { src: '', placeholders: '' });
  assert.match(`${(await load(page, 'level/two.scene.json')).warnings}`, /mesh "teapot" has a stand-in/);
  assert.deepEqual(problems, []);
});

test('a bad file gives an error that names the cause, and the last model stays', async () => {
  const spoilt = (/** @type {import('./models.mjs').Model} */ model, /** @type {number} */ from) => glb({ ...model, binary: model.binary.fill(0xee, from) });
  const noise = png(16, 16, (x, y) => [x * y * 37, x * 91, y * 53, 255]);
  /** @type {[string, Buffer | string, RegExp][]} */
  const cases = [
    ['cut.glb', glb(plain(WHITE)).subarray(0, 100), /^cut\.glb: /],
    ['empty.glb', '', /^empty\.glb: /],
    ['spoilt-draco.glb', spoilt(await withDraco(WHITE), 8), /Draco/],
    ['spoilt-meshopt.glb', spoilt(await withMeshopt(WHITE), 0), /EXT_meshopt_compression: .*damaged/],
    ['front.html', '<p>Welcome', /a web page/],
  ];
  const { page, problems } = await visitWith();
  await load(page, 'red.glb');
  for (const [name, bytes, cause] of cases) {
    put({ [name]: bytes });
    const { error = '' } = await load(page, name);
    assert.match(error, cause, name);
    assert.equal(await page.getByRole('alert').textContent(), error);
  }
  assert.deepEqual(problems, []);
  assert.match((await load(page, 'absent.glb')).error ?? '', /absent\.glb: 404/);
  await page.addStyleTag({ content: 'myriad-viewer::part(message) { visibility: hidden }' });
  await showsInMiddle(page, RED);
  put({ 'spoilt-image.glb': glb(textured(plain([0, 1, 0]), noise.fill(0xee, 41))) });
  assert.match(`${(await load(page, 'spoilt-image.glb')).warnings}`, /images\[0\].*damaged/);
  await showsInMiddle(page, GREEN);
});

test('only the last of several sources is shown, and none clears it', async () => {
  const { page, problems } = await visitWith();
  await load(page, 'green.glb');
  await page.context().route('**/slow.glb', () => {});
  await Promise.all([page.context().waitForEvent('request', (request) => request.url().endsWith('slow.glb')), set(page, { src: 'slow.glb' })]);
  assert.ok(await page.getByRole('progressbar').isVisible());
  await set(page, { src: 'red.glb' });
  assert.equal((await load(page, 'blue.glb')).name, 'blue');
  await showsInMiddle(page, BLUE);
  assert.ok(await page.getByRole('progressbar').isHidden());
  await eventually(async () => assert.equal(page.workers().length, 0));
  await set(page, { src: '' });
  await showsInMiddle(page, GROUND);
  await set(page, { background: '#fa0' });
  await showsInMiddle(page, [255, 170, 0]);
  assert.deepEqual(problems, []);
});

test('mouse and touch move the camera, and a still picture draws no frames', async () => {
  const { page, problems } = await visitWith(undefined, { hasTouch: true });
  await load(page, 'red.glb');
  await showsInMiddle(page, RED);
  const first = (await look(page)).share(RED);
  /** @type {[() => Promise<unknown>, (ratio: number) => boolean][]} */
  const moves = [
    [() => drag(page, [80, 60], [60, 60]), (ratio) => ratio < 0.9],
    [() => page.mouse.wheel(0, 500), (ratio) => ratio < 0.6],
    [() => swipe(page, [[80, 60]], [[60, 60]]), (ratio) => ratio < 0.9],
    [() => swipe(page, [[60, 60], [100, 60]], [[40, 60], [120, 60]]), (ratio) => ratio > 1.5],
  ];
  for (const [move, expected] of moves) {
    await move();
    await eventually(async () => assert.ok(expected((await look(page)).share(RED) / first), `${move}`));
    await page.evaluate(() => document.querySelector('myriad-viewer')?.resetView());
    await eventually(async () => assert.equal((await look(page)).share(RED), first));
  }
  const isStill = () => page.evaluate(async () => {
    const { submit } = GPUQueue.prototype;
    let frames = 0;
    GPUQueue.prototype.submit = function (commands) {
      frames++;
      return submit.call(this, commands);
    };
    for (let wait = 0; wait < 10; wait++) await new Promise(requestAnimationFrame);
    GPUQueue.prototype.submit = submit;
    return frames === 0;
  });
  await eventually(async () => assert.ok(await isStill()));
  await set(page, { 'auto-rotate': '' });
  assert.ok(!(await isStill()));
  assert.deepEqual(problems, []);
});

test('the first clip plays, unless another or none is named', async () => {
  put({ 'slide.glb': glb(animated(plain([1, 0, 0]), 'Slide')) });
  const { page, problems } = await visitWith();
  assert.deepEqual((await load(page, 'slide.glb')).animations, ['Slide']);
  await showsInMiddle(page, GROUND);
  await set(page, { animation: 'none' });
  await showsInMiddle(page, RED);
  await set(page, { animation: 'Slide' });
  await showsInMiddle(page, GROUND);
  assert.deepEqual(problems, []);
});

/** Keeps a weak reference to each device and to each module's memory. */
function watchMemory() {
  /** @type {WeakRef<object>[]} */
  const watched = [];
  const [{ instantiateStreaming }, { requestDevice }] = [WebAssembly, GPUAdapter.prototype];
  WebAssembly.instantiateStreaming = async (...values) => {
    const made = await instantiateStreaming(...values);
    watched.push(...Object.values(made.instance.exports).flatMap((it) => (it instanceof WebAssembly.Memory ? new WeakRef(it) : [])));
    return made;
  };
  GPUAdapter.prototype.requestDevice = async function (options) {
    const device = await requestDevice.call(this, options);
    watched.push(new WeakRef(device));
    return device;
  };
  Object.assign(globalThis, { watched });
}

test('several share a page, and one that is removed frees its memory', async () => {
  const viewers = ['red', 'green', 'blue'].map((id) => `<myriad-viewer id="${id}" src="${id}.glb"></myriad-viewer>`);
  const { page, problems } = await visitWith(`<script>(${watchMemory})()</script>${viewers.join('')}`);
  await showsInMiddle(page, RED, '#red');
  await showsInMiddle(page, GREEN, '#green');
  await showsInMiddle(page, BLUE, '#blue');
  const living = async () => {
    await page.requestGC();
    return page.evaluate('watched.flatMap((weak) => weak.deref()?.constructor.name ?? []).sort().join()');
  };
  assert.equal(await living(), 'GPUDevice,GPUDevice,GPUDevice,Memory,Memory,Memory');

  // The page keeps the elements themselves, and moves the third.
  await page.evaluate(() => {
    const [red, green, blue] = document.querySelectorAll('myriad-viewer');
    Object.assign(globalThis, { kept: [red, green] });
    document.body.replaceChildren(blue);
  });
  await eventually(async () => assert.equal(await living(), 'GPUDevice,Memory'));
  await showsInMiddle(page, BLUE, '#blue');
  await page.evaluate('document.body.append(kept[0])');
  await showsInMiddle(page, RED, '#red');
  assert.deepEqual(problems, []);
});
