import { useEffect } from "preact/hooks";
import { Loaded } from "../../ui/async";
import { Choice, Screen } from "../../ui/controls";
import { t } from "../../ui/i18n";
import { useSummary } from "../../ui/memory";
import { route } from "../../ui/route";
import { EntrySheet } from "./EntrySheet";
import { Memories } from "./Memories";
import { Profile } from "./Profile";
import { currentPart, show } from "./place";
import { retentionDays } from "./Retention";
import { Today } from "./Today";
import { isFilling, Upkeep } from "./Upkeep";
import "./memory.css";

const PROGRESS_MS = 2000;

const parts = [
  { name: "memories", title: "Memories", view: Memories },
  { name: "profile", title: "Profile", view: Profile },
  { name: "today", title: "Today", view: Today },
] as const;

export function Memory() {
  // What is past a new retention goes when the memory is next read.
  const load = useSummary([retentionDays()]);
  const shown = parts.find(({ name }) => name === currentPart()) ?? parts[0];
  const id = route.value[2];
  // No event tells of the embeddings' progress.
  useEffect(() => {
    if (!load.data || !isFilling(load.data.embeddings) || document.hidden) return;
    const timer = setTimeout(load.reload, PROGRESS_MS);
    return () => clearTimeout(timer);
  }, [load.data]);
  return (
    <Screen title={t("Memory")} back="#/hub">
      <div class="memory">
        <div class="stack">
          <Choice
            label={t("Part")}
            look="segments"
            value={shown.name}
            options={parts.map(({ name, title }) => ({ value: name, label: t(title) }))}
            onChange={(name) => show("", name)}
          />
          <Loaded from={load}>{(summary) => <shown.view summary={summary} />}</Loaded>
        </div>
        {load.data && (
          <aside class="wide-only" aria-label={t("How memory is kept")}>
            <Upkeep summary={load.data} />
          </aside>
        )}
      </div>
      {id && <EntrySheet key={id} id={id} />}
    </Screen>
  );
}
