// What Emscripten makes of viewer.cpp.
import type { Program, ProgramOptions } from '../../src/app/browser/program.d.ts';
import type { ModelInfo } from './myriad-viewer.ts';

/** The element as viewer.cpp sees it. It is read once a frame. */
export interface Page {
  /** Set to open a file, or with an empty URL, to show nothing. The program takes it. */
  request?: { url: string; root: string; placeholders: boolean };
  /** Set to go back to the first view. The program takes it. */
  reframe?: boolean;
  /** 0xRRGGBB, or under 0 for the default. */
  background: number;
  exposure: number;
  autoRotate: boolean;
  /** A clip's index; with none that exists, nothing plays. */
  clip: number;
  progressed(done: number): void;
  /** The model is in the scene, and the frame that follows shows it. */
  opened(model: ModelInfo): void;
  failed(message: string): void;
}

export type ViewerProgram = Program & { files?: Map<string, Blob> };

export default function createViewer(options: ProgramOptions & { page: Page }): Promise<ViewerProgram>;
