// The site, served from a sub-folder with no special headers.
/** @import { Page } from 'playwright-core' */
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { launch, open } from './browser.mjs';
import { glb, gltf, plain, png, textured } from './models.mjs';
import { drag, drop, eventually, look, setUp, showsInMiddle, swipe } from './visitor.mjs';

const { folder, put, visit, url } = await setUp();
const DEMOS = ['hello-cube', 'field', 'bullet-hell', 'viewer'];
const phone = { viewport: { width: 320, height: 400 }, hasTouch: true };

const drawn = (/** @type {Page} */ page) => page.waitForFunction(() => document.querySelector('canvas[tabindex]') && !document.querySelector('progress'));

/** @param {Page} page @param {string} name */
const figure = async (page, name) => Number((await page.locator(`dt:text-is("${name}") + dd`).textContent())?.replaceAll(',', ''));

/** Stops the clock that frames are given, so that only input changes the picture. */
function freezeTime() {
  const request = requestAnimationFrame;
  globalThis.requestAnimationFrame = (callback) => request(() => callback(0));
}

/** For a scene that takes the software driver seconds to draw. */
function drawOnce() {
  const { getCurrentTexture } = GPUCanvasContext.prototype;
  GPUCanvasContext.prototype.getCurrentTexture = function () {
    globalThis.requestAnimationFrame = () => 1;
    return getCurrentTexture.call(this);
  };
}

/** @param {Page} page @param {() => Promise<unknown>} act */
async function changesPicture(page, act) {
  let { data } = await look(page);
  await eventually(async () => assert.ok(data.equals((data = (await look(page)).data)), 'it moves by itself'));
  await act();
  await eventually(async () => assert.ok(!data.equals((await look(page)).data), `${act} changes nothing`));
}

/** @param {Page} page */
const fillsItsBox = (page) =>
  eventually(async () => {
    const [pixels, box] = await page.locator('canvas').evaluate((/** @type {HTMLCanvasElement} */ canvas) => {
      const { width, height } = canvas.getBoundingClientRect();
      return [[canvas.width, canvas.height], [width, height].map((side) => side * devicePixelRatio)];
    });
    assert.ok(box[1] > 50 && pixels.every((side, axis) => Math.abs(side - box[axis]) <= 1), `${pixels} in ${box}`);
  });

test('the front page leads to every demo', async () => {
  const { page, problems } = await visit('site/');
  const links = await page.locator('.cards a').evaluateAll((all) => all.map((link) => link.getAttribute('href')));
  assert.deepEqual(links, DEMOS.map((name) => `${name}.html`));
  assert.ok(await page.evaluate(() => [...document.images].every((image) => image.naturalWidth > 0)));
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
  assert.deepEqual(problems, []);
});

test('with no WebGPU, every page says so', async (context) => {
  const browser = await launch(['--disable-gpu']);
  context.after(() => browser.close());
  for (const name of ['index', ...DEMOS]) {
    const { page } = await open(browser, `${url}site/${name}.html`);
    assert.match((await page.getByRole('alert').textContent()) ?? '', /WebGPU/, name);
    assert.equal(await page.getByRole('progressbar').count(), 0, name);
    await page.close();
  }
});

test('a bar shows while a program loads', async () => {
  const { page } = await visit('site/');
  await page.context().route('**/*.wasm', () => {});
  for (const name of DEMOS) {
    await page.goto(`${url}site/${name}.html`);
    await page.getByRole('progressbar').waitFor();
  }
});

test('hello cube is red, and follows mouse, touch, its size and the pixel ratio', async () => {
  const { page, problems } = await visit('site/hello-cube.html', { ...phone, viewport: { width: 160, height: 280 }, deviceScaleFactor: 2 }, freezeTime);
  await drawn(page);
  await eventually(async () => {
    const [red, green, blue] = (await look(page)).at();
    assert.ok(red > 1.5 * green && red > 1.5 * blue);
  });
  await fillsItsBox(page);
  await changesPicture(page, () => drag(page, [80, 100], [110, 100]));
  await changesPicture(page, () => swipe(page, [[80, 100]], [[110, 100]]));
  await page.setViewportSize({ width: 200, height: 260 });
  await fillsItsBox(page);
  assert.deepEqual(problems, []);
});

