import { computed, signal } from "@preact/signals";
import { api, body, type Schemas } from "../../api/client";
import { type Event, onEvent } from "../../api/events";

export type Card = Schemas["OpenCard"];
export type Question = Schemas["OpenQuestion"];

/** Everything that waits for the owner, in any conversation or none. */
export const waiting = signal<(Card | Question)[]>([]);

export const isCard = (item: Card | Question): item is Card => "calls" in item;

/** The IDs of the calls that are on cards. */
export const waitingCalls = computed(
  () => new Set(waiting.value.filter(isCard).flatMap((card) => card.calls.map((call) => call.id))),
);

export function dismiss(id: string): void {
  waiting.value = waiting.value.filter((item) => item.id !== id);
}

function apply(event: Event): void {
  if (event.type === "approval" || event.type === "question") {
    if (!waiting.value.some(({ id }) => id === event.id)) waiting.value = [...waiting.value, event];
  } else if (event.type === "approval_settled" || event.type === "question_settled") {
    dismiss(event.id);
  }
}

/** Keeps `waiting` current. Returns how to stop. */
export function followWaiting(): () => void {
  let sinceLoad: Event[] | undefined;
  let retry: ReturnType<typeof setTimeout> | undefined;

  async function load() {
    const during: Event[] = [];
    sinceLoad = during;
    try {
      const [cards, questions] = await Promise.all([body(api.GET("/api/approvals")), body(api.GET("/api/questions"))]);
      if (sinceLoad !== during) return;
      waiting.value = [...cards.items, ...questions.items];
      // The reply may be older than these events, and applying one twice does no harm.
      during.forEach(apply);
      sinceLoad = undefined;
    } catch {
      if (sinceLoad === during) retry = setTimeout(load, 2000);
    }
  }

  const stop = onEvent((event) => {
    if (event.type === "reset") void load();
    sinceLoad?.push(event);
    apply(event);
  });
  return () => {
    stop();
    clearTimeout(retry);
    sinceLoad = undefined;
  };
}
