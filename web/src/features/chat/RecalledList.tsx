import { Loaded, useLoad } from "../../ui/async";
import { t } from "../../ui/i18n";
import { findEntry, MemoryLine, useFollowed } from "../../ui/memory";

export function RecalledList({ ids }: { ids: string[] }) {
  const load = useFollowed(useLoad(() => Promise.all(ids.map(findEntry))));
  return (
    <Loaded from={load}>
      {(entries) => (
        <ul>
          {entries.map((entry, index) => (
            <li key={ids[index]}>{entry ? <MemoryLine entry={entry} /> : t("This memory has been forgotten.")}</li>
          ))}
        </ul>
      )}
    </Loaded>
  );
}
