import { gather, principal } from './files.js';
import type { Page, ViewerProgram } from './viewer.js';

export interface ModelInfo {
  /** The file's. */
  name: string;
  nodes: number;
  /** Of its distinct meshes. */
  triangles: number;
  /** The names of its clips, which may be empty. */
  animations: string[];
  /** What was skipped, and why. */
  warnings: string[];
}

export interface MyriadViewerEventMap extends Omit<HTMLElementEventMap, 'load' | 'progress' | 'error'> {
  /** A model has loaded; if the element is in view, its first frame is on its way. */
  load: CustomEvent<ModelInfo>;
  /** `loaded` rises from 0 to `total`, which is 100. */
  progress: ProgressEvent;
  /** `message` names the cause. It may quote the file, so show it as text. */
  error: ErrorEvent;
}

const STYLE = `
  :host { display: block; position: relative; height: 400px; overflow: hidden; background: #1e2126; }
  :host([hidden]), [hidden] { display: none; }
  canvas { position: absolute; inset: 0; width: 100%; height: 100%; outline-offset: -2px; }
  progress { position: absolute; inset: 50% auto auto 30%; width: 40%; accent-color: #ff7a59; }
  p { position: absolute; inset: auto 16px 16px; width: fit-content; max-width: 44em; max-height: 60%; overflow: auto;
      margin: auto; padding: 10px 14px; border-radius: 8px; background: #3a1d22; color: #ffdfe0;
      font: 14px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }`;

// A server that renders pages may import this module too.
const Base = (globalThis.HTMLElement ?? Object) as typeof HTMLElement;

/** Shows a glTF model or a scene document, with mouse, touch and keyboard controls. */
export class MyriadViewer extends Base {
  static readonly observedAttributes = [
    'src', 'root', 'placeholders', 'alt', 'animation', 'auto-rotate', 'background', 'exposure',
  ];

  #canvas = document.createElement('canvas');
  readonly #bar = Object.assign(document.createElement('progress'), { max: 100, hidden: true });
  readonly #message = Object.assign(document.createElement('p'), { role: 'alert', hidden: true });
  /** Of the running program, from when it starts to load. A program that finds another here is stale. */
  #page?: Page;
  #program?: ViewerProgram;
  /** What `open` was given, until `src` changes. */
  #chosen?: { files: Map<string, File>; path: string };
  #requests = 0;
  #model?: ModelInfo;

