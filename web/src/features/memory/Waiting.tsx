import { ShieldAlert } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, body, byId } from "../../api/client";
import { Failure, Loaded, useAction, useLoad, usePages } from "../../ui/async";
import { Section, ShowMore } from "../../ui/controls";
import { count } from "../../ui/format";
import { t } from "../../ui/i18n";
import { type Entry, findEntry, noteNames, useFollowed, Words } from "../../ui/memory";
import { useArmed } from "../../ui/request";
import { DeleteEntry } from "./Deleting";
import { Origin, outsideName } from "./Origin";
import { Picture } from "./Picture";

/** An entry that was written under outside text, with all that the owner needs to judge it. */
export function WaitingEntry({ entry }: { entry: Entry }) {
  const { id, note, corrects, image, outside } = entry;
  const [deleting, setDeleting] = useState(false);
  const armed = useArmed();
  const action = useAction();
  const replaced = useFollowed(useLoad(async () => (corrects ? findEntry(corrects) : null)));
  const accept = () => api.PATCH("/api/memory/{id}", { ...byId(id), body: { accept: true } });
  return (
    <article class="memory-card waits stack tight">
      <p class="reason grave">
        <ShieldAlert />
        {t("Joey wrote this after reading {outside}. It rides in no prompt until you accept it.", {
          outside: outsideName(outside),
        })}
      </p>
      <Words {...entry} />
      {image && <Picture id={id} />}
      <Failure error={replaced.error} retry={replaced.reload} />
      {replaced.data && (
        <div class="replaced">
          <small>
            {t(replaced.data.superseded ? "It would replace the latest correction of" : "It would replace")}
          </small>
          <Words {...replaced.data} />
        </div>
      )}
      {note && (
        <small>
          {t("It would join your profile, under “{note}”, for every conversation.", { note: t(noteNames[note]) })}
        </small>
      )}
      <Origin entry={entry} />
      <Failure error={action.error} show />
      <div class="pair">
        <button type="button" class="button" onClick={() => setDeleting(true)}>
          {t("Delete")}
        </button>
        <button
          type="button"
          class="button primary"
          disabled={!armed || replaced.data === undefined || action.busy}
          onClick={() => action.run(accept)}
        >
          {t("Accept")}
        </button>
      </div>
      {deleting && <DeleteEntry entry={entry} onClose={() => setDeleting(false)} />}
    </article>
  );
}

export function Waiting({ total }: { total: number }) {
  const { list, more } = usePages((cursor) =>
    body(api.GET("/api/memory", { params: { query: { waiting: true, cursor, limit: 5 } } })),
  );
  return (
    <Section title={t("Waiting for you: {count}", { count: count(total) })}>
      <Loaded from={useFollowed(list)}>
        {/* A card that moves starts afresh, so that a second tap cannot accept it unread. */}
        {({ items }) => items.map((entry, index) => <WaitingEntry key={`${index} ${entry.id}`} entry={entry} />)}
      </Loaded>
      <ShowMore onClick={more} />
    </Section>
  );
}
