import type { Schemas } from "../../api/client";
import type { Event } from "../../api/events";
import type { ToolCall } from "../../ui/ToolCard";

type Usage = Schemas["Usage"];

export type Part =
  | { kind: "text" | "thinking"; text: string }
  | { kind: "tool"; call: ToolCall }
  | { kind: "notice"; notice: Schemas["Notice"] };

/** One message from the owner and everything that came of it. */
export interface Turn {
  id: string;
  /** Absent where a page of messages starts in the middle of a turn. */
  prompt?: string;
  state: "queued" | "running" | "done";
  parts: Part[];
  usage?: Usage;
}

function sum(a: Usage | undefined, b: Usage): Usage {
  return {
    input_tokens: (a?.input_tokens ?? 0) + b.input_tokens,
    output_tokens: (a?.output_tokens ?? 0) + b.output_tokens,
    estimated: Boolean(a?.estimated) || b.estimated,
  };
}

export function fromMessages(messages: Schemas["Message"][]): Turn[] {
  const turns: Turn[] = [];
  for (const message of messages) {
    let turn = turns.at(-1);
    if (turn?.id !== message.turn_id) {
      turn = { id: message.turn_id, state: "done", parts: [] };
      turns.push(turn);
    }
    if (message.role === "user") {
      turn.prompt = message.text;
      continue;
    }
    if (message.reasoning) turn.parts.push({ kind: "thinking", text: message.reasoning });
    if (message.text) turn.parts.push({ kind: "text", text: message.text });
    if (message.call) turn.parts.push({ kind: "tool", call: message.call });
    if (message.notice) turn.parts.push({ kind: "notice", notice: message.notice });
    if (message.usage) turn.usage = sum(turn.usage, message.usage);
  }
  return turns;
}

function advance(turn: Turn, event: Event): Turn {
  const add = (part: Part, parts = turn.parts): Turn => ({ ...turn, parts: [...parts, part] });
  switch (event.type) {
    case "queued":
      return { ...turn, state: "queued" };
    case "started":
      return { ...turn, state: "running" };
    case "text":
    case "thinking": {
      const last = turn.parts.at(-1);
      if (!last || !("text" in last) || last.kind !== event.type) return add({ kind: event.type, text: event.text });
      return add({ kind: event.type, text: last.text + event.text }, turn.parts.slice(0, -1));
    }
    case "tool_start":
      return add({ kind: "tool", call: event });
    case "tool_result": {
      const finish = (part: Part): Part =>
        part.kind === "tool" && part.call.id === event.id
          ? { kind: "tool", call: { ...part.call, result: event.result } }
          : part;
      return { ...turn, parts: turn.parts.map(finish) };
    }
    case "notice":
    case "error":
      return add({ kind: "notice", notice: { ...event, failure: event.type === "error" } });
    case "done":
      return { ...turn, state: "done", usage: event.usage };
    default:
      return turn;
  }
}

/** Returns turns with the event applied. Turns that it does not touch keep their identity. */
export function withEvent(turns: Turn[], event: Event): Turn[] {
  if (event.type === "session") {
    return [...turns, { id: event.turn_id ?? "", prompt: event.message, state: "running", parts: [] }];
  }
  return turns.map((turn) => (turn.id === event.turn_id ? advance(turn, event) : turn));
}
