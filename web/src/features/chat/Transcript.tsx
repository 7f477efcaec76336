import { Clock, MessagesSquare, RotateCw, ShieldAlert } from "lucide-preact";
import { Failure, Loading, useAction } from "../../ui/async";
import { Empty, ShowMore } from "../../ui/controls";
import { t, translated } from "../../ui/i18n";
import type { Props } from "./Chat";
import type { Conversation } from "./conversation";
import { TurnView } from "./TurnView";
import type { Turn } from "./turns";

function Queued({ turn, onTakeBack }: { turn: Turn; onTakeBack(): Promise<unknown> }) {
  const action = useAction();
  return (
    <div class="turn queued">
      <p class="prompt">{turn.prompt}</p>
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

export function Transcript({
  conversation,
  waiting,
  waitingCalls,
  onRetry,
}: Props & { conversation: Conversation; onRetry(): void }) {
  const older = useAction();
  const { session, error, stored, live } = conversation;
  const outside = session.value?.outside;
  const started = live.value.filter((turn) => turn.state !== "queued");
  const queued = live.value.filter((turn) => turn.state === "queued");
  const lastPart = (live.value.at(-1) ?? stored.value.at(-1))?.parts.at(-1);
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
  return (
    <div class="column transcript" role="log" aria-label={t("Messages")}>
      <Failure error={older.error} />
      <ShowMore onClick={conversation.older.value ? () => older.run(() => conversation.loadOlder()) : undefined} />
      {!session.value && !error.value && <Loading />}
      {stored.value.map((turn) => (
        <TurnView key={turn.id} turn={turn} />
      ))}
      {started.map((turn) => (
        <TurnView key={turn.id} turn={turn} hidden={waitingCalls} />
      ))}
      {lastPart?.kind === "notice" && lastPart.notice.code.startsWith("llm_") && (
        <button type="button" class="button try-again" onClick={onRetry}>
          <RotateCw />
          {t("Try again")}
        </button>
      )}
      {waiting}
      {queued.map((turn) => (
        <Queued key={turn.id} turn={turn} onTakeBack={() => conversation.stop(turn.id)} />
      ))}
      {outside && waitingCalls.size === 0 && (
        <small class="mark">
          <ShieldAlert />
          {t("This conversation has read {outside}, so Joey takes extra care before sending anything out.", {
            outside: translated(`outside.${outside}`) ?? outside,
          })}
        </small>
      )}
      <Failure error={error.value} retry={() => conversation.load()} />
    </div>
  );
}
