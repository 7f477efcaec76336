import { Brain, Pencil, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, byId, type Schemas } from "../../api/client";
import { Loaded, useLoad } from "../../ui/async";
import { Empty, Section, Sheet } from "../../ui/controls";
import { t } from "../../ui/i18n";
import { about, type Entry, findEntry, noteNames, useFollowed, Words } from "../../ui/memory";
import { route } from "../../ui/route";
import { DeleteEntry } from "./Deleting";
import { EntryForm, type Written } from "./EntryForm";
import { Origin } from "./Origin";
import { Picture } from "./Picture";
import { show } from "./place";
import { WaitingEntry } from "./Waiting";

type History = Schemas["MemoryHistory"];

function Earlier({ entries }: { entries: Entry[] }) {
  if (entries.length === 0) return null;
  return (
    <Section title={t("It corrected")}>
      <ul class="group earlier">
        {entries.map((entry) => (
          <li key={entry.id} class="row">
            <span class="grow">
              <Words {...entry} />
              <small>{about(entry)}</small>
            </span>
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Accepted({ entry, onEdit }: { entry: History; onEdit(): void }) {
  const [deleting, setDeleting] = useState(false);
  return (
    <>
      {entry.superseded && <p class="callout">{t("A correction has taken its place, so it is no longer recalled.")}</p>}
      <div class="memory-card stack tight">
        {entry.image && <Picture id={entry.id} />}
        <Words {...entry} />
        <Origin entry={entry} />
      </div>
      <Earlier entries={entry.earlier} />
      <div class="pair">
        <button type="button" class="button grave" onClick={() => setDeleting(true)}>
          <Trash2 />
          {t("Delete")}
        </button>
        {!entry.superseded && (
          <button type="button" class="button" onClick={onEdit}>
            <Pencil />
            {t("Edit or move")}
          </button>
        )}
      </div>
      {deleting && <DeleteEntry entry={entry} onClose={() => setDeleting(false)} />}
    </>
  );
}

/** One entry, whole. The address says which. */
export function EntrySheet({ id }: { id: string }) {
  const load = useFollowed(useLoad(() => findEntry(id)));
  const [editing, setEditing] = useState<Written>();
  const note = load.data?.note;
  // A link out of the sheet closes it too, and must not be undone.
  const close = () => route.value[2] === id && show("");

  async function save({ text, note }: Written) {
    const change = { text: text === editing?.text ? undefined : text, note: note === editing?.note ? undefined : note };
    await api.PATCH("/api/memory/{id}", { ...byId(id), body: change });
    close();
  }

  function content(entry: History | null) {
    if (editing) return <EntryForm initial={editing} onSave={save} />;
    if (!entry) return <Empty icon={Brain}>{t("This memory has been forgotten.")}</Empty>;
    if (entry.waiting) return <WaitingEntry entry={entry} />;
    return <Accepted entry={entry} onEdit={() => setEditing({ text: entry.text, note: entry.note ?? "" })} />;
  }
  return (
    <Sheet title={t(note ? noteNames[note] : "A memory")} onClose={close}>
      <Loaded from={load}>{content}</Loaded>
    </Sheet>
  );
}
