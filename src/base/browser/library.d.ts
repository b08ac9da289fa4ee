// The scripts in the browser/ folders are Emscripten libraries: each `$name` is linked as a variable `name`.
declare function addToLibrary(symbols: Record<string, unknown>): void;

declare const myriadUncaught: { thrown?: unknown };
