// The statistics overlay, for panel.cpp. All that it is given is shown as text.
addToLibrary({
  $myriadOverlay__deps: ["$MyriadPage"],
  /** @type {typeof myriadOverlay} */
  $myriadOverlay: () => {
    const page = /** @type {Page} */ (MyriadPage.current);
    if (!page.overlay) {
      const panel = MyriadPage.cover(page, "width: 24em; padding: 0.5em 0.8em; font: 12px/1.4 ui-monospace, monospace");
      panel.role = "region";
      panel.ariaLabel = "Statistics";
      const [controls, rows] = [0, 1].map(() => panel.appendChild(document.createElement("div")));
      controls.style.cssText = "display: flex; flex-wrap: wrap; gap: 0.2em 1em";
      page.overlay = { panel, rows, controls };
    }
    return page.overlay;
  },

  myriad_overlay_clear__deps: ["$myriadOverlay"],
  /**
   * Returns whether there is an overlay to fill.
   * @param {boolean} shows
   */
  myriad_overlay_clear: (shows) => {
    const page = MyriadPage.current;
    if (!page) return false;
    const { panel, rows } = myriadOverlay();
    panel.hidden = !shows;
    if (shows) MyriadPage.place(page, panel);
    rows.replaceChildren();
    return shows;
  },

  myriad_overlay_row__deps: ["$myriadOverlay", "$UTF8ToString"],
  /**
   * With no value, a heading.
   * @type {(label: number, value: number, note: number) => void}
   */
  myriad_overlay_row: (label, value, note) => {
    const row = myriadOverlay().rows.appendChild(document.createElement("div"));
    row.style.cssText = value
      ? "display: flex; flex-wrap: wrap; justify-content: space-between"
      : "margin-top: 0.6em; font-weight: bold";
    for (const text of [label, value, note].map((pointer) => UTF8ToString(pointer))) {
      if (text) row.appendChild(document.createElement("span")).textContent = text;
    }
  },

  myriad_overlay_control__deps: ["$myriadOverlay", "$UTF8ToString"],
  /**
   * A checkbox, or a list if there are choices, one to a line. It is made at the first call for its index.
   * @type {(index: number, label: number, choices: number, value: number) => void}
   */
  myriad_overlay_control: (index, label, choices, value) => {
    const { controls } = myriadOverlay();
    if (index === controls.children.length) {
      const made = choices ? document.createElement("select") : document.createElement("input");
      if (made instanceof HTMLInputElement) made.type = "checkbox";
      else made.append(...UTF8ToString(choices).trim().split("\n").map((name) => new Option(name)));
      made.onchange = () => {
        _myriad_app_choose(index, made instanceof HTMLInputElement ? Number(made.checked) : made.selectedIndex);
        Module.canvas?.focus({ preventScroll: true });
        MyriadPage.wake();
      };
      controls.appendChild(document.createElement("label")).append(made, ` ${UTF8ToString(label)}`);
    }
    const control = controls.children[index].firstElementChild;
    if (control instanceof HTMLInputElement) control.checked = value !== 0;
    else if (control instanceof HTMLSelectElement && control.selectedIndex !== value) control.selectedIndex = value;
  },
});
