/** @import { Part } from './messages.d.ts' */

/** @param {ArrayBufferView} view */
export const part = (view) => /** @type {Part} */ (new Uint8Array(view.buffer, view.byteOffset, view.byteLength));
/** @param {Part} bytes */
export const words = (bytes) => new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
/** @param {Part} bytes */
export const floats = (bytes) => new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
/** @param {Part} bytes */
export const double = (bytes) => new Float64Array(bytes.buffer, bytes.byteOffset, 1)[0];
/** @param {Part} bytes */
export const text = (bytes) => new TextDecoder().decode(bytes);
