import { balls, instancedModes } from '../open.mjs';

export const count = 1_000_000;
export const modes = instancedModes(balls(1));
