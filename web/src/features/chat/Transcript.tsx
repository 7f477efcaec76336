import { Clock, FoldVertical, MessagesSquare, RotateCw, ShieldAlert } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Failure, Loading, reveal, useAction } from "../../ui/async";
import { Empty, ShowMore } from "../../ui/controls";
import { t, translated } from "../../ui/i18n";
import { lazy } from "../../ui/lazy";
import { Markdown } from "../../ui/Markdown";
import { cost } from "../../ui/money";
import type { Props } from "./Chat";
import type { Conversation } from "./conversation";
import type { Draft } from "./draft";
import type { Redo } from "./Resend";
import { Prompt, TurnView } from "./TurnView";
import type { Turn } from "./turns";
import { UndoingOf, useUndoing } from "./undoing";
import { useWindow } from "./window";
import "./transcript.css";

const PlanCard = lazy(async () => (await import("./plan/PlanCard")).PlanCard, "part");
const Resend = lazy(async () => (await import("./Resend")).Resend, "part");

function Queued({ turn, onTakeBack }: { turn: Turn; onTakeBack(): Promise<unknown> }) {
  const action = useAction();
  return (
    <div class="turn queued">
      <Prompt turn={turn} />
      <small>
        <Clock />
        {t("Queued")}
        <button type="button" class="button quiet small" onClick={() => action.run(onTakeBack)}>
          {t("Take back")}
        </button>
      </small>
      <Failure error={action.error} />
    </div>
  );
}

function Summary({ text }: { text: string }) {
  return (
    <details class="summary" onToggle={({ currentTarget }) => currentTarget.open && reveal(currentTarget)}>
      <summary>
        <FoldVertical />
        {t("Summarised up to here")}
      </summary>
      <div class="stack tight">
        <small>{t("The model now reads this in place of the messages above, which are all kept.")}</small>
        <Markdown text={text} />
      </div>
    </details>
  );
}

const usedTools = (turn: Turn) => turn.parts.some(({ kind }) => kind === "tool");

interface OwnProps extends Props {
  conversation: Conversation;
  draft: Draft;
  onSend(message: string, replace?: string): Promise<void>;
}

export function Transcript({ conversation, draft, waiting, waitingCalls, onSend }: OwnProps) {
  const { error, stored, live, at } = conversation;
  const details = conversation.details.value;
  const paging = useAction();
  const retrying = useAction();
  const [redo, setRedo] = useState<Redo>();
  const log = useRef<HTMLDivElement>(null);
  const queued = live.value.filter((turn) => turn.state === "queued");
  const turns = [...stored.value, ...live.value.filter((turn) => turn.state !== "queued")];
  const { shown, older, newer } = useWindow(conversation, turns, log);
  const undoingOf = useUndoing(conversation.id, turns);
  const last = turns.at(-1);
  const lastPart = last?.parts.at(-1);

  useLayoutEffect(() => {
    const found = at && log.current?.querySelector(`[data-message="${Number(at)}"]`);
    if (!found) return;
    found.classList.add("found");
    found.scrollIntoView({ block: "start" });
  }, [Boolean(details)]);

  if (error.value?.code === "no_such_session") {
    return (
      <div class="column transcript">
        <Empty icon={MessagesSquare}>{t("This conversation does not exist.")}</Empty>
        <a class="button primary" href="#/chat">
          {t("New conversation")}
        </a>
      </div>
    );
  }

  function onRedo({ turn, edit }: Redo) {
    if (edit || turn !== last || usedTools(turn)) setRedo({ turn, edit });
    else if (!retrying.busy) void retrying.run(() => onSend("", turn.id));
  }

  // A failed turn that has run tools is carried on, not started over.
  const retry = (turn: Turn) => (usedTools(turn) ? onSend(t("Please try again.")) : onSend("", turn.id));
  const { plan, summary, summarised_to, session } = details ?? {};
  const lastSummarised =
    summary && (stored.value.findLast(({ messageId }) => Number(messageId) <= Number(summarised_to)) ?? null);
  const idle = !live.value.some(({ state }) => state !== "done");
  return (
    <div ref={log} class={idle ? "column transcript" : "column transcript busy"} role="log" aria-label={t("Messages")}>
      <Failure error={paging.error} />
      <ShowMore onClick={older && (() => paging.run(older))} />
      {!details && !error.value && <Loading />}
      {summary && !lastSummarised && !older && <Summary text={summary} />}
      {shown.map((turn) => (
        <UndoingOf key={turn.id} value={undoingOf}>
          <TurnView
            turn={turn}
            hidden={turn.state === "done" ? undefined : waitingCalls}
            onRedo={onRedo}
            steps={turn === last ? plan?.steps : undefined}
          >
            {plan && turn === last ? (
              <PlanCard
                key={plan.id}
                plan={plan}
                sessionId={conversation.id}
                onApproved={() => draft.change({ mode: undefined })}
              />
            ) : undefined}
          </TurnView>
          {summary && turn === lastSummarised && <Summary text={summary} />}
        </UndoingOf>
      ))}
      {newer && (
        <button type="button" class="button quiet newer" onClick={newer}>
          {t("Show newer")}
        </button>
      )}
      {!newer && idle && last && lastPart?.kind === "notice" && lastPart.notice.code.startsWith("llm_") && (
        <button
          type="button"
          class="button try-again"
          disabled={retrying.busy}
          onClick={() => retrying.run(() => retry(last))}
        >
          <RotateCw />
          {t("Try again")}
        </button>
      )}
      <Failure error={retrying.error} show />
      {waiting}
      {queued.map((turn) => (
        <Queued key={turn.id} turn={turn} onTakeBack={() => conversation.stop(turn.id)} />
      ))}
      {session?.outside && waitingCalls.size === 0 && !plan && (
        <small class="mark">
          <ShieldAlert />
          {t("This conversation has read {outside}, so Joey takes extra care before sending anything out.", {
            outside: translated(`outside.${session.outside}`) ?? session.outside,
          })}
        </small>
      )}
      {details && details.cost.usd > 0 && turns.length > 1 && idle && !newer && (
        <small class="total">{t("This conversation so far: {cost}", { cost: cost(details.cost) })}</small>
      )}
      <Failure error={error.value} retry={() => conversation.load()} />
      {redo && (
        <Resend
          {...redo}
          following={turns.slice(turns.findIndex(({ id }) => id === redo.turn.id))}
          onSend={onSend}
          onClose={() => setRedo(undefined)}
        />
      )}
    </div>
  );
}
