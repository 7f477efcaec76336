import { useState } from "preact/hooks";
import { api, body, type Schemas } from "../../api/client";
import { Failure, Loaded, useAction, useLoad } from "../../ui/async";
import { Field, Form, Screen } from "../../ui/controls";
import { t } from "../../ui/i18n";
import { skillLink } from "../../ui/results/skills";
import { redirect } from "../../ui/route";
import { TextArea } from "../../ui/TextArea";
import { type Bundle, byName, listLink } from "./place";

const open = ({ name }: Bundle) => redirect(skillLink(name));

export function NewSkill() {
  const [name, setName] = useState("");
  const [description, setDescription] = useState("");
  const [instructions, setInstructions] = useState("");
  const action = useAction();
  const save = () => body(api.POST("/api/skills", { body: { name, description, instructions } })).then(open);
  return (
    <Screen title={t("Write a skill")} back={listLink}>
      <Form onSubmit={() => action.run(save)}>
        <Field label={t("Name")} placeholder="weekly-report" value={name} onInput={setName} />
        <TextArea
          label={t("When to use it")}
          hint={t("This and the name are all that Joey sees, until it reads the skill.")}
          value={description}
          onInput={setDescription}
        />
        <div class="skill-instructions">
          <TextArea
            label={t("What to do")}
            hint={t("Steps and examples, in Markdown.")}
            value={instructions}
            onInput={setInstructions}
          />
        </div>
        <Failure error={action.error} show />
        <button type="submit" class="button primary" disabled={action.busy || !name.trim() || !description.trim()}>
          {t("Save")}
        </button>
      </Form>
    </Screen>
  );
}

function Editor({ name, loaded }: { name: string; loaded: Schemas["SkillText"] }) {
  // The hash stays that of the text which is being edited, even if the file is loaded again.
  const [file, setFile] = useState(loaded);
  const action = useAction();
  const save = () => body(api.PUT("/api/skills/{name}/file", { ...byName(name), body: file })).then(open);
  return (
    <Form class="stack skill-editor" onSubmit={() => action.run(save)}>
      <textarea
        aria-label={file.path}
        autocapitalize="off"
        autocorrect="off"
        spellcheck={false}
        value={file.text}
        onInput={(event) => setFile({ ...file, text: event.currentTarget.value })}
      />
      <Failure error={action.error} show />
      <button type="submit" class="button primary" disabled={action.busy || file.text === loaded.text}>
        {t("Save")}
      </button>
    </Form>
  );
}

export function EditFile({ name, path }: { name: string; path: string }) {
  const load = useLoad(() => body(api.GET("/api/skills/{name}/file", { params: { path: { name }, query: { path } } })));
  return (
    <Screen title={path} back={skillLink(name)}>
      <Loaded from={load}>{(loaded) => <Editor name={name} loaded={loaded} />}</Loaded>
    </Screen>
  );
}