  constructor() {
    super();
    const shadow = this.attachShadow({ mode: 'open' });
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    shadow.adoptedStyleSheets = [sheet];
    this.#bar.part.add('progress');
    this.#message.part.add('message');
    shadow.append(this.#canvas, this.#bar, this.#message);
  }

  /** The URL of the file to show. */
  get src(): string {
    return this.getAttribute('src') ?? '';
  }
  set src(url: string) {
    this.setAttribute('src', url);
  }

  /** The name or index of the clip that plays, or "none". When empty, the first plays. */
  get animation(): string {
    return this.getAttribute('animation') ?? '';
  }
  set animation(clip: string) {
    this.setAttribute('animation', clip);
  }

  get autoRotate(): boolean {
    return this.hasAttribute('auto-rotate');
  }
  set autoRotate(turning: boolean) {
    this.toggleAttribute('auto-rotate', turning);
  }

  /** What is shown. */
  get model(): ModelInfo | undefined {
    return this.#model;
  }

  /** Shows the model among these files, in place of `src`. Events tell how that goes. */
  open(source: DataTransfer | Iterable<File>): void {
    const request = ++this.#requests;
    gather(source)
      .then((files) => {
        if (request !== this.#requests) return;
        this.#chosen = { files, path: principal([...files.keys()]) };
        this.#load();
      })
      .catch((error: Error) => {
        if (request === this.#requests) this.#fail(error.message);
      });
  }

  /** Puts the camera back where it started. */
  resetView(): void {
    if (this.#page) this.#page.reframe = true;
    this.#program?.wake();
  }

  connectedCallback(): void {
    // Properties that were set before this module loaded hide the accessors.
    for (const name of ['src', 'animation', 'autoRotate'] as const) {
      if (Object.hasOwn(this, name)) {
        const value = this[name];
        Reflect.deleteProperty(this, name);
        Reflect.set(this, name, value);
      }
    }
    if (!this.#page) this.#load();
  }

  disconnectedCallback(): void {
    // An element that is only being moved is back by then.
    queueMicrotask(() => this.isConnected || this.#stop());
  }

  attributeChangedCallback(name: string, before: string | null, now: string | null): void {
    if (name === 'src' && (now !== before || this.#chosen || !this.#message.hidden)) {
      this.#requests++;
      this.#chosen = undefined;
      this.#load();
    } else if ((name === 'root' || name === 'placeholders') && now !== before) {
      this.#load();
    } else {
      this.#applySettings();
    }
  }

  #load(): void {
    const chosen = this.#chosen;
    const url = chosen ? `file:///${chosen.path.split('/').map(encodeURIComponent).join('/')}` : this.src;
    if (!this.isConnected || (!url && !this.#page)) return;
    const page = this.#page ?? this.#start();
    const root = chosen ? 'file:///' : (this.getAttribute('root') ?? '');
    page.request = { url, root, placeholders: this.hasAttribute('placeholders') };
    if (this.#program) this.#program.files = chosen?.files;
    if (!url) this.#model = undefined;
    this.#message.hidden = true;
    this.#bar.hidden = !url;
    this.#bar.removeAttribute('value');
    this.#applySettings();
  }

  /** Each element has a program of its own, so that stopping it frees all its memory. */
  #start(): Page {
    const ifCurrent =
      <Value>(act: (value: Value) => void) =>
      (value: Value) => {
        if (this.#page === page) act(value);
      };
    const page: Page = {
      background: -1,
      exposure: 1,
      autoRotate: false,
      clip: 0,
      progressed: ifCurrent((done: number) => this.#progress(Math.min(Math.floor(100 * done), 99))),
      opened: ifCurrent((model: ModelInfo) => this.#opened(model)),
      failed: ifCurrent((message: string) => this.#fail(message)),
    };
    const end = ifCurrent((message: string) => {
      this.#stop();
      this.#fail(message);
    });
    const options = { page, canvas: this.#canvas, onError: end, onMessage() {} };
    import('./viewer.js')
      .then(({ default: createViewer }) => (this.#page === page ? createViewer(options) : undefined))
      .then((program) => {
        if (this.#page !== page) return program?.stop();
        this.#program = Object.assign(program as ViewerProgram, { files: this.#chosen?.files });
      })
      .catch((error: Error) => end(`cannot start the viewer: ${error.message}`));
    return (this.#page = page);
  }

  #stop(): void {
    this.#program?.stop();
    this.#page = this.#program = this.#model = undefined;
    this.#bar.hidden = true;
    // A canvas holds on to its last picture and its device.
    const blank = document.createElement('canvas');
    this.#canvas.replaceWith(blank);
    this.#canvas = blank;
  }

  #applySettings(): void {
    Object.assign(this.#canvas, { role: 'img', ariaLabel: this.getAttribute('alt') ?? '3D model' });
    if (!this.#page) return;
    const hex = /^#([0-9a-f]{3}|[0-9a-f]{6})$/i.exec(this.getAttribute('background')?.trim() ?? '')?.[1];
    const exposure = Number(this.getAttribute('exposure'));
    const named = this.animation ? (this.#model?.animations.indexOf(this.animation) ?? -1) : 0;
    Object.assign(this.#page, {
      background: hex ? parseInt(hex.length === 3 ? hex.replace(/./g, '$&$&') : hex, 16) : -1,
      exposure: exposure > 0 && exposure < 1e6 ? exposure : 1,
      autoRotate: this.autoRotate,
      clip: named < 0 && /^\d{1,9}$/.test(this.animation) ? Number(this.animation) : named,
    });
    this.#program?.wake();
  }

  /** Listeners may change or remove the element, so they never run inside the program's frame. */
  #emit(event: Event): void {
    queueMicrotask(() => this.dispatchEvent(event));
  }

  #progress(loaded: number): void {
    if (this.#bar.position >= 0 && loaded <= this.#bar.value) return;
    this.#bar.value = loaded;
    this.#emit(new ProgressEvent('progress', { lengthComputable: true, loaded, total: 100 }));
  }

  #opened(detail: ModelInfo): void {
    this.#model = detail;
    this.#applySettings();
    this.#progress(100);
    this.#bar.hidden = true;
    this.#emit(new CustomEvent('load', { detail }));
  }

  #fail(message: string): void {
    this.#bar.hidden = true;
    Object.assign(this.#message, { textContent: message, hidden: false });
    this.#emit(new ErrorEvent('error', { message }));
  }
}

type Listener<Type extends keyof MyriadViewerEventMap> = (this: MyriadViewer, event: MyriadViewerEventMap[Type]) => void;

export interface MyriadViewer {
  addEventListener<Type extends keyof MyriadViewerEventMap>(
    type: Type,
    listener: Listener<Type>,
    options?: boolean | AddEventListenerOptions,
  ): void;
  addEventListener(...parameters: Parameters<HTMLElement['addEventListener']>): void;
  removeEventListener<Type extends keyof MyriadViewerEventMap>(
    type: Type,
    listener: Listener<Type>,
    options?: boolean | EventListenerOptions,
  ): void;
  removeEventListener(...parameters: Parameters<HTMLElement['removeEventListener']>): void;
}

declare global {
  interface HTMLElementTagNameMap {
    'myriad-viewer': MyriadViewer;
  }
}

if (globalThis.customElements && !customElements.get('myriad-viewer')) {
  customElements.define('myriad-viewer', MyriadViewer);
}
