import { ArrowDown, Ellipsis, History, SquarePen } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { reconnections } from "../../api/events";
import { inboxOf } from "../../api/inbox";
import { agentName } from "../../api/settings";
import { useAction } from "../../ui/async";
import { IconButton, Sheet } from "../../ui/controls";
import { t } from "../../ui/i18n";
import { lazy } from "../../ui/lazy";
import { redirect } from "../../ui/route";
import { Composer } from "./Composer";
import { Conversation } from "./conversation";
import { Draft } from "./draft";
import { send } from "./send";
import { Welcome } from "./Welcome";
import "./chat.css";

export interface Props {
  id?: string;
  /** The message to open it at. */
  at?: string;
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
const SessionList = lazy(async () => {
  const list = await import("./manage/SessionList");
  Transcript.preload(); // A conversation is about to be picked.
  return list.SessionList;
});
const Manage = lazy(async () => (await import("./manage/Manage")).Manage, "part");
const Tuning = lazy(async () => (await import("./manage/Tuning")).Tuning, "part");
const Tasks = lazy(async () => (await import("./plan/Tasks")).Tasks, "part");
const AboutShare = lazy(async () => (await import("./shares")).AboutShare);
const ShareChip = lazy(async () => (await import("./shares")).ShareChip, "part");
const Tray = lazy(async () => (await import("./attach/Tray")).Tray, "part");

const NewChat = () => (
  <a class="icon-button" href="#/chat" aria-label={t("New conversation")} title={t("New conversation")}>
    <SquarePen />
  </a>
);

function Thread(props: Props) {
  const { id, at, shareId, onAnswer } = props;
  const [scrolledBack, setScrolledBack] = useState(false);
  const conversation = useMemo(() => (id ? new Conversation(id, at) : undefined), [id, at]);
  const draft = useMemo(() => new Draft(id ?? "new"), [id]);
  const [sheet, setSheet] = useState<"list" | "manage" | "tuning">();
  const scroller = useRef<HTMLDivElement>(null);
  const sending = useAction();
  useLayoutEffect(() => conversation?.follow(), [conversation]);
  useEffect(() => {
    if (conversation?.error.value) void conversation.load();
  }, [reconnections.value]);

  function toEnd() {
    if (at) location.hash = `#/chat/${id}`;
    scroller.current?.scrollTo({ top: 0 }); // The scroller is reversed, so 0 is its end.
  }

  /** A message that replaces a turn keeps that turn's files, and leaves the draft's for the next. */
  async function sendHere(message: string, replace?: string) {
    const { mode, sampling, settings } = draft.extras.value;
    const files = replace ? [] : draft.attachments.filter(({ path }) => path);
    const attachments = replace ? undefined : files.map(({ path }) => path as string);
    const sentTo = await send({
      message,
      session_id: id,
      share_id: shareId,
      replace,
      attachments,
      mode,
      sampling,
      settings,
    });
    draft.detach(files);
    draft.sentTo(sentTo);
    if (shareId)
      redirect(`#/chat/${sentTo}`); // Going back would find the share gone.
    else location.hash = `#/chat/${sentTo}`;
    toEnd();
  }

  function drop(event: DragEvent) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "drop") draft.attach(event.dataTransfer.files);
  }

  const close = () => setSheet(undefined);
  const sendOnce = (text: string) => sending.busy || sending.run(() => sendHere(text));
  const share = inboxOf("share").find((item) => item.id === shareId);
  const missing = shareId ? !share && !sending.busy : conversation?.error.value?.code === "no_such_session";
  const details = missing ? undefined : conversation?.details.value;
  const running = conversation?.live.value.find((turn) => turn.state === "running");
  const stop = conversation && running && (() => conversation.stop(running.id));
  const choices = details?.settings ?? draft.extras.value.settings ?? {};
  return (
    <>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the composer's button does the same as a drop */}
      <section class="screen" onDragOver={drop} onDrop={drop}>
        <header class="bar">
          <span class="narrow-only">
            <IconButton icon={History} label={t("Conversations")} onClick={() => setSheet("list")} />
          </span>
          <h1>{details?.session.title ?? agentName()}</h1>
          {details && <IconButton icon={Ellipsis} label={t("This conversation")} onClick={() => setSheet("manage")} />}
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
            <Transcript key={at} {...props} conversation={conversation} draft={draft} onSend={sendHere} />
          ) : shareId ? (
            <AboutShare item={share} busy={sending.busy} onPick={sendOnce} />
          ) : (
            <Welcome onPick={sendOnce} />
          )}
        </div>
        {(scrolledBack || at) && (
          <div class="to-end">
            <IconButton icon={ArrowDown} label={t("Go to the latest")} onClick={toEnd} />
          </div>
        )}
        {!missing && (
          <Composer
            draft={draft}
            action={sending}
            onSend={onAnswer ?? sendHere}
            onStop={stop}
            onTune={() => setSheet("tuning")}
            tuned={Boolean(draft.extras.value.sampling) || Object.values(choices).some((value) => value !== undefined)}
            answering={Boolean(onAnswer)}
          >
            {details?.todos?.[0] && <Tasks items={details.todos} working={Boolean(running)} />}
            {share && <ShareChip item={share} action={sending} />}
            {draft.attachments.length > 0 && <Tray draft={draft} />}
          </Composer>
        )}
      </section>
      {sheet === "list" && (
        <Sheet title={t("Conversations")} onClose={close}>
          <SessionList current={id} onPick={close} />
        </Sheet>
      )}
      {sheet === "manage" && details && <Manage session={details.session} spent={details.cost} onClose={close} />}
      {sheet === "tuning" && (details || !id) && <Tuning id={id} choices={choices} draft={draft} onClose={close} />}
    </>
  );
}

const desktop = matchMedia("(width >= 880px)");

export function Chat(props: Props) {
  const [wide, setWide] = useState(desktop.matches);
  useEffect(() => {
    desktop.onchange = () => setWide(desktop.matches);
  }, []);
  return (
    <>
      {wide && (
        <aside class="side">
          <header class="bar">
            <h2>{t("Conversations")}</h2>
            <NewChat />
          </header>
          <div class="scroll">
            <SessionList current={props.id} />
          </div>
        </aside>
      )}
      <Thread key={props.id ?? props.shareId} {...props} />
    </>
  );
}
