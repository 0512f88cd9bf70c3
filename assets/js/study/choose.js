// A study's files, from a drop or a chooser, each under its path.

/** @param {FileList | File[] | null} files @returns {StudyFile[]} */
export const chosen = (files) => [...(files ?? [])].map((file) => [file.webkitRelativePath || file.name, file]);

/**
 * The entries have to be taken while the drop lasts.
 * @param {DataTransfer} drop
 */
export async function dropped(drop) {
  const entries = [...drop.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  return entries.length ? (await Promise.all(entries.map(within))).flat() : chosen(drop.files);
}

/** @type {(entry: FileSystemEntry) => Promise<StudyFile[]>} */
async function within(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    return [[entry.fullPath.slice(1), file]];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {() => Promise<FileSystemEntry[]>} A reader gives a hundred at a time. */
  const next = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  const entries = [];
  for (let batch; (batch = await next()).length; ) entries.push(...batch);
  return (await Promise.all(entries.map(within))).flat();
}
