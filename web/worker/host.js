// What a task's C++ can call. Each function takes views of its memory, and answers with parts; or with nothing, if the
// answer must be waited for.
/** @import { Order, Part } from './messages.d.ts' */
import { Folder, locate } from './folder.js';
import { decodeImage } from './images.js';
import { double, text } from './parts.js';

/**
 * The outcome of a promise, for code that cannot await.
 * @template Value
 */
class Later {
  /** @type {(() => Value) | undefined} */
  outcome;

  /** @param {Promise<Value>} promise */
  constructor(promise) {
    this.settled = promise.then(
      (value) => (this.outcome = () => value),
      (error) => (this.outcome = () => { throw error; }),
    );
  }
}

/**
 * A codec that is fetched when it is first asked for, and kept for the worker's life.
 * @template Codec
 * @param {() => Promise<{load(): Promise<Codec>}>} fetchModule
 */
function lazily(fetchModule) {
  /** @type {Later<Codec> | undefined} */
  let codec;
  return () => (codec ??= new Later(fetchModule().then((module) => module.load())));
}

const draco = lazily(() => import('./draco.js'));
const meshopt = lazily(() => import('./meshopt.js'));
const simplifier = lazily(() => import('./simplifier.js'));

/** How far a read is at the end of each of its stages. */
const DONE = { text: 0.1, downloads: 0.8, images: 0.98 };

export class Host {
  /** @type {Part[]} */
  replied = [];
  #order;
  #report;
  #folder;
  #done = 0;
  /** @type {Set<Promise<unknown>>} */
  #awaited = new Set();
  /** @type {Map<string, Later<Part>>} */
  #files = new Map();
  #named = { count: 0, done: 0 };
  // Every run makes the same calls in the same order, so these are known again by their number.
  /** @type {Later<Part>[]} */
  #images = [];
  /** @type {Part[][]} */
  #meshes = [];
  #calls = { images: 0, meshes: 0 };

  /** @param {Order} order @param {(done: number) => void} report */
  constructor(order, report) {
    this.#order = order;
    this.#report = report;
    this.#folder = new Folder(order);
  }

  /** Waits for all that the last run lacked, and returns whether there was any. */
  async catchUp() {
    const awaited = [...this.#awaited];
    this.#awaited.clear();
    this.#calls = { images: 0, meshes: 0 };
    await Promise.all(awaited);
    return awaited.length > 0;
  }

  /** @template Value @param {Later<Value>} later */
  #now(later) {
    if (!later.outcome) this.#awaited.add(later.settled);
    return later.outcome?.();
  }

  /** @param {number} from @param {number} to @param {number} share */
  #progress(from, to, share) {
    const done = from + (to - from) * share;
    if (done >= this.#done + 0.005) this.#report((this.#done = done));
  }

  /** @param {Part[]} parts */
  allow([path]) {
    locate(this.#order, text(path));
    return [];
  }

  /** @param {Part[]} parts */
  file([pathBytes, limit]) {
    const path = text(pathBytes);
    const file = this.#files.get(path) ?? new Later(this.#folder.read(path, double(limit), this.#follow(path)));
    this.#files.set(path, file);
    const bytes = this.#now(file);
    return bytes && [bytes];
  }

  /** The first file is nearly all of the download, unless it is text that names others. @param {string} path */
  #follow(path) {
    if (this.#files.size === 0) {
      const isText = /\.(gltf|json|awakescene)$/i.test(locate(this.#order, path).pathname);
      return (/** @type {number} */ share) => this.#progress(0, isText ? DONE.text : DONE.downloads, share);
    }
    let last = 0;
    this.#named.count++;
    return (/** @type {number} */ share) => {
      this.#named.done += share - last;
      last = share;
      this.#progress(DONE.text, DONE.downloads, this.#named.done / this.#named.count);
    };
  }

  /** @param {Part[]} parts */
  image([target, ...encoded]) {
    const number = this.#calls.images++;
    const report = () => this.#progress(DONE.downloads, DONE.images, (number + 1) / this.#images.length);
    const pixels = this.#now((this.#images[number] ??= new Later(decodeImage(new Blob(encoded)).finally(report))));
    if (!pixels) return;
    if (pixels.length !== target.length) throw new Error('the image is not of the size that its header gives');
    target.set(pixels);
    return [];
  }

  /** @param {Part[]} parts */
  draco([bytes, wanted]) {
    const decode = this.#now(draco());
    return decode && (this.#meshes[this.#calls.meshes++] ??= decode(bytes, wanted));
  }

  /** @param {Part[]} parts */
  meshopt([target, source, settings]) {
    return this.#now(meshopt())?.(target, source, settings);
  }

  /** @param {Part[]} parts */
  simplifier([name, ...parts]) {
    return this.#now(simplifier())?.[text(name)](...parts);
  }

  /** @param {Part[]} parts */
  reply(parts) {
    if (this.#awaited.size > 0) return;
    this.#files.clear();
    this.#images = this.#meshes = [];
    this.replied = parts.map((part) => part.slice());
    return [];
  }
}
