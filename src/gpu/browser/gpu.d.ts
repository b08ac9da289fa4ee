// What gpu.js uses of Emscripten's runtime, and the names that its own helpers have once they are linked.
interface Entry<T> {
  object: T;
  refcount: number;
  onUnmap?: (() => void)[];
  // The rest are ours.
  onLast?: (() => void)[];
  lost?: boolean;
}

interface Table<T> {
  objects: Record<number, Entry<T>>;
  create(object: T): number;
  get(id: number): T;
  reference(id: number): void;
  release(id: number): void;
}

declare const WebGPU: {
  mgrAdapter: Table<GPUAdapter>;
  mgrBindGroup: Table<GPUBindGroup>;
  mgrBuffer: Table<GPUBuffer>;
  mgrDevice: Table<GPUDevice>;
  mgrRenderPassEncoder: Table<GPURenderPassEncoder>;
  mgrSurface: Table<GPUCanvasContext>;
  mgrTexture: Table<GPUTexture>;
  mgrTextureView: Table<GPUTextureView>;
};

declare function _wgpuDeviceCreateSampler(device: number, descriptor: number): number;

declare function myriadOwn(entry: Entry<GPUBuffer | GPUTexture>): void;
declare function myriadHold(holder: Entry<unknown>, table: Table<unknown>, id: number): void;
