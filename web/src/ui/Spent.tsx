import type { Schemas } from "../api/client";
import { settings } from "../api/settings";
import { t } from "./i18n";
import { cost, costUnknown, dollars } from "./money";
import "./spent.css";

/** Today's cost against the budget and the ceiling. */
export function Spent({ today, link: [label, href] }: { today: Schemas["Cost"]; link: [label: string, href: string] }) {
  const { daily_usd: budget, ceiling_usd: ceiling } = settings.value?.budget ?? {};
  const stopped = ceiling && today.usd >= ceiling;
  const over = budget && today.usd >= budget;
  const limit = over ? (ceiling ?? budget) : Math.min(budget ?? Infinity, ceiling ?? Infinity);
  const limits = [
    budget && t("Budget {amount}", { amount: dollars(budget) }),
    ceiling && t("Ceiling {amount}", { amount: dollars(ceiling) }),
  ].filter(Boolean);
  return (
    <div class="spent-today" data-state={stopped ? "stopped" : over ? "over" : undefined}>
      <div class="spread">
        <p>
          <small class="block">{t("Today")}</small>
          <strong>{cost(today)}</strong>
        </p>
        <a class="button quiet" href={href}>
          {label}
        </a>
      </div>
      {limits.length > 0 && !costUnknown(today) && (
        <div class="spent-bar">
          <span style={{ width: `${Math.min(100, (100 * today.usd) / limit)}%` }} />
        </div>
      )}
      <small>{limits.join(" · ") || t("No daily limit is set.")}</small>
      {stopped ? (
        <p>{t("The ceiling is reached: paid calls have stopped for today.")}</p>
      ) : (
        over && (
          <p>
            {t(
              settings.value?.llm?.routes?.cheap
                ? "The budget is spent: the cheap model answers."
                : "The budget is spent.",
            )}
          </p>
        )
      )}
    </div>
  );
}
