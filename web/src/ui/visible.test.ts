import { expect, test } from "vitest";
import { visible } from "./visible";

test.each([
  ["a\u202Eb", "a⟦U+202E⟧b"],
  ["pay\u200B 1", "pay⟦U+200B⟧ 1"],
  ["a\r\x1b\u00AD", "a⟦U+000D⟧⟦U+001B⟧⟦U+00AD⟧"],
  ["\u2028\u2800\u3164", "⟦U+2028⟧⟦U+2800⟧⟦U+3164⟧"],
  ["hi\u{E0041}\u{E0100}", "hi⟦U+E0041⟧⟦U+E0100⟧"],
  ["❤\uFE0F\uFE0F", "❤\uFE0F⟦U+FE0F⟧"],
  ["🏴\u{E0041}\u{E007F}", "🏴⟦U+E0041⟧⟦U+E007F⟧"],
])("%j hides nothing", (text, shown) => expect(visible(text)).toBe(shown));

test("ordinary text stays as it is", () => {
  const text = "Grüße, 你好\u3000שלום, e\u0301 ❤\uFE0F 👍🏽 👨\u200D👩\u200D👧\n\t1 #";
  expect(visible(text)).toBe(text);
});
