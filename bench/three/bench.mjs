// Runs one workload in three.js and prints one JSON line.
// node bench.mjs NAME [--mode M] [--count N] [--frames F] [--size WxH] [--moving] [--tone-map] [--msaa] [--png FILE]
//   for the city: [--shadows on|off]; for the crowd: --model GLB
//   and for the meshlet modes (meshlet.mjs): [--bundle] [--visibility] [--dag] [--prepass] [--tune JSON]
//
// workloads/NAME.mjs exports its default `count`, and `modes`: functions that light the scene, add the objects to `parent`,
// place the camera, and return the function that brings them to a given frame. The first mode is the default.
import { parseArgs } from 'node:util';
import { createRenderer, nextFrame, savePng } from './headless.mjs';
import { PerspectiveCamera, REVISION, Scene } from 'three/webgpu';

const WARM_UP = { frames: 30, ms: 3_000 }, TIMED_MS = 10_000, FEWEST_FRAMES = 4, FRAMES_IN_FLIGHT = 3;

const text = { type: 'string' }, flag = { type: 'boolean', default: false };
const { positionals: [name], values: args } = parseArgs({ allowPositionals: true, options: {
  mode: text, count: text, frames: { ...text, default: '200' }, size: { ...text, default: '1920x1080' },
  shadows: { ...text, default: 'on' }, moving: flag, model: text, 'tone-map': flag, msaa: flag, png: text,
  bundle: flag, visibility: flag, dag: flag, prepass: flag, tune: text,
} });
const workload = await import(`./workloads/${name}.mjs`);
const mode = args.mode ?? Object.keys(workload.modes)[0], count = Number(args.count ?? workload.count);
if (!workload.modes[mode]) throw new Error(`the modes of ${name} are ${Object.keys(workload.modes).join(', ')}`);
if (!['on', 'off'].includes(args.shadows)) throw new Error('--shadows is on or off');

const [width, height] = args.size.split('x').map(Number);
const { renderer, device, output } = await createRenderer(width, height, { toneMap: args['tone-map'], msaa: args.msaa });
const scene = new Scene(), camera = new PerspectiveCamera(60, width / height, 0.1, 2000);

const start = performance.now();
const update = await workload.modes[mode]({ ...args, count, height, renderer, scene, parent: scene, camera });
scene.updateMatrixWorld();
scene.matrixWorldAutoUpdate = false;  // a workload that moves things updates their matrices itself
const setup_s = (performance.now() - start) / 1000;

let frame = 0;
/** Draws until either limit is reached and drains the GPU. `cpu_ms` leaves out the waits between frames. */
async function draw({ frames, ms }) {
  const begin = performance.now(), done = [];
  let busy = 0, worst_ms = 0;
  while (done.length < frames && (done.length < FEWEST_FRAMES || performance.now() - begin < ms)) {
    const frameBegin = performance.now();
    nextFrame(renderer);
    update(frame++);
    output.render(scene, camera);
    busy += performance.now() - frameBegin;
    done.push(device.queue.onSubmittedWorkDone());
    await done.at(-FRAMES_IN_FLIGHT);
    worst_ms = Math.max(worst_ms, performance.now() - frameBegin);
  }
  await done.at(-1);
  return { frames: done.length, frame_ms: (performance.now() - begin) / done.length, cpu_ms: busy / done.length, worst_ms };
}

const first_frame_s = (await draw({ frames: 1 })).frame_ms / 1000;
await draw(WARM_UP);
const times = await draw({ frames: Number(args.frames), ms: TIMED_MS });
const { drawCalls: draws, triangles } = renderer.info.render;
const { moving, shadows, msaa, bundle, visibility, dag, prepass, tune, 'tone-map': tone_map } = args;
console.log(JSON.stringify({ workload: name, mode, count, moving, shadows, msaa, bundle, visibility, dag, prepass, tune, tone_map,
  three: REVISION, adapter: device.adapterInfo.device, ...times, draws, triangles, meshlets: renderer.drawingPipeline.info?.clusters,
  setup_s, first_frame_s, peak_rss_mb: process.resourceUsage().maxRSS / 1024 }));
if (args.png) await savePng(renderer, args.png);
process.exit(0);
