import { useState } from "preact/hooks";
import { daemonNow } from "../../api/client";
import { changeSettings, settings } from "../../api/settings";
import { Failure, useAction } from "../../ui/async";
import { Form, Section } from "../../ui/controls";
import { inUnits } from "../../ui/format";
import { t } from "../../ui/i18n";
import { dateOf } from "../../ui/memory";
import { NumberField } from "../../ui/NumberField";
import { Deleting } from "./Deleting";

const DAY_MS = 86_400_000;

/** Unset while nothing expires. */
export const retentionDays = (): number | undefined => settings.value?.memory?.retention_days || undefined;

export function Retention() {
  const saved = retentionDays();
  const [days, setDays] = useState(saved);
  const [asking, setAsking] = useState(false);
  const action = useAction();
  const save = () => changeSettings({ memory: { retention_days: days ?? 0 } });
  return (
    <Section title={t("Retention")}>
      <Form class="stack tight" onSubmit={() => (days ? setAsking(true) : action.run(save))}>
        <NumberField
          label={t("Days to keep a memory")}
          hint={t("Left empty, nothing expires. The profile always stays.")}
          placeholder={t("For good")}
          value={days}
          min={1}
          max={36_500}
          whole
          onChange={setDays}
        />
        <Failure error={action.error} />
        {days !== saved && (
          <button type="submit" class="button primary" disabled={action.busy}>
            {t("Save")}
          </button>
        )}
      </Form>
      {asking && days && (
        <Deleting
          title={t("Delete old memories?")}
          verb="Delete old ones"
          remove={save}
          onClose={() => setAsking(false)}
        >
          <p>
            {t(
              "Every memory stored before {date} is deleted for good, with its picture. From then on, each is deleted {days} after it was stored.",
              {
                date: dateOf(new Date(daemonNow() - days * DAY_MS)),
                days: inUnits(days, "day"),
              },
            )}
          </p>
          <p class="hint">{t("Your profile, documents and conversations are kept.")}</p>
        </Deleting>
      )}
    </Section>
  );
}
