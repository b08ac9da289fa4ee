// Decodes PNG, JPEG and WebP with the browser's own decoders.
/** @import { Part } from './messages.d.ts' */

/** Pixels are read back in squares of this side, so that an image may be larger than a texture. */
const TILE = 2048;

/** @type {Promise<GPUDevice> | undefined} */
let device;

async function requestDevice() {
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) throw new Error('this browser gives workers no WebGPU');
  return adapter.requestDevice();
}

/**
 * A 2D canvas would multiply colours by alpha, and lose them where it is low. A texture keeps every byte.
 * @param {GPUDevice} gpu
 * @param {ImageBitmap} bitmap
 */
async function readPixels(gpu, bitmap) {
  const pixels = new Uint8Array(4 * bitmap.width * bitmap.height);
  const tile = { width: Math.min(bitmap.width, TILE), height: Math.min(bitmap.height, TILE) };
  const bytesPerRow = Math.ceil((4 * tile.width) / 256) * 256;
  const texture = gpu.createTexture({
    size: tile,
    format: 'rgba8unorm',
    usage: GPUTextureUsage.COPY_SRC | GPUTextureUsage.COPY_DST | GPUTextureUsage.RENDER_ATTACHMENT,
  });
  const buffer = gpu.createBuffer({
    size: bytesPerRow * tile.height,
    usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ,
  });
  for (let y = 0; y < bitmap.height; y += TILE) {
    for (let x = 0; x < bitmap.width; x += TILE) {
      const size = { width: Math.min(bitmap.width - x, TILE), height: Math.min(bitmap.height - y, TILE) };
      gpu.pushErrorScope('validation'); // a failed copy would leave the pixels blank
      gpu.queue.copyExternalImageToTexture({ source: bitmap, origin: { x, y } }, { texture }, size);
      const encoder = gpu.createCommandEncoder();
      encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, size);
      gpu.queue.submit([encoder.finish()]);
      const [error] = await Promise.all([gpu.popErrorScope(), buffer.mapAsync(GPUMapMode.READ)]);
      if (error) throw new Error(`the browser cannot read the image's pixels: ${error.message}`);
      const rows = buffer.getMappedRange();
      for (let row = 0; row < size.height; row++) {
        pixels.set(new Uint8Array(rows, row * bytesPerRow, 4 * size.width), 4 * ((y + row) * bitmap.width + x));
      }
      buffer.unmap();
    }
  }
  texture.destroy();
  buffer.destroy();
  return pixels;
}

/** Images take turns in a few lines, which bounds the memory that decoding takes. */
const lines = Array.from({ length: 4 }, () => /** @type {Promise<unknown>} */ (Promise.resolve()));
let turn = 0;

/**
 * The stored values as RGBA with straight alpha, with no colour profile applied.
 * @param {Blob} file
 * @returns {Promise<Part>}
 */
export function decodeImage(file) {
  const line = turn++ % lines.length;
  const pixels = lines[line].then(async () => {
    const [gpu, bitmap] = await Promise.all([
      (device ??= requestDevice()),
      createImageBitmap(file, { premultiplyAlpha: 'none', colorSpaceConversion: 'none' }).catch(() => {
        throw new Error('the image is damaged: the browser cannot decode it');
      }),
    ]);
    return readPixels(gpu, bitmap).finally(() => bitmap.close());
  });
  lines[line] = pixels.then(() => {}, () => {});
  return pixels;
}
