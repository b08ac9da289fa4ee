// myriad/fetch.hpp and automatic levels, in a program of a user's own.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { built, root } from './browser.mjs';
import { glb, plain, png, square } from './models.mjs';
import { eventually, look, setUp, showsInMiddle } from './visitor.mjs';

const { folder, put, visit } = await setUp();
symlinkSync(join(built, 'web/tests'), join(folder, 'program'));
// Every pair of a value and an alpha.
const pixel = (/** @type {number} */ x, /** @type {number} */ y) => [x, 255 - x, x ^ y, y];
const [dense] = put({ 'dense.glb': glb(plain([1, 0, 0], square(200))), 'all.png': png(256, 256, pixel) });

/** @param {string} model */
function start(model) {
  put({
    'page.html': `<!doctype html><link rel="icon" href="data:,"><canvas style="width: 160px; height: 120px"></canvas>
      <script type="module">import start from './program/fetching.js'; start({ arguments: ['${model}', 'all.png'] });</script>`,
  });
  return visit('page.html');
}

/** Of the model's 80,000 triangles a few are drawn, and they still cover its square. @param {import('playwright-core').Page} page */
async function drawsLevels(page) {
  await page.waitForFunction('globalThis.triangles > 0 && triangles < 1000');
  await showsInMiddle(page, [255, 0, 0]);
  const side = 120 / (2 * 3 * Math.tan((25 * Math.PI) / 180));
  await eventually(async () => assert.ok(Math.abs((await look(page)).share([255, 0, 0]) * 160 * 120 - side ** 2) < 3 * side));
}

test('a fetched model gets its levels from the worker, and an image keeps every byte', async () => {
  const { page, problems } = await start('dense.glb');
  await drawsLevels(page);
  const expected = Array.from({ length: 256 * 256 }, (_, at) => pixel(at % 256, at >> 8)).flat();
  assert.deepEqual(await page.evaluate('pixels'), expected);
  assert.deepEqual(problems, []);
});

test('cooked levels need no codec', async () => {
  execFileSync(join(root, 'build/default/bin/myriad'), ['cook', dense, '-o', join(folder, 'cooked.glb')]);
  const { page, problems, requests } = await start('cooked.glb');
  await drawsLevels(page);
  assert.ok(requests.includes('cooked.glb'));
  assert.deepEqual(requests.filter((path) => path.includes('codecs')), []);
  assert.deepEqual(problems, []);
});

test('an error that the program does not catch ends it, and shows', async () => {
  const { page } = await start('absent.glb');
  assert.match((await page.getByRole('alert').textContent()) ?? '', /absent\.glb: 404/);
});
