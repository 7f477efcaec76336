import { useState } from "preact/hooks";
import { api, body } from "../../../api/client";
import { Failure, useAction } from "../../../ui/async";
import { Field, Form } from "../../../ui/controls";
import { t } from "../../../ui/i18n";
import { TextArea } from "../../../ui/TextArea";
import { byName, type Project } from "./project";

interface Props {
  /** The project to edit. Without one, the form creates. */
  project?: Project;
  onSaved(name: string): void;
  onCancel?(): void;
}

export function ProjectForm({ project, onSaved, onCancel }: Props) {
  const [name, setName] = useState(project?.name ?? "");
  const [folder, setFolder] = useState(project?.folder ?? "");
  const [run, setRun] = useState(project?.run ?? "");
  const [health, setHealth] = useState(project?.health ?? "");
  const action = useAction();
  async function save() {
    const setup = { folder, run, health };
    const saved = project
      ? api.PUT("/api/projects/{name}", { ...byName(name), body: setup })
      : api.POST("/api/projects", { body: { name, ...setup } });
    onSaved((await body(saved)).name);
  }
  // A field keeps a phone's keyboard from correcting the command, but would join its lines.
  const RunField = project?.run?.includes("\n") ? TextArea : Field;
  return (
    <Form onSubmit={() => action.run(save)}>
      {!project && <Field label={t("Name")} value={name} onInput={setName} />}
      <Field
        label={t("Project folder")}
        hint={t("In the workspace. It is made if it is not there.")}
        placeholder={name.trim()}
        value={folder}
        onInput={setFolder}
      />
      <RunField
        label={t("Run command (optional)")}
        hint={t("It must serve on $HOST and $PORT. Without one, the folder's files are served.")}
        value={run}
        onInput={setRun}
      />
      <Field
        label={t("Health check (optional)")}
        hint={t("A path that answers while all is well, such as /health.")}
        kind="url"
        value={health}
        onInput={setHealth}
      />
      <Failure error={action.error} show />
      <div class="pair">
        {onCancel && (
          <button type="button" class="button" onClick={onCancel}>
            {t("Cancel")}
          </button>
        )}
        <button type="submit" class="button primary" disabled={!name.trim() || action.busy}>
          {t("Save")}
        </button>
      </div>
    </Form>
  );
}
