import { useEffect } from "preact/hooks";
import { api, body, type Schemas } from "../api/client";
import { onEvent } from "../api/events";
import { type Load, useLoad } from "./async";
import { count } from "./format";
import { t } from "./i18n";

/** The cost with these many days in detail, kept up to date as turns end. */
export function useBill(days: number): Load<Schemas["Bill"]> {
  const bill = useLoad(() => body(api.GET("/api/cost", { params: { query: { days } } })), [days]);
  useEffect(() => onEvent(({ type }) => type === "done" && bill.reload()), []);
  return bill;
}

export function total(costs: Schemas["Cost"][]): Schemas["Cost"] {
  const sum = (key: keyof Schemas["Cost"]) => costs.reduce((before, cost) => before + cost[key], 0);
  return {
    usd: sum("usd"),
    input_tokens: sum("input_tokens"),
    cached_tokens: sum("cached_tokens"),
    output_tokens: sum("output_tokens"),
    priced_calls: sum("priced_calls"),
    unpriced_calls: sum("unpriced_calls"),
  };
}

/** All the tokens, and the share of the input that came from a cache. */
export function tokens({ input_tokens, cached_tokens, output_tokens }: Schemas["Cost"], between = " · "): string {
  const all = t("{count} tokens", { count: count(input_tokens + output_tokens) });
  if (!cached_tokens) return all;
  return all + between + t("{percent}% cached", { percent: Math.round((100 * cached_tokens) / input_tokens) });
}
