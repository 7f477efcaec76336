import { Brain, Info } from "lucide-preact";
import { useMemo } from "preact/hooks";
import { Explanation, Failure } from "../../ui/async";
import { CopyButton } from "../../ui/controls";
import { count } from "../../ui/format";
import { t } from "../../ui/i18n";
import { ToolCard } from "../../ui/ToolCard";
import { Markdown } from "./Markdown";
import type { Part, Turn } from "./turns";

function PartView({ part, streaming }: { part: Part; streaming: boolean }) {
  switch (part.kind) {
    case "text":
      return <Markdown text={part.text} />;
    case "thinking":
      return (
        <details class="thinking" open={streaming}>
          <summary>
            <Brain />
            {streaming ? t("Thinking…") : t("Reasoning")}
          </summary>
          <p>{part.text}</p>
        </details>
      );
    case "tool":
      return <ToolCard call={part.call} />;
    case "notice":
      if (part.notice.failure) return <Failure error={part.notice} />;
      return (
        <div class="callout">
          <Info />
          <Explanation code={part.notice.code} message={part.notice.message} />
        </div>
      );
  }
}

function Footer({ turn: { parts, usage } }: { turn: Turn }) {
  const answer = parts.flatMap((part) => (part.kind === "text" ? [part.text] : [])).join("\n\n");
  if (!usage?.input_tokens) return null;
  const tokens = { input: count(usage.input_tokens), output: count(usage.output_tokens) };
  return (
    <footer>
      {answer && <CopyButton text={answer} />}
      <small>
        {t("Tokens: {input} in, {output} out", tokens)}
        {usage.estimated && ` · ${t("estimated")}`}
      </small>
    </footer>
  );
}

function Whole({ turn, hidden }: Props) {
  const last = turn.parts.at(-1);
  const running = turn.state === "running";
  const waitsForModel = running && (!last || (last.kind === "tool" && last.call.result));
  return (
    <article class="turn" aria-busy={running}>
      {turn.prompt !== undefined && <p class="prompt">{turn.prompt}</p>}
      {turn.parts.map(
        (part, index) =>
          !(part.kind === "tool" && hidden?.has(part.call.id)) && (
            <PartView key={index} part={part} streaming={running && part === last} />
          ),
      )}
      {waitsForModel && <div class="working" role="status" aria-label={t("Thinking…")} />}
      {turn.state === "done" && <Footer turn={turn} />}
    </article>
  );
}

interface Props {
  turn: Turn;
  /** Calls that a waiting card stands in for. */
  hidden?: Set<string>;
}

/** Skips the turns that an event did not touch. */
export const TurnView = ({ turn, hidden }: Props) =>
  useMemo(() => <Whole turn={turn} hidden={hidden} />, [turn, hidden]);
