import { expect, test } from "vitest";
import { fromMessages, withEvent } from "./turns";

const result = { status: "ok", data: { percentage: 76 }, duration_ms: 5 };
const call = { id: "c", name: "android_battery", summary: "Check the battery", input: {} };
const usage = (input_tokens, output_tokens, estimated) => ({ input_tokens, output_tokens, estimated });
const play = (turn_id, events, turns = []) => events.map((event) => ({ ...event, turn_id })).reduce(withEvent, turns);

test("a turn looks the same whether it came as events or from the store", () => {
  const live = play("t", [
    { type: "session", message: "battery?" },
    { type: "thinking", text: "Look " },
    { type: "thinking", text: "it up." },
    { type: "tool_start", ...call },
    { type: "tool_result", id: "c", result },
    { type: "text", text: "It is " },
    { type: "text", text: "76" },
    { type: "answered", model: "custom/spare", detour: "It was down." },
    { type: "error", code: "llm_stream_broken", message: "Broke off." },
    { type: "done", usage: usage(30, 5, true) },
  ]);
  const notice = { code: "llm_stream_broken", message: "Broke off.", failure: true };
  const stored = fromMessages([
    { turn_id: "t", role: "user", text: "battery?" },
    { turn_id: "t", role: "assistant", text: "", reasoning: "Look it up.", usage: usage(10, 2, false) },
    { turn_id: "t", role: "tool", text: "", call: { ...call, result } },
    {
      turn_id: "t",
      role: "assistant",
      text: "It is 76",
      model: "custom/spare",
      detour: "It was down.",
      notice,
      usage: usage(20, 3, true),
    },
  ]);
  expect(stored[0].parts.map(({ kind }) => kind)).toEqual(["thinking", "tool", "text", "notice"]);
  expect(stored[0]).toMatchObject({ models: ["custom/spare"], detour: "It was down." });
  expect(live).toMatchObject(JSON.parse(JSON.stringify(stored)));
});

test("a queued turn waits, untouched by the running one's events", () => {
  const both = play("b", [{ type: "session" }, { type: "queued" }], play("a", [{ type: "session" }]));
  const after = play("a", [{ type: "text", text: "hi" }], both);
  expect(after[1]).toBe(both[1]);
  expect(after.map(({ state }) => state)).toEqual(["running", "queued"]);
  expect(play("b", [{ type: "started" }], after)[1].state).toBe("running");
});

test("a turn's cost adds up its replies, and keeps count of those without a price", () => {
  const reply = (more) => ({ turn_id: "t", role: "assistant", usage: { ...usage(10, 1, false), ...more } });
  const [turn] = fromMessages([reply({ unpriced_calls: 1 }), reply({ usd: 0.5, priced_calls: 1, cached_tokens: 8 })]);
  expect(turn.usage).toEqual({
    ...usage(20, 2, false),
    usd: 0.5,
    priced_calls: 1,
    unpriced_calls: 1,
    cached_tokens: 8,
  });
});

test("a page that starts in the middle of a turn has no prompt for it", () => {
  expect(fromMessages([{ turn_id: "t", role: "assistant", text: "end" }])).toEqual([
    { id: "t", state: "done", parts: [{ kind: "text", text: "end" }] },
  ]);
});
