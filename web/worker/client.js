// The page's side of the workers. Programs import it when they first need one.
/** @import { Order, Part, Report } from './messages.d.ts' */

const REPORT_MS = 100;
/** A module's memory never shrinks, so a worker is kept only while more work is likely. */
const KEEP_MS = 2000;

/** Up to so many workers, and a queue for them. */
class Pool {
  /** @type {Map<Worker, ReturnType<typeof setTimeout>>} */
  #idle = new Map();
  /** @type {(() => void)[]} */
  #waiting = [];
  #free;

  /** @param {number} size */
  constructor(size) {
    this.#free = size;
  }

  async acquire() {
    if (this.#free > 0) this.#free--;
    else await new Promise((resolve) => this.#waiting.push(() => resolve(undefined)));
  }

  take() {
    for (const [worker, timer] of this.#idle) {
      clearTimeout(timer);
      this.#idle.delete(worker);
      return worker;
    }
    return new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
  }

  /** @param {Worker} worker */
  keep(worker) {
    this.#idle.set(worker, setTimeout(() => this.#idle.delete(worker) && worker.terminate(), KEEP_MS));
  }

  release() {
    const next = this.#waiting.shift();
    if (next) next();
    else this.#free++;
  }
}

// Levels can take a minute, and no file should wait for them.
const pools = { read_file: new Pool(4), build_levels: new Pool(2) };

/**
 * @param {Worker} worker
 * @param {Order} order
 * @param {(done: number) => boolean} wanted
 * @returns {Promise<Part[] | undefined>}
 */
function converse(worker, order, wanted) {
  let done = 0;
  /** @type {ReturnType<typeof setInterval>} */
  let timer;
  return new Promise((resolve, reject) => {
    timer = setInterval(() => wanted(done) || resolve(undefined), REPORT_MS);
    worker.onmessage = (/** @type {MessageEvent<Report>} */ { data }) => {
      if ('done' in data) done = data.done;
      else if ('reply' in data) resolve(data.reply);
      else reject(new Error(data.error));
    };
    worker.onerror = (event) => {
      event.preventDefault();
      reject(new Error(`the worker failed: ${event.message ?? 'is myriad-worker/ beside the program, on this origin?'}`));
    };
    worker.postMessage(order, order.parts.map((part) => part.buffer));
  }).finally(() => {
    clearInterval(timer);
    worker.onmessage = worker.onerror = null;
  });
}

/**
 * Runs a task in a worker, and gives its reply; or nothing, if `wanted` has returned false.
 * @param {Order} order
 * @param {(done: number) => boolean} wanted
 */
export async function run(order, wanted) {
  const url = order.url && new URL(order.url, document.baseURI).href;
  const root = order.root && new URL(order.root.replace(/\/?$/, '/'), document.baseURI).href;
  const files = url.startsWith('file:') ? order.files : undefined;
  const pool = pools[order.task];
  await pool.acquire();
  let worker, reply;
  try {
    if (wanted(0)) reply = await converse((worker = pool.take()), { ...order, url, root, files }, wanted);
    return reply;
  } finally {
    if (worker && reply) pool.keep(worker);
    else worker?.terminate();
    pool.release();
  }
}
