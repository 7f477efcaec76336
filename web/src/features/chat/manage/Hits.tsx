import { SearchX } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { api, body } from "../../../api/client";
import { onEvent } from "../../../api/events";
import { agentName } from "../../../api/settings";
import { Loaded, usePages } from "../../../ui/async";
import { Empty, ShowMore } from "../../../ui/controls";
import { moment } from "../../../ui/format";
import { t } from "../../../ui/i18n";
import { Snippet } from "../../../ui/Snippet";

/** The messages that match, in any conversation. */
export function Hits({ query, onPick }: { query: string; onPick?: () => void }) {
  const { list, more } = usePages(
    (cursor) => body(api.GET("/api/search", { params: { query: { q: query, cursor, limit: 30 } } })),
    [query],
  );
  useEffect(() => onEvent(({ type }) => ["session_changed", "done"].includes(type) && list.reload()), []);
  return (
    <Loaded from={list}>
      {({ items }) => (
        <>
          {items.length === 0 && <Empty icon={SearchX}>{t("No message has these words.")}</Empty>}
          {items.map((hit) => (
            <a
              key={hit.message_id}
              class="row hit"
              href={`#/chat/${hit.session_id}/${hit.message_id}`}
              onClick={onPick}
            >
              <span class="grow">
                <strong class="one-line">{hit.title}</strong>
                <Snippet {...hit} />
                <small>{`${hit.role === "user" ? t("You") : agentName()} · ${moment(hit.created_at)}`}</small>
              </span>
            </a>
          ))}
          <ShowMore onClick={more} />
        </>
      )}
    </Loaded>
  );
}
