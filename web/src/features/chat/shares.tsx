import { File, Inbox, Languages, Link, type LucideIcon, NotebookPen, Text, X } from "lucide-preact";
import { dismissItem, type InboxItem, inbox, inboxOf } from "../../api/inbox";
import { type Action, Loading } from "../../ui/async";
import { Empty, IconButton } from "../../ui/controls";
import { moment } from "../../ui/format";
import { type Phrase, t } from "../../ui/i18n";
import { redirect } from "../../ui/route";
import "./shares.css";

function ShareIcon({ item }: { item: InboxItem }) {
  const Icon = item.details.path ? File : /^https?:\/\/\S+$/.test(item.text) ? Link : Text;
  return <Icon />;
}

/** The share that the composer's message will carry. */
export function ShareChip({ item, action }: { item: InboxItem; action: Action }) {
  const remove = () => action.run(() => dismissItem(item.id).then(() => redirect("#/chat")));
  return (
    <div class="chip">
      <ShareIcon item={item} />
      <span class="one-line">{item.title}</span>
      <IconButton icon={X} label={t("Remove")} onClick={remove} />
    </div>
  );
}

export function WaitingShares() {
  const items = inboxOf("share");
  return (
    <nav class="shares stack tight" aria-label={t("Shared with Joey")}>
      <small>{t("Shared with Joey")}</small>
      <div class="group">
        {items.map((item) => (
          <a key={item.id} class="row" href={`#/share/${item.id}`}>
            <ShareIcon item={item} />
            <span class="grow one-line">{item.title}</span>
            <small>{moment(item.created_at)}</small>
          </a>
        ))}
      </div>
    </nav>
  );
}

const asks: [LucideIcon, Phrase][] = [
  [Text, "Summarise this"],
  [Languages, "Translate this into English"],
  [NotebookPen, "Keep this in my notes"],
];

/** The start of a conversation about a share. It is someone else's text: never a link, and never sent unasked. */
export function AboutShare({ item, busy, onPick }: { item?: InboxItem; busy: boolean; onPick(prompt: string): void }) {
  if (!item && (busy || !inbox.value)) return <Loading />;
  if (!item) {
    return (
      <div class="column stack">
        <Empty icon={Inbox}>{t("This share was already sent or removed.")}</Empty>
        <a class="button primary" href="#/chat">
          {t("New conversation")}
        </a>
      </div>
    );
  }
  return (
    <div class="welcome">
      <h2>{t("What shall I do with this?")}</h2>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <blockquote class="shared words" tabIndex={0}>
        {item.details.path ?? item.text}
      </blockquote>
      <small>{t("Nothing goes to the model until you ask.")}</small>
      <div class="examples">
        {asks.map(([Icon, ask]) => (
          <button key={ask} type="button" class="row" onClick={() => onPick(t(ask))}>
            <Icon />
            {t(ask)}
          </button>
        ))}
      </div>
    </div>
  );
}
