import { useState } from "preact/hooks";
import type { Schemas } from "../../api/client";
import { changeSettings } from "../../api/settings";
import { Failure, useAction } from "../../ui/async";
import { Field, Form } from "../../ui/controls";
import { t } from "../../ui/i18n";

interface Props {
  label: string;
  hint?: string;
  placeholder?: string;
  kind?: "text" | "numeric";
  saved: string | number | undefined;
  change(text: string): Schemas["Settings"];
}

/** Text that is not a number goes to the daemon as it is, which then says what is wrong. */
export const asNumber = (text: string): number => (Number.isNaN(Number(text)) ? (text as never) : Number(text));

/** One setting, with a Save button while it differs from what is saved. */
export function SavedField({ saved, change, ...field }: Props) {
  const [typed, setTyped] = useState<string>();
  const action = useAction();
  const edited = typed !== undefined && typed !== String(saved ?? "");
  const save = () =>
    action.run(async () => {
      if (edited) await changeSettings(change(typed));
      setTyped(undefined);
    });
  return (
    <Form class="stack tight" onSubmit={save}>
      <Field {...field} value={typed ?? String(saved ?? "")} onInput={setTyped} />
      <Failure error={action.error} />
      {edited && (
        <button type="submit" class="button primary" disabled={action.busy}>
          {t("Save")}
        </button>
      )}
    </Form>
  );
}
