// `run` in a page: its canvas, input, overlay and faults. The program is probe.cpp's red square on blue.
import assert from "node:assert/strict";
import { test } from "node:test";
import { blank, start } from "./probe.mjs";

const square = { middle: [255, 0, 0], corner: [0, 0, 255] };

/** Runs in the page: keeps its devices, and watches its textures and samplers. */
function watchGpu() {
  const seen = { devices: /** @type {GPUDevice[]} */ ([]), textures: 0, anisotropy: 0 };
  Object.assign(globalThis, { seen });
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    seen.devices.push(await requestDevice.call(this, descriptor));
    return seen.devices[seen.devices.length - 1];
  };
  const { createTexture, createSampler } = GPUDevice.prototype;
  const { destroy } = GPUTexture.prototype;
  GPUDevice.prototype.createTexture = function (descriptor) {
    ++seen.textures;
    return createTexture.call(this, descriptor);
  };
  GPUTexture.prototype.destroy = function () {
    --seen.textures;
    return destroy.call(this);
  };
  GPUDevice.prototype.createSampler = function (descriptor) {
    seen.anisotropy = Math.max(seen.anisotropy, descriptor?.maxAnisotropy ?? 0);
    return createSampler.call(this, descriptor);
  };
}

/**
 * @param {import("node:test").TestContext} context
 * @param {import("playwright-core").BrowserContextOptions} [options]
 * @param {string} [style]
 */
async function startSquare(context, options, style) {
  const { page, problems } = await blank(context, options, watchGpu);
  const probe = await start(page, "square", style);
  await probe.take("frame");
  await probe.canvas.focus();
  /** Waits until the program has let ten of the browser's frames pass with no update. */
  const rest = async () => {
    do await page.evaluate(async () => { for (let frame = 0; frame < 10; ++frame) await new Promise(requestAnimationFrame); });
    while ((await probe.drain()).length > 0);
  };
  return { page, problems, rest, ...probe };
}

test("the picture follows the canvas's size and the pixel ratio", async (context) => {
  const { canvas, take, colors, problems } = await startSquare(context, { deviceScaleFactor: 2 });
  await take("size", "128,96");
  await canvas.evaluate(({ style }) => (style.width = "0"));
  await take("size", "0,96");
  await canvas.evaluate(({ style }) => (style.width = "101px"));
  await take("size", "202,96");
  assert.deepEqual(await colors(), square);
  assert.equal(await canvas.evaluate(({ width }) => width), 202);
  assert.deepEqual(problems, []);
});

test("a canvas with no size in CSS keeps its own", async (context) => {
  const { canvas, rest } = await startSquare(context, { deviceScaleFactor: 2 }, "");
  await rest();
  assert.deepEqual(await canvas.evaluate((it) => [it.clientWidth, it.clientHeight, it.width]), [300, 150, 600]);
});

test("textures of sizes that have passed are destroyed", async (context) => {
  const { page, canvas, take, problems } = await startSquare(context);
  const counts = [];
  for (let width = 65; width <= 104; ++width) {
    await canvas.evaluate(({ style }, width) => (style.width = `${width}px`), width);
    await take("size", `${width},48`);
    counts.push(await page.evaluate("seen.textures"));
  }
  assert.equal(counts[39], counts[19]);
  assert.deepEqual(problems, []);
});

test("mouse, wheel and keys arrive in the picture's pixels", async (context) => {
  const style = "display: block; margin: 10px; border: 3px solid; padding: 2px; width: 64px; height: 48px";
  const { page, take } = await startSquare(context, { deviceScaleFactor: 2 }, style);
  for (const [number, button] of /** @type {const} */ (["left", "middle", "right"]).entries()) {
    await page.mouse.click(35, 25, { button });
    assert.equal((await take("click")).text, `${number} 40,20`);
  }
  await page.mouse.down();
  await page.mouse.move(115, 25); // past the canvas's edge
  await page.mouse.up();
  assert.equal((await take("drag")).text, "0 200,20");
  await page.mouse.move(35, 25);
  await page.mouse.wheel(0, -400); // in the device's pixels
  assert.equal((await take("wheel")).text, "0,2");
  for (const [key, number] of Object.entries({ KeyA: 0, Digit9: 35, F1: 36, ArrowLeft: 48, Slash: 73, ControlRight: 75 })) {
    await page.keyboard.press(key);
    assert.equal((await take("key")).text, String(number), key);
  }
});

test("a finger taps, and two pinch", async (context) => {
  const { page, take } = await startSquare(context, { hasTouch: true });
  await page.touchscreen.tap(20, 10);
  assert.equal((await take("click")).text, "0 20,10");
  const session = await page.context().newCDPSession(page);
  for (const [type, x] of /** @type {const} */ ([["touchStart", 30], ["touchMove", 50]])) {
    await session.send("Input.dispatchTouchEvent", { type, touchPoints: [{ id: 1, x: 10, y: 20 }, { id: 2, x, y: 20 }] });
  }
  assert.equal(Number((await take("pinch")).text), 2);
});

test("a dropped file arrives with its name and bytes", async (context) => {
  const { page, canvas, take } = await startSquare(context);
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array([1, 0, 255])], "café 模型.glb"));
    return transfer;
  });
  await canvas.dispatchEvent("drop", { dataTransfer });
  assert.deepEqual(await take("drop"), { name: "drop", text: "café 模型.glb", bytes: [1, 0, 255] });
});

