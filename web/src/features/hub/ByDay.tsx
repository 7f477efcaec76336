import type { Schemas } from "../../api/client";
import { settings } from "../../api/settings";
import { tokens, total } from "../../ui/bill";
import { Section } from "../../ui/controls";
import { count } from "../../ui/format";
import { locale, t } from "../../ui/i18n";
import { cost, costUnknown, dollars } from "../../ui/money";
import { DayChart, type Layer } from "./DayChart";

interface Props {
  days: Schemas["Share"][];
}

const dayName = ({ name }: Schemas["Share"]) =>
  new Date(`${name}T12:00`).toLocaleDateString(locale.value, { month: "short", day: "numeric" });

function Dollars({ days }: Props) {
  const budget = settings.value?.budget?.daily_usd;
  const sum = total(days);
  const layers: Layer[] = [{ label: t("Cost"), tone: "accent", shape: "bars", values: days.map(({ usd }) => usd) }];
  if (budget) {
    const label = t("Budget {amount}", { amount: dollars(budget) });
    layers.push({ label, tone: "muted", shape: "level", values: days.map(() => budget) });
  }
  if (sum.unpriced_calls) {
    const values = days.map((day) => (day.unpriced_calls ? day.usd : null));
    layers.push({ label: t("Price unknown"), tone: "unknown", shape: "dots", values });
  }
  return (
    <Section title={t("Dollars by day")}>
      {costUnknown(sum) ? (
        <p class="hint">{t("There is nothing to chart until a model's price is known.")}</p>
      ) : (
        <DayChart
          summary={t("{amount} in {count} days. The table below has each day.", {
            amount: cost(sum),
            count: days.length,
          })}
          days={days.map(dayName)}
          layers={layers}
          axis={dollars}
          describe={(day) => cost(total(days.slice(day, day + 1)))}
        />
      )}
    </Section>
  );
}

function Tokens({ days }: Props) {
  const bars = (label: string, tone: string, of: (day: Schemas["Share"]) => number): Layer => ({
    label,
    tone,
    shape: "bars",
    values: days.map(of),
  });
  return (
    <Section title={t("Tokens by day")}>
      <DayChart
        summary={t("{amount} in {count} days. The table below has each day.", {
          amount: tokens(total(days)),
          count: days.length,
        })}
        days={days.map(dayName)}
        layers={[
          bars(t("Output"), "output", (day) => day.input_tokens + day.output_tokens),
          bars(t("Input"), "accent", (day) => day.input_tokens),
          bars(t("Cached input"), "cached", (day) => day.cached_tokens),
        ]}
        axis={(value) => value.toLocaleString(locale.value, { notation: "compact" })}
        describe={(day) => tokens(total(days.slice(day, day + 1)))}
      />
    </Section>
  );
}

export function ByDay({ days }: Props) {
  return (
    <>
      <Dollars days={days} />
      <Tokens days={days} />
      <details class="day-table">
        <summary>{t("The days as a table")}</summary>
        <table>
          <thead>
            <tr>
              {(["Day", "Cost", "Input", "Cached", "Output"] as const).map((title) => (
                <th key={title} scope="col">
                  {t(title)}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {days
              .filter((day) => day.priced_calls + day.unpriced_calls > 0)
              .toReversed()
              .map((day) => (
                <tr key={day.name}>
                  <th scope="row">{dayName(day)}</th>
                  <td>{cost(day)}</td>
                  <td>{count(day.input_tokens)}</td>
                  <td>{count(day.cached_tokens)}</td>
                  <td>{count(day.output_tokens)}</td>
                </tr>
              ))}
          </tbody>
        </table>
      </details>
    </>
  );
}
