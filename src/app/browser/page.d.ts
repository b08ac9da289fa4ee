// What page.js uses of Emscripten's runtime and of the C++ beside it, and the names of its own parts once linked.
declare const Module: import("./program.js").ProgramOptions & import("./program.js").Program;
declare const HEAPU8: Uint8Array;
declare function UTF8ToString(pointer: number): string;
declare function stringToUTF8OnStack(text: string): number;
declare function stackSave(): number;
declare function stackRestore(stack: number): void;

declare function _myriad_app_frame(seconds: number, width: number, height: number, scale: number, shows: boolean): number;
declare function _myriad_app_stop(): void;
declare function _myriad_app_key(code: number, down: boolean): boolean;
declare function _myriad_app_pointer(x: number, y: number, buttons: number): void;
declare function _myriad_app_touch(id: number, x: number, y: number, down: boolean): void;
declare function _myriad_app_wheel(x: number, y: number, pinch: number): void;
declare function _myriad_app_release(): void;
declare function _myriad_app_drop(name: number, bytes: number): number;
declare function _myriad_app_choose(control: number, value: number): void;

interface Page {
  canvas: HTMLCanvasElement;
  /** Whether the canvas was made for the program, and fills the window. */
  whole: boolean;
  /** Its signal ends every listener and observer. */
  life: AbortController;
  /** The canvas's content box, in CSS pixels. */
  box: DOMRectReadOnly;
  shows: boolean;
  request: number;
  frames: number;
  hiddenMs: number;
  overlay?: { panel: HTMLElement; rows: HTMLElement; controls: HTMLElement };
}

declare const MyriadPage: {
  current?: Page;
  stopped: boolean;
  wake(): void;
  close(): void;
  fail(text: string): void;
  frame(page: Page, now: number): void;
  follow(page: Page): void;
  cover(page: Page, style: string): HTMLElement;
  place(page: Page, element: HTMLElement): void;
};
declare function myriadListen(page: Page): void;
declare function myriadOverlay(): NonNullable<Page["overlay"]>;
