// What src/gpu needs beyond Emscripten's WebGPU library. The numbers that C++ passes are that library's ids.
addToLibrary({
  // Calls an entry's `onLast` list when its last reference goes.
  $myriadWatchReleases__deps: ["$WebGPU"],
  $myriadWatchReleases__postset: "myriadWatchReleases();",
  $myriadWatchReleases: () => {
    for (const table of [WebGPU.mgrBuffer, WebGPU.mgrTexture, WebGPU.mgrTextureView, WebGPU.mgrBindGroup]) {
      const release = table.release.bind(table);
      table.release = (id) => {
        const entry = table.objects[id];
        release(id);
        if (entry.refcount === 0) entry.onLast?.forEach((action) => action());
      };
    }
  },

  // Commands that name it may still be on their way to the queue, until this task ends.
  $myriadOwn__deps: ["$myriadWatchReleases"],
  /** @param {Entry<GPUBuffer | GPUTexture>} entry */
  $myriadOwn: (entry) => {
    const destroy = () => {
      entry.onUnmap?.forEach((free) => free());
      entry.object.destroy();
    };
    entry.onLast = [() => queueMicrotask(destroy)];
  },

  $myriadHold__deps: ["$myriadWatchReleases"],
  /** @type {typeof myriadHold} */
  $myriadHold: (holder, table, id) => {
    if (id === 0) return;
    table.reference(id);
    (holder.onLast ??= []).push(() => table.release(id));
  },

  myriad_gpu_own_buffer__deps: ["$myriadOwn"],
  /** @param {number} buffer */
  myriad_gpu_own_buffer: (buffer) => myriadOwn(WebGPU.mgrBuffer.objects[buffer]),

  myriad_gpu_own_texture__deps: ["$myriadOwn"],
  /** @param {number} texture */
  myriad_gpu_own_texture: (texture) => myriadOwn(WebGPU.mgrTexture.objects[texture]),

  myriad_gpu_view_holds__deps: ["$myriadHold"],
  /** @type {(view: number, texture: number) => void} */
  myriad_gpu_view_holds: (view, texture) => myriadHold(WebGPU.mgrTextureView.objects[view], WebGPU.mgrTexture, texture),

  myriad_gpu_group_holds__deps: ["$myriadHold"],
  /** @type {(group: number, buffer: number, view: number) => void} */
  myriad_gpu_group_holds: (group, buffer, view) => {
    myriadHold(WebGPU.mgrBindGroup.objects[group], WebGPU.mgrBuffer, buffer);
    myriadHold(WebGPU.mgrBindGroup.objects[group], WebGPU.mgrTextureView, view);
  },

  // Emscripten reads the descriptor, for a stand-in device that completes it.
  myriad_gpu_create_sampler__deps: ["wgpuDeviceCreateSampler"],
  /** @type {(device: number, descriptor: number, maxAnisotropy: number) => number} */
  myriad_gpu_create_sampler: (device, descriptor, maxAnisotropy) => {
    /** @type {Pick<GPUDevice, "createSampler">} */
    const completer = { createSampler: (read) => WebGPU.mgrDevice.get(device).createSampler({ ...read, maxAnisotropy }) };
    const standIn = WebGPU.mgrDevice.create(/** @type {GPUDevice} */ (completer));
    const sampler = _wgpuDeviceCreateSampler(standIn, descriptor);
    WebGPU.mgrDevice.release(standIn);
    return sampler;
  },

  myriad_gpu_draw_records__deps: ["$WebGPU"],
  /** @type {(pass: number, records: number, offset: number, count: number) => void} */
  myriad_gpu_draw_records: (pass, records, offset, count) => {
    const encoder = WebGPU.mgrRenderPassEncoder.get(pass);
    const buffer = WebGPU.mgrBuffer.get(records);
    const recordBytes = 20;
    for (let index = 0; index < count; ++index) encoder.drawIndexedIndirect(buffer, offset + index * recordBytes);
  },

  myriad_gpu_is_lost__deps: ["$WebGPU"],
  /** @param {number} device */
  myriad_gpu_is_lost: (device) => {
    const entry = WebGPU.mgrDevice.objects[device];
    if (entry.lost === undefined) {
      entry.lost = false;
      entry.object.lost.then(() => {
        entry.lost = true;
        Module.wake?.();
      });
    }
    return entry.lost;
  },

  myriad_gpu_is_software__deps: ["$WebGPU"],
  /** @param {number} adapter */
  myriad_gpu_is_software: (adapter) => WebGPU.mgrAdapter.get(adapter).info.isFallbackAdapter === true,

  /** Why the page has no WebGPU at all: 0 if it has, 1 if the browser lacks it, 2 if the page is not a secure one. */
  myriad_gpu_absence: () => (navigator.gpu ? 0 : isSecureContext ? 1 : 2),

  myriad_gpu_open_canvas__deps: ["$WebGPU"],
  /**
   * Returns 0 if the canvas already has another kind of context.
   * @param {number} device
   */
  myriad_gpu_open_canvas: (device) => {
    const context = Module.canvas?.getContext("webgpu");
    if (!context) return 0;
    // No sRGB view: on Chromium's software driver, multisampling resolves into one with no encoding.
    const format = navigator.gpu.getPreferredCanvasFormat();
    context.configure({ device: WebGPU.mgrDevice.get(device), format, alphaMode: "premultiplied" });
    return WebGPU.mgrSurface.create(context);
  },

  myriad_gpu_canvas_texture__deps: ["$WebGPU"],
  /** @type {(surface: number, width: number, height: number) => number} */
  myriad_gpu_canvas_texture: (surface, width, height) => {
    const context = WebGPU.mgrSurface.get(surface);
    if (context.canvas.width !== width) context.canvas.width = width;
    if (context.canvas.height !== height) context.canvas.height = height;
    return WebGPU.mgrTexture.create(context.getCurrentTexture());
  },
});
