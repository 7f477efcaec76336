import type { Schemas } from "../../api/client";
import { Failure, reveal } from "../../ui/async";
import { type Phrase, t } from "../../ui/i18n";
import { Report, Saved } from "../../ui/results/backup";
import { type Kind, outcome, running } from "./work";

const stages: Record<NonNullable<Schemas["BackupStatus"]["stage"]>, Phrase> = {
  packing: "Packing…",
  receiving: "Sending the file…",
  checking: "Checking the file…",
  unpacking: "Restoring files…",
  merging: "Restoring conversations and memory…",
};

/** A ref is set before the element has its content, and so its height. */
const showWhole = (element: HTMLElement | null) => void requestAnimationFrame(() => reveal(element));

/** One kind of work while it runs, and then how it ended. */
export function Progress({ kind }: { kind: Kind }) {
  if (running.value?.kind === kind) {
    const { status, stop } = running.value;
    const label = t(stages[status?.stage ?? (kind === "restore" ? "receiving" : "packing")]);
    return (
      <div class="backup-progress" role="status" ref={showWhole}>
        <span class="grow">
          {label}
          <progress aria-label={label} value={status?.total ? status.done / status.total : undefined} />
        </span>
        <button type="button" class="button small" onClick={() => stop.abort()}>
          {t("Cancel")}
        </button>
      </div>
    );
  }
  if (outcome.value?.kind !== kind) return null;
  const { error, stopped, saved, report } = outcome.value;
  const cutShort = stopped || error?.code === "offline";
  return (
    <>
      <Failure error={error} show />
      {cutShort && (
        <p class="callout" role="status">
          {t(
            kind === "restore"
              ? "Stopped. What was here is whole, and restoring again finishes."
              : "Nothing was saved.",
          )}
        </p>
      )}
      {(saved || report) && (
        <div key="outcome" class="backup-outcome" role="status" ref={showWhole}>
          {saved && <Saved {...saved.summary} size={saved.size} name={saved.name} />}
          {report && <Report {...report} heldBelow />}
        </div>
      )}
    </>
  );
}
