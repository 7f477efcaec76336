import type { Schemas } from "../../api/client";
import type { Event } from "../../api/events";
import type { ToolCall } from "../../ui/ToolCard";

type Usage = Schemas["Usage"];

export type Part =
  | { kind: "text" | "thinking"; text: string; messageId?: string }
  | { kind: "tool"; call: ToolCall }
  | { kind: "notice"; notice: Schemas["Notice"] };

/** One message from the owner and everything that came of it. */
export interface Turn {
  id: string;
  /** Absent where a page of messages starts in the middle of a turn. */
  prompt?: string;
  attachments?: string[];
  /** The memories that rode with its message. */
  recalled?: string[];
  /** That of its first message, where the turn came from the store. */
  messageId?: string;
  state: "queued" | "running" | "done";
  parts: Part[];
  usage?: Usage;
  /** Who wrote its replies, and why if that was not the first of the chain. */
  models?: string[];
  detour?: string;
  /** Why the next reply is late. */
  status?: Extract<Event, { type: "status" }>;
}

const COUNTS = ["input_tokens", "output_tokens", "cached_tokens", "usd", "priced_calls", "unpriced_calls"] as const;

function sum(a: Usage | undefined, b: Usage): Usage {
  if (!a) return b;
  const total = { ...a, estimated: a.estimated || b.estimated };
  for (const name of COUNTS) if (b[name]) total[name] = (a[name] ?? 0) + b[name];
  return total;
}

const credit = (turn: Turn, model: string, detour?: string) => ({
  models: [...new Set(turn.models).add(model)],
  detour: detour ?? turn.detour,
});

export function fromMessages(messages: Schemas["Message"][]): Turn[] {
  const turns: Turn[] = [];
  for (const message of messages) {
    let turn = turns.at(-1);
    if (turn?.id !== message.turn_id) {
      turn = { id: message.turn_id, messageId: message.id, state: "done", parts: [] };
      turns.push(turn);
    }
    if (message.role === "user") {
      turn.prompt ??= message.text;
      turn.attachments ??= message.attachments;
      turn.recalled ??= message.recalled;
      continue;
    }
    if (message.reasoning) turn.parts.push({ kind: "thinking", text: message.reasoning });
    if (message.text) turn.parts.push({ kind: "text", text: message.text, messageId: message.id });
    if (message.call) turn.parts.push({ kind: "tool", call: message.call });
    if (message.notice) turn.parts.push({ kind: "notice", notice: message.notice });
    if (message.usage) turn.usage = sum(turn.usage, message.usage);
    if (message.model) Object.assign(turn, credit(turn, message.model, message.detour));
  }
  return turns;
}

/** How many characters of a running call's output are kept, from its end. */
const MOST_OUTPUT = 32_000;

function withCall(turn: Turn, id: string, change: (call: ToolCall) => Partial<ToolCall>): Turn {
  const apply = (part: Part): Part =>
    part.kind === "tool" && part.call.id === id ? { kind: "tool", call: { ...part.call, ...change(part.call) } } : part;
  return { ...turn, parts: turn.parts.map(apply) };
}

function advance(turn: Turn, event: Event): Turn {
  const add = (part: Part, parts = turn.parts): Turn => ({ ...turn, status: undefined, parts: [...parts, part] });
  switch (event.type) {
    case "queued":
      return { ...turn, state: "queued" };
    case "started":
      return { ...turn, state: "running" };
    case "recalled":
      return { ...turn, recalled: event.ids };
    case "status":
      return { ...turn, status: event };
    case "answered":
      return { ...turn, ...credit(turn, event.model, event.detour), status: undefined };
    case "text":
    case "thinking": {
      const last = turn.parts.at(-1);
      if (!last || !("text" in last) || last.kind !== event.type) return add({ kind: event.type, text: event.text });
      return add({ kind: event.type, text: last.text + event.text }, turn.parts.slice(0, -1));
    }
    case "tool_start":
      return add({ kind: "tool", call: event });
    case "tool_output":
      return withCall(turn, event.id, ({ output = "" }) => ({ output: (output + event.text).slice(-MOST_OUTPUT) }));
    case "tool_result":
      return withCall(turn, event.id, () => ({ result: event.result, output: undefined }));
    case "notice":
    case "error":
      return add({ kind: "notice", notice: { ...event, failure: event.type === "error" } });
    case "done":
      return { ...turn, state: "done", status: undefined, usage: event.usage };
    default:
      return turn;
  }
}

/** Returns turns with the event applied. Turns that it does not touch keep their identity. */
export function withEvent(turns: Turn[], event: Event): Turn[] {
  if (event.type === "session") {
    return [
      ...turns,
      { id: event.turn_id ?? "", prompt: event.message, attachments: event.attachments, state: "running", parts: [] },
    ];
  }
  return turns.map((turn) => (turn.id === event.turn_id ? advance(turn, event) : turn));
}