test('the field follows its slider, and counts what it draws', async () => {
  const { page, problems } = await visit('site/field.html?side=20', { ...phone, reducedMotion: 'reduce' });
  await eventually(async () => assert.equal(await figure(page, 'Objects'), 8000));
  const slider = page.getByRole('slider');
  await slider.tap({ position: { x: 2, y: 8 } });
  await eventually(async () => assert.equal(await figure(page, 'Objects'), 1000));
  assert.equal(await page.getByRole('heading').textContent(), '1,000 objects');
  const [outside, shown] = [await figure(page, 'Out of view'), await figure(page, 'Drawn')];
  assert.ok(outside > 100 && shown > 100, `${outside} and ${shown}`);
  await fillsItsBox(page);
  await changesPicture(page, () => swipe(page, [[80, 100]], [[110, 100]]));
  await page.mouse.move(160, 120);
  await page.mouse.wheel(0, 1500);
  await eventually(async () => assert.equal(await figure(page, 'Out of view'), 0));
  assert.deepEqual(problems, []);
});

test('the field opens with a million objects', async () => {
  const { page, problems } = await visit('site/field.html', phone);
  assert.equal(await figure(page, 'Objects'), 1_000_000);
  assert.deepEqual(problems, []);
});

test('the bullet hell draws its colours', async () => {
  const { page, problems } = await visit('site/bullet-hell.html', { ...phone, viewport: { width: 160, height: 320 } }, drawOnce);
  await drawn(page);
  await eventually(async () => {
    const { data } = await look(page);
    const mostly = (/** @type {number} */ channel) => data.filter((value, at) => at % 4 === channel && value > 40 + data[at - channel + ((channel + 1) % 3)]).length;
    assert.ok([0, 1, 2].every((channel) => mostly(channel) > 50));
  });
  await fillsItsBox(page);
  assert.deepEqual(problems, []);
});

test('the viewer opens a file by URL, picker and drop', async () => {
  const model = textured(plain([1, 1, 1]), 'maps/Paint.png');
  const [red] = put({ 'red.glb': glb(plain([1, 0, 0])), 'green.glb': glb(plain([0, 1, 0])) });
  const kit = put({ 'kit/blue.gltf': gltf(model, 'blue.bin'), 'kit/blue.bin': model.binary, 'kit/maps/Paint.png': png(1, 1, () => [0, 0, 255, 255]) });
  const { page, problems } = await visit('site/viewer.html?src=../green.glb', phone);
  /** @param {string} name @param {number[]} color */
  const shows = async (name, color) => {
    await page.getByRole('heading', { name, exact: true }).waitFor();
    await showsInMiddle(page, color);
  };
  await shows('green', [0, 255, 0]);
  await fillsItsBox(page);

  const [picker] = await Promise.all([page.waitForEvent('filechooser'), page.getByRole('button', { name: 'Open files' }).tap()]);
  await picker.setFiles(kit);
  await shows('blue', [0, 0, 255]);
  await drop(page, [160, 120], [red]);
  await shows('red', [255, 0, 0]);
  await drop(page, [160, 120], [join(folder, 'kit')]);
  await shows('blue', [0, 0, 255]);
  await drop(page, [160, 120], [kit[0]]);
  await page.getByText('blue.bin is not among the files').waitFor();

  await page.getByRole('textbox').fill('../green.glb');
  await page.keyboard.press('Enter');
  await shows('green', [0, 255, 0]);
  assert.equal(new URL(page.url()).searchParams.get('src'), '../green.glb');
  assert.deepEqual(problems, []);
});

test('the viewer starts with the sample', async () => {
  const { page, problems } = await visit('site/viewer.html', phone);
  assert.ok((await figure(page, 'Triangles')) > 1000);
  await eventually(async () => assert.ok((await look(page)).share([0x1e, 0x21, 0x26]) < 0.9));
  assert.deepEqual(problems, []);
});

test('names, warnings and errors are shown as text', async () => {
  const markup = '<img src=x onerror=alert(1)>';
  const model = plain([1, 0, 0]);
  model.json.extensionsUsed.push(markup);
  const [, bad] = put({ [`${markup}.glb`]: glb(model), [`bad ${markup}.glb`]: 'glTF' });
  const { page, problems } = await visit(`site/viewer.html?src=${encodeURIComponent(`../${markup}.glb`)}`, phone);
  await page.getByRole('heading', { name: markup }).waitFor();
  assert.ok((await page.getByRole('listitem').textContent())?.includes(markup));
  await drop(page, [160, 120], [bad]);
  assert.ok((await page.getByRole('alert').textContent())?.includes(markup));
  assert.equal(await page.locator('main img').count(), 0);
  assert.deepEqual(problems, []);
});
