import { Plus } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, body } from "../../api/client";
import { Loaded, usePages } from "../../ui/async";
import { IconButton, ShowMore } from "../../ui/controls";
import { type Phrase, t } from "../../ui/i18n";
import { type Note, noteNames, type Summary, useFollowed } from "../../ui/memory";
import { AddSheet } from "./EntryForm";
import { EntryRow } from "./EntryRow";

const notes: [Note, purpose: Phrase][] = [
  ["user", "Who you are, and how you like things done"],
  ["fact", "What stays true: places, people, devices"],
  ["journal", "What has been going on lately"],
];

const Reach = ({ rides }: { rides: boolean }) => (
  <span class={rides ? "badge safe" : "badge neutral"}>{t(rides ? "In the prompt" : "Found by recall")}</span>
);

function Lines({ note, purpose, inPrompt }: { note: Note; purpose: Phrase; inPrompt: string[] }) {
  const [adding, setAdding] = useState(false);
  const { list, more } = usePages((cursor) =>
    body(api.GET("/api/memory", { params: { query: { note, cursor, limit: 20 } } })),
  );
  const name = t(noteNames[note]);
  return (
    <section class="stack tight" aria-label={name}>
      <header class="spread">
        <div class="grow">
          <h2>{name}</h2>
          <small>{t(purpose)}</small>
        </div>
        <IconButton icon={Plus} label={t("Add a line to “{note}”", { note: name })} onClick={() => setAdding(true)} />
      </header>
      <Loaded from={useFollowed(list)}>
        {({ items }) => (
          <div class="group">
            {items.length === 0 && (
              <p class="row">
                <span class="hint">{t("No lines yet.")}</span>
              </p>
            )}
            {items.map((entry) => (
              <EntryRow key={entry.id} entry={entry} badge={<Reach rides={inPrompt.includes(entry.id)} />} />
            ))}
          </div>
        )}
      </Loaded>
      <ShowMore onClick={more} />
      {adding && <AddSheet note={note} onClose={() => setAdding(false)} />}
    </section>
  );
}

export function Profile({ summary }: { summary: Summary }) {
  return (
    <>
      <p class="hint">
        {t(
          "Every conversation starts with as many of these lines as fit, long ones cut short. The rest are still found by recall.",
        )}
      </p>
      {notes.map(([note, purpose]) => (
        <Lines key={note} note={note} purpose={purpose} inPrompt={summary.in_prompt} />
      ))}
    </>
  );
}
