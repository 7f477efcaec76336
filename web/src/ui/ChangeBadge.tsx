import { type Phrase, t } from "./i18n";

/** By a snapshot's words and by git's. */
const kinds: Record<string, [label: Phrase, tone: string]> = {
  added: ["Added", "safe"],
  untracked: ["Untracked", "safe"],
  removed: ["Deleted", "danger"],
  deleted: ["Deleted", "danger"],
  conflicted: ["Conflict", "danger"],
};

/** How a file has changed. */
export function ChangeBadge({ kind }: { kind: string }) {
  const [label, tone] = kinds[kind] ?? ["Changed", "write"];
  return <span class={`badge ${tone}`}>{t(label)}</span>;
}
