import { History, SquarePen } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { reconnections } from "../../api/events";
import { useAction } from "../../ui/async";
import { IconButton, Sheet } from "../../ui/controls";
import { t } from "../../ui/i18n";
import { lazy } from "../../ui/lazy";
import { Composer } from "./Composer";
import { Conversation, send } from "./conversation";
import { SessionList } from "./SessionList";
import { Welcome } from "./Welcome";
import "./chat.css";

export interface Props {
  id?: string;
  /** The cards and questions that wait in this conversation, and the calls that they are about. */
  waiting: ComponentChildren;
  waitingCalls: Set<string>;
}

// Markdown is over a third of the page's code, and the first screen shows none.
const Transcript = lazy(async () => (await import("./Transcript")).Transcript);

export function Chat(props: Props) {
  const { id } = props;
  const conversation = useMemo(() => (id ? new Conversation(id) : undefined), [id]);
  const [listing, setListing] = useState(false);
  const scroller = useRef<HTMLDivElement>(null);
  const sending = useAction();
  useEffect(() => conversation?.follow(), [conversation]);
  useEffect(() => {
    if (conversation?.error.value) void conversation.load();
  }, [reconnections.value]);

  async function sendHere(text: string) {
    location.hash = `#/chat/${await send(text, id)}`;
    scroller.current?.scrollTo({ top: 0 }); // The scroller is reversed, so 0 is its end.
  }

  const running = conversation?.live.value.find((turn) => turn.state === "running");
  const stop = conversation && running && (() => conversation.stop(running.id));
  const newChat = (
    <a class="icon-button" href="#/chat" aria-label={t("New conversation")} title={t("New conversation")}>
      <SquarePen />
    </a>
  );
  return (
    <>
      <aside class="side wide-only">
        <header class="bar">
          <h2>{t("Conversations")}</h2>
          {newChat}
        </header>
        <div class="scroll">
          <SessionList current={id} />
        </div>
      </aside>
      <section class="screen">
        <header class="bar">
          <span class="narrow-only">
            <IconButton icon={History} label={t("Conversations")} onClick={() => setListing(true)} />
          </span>
          <h1>{conversation?.session.value?.title ?? "Joey"}</h1>
          <span class="narrow-only">{newChat}</span>
        </header>
        <div key={id} ref={scroller} class={conversation ? "scroll from-end" : "scroll"}>
          {conversation ? (
            <Transcript {...props} conversation={conversation} />
          ) : (
            <Welcome onPick={(text) => sending.busy || sending.run(() => sendHere(text))} />
          )}
        </div>
        <Composer key={`composer-${id}`} draftKey={id ?? "new"} action={sending} onSend={sendHere} onStop={stop} />
      </section>
      {listing && (
        <Sheet title={t("Conversations")} onClose={() => setListing(false)}>
          <SessionList current={id} onPick={() => setListing(false)} />
        </Sheet>
      )}
    </>
  );
}
