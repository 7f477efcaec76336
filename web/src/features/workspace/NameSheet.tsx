import { useEffect, useRef, useState } from "preact/hooks";
import { Failure, Spinner, useAction } from "../../ui/async";
import { Field, Form, Sheet } from "../../ui/controls";
import { t } from "../../ui/i18n";

interface Props {
  title: string;
  verb: string;
  name?: string;
  /** Shown in the empty field, which may then stay empty. */
  otherwise?: string;
  onName(name: string): Promise<unknown>;
  onClose(): void;
}

export function NameSheet({ title, verb, name = "", otherwise, onName, onClose }: Props) {
  const [typed, setTyped] = useState(name);
  const action = useAction();
  const field = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const input = field.current?.querySelector("input");
    input?.focus();
    input?.setSelectionRange(0, name.replace(/(?<=.)\.\w+$/, "").length);
  }, []);
  const wanted = typed.trim();
  return (
    <Sheet title={title} onClose={onClose}>
      <Form onSubmit={() => action.run(() => onName(wanted).then(onClose))}>
        <div ref={field}>
          <Field label={t("Name")} value={typed} placeholder={otherwise} onInput={setTyped} />
        </div>
        <Failure error={action.error} />
        <button
          type="submit"
          class="button primary"
          disabled={action.busy || (!otherwise && (!wanted || wanted === name))}
        >
          {action.busy && <Spinner />}
          {verb}
        </button>
      </Form>
    </Sheet>
  );
}
