import { RefreshCw, Route } from "lucide-preact";
import { Fragment } from "preact";
import { CopyButton, IconButton } from "../../ui/controls";
import { count } from "../../ui/format";
import { t } from "../../ui/i18n";
import { cost } from "../../ui/money";
import type { Turn } from "./turns";

function bill({ usage, prompt }: Turn): string[] {
  // A turn whose start is on an older page has only a part of its usage here.
  if (!usage?.input_tokens || prompt === undefined) return [];
  return [
    t("Tokens: {input} in, {output} out", { input: count(usage.input_tokens), output: count(usage.output_tokens) }),
    usage.cached_tokens ? t("{count} cached", { count: count(usage.cached_tokens) }) : "",
    usage.estimated ? t("estimated") : "",
    t("Cost: {cost}", { cost: cost(usage) }),
  ].filter(Boolean);
}

/** Under an answer: what can be done with it, who wrote it and what it cost. */
export function Footer({ turn, onRegenerate }: { turn: Turn; onRegenerate(): void }) {
  const answer = turn.parts.flatMap((part) => (part.kind === "text" ? [part.text] : [])).join("\n\n");
  return (
    <footer>
      <div class="actions">
        {answer && <CopyButton text={answer} />}
        <span class="redo">
          <IconButton icon={RefreshCw} label={t("Regenerate")} onClick={onRegenerate} />
        </span>
        <small class="one-line">{turn.models?.join(", ")}</small>
      </div>
      <small class="bill">
        {bill(turn).map((fact, index) => (
          <Fragment key={fact}>
            {index > 0 && " · "}
            <span>{fact}</span>
          </Fragment>
        ))}
      </small>
      {turn.detour && (
        <small class="mark">
          <Route />
          <span>
            {t("Not the usual model.")} <span lang="en">{turn.detour}</span>
          </span>
        </small>
      )}
    </footer>
  );
}
