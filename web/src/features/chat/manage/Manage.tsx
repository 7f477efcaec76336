import { Download, type LucideIcon, Pin, PinOff, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, byId, type Schemas } from "../../../api/client";
import { Failure, useAction } from "../../../ui/async";
import { Confirm } from "../../../ui/Confirm";
import { Field, Form, Sheet } from "../../../ui/controls";
import { count } from "../../../ui/format";
import { type Phrase, t } from "../../../ui/i18n";
import { cost } from "../../../ui/money";
import { remove, saveAsMarkdown } from "./actions";
import "./manage.css";

function Spent({ spent }: { spent: Schemas["Cost"] }) {
  return (
    <p class="spent">
      <span class="block">{t("This conversation so far: {cost}", { cost: cost(spent) })}</span>
      <small>
        {t("Tokens: {input} in, {output} out", {
          input: count(spent.input_tokens),
          output: count(spent.output_tokens),
        })}
        {spent.cached_tokens > 0 && ` · ${t("{count} cached", { count: count(spent.cached_tokens) })}`}
      </small>
    </p>
  );
}

interface Props {
  session: Schemas["Session"];
  spent?: Schemas["Cost"];
  onClose(): void;
}

/** What can be done with a whole conversation. */
export function Manage({ session, spent, onClose }: Props) {
  const [title, setTitle] = useState(session.title);
  const [deleting, setDeleting] = useState(false);
  const action = useAction();
  const finish = (work: () => Promise<unknown>) => action.run(() => work().then(onClose));
  const change = (body: Schemas["Edit"]) =>
    finish(() => api.PATCH("/api/sessions/{id}", { ...byId(session.id), body }));
  const row = (Icon: LucideIcon, label: Phrase, onClick: () => void, look = "") => (
    <button type="button" class={`row ${look}`} disabled={action.busy} onClick={onClick}>
      <Icon />
      {t(label)}
    </button>
  );
  return (
    <Sheet title={t(deleting ? "Delete this conversation?" : "This conversation")} onClose={onClose}>
      {deleting ? (
        <>
          <strong class="words">{session.title}</strong>
          <p class="hint">
            {t(
              "Its messages go for good, and any work in hand is stopped. What was done stays done, and stays in the audit log.",
            )}
          </p>
          <Confirm
            busy={action.busy}
            onCancel={() => setDeleting(false)}
            onConfirm={() => finish(() => remove(session.id))}
          />
        </>
      ) : (
        <>
          <Form class="inline-form" onSubmit={() => change({ title })}>
            <Field label={t("Title")} value={title} onInput={setTitle} />
            <button type="submit" class="button" disabled={action.busy || !title.trim() || title === session.title}>
              {t("Rename")}
            </button>
          </Form>
          <div class="group manage">
            {session.pinned
              ? row(PinOff, "Unpin", () => change({ pinned: false }))
              : row(Pin, "Pin", () => change({ pinned: true }))}
            {row(Download, "Save as Markdown", () => finish(() => saveAsMarkdown(session)))}
            {row(Trash2, "Delete", () => setDeleting(true), "grave")}
          </div>
          {spent && spent.input_tokens > 0 && <Spent spent={spent} />}
        </>
      )}
      <Failure error={action.error} show />
    </Sheet>
  );
}
