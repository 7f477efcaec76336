import { useId, useState } from "preact/hooks";
import type { Schemas } from "../../api/client";
import { changeSettings } from "../../api/settings";
import { Failure, useAction } from "../../ui/async";
import { Field, Form } from "../../ui/controls";
import { t } from "../../ui/i18n";
import "../../ui/fields.css";

interface Props {
  label: string;
  hint?: string;
  placeholder?: string;
  kind?: "text" | "numeric" | "url" | "secret" | "prose";
  saved: string | number | undefined;
  change(text: string): Schemas["Settings"];
}

/** Text that is not a number goes to the daemon as it is, which then says what is wrong. */
export const asNumber = (text: string): number => (Number.isNaN(Number(text)) ? (text as never) : Number(text));

export const asList = (text: string): string[] => text.split(/[\s,，、]+/).filter(Boolean);

interface ProseProps extends Pick<Props, "label" | "hint" | "placeholder"> {
  value: string;
  onInput(value: string): void;
}

function Prose({ label, hint, onInput, ...area }: ProseProps) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <textarea
        {...area}
        id={id}
        rows={4}
        aria-describedby={`${id}-hint`}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
      <small id={`${id}-hint`}>{hint}</small>
    </div>
  );
}

/** One setting, with a Save button while it differs from what is saved. */
export function SavedField({ saved, change, kind, ...words }: Props) {
  const [typed, setTyped] = useState<string>();
  const action = useAction();
  const edited = typed !== undefined && typed !== String(saved ?? "");
  const save = () =>
    action.run(async () => {
      if (edited) await changeSettings(change(typed));
      setTyped(undefined);
    });
  const field = { ...words, value: typed ?? String(saved ?? ""), onInput: setTyped };
  return (
    <Form class="stack tight" onSubmit={save}>
      {kind === "prose" ? <Prose {...field} /> : <Field {...field} kind={kind} />}
      <Failure error={action.error} />
      {edited && (
        <button type="submit" class="button primary" disabled={action.busy}>
          {t("Save")}
        </button>
      )}
    </Form>
  );
}
