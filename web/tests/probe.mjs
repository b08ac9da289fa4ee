// Starting probe.cpp in a page, and hearing from it.
import { join } from "node:path";
import { after, before } from "node:test";
import { PNG } from "pngjs";
import { built, launch, open, serve } from "./browser.mjs";

/** @typedef {{name: string, text: string, bytes: number[]}} Report */
/** @typedef {Awaited<ReturnType<typeof start>>} Probe */

/** @type {import("playwright-core").Browser} */
let browser;
/** @type {Awaited<ReturnType<typeof serve>>} */
let server;
before(async () => ([browser, server] = await Promise.all([launch(), serve(join(built, "web/tests"))])));
after(() => (server.close(), browser.close()));

/**
 * A page that closes with the test.
 * @param {import("node:test").TestContext} test
 * @param {import("playwright-core").BrowserContextOptions} [options]
 * @param {() => void} [first]
 */
export async function blank(test, options, first) {
  const opened = await open(browser, `${server.url}probe.html`, options, first);
  test.after(() => opened.page.close());
  return opened;
}

/**
 * Starts one on a new canvas. Besides its own, it reports each "message", each "frame", and as "canvas" the pixels of
 * the frame that it calls its last.
 * @param {import("playwright-core").Page} page
 * @param {string} mode
 * @param {string} style Of the canvas.
 */
export async function start(page, mode, style = "display: block; width: 64px; height: 48px") {
  const state = await page.evaluateHandle(
    async ([mode, style, script]) => {
      // In a shadow tree, where no selector finds it.
      const tree = document.body.appendChild(document.createElement("div")).attachShadow({ mode: "open" });
      const canvas = tree.appendChild(document.createElement("canvas"));
      canvas.style.cssText = style;
      /** @type {Report[]} */
      const reports = [];
      const report = (/** @type {string} */ name, text = "", /** @type {Iterable<number>} */ bytes = []) =>
        reports.push({ name, text, bytes: [...bytes] });
      const onFrame = () => {
        if (reports.at(-1)?.name === "last frame") {
          const copy = /** @type {OffscreenCanvasRenderingContext2D} */ (
            new OffscreenCanvas(canvas.width, canvas.height).getContext("2d")
          );
          copy.drawImage(canvas, 0, 0);
          report("canvas", "", copy.getImageData(0, 0, canvas.width, canvas.height).data);
        }
        report("frame");
      };
      const onMessage = (/** @type {string} */ text) => text.includes("software driver") || report("message", text);
      /** @type {import("../../src/app/browser/program.js").Program} */
      const program = await (await import(script)).default({ canvas, arguments: [mode], report, onFrame, onMessage });
      return { canvas, reports, program };
    },
    [mode, style, "./probe.js"],
  );
  const canvas = await state.evaluateHandle(({ canvas }) => canvas);
  return {
    state,
    canvas,
    /**
     * Waits for the oldest report of this name, and with this text if that is given, and takes it.
     * @param {string} name
     * @param {string} [text]
     */
    async take(name, text) {
      const found = await page.waitForFunction(
        ({ state: { reports }, name, text }) => {
          const index = reports.findIndex((report) => report.name === name && report.text === (text ?? report.text));
          return index >= 0 && JSON.stringify(reports.splice(index, 1)[0]);
        },
        { state, name, text },
        { polling: 20 },
      );
      return /** @type {Report} */ (JSON.parse(String(await found.jsonValue())));
    },
    /** Returns what it has reported so far, and forgets it. */
    drain: () => state.evaluate(({ reports }) => reports.splice(0).map(({ name }) => name)),
    /** What the page shows at the canvas's middle, and near its corner. */
    async colors() {
      const { width, height, data } = PNG.sync.read(await canvas.screenshot());
      const at = (/** @type {number} */ x, /** @type {number} */ y) => [...data.subarray(4 * (y * width + x)).subarray(0, 3)];
      return { middle: at(width >> 1, height >> 1), corner: at(5, 5) };
    },
  };
}
