import { ChevronRight } from "lucide-preact";
import { useState } from "preact/hooks";
import { Failure } from "../../ui/async";
import { Section, Sheet } from "../../ui/controls";
import { count, inUnits } from "../../ui/format";
import { t } from "../../ui/i18n";
import { ROUTES_LINK, type Summary } from "../../ui/memory";
import { Retention, retentionDays } from "./Retention";

type Embeddings = Summary["embeddings"];

export const isFilling = ({ done, total, error }: Embeddings): boolean => done < total && !error;

function stateOf({ model, done, total, error }: Embeddings): string {
  if (!model) return t("Found by words");
  if (error) return t("Embedding has a problem");
  return done < total
    ? t("Embedding: {done} of {total}", { done: count(done), total: count(total) })
    : t("Found by words and meaning");
}

function Recall({ embeddings }: { embeddings: Embeddings }) {
  const { model, done, total, error, code = "" } = embeddings;
  return (
    <Section title={t("Recall")}>
      <div class="memory-card stack tight">
        <strong>{stateOf(embeddings)}</strong>
        {isFilling(embeddings) && <progress value={done} max={total} aria-label={t("Embeddings")} />}
        {error && <Failure error={{ code, message: error }} />}
        <small>
          {model
            ? t("Your memories, your searches of them and each message that you send go to {model}.", { model })
            : t("The search runs on the phone. With an embedding model, Joey also finds what was said in other words.")}
          {error && ` ${t("Until it works, memories are still found by their words.")}`}
        </small>
        <a class="button" href={ROUTES_LINK}>
          {t(model ? "Change the model" : "Choose a model")}
        </a>
      </div>
    </Section>
  );
}

/** How memories are found, and for how long they are kept. */
export function Upkeep({ summary }: { summary: Summary }) {
  return (
    <div class="stack roomy">
      <Recall embeddings={summary.embeddings} />
      <Retention key={retentionDays()} />
    </div>
  );
}

/** The same in one row, where there is no room for it beside the list. */
export function UpkeepRow({ summary }: { summary: Summary }) {
  const [open, setOpen] = useState(false);
  const days = retentionDays();
  return (
    <>
      <button type="button" class="upkeep narrow-only" aria-haspopup="dialog" onClick={() => setOpen(true)}>
        <span class={summary.embeddings.error ? "failed" : undefined}>{stateOf(summary.embeddings)}</span>
        {" · "}
        {days ? t("Kept for {days}", { days: inUnits(days, "day") }) : t("Kept for good")}
        <ChevronRight />
      </button>
      {open && (
        <Sheet title={t("How memory is kept")} onClose={() => setOpen(false)}>
          <Upkeep summary={summary} />
        </Sheet>
      )}
    </>
  );
}
