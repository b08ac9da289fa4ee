// Which files a model may name, and getting their bytes.
/** @import { Order, Part } from './messages.d.ts' */

/** What a module's memory could hold beside the model that is made of it. */
const MOST_BYTES = 2 ** 30;
const IMAGE_BESIDE = /^(textures|maps|images)\/.*\.(png|jpe?g|webp|avif|ktx2|dds)$/i;

/**
 * The address of a file that the ordered one names. It may lie in that one's folder tree, or be an image in a usual
 * folder beside it; or with a root, in that tree alone.
 * @param {Order} order
 * @param {string} path With no escapes; empty for the ordered file itself.
 * @param {string} [from] What the path is relative to, if not that file.
 */
export function locate({ url, root }, path, from = url) {
  if (path === '') return new URL(url);
  if (!URL.canParse('./', url)) throw new Error(`${path} cannot be found from a blob: or data: URL`);
  const file = new URL(`./${path.split(/[/\\]/).map(encodeURIComponent).join('/')}`, from);
  const tree = root || new URL('./', url).href;
  const parent = new URL('../', url).href;
  const beside = !root && file.href.startsWith(parent) && IMAGE_BESIDE.test(file.href.slice(parent.length));
  if (!file.href.startsWith(tree) && !beside) {
    throw new Error(`${path} leads outside ${tree}; to allow it, give a folder that holds both as the root`);
  }
  return file;
}

/**
 * A picker gives files without their folders, so failing the whole path, a name that only one file has will do.
 * @param {Map<string, Blob>} files
 * @param {URL} url
 */
function chosen(files, url) {
  const path = decodeURIComponent(url.pathname.slice(1));
  const nameOf = (/** @type {string} */ text) => text.slice(text.lastIndexOf('/') + 1).normalize().toLowerCase();
  const alike = files.has(path) ? [path] : [...files.keys()].filter((other) => nameOf(other) === nameOf(path));
  const file = alike.length === 1 && files.get(alike[0]);
  if (!file) throw new Error(`${path} is not among the files that were given; choose or drop it with the model`);
  return file;
}

/** @param {URL} url */
async function request(url) {
  const name = url.protocol === 'data:' ? 'the data: URL' : url.href;
  const response = await fetch(url).catch(() => {
    throw new Error(`cannot fetch ${name}: its server does not answer, or does not let this page read it (CORS)`);
  });
  if (!response.ok) throw new Error(`cannot fetch ${name}: ${response.status} ${response.statusText}`.trim());
  // Many servers answer any unknown path with their front page.
  if (response.headers.get('content-type')?.startsWith('text/html')) {
    throw new Error(`cannot fetch ${name}: the server sent a web page in its place`);
  }
  return { stream: response.body, size: Number(response.headers.get('content-length')) };
}

/** The files of one order. All that it reads counts against one limit. */
export class Folder {
  #order;
  #spent = 0;

  /** @param {Order} order */
  constructor(order) {
    this.#order = order;
  }

  /** @param {string} path */
  async #open(path) {
    const { files, root, url } = this.#order;
    const file = locate(this.#order, path);
    if (files) {
      const blob = chosen(files, file);
      return { stream: blob.stream(), size: blob.size };
    }
    // A scene document's paths may count from the root of its project.
    const mayBeFromRoot = root && path && !/\.(gltf|glb)$/i.test(new URL(url).pathname);
    return mayBeFromRoot ? request(file).catch(() => request(locate(this.#order, path, root))) : request(file);
  }

  /**
   * @param {string} path
   * @param {number} limit
   * @param {(done: number) => void} report
   * @returns {Promise<Part>}
   */
  async read(path, limit, report) {
    const { stream, size } = await this.#open(path);
    const most = Math.min(limit, MOST_BYTES);
    const chunks = [];
    let length = 0;
    for (const reader = stream?.getReader(); reader; ) {
      if (Math.max(size, this.#spent) > most) {
        await reader.cancel();
        throw new Error(`${path || 'the file'} takes the download past the limit of ${most} bytes`);
      }
      const { value } = await reader.read();
      if (!value) break;
      chunks.push(value);
      length += value.length;
      this.#spent += value.length;
      // The size is unknown for a streamed answer, and too small for a compressed one.
      report(size > 0 ? Math.min(length / size, 1) : length / (length + 2 ** 22));
    }
    const bytes = new Uint8Array(length);
    chunks.reduce((at, chunk) => (bytes.set(chunk, at), at + chunk.length), 0);
    return bytes;
  }
}
