import { ChevronRight, Cpu, RefreshCw } from "lucide-preact";
import { api, body, type Schemas } from "../../api/client";
import { detailsLink, settings } from "../../api/settings";
import { Failure, Loaded, Spinner, useAction, useLoad } from "../../ui/async";
import { Empty, Section, Sheet } from "../../ui/controls";
import { count, moment } from "../../ui/format";
import { t } from "../../ui/i18n";
import { dollars } from "../../ui/money";
import { redirect, route } from "../../ui/route";
import { FactsForm } from "./FactsForm";
import { SavedField } from "./SavedField";

type Report = Schemas["ModelReport"];

function describe(name: string): Promise<Report> {
  const [provider, ...model] = name.split("/");
  return body(api.POST("/api/models/describe", { body: { provider, model: model.join("/") } }));
}

/** The models in use, once each, and then any other that the owner has said something about. */
async function loadModels() {
  const { items, refreshed_at } = await body(api.GET("/api/models"));
  const inUse = items.filter(({ name }, index) => items.findIndex((other) => other.name === name) === index);
  const others = Object.keys(settings.value?.llm?.models ?? {}).filter(
    (name) => !items.some((each) => each.name === name),
  );
  return { reports: [...inUse, ...(await Promise.all(others.map(describe)))], refreshed_at };
}

function priceText({ input, output }: Schemas["Price"]): string {
  if (input + output === 0) return t("Free of charge");
  return t("{input} in, {output} out per million tokens", { input: dollars(input), output: dollars(output) });
}

function ModelRow({ report: { name, facts } }: { report: Report }) {
  const { context, price, vision } = facts;
  const limits = [
    context ? t("{count} tokens", { count: count(context) }) : t("Context unknown"),
    vision && t("sees pictures"),
  ];
  return (
    <button type="button" class="row" onClick={() => redirect(detailsLink(name))}>
      <span class="grow">
        <strong>{name}</strong>
        <small>{limits.filter(Boolean).join(" · ")}</small>
        {price && <small>{priceText(price)}</small>}
        <span class="badges">
          {!price && <span class="badge write">{t("Price unknown")}</span>}
          {settings.value?.llm?.models?.[name] && <span class="badge safe">{t("Has your own values")}</span>}
        </span>
      </span>
      <ChevronRight />
    </button>
  );
}

function ModelSheet({ name, inUse }: { name: string; inUse?: Report }) {
  const report = useLoad(async () => inUse ?? describe(name));
  const close = () => route.value[3] && redirect("#/settings/model/details");
  return (
    <Sheet title={name} onClose={close}>
      <Loaded from={report}>{(loaded) => <FactsForm report={loaded} onSaved={close} />}</Loaded>
    </Sheet>
  );
}

export function Details() {
  const llm = settings.value?.llm;
  const models = useLoad(loadModels, [llm]);
  const refreshing = useAction();
  const refresh = () => refreshing.run(() => api.POST("/api/models/refresh").then(models.reload));
  // Unlike decodeURIComponent, this takes a mistyped address too.
  const opened = new URLSearchParams(`name=${route.value[3] ?? ""}`).get("name");
  return (
    <Loaded from={models}>
      {({ reports, refreshed_at }) => (
        <>
          <div class="stack">
            <p class="hint">{t("Each model's limits, prices and sampling. What you set outranks what Joey knows.")}</p>
            <div class="group models">
              {reports.map((report) => (
                <ModelRow key={report.name} report={report} />
              ))}
            </div>
            {reports.length === 0 && <Empty icon={Cpu}>{t("Once you have chosen a model, it shows here.")}</Empty>}
          </div>
          <Section
            title={t("What Joey knows")}
            hint={t("A refresh contacts {host}, and sends no key or message.", {
              host: llm?.catalog_url?.split("/")[2] ?? "models.dev",
            })}
          >
            <button type="button" class="button" disabled={refreshing.busy} onClick={refresh}>
              {refreshing.busy ? <Spinner /> : <RefreshCw />}
              {t("Refresh limits and prices")}
            </button>
            <Failure error={refreshing.error} show />
            <small role="status">
              {refreshed_at
                ? t("Last refreshed: {time}", { time: moment(refreshed_at) })
                : t("Never refreshed: the built-in table is in use.")}
            </small>
          </Section>
          <SavedField
            label={t("Another source")}
            hint={t("The address of a table in the format of models.dev.")}
            placeholder={t("Not set")}
            kind="url"
            saved={llm?.catalog_url}
            change={(text) => ({ llm: { catalog_url: text.trim() } })}
          />
          {opened && <ModelSheet key={opened} name={opened} inUse={reports.find(({ name }) => name === opened)} />}
        </>
      )}
    </Loaded>
  );
}
