// The element's npm package, in a fresh Vite project.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { build, createServer } from 'vite';
import { built, root } from './browser.mjs';
import { glb, png, square, textured, withDraco } from './models.mjs';
import { eventually, setUp, showsInMiddle } from './visitor.mjs';

const { folder, put, visit } = await setUp();
const project = join(folder, 'project');
const run = (/** @type {string[]} */ ...command) => execFileSync(command[0], command.slice(1), { cwd: project, encoding: 'utf8' });

put({
  'project/package.json': '{"private": true, "type": "module"}',
  'project/public/model.glb': glb(textured(await withDraco([1, 1, 1], square(20)), png(1, 1, () => [0, 255, 0, 255]))),
  'project/index.html': `<!doctype html><link rel="icon" href="data:,">
    <myriad-viewer src="model.glb" style="height: 120px"></myriad-viewer><script type="module" src="/main.ts"></script>`,
  'project/main.ts': `import 'myriad-viewer';
    const viewer = document.querySelector('myriad-viewer')!;
    viewer.addEventListener('load', ({ detail }) => (document.title = detail.triangles.toFixed()));
    viewer.addEventListener('error', ({ message }) => (document.title = message));
    // @ts-expect-error: it is a boolean
    viewer.autoRotate = 0;`,
});
run('npm', 'install', '--offline', '--no-audit', '--no-fund', `./${run('npm', 'pack', '--silent', join(built, 'element')).trim()}`);

/** The model needs Draco, an image and the simplifier. @param {string} address */
async function works(address) {
  const { page, problems, requests } = await visit(address);
  await page.waitForFunction(() => document.title);
  assert.equal(await page.title(), '800');
  await showsInMiddle(page, [0, 255, 0]);
  await eventually(async () => assert.equal(page.workers().length, 0));
  assert.ok(requests.some((path) => /draco_decoder.*\.wasm/.test(path)));
  assert.deepEqual(problems, []);
}

test('its types check', () => {
  run(join(root, 'web/node_modules/.bin/tsc'), '--noEmit', '--strict', '--target', 'es2022', '--module', 'preserve', 'main.ts');
});

test('a server can import it', () => {
  run('node', '--input-type=module', '--eval', 'import "myriad-viewer"');
});

test('it works in the development server', async (context) => {
  const server = await createServer({ root: project, logLevel: 'warn', server: { host: '127.0.0.1', port: 0 } });
  context.after(() => server.close());
  await works((await server.listen()).resolvedUrls?.local[0] ?? '');
});

test('it works in a build, from a sub-folder', async () => {
  await build({ root: project, logLevel: 'warn', base: './' });
  await works('project/dist/');
});
