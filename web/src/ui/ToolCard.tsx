import { Ban, Check, ChevronDown, CircleHelp, type LucideIcon, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Schemas } from "../api/client";
import { Explanation, Spinner } from "./async";
import { duration } from "./format";
import { type Phrase, t, translated } from "./i18n";
import { LiveOutput } from "./LiveOutput";
import { BOOKKEEPERS, Changed, Diffs, Pictures, picturesOf, type Undoing } from "./results/changes";
import { Output } from "./results/files";
import { foldedAway, ResultView } from "./results/ResultView";
import { Facts, factsOf, TEXT_FIELDS, ToolIcon } from "./tools";

export interface ToolCall {
  id: string;
  name: string;
  summary: string;
  input: unknown;
  /** The end of what it has printed, while it runs. */
  output?: string;
  result?: Schemas["Result"];
}

const statuses: Record<Schemas["Result"]["status"], [LucideIcon, Phrase]> = {
  ok: [Check, "Done"],
  failed: [X, "Failed"],
  denied: [Ban, "Not run"],
  unsupported: [Ban, "Not available"],
  unknown: [CircleHelp, "Outcome unknown"],
};

/** The daemon words these for the model. */
const refusals: Record<string, Phrase> = {
  denied_by_owner: "You denied this",
  denied_by_rule: "Blocked by your rule",
  not_repeated: "Not repeated",
  question_expired: "Not answered",
  chat_mode: "Tools are off",
};

function Status({ result }: { result?: Schemas["Result"] }) {
  if (!result) return <Spinner />;
  const [Icon, name] = statuses[result.status];
  const ran = result.status === "ok" || result.status === "failed";
  return (
    <small class="status">
      <Icon />
      {t(refusals[result.code ?? ""] ?? name)}
      {ran && ` · ${duration(result.duration_ms)}`}
    </small>
  );
}

const SUBJECTS = [
  "to",
  "pattern",
  "path",
  "command",
  "query",
  "app",
  "url",
  "title",
  "time",
  "contact",
  "name",
  "text",
];

/** What a call is about, for a title that was translated without it. */
function subjectOf({ name, summary, input }: ToolCall): string {
  // Only the summary has both the contact and the number.
  const recipient = /^(sms_send|call_make)$/.test(name) && summary.match(/^(?:Text|Call) (.+)/)?.[1];
  if (recipient) return recipient;
  const values = (input ?? {}) as Record<string, unknown>;
  if (name === "file_move") return `${values.from} → ${values.to}`;
  if (name === "git_checkout") return String(values.branch ?? "");
  if (typeof values.on === "boolean") return t(values.on ? "On" : "Off");
  if (typeof values.percent === "number") return `${values.percent}%`;
  const subject = SUBJECTS.map((field) => values[field]).find((value) => typeof value === "string" && value !== ".");
  return String(subject ?? "").slice(0, 80);
}

interface Props {
  call: ToolCall;
  /** A line under the title. With one, nothing more shows until the card is opened. */
  caption?: ComponentChildren;
  undoing?: Undoing;
}

/** A call: what it was, how it ended, and on a tap its input and raw result. */
export function ToolCard({ call, caption, undoing = { state: "kept" } }: Props) {
  const { id, name, summary, input, output, result } = call;
  const [open, setOpen] = useState(false);
  const local = translated(`tool.${name}`);
  const title = local ? `${local} ${subjectOf(call)}` : summary;
  const changed = result?.changed;
  const showDiffs = open && Boolean(changed?.count) && undoing.state !== "gone" && !BOOKKEEPERS.includes(name);
  const inputs = open ? factsOf(input).filter(({ name }) => !showDiffs || !TEXT_FIELDS.includes(name)) : [];
  const pictures = undoing.state === "undone" || (caption && !open) ? [] : picturesOf(name, changed);
  const showError = result?.error && !refusals[result.code ?? ""] && (open || !caption);
  const showData = result?.data != null && (foldedAway.has(name) ? open && !showDiffs : open || !caption);
  return (
    <div class="tool-card" data-status={result?.status}>
      <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
        <ToolIcon name={name} />
        <span class="grow">
          <span class="title">{title}</span>
          {result && <Status result={result} />}
          {caption && <small>{caption}</small>}
        </span>
        {result ? <ChevronDown class="chevron" /> : <Status />}
      </button>
      {(open || showError || showData || output || pictures.length > 0) && (
        <div class="stack tight">
          <Facts facts={inputs} tool={name} />
          {output && <LiveOutput text={output} />}
          {showError && (
            <p class="error">
              <Explanation code={result.code} message={result.error ?? ""} />
            </p>
          )}
          {showData && <ResultView name={name} data={result.data} />}
          <Pictures paths={pictures} />
          {showDiffs && <Diffs call={id} />}
          {open && (
            <details class="raw">
              <summary>{t("Raw form")}</summary>
              <Output text={JSON.stringify({ name, input, result }, null, 2)} />
            </details>
          )}
        </div>
      )}
      {changed && (open || !caption) && (
        <Changed tool={name} call={id} changed={changed} onOpen={open ? undefined : () => setOpen(true)} {...undoing} />
      )}
    </div>
  );
}
