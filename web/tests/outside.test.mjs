// Hello cube, built by a project of a user's own.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { gzipSync } from "node:zlib";
import { PNG } from "pngjs";
import { built, launch, open, root, serve } from "./browser.mjs";

const folder = `${built}-outside`;
/** @type {Awaited<ReturnType<typeof serve>>} */
let server;

before(async () => {
  // With the settings of the main build, so that ccache has the library's files.
  const settings = [`-DMYRIAD_DIR=${root}`, "-DCMAKE_BUILD_TYPE=MinSizeRel", "-DMYRIAD_WARNINGS_AS_ERRORS=ON",
    "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache;depend_mode=true"];
  const run = (/** @type {string[]} */ ...command) => execFileSync(command[0], command.slice(1), { encoding: "utf8" });
  run("emcmake", "cmake", "-S", join(root, "web/tests/outside"), "-B", folder, "-G", "Ninja", ...settings);
  run("cmake", "--build", folder, "--target", "hello-cube", "--parallel", String(availableParallelism()));
  server = await serve(folder);
});
after(() => server?.close());

test("its wasm and script are under 500 KB gzipped", (context) => {
  const sizes = ["wasm", "js"].map((kind) => gzipSync(readFileSync(join(folder, `hello-cube.${kind}`))).length);
  context.diagnostic(`${sizes[0]} + ${sizes[1]} bytes`);
  assert.ok(sizes[0] + sizes[1] < 500_000);
});

test("what it does not use is not linked in", () => {
  const [cube, probe] = [join(folder, "hello-cube.wasm"), join(built, "web/tests/probe.wasm")].map((file) => readFileSync(file));
  // Words that only one feature has. The probe uses the first four.
  for (const words of ["frustum_culled", "capture was given no callback", "the emitters in view", "blurred reflections"]) {
    assert.ok(probe.includes(words) && !cube.includes(words), words);
  }
  for (const words of ["KHR_materials", "RADIANCE", "json.exception"]) assert.ok(!cube.includes(words), words);
});

test("its page shows a red cube that turns, and fetches nothing else", async (context) => {
  const browser = await launch();
  context.after(() => browser.close());
  const { page, problems } = await open(browser, `${server.url}hello-cube.html`, { viewport: { width: 160, height: 120 } });
  await page.waitForFunction(() => document.title === "Hello");
  const pictures = [await page.screenshot()];
  while (pictures.length < 20 && pictures[0].equals(pictures[pictures.length - 1])) pictures.push(await page.screenshot());
  assert.ok(pictures.length < 20, "it stands still");
  const { data } = PNG.sync.read(await page.screenshot());
  const [red, green, blue] = data.subarray(4 * (60 * 160 + 80));
  assert.ok(red > 1.5 * green && red > 1.5 * blue, `the middle is ${red}, ${green}, ${blue}`);
  assert.deepEqual([...data.subarray(0, 3)], [0x1e, 0x21, 0x26]);
  const fetched = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name.split("/").pop()));
  assert.deepEqual(fetched, ["hello-cube.js", "hello-cube.wasm"]);
  assert.deepEqual(problems, []);
});

test("with no WebGPU, its page says so", async (context) => {
  const browser = await launch(["--disable-gpu"]);
  context.after(() => browser.close());
  /** @type {[(() => void) | undefined, RegExp][]} */
  const cases = [
    [undefined, /^WebGPU is not available: the browser has turned it off/],
    [() => Reflect.deleteProperty(Navigator.prototype, "gpu"), /^WebGPU is not available: this browser does not have it/],
  ];
  for (const [first, expected] of cases) {
    const { page } = await open(browser, `${server.url}hello-cube.html`, {}, first);
    assert.match(await page.getByRole("alert").innerText(), expected);
  }
});
