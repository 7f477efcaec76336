import { type Signal, signal } from "@preact/signals";
import { ApiError, api, asApiError, body } from "../../../api/client";
import { saveFile, upload } from "../../../api/files";
import { count, quota } from "../../../ui/format";
import { t } from "../../../ui/i18n";
import { inside, nameOf } from "../../../ui/paths";
import { changed } from "../changes";
import { notice } from "../Notice";
import type { Source } from "../source";

type Progress = (share?: number) => void;

export interface Transfer {
  name: string;
  up: boolean;
  /** Undefined while the size is not known. */
  progress: Signal<number | undefined>;
  error: Signal<ApiError | undefined>;
  stop: AbortController;
  work(signal: AbortSignal, onProgress: Progress): Promise<void>;
}

/** Files on their way up or down, one at a time. They go on when the owner leaves the tab. */
export const transfers = signal<Transfer[]>([]);
let queue = Promise.resolve();

addEventListener(
  "beforeunload",
  (event) => transfers.value.some(({ error }) => !error.value) && event.preventDefault(),
);

export function drop(gone: Transfer[]): void {
  for (const { stop } of gone) stop.abort();
  transfers.value = transfers.value.filter(({ stop }) => !stop.signal.aborted);
}

export function attempt(transfer: Transfer): void {
  const { progress, error, stop, work } = transfer;
  progress.value = 0;
  error.value = undefined;
  queue = queue.then(async () => {
    try {
      await work(stop.signal, (share) => {
        progress.value = share;
      });
      drop([transfer]);
    } catch (failure) {
      error.value = asApiError(failure);
    }
  });
}

function enqueue(jobs: Pick<Transfer, "name" | "up" | "work">[]): void {
  const added = jobs.map(
    (job): Transfer => ({ ...job, progress: signal(0), error: signal(), stop: new AbortController() }),
  );
  transfers.value = [...transfers.value, ...added];
  added.forEach(attempt);
}

interface Upload {
  file: File;
  folder: string;
}

export function send(uploads: Upload[]): void {
  let largest: number | undefined;
  let sent = 0;
  let renamed = 0;
  enqueue(
    uploads.map(({ file, folder }) => ({
      name: file.name,
      up: true,
      async work(signal, onProgress) {
        largest ??= (await body(api.GET("/api/workspace", { signal }))).max_file;
        if (file.size > largest)
          throw new ApiError("page", t("It is larger than {size}, the limit in Settings.", { size: quota(largest) }));
        const name = nameOf(await upload(file, signal, onProgress, folder));
        sent++;
        if (name !== file.name) renamed++;
        const said = t("Uploaded {what}", { what: sent === 1 ? name : t("{count} items", { count: count(sent) }) });
        const aside = renamed > 0 && t("{count} under a new name", { count: count(renamed) });
        // An offer to undo matters more.
        if (!notice.value?.undo) notice.value = { text: aside ? `${said} · ${aside}` : said };
        changed();
      },
    })),
  );
}

/** The files of something that was dropped, which may be a folder. */
export async function unpack(entry: FileSystemEntry, folder: string): Promise<Upload[]> {
  if (entry.isFile)
    return [{ folder, file: await new Promise((...ends) => (entry as FileSystemFileEntry).file(...ends)) }];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Upload[] = [];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (some.length === 0) return found;
    for (const child of some) found.push(...(await unpack(child, inside(folder, entry.name))));
  }
}

/** The token goes in a header, so the page fetches a file itself and then hands it over. A folder comes as a ZIP. */
export function download(source: Source, entries: { path: string; type?: string }[]): void {
  enqueue(
    entries.map(({ path, type }) => {
      const name = nameOf(path) + (type === "folder" ? ".zip" : "");
      async function work(signal: AbortSignal, onProgress: Progress) {
        const response = await source.bytes(path, signal);
        const size = Number(response.headers.get("Content-Length"));
        let received = 0;
        const counter = new TransformStream<Uint8Array, Uint8Array>({
          transform(chunk, out) {
            received += chunk.length;
            onProgress(size ? received / size : undefined);
            out.enqueue(chunk);
          },
        });
        const headers = { "Content-Type": "application/octet-stream" };
        saveFile(await new Response(response.body?.pipeThrough(counter), { headers }).blob(), name);
      }
      return { name, up: false, work };
    }),
  );
}
