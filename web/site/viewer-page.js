/** @import { MyriadViewer } from '../element/myriad-viewer.ts' */
import { find, make, showFigures } from './page.js';

const viewer = /** @type {MyriadViewer} */ (find('myriad-viewer', HTMLElement));
const picker = find('[type=file]', HTMLInputElement);
const address = find('[type=text]', HTMLInputElement);
const turn = find('[type=checkbox]', HTMLInputElement);
const clips = find('select', HTMLSelectElement);

/** Keeps the page's own address one that can be shared. @param {string} url */
function remember(url) {
  address.value = url;
  history.replaceState(null, '', url ? `?${new URLSearchParams({ src: url })}` : location.pathname);
}

viewer.addEventListener('load', ({ detail: model }) => {
  find('h1', HTMLElement).textContent = model.name;
  showFigures({ Nodes: model.nodes, Triangles: model.triangles });
  find('ul', HTMLElement).replaceChildren(...model.warnings.map((textContent) => make('li', { textContent })));
  const options = model.animations.map((name, index) => new Option(name || `Clip ${index}`, name || `${index}`));
  clips.replaceChildren(...options, new Option('None', 'none'));
  find('#clips', HTMLElement).hidden = options.length === 0;
  viewer.animation = '';
});

clips.onchange = () => (viewer.animation = clips.value);
turn.onchange = () => (viewer.autoRotate = turn.checked);
find('#reset', HTMLElement).onclick = () => viewer.resetView();
find('#choose', HTMLElement).onclick = () => picker.click();

picker.onchange = () => {
  if (!picker.files?.length) return;
  viewer.open([...picker.files]);
  picker.value = ''; // so that the same file can be chosen again
  remember('');
};

find('form', HTMLFormElement).onsubmit = (event) => {
  event.preventDefault();
  remember((viewer.src = address.value.trim()));
};

const showDropping = (/** @type {boolean} */ shown) => document.body.classList.toggle('dropping', shown);
addEventListener('dragover', (event) => {
  if (showDropping(Boolean(event.dataTransfer?.types.includes('Files')))) event.preventDefault();
});
addEventListener('dragleave', (event) => event.relatedTarget || showDropping(false));
addEventListener('drop', (event) => {
  showDropping(false);
  if (!event.dataTransfer?.types.includes('Files')) return;
  event.preventDefault();
  viewer.open(event.dataTransfer);
  remember('');
});

address.value = new URLSearchParams(location.search).get('src') ?? '';
viewer.src = address.value || 'sample.glb';
