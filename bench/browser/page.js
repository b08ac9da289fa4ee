// Draws a workload in Myriad or in three.js. Both run from requestAnimationFrame, which is held back here until the
// driver asks for a frame and the GPU has finished the last: a software GPU would otherwise fall ever further behind.

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector('canvas'));

/** @type {GPUDevice} */
let device;
const { requestDevice } = GPUAdapter.prototype;
GPUAdapter.prototype.requestDevice = async function (options) {
  return (device = await requestDevice.call(this, options));
};

/** @type {FrameRequestCallback[]} */
const held = [];
const realRequest = requestAnimationFrame;
globalThis.requestAnimationFrame = (callback) => held.push(callback);

/** @param {string} name @param {string} mode @param {number} count */
async function startThree(name, mode, count) {
  const library = 'three/webgpu';
  const { PerspectiveCamera, Scene, WebGPURenderer } = await import(library);
  const { modes } = await import(`../three/workloads/${name}.mjs`);
  const renderer = await new WebGPURenderer({ canvas, antialias: false }).init();
  renderer.setSize(innerWidth, innerHeight, false);
  const scene = new Scene();
  const camera = new PerspectiveCamera(60, innerWidth / innerHeight, 0.1, 2000);
  const update = await modes[mode]({ count, renderer, scene, parent: scene, camera });
  scene.updateMatrixWorld();
  scene.matrixWorldAutoUpdate = false; // nothing moves
  let frame = 0;
  await renderer.setAnimationLoop(() => {
    update(frame++);
    renderer.render(scene, camera);
  });
}

/** @param {string} name @param {string} mode @param {number} count @param {string} program */
export async function start(name, mode, count, program) {
  if (mode !== 'myriad') return startThree(name, mode, count);
  const { default: create } = await import(program);
  let drawn = false;
  await create({ canvas, arguments: [name, `${count}`], onFrame: () => (drawn = true), onMessage() {} });
  while (!device) await new Promise((resolve) => setTimeout(resolve, 10));
  while (!drawn) await draw(1);
}

/** Returns the mean and the longest time in the frames' callbacks. @param {number} frames */
export async function draw(frames) {
  let busy = 0;
  let slowest_ms = 0;
  for (let frame = 0; frame < frames; frame++) {
    await device.queue.onSubmittedWorkDone();
    await new Promise((resolve) =>
      realRequest((now) => {
        const begin = performance.now();
        for (const callback of held.splice(0)) callback(now);
        const taken = performance.now() - begin;
        slowest_ms = Math.max(slowest_ms, taken);
        resolve((busy += taken));
      }),
    );
  }
  await device.queue.onSubmittedWorkDone();
  return { callback_ms: busy / frames, slowest_ms };
}
