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
    { type: "error", code: "llm_stream_broken", message: "Broke off." },
    { type: "done", usage: usage(30, 5, true) },
  ]);
  const notice = { code: "llm_stream_broken", message: "Broke off.", failure: true };
  const stored = fromMessages([
    { turn_id: "t", role: "user", text: "battery?" },
    { turn_id: "t", role: "assistant", text: "", reasoning: "Look it up.", usage: usage(10, 2, false) },
    { turn_id: "t", role: "tool", text: "", call: { ...call, result } },
    { turn_id: "t", role: "assistant", text: "It is 76", notice, usage: usage(20, 3, true) },
  ]);
  expect(stored[0].parts.map(({ kind }) => kind)).toEqual(["thinking", "tool", "text", "notice"]);
  expect(live).toMatchObject(stored);
});

test("a queued turn waits, untouched by the running one's events", () => {
  const both = play("b", [{ type: "session" }, { type: "queued" }], play("a", [{ type: "session" }]));
  const after = play("a", [{ type: "text", text: "hi" }], both);
  expect(after[1]).toBe(both[1]);
  expect(after.map(({ state }) => state)).toEqual(["running", "queued"]);
  expect(play("b", [{ type: "started" }], after)[1].state).toBe("running");
});

test("a page that starts in the middle of a turn has no prompt for it", () => {
  expect(fromMessages([{ turn_id: "t", role: "assistant", text: "end" }])).toEqual([
    { id: "t", state: "done", parts: [{ kind: "text", text: "end" }] },
  ]);
});
