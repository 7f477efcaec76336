import { Brain, Plus, SearchX } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, body } from "../../api/client";
import { Loaded, usePages } from "../../ui/async";
import { Empty, ShowMore } from "../../ui/controls";
import { t } from "../../ui/i18n";
import { type Summary, useFollowed } from "../../ui/memory";
import { SearchBox } from "../../ui/SearchBox";
import { useSettled } from "../../ui/typing";
import { AddSheet } from "./EntryForm";
import { EntryRow } from "./EntryRow";
import { UpkeepRow } from "./Upkeep";
import { Waiting } from "./Waiting";

function Entries({ q }: { q: string }) {
  const { list, more } = usePages((cursor) =>
    body(api.GET("/api/memory", { params: { query: { q, cursor, limit: q ? 50 : 30 } } })),
  );
  return (
    <Loaded from={useFollowed(list)}>
      {({ items }) => (
        <>
          {items.length === 0 &&
            (q ? (
              <Empty icon={SearchX}>{t("No memory matches.")}</Empty>
            ) : (
              <Empty icon={Brain}>
                {t("Nothing is remembered yet. In a chat, say “Remember that…”, or add a memory here.")}
              </Empty>
            ))}
          <div class="group">
            {items.map((entry) => (q || !entry.waiting) && <EntryRow key={entry.id} entry={entry} />)}
          </div>
          <ShowMore onClick={more} />
        </>
      )}
    </Loaded>
  );
}

export function Memories({ summary }: { summary: Summary }) {
  const [typed, setTyped] = useState("");
  const [adding, setAdding] = useState(false);
  const q = useSettled(typed.trim());
  return (
    <>
      <div class="spread">
        <div class="grow">
          <SearchBox label={t("Search memories")} value={typed} maxLength={500} onInput={setTyped} />
        </div>
        <button type="button" class="button primary" onClick={() => setAdding(true)}>
          <Plus />
          {t("Add")}
        </button>
      </div>
      {!q && summary.waiting > 0 && <Waiting total={summary.waiting} />}
      {!q && <UpkeepRow summary={summary} />}
      <Entries key={q} q={q} />
      {adding && <AddSheet onClose={() => setAdding(false)} />}
    </>
  );
}
