// Files from a picker or a drop, by their paths.

async function addEntry(files: Map<string, File>, entry: FileSystemEntry): Promise<void> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    files.set(entry.fullPath.slice(1), file);
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const nextBatch = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
  for (let batch = await nextBatch(); batch.length > 0; batch = await nextBatch()) {
    await Promise.all(batch.map((child) => addEntry(files, child)));
  }
}

/** A DataTransfer is empty once its event has ended, so call this during the event. */
export async function gather(source: DataTransfer | Iterable<File>): Promise<Map<string, File>> {
  const dropped = source instanceof DataTransfer;
  const folders = dropped ? [...source.items].flatMap((item) => item.webkitGetAsEntry() ?? []) : [];
  const files = new Map<string, File>();
  if (folders.some((entry) => entry.isDirectory)) {
    await Promise.all(folders.map((entry) => addEntry(files, entry)));
  } else {
    for (const file of dropped ? source.files : source) files.set(file.webkitRelativePath || file.name, file);
  }
  return files;
}

/** The one to open: a scene document before a model, and of those, the one nearest the top. */
export function principal(paths: string[]): string {
  const depth = (path: string) => path.split('/').length;
  const ordered = paths.toSorted((a, b) => depth(a) - depth(b) || a.localeCompare(b));
  const path =
    ordered.find((each) => /\.(scene\.json|awakescene)$/i.test(each)) ??
    ordered.find((each) => /\.(glb|gltf)$/i.test(each)) ??
    (paths.length === 1 ? paths[0] : undefined);
  if (path === undefined) throw new Error('none of the files is a .glb, a .gltf or a scene document');
  return path;
}
