/** An array of bytes that crosses between C++ and a script. */
export type Part = Uint8Array<ArrayBuffer>;

/** What the page asks of a worker. */
export interface Order {
  task: 'build_levels' | 'read_file';
  parts: Part[];
  /** The file to read, and the folder that it may name others in. Either may be empty. */
  url: string;
  root: string;
  /** What `file:` URLs stand for, by their paths. */
  files?: Map<string, Blob>;
}

export type Report = { done: number } | { reply: Part[] } | { error: string };
