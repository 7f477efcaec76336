import { ScrollText } from "lucide-preact";
import { api, body } from "../../api/client";
import { Loaded, usePages } from "../../ui/async";
import { Empty, ShowMore } from "../../ui/controls";
import { moment } from "../../ui/format";
import { type Phrase, t } from "../../ui/i18n";
import { ToolCard } from "../../ui/ToolCard";
import { sourceName } from "../../ui/tools";

const decisions: Record<string, Phrase> = {
  allow_once: "you allowed it",
  allow_session: "you allowed it for the chat",
  allow_always: "you allowed it for good",
  deny: "you denied it",
  deny_always: "you denied it for good",
  tier: "safe tool",
  mode: "by the mode",
  grant: "by your grant",
  rule: "by your rule",
  plan: "you approved its plan",
  tap: "you tapped its button",
  expired: "nobody answered",
  refused: "refused by Joey",
  rejected: "not a valid call",
  waiting: "waiting for you",
  withdrawn: "stopped first",
};

export function Audit() {
  const { list, more } = usePages((cursor) =>
    body(api.GET("/api/audit", { params: { query: { cursor, limit: 40 } } })),
  );
  return (
    <Loaded from={list}>
      {({ items }) => (
        <div class="stack tight">
          {items.length === 0 && (
            <Empty icon={ScrollText}>{t("Every tool call is recorded here, whether it ran or not.")}</Empty>
          )}
          {items.map((record) => {
            const decision = decisions[record.decision];
            const caption = [moment(record.time), sourceName(record.source), decision ? t(decision) : record.decision];
            return <ToolCard key={record.id} call={record} caption={caption.join(" · ")} />;
          })}
          <ShowMore onClick={more} />
        </div>
      )}
    </Loaded>
  );
}
