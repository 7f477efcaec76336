import { CircleCheck } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, type Schemas } from "../../api/client";
import { changeSettings, loadSettings, settings } from "../../api/settings";
import { Failure, Loaded, reveal, Spinner, useAction, useLoad } from "../../ui/async";
import { Field, Form, Screen } from "../../ui/controls";
import { type Phrase, t } from "../../ui/i18n";

const asTyped = (saved: Schemas["Knowledge"] = {}) => ({
  url: saved.ragflow_url ?? "",
  key: "",
  mask: saved.ragflow_key,
  datasets: saved.ragflow_datasets?.join(", ") ?? "",
});

function Fields({ saved }: { saved?: Schemas["Knowledge"] }) {
  const [typed, setTyped] = useState(asTyped(saved));
  const [said, setSaid] = useState<Phrase>();
  const action = useAction();
  const edit = (name: keyof typeof typed) => (value: string) => {
    setTyped({ ...typed, [name]: value });
    setSaid(undefined);
  };
  const save = (test: boolean) =>
    action.run(async () => {
      setSaid(undefined);
      const ragflow_datasets = typed.datasets.split(/[\s,，、]+/).filter(Boolean);
      await changeSettings({ knowledge: { ragflow_url: typed.url, ragflow_key: typed.key, ragflow_datasets } });
      setTyped(asTyped(settings.value?.knowledge));
      if (test) await api.POST("/api/knowledge/ragflow/test");
      setSaid(test ? "RAGFlow took the key, and searched the datasets." : "Saved");
    });
  return (
    <Form onSubmit={() => save(false)}>
      <Field
        label={t("RAGFlow address")}
        hint={t("Leave it empty to use none.")}
        kind="url"
        placeholder="http://192.0.2.10:9380"
        value={typed.url}
        onInput={edit("url")}
      />
      <Field
        label={t("API key")}
        hint={t("Stored encrypted, and forgotten when the address changes.")}
        kind="secret"
        placeholder={typed.mask}
        value={typed.key}
        onInput={edit("key")}
      />
      <Field
        label={t("Dataset IDs")}
        hint={t("Separate them with commas. Each is in its dataset's address in RAGFlow.")}
        value={typed.datasets}
        onInput={edit("datasets")}
      />
      <div class="pair">
        <button type="button" class="button" disabled={action.busy || !typed.url.trim()} onClick={() => save(true)}>
          {action.busy && <Spinner />}
          {t("Save and test")}
        </button>
        <button type="submit" class="button primary" disabled={action.busy}>
          {t("Save")}
        </button>
      </div>
      <Failure error={action.error} show />
      {said && (
        <p class="callout good" role="status" ref={reveal}>
          <CircleCheck />
          {t(said)}
        </p>
      )}
    </Form>
  );
}

export function RAGFlow() {
  const load = useLoad(loadSettings);
  return (
    <Screen title="RAGFlow" back="#/hub/knowledge">
      <p class="hint">
        {t("Joey can also search a RAGFlow server. The question leaves this device, so that takes your permission.")}
      </p>
      <Loaded from={load}>{({ knowledge }) => <Fields saved={knowledge} />}</Loaded>
    </Screen>
  );
}
