// What the tests of pages share: a server with files of their own, and a visitor's hands and eyes.
/** @import { BrowserContextOptions, Page } from 'playwright-core' */
import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { after, afterEach } from 'node:test';
import { PNG } from 'pngjs';
import { built, launch, open, serve } from './browser.mjs';

/** Serves a new folder, with the site in its sub-folder site/, to a new browser. */
export async function setUp() {
  const folder = mkdtempSync(join(tmpdir(), 'myriad-pages-'));
  symlinkSync(join(built, 'site'), join(folder, 'site'));
  const [server, browser] = await Promise.all([serve(folder), launch()]);
  afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
  after(async () => {
    await browser.close();
    server.close();
    rmSync(folder, { recursive: true });
  });
  return {
    folder,
    url: server.url,
    /** Returns their paths on disk. @param {Record<string, Buffer | string>} files */
    put: (files) =>
      Object.entries(files).map(([name, bytes]) => {
        mkdirSync(dirname(join(folder, name)), { recursive: true });
        writeFileSync(join(folder, name), bytes);
        return join(folder, name);
      }),
    /** `requests` collects the paths that the page and its workers ask for from then on.
     * @param {string} path @param {BrowserContextOptions} [options] @param {() => void} [first] */
    async visit(path, options, first) {
      const visit = await open(browser, new URL(path, server.url).href, options, first);
      /** @type {string[]} */
      const requests = [];
      visit.page.context().on('request', (request) => requests.push(request.url().replace(server.url, '')));
      return { ...visit, requests };
    },
  };
}

/** What shows of an element. `at` takes fractions of its size. @param {Page} page */
export async function look(page, selector = 'canvas') {
  const clip = (await page.locator(selector).first().boundingBox()) ?? undefined;
  const { data, width, height } = PNG.sync.read(await page.screenshot({ clip }));
  const at = (x = 0.5, y = 0.5) => [...data.subarray(4 * (Math.floor(y * height) * width + Math.floor(x * width))).subarray(0, 3)];
  /** The share of its pixels that have just this colour. @param {number[]} color */
  const share = ([red, green, blue]) => {
    let count = 0;
    for (let byte = 0; byte < data.length; byte += 4) count += Number(data[byte] === red && data[byte + 1] === green && data[byte + 2] === blue);
    return count / (width * height);
  };
  return { data, at, share };
}

/** Repeats a check until it passes, as a picture shows some time after it was drawn. @param {() => Promise<unknown>} check */
export async function eventually(check) {
  for (const deadline = Date.now() + 60_000; ; await new Promise((resolve) => setTimeout(resolve, 100))) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** @param {Page} page @param {number[]} color */
export const showsInMiddle = (page, color, selector = 'canvas') =>
  eventually(async () => assert.deepEqual((await look(page, selector)).at(), color));

/** @typedef {[x: number, y: number]} Point */

/** @param {Page} page @param {Point} from @param {Point} to */
export async function drag(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 2 });
  await page.mouse.up();
}

/** @param {Page} page @param {Point[]} from One point for each finger. @param {Point[]} to */
export async function swipe(page, from, to) {
  const session = await page.context().newCDPSession(page);
  /** @param {'touchStart' | 'touchMove' | 'touchEnd'} type @param {Point[]} points */
  const touch = async (type, points) => {
    await session.send('Input.dispatchTouchEvent', { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
    await page.evaluate(() => new Promise(requestAnimationFrame));
  };
  await touch('touchStart', from);
  await touch('touchMove', to);
  await touch('touchEnd', []);
}

/** Drags files or folders in from outside the browser. @param {Page} page @param {Point} point @param {string[]} files */
export async function drop(page, [x, y], files) {
  const session = await page.context().newCDPSession(page);
  for (const type of /** @type {const} */ (['dragEnter', 'dragOver', 'drop'])) {
    await session.send('Input.dispatchDragEvent', { type, x, y, data: { items: [], files, dragOperationsMask: 1 } });
  }
}
