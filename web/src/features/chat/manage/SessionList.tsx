import { Ellipsis, MessagesSquare, Pin } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { api, body, type Schemas } from "../../../api/client";
import { onEvent } from "../../../api/events";
import { Loaded, Spinner, usePages } from "../../../ui/async";
import { Empty, IconButton, ShowMore } from "../../../ui/controls";
import { moment } from "../../../ui/format";
import { t } from "../../../ui/i18n";
import { SearchBox } from "../../../ui/SearchBox";
import { useSettled } from "../../../ui/typing";
import { Hits } from "./Hits";
import { Manage } from "./Manage";
import "./manage.css";

interface Props {
  current?: string;
  onPick?: () => void;
}

/** The pinned conversations lead the first page, however old they are. */
async function page(cursor?: string): Promise<Schemas["ListSession"]> {
  const list = (query: { cursor?: string; pinned?: boolean }) => body(api.GET("/api/sessions", { params: { query } }));
  const [pinned, latest] = await Promise.all([cursor ? undefined : list({ pinned: true }), list({ cursor })]);
  const first = pinned?.items ?? [];
  const rest = latest.items.filter((session) => !session.pinned && !first.some(({ id }) => id === session.id));
  return { items: [...first, ...rest], next: latest.next };
}

function Sessions({ current, onPick }: Props) {
  const { list, more } = usePages(page);
  const [managing, setManaging] = useState<string>();
  useEffect(
    () => onEvent(({ type }) => ["session", "session_changed", "done", "reset"].includes(type) && list.reload()),
    [],
  );
  const managed = list.data?.items.find(({ id }) => id === managing);
  return (
    <Loaded from={list}>
      {({ items }) => (
        <>
          {items.length === 0 && <Empty icon={MessagesSquare}>{t("No conversations yet.")}</Empty>}
          {items.map(({ id, title, busy, pinned, updated_at }) => (
            <div key={id} class="entry">
              <a class="row" href={`#/chat/${id}`} aria-current={id === current && "page"} onClick={onPick}>
                <span class="grow">
                  <span class="one-line">{title}</span>
                  <small>
                    {pinned && <Pin role="img" aria-label={t("Pinned")} />}
                    {moment(updated_at)}
                  </small>
                </span>
                {busy && <Spinner />}
              </a>
              <IconButton icon={Ellipsis} label={t("Options")} onClick={() => setManaging(id)} />
            </div>
          ))}
          <ShowMore onClick={more} />
          {managed && <Manage session={managed} onClose={() => setManaging(undefined)} />}
        </>
      )}
    </Loaded>
  );
}

export function SessionList(props: Props) {
  const [typed, setTyped] = useState("");
  const query = useSettled(typed.trim());
  return (
    <nav class="menu sessions" aria-label={t("Conversations")}>
      <SearchBox label={t("Search all conversations")} value={typed} maxLength={500} onInput={setTyped} />
      {query ? <Hits query={query} onPick={props.onPick} /> : <Sessions {...props} />}
    </nav>
  );
}
