// What the pages share.

/**
 * @template {Element} Type
 * @param {string} selector
 * @param {new () => Type} type
 */
export function find(selector, type) {
  const element = document.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`the page has no ${selector}`);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 */
export const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** @param {Record<string, number | string>} figures */
export function showFigures(figures) {
  const cells = Object.entries(figures).flatMap(([name, value]) => [
    make('dt', { textContent: name }),
    make('dd', { textContent: value.toLocaleString() }),
  ]);
  find('dl', HTMLElement).replaceChildren(...cells);
}

/**
 * Runs the program that the canvas names. A bar shows until its first frame.
 * @param {{page?: object, onFrame?: (frame: {ms: number}) => void}} options
 * @returns {Promise<import('../../src/app/browser/program.d.ts').Program | undefined>}
 */
export async function runProgram(options = {}) {
  const canvas = find('canvas', HTMLCanvasElement);
  const bar = make('progress', { className: 'loading', ariaLabel: 'Loading' });
  canvas.after(bar);
  const onError = (/** @type {string} */ textContent) => {
    bar.remove();
    find('main', HTMLElement).append(make('p', { className: 'message', role: 'alert', textContent }));
  };
  const onFrame = (/** @type {{ms: number}} */ frame) => {
    bar.remove();
    options.onFrame?.(frame);
  };
  try {
    const { default: create } = await import(`./${canvas.dataset.program}.js`);
    return await create({ ...options, canvas, controls: true, onError, onFrame, onMessage: console.info });
  } catch (error) {
    onError(`The program could not start: ${error}`);
  }
}
