import type { Schemas } from "../api/client";
import { locale, t } from "./i18n";

type Spent = Pick<Schemas["Usage"], "input_tokens" | "output_tokens" | "usd" | "priced_calls" | "unpriced_calls">;

/** Whole cents, and below ten cents two digits however small it is, so that only nothing reads as zero. */
export function dollars(usd: number): string {
  const digits = usd > 0 && usd < 0.1 ? 1 - Math.floor(Math.log10(usd)) : 2;
  return usd.toLocaleString(locale.value, {
    style: "currency",
    currency: "USD",
    currencyDisplay: "narrowSymbol",
    maximumFractionDigits: Math.min(digits, 20),
  });
}

/** Whether something was used, and no part of it is known to have cost anything. */
export function costUnknown(spent: Spent): boolean {
  if (spent.unpriced_calls) return !spent.usd;
  return !spent.priced_calls && spent.input_tokens + spent.output_tokens > 0;
}

/** What a Usage or a Cost came to. */
export function cost(spent: Spent): string {
  if (costUnknown(spent)) return t("unknown");
  const amount = dollars(spent.usd ?? 0);
  return spent.unpriced_calls ? t("at least {amount}", { amount }) : amount;
}
