import { Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Schemas } from "../../api/client";
import { changeSettings } from "../../api/settings";
import { Failure, useAction } from "../../ui/async";
import { Field, Form, IconButton } from "../../ui/controls";
import { t } from "../../ui/i18n";

interface Props {
  label: string;
  hint: string;
  saved: string[] | undefined;
  /** Entries that have a control of their own. They are kept, and not listed. */
  except?: string[];
  change(list: string[]): Schemas["Settings"];
}

/** A setting that is a list, saved at each addition and removal. */
export function SavedList({ label, hint, saved = [], except = [], change }: Props) {
  const [typed, setTyped] = useState("");
  const action = useAction();
  const entries = [...new Set(saved)];
  const remove = (entry: string) => action.run(() => changeSettings(change(entries.filter((kept) => kept !== entry))));
  const add = () =>
    action.run(async () => {
      if (typed.trim()) await changeSettings(change([...new Set(entries).add(typed.trim())]));
      setTyped("");
    });
  return (
    <Form class="stack tight" onSubmit={add}>
      <Field label={label} hint={hint} value={typed} onInput={setTyped} />
      <Failure error={action.error} />
      {typed.trim() && (
        <button type="submit" class="button primary" disabled={action.busy}>
          {t("Add")}
        </button>
      )}
      <ul class="group" aria-label={label}>
        {entries
          .filter((entry) => !except.includes(entry))
          .map((entry) => (
            <li key={entry} class="row">
              <code class="grow">{entry}</code>
              <IconButton icon={Trash2} label={t("Remove {name}", { name: entry })} onClick={() => remove(entry)} />
            </li>
          ))}
      </ul>
    </Form>
  );
}
