import { Clock, ShieldAlert } from "lucide-preact";
import { Failure, Loading, useAction } from "../../ui/async";
import { ShowMore } from "../../ui/controls";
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

export function Transcript({ conversation, waiting, waitingCalls }: Props & { conversation: Conversation }) {
  const older = useAction();
  const { session, error, stored, live } = conversation;
  const outside = session.value?.outside;
  const started = live.value.filter((turn) => turn.state !== "queued");
  const queued = live.value.filter((turn) => turn.state === "queued");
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
