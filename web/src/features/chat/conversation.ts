import { batch, computed, signal } from "@preact/signals";
import { type ApiError, api, asApiError, body, type Schemas } from "../../api/client";
import { type Event, onEvent } from "../../api/events";
import { fromMessages, type Turn, withEvent } from "./turns";

/** One conversation, kept current: what is stored, and after it what events have brought. */
export class Conversation {
  readonly session = signal<Schemas["Session"]>();
  readonly error = signal<ApiError>();
  readonly older = signal<string>();
  readonly live = signal<Turn[]>([]);
  private readonly messages = signal<Schemas["Message"][]>([]);
  readonly stored = computed(() => fromMessages(this.messages.value));

  private lastEvent = 0;
  /** Events that arrive during a load. The reply says which of them it already holds. */
  private held?: [Event, number][];

  constructor(private readonly id: string) {}

  /** Loads and follows. Returns how to stop. */
  follow(): () => void {
    void this.load();
    return onEvent((event, id) => {
      if (event.type === "reset") void this.load();
      else if (event.session_id !== this.id) return;
      else if (this.held) this.held.push([event, id]);
      else this.apply(event, id);
    });
  }

  private apply(event: Event, id: number): void {
    if (id <= this.lastEvent) return;
    this.lastEvent = id;
    this.live.value = withEvent(this.live.value, event);
    const session = this.session.value;
    if (event.type === "tool_result" && event.result.outside && session && !session.outside) {
      this.session.value = { ...session, outside: event.result.outside };
    }
  }

  private page(cursor?: string) {
    return body(api.GET("/api/sessions/{id}/messages", { params: { path: { id: this.id }, query: { cursor } } }));
  }

  async load(): Promise<void> {
    const held: [Event, number][] = [];
    this.held = held;
    try {
      const page = await this.page();
      if (this.held !== held) return;
      const live = (page.live as Event[]).reduce(withEvent, []);
      batch(() => {
        this.messages.value = page.items.filter((message) => !live.some((turn) => turn.id === message.turn_id));
        this.live.value = live;
        this.session.value = page.session;
        this.older.value = page.next;
        this.error.value = undefined;
        this.lastEvent = page.event_id;
        this.held = undefined;
        for (const [event, id] of held) this.apply(event, id);
      });
    } catch (error) {
      // Events stay held: applied over a stale state, they would show an answer with a gap.
      if (this.held === held) this.error.value = asApiError(error);
    }
  }

  /** Stops a running turn, or takes back a queued one. Naming it keeps a late tap from stopping the next. */
  stop(turn_id: string): Promise<unknown> {
    return api.POST("/api/sessions/{id}/stop", { params: { path: { id: this.id }, query: { turn_id } } });
  }

  async loadOlder(): Promise<void> {
    const cursor = this.older.value;
    const page = await this.page(cursor);
    if (this.older.value !== cursor) return;
    const isLive = (message: Schemas["Message"]) => this.live.value.some((turn) => turn.id === message.turn_id);
    this.messages.value = [...page.items.filter((message) => !isLive(message)), ...this.messages.value];
    this.older.value = page.next;
  }
}
