/** What a page can give to the default export of a program that was built with `myriad_web_program`. */
export interface ProgramOptions {
  /** Where to draw. With none, the one that `AppOptions::canvas` selects; or else a new one that fills the window. */
  canvas?: HTMLCanvasElement;
  /** Lets the user orbit, pan and zoom, in a program that sets no `AppOptions::controls`. */
  controls?: boolean;
  /** For `main`. */
  arguments?: string[];
  /** Gets warnings and notes, unless the program has an `on_message`. With none they go to the console. */
  onMessage?(text: string): void;
  /** Gets the error that ends the program, such as a lack of WebGPU. With none it shows as text over the canvas. */
  onError?(text: string): void;
  /** Called after each frame that was drawn, with the milliseconds that it took of this thread. */
  onFrame?(frame: { frame: number; ms: number }): void;
}

export interface Program {
  /** Ends the loop, removes its listeners, and frees the scene and the device. */
  stop(): void;
  /** Under `AppOptions::on_demand`, asks for another call of `update`. */
  wake(): void;
}

/** Loads the program and runs its `main`. Each call makes one with its own memory and device. */
export default function start(options?: ProgramOptions): Promise<Program>;