test("F2 shows statistics, and settings that act", async (context) => {
  const { page, problems, colors } = await startSquare(context, {}, "display: block; width: 320px; height: 240px");
  await page.keyboard.press("F2");
  const overlay = page.getByRole("region", { name: "Statistics" });
  await overlay.getByText(/^Triangles\s*12$/).waitFor();
  await overlay.getByLabel("Debug view").selectOption("Detail level");
  await page.keyboard.press("F2");
  await overlay.waitFor({ state: "hidden" });
  assert.notDeepEqual((await colors()).middle, square.middle);
  assert.deepEqual(problems, []);
});

test("on demand it rests until the page wakes it, and a pick comes back meanwhile", async (context) => {
  const { page, state, take, rest } = await startSquare(context);
  await page.keyboard.press("p");
  assert.equal((await take("pick")).text, "7");
  await rest();
  await state.evaluate(({ program }) => program.wake());
  await take("size");
});

test("many views come back through a callback", async (context) => {
  const { page, take, problems } = await startSquare(context);
  await page.keyboard.press("v");
  assert.equal((await take("views")).text, "255,7 35,100;255,7 35,64;");
  assert.deepEqual(problems, []);
});

test("calls that would block say what to use instead", async (context) => {
  const { page, take, colors } = await startSquare(context);
  await page.keyboard.press("b");
  for (const advice of [/Device::request/, /Device::poll/, /takes a callback/, /takes a callback/]) {
    assert.match((await take("refusal")).text, advice);
  }
  assert.deepEqual(await colors(), square);
});

test("a mistake in a user's shader is a warning with its line, and draws magenta", async (context) => {
  const { page, take, rest, colors } = await startSquare(context);
  await page.keyboard.press("m");
  assert.match((await take("no capture")).text, /ask again/);
  assert.match((await take("message")).text, /^shader "broken": line 3: .*`nothing`/);
  await rest();
  const { middle: [red, green, blue], corner } = await colors();
  assert.ok(red > 2 * green && blue > 2 * green && red === blue, `${red}, ${green}, ${blue}`);
  assert.deepEqual(corner, square.corner);
});

test("after the device is lost it goes on with a new one", async (context) => {
  const { page, take, rest, colors } = await startSquare(context);
  await rest();
  await page.evaluate("seen.devices[0].destroy()");
  assert.match((await take("message")).text, /lost.*new device/);
  await take("frame");
  assert.deepEqual(await colors(), square);
  assert.equal(await page.evaluate("seen.devices.length"), 2);
});

test("an error ends the loop, and shows as text", async (context) => {
  const { page } = await startSquare(context);
  await page.keyboard.press("t");
  assert.equal(await page.getByRole("alert").innerText(), "<b>thrown</b>");
  assert.equal(await page.evaluate("seen.devices[0].lost.then(({reason}) => reason)"), "destroyed");
});

test("a fault that the GPU reports late ends the loop, and names what failed", async (context) => {
  const { page, canvas } = await startSquare(context);
  await page.evaluate(() => {
    const { createTexture } = GPUDevice.prototype;
    GPUDevice.prototype.createTexture = function (descriptor) {
      return createTexture.call(this, { ...descriptor, sampleCount: 3 });
    };
  });
  await canvas.evaluate(({ style }) => (style.width = "300px"));
  assert.match(await page.getByRole("alert").innerText(), /^the GPU could not make room for .*sample count/is);
});

test("a transparent background shows the page", async (context) => {
  const { page, rest, colors } = await startSquare(context);
  await page.evaluate(() => (document.body.style.background = "#00ff00"));
  await page.keyboard.press("c");
  await rest();
  assert.deepEqual(await colors(), { ...square, corner: [0, 255, 0] });
});

test("a canvas out of sight draws nothing until it is back", async (context) => {
  const { page, canvas, take, rest, drain } = await startSquare(context);
  await canvas.evaluate(({ style }) => (style.marginTop = "2000px"));
  await rest();
  await canvas.evaluate(({ style }) => (style.width = "80px"));
  await take("size", "80,48");
  assert.ok(!(await drain()).includes("frame"));
  await page.evaluate(() => scrollTo(0, 2000));
  await take("frame");
});

test("programs share a page, and one stops without the other", async (context) => {
  const first = await startSquare(context);
  const { page } = first;
  const second = await start(page, "square");
  await second.take("frame");
  await first.state.evaluate(({ program }) => program.stop());
  await page.evaluate("seen.devices[0].lost");
  await first.drain();
  await first.canvas.click();
  await second.canvas.click();
  await second.take("click");
  assert.deepEqual(await first.drain(), []);
  assert.deepEqual(await second.colors(), square);
  assert.equal(await page.title(), "Probe");
  await page.keyboard.press("q");
  await page.evaluate("seen.devices[1].lost");
  assert.deepEqual(first.problems, []);
});

test("a sampler keeps its anisotropy", async (context) => {
  const { page } = await blank(context, {}, watchGpu);
  await (await start(page, "materials")).take("frame");
  assert.equal(await page.evaluate("seen.anisotropy"), 4);
});

test("an error that leaves main rejects the start, with its message", async (context) => {
  const { page } = await blank(context);
  await assert.rejects(start(page, "nothing"), /there is no sample called nothing/);
});
