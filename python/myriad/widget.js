// The page's half of widget.py. At most one request for a frame is under way, so a slow link drops frames, not input.
const buttons = ["left", "middle", "right"];
const patience = 5000; // milliseconds, after which a request that got no frame no longer holds up the next

function keyName(code) {
  return code.replace(/^(Key|Arrow)/, "").replace(/^(Shift|Control|Alt|Meta)(Left|Right)$/, "$1").toLowerCase();
}

function render({ model, el }) {
  const [width, height] = model.get("_size");
  const canvas = Object.assign(document.createElement("canvas"), { width, height, tabIndex: 0, className: "myriad" });
  canvas.style.cssText = "max-width: 100%; touch-action: none; outline: none; cursor: grab";
  canvas.dataset.lmSuppressShortcuts = ""; // JupyterLab's own keys
  el.append(canvas);

  let events = [];
  let wanted = false;
  let visible = false;
  let askedAt = -Infinity;

  function ask(...more) {
    events.push(...more);
    wanted = true;
    if (visible && performance.now() - askedAt > patience) {
      model.send({ events });
      events = [];
      wanted = false;
      askedAt = performance.now();
    }
  }

  async function show() {
    const frame = model.get("_frame");
    const picture = await createImageBitmap(new Blob([frame.jpeg], { type: "image/jpeg" }));
    canvas.getContext("2d").drawImage(picture, 0, 0);
    picture.close();
    canvas.dataset.frame = frame.number;
    askedAt = -Infinity;
    if (wanted || frame.plays) requestAnimationFrame(() => ask());
  }

  function place(event) {
    const box = canvas.getBoundingClientRect();
    return ["move", ((event.clientX - box.left) * width) / box.width, ((event.clientY - box.top) * height) / box.height];
  }

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    canvas.focus({ preventScroll: true });
    if (event.button in buttons) ask(place(event), ["button", buttons[event.button], true]);
  });
  canvas.addEventListener("pointerup", (event) => {
    if (event.button in buttons) ask(place(event), ["button", buttons[event.button], false]);
  });
  canvas.addEventListener("pointermove", (event) => event.buttons && ask(place(event)));
  // The notebook scrolls past it until it has been clicked.
  canvas.addEventListener("wheel", (event) => {
    if (document.activeElement !== canvas) return;
    event.preventDefault();
    ask(place(event), ["wheel", -event.deltaY / (event.deltaMode === 0 ? 100 : 3)]);
  });
  canvas.addEventListener("contextmenu", (event) => {
    event.preventDefault();
    event.stopPropagation();
  });
  canvas.addEventListener("keydown", (event) => event.repeat || ask(["key", keyName(event.code), true]));
  canvas.addEventListener("keyup", (event) => ask(["key", keyName(event.code), false]));
  canvas.addEventListener("pointercancel", () => ask(["blur"]));
  canvas.addEventListener("blur", () => events.push(["blur"]));

  // One that is out of sight costs the kernel nothing.
  const observer = new IntersectionObserver((entries) => {
    visible = entries.at(-1).isIntersecting;
    if (wanted) ask();
  });
  observer.observe(canvas);
  model.on("change:_frame", show);
  model.on("msg:custom", () => ask());
  show();
  return () => observer.disconnect();
}

export default { render };
