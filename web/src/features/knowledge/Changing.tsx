import { useState } from "preact/hooks";
import { api, byId, type Schemas } from "../../api/client";
import { Failure, Spinner, useAction } from "../../ui/async";
import { Confirm } from "../../ui/Confirm";
import { Field, Form, Sheet } from "../../ui/controls";
import { t } from "../../ui/i18n";
import { redirect } from "../../ui/route";
import { TextArea } from "../../ui/TextArea";

interface Ends {
  onSaved(): void;
  onClose(): void;
}

interface EditingProps extends Ends {
  title: string;
  label: string;
  input: typeof Field | typeof TextArea;
  saved: string;
  save(text: string): Promise<unknown>;
}

function Editing({ title, label, input: Input, saved, save, onSaved, onClose }: EditingProps) {
  const [typed, setTyped] = useState(saved);
  const action = useAction();
  return (
    <Sheet title={title} onClose={onClose}>
      <Form class="stack long-text" onSubmit={() => action.run(() => save(typed).then(onSaved).then(onClose))}>
        <Input label={label} value={typed} onInput={setTyped} />
        <Failure error={action.error} show />
        <button type="submit" class="button primary" disabled={action.busy || !typed.trim() || typed === saved}>
          {action.busy && <Spinner />}
          {t("Save")}
        </button>
      </Form>
    </Sheet>
  );
}

export const Renaming = ({ entry, ...ends }: Ends & { entry: Schemas["Document"] }) => (
  <Editing
    {...ends}
    title={t("Rename")}
    label={t("Title")}
    input={Field}
    saved={entry.title}
    save={(title) => api.PATCH("/api/knowledge/{id}", { ...byId(entry.id), body: { title } })}
  />
);

export const Rewriting = ({ id, passage, ...ends }: Ends & { id: string; passage: Schemas["Passage"] }) => (
  <Editing
    {...ends}
    title={t("Edit this passage")}
    label={t("Text")}
    input={TextArea}
    saved={passage.text}
    save={(text) =>
      api.PATCH("/api/knowledge/{id}/passages/{passage}", {
        params: { path: { id, passage: passage.id } },
        body: { text },
      })
    }
  />
);

export function Deleting({ entry, onClose }: { entry: Schemas["Document"]; onClose(): void }) {
  const action = useAction();
  async function remove() {
    await api.DELETE("/api/knowledge/{id}", byId(entry.id));
    redirect("#/hub/knowledge");
  }
  return (
    <Sheet title={t("Delete this document?")} onClose={onClose}>
      <p class="words">
        {t("“{title}” goes from the knowledge base for good. The file that it came from stays.", {
          title: entry.title,
        })}
      </p>
      <Failure error={action.error} />
      <Confirm busy={action.busy} onCancel={onClose} onConfirm={() => action.run(remove)} />
    </Sheet>
  );
}
