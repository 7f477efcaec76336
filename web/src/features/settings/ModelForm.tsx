import { CircleCheck } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, body, type Schemas } from "../../api/client";
import { changeSettings, loadSettings, settings } from "../../api/settings";
import { Failure, Loaded, reveal, Spinner, useAction, useLoad } from "../../ui/async";
import { Choice, Field, Form, Section } from "../../ui/controls";
import { duration } from "../../ui/format";
import { t } from "../../ui/i18n";

const MOST_SHOWN = 60;

function ModelPicker({ models, value, onChange }: { models: string[]; value: string; onChange(id: string): void }) {
  // A pick fills the field, and leaves the list as the search had it.
  const [search, setSearch] = useState("");
  const words = search.toLowerCase().split(/\s+/);
  const matches = models.filter((id) => words.every((word) => id.toLowerCase().includes(word)));
  const shown = matches.filter((id, index) => index < MOST_SHOWN || id === value);
  const type = (text: string) => {
    setSearch(text);
    onChange(text);
  };
  return (
    <>
      <Field
        label={t("Model")}
        value={value}
        onInput={type}
        placeholder={models.length > 0 ? t("Search {count} models", { count: models.length }) : undefined}
        hint={t("It must support tool calls.")}
      />
      {shown.length > 0 && (
        <div class="model-list" ref={reveal}>
          <Choice
            label={t("Models")}
            look="rows"
            value={value}
            options={shown.map((id) => ({ value: id, label: id }))}
            onChange={onChange}
          />
        </div>
      )}
      {shown.length < models.length && (
        <small>
          {shown.length > 0
            ? t("{shown} of {count} models", { shown: shown.length, count: models.length })
            : t("No listed model matches. You can still test this name.")}
        </small>
      )}
    </>
  );
}

interface Props {
  onSaved?: () => void;
}

function Connection({ provider, onSaved }: Props & { provider: Schemas["Provider"] }) {
  const saved = settings.value?.llm?.provider === provider.id ? settings.value.llm : undefined;
  const [address, setAddress] = useState(saved?.base_url ?? "");
  const [key, setKey] = useState("");
  const [model, setModel] = useState(saved?.model ?? "");
  const [models, setModels] = useState<string[] | undefined>(model ? [] : undefined);
  const [trial, setTrial] = useState<Schemas["Trial"]>();
  const listing = useAction();
  const saving = useAction();
  const endpoint = { provider: provider.id, base_url: address, api_key: key, model };

  const list = () =>
    listing.run(async () => {
      try {
        setModels((await body(api.POST("/api/providers/models", { body: endpoint }))).items);
      } catch (error) {
        setModels([]); // Some servers list nothing, and a name can still be typed.
        throw error;
      }
    });
  const save = () =>
    saving.run(async () => {
      setTrial(undefined);
      const passed = await body(api.POST("/api/providers/test", { body: endpoint }));
      await changeSettings({ llm: endpoint });
      setKey("");
      setTrial(passed);
      onSaved?.();
    });
  const forget = () => listing.run(() => api.DELETE("/api/settings/key").then(loadSettings));

  const keyHint = (
    <>
      {t("Stored encrypted on this phone.")}{" "}
      {provider.key_page && (
        <a href={provider.key_page} target="_blank" rel="noreferrer">
          {t("Get a key")}
        </a>
      )}
    </>
  );
  return (
    <>
      <Form onSubmit={list}>
        {(!provider.base_url || saved?.base_url) && (
          <Field
            label={t("Address")}
            kind="url"
            placeholder={provider.base_url ?? "http://127.0.0.1:8080/v1"}
            value={address}
            onInput={setAddress}
          />
        )}
        <Field
          label={provider.base_url ? t("API key") : t("API key, if it needs one")}
          kind="secret"
          placeholder={address === (saved?.base_url ?? "") ? saved?.api_key : undefined}
          value={key}
          onInput={setKey}
          hint={keyHint}
        />
        <div class="pair">
          {saved?.api_key && (
            <button type="button" class="button" onClick={forget}>
              {t("Forget key")}
            </button>
          )}
          <button type="submit" class={models ? "button" : "button primary"} disabled={listing.busy}>
            {listing.busy && <Spinner />}
            {t("List models")}
          </button>
        </div>
        <Failure error={listing.error} show />
      </Form>
      {models && (
        <Form onSubmit={save}>
          <ModelPicker models={models} value={model} onChange={setModel} />
          <Failure error={saving.error} show />
          {trial && (
            <p class="callout good" role="status">
              <CircleCheck />
              {t("Saved. The model answered in {time}.", { time: duration(trial.duration_ms) })}
            </p>
          )}
          <button type="submit" class="button primary" disabled={!model.trim() || saving.busy}>
            {saving.busy && <Spinner />}
            {t("Test and save")}
          </button>
        </Form>
      )}
    </>
  );
}

export function ModelForm({ onSaved }: Props) {
  const providers = useLoad(() => body(api.GET("/api/providers")));
  const [chosen, setChosen] = useState(settings.value?.llm?.provider);
  return (
    <Loaded from={providers}>
      {({ items }) => {
        const provider = items.find(({ id }) => id === chosen);
        const options = items.map(({ id, name }) => ({ value: id, label: id === "custom" ? t("Custom") : name }));
        return (
          <>
            <Section title={t("Provider")} hint={t("Your messages, and the results of tools, are sent to it.")}>
              <Choice label={t("Provider")} look="tiles" value={chosen} options={options} onChange={setChosen} />
            </Section>
            {provider && <Connection key={provider.id} provider={provider} onSaved={onSaved} />}
          </>
        );
      }}
    </Loaded>
  );
}
