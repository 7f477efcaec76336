import { batch, computed, signal } from "@preact/signals";
import { type ApiError, api, asApiError, body, type Schemas } from "../../api/client";
import { type Event, onEvent } from "../../api/events";
import { fromMessages, type Turn, withEvent } from "./turns";

type Page = Schemas["Transcript"];

/** What a conversation has besides its messages. */
export type Details = Omit<Page, "items" | "next" | "live">;

/** How many messages to fetch: few at first, since each must be drawn before any shows. */
const PAGE = { first: 24, older: 100, seeking: 1000 };

/** One conversation, kept current: what is stored, and after it what events have brought. */
export class Conversation {
  readonly details = signal<Details>();
  readonly error = signal<ApiError>();
  readonly older = signal<string>();
  readonly live = signal<Turn[]>([]);
  private readonly messages = signal<Schemas["Message"][]>([]);
  readonly stored = computed(() => fromMessages(this.messages.value));

  private lastEvent = 0;
  /** Events that arrive during a load. The reply says which of them it already holds. */
  private held?: [Event, number][];

  /** With `at`, the ID of a message, it loads back as far as that one. */
  constructor(
    readonly id: string,
    readonly at?: string,
  ) {}

  /** Loads and follows. Returns how to stop. */
  follow(): () => void {
    void this.load();
    return onEvent((event, id) => {
      const about = event.type === "session_changed" ? event.id : event.session_id;
      if (event.type === "reset") void this.load();
      else if (about === this.id) this.take(event, id);
    });
  }

  private take(event: Event, id: number): void {
    if (this.held) this.held.push([event, id]);
    else this.apply(event, id);
  }

  private apply(event: Event, id: number): void {
    if (id <= this.lastEvent) return;
    this.lastEvent = id;
    if (event.type === "session" && event.replaces) {
      void this.load();
      return;
    }
    this.live.value = withEvent(this.live.value, event);
    const details = this.details.value as Details;
    const change = (part: Partial<Details>) => {
      this.details.value = { ...details, ...part, event_id: id };
    };
    if (event.type === "plan") change({ plan: event });
    else if (event.type === "todo") change({ todos: event.items });
    else if (event.type === "session") change({ plan: undefined });
    else if (event.type === "done" || event.type === "session_changed") void this.refresh();
    else if (event.type === "tool_result" && event.result.outside && !details.session.outside) {
      change({ session: { ...details.session, outside: event.result.outside } });
    }
  }

  /** Reads the details again, and leaves the messages on screen alone if it can. */
  private async refresh(): Promise<void> {
    const page = await this.page(1).catch(() => undefined);
    const known = this.details.value as Details;
    if (page && page.event_id < known.event_id) return this.refresh();
    // Only stored messages have the IDs by which a new summary is placed.
    if (!page || page.summarised_to !== known.summarised_to) return this.load();
    this.details.value = page;
  }

  private page(limit: number, cursor?: string) {
    return body(
      api.GET("/api/sessions/{id}/messages", { params: { path: { id: this.id }, query: { cursor, limit } } }),
    );
  }

  async load(): Promise<void> {
    const held: [Event, number][] = [];
    this.held = held;
    try {
      const page = await this.page(PAGE.first);
      // The last turn is shown whole, however many calls it made.
      const short = () => Number(page.next) >= Number(this.at) || !page.items.some(({ role }) => role === "user");
      while (this.held === held && page.next && short()) {
        const { items, next } = await this.page(this.at ? PAGE.seeking : PAGE.older, page.next);
        Object.assign(page, { items: items.concat(page.items), next });
      }
      if (this.held !== held) return;
      const live = (page.live as Event[]).reduce(withEvent, []);
      batch(() => {
        this.messages.value = page.items.filter((message) => !live.some((turn) => turn.id === message.turn_id));
        this.live.value = live;
        this.details.value = page;
        this.older.value = page.next;
        this.error.value = undefined;
        this.lastEvent = page.event_id;
        this.held = undefined;
        for (const [event, id] of held) this.take(event, id);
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
    const page = await this.page(PAGE.older, cursor);
    if (this.older.value !== cursor) return;
    const isLive = (message: Schemas["Message"]) => this.live.value.some((turn) => turn.id === message.turn_id);
    this.messages.value = [...page.items.filter((message) => !isLive(message)), ...this.messages.value];
    this.older.value = page.next;
  }
}
