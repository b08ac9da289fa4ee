// What Emscripten makes of tasks.cpp.
import type { Order, Part } from './messages.d.ts';

type Tasks = { host?: object; inbox?: Part[] } & Record<`_${Order['task']}`, () => void>;

export default function createTasks(): Promise<Tasks>;
