import { expect, test } from "vitest";
import { parseNumber } from "./number";

test.each([
  [" ", false, undefined],
  ["0", false, 0],
  [" $2.50 ", false, 2.5],
  ["2,5", false, 2.5],
  ["0,125", false, 0.125],
  ["１。５", false, 1.5],
  ["−.5", false, -0.5],
  ["1e-7", false, 1e-7],
  ["128,000", true, 128_000],
  ["1.000.000", true, 1_000_000],
  ["1,500", false, Number.NaN],
  ["0x10", false, Number.NaN],
  ["five", false, Number.NaN],
])("%j, whole: %s, is %s", (text, whole, number) => {
  expect(parseNumber(text, whole)).toBe(number);
});
