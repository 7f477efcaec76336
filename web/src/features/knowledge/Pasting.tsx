import { useState } from "preact/hooks";
import { api, body } from "../../api/client";
import { Failure, Spinner, useAction } from "../../ui/async";
import { Field, Form, Sheet } from "../../ui/controls";
import { t } from "../../ui/i18n";
import { TextArea } from "../../ui/TextArea";
import { announce, settle } from "./arriving";

export function Pasting({ onClose }: { onClose(): void }) {
  const [title, setTitle] = useState("");
  const [text, setText] = useState("");
  const action = useAction();
  async function add() {
    const added = await body(api.POST("/api/knowledge", { body: { title, text } }));
    settle(announce(title.trim() || added.title), added);
    onClose();
  }
  return (
    <Sheet title={t("Paste text")} onClose={onClose}>
      <Form class="stack long-text" onSubmit={() => action.run(add)}>
        <Field label={t("Title")} value={title} placeholder={t("Its first line")} onInput={setTitle} />
        <TextArea label={t("Text")} value={text} onInput={setText} />
        <Failure error={action.error} show />
        <button type="submit" class="button primary" disabled={action.busy || !text.trim()}>
          {action.busy && <Spinner />}
          {t("Add")}
        </button>
      </Form>
    </Sheet>
  );
}
