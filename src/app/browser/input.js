// The canvas's events, for events.cpp. Nothing listens on the window, so that several programs can share a page.
addToLibrary({
  $myriadListen__deps: [
    "myriad_app_key", "myriad_app_pointer", "myriad_app_touch", "myriad_app_wheel", "myriad_app_release", "myriad_app_drop",
    "$stringToUTF8OnStack", "$stackSave", "$stackRestore",
  ],
  /** @type {typeof myriadListen} */
  $myriadListen: (page) => {
    const { canvas } = page;
    const { signal } = page.life;
    /**
     * @template {keyof HTMLElementEventMap} Type
     * @param {Type[]} types
     * @param {(event: HTMLElementEventMap[Type]) => void} handle
     */
    const on = (types, handle) => {
      /** @type {typeof handle} */
      const listener = (event) => {
        handle(event);
        MyriadPage.wake();
      };
      for (const type of types) canvas.addEventListener(type, listener, { signal, passive: false });
    };

    /** @type {<Answer>(text: string, call: (pointer: number) => Answer) => Answer} */
    const withText = (text, call) => {
      const stack = stackSave();
      const answer = call(stringToUTF8OnStack(text));
      stackRestore(stack);
      return answer;
    };

    canvas.style.touchAction ||= "none";
    if (!canvas.hasAttribute("tabindex")) canvas.tabIndex = 0;
    if (page.whole) canvas.focus();

    on(["pointerdown", "pointermove", "pointerup"], (event) => {
      if (event.type === "pointerdown") {
        canvas.focus({ preventScroll: true });
        canvas.setPointerCapture(event.pointerId);
      }
      // As fractions of the picture.
      const x = (event.offsetX - page.box.x) / (page.box.width || 1);
      const y = (event.offsetY - page.box.y) / (page.box.height || 1);
      if (event.pointerType === "touch") _myriad_app_touch(event.pointerId, x, y, event.type !== "pointerup");
      else _myriad_app_pointer(x, y, event.buttons);
    });
    on(["pointercancel", "blur"], () => _myriad_app_release());
    // The right and middle buttons drag, so they open no menu and start no scrolling.
    on(["contextmenu", "mousedown"], (event) => {
      if (event.button !== 0) event.preventDefault();
    });

    on(["wheel"], (event) => {
      event.preventDefault();
      const notch = [100, 3, 1][event.deltaMode]; // in pixels, lines or pages
      const [x, y] = [event.deltaX / notch, -event.deltaY / notch];
      // A trackpad's pinch comes as a wheel with Control held.
      if (event.ctrlKey) _myriad_app_wheel(0, 0, Math.exp(Math.max(-0.25, Math.min(y, 0.25))));
      else _myriad_app_wheel(x, y, 1);
    });

    on(["keydown", "keyup"], (event) => {
      const known = withText(event.code, (code) => _myriad_app_key(code, event.type === "keydown"));
      const browsers = event.ctrlKey || event.metaKey || event.altKey || /^(Tab|Escape|F[56]|F1[12])$/.test(event.code);
      if (known && !browsers) event.preventDefault();
      // macOS tells of no key that is let go while Command is held.
      if (event.type === "keyup" && event.key === "Meta") _myriad_app_release();
    });

    /** @param {File[]} files */
    const take = async (files) => {
      const contents = await Promise.allSettled(files.map((file) => file.arrayBuffer()));
      contents.forEach((content, index) => {
        if (signal.aborted) return;
        const bytes = content.status === "fulfilled" ? new Uint8Array(content.value) : undefined;
        const room = withText(files[index].name, (name) => _myriad_app_drop(name, bytes?.length ?? -1));
        if (room && bytes) HEAPU8.set(bytes, room);
      });
      MyriadPage.wake();
    };
    on(["dragover", "drop"], (event) => {
      if (event.defaultPrevented || !event.dataTransfer?.types.includes("Files")) return; // the page took it first
      event.preventDefault();
      if (event.type === "drop") take([...event.dataTransfer.files]);
    });
  },
});
