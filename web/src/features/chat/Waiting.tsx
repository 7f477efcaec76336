import { FoldVertical, type LucideIcon, PiggyBank, RotateCw, Route, WifiOff } from "lucide-preact";
import { type Phrase, t } from "../../ui/i18n";
import type { Turn } from "./turns";

type Status = NonNullable<Turn["status"]>;

/** Where the daemon's own sentence names a model or a cause, it is shown too. */
const words: Record<Status["code"], [LucideIcon, Phrase, detailed?: true]> = {
  offline: [WifiOff, "The phone is offline. Your message waits, and goes once it is back.", true],
  retry: [RotateCw, "The model did not answer. Trying again…", true],
  fallback: [Route, "Asking another model…", true],
  budget: [PiggyBank, "Today's budget is spent.", true],
  summarising: [FoldVertical, "Summarising the older messages to make room…"],
};

/** Stands where the next reply will, and says why if that is late. */
export function Waiting({ status }: { status?: Status }) {
  if (!status) return <div class="working" role="status" aria-label={t("Thinking…")} />;
  const [Icon, phrase, detailed] = words[status.code];
  return (
    <div class="late" role="status">
      <Icon />
      <span class="grow">
        {t(phrase)}
        {detailed && <small lang="en">{status.message}</small>}
      </span>
    </div>
  );
}
