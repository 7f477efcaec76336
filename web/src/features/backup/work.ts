import { signal } from "@preact/signals";
import { type ApiError, api, asApiError, body, type Schemas } from "../../api/client";
import { saveFile } from "../../api/files";

export type Kind = "backup" | "export" | "restore";

interface Running {
  kind: Kind;
  stop: AbortController;
  status?: Schemas["BackupStatus"];
}

export interface Outcome {
  kind: Kind;
  error?: ApiError;
  stopped?: boolean;
  saved?: { name: string; size: number; summary?: Schemas["BackupSummary"] };
  report?: Schemas["RestoreReport"];
}

/** What runs, and how the last work ended. It goes on when the owner leaves the screen. */
export const running = signal<Running | undefined>(undefined);
export const outcome = signal<Outcome | undefined>(undefined);

const POLL_MS = 300;

const loadStatus = (signal?: AbortSignal) => body(api.GET("/api/backup", { signal }));

async function run(kind: Kind, work: (signal: AbortSignal) => Promise<Partial<Outcome>>): Promise<Outcome> {
  const stop = new AbortController();
  running.value = { kind, stop };
  outcome.value = undefined;
  addEventListener("beforeunload", (event) => event.preventDefault(), { signal: stop.signal });
  async function poll() {
    const status = await loadStatus(stop.signal).catch(() => undefined); // The work itself meets the same error.
    if (stop.signal.aborted) return;
    running.value = { kind, stop, status };
    setTimeout(poll, POLL_MS);
  }
  if (kind !== "export") setTimeout(poll, POLL_MS);
  const ended = await work(stop.signal).catch((error) =>
    stop.signal.aborted ? { stopped: true } : { error: asApiError(error) },
  );
  stop.abort();
  running.value = undefined;
  outcome.value = { kind, ...ended };
  return outcome.value;
}

/** The time here, as a file's name has it. */
function stamp(): string {
  const now = new Date(Date.now() - new Date().getTimezoneOffset() * 60_000);
  return now.toISOString().slice(0, 19).replace("T", "-").replaceAll(":", "");
}

function save(file: Blob, name: string) {
  saveFile(file, name);
  return { name, size: file.size };
}

export const makeBackup = (passphrase: string) =>
  run("backup", async (signal) => {
    const file = await body(api.POST("/api/backup", { body: { passphrase }, parseAs: "blob", signal }));
    const summary = (await loadStatus(signal)).last;
    return { saved: { ...save(file, `joey-backup-${stamp()}.zip${passphrase && ".age"}`), summary } };
  });

export const makeExport = () =>
  run("export", async (signal) => {
    const file = await body(api.GET("/api/export", { parseAs: "blob", signal }));
    return { saved: save(file, `joey-export-${stamp()}.json`) };
  });

export const restore = (file: File, passphrase: string) =>
  run("restore", async (signal) => ({
    report: await body(
      api.POST("/api/backup/restore", {
        params: { header: { "Joey-Passphrase": encodeURIComponent(passphrase) } },
        headers: { "Content-Type": "application/octet-stream" },
        body: "",
        bodySerializer: () => file,
        signal,
      }),
    ),
  }));

/** Takes a setting that has been applied or dropped off the report. */
export function settled(key: string) {
  const report = outcome.value?.report;
  if (!report) return;
  const data = { ...report.data, held: report.data.held.filter((held) => held !== key) };
  outcome.value = { kind: "restore", report: { ...report, data } };
}

const AGE_INTRO = "age-encryption.org/v1\n";

export const isEncrypted = async (file: File) => (await file.slice(0, AGE_INTRO.length).text()) === AGE_INTRO;
