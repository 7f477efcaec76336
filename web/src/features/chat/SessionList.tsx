import { MessagesSquare } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { api, body } from "../../api/client";
import { onEvent } from "../../api/events";
import { Loaded, Spinner, usePages } from "../../ui/async";
import { Empty, ShowMore } from "../../ui/controls";
import { moment } from "../../ui/format";
import { t } from "../../ui/i18n";

export function SessionList({ current, onPick }: { current?: string; onPick?: () => void }) {
  const { list, more } = usePages((cursor) => body(api.GET("/api/sessions", { params: { query: { cursor } } })));
  useEffect(() => onEvent(({ type }) => ["session", "done", "reset"].includes(type) && list.reload()), []);
  return (
    <nav class="menu" aria-label={t("Conversations")}>
      <Loaded from={list}>
        {({ items }) => (
          <>
            {items.length === 0 && <Empty icon={MessagesSquare}>{t("No conversations yet.")}</Empty>}
            {items.map(({ id, title, busy, updated_at }) => (
              <a key={id} class="row" href={`#/chat/${id}`} aria-current={id === current && "page"} onClick={onPick}>
                <span class="grow">
                  <span class="one-line">{title}</span>
                  <small>{moment(updated_at)}</small>
                </span>
                {busy && <Spinner />}
              </a>
            ))}
            <ShowMore onClick={more} />
          </>
        )}
      </Loaded>
    </nav>
  );
}
