import { balls } from '../open.mjs';

export const count = 200_000;
export const modes = { instanced: balls(0.3) };  // which blends them in the order of their slots, and not by depth
