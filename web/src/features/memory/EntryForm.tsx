import { useEffect, useRef, useState } from "preact/hooks";
import { api } from "../../api/client";
import { Failure, useAction } from "../../ui/async";
import { Choice, Form, Sheet } from "../../ui/controls";
import { type Phrase, t } from "../../ui/i18n";
import { type Note, noteNames } from "../../ui/memory";
import { TextArea } from "../../ui/TextArea";

export interface Written {
  text: string;
  /** Empty for long-term memory. */
  note: Note | "";
}

const places: [Written["note"], Phrase][] = [["", "Memories"], ...(Object.entries(noteNames) as [Note, Phrase][])];

export function EntryForm({ initial, onSave }: { initial: Written; onSave(written: Written): Promise<unknown> }) {
  const [text, setText] = useState(initial.text);
  const [note, setNote] = useState(initial.note);
  const action = useAction();
  const field = useRef<HTMLDivElement>(null);
  useEffect(() => field.current?.querySelector("textarea")?.focus(), []);
  return (
    <Form onSubmit={() => action.run(() => onSave({ text, note }))}>
      <div ref={field} class="memory-field">
        <TextArea label={t("What to remember")} value={text} onInput={setText} />
      </div>
      <div class="field memory-places">
        <span class="label">{t("Keep it in")}</span>
        <Choice
          label={t("Keep it in")}
          look="tiles"
          value={note}
          options={places.map(([value, name]) => ({ value, label: t(name) }))}
          onChange={setNote}
        />
        <small>
          {t(
            note
              ? "A line of the profile, which Joey is given in every conversation."
              : "Recalled when a message is about it.",
          )}
        </small>
      </div>
      <Failure error={action.error} show />
      <button type="submit" class="button primary" disabled={action.busy || !text.trim()}>
        {t("Save")}
      </button>
    </Form>
  );
}

export function AddSheet({ note, onClose }: { note?: Note; onClose(): void }) {
  const add = ({ text, note }: Written) =>
    api.POST("/api/memory", { body: { text, note: note || undefined } }).then(onClose);
  return (
    <Sheet title={t(note ? "Add a line" : "Add a memory")} onClose={onClose}>
      <EntryForm initial={{ text: "", note: note ?? "" }} onSave={add} />
    </Sheet>
  );
}
