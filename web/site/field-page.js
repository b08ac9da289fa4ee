import { find, runProgram, showFigures } from './page.js';

const slider = find('#count', HTMLInputElement);
const occlusion = find('#occlusion', HTMLInputElement);
const turn = find('#turn', HTMLInputElement);
slider.value = new URLSearchParams(location.search).get('side') ?? slider.value;
turn.checked = !matchMedia('(prefers-reduced-motion: reduce)').matches;

const recent = { frames: 0, ms: 0, since: performance.now() };

/** What field.cpp reads and calls in each frame. */
const page = {
  side: 0,
  occlusion: true,
  turn: true,
  /** @param {string} json */
  showStats(json) {
    const stats = JSON.parse(json);
    const now = performance.now();
    showFigures({
      Objects: stats.objects,
      'Out of view': stats.frustum_culled,
      Hidden: stats.occluded,
      Drawn: stats.drawn,
      Triangles: stats.triangles,
      'Draw calls': stats.draws.opaque,
      'Frames a second': ((1000 * recent.frames) / (now - recent.since)).toFixed(1),
      'Main thread': `${(recent.ms / Math.max(recent.frames, 1)).toFixed(2)} ms`,
    });
    Object.assign(recent, { frames: 0, ms: 0, since: now });
  },
};

function readControls() {
  Object.assign(page, { side: slider.valueAsNumber, occlusion: occlusion.checked, turn: turn.checked });
  slider.ariaValueText = find('output', HTMLOutputElement).value = (page.side ** 3).toLocaleString();
}

readControls();
addEventListener('input', readControls);
runProgram({
  page,
  onFrame({ ms }) {
    recent.frames++;
    recent.ms += ms;
  },
});
