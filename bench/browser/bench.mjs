// Times a workload in Chromium and prints one JSON line. README.md has the method.
// node bench.mjs WORKLOAD [--mode myriad|MODE] [--count N] [--frames F] [--warm-up F] [--size WxH] [--png FILE]
// node bench.mjs open [--size WxH]
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { launch, open, serve } from '../../web/tests/browser.mjs';

const text = (/** @type {string} */ value) => /** @type {const} */ ({ type: 'string', default: value });
const { positionals: [name], values: args } = parseArgs({
  allowPositionals: true,
  options: { mode: text('myriad'), count: text(''), frames: text('20'), 'warm-up': text('10'), size: text('320x180'), png: text('') },
});
const usualCount = { field: 100_000, unique: 20_000, open: 1_000_000 }[name];
if (!usualCount && !args.count) throw new Error('give field, unique or open, or another workload and its --count');
const [width, height] = args.size.split('x').map(Number);

const server = await serve(fileURLToPath(new URL('../..', import.meta.url)));
const address = (/** @type {string} */ path) => new URL(path, server.url).href;
const browser = await launch();

async function timeFrames() {
  const count = Number(args.count || usualCount);
  const { page, problems } = await open(browser, address('bench/browser/page.html'), { viewport: { width, height } });
  /** @param {string} action @param {unknown[]} values */
  const call = (action, ...values) =>
    page.evaluate(async (it) => (await import(it.script))[it.action](...it.values), { script: address('bench/browser/page.js'), action, values });
  await call('start', name, args.mode, count, address('build/web/bench/workload.js'));
  await call('draw', 2);
  // Detail levels are finished once their worker has gone.
  await page.waitForTimeout(500);
  while (page.workers().length > 0) await page.waitForTimeout(500);
  await call('draw', Number(args['warm-up']));

  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busy = async () => (await session.send('Performance.getMetrics')).metrics.find((it) => it.name === 'TaskDuration')?.value ?? NaN;
  const frames = Number(args.frames);
  const before = await busy();
  const { callback_ms, slowest_ms } = await call('draw', frames);
  const main_thread_ms = (1000 * ((await busy()) - before)) / frames;
  if (args.png) await page.screenshot({ path: args.png });
  return { mode: args.mode, count, frames, main_thread_ms, callback_ms, slowest_ms, ...(await peaks()), problems };
}

/** The most that each kind of process has had resident, in MB. Linux only. */
async function peaks() {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  const peak = (/** @type {number} */ id) => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, 'utf8'))?.[1]) / 1024;
  const of = (/** @type {string} */ type) => Math.max(...processInfo.filter((it) => it.type === type).map((it) => peak(it.id)));
  return { page_mb: of('renderer'), gpu_process_mb: of('GPU') };
}

async function timeOpening() {
  const { page, problems } = await open(browser, address('build/web/site/index.html'), { viewport: { width, height } });
  await page.evaluate(() => navigator.gpu.requestAdapter());
  const empty = await peaks();
  await page.addInitScript(() => {
    const { submit } = GPUQueue.prototype;
    // The bar goes with the first frame; no other is drawn, so that the GPU's time is that frame's alone.
    Reflect.set(globalThis, 'opened', new Promise((resolve) => {
      GPUQueue.prototype.submit = function (commands) {
        submit.call(this, commands);
        GPUQueue.prototype.submit = submit;
        globalThis.requestAnimationFrame = () => 1;
        queueMicrotask(async () => {
          const submitted_s = performance.now() / 1000;
          await this.onSubmittedWorkDone();
          resolve({ submitted_s, drawn_s: performance.now() / 1000 });
        });
      };
    }));
  });
  await page.goto(address('build/web/site/field.html'));
  return { ...(await page.evaluate('opened')), ...(await peaks()), empty, problems };
}

try {
  const figures = await (name === 'open' ? timeOpening() : timeFrames());
  const round = (/** @type {string} */ _, /** @type {unknown} */ value) => (typeof value === 'number' ? Number(value.toFixed(2)) : value);
  console.log(JSON.stringify({ workload: name, size: args.size, chromium: browser.version(), ...figures }, round));
} finally {
  await browser.close();
  await server.close();
}
