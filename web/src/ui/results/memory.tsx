import { ShieldAlert } from "lucide-preact";
import { useLoad } from "../async";
import { count } from "../format";
import { t } from "../i18n";
import { type Found, findEntry, MemoryLine, memoryLink, useFollowed } from "../memory";
import { Readings } from "./generic";
import { List } from "./List";

const Open = ({ id }: { id: string }) => (
  <a class="button quiet small open-memory" href={memoryLink(id)}>
    {t("Open in Memory")}
  </a>
);

/** It waited when it was stored. The owner may have settled it since. */
function Waited({ id }: { id: string }) {
  const { data: entry } = useFollowed(useLoad(() => findEntry(id)));
  if (entry === null) return <p class="hint">{t("This memory has been forgotten.")}</p>;
  if (entry && !entry.waiting) return <Open id={id} />;
  return (
    <>
      <p class="callout warn">
        <ShieldAlert />
        {t("It was written after reading outside text, so it rides in no prompt until you accept it.")}
      </p>
      <a class="button" href={memoryLink(id)}>
        {t("Review it")}
      </a>
    </>
  );
}

const Stored = ({ id, waiting }: Pick<Found, "id" | "waiting">) => (waiting ? <Waited id={id} /> : <Open id={id} />);

function Memories({ items }: { items: Found[] }) {
  return (
    <List items={items} empty={t("No memory matches.")}>
      {(item) => <MemoryLine entry={item} />}
    </List>
  );
}

interface Overview {
  entries: number;
  waiting: number;
  profile: Found[];
  today: string[];
  latest: Found[];
}

function Summary({ entries, waiting, profile, today, latest }: Overview) {
  const items = [...profile, ...latest];
  return (
    <>
      <Readings
        rows={[
          [t("Memories"), count(entries)],
          [t("Waiting for you"), count(waiting)],
          [t("Lines in today's log"), count(today.length)],
        ]}
      />
      {items.length > 0 && <Memories items={items} />}
    </>
  );
}

export const memoryViews = {
  memory_store: Stored,
  memory_store_image: Stored,
  memory_correct: Stored,
  remember_fact: Stored,
  memory_recall: Memories,
  memory_summary: Summary,
};
