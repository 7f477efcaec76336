import { expect, test, vi } from "vitest";
import { cost } from "./money";

vi.hoisted(() => vi.stubGlobal("localStorage", { getItem: () => null }));

test.each([
  [{ input_tokens: 0 }, "$0.00"],
  [{ priced_calls: 1 }, "$0.00"],
  [{ priced_calls: 1, usd: 1234.5 }, "$1,234.50"],
  [{ priced_calls: 1, usd: 0.05 }, "$0.05"],
  [{ priced_calls: 1, usd: 0.00000123 }, "$0.0000012"],
  [{ priced_calls: 1, unpriced_calls: 1, usd: 0.1234 }, "at least $0.12"],
  [{ priced_calls: 1, unpriced_calls: 1 }, "unknown"],
  [{ unpriced_calls: 2 }, "unknown"],
  [{}, "unknown"],
])("%j costs %s", (usage, text) => {
  expect(cost({ input_tokens: 10, output_tokens: 0, ...usage })).toBe(text);
});
