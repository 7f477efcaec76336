import { computed, signal } from "@preact/signals";
import { api, body, byId, type Schemas } from "../../api/client";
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

export async function answerQuestion(id: string, answer: string): Promise<void> {
  await api.POST("/api/questions/{id}", { ...byId(id), body: { answer } });
  dismiss(id);
}

/** How to answer the question that waits in a conversation, if one does. */
export function answerer(sessionId?: string): ((text: string) => Promise<void>) | undefined {
  const question = waiting.value.find((item) => sessionId && item.session_id === sessionId && !isCard(item));
  return question && ((text) => answerQuestion(question.id, text));
}
