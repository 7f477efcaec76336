import { batch, signal } from "@preact/signals";
import { createParser } from "eventsource-parser";
import { api, body, type Schemas } from "./client";

export type Event = Schemas["Event"];
type Listener = (event: Event, id: number) => void;

/** Longer than the daemon's heartbeat: a stream this quiet is dead. */
const SILENCE_MS = 40_000;
const RETRY_MS = [250, 1000, 2000, 5000];

export const online = signal(true);
/** Grows each time the stream comes back: what was loaded before may be stale. */
export const reconnections = signal(0);
const listeners = new Set<Listener>();

/** Calls listener with every event. After `reset`, it must load its state again. */
export function onEvent(listener: Listener): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Reads a stream of events to its end, calling onData whenever anything arrives. */
export async function readEvents(stream: ReadableStream<Uint8Array>, each: Listener, onData?: () => void) {
  const parser = createParser({ onEvent: ({ data, id }) => each(JSON.parse(data), Number(id)) });
  const reader = stream.getReader();
  const decoder = new TextDecoder();
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const text = decoder.decode(part.value, { stream: true });
    onData?.();
    batch(() => parser.feed(text));
  }
}

/** Follows the daemon's events while the page is visible, resuming where it left off. Returns how to stop. */
export function followEvents(): () => void {
  // The daemon answers this ID with a reset, so the first load is the same as any other.
  let lastId = 0;
  let failures = 0;
  let current: AbortController | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function after(delay: number, action: () => void) {
    clearTimeout(timer);
    timer = setTimeout(action, delay);
  }

  function disconnect() {
    clearTimeout(timer);
    current?.abort();
    current = undefined;
  }

  async function connect() {
    disconnect();
    if (document.hidden) return; // A hidden page would only keep the phone awake.
    const attempt = new AbortController();
    current = attempt;
    const alive = () => after(SILENCE_MS, () => attempt.abort());
    try {
      alive();
      const params = { header: { "Last-Event-ID": String(lastId) } };
      const stream = await body(api.GET("/api/events", { params, parseAs: "stream", signal: attempt.signal }));
      if (lastId > 0 || failures > 0) reconnections.value++;
      failures = 0;
      online.value = true;
      const deliver: Listener = (event, id) => {
        lastId = id;
        for (const listener of listeners) listener(event, id);
      };
      await readEvents(stream, deliver, alive);
    } catch {
      // Whatever the cause, the cure is to connect again.
    }
    if (current !== attempt) return;
    online.value = failures === 0 && online.value;
    after(RETRY_MS[Math.min(failures++, RETRY_MS.length - 1)] ?? 0, connect);
  }

  const watching = new AbortController();
  document.addEventListener("visibilitychange", connect, watching);
  addEventListener("online", connect, watching);
  void connect();
  return () => {
    watching.abort();
    disconnect();
  };
}
