import { ArrowDown, History, SquarePen } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { reconnections } from "../../api/events";
import { inboxOf } from "../../api/inbox";
import { useAction } from "../../ui/async";
import { IconButton, Sheet } from "../../ui/controls";
import { t } from "../../ui/i18n";
import { lazy } from "../../ui/lazy";
import { redirect } from "../../ui/route";
import { Composer } from "./Composer";
import { Conversation } from "./conversation";
import { SessionList } from "./SessionList";
import { send } from "./send";
import { AboutShare, ShareChip } from "./shares";
import { Welcome } from "./Welcome";
import "./chat.css";

export interface Props {
  id?: string;
  /** The inbox item that a new conversation is to be about. */
  shareId?: string;
  /** The cards and questions that wait in this conversation, and the calls that they are about. */
  waiting: ComponentChildren;
  waitingCalls: Set<string>;
  /** Set while the agent waits for an answer here. */
  onAnswer?: (text: string) => Promise<void>;
}

// Markdown is over a third of the page's code, and the first screen shows none.
const Transcript = lazy(async () => (await import("./Transcript")).Transcript);

const NewChat = () => (
  <a class="icon-button" href="#/chat" aria-label={t("New conversation")} title={t("New conversation")}>
    <SquarePen />
  </a>
);

function Thread(props: Props) {
  const { id, shareId, onAnswer } = props;
  const [scrolledBack, setScrolledBack] = useState(false);
  const conversation = useMemo(() => (id ? new Conversation(id) : undefined), [id]);
  const [listing, setListing] = useState(false);
  const scroller = useRef<HTMLDivElement>(null);
  const sending = useAction();
  useEffect(() => conversation?.follow(), [conversation]);
  useEffect(() => {
    if (conversation?.error.value) void conversation.load();
  }, [reconnections.value]);

  const toEnd = () => scroller.current?.scrollTo({ top: 0 }); // The scroller is reversed, so 0 is its end.

  async function sendHere(text: string) {
    const address = `#/chat/${await send(text, id, shareId)}`;
    if (shareId)
      redirect(address); // Going back would find the share gone.
    else location.hash = address;
    toEnd();
  }

  const sendOnce = (text: string) => sending.busy || sending.run(() => sendHere(text));
  const share = inboxOf("share").find((item) => item.id === shareId);
  const missing = shareId ? !share && !sending.busy : conversation?.error.value?.code === "no_such_session";
  const running = conversation?.live.value.find((turn) => turn.state === "running");
  const stop = conversation && running && (() => conversation.stop(running.id));
  return (
    <>
      <section class="screen">
        <header class="bar">
          <span class="narrow-only">
            <IconButton icon={History} label={t("Conversations")} onClick={() => setListing(true)} />
          </span>
          <h1>{conversation?.session.value?.title ?? "Joey"}</h1>
          <span class="narrow-only">
            <NewChat />
          </span>
        </header>
        <div
          ref={scroller}
          class={conversation ? "scroll from-end" : "scroll"}
          onScroll={(event) => setScrolledBack(event.currentTarget.scrollTop < -400)}
        >
          {conversation ? (
            <Transcript {...props} conversation={conversation} onRetry={() => sendOnce(t("Please try again."))} />
          ) : shareId ? (
            <AboutShare item={share} busy={sending.busy} onPick={sendOnce} />
          ) : (
            <Welcome onPick={sendOnce} />
          )}
        </div>
        {scrolledBack && (
          <div class="to-end">
            <IconButton icon={ArrowDown} label={t("Go to the latest")} onClick={toEnd} />
          </div>
        )}
        {!missing && (
          <Composer
            draftKey={id ?? "new"}
            action={sending}
            onSend={onAnswer ?? sendHere}
            onStop={stop}
            answering={Boolean(onAnswer)}
          >
            {share && <ShareChip item={share} action={sending} />}
          </Composer>
        )}
      </section>
      {listing && (
        <Sheet title={t("Conversations")} onClose={() => setListing(false)}>
          <SessionList current={id} onPick={() => setListing(false)} />
        </Sheet>
      )}
    </>
  );
}

export function Chat(props: Props) {
  return (
    <>
      <aside class="side wide-only">
        <header class="bar">
          <h2>{t("Conversations")}</h2>
          <NewChat />
        </header>
        <div class="scroll">
          <SessionList current={props.id} />
        </div>
      </aside>
      <Thread key={props.id ?? props.shareId} {...props} />
    </>
  );
}
