import { Info, TriangleAlert } from "lucide-preact";
import { useState } from "preact/hooks";
import { Failure, useAction } from "../../ui/async";
import { Form, Sheet } from "../../ui/controls";
import { t } from "../../ui/i18n";
import { TextArea } from "../../ui/TextArea";
import type { Turn } from "./turns";

export interface Redo {
  turn: Turn;
  /** Without it, the same message goes again. */
  edit: boolean;
}

interface Props extends Redo {
  /** The turn and all after it. */
  following: Turn[];
  onSend(message: string, replace: string): Promise<void>;
  onClose(): void;
}

/** Says what sending a message again will drop, before it does. */
export function Resend({ turn, edit, following, onSend, onClose }: Props) {
  const [text, setText] = useState(turn.prompt ?? "");
  const action = useAction();
  const later = following.length > 1;
  const acted = following.some(({ parts }) => parts.some(({ kind }) => kind === "tool"));
  const submit = () => action.run(() => onSend(edit ? text.trim() : "", turn.id).then(onClose));
  return (
    <Sheet title={t(edit ? "Edit and resend" : "Regenerate")} onClose={onClose}>
      <Form onSubmit={submit}>
        {edit && <TextArea label={t("Your message")} value={text} onInput={setText} />}
        {later ? (
          <p class="callout warn">
            <TriangleAlert />
            {t("This answer and everything after it will be removed.")}
          </p>
        ) : (
          <p class="hint">{t("The new answer takes the place of this one.")}</p>
        )}
        {(acted || later) && (
          <p class="callout">
            <Info />
            {t("What was done stays done: a text that was sent or a file that was written is not taken back.")}
          </p>
        )}
        <Failure error={action.error} />
        <div class="pair">
          <button type="button" class="button" onClick={onClose}>
            {t("Cancel")}
          </button>
          <button type="submit" class="button primary" disabled={action.busy || (edit && !text.trim())}>
            {t(edit ? "Resend" : "Regenerate")}
          </button>
        </div>
      </Form>
    </Sheet>
  );
}
