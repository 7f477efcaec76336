import { CircleCheck, Info, Lightbulb, Pencil } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useContext, useMemo, useRef } from "preact/hooks";
import { Explanation, Failure } from "../../ui/async";
import { CopyButton, IconButton } from "../../ui/controls";
import { t } from "../../ui/i18n";
import { Markdown } from "../../ui/Markdown";
import { UndoOrWhyNot } from "../../ui/results/changes";
import { type ToolCall, ToolCard } from "../../ui/ToolCard";
import { Attached } from "./attach/Attached";
import { Footer } from "./Footer";
import { Recalled } from "./Recalled";
import type { Redo } from "./Resend";
import type { Part, Turn } from "./turns";
import { changingCalls, UndoingOf } from "./undoing";
import { Waiting } from "./Waiting";

const Call = ({ call }: { call: ToolCall }) => <ToolCard call={call} undoing={useContext(UndoingOf)([call.id])} />;

function UndoTurn({ turn }: { turn: Turn }) {
  const calls = changingCalls(turn);
  const undoing = useContext(UndoingOf)(calls);
  // Where it is too late, each card says so.
  if (calls.length === 0 || undoing.state === "gone") return null;
  return <UndoOrWhyNot turn={turn.id} label={t("Undo this turn")} {...undoing} />;
}

function PartView({ part, streaming }: { part: Part; streaming: boolean }) {
  switch (part.kind) {
    case "text":
      return <Markdown text={part.text} messageId={part.messageId} />;
    case "thinking":
      return (
        <details class="thinking" open={streaming}>
          <summary>
            <Lightbulb />
            {streaming ? t("Thinking…") : t("Reasoning")}
          </summary>
          <p>{part.text}</p>
        </details>
      );
    case "tool":
      return <Call call={part.call} />;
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

/** How the daemon starts the message that stands for a tap on Approve & Execute. */
const APPROVAL = "I approve this plan. Carry it out.";

export function Prompt({ turn: { prompt, attachments, messageId }, onEdit }: { turn: Turn; onEdit?: () => void }) {
  if (prompt?.startsWith(APPROVAL)) {
    return (
      <details class="thinking approved" data-message={messageId}>
        <summary>
          <CircleCheck />
          {t("You approved the plan")}
        </summary>
        <p>{prompt.slice(APPROVAL.length).trim()}</p>
      </details>
    );
  }
  return (
    <>
      {attachments && <Attached paths={attachments} />}
      {prompt && (
        <p class="prompt" data-message={messageId}>
          {prompt}
        </p>
      )}
      {onEdit && prompt !== undefined && (
        <div class="actions own">
          {prompt && <CopyButton text={prompt} />}
          <span class="redo">
            <IconButton icon={Pencil} label={t("Edit and resend")} onClick={onEdit} />
          </span>
        </div>
      )}
    </>
  );
}

interface Props {
  turn: Turn;
  /** Calls that a waiting card stands in for. */
  hidden?: Set<string>;
  /** The plan that waits after this turn, and the text that its card stands in for. */
  children?: ComponentChildren;
  steps?: string;
  onRedo(redo: Redo): void;
}

function Whole({ turn, hidden, children, steps, onRedo }: Props) {
  const last = turn.parts.at(-1);
  const running = turn.state === "running";
  const waitsForModel = running && (turn.status || !last || (last.kind === "tool" && last.call.result));
  const onCard = (part: Part) =>
    part.kind === "tool" ? hidden?.has(part.call.id) : part.kind === "text" && part.text.trim() === steps?.trim();
  return (
    <article class="turn" aria-busy={running}>
      <Prompt turn={turn} onEdit={() => onRedo({ turn, edit: true })} />
      {turn.recalled && <Recalled ids={turn.recalled} />}
      {turn.parts.map(
        (part, index) => !onCard(part) && <PartView key={index} part={part} streaming={running && part === last} />,
      )}
      {waitsForModel && <Waiting status={turn.status} />}
      {children}
      {turn.state === "done" && <UndoTurn turn={turn} />}
      {turn.state === "done" && <Footer turn={turn} onRegenerate={() => onRedo({ turn, edit: false })} />}
    </article>
  );
}

/** Skips the turns that an event did not touch. */
export function TurnView(props: Props) {
  const latest = useRef(props);
  latest.current = props;
  return useMemo(
    () => <Whole {...props} onRedo={(redo) => latest.current.onRedo(redo)} />,
    [props.turn, props.hidden, props.children],
  );
}
