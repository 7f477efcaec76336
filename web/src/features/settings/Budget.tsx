import { TriangleAlert } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, body, type Schemas } from "../../api/client";
import { changeSettings, detailsLink, settings } from "../../api/settings";
import { Failure, Loaded, useAction, useLoad } from "../../ui/async";
import { useBill } from "../../ui/bill";
import { Form } from "../../ui/controls";
import { t } from "../../ui/i18n";
import { NumberField } from "../../ui/NumberField";
import { Spent } from "../../ui/Spent";
import { SavedSwitch } from "./SavedSwitch";

function Warning({ text, links = [] }: { text: string; links?: [label: string, href: string][] }) {
  return (
    <div class="callout warn">
      <TriangleAlert />
      <div class="grow">
        {text}
        {links.map(([label, href]) => (
          <a key={href} class="fix" href={href}>
            {label}
          </a>
        ))}
      </div>
    </div>
  );
}

function Uncounted({ reports }: { reports: Schemas["ModelReport"][] }) {
  const speech = settings.value?.llm?.routes?.speech;
  const hearer = reports.find(({ name }) => name === `${speech?.provider}/${speech?.model}`);
  const hearsFree = hearer?.facts.price?.input === 0 && hearer.facts.price.output === 0;
  const names = new Set(reports.filter((each) => !each.counted && each !== hearer).map(({ name }) => name));
  return (
    <>
      {names.size > 0 && (
        <Warning
          text={t(
            "A model whose price is unknown does not count towards the budget, and is not called under a ceiling.",
          )}
          links={[...names].map((name) => [t("Set a price for {model}", { model: name }), detailsLink(name)])}
        />
      )}
      {hearer && !hearsFree && <Warning text={t("Speech to text is charged by the minute, and is not counted.")} />}
    </>
  );
}

function Limits() {
  const saved = settings.value?.budget;
  const [draft, setDraft] = useState<Schemas["Budget"]>();
  const { daily_usd, ceiling_usd } = { ...saved, ...draft };
  const action = useAction();
  const save = () =>
    action.run(async () => {
      await changeSettings({ budget: { daily_usd: daily_usd ?? 0, ceiling_usd: ceiling_usd ?? 0 } });
      setDraft(undefined);
    });
  return (
    <Form onSubmit={save}>
      <NumberField
        label={t("Daily budget, in dollars")}
        hint={t("Once a day has cost this much, the cheap model answers.")}
        placeholder={t("No limit")}
        min={0}
        value={daily_usd}
        onChange={(daily_usd) => setDraft({ ...draft, daily_usd })}
      />
      {Boolean(daily_usd) && !settings.value?.llm?.routes?.cheap && (
        <Warning
          text={t("No cheap model is set, so the budget changes nothing.")}
          links={[[t("Choose a cheap model"), "#/settings/model/routes"]]}
        />
      )}
      <NumberField
        label={t("Hard ceiling, in dollars")}
        hint={t("Paid calls stop here until tomorrow. Free models go on.")}
        placeholder={t("No limit")}
        min={0}
        value={ceiling_usd}
        onChange={(ceiling_usd) => setDraft({ ...draft, ceiling_usd })}
      />
      {(daily_usd === 0 || ceiling_usd === 0) && <Warning text={t("0 means no limit.")} />}
      {ceiling_usd && daily_usd && ceiling_usd <= daily_usd ? (
        <Warning
          text={t("The ceiling is not above the budget, so paid calls stop before the cheap model takes over.")}
        />
      ) : null}
      <Failure error={action.error} show />
      {draft && (
        <button type="submit" class="button primary" disabled={action.busy}>
          {t("Save")}
        </button>
      )}
    </Form>
  );
}

export function Budget() {
  const bill = useBill(1);
  const models = useLoad(() => body(api.GET("/api/models")));
  return (
    <>
      <Loaded from={bill}>
        {({ days: [today] }) => today && <Spent today={today} link={[t("See the cost"), "#/hub/cost"]} />}
      </Loaded>
      <Limits />
      {models.data ? (
        <Uncounted reports={models.data.items} />
      ) : (
        !bill.error && <Failure error={models.error} retry={models.reload} />
      )}
      <SavedSwitch
        label={t("Compact mode")}
        hint={t(
          "Sends only a summary and the last 8 messages, to the cheap model if there is one, for a reply of at most 512 tokens.",
        )}
        saved={settings.value?.llm?.compact}
        change={(compact) => ({ llm: { compact } })}
      />
    </>
  );
}
