import { useState } from "preact/hooks";
import { api, body, type Schemas } from "../../../api/client";
import { settings } from "../../../api/settings";
import { Failure, Loading, useLoad } from "../../../ui/async";
import { Choice } from "../../../ui/controls";
import { t } from "../../../ui/i18n";
import { ModelPicker } from "../../../ui/ModelPicker";

type Endpoint = Schemas["Endpoint"];

const serverOf = ({ provider, base_url }: Endpoint = {}) => [provider, base_url].filter(Boolean).join(" ");

const same = (a?: Endpoint, b?: Endpoint) => serverOf(a) === serverOf(b) && a?.model === b?.model;

interface Props {
  /** The models in the settings, the main one first. */
  known: Schemas["ModelReport"][];
  /** Unset for the usual one. */
  value?: Endpoint;
  onChange(value?: Endpoint): void;
}

/** Any model of a server that the settings have, and so has its key. */
function Listed({ known, value, onChange }: Props & { value: Endpoint }) {
  const servers = new Map(known.map(({ endpoint }) => [serverOf(endpoint), endpoint]));
  const list = useLoad(() => body(api.POST("/api/providers/models", { body: value })), [serverOf(value)]);
  return (
    <>
      {servers.size > 1 && (
        <Choice
          label={t("Provider")}
          look="rows"
          value={serverOf(value)}
          options={[...servers].map(([key, { provider = "", base_url }]) => ({
            value: key,
            label: provider,
            hint: base_url,
          }))}
          onChange={(key) => onChange({ ...servers.get(key), model: "" })}
        />
      )}
      <Failure error={list.error} retry={list.reload} />
      {list.data || list.error ? (
        <ModelPicker
          key={serverOf(value)}
          models={list.error ? [] : (list.data?.items ?? [])}
          value={value.model ?? ""}
          onChange={(model) => onChange({ ...value, model })}
        />
      ) : (
        <Loading />
      )}
    </>
  );
}

export function ModelChoice({ known, value, onChange }: Props) {
  const { embedding, speech } = settings.value?.llm?.routes ?? {};
  const [main, ...rest] = known;
  const spares = rest.filter(({ endpoint }) => !same(endpoint, embedding) && !same(endpoint, speech));
  const spare = spares.findIndex(({ endpoint }) => same(endpoint, value));
  const [listing, setListing] = useState(Boolean(value) && spare < 0);
  function pick(choice: string) {
    setListing(choice === "other");
    onChange(choice === "other" ? { ...main?.endpoint, model: "" } : spares[Number(choice)]?.endpoint);
  }
  return (
    <>
      <Choice
        label={t("Model for this conversation")}
        look="rows"
        value={listing ? "other" : value ? String(spare) : "usual"}
        options={[
          { value: "usual", label: t("The usual model"), hint: main?.name },
          ...spares.map(({ endpoint, name }, index) => ({
            value: String(index),
            label: endpoint.model ?? name,
            hint: endpoint.provider,
          })),
          ...(main ? [{ value: "other", label: t("Another from a provider's list") }] : []),
        ]}
        onChange={pick}
      />
      {listing && value && <Listed known={known} value={value} onChange={onChange} />}
    </>
  );
}
