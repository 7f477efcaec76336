import { useState } from "preact/hooks";
import { api, body, byId, type Schemas } from "../../../api/client";
import { settings } from "../../../api/settings";
import { Failure, Loaded, useAction, useLoad } from "../../../ui/async";
import { Choice, Form, Section, Sheet } from "../../../ui/controls";
import { t } from "../../../ui/i18n";
import { SamplingForm } from "../../../ui/SamplingForm";
import type { Draft } from "../draft";
import { ModelChoice } from "./ModelChoice";
import "./manage.css";

type Sampling = Schemas["Sampling"];

const ifAny = (sampling: Sampling) => (Object.keys(sampling).length > 0 ? sampling : undefined);

interface Props {
  /** Unset before the first message, which then carries the choices. */
  id?: string;
  choices: Schemas["Choices"];
  draft: Draft;
  onClose(): void;
}

/** Which model answers this conversation, and how. */
export function Tuning({ id, choices, draft, onClose }: Props) {
  const llm = settings.value?.llm;
  const [model, setModel] = useState(choices.model);
  const [compact, setCompact] = useState(choices.compact);
  const [sampling, setSampling] = useState({ all: choices.sampling ?? {}, next: draft.extras.value.sampling ?? {} });
  const [reach, setReach] = useState<"all" | "next">(draft.extras.value.sampling ? "next" : "all");
  const action = useAction();
  const known = useLoad(() => body(api.GET("/api/models")));
  const thrifty = compact ?? llm?.compact ?? false;
  const { provider, base_url, model: name } = model ?? (thrifty ? llm?.routes?.cheap : undefined) ?? llm ?? {};
  const report = useLoad(
    async () => name && body(api.POST("/api/models/describe", { body: { provider, base_url, model: name } })),
    [provider, base_url, name],
  );

  const save = () =>
    action.run(async () => {
      const settings = { model, compact, sampling: ifAny(sampling.all) };
      if (id) await api.PATCH("/api/sessions/{id}", { ...byId(id), body: { settings } });
      draft.change({ sampling: ifAny(sampling.next), settings: id ? undefined : settings });
      onClose();
    });

  return (
    <Sheet title={t("Model and sampling")} onClose={onClose}>
      <Form class="stack roomy tuning" onSubmit={save}>
        <div class="stack tight">
          {settings.value?.mock && (
            <p class="hint">{t("In mock mode the scripted model answers, whatever is set here.")}</p>
          )}
          <Loaded from={known}>{({ items }) => <ModelChoice known={items} value={model} onChange={setModel} />}</Loaded>
          <div class="group">
            <label class="row">
              <span class="grow">
                {t("Compact mode")}
                <small>{t("Short answers from the cheap model, which reads a summary and the last 8 messages.")}</small>
              </span>
              <input
                type="checkbox"
                class="switch"
                checked={thrifty}
                onChange={() => setCompact(thrifty === Boolean(llm?.compact) ? !thrifty : undefined)}
              />
            </label>
          </div>
        </div>
        <Section title={t("Sampling")}>
          <Choice
            label={t("What the sampling is for")}
            look="segments"
            value={reach}
            options={[
              { value: "all", label: t("This conversation") },
              { value: "next", label: t("Next message only") },
            ]}
            onChange={setReach}
          />
          <small>
            {t(
              reach === "all"
                ? "What is not set here is as in the model's own settings."
                : "What is not set here is as in the rest of the conversation.",
            )}
          </small>
          <SamplingForm
            key={reach}
            value={sampling[reach]}
            ignores={report.data ? report.data.ignores : []}
            onChange={(value) => setSampling({ ...sampling, [reach]: value })}
          />
        </Section>
        <Failure error={action.error} show />
        <button type="submit" class="button primary" disabled={action.busy || (model && !model.model?.trim())}>
          {t("Save")}
        </button>
      </Form>
    </Sheet>
  );
}
