// The canvas and its frames, for run.cpp.
addToLibrary({
  $MyriadPage__deps: ["$myriadListen"],
  $MyriadPage__postset: `
    Module.wake = MyriadPage.wake;
    Module.stop = () => { MyriadPage.stopped = true; MyriadPage.close(); };`,
  /** @type {typeof MyriadPage} */
  $MyriadPage: {
    stopped: false,

    wake() {
      const page = MyriadPage.current;
      if (page) page.request ||= requestAnimationFrame((now) => MyriadPage.frame(page, now));
    },

    frame(page, now) {
      const [drew, later, never] = [0, 2, 3]; // of app::Next
      page.request = 0;
      const start = performance.now();
      const scale = devicePixelRatio;
      let next;
      try {
        const { width, height } = page.box;
        next = _myriad_app_frame((now - page.hiddenMs) / 1000, width * scale, height * scale, scale, page.shows);
      } catch (error) {
        MyriadPage.fail(`the program stopped: ${error}`);
        throw error;
      }
      const ms = performance.now() - start;
      if (next === never) MyriadPage.close();
      else if (next !== later) MyriadPage.wake();
      if (next === drew) Module.onFrame?.({ frame: page.frames++, ms });
    },

    // Follows the canvas's size, the pixel ratio, and whether anybody can see it.
    follow(page) {
      const { signal } = page.life;
      const sizes = new ResizeObserver((entries) => {
        page.box = entries[entries.length - 1].contentRect;
        MyriadPage.wake();
      });
      const sights = new IntersectionObserver((entries) => {
        page.shows = entries[entries.length - 1].isIntersecting;
        MyriadPage.wake();
      });
      for (const observer of [sizes, sights]) {
        observer.observe(page.canvas);
        signal.addEventListener("abort", () => observer.disconnect());
      }
      const watchRatio = () => {
        MyriadPage.wake();
        matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", watchRatio, { signal, once: true });
      };
      watchRatio();
      // A hidden page gets no frames, so its clock stands still.
      let changed = performance.now();
      const onVisibility = () => {
        if (!document.hidden) page.hiddenMs += performance.now() - changed;
        changed = performance.now();
      };
      document.addEventListener("visibilitychange", onVisibility, { signal });
    },

    close() {
      const page = MyriadPage.current;
      if (!page) return;
      MyriadPage.current = undefined;
      cancelAnimationFrame(page.request);
      page.life.abort();
      page.overlay?.panel.remove();
      queueMicrotask(() => _myriad_app_stop()); // a frame may be the caller
    },

    fail(text) {
      const page = MyriadPage.current;
      if (!page) return;
      MyriadPage.close();
      if (Module.onError) return Module.onError(text);
      console.error(text);
      const notice = MyriadPage.cover(page, "padding: 1em; font: 16px system-ui");
      notice.role = "alert";
      notice.textContent = text;
      MyriadPage.place(page, notice);
    },

    cover(page, style) {
      const element = document.createElement("div");
      element.style.cssText = `position: absolute; left: 0; top: 0; z-index: 1; box-sizing: border-box; overflow: auto;
        color: #e8eaed; background: #15171be6; text-align: left; ${style}`;
      page.canvas.after(element);
      return element;
    },

    // At the canvas's corner, however the page lays that out.
    place(page, element) {
      element.style.translate = "";
      const [from, to] = [element.getBoundingClientRect(), page.canvas.getBoundingClientRect()];
      element.style.translate = `${to.left - from.left}px ${to.top - from.top}px`;
      element.style.maxWidth = `${to.width}px`;
      element.style.maxHeight = `${to.height}px`;
    },
  },

  myriad_page_open__deps: ["$MyriadPage", "$UTF8ToString"],
  /**
   * Returns 0 if it is open, 1 if the page has already stopped the program, and 2 if there is no such canvas.
   * @type {(selector: number, mayMake: boolean) => number}
   */
  myriad_page_open: (selector, mayMake) => {
    if (MyriadPage.stopped) return 1;
    let canvas;
    try {
      canvas = Module.canvas ?? document.querySelector(UTF8ToString(selector));
    } catch {
      return 2;
    }
    const whole = !canvas && mayMake;
    if (whole) {
      canvas = document.body.appendChild(document.createElement("canvas"));
      canvas.style.cssText = "position: fixed; inset: 0; width: 100%; height: 100%; outline: none";
    }
    if (!(canvas instanceof HTMLCanvasElement)) return 2;
    Module.canvas = canvas;
    // Or a canvas with no size in CSS would grow with its pixels, without end.
    canvas.style.contain = "size";
    canvas.style.containIntrinsicSize ||= `${canvas.width}px ${canvas.height}px`;
    const box = new DOMRect(0, 0, canvas.clientWidth, canvas.clientHeight);
    const life = new AbortController();
    const page = { canvas, whole, life, box, shows: true, request: 0, frames: 0, hiddenMs: 0 };
    MyriadPage.current = page;
    MyriadPage.follow(page);
    myriadListen(page);
    return 0;
  },

  myriad_page_wants_controls: () => Module.controls === true,

  myriad_page_wake__deps: ["$MyriadPage"],
  myriad_page_wake: () => MyriadPage.wake(),

  myriad_page_title__deps: ["$MyriadPage", "$UTF8ToString"],
  /** @param {number} title */
  myriad_page_title: (title) => {
    if (MyriadPage.current?.whole) document.title = UTF8ToString(title);
  },

  myriad_page_log__deps: ["$UTF8ToString"],
  /** @param {number} text */
  myriad_page_log: (text) => (Module.onMessage ?? console.info)(UTF8ToString(text)),

  myriad_page_fail__deps: ["$MyriadPage", "$UTF8ToString"],
  /** @param {number} text */
  myriad_page_fail: (text) => MyriadPage.fail(UTF8ToString(text)),
});
