import { CircleCheck } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, body, type Schemas } from "../../api/client";
import { Failure, Loaded, reveal, Spinner, useAction } from "../../ui/async";
import { Choice, Field, Form, Section } from "../../ui/controls";
import { duration } from "../../ui/format";
import { t } from "../../ui/i18n";
import { ModelPicker } from "../../ui/ModelPicker";
import { type Endpoint, providerName, type Route, savedEndpoints, testEndpoint, useProviders } from "./endpoints";

interface Props {
  saved?: Endpoint;
  route?: Route;
  /** Is called once the model has passed its test. */
  save(endpoint: Endpoint): Promise<void>;
  forgetKey?(): Promise<unknown>;
}

function Connection({ provider, saved, route, save, forgetKey }: Props & { provider: Schemas["Provider"] }) {
  // A server that is in use for something else lends its address and its key.
  const siblings = [...(saved ? [saved] : []), ...savedEndpoints().filter((each) => each.provider === provider.id)];
  const [address, setAddress] = useState(siblings[0]?.base_url ?? "");
  const [addressShown, setAddressShown] = useState(Boolean(provider.keyless || address));
  const [key, setKey] = useState("");
  const [model, setModel] = useState(saved?.model ?? "");
  const [models, setModels] = useState<string[] | undefined>(model ? [] : undefined);
  const [trial, setTrial] = useState<Schemas["Trial"]>();
  const listing = useAction();
  const saving = useAction();
  const endpoint = { provider: provider.id, base_url: address, api_key: key, model };
  const storedKey = siblings.find(({ base_url = "" }) => base_url === address)?.api_key;

  const list = () =>
    listing.run(async () => {
      try {
        setModels((await body(api.POST("/api/providers/models", { body: endpoint }))).items);
      } catch (error) {
        setModels([]); // Some servers list nothing, and a name can still be typed.
        throw error;
      }
    });
  const testAndSave = () =>
    saving.run(async () => {
      setTrial(undefined);
      const passed = await testEndpoint(endpoint, route);
      await save(endpoint);
      setKey("");
      setTrial(passed);
    });

  const keyHint = (
    <>
      {t(storedKey ? "Leave it empty to use the stored key." : "Stored encrypted on this phone.")}{" "}
      {provider.key_page && (
        <a href={provider.key_page} target="_blank" rel="noreferrer">
          {t("Get a key")}
        </a>
      )}
    </>
  );
  const modelHint = {
    cheap: t("It must support tool calls."),
    summary: undefined,
    vision: t("It must take pictures."),
    embedding: t("It must be an embedding model."),
    speech: t("It must turn speech into text. Joey cannot test that here."),
  }[route ?? "cheap"];
  return (
    <>
      <Form onSubmit={list}>
        {addressShown && (
          <Field
            label={t("Address")}
            kind="url"
            placeholder={provider.base_url ?? "http://127.0.0.1:8080/v1"}
            hint={provider.base_url && t("Leave it empty for the usual one.")}
            value={address}
            onInput={setAddress}
          />
        )}
        <Field
          label={provider.keyless ? t("API key, if it needs one") : t("API key")}
          kind="secret"
          placeholder={storedKey}
          value={key}
          onInput={setKey}
          hint={keyHint}
        />
        <div class="pair">
          {saved?.api_key && forgetKey && (
            <button type="button" class="button" onClick={() => listing.run(forgetKey)}>
              {t("Forget key")}
            </button>
          )}
          <button type="submit" class={models ? "button" : "button primary"} disabled={listing.busy}>
            {listing.busy && <Spinner />}
            {t("List models")}
          </button>
        </div>
        <Failure error={listing.error} show />
        {!addressShown && (
          <button type="button" class="button quiet" onClick={() => setAddressShown(true)}>
            {t("Use another address")}
          </button>
        )}
      </Form>
      {models && (
        <Form onSubmit={testAndSave}>
          <ModelPicker models={models} value={model} hint={modelHint} onChange={setModel} />
          <Failure error={saving.error} show />
          {trial && (
            <p class="callout good" role="status" ref={reveal}>
              <CircleCheck />
              {t("Saved. The model answered in {time}.", { time: duration(trial.duration_ms) })}
            </p>
          )}
          <button type="submit" class="button primary" disabled={!model.trim() || saving.busy}>
            {saving.busy && <Spinner />}
            {t(route === "speech" ? "Save" : "Test and save")}
          </button>
        </Form>
      )}
    </>
  );
}

/** A provider, its key and one of its models: for the primary model, a fallback or a route. */
export function EndpointForm({ saved, ...rest }: Props) {
  const providers = useProviders();
  const [chosen = saved?.provider, setChosen] = useState<string>();
  return (
    <Loaded from={providers}>
      {(items) => {
        const provider = items.find(({ id }) => id === chosen);
        const options = items.map((each) => ({ value: each.id, label: providerName(each) }));
        const sent = rest.route === "speech" ? "Your recordings are sent to it." : undefined;
        return (
          <>
            <Section title={t("Provider")} hint={t(sent ?? "Your messages, and the results of tools, are sent to it.")}>
              <Choice label={t("Provider")} look="tiles" value={chosen} options={options} onChange={setChosen} />
            </Section>
            {provider && (
              <Connection
                {...rest}
                key={provider.id}
                provider={provider}
                saved={saved?.provider === provider.id ? saved : undefined}
              />
            )}
          </>
        );
      }}
    </Loaded>
  );
}
