import { useState } from "preact/hooks";
import type { Schemas } from "../../api/client";
import { changeSettings, settings } from "../../api/settings";
import { Failure, useAction } from "../../ui/async";
import { Choice, Form, Section } from "../../ui/controls";
import { locale, type Phrase, t } from "../../ui/i18n";
import { NumberField } from "../../ui/NumberField";
import { SamplingForm } from "../../ui/SamplingForm";

type Price = Schemas["Price"];

const MOST_TOKENS = 100_000_000;

const limits = [
  ["context", "Context", 2048],
  ["output", "Longest reply", 1],
] as const;

const rates: [keyof Price, Phrase][] = [
  ["input", "Input"],
  ["output", "Output"],
  ["cache_read", "Cache read"],
  ["cache_write", "Cache write"],
];

const abilities = [
  ["vision", "Sees pictures"],
  ["reasons", "Reasons before it answers"],
  ["samples", "Takes a temperature"],
] as const;

/** Where a value comes from. The report has the saved own value in place of the known one, which is then out of sight. */
function source(own: unknown, saved: unknown, reported: unknown): string {
  if (own !== undefined) return t("Your own");
  if (saved !== undefined) return t("Automatic once saved");
  return t(reported === undefined ? "Unknown" : "Known");
}

/** The owner's word on one model. An empty field leaves it to what Joey knows. */
export function FactsForm({ report, onSaved }: { report: Schemas["ModelReport"]; onSaved(): void }) {
  const { name, facts } = report;
  const entry = settings.value?.llm?.models?.[name];
  const saved = entry ?? {};
  const [own, setOwn] = useState(saved);
  const [price, setPrice] = useState<Partial<Price>>(saved.price ?? {});
  const priced = Object.values(price).some((rate) => rate !== undefined);
  const action = useAction();
  const save = (model: Schemas["Model"]) =>
    action.run(() => changeSettings({ llm: { models: { [name]: model } } }).then(onSaved));
  function submit() {
    const { input, output } = price;
    save({ ...own, price: input === undefined || output === undefined ? undefined : { ...price, input, output } });
  }
  const known = <Key extends keyof Schemas["Facts"]>(key: Key) => (saved[key] === undefined ? facts[key] : undefined);

  return (
    <Form class="stack roomy" onSubmit={submit}>
      <Section title={t("Dollars for a million tokens")}>
        <div class="fields">
          {rates.map(([key, label]) => {
            const optional = key.startsWith("cache");
            const usual = priced ? undefined : known("price")?.[key];
            const asInput = optional && usual === undefined && price[key] === undefined;
            return (
              <NumberField
                key={key}
                label={t(label)}
                min={0}
                required={priced && !optional}
                value={price[key]}
                placeholder={usual?.toString()}
                hint={asInput ? t("The same as input") : source(priced || undefined, saved.price, facts.price)}
                onChange={(rate) => setPrice({ ...price, [key]: rate })}
              />
            );
          })}
        </div>
        <small>{t("Give both input and output, and 0 for a free model. A price counts from the next call on.")}</small>
      </Section>
      <Section title={t("Limits, in tokens")}>
        <div class="fields">
          {limits.map(([key, label, min]) => (
            <NumberField
              key={key}
              label={t(label)}
              whole
              min={min}
              max={MOST_TOKENS}
              value={own[key]}
              placeholder={known(key)?.toString()}
              hint={source(own[key], saved[key], facts[key])}
              onChange={(tokens) => setOwn({ ...own, [key]: tokens })}
            />
          ))}
        </div>
        <small>
          {t("For now, Joey keeps it within {count} tokens.", { count: report.window.toLocaleString(locale.value) })}
        </small>
      </Section>
      <div class="stack">
        {abilities.map(([key, label]) => (
          <div key={key} class="field">
            <span class="label">{t(label)}</span>
            <Choice
              label={t(label)}
              look="segments"
              value={String(own[key])}
              options={[
                { value: "undefined", label: t("Automatic") },
                { value: "true", label: t("Yes") },
                { value: "false", label: t("No") },
              ]}
              onChange={(choice) => setOwn({ ...own, [key]: choice === "undefined" ? undefined : choice === "true" })}
            />
            <small>
              {own[key] === undefined && known(key) !== undefined
                ? t(known(key) ? "Known: yes" : "Known: no")
                : source(own[key], saved[key], facts[key])}
            </small>
          </div>
        ))}
      </div>
      <Section title={t("Default sampling")} hint={t("A conversation or a message can override it.")}>
        <SamplingForm
          value={own.sampling ?? {}}
          ignores={report.ignores}
          onChange={(sampling) => setOwn({ ...own, sampling })}
        />
      </Section>
      <div class="stack tight sheet-foot">
        <Failure error={action.error} />
        <div class="pair">
          {entry && (
            <button type="button" class="button" disabled={action.busy} onClick={() => save({})}>
              {t("Remove mine")}
            </button>
          )}
          <button type="submit" class="button primary" disabled={action.busy}>
            {t("Save")}
          </button>
        </div>
      </div>
    </Form>
  );
}
